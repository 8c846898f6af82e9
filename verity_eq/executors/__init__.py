"""Where pages are annotated: in this process, in local worker processes or on a Dask cluster."""

"""The Dagster asset graph, and the command line that runs it."""

"""Keeping the tables of `schema.cache_tables` up to date."""

from collections.abc import Callable, Sequence

from verity_eq.context import PipelineContext
from verity_eq.schema.table import Partition, Table, list_domains
from verity_eq.warehouse.page_state import PageWriter, build_input_query
from verity_eq.warehouse.partition_writer import TableRows


def get_cache_name(owner: Table, cache: Table) -> str:
    """Return the name of the page states of `cache`. The asset that writes `owner` writes it too."""
    return f"{owner.name}/{cache.name}"


def update_page_cache(
    context: PipelineContext,
    batch: Sequence[Partition],
    owner: Table,
    cache: Table,
    upstream_names: Sequence[str],
    version: str,
    build_rows: Callable[[], TableRows],
) -> None:
    """Rebuild the rows of `cache` for the pages that changed in the assets `upstream_names`, or for a new `version`."""
    domains = set(list_domains(batch))
    versions = {key: version for name in upstream_names for key in context.states[name] if key.domain in domains}
    writer = PageWriter(context.connection, get_cache_name(owner, cache), [cache], per_domain=True)
    writer.write_changed_pages(build_input_query(context.connection, upstream_names, versions), build_rows)

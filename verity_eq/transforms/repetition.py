"""Text that a publisher repeats: the builders of `boilerplate` and `repeated_sentences`, both by domain."""

from collections.abc import Sequence

from verity_eq.context import PipelineContext
from verity_eq.schema.cache_tables import PARAGRAPHS, SENTENCE_KEYS
from verity_eq.schema.page_tables import BOILERPLATE, REPEATED_SENTENCES
from verity_eq.schema.table import Partition, Table
from verity_eq.transforms.page_caches import update_page_cache
from verity_eq.transforms.page_tables import SQL_DIRECTORY
from verity_eq.versioning import get_code_version
from verity_eq.warehouse.partition_writer import TableRows

_CACHES = {BOILERPLATE.name: PARAGRAPHS, REPEATED_SENTENCES.name: SENTENCE_KEYS}


def get_repetition_version(table_name: str) -> str:
    sql_files = (f"transforms/sql/{name}.sql" for name in (table_name, _CACHES[table_name].name))
    return get_code_version("transforms/repetition.py", "schema/page_tables.py", "schema/cache_tables.py", *sql_files)


def build_boilerplate(context: PipelineContext, batch: Sequence[Partition]) -> TableRows:
    return _build_from_cache(context, batch, BOILERPLATE, ("pages",))


def build_repeated_sentences(context: PipelineContext, batch: Sequence[Partition]) -> TableRows:
    return _build_from_cache(context, batch, REPEATED_SENTENCES, ("people", "gendered_sentences"))


def _build_from_cache(
    context: PipelineContext, batch: Sequence[Partition], table: Table, upstream_names: Sequence[str]
) -> TableRows:
    cache, version = _CACHES[table.name], get_repetition_version(table.name)
    update_page_cache(context, batch, table, cache, upstream_names, version, lambda: _load_query(cache))
    return _load_query(table)


def _load_query(table: Table) -> TableRows:
    return {table: (SQL_DIRECTORY / f"{table.name}.sql").read_text(encoding="utf-8")}

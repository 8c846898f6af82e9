"""One builder per page table. Each returns the queries that select the rows of the pages in `in_batch`."""

from collections.abc import Sequence
from pathlib import Path

from verity_eq.context import PipelineContext
from verity_eq.schema import page_tables as tables
from verity_eq.schema.run_tables import PERSON_LINKS
from verity_eq.schema.table import Partition, Table
from verity_eq.versioning import get_code_version
from verity_eq.warehouse.partition_writer import TableRows
from verity_eq.warehouse.writing import create_temporary_table

SQL_DIRECTORY = Path(__file__).with_name("sql")


def get_transform_version(*table_names: str) -> str:
    """Return the code version of the builder that writes `table_names`."""
    sql_files = (f"transforms/sql/{name}.sql" for name in ("batch_views", *table_names))
    return get_code_version("transforms/page_tables.py", "schema/page_tables.py", *sql_files)


def build_pages(context: PipelineContext, batch: Sequence[Partition]) -> TableRows:
    return {tables.PAGES: _load_query(context, tables.PAGES)}


def build_brand_safety(context: PipelineContext, batch: Sequence[Partition]) -> TableRows:
    return {tables.BRAND_SAFETY: _load_query(context, tables.BRAND_SAFETY)}


def build_people(context: PipelineContext, batch: Sequence[Partition]) -> TableRows:
    return {table: _load_query(context, table) for table in (PERSON_LINKS, tables.PEOPLE)}


def build_person_mentions(context: PipelineContext, batch: Sequence[Partition]) -> TableRows:
    return _select_unique_rows(context, tables.PERSON_MENTIONS, "end_char DESC, kind")


def build_named_entities(context: PipelineContext, batch: Sequence[Partition]) -> TableRows:
    return {tables.NAMED_ENTITIES: _load_query(context, tables.NAMED_ENTITIES)}


def build_quotes(context: PipelineContext, batch: Sequence[Partition]) -> TableRows:
    return _select_unique_rows(context, tables.QUOTES, "end_char DESC, kind")


def build_gendered_sentences(context: PipelineContext, batch: Sequence[Partition]) -> TableRows:
    return _select_unique_rows(context, tables.GENDERED_SENTENCES, "reading_person_id")


def build_descriptors(context: PipelineContext, batch: Sequence[Partition]) -> TableRows:
    return _select_unique_rows(context, tables.DESCRIPTORS, "reading_person_id, end_char DESC, descriptor")


def build_sentiments(context: PipelineContext, batch: Sequence[Partition]) -> TableRows:
    return _select_unique_rows(context, tables.SENTIMENTS, "confidence DESC, reading_person_id")


def build_adjectives(context: PipelineContext, batch: Sequence[Partition]) -> TableRows:
    _register_themes(context)
    return _select_unique_rows(context, tables.ADJECTIVES, "reading_person_id, end_char DESC, relation, negated")


def build_person_attributes(context: PipelineContext, batch: Sequence[Partition]) -> TableRows:
    _register_themes(context)
    return _select_unique_rows(context, tables.PERSON_ATTRIBUTES, "reading_person_id, end_char DESC, value")


def build_person_verbs(context: PipelineContext, batch: Sequence[Partition]) -> TableRows:
    return _select_unique_rows(context, tables.PERSON_VERBS, "role, reading_person_id")


def _register_themes(context: PipelineContext) -> None:
    columns = {"adjective": "VARCHAR", "theme": "VARCHAR"}
    create_temporary_table(context.connection, "themes", columns, context.inputs.themes.words.rows())


def _load_query(context: PipelineContext, table: Table) -> str:
    context.connection.execute("SET VARIABLE count_quoted = ?", [context.settings.count_quoted])
    context.connection.execute((SQL_DIRECTORY / "batch_views.sql").read_text(encoding="utf-8"))
    return (SQL_DIRECTORY / f"{table.name}.sql").read_text(encoding="utf-8")


def _select_unique_rows(context: PipelineContext, table: Table, preference_order: str) -> TableRows:
    """Where aliases repeat a key, keep the first row in `preference_order`. The other rows need no sort."""
    query, key, columns = _load_query(context, table), ", ".join(table.key), ", ".join(table.column_names)
    return {
        table: f"""(
            SELECT {columns} FROM ({query}) WHERE NOT aliased
            UNION ALL
            (SELECT DISTINCT ON ({key}) {columns} FROM ({query}) WHERE aliased ORDER BY {key}, {preference_order})
        )"""
    }

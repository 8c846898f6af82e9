"""Integrity checks on the stored rows. They follow from how a table is declared, and write nothing."""

from collections.abc import Iterable
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from verity_eq.runs.staleness import AssetInfo
from verity_eq.schema.constants import ALL
from verity_eq.schema.run_tables import IS_ANNOTATED_SQL
from verity_eq.schema.table import Partition, Table
from verity_eq.warehouse.memory import retry_with_full_memory

_SCOPE = "{scope}"  # Stands for the condition on `page_id`.
_SPAN_SQL = "substring(text, start_char + 1, end_char - start_char)"
_LETTERS_SQL = r"regexp_replace(lower({}), '\PL', '', 'g')"
_UNACCOUNTED_RECORDS = f"""
    SELECT DISTINCT '', '' FROM (
        SELECT page_id FROM (
            SELECT page_id, 1 AS weight FROM intake
            UNION ALL SELECT page_id, -1 FROM pages WHERE {IS_ANNOTATED_SQL}
            UNION ALL SELECT page_id, -1 FROM skipped_pages WHERE page_id IS NOT NULL
        ) GROUP BY page_id HAVING sum(weight) <> 0
        UNION ALL
        SELECT 'rejected' WHERE (SELECT count(*) FROM rejected_records)
            <> (SELECT count(*) FROM skipped_pages WHERE page_id IS NULL)
        UNION ALL
        SELECT run_id FROM (FROM runs ORDER BY started_at DESC LIMIT 1)
        WHERE pages_read <> pages_new + pages_changed + pages_unchanged + pages_skipped
    )
"""


class IntegrityCheck(NamedTuple):
    asset: AssetInfo
    name: str
    description: str
    queries: tuple[str, ...]  # Each selects the domain and vertical of the rows that fail.

    def find_failing_partitions(self, connection: DuckDBPyConnection, *, written_pages_only: bool) -> list[Partition]:
        """With `written_pages_only`, skip the pages that `connection` has not written. They must have passed before."""
        scope = "page_id IN (FROM written_pages)" if written_pages_only else "true"
        is_scope_empty = written_pages_only and not connection.execute("FROM written_pages LIMIT 1").fetchall()
        queries = [query.replace(_SCOPE, scope) for query in self.queries if not (is_scope_empty and _SCOPE in query)]
        rows = retry_with_full_memory(
            connection, lambda: [row for query in queries for row in connection.execute(query).fetchall()]
        )
        return sorted({self.asset.map_partition(Partition(*row)) for row in rows})


def list_integrity_checks(assets: Iterable[AssetInfo]) -> list[IntegrityCheck]:
    return [check for asset in assets for check in _build_checks(asset) if check.queries]


def _build_checks(asset: AssetInfo) -> list[IntegrityCheck]:
    if asset.name == "skipped_pages":
        description = "Each stored record is in `pages` or in `skipped_pages`, and the last run's counts add up."
        return [IntegrityCheck(asset, "every_record_is_a_page_or_skipped", description, (_UNACCOUNTED_RECORDS,))]
    if asset.partitioning is None or asset.name == "readings":
        return []
    relations = {
        table: f"(FROM {table.qualified_name} WHERE {_SCOPE if table in asset.page_tables else True})"
        for table in asset.stored_tables
    }
    key_queries = tuple(_build_duplicate_key_query(table, relations[table]) for table in asset.stored_tables)
    offset_queries = tuple(
        _build_offset_query(table, relations[table])
        for table in asset.stored_tables
        if table.has_columns("page_id", "start_char", "end_char")
    )
    offset_description = "Each span lies in the page's text, and holds what its row says."
    return [
        IntegrityCheck(asset, "keys_unique", "No two rows share a key.", key_queries),
        IntegrityCheck(asset, "offsets_slice_the_text", offset_description, offset_queries),
    ]


def _build_duplicate_key_query(table: Table, relation: str) -> str:
    vertical, key = "vertical" if table.has_columns("vertical") else f"'{ALL}'", ", ".join(table.key)
    return f"""
        SELECT DISTINCT domain, {vertical} FROM {relation}
        SEMI JOIN (SELECT {key} FROM {relation} GROUP BY ALL HAVING count(*) > 1) USING ({key})
    """


def _build_offset_query(table: Table, relation: str) -> str:
    content_matches = "true"
    if table.has_columns("adjective"):
        content_matches = f"{_LETTERS_SQL.format(_SPAN_SQL)} = {_LETTERS_SQL.format('adjective')}"
    elif table.has_columns("sentence"):
        content_matches = "length(sentence) = end_char - start_char"
    return f"""
        SELECT DISTINCT domain, vertical FROM {relation}
        LEFT JOIN (
            SELECT page_id, text, length(text) AS text_length FROM pages SEMI JOIN {relation} USING (page_id)
        ) USING (page_id)
        WHERE (0 <= start_char AND start_char < end_char AND end_char <= text_length AND {content_matches}) IS NOT TRUE
    """

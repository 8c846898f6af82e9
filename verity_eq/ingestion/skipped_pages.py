"""The table `skipped_pages`, and the counts that account for every record of a run."""

from collections.abc import Sequence
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from verity_eq.ingestion.deduplication import DUPLICATE, ORIGINALS_SQL
from verity_eq.schema.run_tables import IS_ANNOTATED_SQL

MODEL_ERROR = "broke a model"

_BUILD_SKIPPED_PAGES = f"""
    DELETE FROM skipped_pages;
    INSERT INTO skipped_pages BY NAME FROM rejected_records;
    INSERT INTO skipped_pages BY NAME
    SELECT source, position, url, input, page_id,
        CASE WHEN page_id = original_id THEN '{MODEL_ERROR}' ELSE '{DUPLICATE}' END AS reason,
        CASE WHEN page_id = original_id THEN error
            WHEN text_hash = original_hash THEN 'The same text as page ' || original_id
            ELSE 'A near-duplicate of page ' || original_id END AS detail
    FROM intake JOIN ({ORIGINALS_SQL}) USING (page_id)
    JOIN (SELECT page_id AS original_id, text_hash AS original_hash FROM intake) USING (original_id)
    LEFT JOIN (SELECT domain, text_hash, error FROM readings WHERE error IS NOT NULL) USING (domain, text_hash)
    WHERE page_id <> original_id OR error IS NOT NULL ORDER BY serial
"""


class SkipCount(NamedTuple):
    reason: str
    record_count: int
    example: str  # The location and detail of the first record.


class IngestionCounts(NamedTuple):
    total: int = 0
    new: int = 0
    changed: int = 0
    unchanged: int = 0
    skips: Sequence[SkipCount] = ()
    warnings: Sequence[SkipCount] = ()  # Of pages that were stored.

    @property
    def skipped(self) -> int:
        return sum(skip.record_count for skip in self.skips)


def build_skipped_pages(connection: DuckDBPyConnection) -> None:
    connection.execute(_BUILD_SKIPPED_PAGES)


def count_ingested_records(connection: DuckDBPyConnection, record_count: int) -> IngestionCounts:
    """Count this run's records by what `pages` and `skipped_pages` hold now, independently of `record_count`."""
    query = f"""
        SELECT outcome, count(*) FROM ingested_pages
        WHERE page_id IN (SELECT page_id FROM pages WHERE {IS_ANNOTATED_SQL}) GROUP BY outcome
    """
    count_by_outcome = dict(connection.execute(query).fetchall())
    skips = connection.execute("""
        SELECT reason, count(*),
            arg_min(source || ':' || position || coalesce(': ' || detail, ''), (source, position))
        FROM skipped_pages
        WHERE page_id IN (SELECT page_id FROM ingested_pages) OR (page_id IS NULL AND input IN (FROM ingested_inputs))
        GROUP BY reason ORDER BY count(*) DESC, reason
    """).fetchall()
    warnings = connection.execute("""
        SELECT warning, count(*), arg_min(source || ':' || position, (source, position))
        FROM (SELECT source, position, unnest(list_distinct(warnings)) AS warning FROM ingested_pages)
        GROUP BY warning ORDER BY count(*) DESC, warning
    """).fetchall()
    new, changed, unchanged = (count_by_outcome.get(outcome, 0) for outcome in ("new", "changed", "unchanged"))
    skip_counts, warning_counts = ([SkipCount(*row) for row in rows] for rows in (skips, warnings))
    return IngestionCounts(record_count, new, changed, unchanged, skip_counts, warning_counts)

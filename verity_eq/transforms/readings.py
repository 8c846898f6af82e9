"""The table `readings`: the only step that runs models over pages. A text is annotated once per domain."""

import time
from collections.abc import Collection, Iterator
from typing import Any

from verity_eq.batching import batch_by_size
from verity_eq.context import PipelineContext
from verity_eq.schema.run_tables import READING_PARTS, READINGS
from verity_eq.schema.table import Partition
from verity_eq.terminal import format_count
from verity_eq.warehouse.page_state import invalidate_pages
from verity_eq.warehouse.writing import (
    convert_to_arrow,
    create_temporary_table,
    insert_rows,
    run_in_transaction,
    set_current_batch,
)

BATCH_CHARACTER_COUNT, BATCH_PAGE_COUNT = 24_000, 64  # A fraction of a second's work, so workers finish together.
FETCH_PAGE_COUNT = 1000
SAVE_INTERVAL_SECONDS = 3  # The most work that a kill can lose.

_CURRENT_READINGS = "SELECT domain, text_hash FROM readings WHERE version = $version"
_SELECT_PENDING_PAGES = f"""
    CREATE OR REPLACE TEMP TABLE pending_pages AS
    SELECT page_id FROM pages WHERE (domain, vertical) IN (FROM current_batch) AND (
        (domain, text_hash) NOT IN ({_CURRENT_READINGS} AND error IS NULL) OR (domain, vertical) IN (FROM reread)
    ) ORDER BY rowid
"""
READING_HASHES_SQL = f"""
    SELECT domain, vertical, page_id, hash(page_id, text_hash, error, {", ".join(READING_PARTS)}) AS row_hash,
        1 AS row_count
    FROM in_batch(pages) JOIN readings USING (domain, text_hash)
"""


def find_unannotated_partitions(context: PipelineContext) -> set[Partition]:
    """A stopped run may have replaced or deleted readings that a restored setting or page needs again."""
    query = f"SELECT DISTINCT domain, vertical FROM pages ANTI JOIN ({_CURRENT_READINGS}) USING (domain, text_hash)"
    rows = context.connection.execute(query, {"version": context.annotator_version}).fetchall()
    return {Partition(*row) for row in rows}


def find_partitions_with_errors(context: PipelineContext) -> set[Partition]:
    query = "SELECT DISTINCT domain, vertical FROM pages JOIN readings USING (domain, text_hash) WHERE error NOT NULL"
    return {Partition(*row) for row in context.connection.execute(query).fetchall()}


def annotate_partitions(
    context: PipelineContext, partitions: Collection[Partition], reread_partitions: Collection[Partition] = ()
) -> None:
    """Annotate the pages of `partitions` without a current, successful reading, and all of `reread_partitions`."""
    if not partitions:
        return
    connection = context.connection
    connection.execute("DELETE FROM readings WHERE (domain, text_hash) NOT IN (SELECT domain, text_hash FROM pages)")
    create_temporary_table(connection, "reread", dict.fromkeys(Partition._fields, "VARCHAR"), reread_partitions)
    set_current_batch(connection, partitions)
    connection.execute(_SELECT_PENDING_PAGES, {"version": context.annotator_version})
    ((page_count,),) = connection.execute("SELECT count(*) FROM pending_pages").fetchall()
    if page_count:
        _annotate_pending_pages(context, page_count, partitions)


def _annotate_pending_pages(context: PipelineContext, page_count: int, partitions: Collection[Partition]) -> None:
    context.log(f"Reading {format_count(page_count, 'page')}.")
    context.executor.warm_up()
    context.start_loading_bert()
    pages = _iterate_pending_pages(context, page_count)
    batches = batch_by_size(pages, lambda page: len(page[-1]), BATCH_CHARACTER_COUNT, BATCH_PAGE_COUNT)
    unsaved_tables, last_save_time, stale_partitions = [], time.monotonic(), partitions
    with context.track_progress("Reading", "pages", page_count) as advance:
        for rows in context.executor.annotate_batches(batches):
            if stale_partitions:  # Their data versions are about to be outdated.
                context.states.invalidate(READINGS.name, stale_partitions)
                invalidate_pages(context.connection, READINGS.name, "page_id IN (FROM pending_pages)")
                stale_partitions = ()
            unsaved_tables.append(rows)
            advance(len(rows))
            if time.monotonic() - last_save_time > SAVE_INTERVAL_SECONDS:
                _save_readings(context, unsaved_tables)
                unsaved_tables, last_save_time = [], time.monotonic()
    context.close_executor()
    _save_readings(context, unsaved_tables)


def _iterate_pending_pages(context: PipelineContext, page_count: int) -> Iterator[Any]:
    """Yield `(domain, text_hash, text)`, with one batch of texts in memory at a time."""
    for start in range(0, page_count, FETCH_PAGE_COUNT):
        query = (
            "SELECT domain, text_hash, text FROM pages SEMI JOIN (FROM pending_pages LIMIT ? OFFSET ?) USING (page_id)"
        )
        yield from context.connection.execute(query, [FETCH_PAGE_COUNT, start]).fetchall()


def _save_readings(context: PipelineContext, arrow_tables: list[Any]) -> None:
    """An older reading is deleted only with the new one in hand, so a model that fails loses nothing."""
    import pyarrow as pa

    if arrow_tables:
        connection, rows = context.connection, pa.concat_tables(arrow_tables).combine_chunks()
        create_temporary_table(connection, "saved_keys", dict.fromkeys(READINGS.key, "VARCHAR"))
        insert_rows(connection, "saved_keys", rows.select(READINGS.key))
        versions = convert_to_arrow(["version"], [(context.annotator_version,)] * len(rows))["version"]
        with run_in_transaction(connection):
            connection.execute("DELETE FROM readings WHERE (domain, text_hash) IN (FROM saved_keys)")
            insert_rows(connection, READINGS, rows.append_column("version", versions))
        context.annotated_page_count += len(rows)

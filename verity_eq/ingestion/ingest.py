"""Storing source records in `intake`. The last version of a page wins."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from duckdb import DuckDBPyConnection

from verity_eq.batching import batch_by_size
from verity_eq.context import PipelineContext
from verity_eq.errors import InvalidSourceError, VerityError
from verity_eq.executors.base import AnnotationExecutor, ExecutorError
from verity_eq.ingestion.deduplication import DUPLICATE, update_copies
from verity_eq.ingestion.documents import REPLACE_DOCUMENTS_SQL
from verity_eq.ingestion.forgetting import TEXT_KEY_SQL, find_forgotten_copies, load_forgotten_keys
from verity_eq.ingestion.legacy_ids import LegacyIdResolver
from verity_eq.ingestion.repeats import RepeatDetector
from verity_eq.ingestion.withdrawals import (
    APPLY_WITHDRAWALS_SQL,
    REJECT_SUMMARIES_SQL,
    WITHDRAWAL_COLUMNS,
    get_withdrawal_values,
)
from verity_eq.schema.run_tables import INTAKE, RECORD_HASH_SQL
from verity_eq.sources import PageRecord, SkippedRecord, SourceOptions, load_source, remove_credentials
from verity_eq.sources.normalize.urls import get_host, normalise_url, remove_variant_subdomain
from verity_eq.warehouse.memory import retry_with_full_memory
from verity_eq.warehouse.writing import convert_to_arrow, create_temporary_table, run_in_transaction

FORGOTTEN = "forgotten"
BATCH_RECORD_COUNT, BATCH_CHARACTER_COUNT = 2000, 8_000_000

_RECORD_COLUMNS = {column.name: column.type for column in INTAKE.columns} | {"reason": "VARCHAR", "detail": "VARCHAR"}
_RECORD_COLUMNS |= WITHDRAWAL_COLUMNS
_RECORD_COLUMNS |= {"host": "VARCHAR", "document_key": "VARCHAR", "warnings": "VARCHAR[]"}

# Only a record that differs from the stored page keeps its text.
_STAGE_BATCH = f"""
    INSERT INTO staged_records BY NAME
    SELECT * REPLACE (CASE WHEN record_hash NOT IN (FROM stored_hashes) THEN text END AS text)
    FROM (SELECT *, {RECORD_HASH_SQL} AS record_hash FROM record_batch)
"""
_CLASSIFY_STAGED_RECORDS = f"""
    UPDATE staged_records SET reason = '{FORGOTTEN}', url = NULL, detail = NULL
    WHERE page_id IN (SELECT key FROM forgotten) OR sha256(domain) IN (SELECT key FROM forgotten)
        OR {TEXT_KEY_SQL} IN (SELECT key FROM forgotten) OR serial IN (FROM forgotten_copies)
        OR sha256(host) IN (SELECT key FROM forgotten);
    {REJECT_SUMMARIES_SQL}
    {APPLY_WITHDRAWALS_SQL}
    UPDATE staged_records SET
        reason = CASE WHEN record_hash = last_hash THEN '{DUPLICATE}' ELSE 'replaced by a later version' END,
        detail = 'The same page is at ' || last_location
    FROM (
        SELECT page_id AS id, max(serial) AS last_serial, arg_max(record_hash, serial) AS last_hash,
            arg_max(source || ':' || position, serial) AS last_location
        FROM staged_records WHERE reason IS NULL GROUP BY page_id HAVING count(*) > 1
    ) WHERE page_id = id AND serial < last_serial;

    CREATE OR REPLACE TEMP TABLE ingested_pages AS
    SELECT page_id, staged.source, staged.position, staged.input, staged.warnings,
        CASE WHEN intake.page_id IS NULL THEN 'new' WHEN staged.text IS NULL THEN 'unchanged' ELSE 'changed' END
            AS outcome
    FROM staged_records AS staged LEFT JOIN intake USING (page_id) WHERE reason IS NULL;

    CREATE OR REPLACE TEMP TABLE ingested_inputs AS SELECT DISTINCT input FROM staged_records;
"""
_STORE_STAGED_RECORDS = f"""
    DELETE FROM intake WHERE page_id IN (SELECT page_id FROM ingested_pages WHERE outcome = 'changed');
    UPDATE intake SET source = new.source, position = new.position, input = new.input FROM ingested_pages AS new
    WHERE intake.page_id = new.page_id
        AND (intake.source, intake.position, intake.input) <> (new.source, new.position, new.input);
    UPDATE intake SET may_be_section = NULL WHERE may_be_section AND page_id IN (SELECT page_id FROM ingested_pages);
    INSERT INTO intake BY NAME
    SELECT {", ".join(INTAKE.column_names)} FROM staged_records WHERE reason IS NULL AND text IS NOT NULL;

    DELETE FROM rejected_records WHERE input IN (FROM ingested_inputs);
    INSERT INTO rejected_records BY NAME
    SELECT source, position, url, reason, detail, input FROM staged_records WHERE reason IS NOT NULL ORDER BY serial;
"""


def ingest_sources(context: PipelineContext, sources: Sequence[str], options: SourceOptions) -> int:
    """Store the pages of all `sources` in one transaction, and return the number of records.

    The temporary tables `ingested_pages` and `ingested_inputs` then describe this run's records.
    """
    connection = context.connection
    repeat_detector = RepeatDetector(connection, sources, options)
    if record_count := repeat_detector.restore_results():
        refresh_copies(context)
        return record_count
    executor = context.executor
    options = replace(options, crawl_directory=context.home.crawls, forgotten_page_ids=load_forgotten_keys(connection))
    legacy_ids = LegacyIdResolver(connection)
    options = replace(options, needs_legacy_keys=bool(legacy_ids.unclaimed_ids))
    try:
        with context.track_progress("Ingesting", "records") as advance:
            rows = _iterate_rows(sources, options, legacy_ids, executor, advance)
            record_count = _stage_records(connection, rows, on_new_page=executor.warm_up)
        _require_valid_page(connection, sources)
    except ExecutorError:
        raise
    except VerityError as error:
        raise InvalidSourceError(str(error)) from error
    create_temporary_table(connection, "forgotten_copies", {"serial": "BIGINT"}, find_forgotten_copies(connection))

    def store_records() -> None:
        with run_in_transaction(connection):
            connection.execute(_CLASSIFY_STAGED_RECORDS)
            connection.execute(REPLACE_DOCUMENTS_SQL)
            legacy_ids.apply_claims(connection)
            connection.execute(_STORE_STAGED_RECORDS)
            update_copies(connection, executor.map_batches)
            repeat_detector.save_results(record_count)

    retry_with_full_memory(connection, store_records)
    context.states.measure_intake()
    query = "SELECT page_id FROM staged_records WHERE reason = ? AND page_id IS NOT NULL"
    if forgotten_copies := connection.execute(query, [FORGOTTEN]).fetchall():
        from verity_eq.sources.crawler.state import delete_crawled_pages

        delete_crawled_pages(context.home.crawls, [page_id for (page_id,) in forgotten_copies])
    connection.execute("DROP TABLE staged_records")
    return record_count


def refresh_copies(context: PipelineContext) -> None:
    """After a migration or an upgrade, the signatures are outdated although no record changed."""
    with run_in_transaction(context.connection):
        has_changed = update_copies(context.connection)
    if has_changed:
        context.states.measure_intake()


def _stage_records(
    connection: DuckDBPyConnection, rows: Iterator[dict[str, object]], on_new_page: Callable[[], None]
) -> int:
    ((first_serial,),) = connection.execute("SELECT coalesce(max(serial) + 1, 0) FROM intake").fetchall()
    connection.execute(f"CREATE OR REPLACE TEMP TABLE stored_hashes AS SELECT {RECORD_HASH_SQL} FROM intake")
    create_temporary_table(connection, "staged_records", _RECORD_COLUMNS | {"record_hash": "VARCHAR"})
    record_count = 0
    for batch in batch_by_size(rows, _count_characters, BATCH_CHARACTER_COUNT, BATCH_RECORD_COUNT):
        for serial, row in enumerate(batch, first_serial + record_count):
            row["serial"] = serial
        values = [[row.get(name) for name in _RECORD_COLUMNS] for row in batch]
        connection.register("record_batch", convert_to_arrow(list(_RECORD_COLUMNS), values))
        connection.execute(_STAGE_BATCH)
        connection.unregister("record_batch")
        record_count += len(batch)
        if connection.execute("SELECT 1 FROM staged_records WHERE text IS NOT NULL LIMIT 1").fetchall():
            on_new_page()
    return record_count


def _iterate_rows(
    sources: Sequence[str],
    options: SourceOptions,
    legacy_ids: LegacyIdResolver,
    executor: AnnotationExecutor,
    advance: Callable[[int], None],
) -> Iterator[dict[str, object]]:
    for source in dict.fromkeys(sources):
        input_name = remove_credentials(source) if "://" in source else str(Path(source).resolve())
        for record in map(legacy_ids.resolve_record, load_source(source, options, executor.map_batches)):
            advance(1)
            yield {"input": input_name, **_convert_to_row(record), **get_withdrawal_values(record)}


def _count_characters(row: dict[str, object]) -> int:
    return len(str(row.get("text", "")))


def _convert_to_row(record: PageRecord | SkippedRecord) -> dict[str, object]:
    row: dict[str, object] = {"source": record.source, "position": record.position, "url": record.url}
    row["document_key"] = record.document_key
    if isinstance(record, SkippedRecord):
        return row | {"reason": record.reason, "detail": record.detail}
    normalised_url = normalise_url(record.url, record.domain) if record.url else ""
    return row | {
        "domain": record.domain,
        "page_id": record.page_id,
        "path": "/" + normalised_url.partition("?")[0].partition("/")[2] if record.url else None,
        "title": record.title,
        "text": record.text,
        "published": record.published,
        "given_vertical": record.vertical,
        "section": record.section,
        "byline": record.byline,
        "authors": list(record.authors) or None,
        "canonical_url": record.canonical_url,
        "warnings": list(record.warnings) or None,
        "host": _get_variant_host(record),
        "text_hash": hashlib.sha256(record.text.encode()).hexdigest()[:24],
    }


def _get_variant_host(record: PageRecord) -> str | None:
    """Return a mobile or AMP host. Format 1 took it for a domain, which the user may have forgotten."""
    host = get_host(record.url or "")
    return host if host and host != record.domain == remove_variant_subdomain(host) else None


def _require_valid_page(connection: DuckDBPyConnection, sources: Sequence[str]) -> None:
    query = """
        FROM staged_records WHERE page_id IS NOT NULL OR withdrawn_id IN (SELECT page_id FROM intake)
            OR document_key IN (SELECT document_key FROM documents) LIMIT 1
    """
    if connection.execute(query).fetchall():
        return
    first_skip = connection.execute(
        "SELECT count(*) OVER (), source, position, reason, detail FROM staged_records ORDER BY serial LIMIT 1"
    ).fetchall()
    if not first_skip:
        names = remove_credentials(", ".join(sources))
        raise VerityError(f"{names} holds no record. Give a file, directory or site with at least one page.")
    ((record_count, source, position, reason, detail),) = first_skip
    cause = f"{reason} ({detail.rstrip('.')})" if detail else reason
    raise VerityError(
        f"No page could be read: {record_count} of {record_count} records were skipped. {source}:{position}: {cause}. "
        "Correct the input and run again."
    )

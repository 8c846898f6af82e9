"""Deferred extraction of articles from HTML documents. It is most of the cost of loading, so workers can do it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from verity_eq.batching import MapFunction, batch_by_size
from verity_eq.sources.formats.html_document import extract_page
from verity_eq.sources.normalize.pages import build_record
from verity_eq.sources.options import SourceOptions
from verity_eq.sources.records import PageRecord, RawPage, SkippedRecord, try_parse

LOCAL_DOCUMENT_COUNT = 100  # A source with no more documents than this is done before workers would have started.
BATCH_RECORD_COUNT, BATCH_CHARACTER_COUNT = 50, 1_000_000

type Record = PageRecord | SkippedRecord


class PendingRecord(NamedTuple):
    source: str
    position: int
    page: RawPage  # It has `markup`.


def resolve_records(
    records: Iterator[Record | PendingRecord], options: SourceOptions, map_batches: MapFunction
) -> Iterator[Record]:
    """Yield `records` in order, with each pending one completed."""
    document_count = 0
    for record in records:
        yield _resolve_record(options, record)
        document_count += isinstance(record, PendingRecord)
        if document_count >= LOCAL_DOCUMENT_COUNT:
            break
    resolve_batch = partial(_resolve_batch, replace(options, forgotten_page_ids=frozenset()))  # Only crawls use them.
    batches = batch_by_size(records, _count_characters, BATCH_CHARACTER_COUNT, BATCH_RECORD_COUNT)
    for batch in map_batches(resolve_batch, batches):
        yield from batch


def _resolve_batch(options: SourceOptions, records: list[Record | PendingRecord]) -> list[Record]:
    return [_resolve_record(options, record) for record in records]


def _resolve_record(options: SourceOptions, record: Record | PendingRecord) -> Record:
    if not isinstance(record, PendingRecord):
        return record
    result = try_parse(record.page.url, extract_page, record.page)
    if not isinstance(result, RawPage):
        result.legacy_texts = record.page.legacy_texts
    return build_record(record.source, record.position, result, options)


def _count_characters(record: Record | PendingRecord) -> int:
    if isinstance(record, PendingRecord):
        return len(record.page.markup or "")
    return len(record.text) if isinstance(record, PageRecord) else 0

"""A file that was ingested before is parsed again only if that could change something."""

import pytest

from tests.homes import LATER_PAGES, PAGES
from verity_eq.ingestion import ingest, repeats

RECORDS = [
    *PAGES,
    PAGES[0],
    {"url": "https://north.example/empty", "text": ""},
    PAGES[1] | {"url": "https://north.example/2"},
]


@pytest.fixture
def ingest_file(home, monkeypatch):
    """A function that ingests records, and returns whether they were parsed and the summary of the counts."""

    def load_source(source, *arguments, load=ingest.load_source):
        parsed_sources.append(source)
        return load(source, *arguments)

    def run(records, name="archive.jsonl", **options):
        parsed_sources.clear()
        lines = home.run(sources=[home.write_pages(records, name)], **options).summary_lines
        return bool(parsed_sources), [line for line in lines if "skipped" in line or "Warning" in line]

    parsed_sources = []
    monkeypatch.setattr(repeats, "MIN_SOURCE_BYTES", 0)
    monkeypatch.setattr(ingest, "load_source", load_source)
    return run


def test_a_repeat_gives_the_same_counts_until_its_file_options_or_pages_change(ingest_file):
    assert ingest_file(RECORDS)[0]
    ingest_file(LATER_PAGES[-1:], "new.jsonl")
    is_parsed, summary = ingest_file(RECORDS)
    assert (is_parsed, summary[0]) == (False, "Read 7 records = 0 new + 0 changed + 4 unchanged + 3 skipped.")
    assert ingest_file(RECORDS, date_order="dmy") == (True, summary)
    ingest_file([PAGES[2] | {"title": "Comet"}], "edit.jsonl")
    assert "1 changed" in ingest_file(RECORDS, date_order="dmy")[1][0]
    assert "Read 6 records" in ingest_file(RECORDS[1:], date_order="dmy")[1][0]


def test_a_file_with_an_unpublished_record_is_always_parsed(ingest_file):
    records = [PAGES[0] | {"status": "published"}, LATER_PAGES[-1] | {"status": "draft"}]
    assert [ingest_file(records)[0] for _ in range(2)] == [True, True]

from dataclasses import replace
from datetime import date

import pytest

from tests.analysis.synthetic import (
    OPTIONS,
    HashEmbedder,
    add_pages,
    create_warehouse,
    make_page,
    make_publisher,
    run_builders,
)
from tests.report.test_publish import read_embedded_rows
from verity_eq.analysis.dataset import Period
from verity_eq.analysis.presence_tables import PresenceOptions
from verity_eq.analysis.vector_cache import VectorCache
from verity_eq.errors import VerityError
from verity_eq.report.index import write_index
from verity_eq.report.period_store import get_period_directory, load_manifest, purge_period_reports
from verity_eq.report.periods import PeriodWriter
from verity_eq.report.publish import get_report_path, write_reports
from verity_eq.report.report_period import ReportPeriod, parse_period_name

DOMAINS = ["a.example", "b.example"]
FIRST_QUARTER = ReportPeriod(date(2024, 1, 1), date(2024, 3, 31))
COMPARISON = ReportPeriod(date(2024, 4, 1), date(2024, 6, 30), Period())


@pytest.fixture
def writer(tmp_path):
    connection = create_warehouse(make_publisher("a.example", page_count=100) + make_publisher("b.example", 1, 0, 3))
    return PeriodWriter(connection, tmp_path, VectorCache(HashEmbedder()), OPTIONS, PresenceOptions())


def test_a_period_has_its_own_reports_and_index(writer, tmp_path):
    index = writer.add_period(FIRST_QUARTER)
    report = (index.parent / "a.example_2024-01-01_2024-03-31.html").read_text(encoding="utf-8")
    assert "46 pages" in report and "from 1 January 2024 up to and including 31 March 2024" in report
    assert "<title>a.example · Q1 2024 ·" in report and "Made on <time" in report
    assert 'href="b.example_2024-01-01_2024-03-31.html"' in index.read_text(encoding="utf-8")
    assert not list(tmp_path.glob("*.html"))
    main_index = write_index(writer.connection, tmp_path).read_text(encoding="utf-8")
    assert '<a href="periods/2024-01-01_2024-03-31/index.html">Q1 2024</a>' in main_index


def test_a_period_that_covers_every_page_shows_the_stored_results(writer, tmp_path):
    path, _ = write_reports(run_builders(writer.connection), DOMAINS, tmp_path, OPTIONS)
    period = ReportPeriod(date(2000, 1, 1))
    period_path = get_report_path(writer.add_period(period).parent, "a.example", period)
    for name in ("scores", "findings", "themes", "distinctive", "presence", "trend"):
        assert read_embedded_rows(period_path, name) == read_embedded_rows(path, name) != []


@pytest.mark.parametrize(
    ("period", "cause"),
    [
        (ReportPeriod(date(2030, 1, 1)), "No page is dated"),
        (ReportPeriod(*reversed(FIRST_QUARTER.dates)), "Swap --since"),
        (COMPARISON._replace(previous=Period(*reversed(FIRST_QUARTER.dates))), "Swap --previous-since"),
        (COMPARISON._replace(since=None), "Add --since"),
        (COMPARISON._replace(previous=Period(None, COMPARISON.since)), "dates before --since"),
    ],
)
def test_an_invalid_period_raises_an_error_and_leaves_no_directory(writer, tmp_path, period, cause):
    with pytest.raises(VerityError, match=cause):
        writer.add_period(period)
    assert not list(tmp_path.iterdir())


def test_a_directory_name_gives_its_period():
    for period in (FIRST_QUARTER, COMPARISON, COMPARISON._replace(until=None, previous=Period(date(2006, 1, 1)))):
        assert parse_period_name(period.name) == period
    assert not any(map(parse_period_name, ["notes", "2024-13-01_end", "start_end", "start_2024-01-01_vs_previous"]))


def test_a_refresh_rewrites_only_reports_whose_pages_or_settings_changed(writer, tmp_path):
    def list_rewritten_domains(writer):
        before = load_manifest(directory)
        writer.refresh_periods()
        return [name for name, entry in load_manifest(directory).items() if entry.created_at != before[name].created_at]

    def add_page(domain, index):
        add_pages(writer.connection, [make_page(domain, 1000 + index, "Zoe", "female", [], published=published[index])])
        state = ["pages", domain, str(index), str(index)]
        writer.connection.execute(
            "INSERT INTO partition_state (asset, domain, vertical, data_version) VALUES (?, ?, ?, ?)", state
        )

    published = [date(2025, 1, 1), date(2024, 2, 1), date(2024, 5, 1)]
    directory = writer.add_period(COMPARISON).parent
    assert "Change from Q1 2024" in (directory / "index.html").read_text(encoding="utf-8")
    add_page("a.example", 0)
    assert list_rewritten_domains(writer) == []
    add_page("a.example", 1)
    assert list_rewritten_domains(writer) == ["a.example"]
    add_page("b.example", 2)
    assert list_rewritten_domains(writer) == ["b.example"]
    writer = replace(writer, presence_options=PresenceOptions(targets={"b.example": {"people": 0.5}}))
    assert list_rewritten_domains(writer) == ["b.example"]


def test_purging_a_domain_leaves_no_trace_and_the_other_reports_stay(writer, tmp_path):
    directory = writer.add_period(FIRST_QUARTER).parent
    (renamed := directory.with_name("final")).mkdir()
    (renamed / "b.example_2024-01-01_2024-03-31.html").write_text("b.example")
    kept_report = get_report_path(directory, "a.example", FIRST_QUARTER)
    expected = kept_report.read_bytes()
    purge_period_reports(tmp_path, ["b.example"])
    assert not any(b"b.example" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    writer.connection.execute("DELETE FROM pages WHERE domain = 'b.example'")
    writer.refresh_periods()
    assert "b.example" not in (directory / "index.html").read_text(encoding="utf-8")
    assert kept_report.read_bytes() == expected
    writer.connection.execute("DELETE FROM pages")
    writer.refresh_periods()
    assert not directory.exists()


def test_a_period_without_a_manifest_is_made_again(writer, tmp_path):
    (directory := get_period_directory(tmp_path, period := ReportPeriod(date(2024, 7, 1)))).mkdir(parents=True)
    (directory / "a.example.html").write_text("A report of release 0.1.0")
    writer.refresh_periods()
    assert {path.name for path in directory.glob("*.html")} == {"index.html", f"a.example_{period.name}.html"}

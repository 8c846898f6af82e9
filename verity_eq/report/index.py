"""The index of a directory of reports, which compares the publishers' shares."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection

from verity_eq.analysis.dataset import Period
from verity_eq.analysis.periods import format_period
from verity_eq.atomic_files import write_atomically
from verity_eq.report.period_store import (
    PERIODS_DIRECTORY_NAME,
    Manifest,
    get_period_directory,
    list_periods,
    load_manifest,
)
from verity_eq.report.publish import INDEX_FILE_NAME, get_report_path, prepare_directory
from verity_eq.report.render import compute_script_hash, read_static_file, render_template
from verity_eq.report.report_period import ALL_PAGES, ReportPeriod
from verity_eq.schema.presence_tables import SCORECARD_MEASURES

MIN_COMPARABLE_PEOPLE = 30  # Publishers with fewer people of known gender are listed apart.
_SHARE_COLUMNS = ("total", "share", "low", "high", "target", "change", "change_low", "change_high")

type Summaries = Mapping[str, dict[str, Any]]  # JSON values, by domain.


def summarize_publishers(scorecard: pl.DataFrame, findings: pl.DataFrame) -> Summaries:
    difference = pl.struct("comparison", "measure").filter(pl.col("verdict") == "differs")
    difference_counts = dict(findings.group_by("domain").agg(difference.n_unique()).iter_rows())
    summaries: dict[str, dict[str, Any]] = {}
    for row in scorecard.filter(pl.col("measure").is_in(SCORECARD_MEASURES)).iter_rows(named=True):
        previous = Period(row["previous_since"], row["previous_until"])
        summary = {
            "page_count": row["page_count"],
            "difference_count": difference_counts.get(row["domain"]),  # None if nothing could be tested.
            "previous_label": format_period(previous) if any(previous) else None,
            "shares": {},
        }
        shares = summaries.setdefault(row["domain"], summary)["shares"]
        shares[row["measure"]] = {name: row[name] for name in _SHARE_COLUMNS}
    return summaries


def write_index(connection: DuckDBPyConnection, directory: Path) -> Path:
    """Write the index of the standing reports, with a link to each period's."""
    findings = connection.sql("SELECT DISTINCT domain, comparison, measure, verdict FROM findings").pl()
    summaries = summarize_publishers(connection.table("scorecard").pl(), findings)
    links = []
    for period in list_periods(directory):
        period_directory = get_period_directory(directory, period)
        manifest = {domain: entry for domain, entry in load_manifest(period_directory).items() if entry.summary}
        if manifest and (period_directory / INDEX_FILE_NAME).exists():
            is_single = len(manifest) == 1
            name = get_report_path(period_directory, min(manifest), period).name if is_single else INDEX_FILE_NAME
            url = f"{PERIODS_DIRECTORY_NAME}/{period.name}/{name}"
            links.append({"period": _add_creation_time(period, manifest), "url": url, "domains": sorted(manifest)})
    return _write_index_file(directory, ALL_PAGES, summaries, links)


def write_period_index(directory: Path, period: ReportPeriod, manifest: Manifest) -> None:
    summaries = {domain: entry.summary for domain, entry in manifest.items() if entry.summary}
    _write_index_file(directory, _add_creation_time(period, manifest), summaries, [])


def _add_creation_time(period: ReportPeriod, manifest: Manifest) -> ReportPeriod:
    return period._replace(created_at=max(entry.created_at for entry in manifest.values() if entry.created_at))


def _write_index_file(
    directory: Path, period: ReportPeriod, summaries: Summaries, period_links: Sequence[Mapping[str, Any]]
) -> Path:
    publishers = [
        summary
        | {
            "domain": domain,
            "file_name": get_report_path(directory, domain, period).name,
            "is_comparable": summary["shares"]["people"]["total"] >= MIN_COMPARABLE_PEOPLE,
        }
        for domain, summary in sorted(summaries.items())
    ]
    script = read_static_file("index.js")
    html = render_template(
        "index.html",
        publishers=publishers,
        period=period,
        period_links=period_links,
        measures=SCORECARD_MEASURES,
        min_people=MIN_COMPARABLE_PEOPLE,
        index_style=read_static_file("index.css"),
        script=script,
        script_hash=compute_script_hash(script),
    )
    prepare_directory(directory)
    write_atomically(directory / INDEX_FILE_NAME, html)
    return directory / INDEX_FILE_NAME

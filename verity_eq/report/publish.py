"""Writing reports to a directory."""

import hashlib
import ntpath
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from duckdb import DuckDBPyConnection

from verity_eq.analysis.builders import TableRows, get_analysis_version
from verity_eq.analysis.dataset import AnalysisDataset
from verity_eq.analysis.options import VerdictOptions
from verity_eq.atomic_files import remove_temporary_files, write_atomically
from verity_eq.report.content import INPUT_TABLES, build_report_contents
from verity_eq.report.render import render_report
from verity_eq.report.report_period import ALL_PAGES, ReportPeriod
from verity_eq.versioning import compute_digest, get_code_version

INDEX_FILE_NAME = "index.html"


@cache
def get_report_version() -> str:
    """Return the code version of the report files. It includes the analysis code, which the report also calls."""
    return compute_digest(
        get_code_version("report", "flags/rules.py", exclude=["report/cloud_image.py"]), get_analysis_version()
    )


def get_report_path(directory: Path, domain: str, period: ReportPeriod = ALL_PAGES) -> Path:
    """Return `DOMAIN.html` or `DOMAIN_PERIOD.html`. An unsafe domain gets a sanitized stem and a unique hash."""
    stem = re.sub(r"[^a-z0-9.-]+", "-", domain.lower()).strip(".-")[:100]
    name = f"{stem}.html"
    if stem != domain or not stem or name == INDEX_FILE_NAME or ntpath.isreserved(name):
        name = f"{stem.replace('.', '-')}_{hashlib.sha256(domain.encode()).hexdigest()[:12]}.html"
    return directory / (f"{name.removesuffix('.html')}_{period.name}.html" if any(period.dates) else name)


def write_reports(
    connection: DuckDBPyConnection, domains: Sequence[str], directory: Path, options: VerdictOptions
) -> list[Path]:
    """Write each domain's report from the stored tables. Delete the report of a domain that has no pages."""
    dataset = AnalysisDataset(connection, domains)
    empty_domains = sorted(set(domains) - set(dataset.pages["domain"]))
    for domain in empty_domains:
        get_report_path(directory, domain).unlink(missing_ok=True)
    inputs = {table: dataset.read_table(table) for table in INPUT_TABLES}
    return write_report_files(dataset, inputs, directory, ALL_PAGES, options)


def write_report_files(
    dataset: AnalysisDataset, inputs: TableRows, directory: Path, period: ReportPeriod, options: VerdictOptions
) -> list[Path]:
    prepare_directory(directory)
    paths = []
    for content in build_report_contents(dataset, inputs):
        paths.append(get_report_path(directory, content.domain, period))
        write_atomically(paths[-1], render_report(content, period, options))
    return paths


def prepare_directory(directory: Path) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    remove_temporary_files(directory)

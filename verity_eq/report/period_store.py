"""The directories of period reports. Each has a manifest, with what every report in it was made from."""

import shutil
from collections.abc import Collection, Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel, TypeAdapter, ValidationError

from verity_eq.atomic_files import remove_temporary_files, write_atomically
from verity_eq.report.publish import INDEX_FILE_NAME, get_report_path
from verity_eq.report.report_period import ReportPeriod, parse_period_name

PERIODS_DIRECTORY_NAME, MANIFEST_FILE_NAME = "periods", ".manifest.json"


class ManifestEntry(BaseModel):
    """One domain's state in a period. A domain without pages in the period has only `domain_version`."""

    domain_version: str  # Of all of the domain's tables. If it is unchanged, `fingerprint` is too.
    fingerprint: str | None = None  # Of the rows, settings and code that this report depends on.
    created_at: datetime | None = None
    summary: dict[str, Any] | None = None  # The domain's row in the period's index.


type Manifest = dict[str, ManifestEntry]  # By domain.

_MANIFEST_ADAPTER = TypeAdapter(dict[str, ManifestEntry])


def get_period_directory(reports_directory: Path, period: ReportPeriod) -> Path:
    return reports_directory / PERIODS_DIRECTORY_NAME / period.name


def list_periods(reports_directory: Path) -> Iterator[ReportPeriod]:
    """Yield the periods that have a directory, the latest first."""
    names = (path.name for path in reports_directory.glob(f"{PERIODS_DIRECTORY_NAME}/*/"))
    periods = filter(None, map(parse_period_name, names))
    yield from sorted(periods, key=lambda period: (str(period.since or ""), period.name), reverse=True)


def load_manifest(directory: Path) -> Manifest:
    """A missing or damaged manifest is empty, so every report of the period is made again."""
    try:
        return _MANIFEST_ADAPTER.validate_json((directory / MANIFEST_FILE_NAME).read_bytes())
    except FileNotFoundError, ValidationError:
        return {}


def save_manifest(directory: Path, period: ReportPeriod, manifest: Manifest) -> None:
    """Also delete the reports that `manifest` does not list, such as those of an earlier release."""
    names = {get_report_path(directory, domain, period).name for domain, entry in manifest.items() if entry.summary}
    for path in directory.glob("*.html"):
        if path.name not in names and path.name != INDEX_FILE_NAME:
            path.unlink()
    write_atomically(directory / MANIFEST_FILE_NAME, _MANIFEST_ADAPTER.dump_json(dict(sorted(manifest.items()))))


def purge_period_reports(reports_directory: Path, domains: Collection[str]) -> None:
    """Delete every file and entry that names one of `domains`. The next refresh rewrites those that still apply."""
    stems = [get_report_path(reports_directory, domain).stem for domain in domains]
    for directory in reports_directory.glob(f"{PERIODS_DIRECTORY_NAME}/*/"):
        if (period := parse_period_name(directory.name)) is None:  # A renamed directory is never refreshed.
            if any(path for stem in stems for path in directory.glob(f"{stem}[._]*html")):
                shutil.rmtree(directory)
            continue
        (directory / INDEX_FILE_NAME).unlink(missing_ok=True)
        remove_temporary_files(directory)
        manifest = {domain: entry for domain, entry in load_manifest(directory).items() if domain not in domains}
        save_manifest(directory, period, manifest)


def remove_period(reports_directory: Path, period: ReportPeriod) -> bool:
    """Return whether the period had a directory."""
    if exists := (directory := get_period_directory(reports_directory, period)).exists():
        shutil.rmtree(directory)
    return exists

"""Writing the reports on one period, and keeping them up to date. No table changes."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from duckdb import DuckDBPyConnection

from verity_eq.analysis.dataset import AnalysisDataset
from verity_eq.analysis.options import VerdictOptions
from verity_eq.analysis.period_tables import compute_period_tables
from verity_eq.analysis.presence_tables import PresenceOptions
from verity_eq.analysis.scorecard import PAGES_IN_RANGES_SQL, describe_periods, serialize_ranges
from verity_eq.analysis.vector_cache import VectorCache
from verity_eq.batching import batch_by_size
from verity_eq.errors import VerityError
from verity_eq.report.index import summarize_publishers, write_period_index
from verity_eq.report.period_store import (
    Manifest,
    ManifestEntry,
    get_period_directory,
    list_periods,
    load_manifest,
    remove_period,
    save_manifest,
)
from verity_eq.report.publish import INDEX_FILE_NAME, get_report_path, get_report_version, write_report_files
from verity_eq.report.report_period import ReportPeriod
from verity_eq.schema import run_tables
from verity_eq.schema.analysis_tables import FINDINGS
from verity_eq.schema.catalog import TABLES
from verity_eq.schema.page_tables import IDENTITIES
from verity_eq.schema.presence_tables import SCORECARD
from verity_eq.versioning import compute_digest
from verity_eq.warehouse.partition_writer import get_row_hash_sql

PERIOD_BATCH_PAGE_COUNT = 5000

_PAGE_TABLES = [
    table
    for table in TABLES.values()
    if table.public and not table.view and table.has_columns("page_id") and table not in vars(run_tables).values()
]
# `page_count` grows with pages outside the period.
_IDENTITY_HASH_SQL = f"hash({', '.join(name for name in IDENTITIES.column_names if name != 'page_count')})"
_ROW_HASHES_SQL = f"""
    WITH selected_pages AS MATERIALIZED (SELECT DISTINCT domain, page_id FROM ({PAGES_IN_RANGES_SQL}))
    SELECT domain, sum(row_hash)::VARCHAR FROM (
        SELECT domain, {_IDENTITY_HASH_SQL} AS row_hash FROM identities
        SEMI JOIN (FROM people SEMI JOIN selected_pages USING (page_id)) USING (domain, person_key)
        {
    "".join(
        f" UNION ALL SELECT domain, {get_row_hash_sql(table)} FROM {table.qualified_name}"
        " SEMI JOIN selected_pages USING (page_id)"
        for table in _PAGE_TABLES
    )
}
    ) GROUP BY domain
"""
_DATA_VERSIONS_SQL = """
    SELECT domain, coalesce(version, 0) FROM (SELECT DISTINCT domain FROM pages) LEFT JOIN (
        SELECT domain, sum(hash(asset, vertical, data_version)) AS version FROM internal.partition_state GROUP BY domain
    ) USING (domain)
"""


@dataclass(frozen=True)
class PeriodWriter:
    """The caller holds the run lock."""

    connection: DuckDBPyConnection
    reports_directory: Path
    vector_cache: VectorCache
    verdict_options: VerdictOptions
    presence_options: PresenceOptions

    def add_period(self, period: ReportPeriod) -> Path:
        """Write the reports on `period` that are missing or out of date, and return the path of their index."""
        period.validate()
        if not self._update_period(period, self._compute_domain_versions(), None):
            raise VerityError(
                f"No page is dated from {period.since or 'the start'} to {period.until or 'the end'}. "
                "Widen the period. Pages without a `published` date are excluded from every period."
            )
        return get_period_directory(self.reports_directory, period) / INDEX_FILE_NAME

    def refresh_periods(self, selected_domains: Collection[str] | None = None) -> None:
        """Update every stored period, for `selected_domains` or for all. A period left with no page is removed."""
        periods = list(list_periods(self.reports_directory))
        domain_versions = self._compute_domain_versions() if periods else {}
        for period in periods:
            self._update_period(period, domain_versions, selected_domains)

    def _update_period(
        self, period: ReportPeriod, domain_versions: dict[str, str], selected_domains: Collection[str] | None
    ) -> bool:
        """Return whether the period has any report."""
        directory = get_period_directory(self.reports_directory, period)
        stored = load_manifest(directory)
        manifest = {
            domain: entry
            for domain, entry in stored.items()
            if domain in domain_versions and (not entry.summary or get_report_path(directory, domain, period).exists())
        }
        changed_domains = [
            domain
            for domain in sorted(domain_versions)
            if (selected_domains is None or domain in selected_domains)
            and (domain not in manifest or manifest[domain].domain_version != domain_versions[domain])
        ]
        if changed_domains:
            manifest |= self._update_reports(period, changed_domains, domain_versions, manifest)
        if not any(entry.summary for entry in manifest.values()):
            if domain_versions.keys() <= manifest.keys():
                remove_period(self.reports_directory, period)
            return False
        if manifest != stored or not (directory / INDEX_FILE_NAME).exists():
            write_period_index(directory, period, manifest)
            save_manifest(directory, period, manifest)
        return True

    def _update_reports(
        self, period: ReportPeriod, domains: Sequence[str], domain_versions: dict[str, str], manifest: Manifest
    ) -> Manifest:
        """Return the new entries of `domains`. A report is written only if its fingerprint has changed."""
        entries = {domain: ManifestEntry(domain_version=domain_versions[domain]) for domain in domains}
        descriptions = describe_periods(AnalysisDataset(self.connection, domains, period.dates), period.previous)
        parameters = {"ranges": serialize_ranges(descriptions)}
        row_hashes = dict(AnalysisDataset(self.connection, domains).run_query(_ROW_HASHES_SQL, parameters).iter_rows())
        page_counts = {}
        for description in descriptions.iter_rows(named=True):
            domain, entry = description["domain"], entries[description["domain"]]
            entry.fingerprint = compute_digest(self._digest_options(domain), row_hashes[domain], str(description))
            if domain in manifest and manifest[domain].fingerprint == entry.fingerprint:
                entry.created_at, entry.summary = manifest[domain].created_at, manifest[domain].summary
            else:
                page_counts[domain] = description["page_count"]
        directory = get_period_directory(self.reports_directory, period)
        period = period._replace(created_at=datetime.now(UTC))
        presence_options = replace(self.presence_options, previous_period=period.previous)
        if page_counts and directory.exists():  # After an interruption, no entry may vouch for a replaced file.
            save_manifest(
                directory, period, {name: entry for name, entry in manifest.items() if name not in page_counts}
            )
        for batch in batch_by_size(page_counts, page_counts.__getitem__, PERIOD_BATCH_PAGE_COUNT):
            dataset = AnalysisDataset(self.connection, batch, period.dates)
            inputs = compute_period_tables(dataset, self.vector_cache, self.verdict_options, presence_options)
            write_report_files(dataset, inputs, directory, period, self.verdict_options)
            for domain, summary in summarize_publishers(inputs[SCORECARD], inputs[FINDINGS]).items():
                entries[domain].created_at, entries[domain].summary = period.created_at, summary
        return entries

    def _compute_domain_versions(self) -> dict[str, str]:
        rows = self.connection.execute(_DATA_VERSIONS_SQL).fetchall()
        return {domain: compute_digest(version, self._digest_options(domain)) for domain, version in rows}

    def _digest_options(self, domain: str) -> str:
        options = self.presence_options
        settings = asdict(self.verdict_options), options.min_author_pages, options.targets.get(domain)
        return compute_digest(get_report_version(), self.vector_cache.version, settings)

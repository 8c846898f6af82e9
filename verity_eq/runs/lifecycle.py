"""Opening a home for one run, and the run's row in `runs`."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from datetime import UTC, datetime
from importlib.metadata import version

from duckdb import DuckDBPyConnection

from verity_eq.atomic_files import write_atomically
from verity_eq.context import PipelineContext
from verity_eq.errors import LockedError
from verity_eq.home import EmptyHomeError, Home
from verity_eq.ingestion.credentials import restore_credentials
from verity_eq.ingestion.forgetting import ForgetResult, is_forgotten, request_scrub
from verity_eq.ingestion.ingest import ingest_sources, refresh_copies
from verity_eq.ingestion.skipped_pages import IngestionCounts, build_skipped_pages, count_ingested_records
from verity_eq.models.bert import get_bert_version
from verity_eq.runs.staleness import AssetInfo, compute_fingerprints
from verity_eq.schema.run_tables import SKIPPED_PAGES
from verity_eq.schema.table import UNPARTITIONED, Partition
from verity_eq.sources import SourceOptions, is_site_address, remove_credentials
from verity_eq.user_inputs import UserInputs
from verity_eq.versioning import compute_digest
from verity_eq.verticals.classifier import get_classifier_version
from verity_eq.warehouse.connection import UnreadableDatabaseError, prepare_warehouse, read_format_version
from verity_eq.warehouse.database_files import create_warehouse, remove_spill_files
from verity_eq.warehouse.locks import acquire_run_lock
from verity_eq.warehouse.memory import lower_memory_limit
from verity_eq.warehouse.page_state import track_written_pages
from verity_eq.warehouse.partition_state import PartitionState
from verity_eq.warehouse.partition_writer import get_row_hash_sql
from verity_eq.warehouse.snapshot import has_valid_publish_stamp
from verity_eq.warehouse.writing import run_in_transaction

BERT_EXIT_TIMEOUT_SECONDS = 10  # Python aborts if it exits inside torch. A longer wait is a download, safe to abandon.

type ConnectionFactory = Callable[[], AbstractContextManager[DuckDBPyConnection]]


class Run:
    """What one run has done so far."""

    def __init__(self, context: PipelineContext, run_id: str, *, is_published: bool) -> None:
        """`is_published` says that neither database has changed since the warehouse was checked and published."""
        self.context, self.run_id = context, run_id
        self.published_version = self.compute_content_version() if is_published else None
        track_written_pages(context.connection)
        self.counts, self.forget_result = IngestionCounts(), ForgetResult()
        self.rewritten_partitions: set[Partition] = set()  # By domain and vertical. It includes deleted ones.
        self._record_count = 0
        models = {
            "verity-eq": version("verity-eq"),
            "reader": context.annotator_version,
            "verticals": get_classifier_version(),
            "bert": get_bert_version(),
            "themes": context.inputs.themes.version,
        }
        context.connection.execute(
            "INSERT INTO runs (run_id, started_at, settings, models, sources) VALUES (?, ?, ?, ?, [])",
            [run_id, _get_utc_time(), context.settings.model_dump_json(exclude={"sites"}), json.dumps(models)],
        )

    def compute_content_version(self) -> str:
        """Return a digest of the rows of every asset but `runs`, and of what is forgotten."""
        states = "SELECT sum(hash(asset, domain, vertical, data_version)) FROM partition_state WHERE asset <> 'runs'"
        hashes = self.context.connection.execute(f"SELECT ({states}), sum(hash(key)) FROM forgotten").fetchall()
        return compute_digest(hashes, self.context.states["intake"][UNPARTITIONED].data_version)

    def ingest(self, sources: Sequence[str], options: SourceOptions) -> None:
        """A site whose domain is forgotten is not fetched."""
        context = self.context
        sources = [name for name in sources if not (is_site_address(name) and is_forgotten(context.connection, name))]
        if sources:
            self._record_count = ingest_sources(context, restore_credentials(sources, context.settings.sites), options)
            stored_sources = list(map(remove_credentials, sources))
            context.connection.execute("UPDATE runs SET sources = ? WHERE run_id = ?", [stored_sources, self.run_id])
        else:
            refresh_copies(context)

    def account_for_records(self, asset: AssetInfo) -> None:
        """Rebuild `skipped_pages`, and count what became of this run's records."""
        connection = self.context.connection
        with run_in_transaction(connection):
            build_skipped_pages(connection)
            query = f"SELECT sum({get_row_hash_sql(SKIPPED_PAGES)}), count(*) FROM skipped_pages"
            ((content_hash, row_count),) = connection.execute(query).fetchall()
            self.save_state(asset, compute_digest(content_hash), row_count)
        if self._record_count:
            self.counts = count_ingested_records(connection, self._record_count)
        self._save_counts()

    def save_state(self, asset: AssetInfo, data_version: str, row_count: int) -> None:
        """Store the state of an unpartitioned asset."""
        fingerprint = compute_fingerprints(self.context, asset)[UNPARTITIONED]
        assert fingerprint is not None
        self.context.states.save(asset.name, {UNPARTITIONED: PartitionState(fingerprint, data_version, row_count)})

    def mark_finished(self) -> None:
        self._save_counts()
        query = "UPDATE runs SET finished_at = ? WHERE run_id = ?"
        self.context.connection.execute(query, [_get_utc_time(), self.run_id])

    def _save_counts(self) -> None:
        counts = self.counts
        values = [counts.total, counts.new, counts.changed, counts.unchanged, counts.skipped]
        self.context.connection.execute(
            """UPDATE runs SET pages_read = ?, pages_new = ?, pages_changed = ?, pages_unchanged = ?, pages_skipped = ?,
                pages_modelled = ?, partitions_rewritten = ? WHERE run_id = ?""",
            [*values, self.context.annotated_page_count, len(self.rewritten_partitions), self.run_id],
        )


@contextmanager
def open_run(inputs: UserInputs, run_id: str, connect: ConnectionFactory, on_wait: Callable[[], None]) -> Iterator[Run]:
    """`connect` opens the working warehouse for writing. A second run calls `on_wait`, and waits for the first."""
    inputs.home.create()
    with acquire_run_lock(inputs.home, on_wait):
        is_published = has_valid_publish_stamp(inputs.home)
        _prepare_files(inputs.home)
        with connect() as connection, closing(connection):
            prepare_warehouse(connection)
            lower_memory_limit(connection, inputs.home.warehouse.stat().st_size)
            context = PipelineContext(connection, inputs)
            try:
                yield Run(context, run_id, is_published=is_published)
            finally:
                context.connection.close()  # Publishing replaces the connection.
                context.close_executor()
                context.wait_for_bert(BERT_EXIT_TIMEOUT_SECONDS)


def require_stored_records(connection: DuckDBPyConnection, home: Home) -> None:
    """A home whose last page was forgotten or withdrawn is not new, and must still publish its empty tables."""
    query = "SELECT 1 FROM intake UNION ALL SELECT 1 FROM forgotten UNION ALL SELECT 1 FROM rejected_records LIMIT 1"
    if not connection.execute(query).fetchall():
        raise EmptyHomeError(home)


def list_unfinished_run_ids(connection: DuckDBPyConnection) -> list[str]:
    """Return the runs since the last finished one. The caller holds the lock, so none of the others is alive."""
    rows = connection.execute("""
        SELECT run_id FROM runs WHERE finished_at IS NULL
            AND started_at > (SELECT coalesce(max(started_at), 'epoch') FROM runs WHERE finished_at IS NOT NULL)
    """).fetchall()
    return [run_id for (run_id,) in rows]


def _prepare_files(home: Home) -> None:
    """Refuse a newer format before anything is written, and create the working warehouse if it is new or lost."""
    remove_spill_files(home.warehouse)
    if home.warehouse.exists():
        stored_version = read_format_version(home.warehouse)
        if home.snapshot.exists():
            with suppress(LockedError, UnreadableDatabaseError):
                read_format_version(home.snapshot)
    else:
        stored_version = read_format_version(home.snapshot) if home.snapshot.exists() else None
    if stored_version == 1:
        _clean_format_1_files(home)
    if not home.warehouse.exists():
        create_warehouse(home)


def _clean_format_1_files(home: Home) -> None:
    """Format 1 stored passwords, and left forgotten pages in files other than the warehouse."""
    from verity_eq.sources.crawler.state import migrate_crawl_database

    request_scrub(home, [])
    migrate_crawl_database(home.crawls)
    for path in home.reports.rglob(".partial"):
        path.unlink()
    for path in home.reports.rglob("*.html"):
        html = path.read_text(encoding="utf-8")
        if (cleaned_html := remove_credentials(html)) != html:
            write_atomically(path, cleaned_html)


def _get_utc_time() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)

"""Adding and removing the reports on one period, from the published tables."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from duckdb import DuckDBPyConnection

from verity_eq.analysis.vector_cache import VectorCache
from verity_eq.errors import VerityError
from verity_eq.home import Home
from verity_eq.models.bert import Embedder
from verity_eq.report.index import write_index
from verity_eq.report.period_store import get_period_directory, list_periods, remove_period
from verity_eq.report.report_period import ReportPeriod
from verity_eq.settings import load_settings
from verity_eq.transforms.reports import create_period_writer
from verity_eq.warehouse.connection import open_read_only, require_current_format
from verity_eq.warehouse.locks import acquire_run_lock


def add_period_reports(home: Home, period: ReportPeriod, on_wait: Callable[[], None]) -> Path:
    """Write the reports on `period`, and return the path of their index. Later runs refresh them."""
    period.validate()
    settings = load_settings(home)
    with _edit_reports(home, on_wait) as connection:
        if home.scrub_request.exists():
            raise VerityError(f"{home.snapshot} may still hold forgotten pages. Run `verity-eq run` first.")
        vector_cache = VectorCache(Embedder(settings.models_dir, settings.bert_device), device=settings.bert_device)
        return create_period_writer(connection, home, settings, vector_cache).add_period(period)


def remove_period_reports(home: Home, period: ReportPeriod, on_wait: Callable[[], None]) -> Path:
    """Delete the reports on `period`, and return their former directory."""
    if not any(period.dates):
        raise VerityError("--remove deletes the reports on one period. Give its --since or --until date.")
    with _edit_reports(home, on_wait):
        if not remove_period(home.reports, period):
            names = ", ".join(stored.name for stored in list_periods(home.reports)) or "none"
            raise VerityError(
                f"There are no reports on {period.name}. Repeat the options that made them. Stored periods: {names}."
            )
    return get_period_directory(home.reports, period)


@contextmanager
def _edit_reports(home: Home, on_wait: Callable[[], None]) -> Iterator[DuckDBPyConnection]:
    """Yield the snapshot, and then rewrite the index. The lock keeps `forget` from running in between."""
    home.work.mkdir(exist_ok=True)
    with acquire_run_lock(home, on_wait):
        if not home.snapshot.exists():
            raise VerityError(f"{home.snapshot} is not published yet. Run `verity-eq run` first.")
        with closing(open_read_only(home.snapshot)) as connection:
            require_current_format(connection, home.snapshot)
            yield connection
            write_index(connection, home.reports)

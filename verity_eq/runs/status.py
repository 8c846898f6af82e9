"""What a home holds, and what is out of date. It loads no model and changes nothing."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from duckdb import DuckDBPyConnection

from verity_eq.context import PipelineContext
from verity_eq.errors import LockedError
from verity_eq.home import Home
from verity_eq.ingestion.vertical_assignment import resolve_verticals
from verity_eq.runs.staleness import AssetInfo, find_stale_partitions
from verity_eq.schema.run_tables import IS_ANNOTATED_SQL
from verity_eq.terminal import format_count, format_table
from verity_eq.user_inputs import UserInputs
from verity_eq.warehouse.connection import FORMAT_VERSION, get_format_version, open_read_only
from verity_eq.warehouse.locks import acquire_inspection_lock

_PUBLISHERS_QUERY = f"""
    SELECT domain, count(*) AS pages, count(DISTINCT vertical) AS verticals, min(published)::DATE AS first,
        max(published)::DATE AS last
    FROM pages WHERE {IS_ANNOTATED_SQL} GROUP BY domain ORDER BY pages DESC, domain
"""
_LAST_RUN_QUERY = """
    SELECT strftime(started_at, '%Y-%m-%d %H:%M:%S'), finished_at IS NOT NULL, array_to_string(sources, ', '),
        pages_read, pages_new, pages_changed, pages_unchanged, pages_skipped
    FROM runs ORDER BY started_at DESC LIMIT 1
"""


def describe_status(home: Home, assets: Iterable[AssetInfo]) -> list[str]:
    home.require_pages()
    lines = [f"Home: {home.directory}"]
    with inspect_warehouse(home) as connection:
        if connection and get_format_version(connection) != FORMAT_VERSION:
            return [
                *lines,
                *_describe_contents(connection),
                "The home has an older format. `verity-eq run` migrates it.",
            ]
        if connection:
            lines += _describe_contents(connection)
            if stale_assets := describe_stale_assets(PipelineContext(connection, UserInputs(home)), assets):
                lines.append(f"Out of date, with all that is made from it: {'; '.join(stale_assets)}.")
                return [*lines, "`verity-eq run` brings it up to date."]
            return [*lines, "Everything is up to date."]
    if home.snapshot.exists():
        with closing(open_read_only(home.snapshot)) as connection:
            lines += _describe_contents(connection)
    return [*lines, "A run is in progress."]


@contextmanager
def inspect_warehouse(home: Home) -> Iterator[DuckDBPyConnection | None]:
    """Yield a read-only connection to the stored tables, or None while a run is in progress."""
    with acquire_inspection_lock(home) as is_idle:
        if is_idle:
            with closing(open_read_only(home.warehouse if home.warehouse.exists() else home.snapshot)) as connection:
                yield connection
            return
    yield None


def describe_stale_assets(context: PipelineContext, assets: Iterable[AssetInfo]) -> list[str]:
    descriptions = []
    if unclassified_count := sum(resolve_verticals(context).unclassified_counts.values()):
        descriptions.append(f"the verticals of {format_count(unclassified_count, 'page')}")
    for asset in assets:
        if stale_count := len(find_stale_partitions(context, asset)):
            if asset.partitioning:
                unit = "domain" if asset.is_per_domain else "partition"
                descriptions.append(f"{asset.name} in {format_count(stale_count, unit)}")
            else:
                descriptions.append(context.home.snapshot.name if asset.name == "runs" else asset.name)
    return descriptions


def list_stored_domains(home: Home) -> list[str]:
    """Return the domains of the stored pages. During a run, return those of the snapshot."""
    for path in filter(Path.exists, (home.warehouse, home.snapshot)):
        with suppress(LockedError), closing(open_read_only(path)) as connection:
            return [domain for (domain,) in connection.execute("SELECT DISTINCT domain FROM intake").fetchall()]
    if home.warehouse.exists():
        raise LockedError(f"A run is using {home.directory}. Wait for it to finish.")
    return []


def _describe_contents(connection: DuckDBPyConnection) -> Iterator[str]:
    publishers = connection.sql(_PUBLISHERS_QUERY)
    rows = publishers.fetchall()
    if rows:
        yield from format_table(publishers.columns, rows).splitlines()
    yield f"{format_count(sum(row[1] for row in rows), 'page')} from {format_count(len(rows), 'publisher')}."
    for start_time, is_finished, sources, record_count, *counts in connection.execute(_LAST_RUN_QUERY).fetchall():
        outcome = "finished" if is_finished else "did not finish"
        details = "; {} new, {} changed, {} unchanged, {} skipped".format(*counts) if record_count else ""
        yield f"Last run: {start_time} UTC{f', on {sources}' if sources else ''}: {outcome}{details}."

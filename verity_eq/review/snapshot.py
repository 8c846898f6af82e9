"""Short-lived read access to the published tables."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

from duckdb import DuckDBPyConnection

from verity_eq.errors import VerityError
from verity_eq.home import Home
from verity_eq.warehouse.connection import open_read_only, require_current_format

# Overlapping connections of one process share an instance, which would keep showing a replaced file.
_CONNECTION_LOCK = threading.Lock()


@contextmanager
def open_snapshot(home: Home) -> Iterator[DuckDBPyConnection]:
    if not home.snapshot.exists():
        raise VerityError(
            f"{home.directory} has no results to review yet. Run `verity-eq run PAGES` first, or give another --home."
        )
    with _CONNECTION_LOCK, closing(open_read_only(home.snapshot)) as connection:
        require_current_format(connection, home.snapshot)
        yield connection


def count_pages_by_domain(connection: DuckDBPyConnection) -> dict[str, int]:
    return dict(connection.execute("SELECT domain, count(*) FROM pages GROUP BY domain ORDER BY domain").fetchall())

"""Opening a warehouse, and creating or migrating its tables."""

import os
import re
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from verity_eq.errors import LockedError, VerityError, get_first_line
from verity_eq.schema import run_tables
from verity_eq.schema.catalog import TABLES
from verity_eq.schema.table import PRIVATE_SCHEMA
from verity_eq.warehouse.definitions import build_definition
from verity_eq.warehouse.writing import run_in_transaction

FORMAT_VERSION = 2
WRITER_CONFIG = {
    "storage_compatibility_version": "v1.0.0",  # Older clients can open the snapshot.
    "memory_limit": "50%",  # Of the machine's memory. A run lowers it: see `memory`.
    "threads": str(min(os.process_cpu_count() or 1, 4)),  # Each needs a share of that memory.
    "checkpoint_threshold": "128MB",
    "autoinstall_known_extensions": "false",
}


class UnreadableDatabaseError(VerityError):
    def __init__(self, path: Path, error: Exception) -> None:
        remedy = "`verity-eq run` rebuilds it" if path.name == "verity.duckdb" else "Move it away, and run again"
        super().__init__(f"Cannot open {path} ({get_first_line(error)}). {remedy}.")


def describe_lock_holder(error: duckdb.Error) -> str | None:
    """Return the program that holds the write lock, or None if `error` is not a lock conflict."""
    if isinstance(error, duckdb.ConnectionException):
        return "another connection of this process"
    if match := re.search(r"(?:lock is held in|already open in)\s+(.*?\(PID \d+\))", str(error), re.DOTALL):
        return match[1]
    return "another program" if "Could not set lock" in str(error) else None


def prepare_warehouse(connection: DuckDBPyConnection) -> None:
    """Create the tables if the warehouse is new, or migrate them, and make their unqualified names resolve."""
    stored_version = get_format_version(connection)
    if stored_version is None:
        with run_in_transaction(connection):
            connection.execute(f"CREATE SCHEMA {PRIVATE_SCHEMA}")
            for table in sorted(TABLES.values(), key=lambda table: table.view is not None):
                connection.execute(build_definition(table))
            connection.execute(f"INSERT INTO {run_tables.FORMAT.qualified_name} VALUES (?)", [FORMAT_VERSION])
    elif stored_version < FORMAT_VERSION:
        from verity_eq.warehouse.migrations import migrate_warehouse

        migrate_warehouse(connection, stored_version)
    _set_search_path(connection)


def open_read_only(path: Path) -> DuckDBPyConnection:
    try:
        connection = duckdb.connect(path, read_only=True)
    except duckdb.Error as error:
        if lock_holder := describe_lock_holder(error):
            raise LockedError(
                f"{path} is open for writing in {lock_holder}. Close it, or open it read-only."
            ) from error
        raise UnreadableDatabaseError(path, error) from error
    try:
        version = get_format_version(connection)
    except duckdb.Error as error:
        connection.close()
        raise UnreadableDatabaseError(path, error) from error
    if version is not None and version > FORMAT_VERSION:
        connection.close()
        raise VerityError(
            f"{path} has format {version}, and this verity-eq knows only format {FORMAT_VERSION}. "
            "Upgrade verity-eq, or use another home. Nothing was changed."
        )
    if version is not None:
        _set_search_path(connection)
    return connection


def require_current_format(connection: DuckDBPyConnection, path: Path) -> None:
    if get_format_version(connection) != FORMAT_VERSION:
        raise VerityError(f"{path} has an older format. `verity-eq run`, or the job `refresh`, migrates it.")


def read_format_version(path: Path) -> int | None:
    with open_read_only(path) as connection:
        return get_format_version(connection)


def _set_search_path(connection: DuckDBPyConnection) -> None:
    connection.execute(f"SET search_path = 'main,{PRIVATE_SCHEMA}'")


def get_format_version(connection: DuckDBPyConnection) -> int | None:
    try:
        return connection.execute(f"SELECT max(version) FROM {run_tables.FORMAT.qualified_name}").fetchall()[0][0]
    except duckdb.CatalogException:
        return None

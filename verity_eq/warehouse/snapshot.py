"""Publishing `verity.duckdb`: a complete copy of the working warehouse, installed by one rename."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import duckdb
from duckdb import DuckDBPyConnection

from verity_eq.atomic_files import write_atomically
from verity_eq.error_messages import is_corruption_error
from verity_eq.errors import VerityError
from verity_eq.home import Home
from verity_eq.schema.catalog import TABLES
from verity_eq.schema.run_tables import IS_ANNOTATED_SQL
from verity_eq.schema.table import PRIVATE_SCHEMA
from verity_eq.versioning import compute_digest
from verity_eq.warehouse.connection import WRITER_CONFIG, describe_lock_holder
from verity_eq.warehouse.database_files import (
    attach_database,
    copy_compacted,
    get_wal_path,
    open_scratch_directory,
    replace_database,
)

CAN_REPLACE_OPEN_FILES = os.name != "nt"
DAMAGED_SNAPSHOT_PATTERN = "verity-damaged-*.duckdb"
HELD_SNAPSHOT_PATTERN = "verity-held-*.duckdb"  # Release 0.1.0 wrote these. They can hold analysts' tables.

_OBJECTS_QUERY = """
    SELECT schema_name || '.' || name FROM (
        SELECT database_name, schema_name, table_name AS name FROM duckdb_tables()
        UNION ALL SELECT database_name, schema_name, view_name FROM duckdb_views() WHERE NOT internal
        UNION ALL SELECT database_name, schema_name, function_name FROM duckdb_functions() WHERE NOT internal
        UNION ALL SELECT database_name, schema_name, type_name FROM duckdb_types() WHERE NOT internal
        UNION ALL SELECT database_name, schema_name, sequence_name FROM duckdb_sequences()
        UNION ALL SELECT database_name, schema_name, '' FROM duckdb_schemas()
        WHERE schema_name NOT IN ('main', $private)
    ) WHERE database_name = current_database()
"""
_TABLES_QUERY = """
    SELECT schema_name, table_name, 'TABLE' FROM duckdb_tables() WHERE database_name = current_database()
    UNION ALL SELECT schema_name, view_name, 'VIEW' FROM duckdb_views()
    WHERE database_name = current_database() AND NOT internal
"""


class SnapshotLockedError(VerityError):
    """Another connection has the snapshot open for writing, so replacing the file would corrupt it."""

    def __init__(self, path: Path, lock_holder: str) -> None:
        super().__init__(
            f"{path} was not updated: {lock_holder} has it open for writing. The run's work is saved. "
            "Close that connection, or reopen it with read_only=True, then run `verity-eq run` to publish."
        )


class SnapshotInUseError(VerityError):
    def __init__(self, path: Path, error: PermissionError) -> None:
        super().__init__(
            f"{path} was not updated ({error.strerror}). On Windows, a file cannot be replaced while any program has "
            "it open. The run's work is saved. Close those programs, then run `verity-eq run` to publish."
        )


class SnapshotWriter:
    """Replaces the snapshot while holding a read lock on it, so that no writer can open it meanwhile.

    DuckDB finds a write-ahead log by path. A writer of a replaced file would write its log beside the new one.
    """

    def __init__(self, home: Home, locks: ExitStack) -> None:
        self._home, self._locks = home, locks
        self._snapshot_existed = home.snapshot.exists()
        self._has_user_objects = self._is_damaged = False
        if self._snapshot_existed:
            with self._detect_damage():
                self._has_user_objects = _has_user_objects(locks.enter_context(_lock_against_writers(home.snapshot)))

    def publish(self, *, has_annotation_errors: bool) -> Path | None:
        """Copy the closed warehouse over the snapshot, and keep the objects that analysts saved in the snapshot.

        Returns the path to which a damaged snapshot was moved, if it was damaged.
        """
        home, damaged_path = self._home, None
        with open_scratch_directory(home) as scratch_directory:
            new_snapshot = scratch_directory / "snapshot.duckdb"
            if self._has_user_objects:
                with self._detect_damage():
                    self._copy_user_objects(new_snapshot)
            if self._has_user_objects and not self._is_damaged:
                with duckdb.connect(new_snapshot, config=dict(WRITER_CONFIG)) as connection:
                    attach_database(connection, home.warehouse, "warehouse")
                    connection.execute("COPY FROM DATABASE warehouse TO snapshot; CHECKPOINT")
            else:
                get_wal_path(new_snapshot).unlink(missing_ok=True)
                shutil.copyfile(home.warehouse, new_snapshot)
            if has_annotation_errors:
                with duckdb.connect(new_snapshot, config=dict(WRITER_CONFIG)) as connection:
                    connection.execute(f"DELETE FROM pages WHERE NOT {IS_ANNOTATED_SQL}; CHECKPOINT")
            with _prepare_replacement(home.snapshot, self._locks):
                if self._is_damaged:
                    damaged_path = self._set_aside_snapshot()
                elif home.snapshot.exists() and not self._snapshot_existed:
                    raise SnapshotLockedError(home.snapshot, "a program that has just created it")
                replace_database(new_snapshot, home.snapshot)
        return damaged_path

    def _copy_user_objects(self, output_path: Path) -> None:
        # Closing any descriptor of a file releases this process's POSIX locks on it, so this one outlives the rename.
        file = self._locks.enter_context(self._home.snapshot.open("rb"))
        _extract_user_objects(file, self._home.snapshot, output_path)

    def _set_aside_snapshot(self) -> Path:
        snapshot = self._home.snapshot
        damaged_path = snapshot.with_name(DAMAGED_SNAPSHOT_PATTERN.replace("*", str(time.time_ns())))
        with suppress(FileNotFoundError):
            get_wal_path(snapshot).replace(get_wal_path(damaged_path))
        return snapshot.replace(damaged_path)

    @contextmanager
    def _detect_damage(self) -> Iterator[None]:
        try:
            yield
        except duckdb.Error as error:
            if not is_corruption_error(error):
                raise
            self._is_damaged = True


@contextmanager
def lock_snapshot(home: Home) -> Iterator[SnapshotWriter]:
    """Raises `SnapshotLockedError` if the snapshot has a writer. Readers do not matter."""
    with ExitStack() as locks:
        yield SnapshotWriter(home, locks)


def write_publish_stamp(home: Home) -> None:
    write_atomically(home.publish_stamp, _compute_publish_stamp(home))


def has_valid_publish_stamp(home: Home) -> bool:
    """Return whether no run, kill or other program has touched either database since the last publication."""
    return home.publish_stamp.exists() and home.publish_stamp.read_bytes() == _compute_publish_stamp(home).encode()


def _compute_publish_stamp(home: Home) -> str:
    paths = [path for database in (home.warehouse, home.snapshot) for path in (database, get_wal_path(database))]
    return compute_digest([path.exists() and (path.stat().st_size, path.stat().st_mtime_ns) for path in paths])


def scrub_old_snapshots(home: Home) -> None:
    """Delete damaged snapshots, and reduce each held snapshot to the objects that analysts saved in it."""
    for path in home.directory.glob(f"{DAMAGED_SNAPSHOT_PATTERN}*"):
        path.unlink()
    for path in home.directory.glob(HELD_SNAPSHOT_PATTERN):
        with open_scratch_directory(home) as scratch_directory, ExitStack() as locks:
            locks.enter_context(_lock_against_writers(path))
            _extract_user_objects(locks.enter_context(path.open("rb")), path, scratch_directory / "held.duckdb")
            with _prepare_replacement(path, locks):
                replace_database(scratch_directory / "held.duckdb", path)


@contextmanager
def _prepare_replacement(path: Path, locks: ExitStack) -> Iterator[None]:
    """Windows replaces no open file. So `locks` must close first, and need not keep writers out."""
    if CAN_REPLACE_OPEN_FILES:
        yield
        return
    locks.close()
    try:
        yield
    except PermissionError as error:
        raise SnapshotInUseError(path, error) from error


def _lock_against_writers(path: Path) -> DuckDBPyConnection:
    if get_wal_path(path).exists():
        # A writer exited without a checkpoint. Opening the file folds its log in, unless a reader has the file.
        with suppress(duckdb.Error):
            duckdb.connect(path).close()
    try:
        return duckdb.connect(path, read_only=True)
    except duckdb.Error as error:
        if lock_holder := describe_lock_holder(error):
            raise SnapshotLockedError(path, lock_holder) from error
        raise


def _is_product_object(qualified_name: str) -> bool:
    """The private schema is ours in every format version, whatever its tables were called."""
    return qualified_name.startswith(f"{PRIVATE_SCHEMA}.") or any(
        table.qualified_name == qualified_name for table in TABLES.values()
    )


def _has_user_objects(connection: DuckDBPyConnection) -> bool:
    objects = connection.execute(_OBJECTS_QUERY, {"private": PRIVATE_SCHEMA}).fetchall()
    return not all(_is_product_object(qualified_name) for (qualified_name,) in objects)


def _extract_user_objects(file: BinaryIO, path: Path, output_path: Path) -> None:
    """Write a database with only the analysts' objects in `path`, which is open as `file`.

    Every one of their blocks is read, so damage shows here. No deleted row reaches `output_path`.
    """
    copy_path = output_path.with_name("previous.duckdb")
    with copy_path.open("wb") as copy:
        shutil.copyfileobj(file, copy)
    with suppress(FileNotFoundError):
        shutil.copyfile(get_wal_path(path), get_wal_path(copy_path))
    with duckdb.connect(copy_path, config=dict(WRITER_CONFIG)) as connection:
        for schema, name, kind in connection.execute(_TABLES_QUERY).fetchall():
            if _is_product_object(f"{schema}.{name}"):
                connection.execute(f"DROP {kind} {duckdb.ColumnExpression(schema, name)}")
    copy_compacted(copy_path, output_path)

"""Operations on whole DuckDB files."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
from duckdb import ConstantExpression, DuckDBPyConnection

from verity_eq.atomic_files import replace_atomically
from verity_eq.home import Home
from verity_eq.schema.catalog import TABLES
from verity_eq.warehouse.connection import WRITER_CONFIG, prepare_warehouse, read_format_version

# The snapshot's `pages` lacks the pages that made a model fail.
_INVALIDATE_INCOMPLETE_PAGES = """
    UPDATE partition_state SET input_fingerprint = ''
    WHERE asset = 'pages' AND domain IN (SELECT domain FROM readings WHERE error IS NOT NULL);
    UPDATE page_state SET input_hash = NULL WHERE asset = 'pages' AND page_id NOT IN (SELECT page_id FROM pages);
"""


def get_wal_path(path: Path) -> Path:
    return path.with_name(f"{path.name}.wal")


def remove_spill_files(path: Path) -> None:
    """Delete what a killed writer of the database `path` had spilled to disk. It can hold the text of pages."""
    shutil.rmtree(path.with_name(f"{path.name}.tmp"), ignore_errors=True)


def attach_database(connection: DuckDBPyConnection, path: Path, alias: str) -> None:
    connection.execute(f"ATTACH {ConstantExpression(str(path))} AS {alias} (READ_ONLY)")  # ATTACH takes no parameter.


@contextmanager
def open_scratch_directory(home: Home) -> Iterator[Path]:
    """Yield an empty directory on the home's file system. The caller holds the run lock."""
    directory = home.work / "publishing"
    shutil.rmtree(directory, ignore_errors=True)
    directory.mkdir()
    try:
        yield directory
    finally:
        shutil.rmtree(directory, ignore_errors=True)


def copy_compacted(source_path: Path, output_path: Path) -> None:
    """Copy a closed database object by object, which leaves out the deleted rows in its free blocks."""
    with duckdb.connect(output_path, config=dict(WRITER_CONFIG)) as connection:
        attach_database(connection, source_path, "source")
        connection.execute(f"COPY FROM DATABASE source TO {output_path.stem}; CHECKPOINT")


def replace_database(new_path: Path, path: Path) -> None:
    """Move the closed database `new_path` to `path`. If the system refuses, `path` keeps its write-ahead log."""
    wal_path, replaced_wal_path = get_wal_path(path), new_path.with_name("replaced.wal")
    try:
        with replace_atomically(path, sync=True) as temporary_path:
            shutil.move(new_path, temporary_path)
            if wal_path.exists():
                shutil.move(wal_path, replaced_wal_path)  # First, so that it can never be replayed on the new file.
    except OSError:
        if replaced_wal_path.exists() and not wal_path.exists():
            shutil.move(replaced_wal_path, wal_path)
        raise


def compact_warehouse(home: Home) -> None:
    """Rewrite the closed working warehouse, so that no deleted row remains in the file."""
    with open_scratch_directory(home) as scratch_directory:
        copy_compacted(home.warehouse, scratch_directory / "compacted.duckdb")
        replace_database(scratch_directory / "compacted.duckdb", home.warehouse)


def create_warehouse(home: Home) -> None:
    """Create the working warehouse atomically. A snapshot, if there is one, holds everything to fill it."""
    with open_scratch_directory(home) as scratch_directory:
        new_path = scratch_directory / "restored.duckdb"
        is_restored = home.snapshot.exists() and read_format_version(home.snapshot) is not None
        if is_restored:
            copy_compacted(home.snapshot, scratch_directory / "previous.duckdb")
            with duckdb.connect(scratch_directory / "previous.duckdb", config=dict(WRITER_CONFIG)) as connection:
                prepare_warehouse(connection)  # Migrates an older format.
        with duckdb.connect(new_path, config=dict(WRITER_CONFIG)) as connection:
            prepare_warehouse(connection)
            if is_restored:
                attach_database(connection, scratch_directory / "previous.duckdb", "previous")
                for name in (table.qualified_name for table in TABLES.values() if not table.view):
                    connection.execute(f"DELETE FROM {name}; INSERT INTO {name} BY NAME FROM previous.{name}")
                connection.execute(_INVALIDATE_INCOMPLETE_PAGES)
        replace_database(new_path, home.warehouse)

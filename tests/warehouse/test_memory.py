from pathlib import Path

import duckdb
import pytest

from verity_eq.warehouse import memory
from verity_eq.warehouse.database_files import remove_spill_files

LIST_QUERY = "SELECT len(list(range)) FROM range(3000000)"  # A list aggregate cannot spill.


@pytest.fixture(autouse=True)
def use_low_limit(monkeypatch):
    monkeypatch.setattr(memory, "BASE_BYTES", 8 * 2**20)
    monkeypatch.setattr(memory, "BYTES_PER_THREAD", 0)


def test_a_query_that_cannot_spill_is_retried_with_the_configured_limit():
    with duckdb.connect(config={"memory_limit": "1GB", "threads": 1}) as connection:
        memory.lower_memory_limit(connection, stored_bytes=0)
        with pytest.raises(duckdb.OutOfMemoryException):
            connection.execute(LIST_QUERY).fetchall()
        rows = memory.retry_with_full_memory(connection, lambda: connection.execute(LIST_QUERY).fetchall())
    assert rows == [(3_000_000,)]


def test_the_configured_limit_is_never_exceeded():
    with duckdb.connect(config={"memory_limit": "4MB", "threads": 1}) as connection:
        memory.lower_memory_limit(connection, stored_bytes=10**12)
        with pytest.raises(duckdb.OutOfMemoryException):
            memory.retry_with_full_memory(connection, lambda: connection.execute(LIST_QUERY).fetchall())


def test_the_spill_files_of_a_killed_writer_are_removed(tmp_path):
    with duckdb.connect(path := tmp_path / "warehouse.duckdb") as connection:
        ((spill_directory,),) = connection.execute("SELECT current_setting('temp_directory')").fetchall()
    Path(spill_directory).mkdir()
    Path(spill_directory, "duckdb_temp_storage_DEFAULT-0.tmp").write_text("The text of a page.")
    remove_spill_files(path)
    assert list(tmp_path.iterdir()) == [path]

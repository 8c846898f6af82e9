"""DuckDB's memory in a run. It fills any limit with cached blocks, so a run starts with a low one."""

from collections.abc import Callable

import duckdb
from duckdb import DuckDBPyConnection

BASE_BYTES, BYTES_PER_THREAD = 512 * 2**20, 128 * 2**20
BYTES_PER_STORED_BYTE = 0.1  # Of the warehouse's file.


def lower_memory_limit(connection: DuckDBPyConnection, stored_bytes: int) -> None:
    """Past the new limit DuckDB spills to disk. The configured limit is kept for `retry_with_full_memory`."""
    query = "SELECT parse_formatted_bytes(current_setting('memory_limit')), current_setting('threads')"
    ((full_limit, thread_count),) = connection.execute(query).fetchall()
    limit = BASE_BYTES + BYTES_PER_THREAD * thread_count + int(BYTES_PER_STORED_BYTE * stored_bytes)
    if limit < full_limit:
        connection.execute("SET VARIABLE full_memory_limit = ?", [f"{full_limit}B"])
        connection.execute("SET memory_limit = ?", [f"{limit}B"])


def retry_with_full_memory[Result](connection: DuckDBPyConnection, action: Callable[[], Result]) -> Result:
    """Some operators cannot spill. If `action`, which must change nothing when it fails, runs out, lift the limit."""
    try:
        return action()
    except duckdb.OutOfMemoryException:
        ((full_limit,),) = connection.execute("SELECT getvariable('full_memory_limit')").fetchall()
        if full_limit is None:
            raise
    connection.execute("RESET VARIABLE full_memory_limit")
    connection.execute("SET memory_limit = ?", [full_limit])
    return action()

"""The stored state of each page in an asset, by which only the rows of changed pages are rewritten.

A page's `input_hash` says what its rows were built from, and its `row_hash` is a digest of those rows.
Everything here is limited to the partitions in `current_batch`, and belongs in the transaction that saves their state.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from duckdb import DuckDBPyConnection

from verity_eq.schema.table import Partition, Table
from verity_eq.versioning import compute_digest
from verity_eq.warehouse.partition_writer import Measurement, TableRows, get_batch_filter, get_row_hash_sql
from verity_eq.warehouse.writing import create_temporary_table, define_in_batch, insert_rows, set_current_batch

CHUNK_PAGE_COUNT = 5000  # The most pages that one statement builds, which bounds its memory.
PAGE_KEY = ("domain", "vertical", "page_id")

_KEY_SQL = ", ".join(PAGE_KEY)
_FIND_CHANGED_PAGES = f"""
    CREATE OR REPLACE TEMP TABLE changed_pages AS
    SELECT {_KEY_SQL}, expected.input_hash,
        (row_number() OVER (ORDER BY expected.input_hash IS NULL, {_KEY_SQL}) - 1) // $chunk_size AS chunk_index
    FROM ({{input_query}}) AS expected
    FULL JOIN (FROM page_state WHERE asset = $asset AND {{batch_filter}}) AS stored USING ({_KEY_SQL})
    WHERE (expected.input_hash = stored.input_hash) IS NOT TRUE
"""
_IS_CHANGED = (
    f"page_id IN (SELECT page_id FROM changed_pages) AND ({_KEY_SQL}) IN (SELECT {_KEY_SQL} FROM changed_pages)"
)
_SAVE_PAGE_STATES = f"""
    INSERT INTO page_state BY NAME
    SELECT ? AS asset, {_KEY_SQL}, input_hash, coalesce(row_hash, 0) AS row_hash, coalesce(row_count, 0) AS row_count
    FROM batch_pages LEFT JOIN ({{}}) USING ({_KEY_SQL})
"""


class PageWriter:
    """Brings the rows of `tables` up to date page by page. `name` is an asset's, or `asset/table` for a cache."""

    def __init__(self, connection: DuckDBPyConnection, name: str, tables: Sequence[Table], *, per_domain: bool) -> None:
        self._connection, self._name, self._tables, self._per_domain = connection, name, tables, per_domain
        self._batch_filter = get_batch_filter(per_domain)

    def write_changed_pages(
        self, input_query: str, build_rows: Callable[[], TableRows], row_hash_query: str | None = None
    ) -> None:
        """`input_query` selects `PAGE_KEY` and `input_hash` of every page that may have rows.

        `build_rows` is called for each chunk of changed pages, to which `in_batch` is then narrowed. `row_hash_query`
        selects `PAGE_KEY`, `row_hash` and `row_count` of the chunk, if its rows are not in `tables`.
        """
        connection = self._connection
        query = _FIND_CHANGED_PAGES.format(
            input_query=f"FROM ({input_query}) WHERE {self._batch_filter}", batch_filter=self._batch_filter
        )
        connection.execute(query, {"asset": self._name, "chunk_size": CHUNK_PAGE_COUNT})
        self._delete_changed_pages()
        row_hash_query = row_hash_query or _build_row_hash_query(
            {table: f"in_batch({table.name})" for table in self._tables}
        )
        chunks = connection.execute(
            "SELECT DISTINCT chunk_index FROM changed_pages WHERE input_hash NOT NULL ORDER BY 1"
        )
        for chunk in chunks.fetchall():
            query = "FROM changed_pages WHERE chunk_index = ? AND input_hash NOT NULL"
            connection.execute(f"CREATE OR REPLACE TEMP TABLE batch_pages AS {query}", chunk)
            define_in_batch(connection, "batch_pages", PAGE_KEY)
            for table, rows in build_rows().items():
                insert_rows(connection, table, rows, f"SEMI JOIN batch_pages USING ({_KEY_SQL})")
            connection.execute(_SAVE_PAGE_STATES.format(row_hash_query), [self._name])
        define_in_batch(connection, "current_batch", Partition._fields)

    def write_differences(self, table_rows: TableRows) -> None:
        """`table_rows` holds all rows of the batch. Only the pages whose rows differ are rewritten."""
        new_names = {table: f"new_{table.name}" for table in self._tables}
        for table, name in new_names.items():
            self._connection.execute(f"CREATE OR REPLACE TEMP TABLE {name} AS FROM {table.qualified_name} LIMIT 0")
            insert_rows(self._connection, name, table_rows[table])
        self.write_changed_pages(
            f"SELECT {_KEY_SQL}, row_hash AS input_hash FROM ({_build_row_hash_query(new_names)})",
            lambda: {table: f"FROM {name}" for table, name in new_names.items()},
        )
        for name in new_names.values():
            self._connection.execute(f"DROP TABLE {name}")

    def _delete_changed_pages(self) -> None:
        """A partition without a valid page loses all its rows, also those that no state accounts for."""
        columns = "domain" if self._per_domain else "domain, vertical"
        self._connection.execute(
            f"""CREATE OR REPLACE TEMP TABLE rebuilt_partitions AS FROM current_batch ANTI JOIN (
                SELECT DISTINCT {columns} FROM page_state WHERE asset = ? AND input_hash NOT NULL
            ) USING ({columns})""",
            [self._name],
        )
        for name in (table.qualified_name for table in self._tables):
            self._connection.execute(f"""
                DELETE FROM {name} WHERE ({columns}) IN (SELECT {columns} FROM rebuilt_partitions);
                DELETE FROM {name} WHERE {_IS_CHANGED}
            """)
        self._connection.execute(f"DELETE FROM page_state WHERE asset = ? AND {_IS_CHANGED}", [self._name])
        track_written_pages(self._connection)
        self._connection.execute(
            "INSERT INTO written_pages SELECT page_id FROM changed_pages EXCEPT FROM written_pages"
        )


def track_written_pages(connection: DuckDBPyConnection) -> None:
    """The temporary table `written_pages` lists every page of which `connection` has written or deleted a row."""
    connection.execute("CREATE TEMP TABLE IF NOT EXISTS written_pages (page_id VARCHAR)")


def build_input_query(
    connection: DuckDBPyConnection, upstream_names: Iterable[str], version_by_partition: Mapping[Partition, str]
) -> str:
    """Return an `input_query` for rows that depend on the page's rows in `upstream_names`, and on a version."""
    rows = [(*partition, version) for partition, version in version_by_partition.items()]
    create_temporary_table(
        connection, "batch_versions", dict.fromkeys((*Partition._fields, "version"), "VARCHAR"), rows
    )
    connection.execute("SET VARIABLE upstream_names = ?", [list(upstream_names)])
    return f"""
        SELECT {_KEY_SQL}, hash(version, upstream_hash) AS input_hash FROM (
            SELECT {_KEY_SQL}, sum(hash(asset, row_hash)) AS upstream_hash FROM page_state
            WHERE asset IN getvariable('upstream_names') AND {get_batch_filter(per_domain=True)} GROUP BY ALL
        ) JOIN batch_versions USING (domain, vertical)
    """


def measure_pages(
    connection: DuckDBPyConnection, name: str, batch: Collection[Partition] | None = None
) -> dict[Partition, Measurement]:
    """Sum the states of the pages by domain and vertical. Without `batch`, for all of them that have rows."""
    condition = "row_hash <> 0" + ("" if batch is None else f" AND {get_batch_filter(per_domain=False)}")
    query = f"SELECT domain, vertical, sum(row_hash), sum(row_count) FROM page_state WHERE asset = ? AND {condition}"
    return {
        Partition(domain, vertical): Measurement(compute_digest(row_hash), row_count)
        for domain, vertical, row_hash, row_count in connection.execute(f"{query} GROUP BY ALL", [name]).fetchall()
    }


def invalidate_pages(
    connection: DuckDBPyConnection, name: str, condition: str, parameters: Sequence[object] = ()
) -> None:
    """Have the next write rebuild the pages that meet `condition`. An asset's `name` covers its caches too."""
    query = f"UPDATE page_state SET input_hash = NULL WHERE (asset = ? OR starts_with(asset, ?)) AND {condition}"
    connection.execute(query, [name, f"{name}/", *parameters])


def invalidate_partition_pages(
    connection: DuckDBPyConnection, asset_name: str, partitions: Collection[Partition], *, per_domain: bool
) -> None:
    if partitions:
        set_current_batch(connection, partitions)
        invalidate_pages(connection, asset_name, get_batch_filter(per_domain))


def _build_row_hash_query(relations: Mapping[Table, str]) -> str:
    """`row_count` is that of the first table."""
    rows = " UNION ALL ".join(
        f"SELECT {_KEY_SQL}, {get_row_hash_sql(table)} AS row_hash, {index == 0} AS is_counted FROM {relation}"
        for index, (table, relation) in enumerate(relations.items())
    )
    return f"""
        SELECT {_KEY_SQL}, hash(sum(row_hash)) AS row_hash, count(*) FILTER (is_counted) AS row_count
        FROM ({rows}) GROUP BY ALL
    """

"""Replacing and measuring the rows of the partitions in `current_batch`."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection

from verity_eq.schema.constants import ALL
from verity_eq.schema.table import Partition, Table
from verity_eq.versioning import compute_digest
from verity_eq.warehouse.writing import insert_rows

HASHED_DECIMALS = 7  # Parallel sums differ in their last bits from run to run, which must not change a data version.

type TableRows = Mapping[Table, Any]  # For each table: a query, or a Polars or Arrow table.


class Measurement(NamedTuple):
    data_version: str
    row_count: int


EMPTY_MEASUREMENT = Measurement(compute_digest(), 0)


def replace_rows(connection: DuckDBPyConnection, table_rows: TableRows, *, per_domain: bool) -> None:
    for table, rows in table_rows.items():
        connection.execute(f"DELETE FROM {table.qualified_name} WHERE {get_batch_filter(per_domain)}")
        insert_rows(connection, table, rows)


def measure_rows(
    connection: DuckDBPyConnection, tables: Sequence[Table], batch: Collection[Partition], *, per_domain: bool
) -> dict[Partition, Measurement]:
    """Return a digest of each partition's rows in all `tables`, and its row count in the first."""
    vertical, results = f"'{ALL}'" if per_domain else "vertical", []
    for table in tables:
        rows = connection.execute(f"""
            SELECT domain, {vertical}, count(*), sum({get_row_hash_sql(table)}) FROM {table.qualified_name}
            WHERE {get_batch_filter(per_domain)} GROUP BY 1, 2
        """).fetchall()
        results.append({Partition(*row[:2]): row[2:] for row in rows})
    return {
        partition: Measurement(
            compute_digest([result.get(partition) for result in results]), results[0].get(partition, [0])[0]
        )
        for partition in batch
    }


def get_row_hash_sql(table: Table) -> str:
    """Adding 0 turns a negative zero into zero."""
    values = (
        f'round("{name}", {HASHED_DECIMALS}) + 0' if column_type == "DOUBLE" else f'"{name}"'
        for name, column_type, _ in table.columns
    )
    return f"hash({', '.join(values)})"


def get_batch_filter(per_domain: bool) -> str:
    domain_filter = "domain IN (SELECT domain FROM current_batch)"
    return domain_filter if per_domain else f"{domain_filter} AND (domain, vertical) IN (FROM current_batch)"

"""Transactions, bulk inserts and temporary tables."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection

from verity_eq.schema.table import Partition, Table


@contextmanager
def run_in_transaction(connection: DuckDBPyConnection) -> Iterator[None]:
    connection.begin()
    try:
        yield
    except BaseException:
        with suppress(duckdb.Error):  # A failed write has rolled back already.
            connection.rollback()
        raise
    connection.commit()


def insert_rows(connection: DuckDBPyConnection, table: Table | str, rows: Any, clause: str = "") -> None:
    """Append the rows of a query, or of a Polars or Arrow table, matching columns by name. `clause` filters them."""
    name = table if isinstance(table, str) else table.qualified_name
    if isinstance(rows, str):
        connection.execute(f"INSERT INTO {name} BY NAME FROM ({rows}\n) {clause}")
    elif len(rows):
        connection.register("inserted_rows", rows)
        connection.execute(f"INSERT INTO {name} BY NAME FROM inserted_rows {clause}")
        connection.unregister("inserted_rows")


def convert_to_arrow(column_names: Sequence[str], rows: Iterable[Sequence[Any]]) -> Any:
    """Polars converts the values, because PyArrow would import pandas to do so, which takes 0.3 s."""
    import polars as pl

    columns = list(zip(*rows, strict=True)) or [() for _ in column_names]
    return pl.DataFrame(dict(zip(column_names, columns, strict=True)), strict=False).to_arrow()


def create_temporary_table(
    connection: DuckDBPyConnection, name: str, column_types: Mapping[str, str], rows: Iterable[Sequence[Any]] = ()
) -> None:
    definition = ", ".join(f"{column} {column_type}" for column, column_type in column_types.items())
    connection.execute(f"CREATE OR REPLACE TEMP TABLE {name} ({definition})")
    if rows := list(rows):
        insert_rows(connection, name, convert_to_arrow(list(column_types), rows))


def set_current_batch(connection: DuckDBPyConnection, partitions: Iterable[Partition]) -> None:
    """Fill the temporary table `current_batch`, by which statements restrict themselves to `partitions`."""
    create_temporary_table(connection, "current_batch", dict.fromkeys(Partition._fields, "VARCHAR"), partitions)
    define_in_batch(connection, "current_batch", Partition._fields)


def define_in_batch(connection: DuckDBPyConnection, batch_name: str, column_names: Sequence[str]) -> None:
    """Make the macro `in_batch(table)` select the rows that match the table `batch_name` on `column_names`."""
    connection.execute(f"""
        CREATE OR REPLACE TEMP MACRO in_batch(table_name) AS TABLE
        FROM query_table(table_name) SEMI JOIN {batch_name} USING ({", ".join(column_names)})
    """)

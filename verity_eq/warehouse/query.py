"""Running a user's query on the published tables."""

import csv
from contextlib import closing
from typing import TextIO

import duckdb

from verity_eq.errors import VerityError, get_first_line
from verity_eq.home import Home
from verity_eq.terminal import format_count, format_table
from verity_eq.warehouse.connection import open_read_only

MAX_TABLE_ROWS = 1000
_FORMULA_PREFIXES = ("=", "+", "-", "@", "\t", "\r")


def run_query(home: Home, query: str, output: TextIO, *, as_csv: bool) -> None:
    if not home.snapshot.exists():
        raise VerityError(f"{home.snapshot} does not exist. Run `verity-eq run PAGES` first, or give another --home.")
    with closing(open_read_only(home.snapshot)) as connection:
        try:
            connection.execute(query)
            if connection.description:
                names = [column[0] for column in connection.description]
                (_write_csv if as_csv else _write_table)(connection, names, output)
        except duckdb.Error as error:
            raise VerityError(
                f"{get_first_line(error)}. The tables are read-only; `SHOW TABLES` lists them."
            ) from error


def _write_table(result: duckdb.DuckDBPyConnection, names: list[str], output: TextIO) -> None:
    rows = result.fetchmany(MAX_TABLE_ROWS + 1)
    end = (
        format_count(len(rows), "row") if len(rows) <= MAX_TABLE_ROWS else "There are more rows; --csv gives them all."
    )
    print(format_table(names, rows[:MAX_TABLE_ROWS]), f"({end})", sep="\n", file=output)


def _write_csv(result: duckdb.DuckDBPyConnection, names: list[str], output: TextIO) -> None:
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(names)
    while rows := result.fetchmany(10_000):
        writer.writerows(map(escape_formula, row) for row in rows)


def escape_formula(value: object) -> object:
    """A spreadsheet must not run a page's words as a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_PREFIXES) else value

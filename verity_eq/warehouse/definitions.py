"""The DDL of the declared tables."""

import re

import duckdb
from duckdb import DuckDBPyConnection

from verity_eq.schema.catalog import TABLES
from verity_eq.schema.table import Table


def conform_tables(connection: DuckDBPyConnection) -> None:
    """Give every table its declared columns and comments, and create the missing ones. A new column is null."""
    for table in sorted(TABLES.values(), key=lambda table: table.view is not None):
        query = "SELECT column_name FROM duckdb_columns() WHERE database_name = current_database() AND "
        rows = connection.execute(f"{query} schema_name || '.' || table_name = ?", [table.qualified_name]).fetchall()
        if table.view or not rows:
            connection.execute(f"DROP VIEW IF EXISTS {table.qualified_name}; {build_definition(table)}")
            continue
        kept_columns = ", ".join(f'"{name}"' for (name,) in rows if name in table.column_names)
        connection.execute(f"""
            CREATE TABLE internal.previous_rows AS SELECT {kept_columns} FROM {table.qualified_name};
            DROP TABLE {table.qualified_name};
            {build_definition(table)};
            INSERT INTO {table.qualified_name} BY NAME FROM internal.previous_rows;
            DROP TABLE internal.previous_rows;
        """)


def build_definition(table: Table) -> str:
    kind = "VIEW" if table.view else "TABLE"
    columns = ", ".join(f'"{column.name}" {column.type}' for column in table.columns)
    comments = {f"{kind} {table.qualified_name}": table.description} | {
        f'COLUMN {table.qualified_name}."{column.name}"': column.description for column in table.columns if table.public
    }
    statements = [
        f"CREATE {kind} {table.qualified_name} "
        + (f"AS {_qualify_private_names(table.view)}" if table.view else f"({columns})"),
        # COMMENT takes no parameter, so DuckDB quotes the text.
        *(f"COMMENT ON {target} IS {duckdb.ConstantExpression(text)}" for target, text in comments.items()),
    ]
    return ";\n".join(statements)


def _qualify_private_names(query: str) -> str:
    """An analyst's connection has no search path for the private schema."""
    private = {table.name: table.qualified_name for table in TABLES.values() if not table.public}
    return re.sub(r"(?:(?<=FROM )|(?<=JOIN ))\w+", lambda name: private.get(name[0], name[0]), query)

"""Rows from a query on the user's DuckDB file."""

from collections.abc import Iterator

import duckdb

from verity_eq.errors import VerityError
from verity_eq.sources.formats.header import RequiredColumns
from verity_eq.sources.formats.parquet import iter_batch_rows
from verity_eq.sources.io.files import SourceFile
from verity_eq.sources.records import RowResult


def iter_query_rows(file: SourceFile, query: str | None, required_columns: RequiredColumns) -> Iterator[RowResult]:
    try:
        with duckdb.connect(file.name, read_only=True, config={"autoinstall_known_extensions": False}) as connection:
            if not query:
                tables = ", ".join(name for (name,) in connection.execute("show tables").fetchmany(10))
                raise VerityError(f'{file.name} needs a query, such as --query "select * from T". Tables: {tables}.')
            if [statement.type for statement in connection.extract_statements(query)] != [duckdb.StatementType.SELECT]:
                raise VerityError(f"The query on {file.name} must be one SELECT statement.")
            batches = connection.sql(query).to_arrow_reader(256)
            if not required_columns.matches(batches.schema.names):
                raise required_columns.build_error(f"The query on {file.name}", batches.schema.names)
            yield from iter_batch_rows(batches)
    except (duckdb.Error, OSError) as error:  # Arrow raises OSError for a failure during streaming.
        cause = str(error).strip().partition("\n")[0]
        remedy = "Close the program that has it open" if "lock" in cause else "Check the file and the query"
        raise VerityError(f"The query on {file.name} failed ({cause}). {remedy}.") from None

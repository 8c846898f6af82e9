"""Rows of a table file in any supported format."""

from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from verity_eq.errors import VerityError
from verity_eq.sources.errors import RecordError
from verity_eq.sources.formats.delimited import iter_delimited_rows
from verity_eq.sources.formats.header import RequiredColumns
from verity_eq.sources.formats.json import iter_json_rows
from verity_eq.sources.formats.parquet import iter_parquet_rows
from verity_eq.sources.formats.sql_dump import iter_dump_rows
from verity_eq.sources.formats.xlsx import iter_workbook_rows
from verity_eq.sources.io.files import SourceFile
from verity_eq.sources.records import RowResult

TABLE_PARSERS: dict[str, Callable[[SourceFile, RequiredColumns], Iterator[RowResult]]] = {
    ".jsonl": iter_json_rows,
    ".ndjson": iter_json_rows,
    ".json": iter_json_rows,
    ".csv": iter_delimited_rows,
    ".tsv": iter_delimited_rows,
    ".xlsx": iter_workbook_rows,
    ".xlsm": iter_workbook_rows,
    ".parquet": iter_parquet_rows,
    ".sql": iter_dump_rows,
}


def load_table_rows(path: Path, required_names: Collection[str]) -> Iterator[tuple[int, dict[str, object]]]:
    """Yield each row's position and its cells, keyed by lower-cased, stripped column name.

    The header is the first row with one of `required_names`. Cells are not stripped, and are "" or None if empty.
    A malformed row raises `VerityError`.
    """
    file = SourceFile.from_path(path)
    for position, row in TABLE_PARSERS.get(file.suffix, iter_delimited_rows)(file, RequiredColumns(required_names)):
        if isinstance(row, RecordError):
            raise VerityError(f"{path}, line {position}: {row}. Correct or remove that line.")
        yield position, row

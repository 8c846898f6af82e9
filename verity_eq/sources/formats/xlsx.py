"""Excel workbooks: every visible sheet that has the header."""

import warnings
import zipfile
from collections.abc import Iterator
from typing import IO, Any

from verity_eq.sources.errors import CorruptFileError
from verity_eq.sources.formats.cells import Hyperlink
from verity_eq.sources.formats.header import CellsResult, MissingColumnError, RequiredColumns, iter_named_rows
from verity_eq.sources.io.files import SourceFile, check_zip_archive
from verity_eq.sources.records import RowResult

_MAX_SHEET_ROWS = 2**20


def iter_workbook_rows(file: SourceFile, required_columns: RequiredColumns) -> Iterator[RowResult]:
    from verity_eq.sources.formats.office import OfficePackage
    from verity_eq.sources.formats.xlsx_links import load_hyperlinks

    with file.open_seekable() as stream:
        check_zip_archive(archive := zipfile.ZipFile(stream), file)
        try:
            sheets = [sheet for sheet in _load_workbook(stream).worksheets if sheet.sheet_state == "visible"]
            missing_column_errors, has_rows = [], False
            for sheet in sheets:
                hyperlinks = load_hyperlinks(OfficePackage(archive, file.name), sheet.title)
                try:
                    for row in iter_named_rows(_iter_cells(sheet, hyperlinks), required_columns, file.name):
                        has_rows = True
                        yield row
                except MissingColumnError as error:
                    missing_column_errors.append(error)
        except (KeyError, IndexError, TypeError, ValueError, SyntaxError) as error:  # openpyxl has no base exception.
            raise CorruptFileError(file.name, error) from None
        if missing_column_errors and not has_rows:
            raise missing_column_errors[0]


def _load_workbook(stream: IO[bytes]) -> Any:
    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # The warnings concern styles and other unused parts.
        return openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)


def _iter_cells(sheet: Any, hyperlinks: dict[tuple[int, int], str]) -> Iterator[CellsResult]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # Some writers declare too small a size, at which openpyxl would stop.
    for position, cells in enumerate(sheet.iter_rows(values_only=True), 1):
        if position > _MAX_SHEET_ROWS:  # openpyxl generates an empty row for every skipped row number.
            raise ValueError("more rows than a sheet can have")
        values = [unescape(cell) if isinstance(cell, str) else cell for cell in cells]
        for index, value in enumerate(values if hyperlinks else ()):
            if (target := hyperlinks.get((position, index + 1))) and isinstance(value, str | None):
                values[index] = Hyperlink(value or target, target)
        yield position, values

"""CSV and TSV. The delimiter is detected from the header."""

import csv
from collections import deque
from collections.abc import Iterator, Sequence

from verity_eq.errors import VerityError
from verity_eq.sources import limits
from verity_eq.sources.errors import RecordError, RecordTooLargeError
from verity_eq.sources.formats.header import CellsResult, RequiredColumns, iter_named_rows
from verity_eq.sources.io.files import SourceFile, check_decoded, iter_lines
from verity_eq.sources.records import RowResult

DELIMITERS = ",\t;|"


def iter_delimited_rows(file: SourceFile, required_columns: RequiredColumns) -> Iterator[RowResult]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_RECORD_BYTES))
    with file.open_text() as stream:
        head = stream.read(limits.MB).split("\n")[: limits.MAX_HEADER_ROWS]
    delimiter, column_count, skip_initial_space = detect_dialect(
        head, required_columns, DELIMITERS[::-1] if file.suffix == ".tsv" else DELIMITERS
    )
    with file.open_text() as stream:
        lines = _RewindableLines(iter_lines(stream), file.name)
        rows = _iter_cells(lines, delimiter, column_count, skip_initial_space)
        yield from iter_named_rows(rows, required_columns, file.name)


def has_tsv_header(file: SourceFile, required_columns: RequiredColumns) -> bool:
    with file.open_text() as stream:
        cells = stream.readline(limits.MB).split("\t")
    return len(cells) > 1 and required_columns.matches(cells)


def detect_dialect(head: Sequence[str], required_columns: RequiredColumns, delimiters: str) -> tuple[str, int, bool]:
    """Return the delimiter, the header's column count, and whether a space follows each delimiter."""
    has_single_column = False
    for line in head:
        cells_by_delimiter = {
            delimiter: next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            for delimiter in delimiters
        }
        headers = {
            delimiter: cells for delimiter, cells in cells_by_delimiter.items() if required_columns.matches(cells)
        }
        if headers:
            delimiter = max(headers, key=lambda delimiter: len(headers[delimiter]))
            if len(headers[delimiter]) > 1:
                return delimiter, len(headers[delimiter]), f"{delimiter} " in line
            has_single_column = True
    if has_single_column:
        return "\t", 1, False  # Single-column prose may contain any other delimiter unquoted.
    return max(delimiters, key=head[0].count), 0, False


class _RewindableLines:
    """A line iterator for `csv.reader` that can rewind to the second line of a malformed row."""

    def __init__(self, source: Iterator[str | None], name: str) -> None:
        self.source, self.name = source, name
        self.pending_lines: deque[str] = deque()
        self.row_lines: list[str] = []
        self.row_size = 0
        self.row_start = 1
        self.line_number = 0
        self.rewound_size = 0

    def __iter__(self) -> _RewindableLines:
        return self

    def __next__(self) -> str:
        line = self._read_line()
        self.row_lines.append(line or "")
        self.row_size += len(line or "")
        if line is None or self.row_size > limits.MAX_RECORD_BYTES:
            self._skip_open_cell()
            raise RecordTooLargeError()
        return line

    def start_row(self) -> int:
        self.row_lines, self.row_size, self.row_start = [], 0, self.line_number + 1
        return self.row_start

    def rewind(self) -> None:
        self.rewound_size += self.row_size - len(self.row_lines[0])
        if self.rewound_size > limits.MAX_RECORD_BYTES:  # Bounds the work when many quotes are unclosed.
            raise self._build_unclosed_quote_error()
        self.pending_lines.extendleft(reversed(self.row_lines[1:]))
        self.line_number = self.row_start

    def _read_line(self) -> str | None:
        line = self.pending_lines.popleft() if self.pending_lines else next(self.source)
        self.line_number += 1
        return line

    def _skip_open_cell(self) -> None:
        quote_count = sum(line.count('"') for line in self.row_lines)
        try:
            while quote_count % 2:
                quote_count += (self._read_line() or "").count('"')
        except StopIteration:
            raise self._build_unclosed_quote_error() from None

    def _build_unclosed_quote_error(self) -> VerityError:
        return VerityError(f"{self.name}, line {self.row_start}: a quotation mark is never closed. Export it again.")


def _iter_cells(
    source: _RewindableLines, delimiter: str, column_count: int, skip_initial_space: bool
) -> Iterator[CellsResult]:
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=skip_initial_space, strict=True)
    is_recovering = False
    while True:
        position = source.start_row()
        try:
            try:
                cells = next(reader, None)
            except csv.Error:
                source.rewind()
                # Databases write TSV without quoting, so a cell may start with a literal quotation mark.
                line = source.row_lines[0]
                cells = line.removesuffix("\n").split("\t") if delimiter == "\t" else [line]
                is_recovering = True
            if cells is None:
                return
            if is_recovering and cells and len(cells) != column_count:  # The malformed row, or a continuation line.
                raise RecordError("broken quoting", 'a quoted cell must end with ", and write a " inside it as ""')
            is_recovering = is_recovering and not cells
            check_decoded("".join(cells))
            yield position, cells
        except RecordError as error:
            yield position, error

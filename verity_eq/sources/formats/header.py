"""Locating a table's header, and keying each row's cells by column name."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice

from verity_eq.errors import VerityError
from verity_eq.sources import limits
from verity_eq.sources.errors import RecordError
from verity_eq.sources.records import RowResult

_FLATTENED_AFFIX = re.compile(r"^(?:fields|attributes|_source)\.|\.rendered$")

CellsResult = tuple[int, Sequence[object] | RecordError]


class MissingColumnError(VerityError):
    """The table has none of the required columns."""


def clean_column_name(cell: object) -> str:
    return "" if cell is None else str(cell).replace("\ufeff", "").strip().lower()


@lru_cache(maxsize=1024)
def normalise_column_name(name: str) -> str:
    """Return a key that is equal for "Post Title", "post_title", "postTitle" and "fields.postTitle"."""
    return re.sub(r"[\W_]+", "", _FLATTENED_AFFIX.sub("", name.lower()))


class RequiredColumns:
    """Column names of which a table must have at least one."""

    def __init__(self, names: Collection[str], remedy: str = "Rename one of its columns.") -> None:
        self.names, self.remedy = list(names), remedy
        self.keys = {normalise_column_name(name) for name in names}

    def matches(self, cells: Iterable[object]) -> bool:
        return any(
            isinstance(cell, str) and len(cell) < 200 and normalise_column_name(cell) in self.keys for cell in cells
        )

    def build_error(self, name: str, actual_columns: Iterable[object]) -> MissingColumnError:
        columns = ", ".join(repr(clean_column_name(cell)[:30]) for cell in islice(filter(None, actual_columns), 12))
        expected = " or ".join(repr(name) for name in self.names[:3])
        return MissingColumnError(f"{name} has no column {expected} (it has {columns or 'none'}). {self.remedy}")


def iter_named_rows(table: Iterable[CellsResult], required_columns: RequiredColumns, name: str) -> Iterator[RowResult]:
    """Yield the rows below the header, except empty rows and repeated headers."""
    rows = (row for row in table if isinstance(row[1], RecordError) or _count_non_empty(row[1]))
    head = list(islice(rows, limits.MAX_HEADER_ROWS))
    if not head:
        return
    parsed = {index: cells for index, (_, cells) in enumerate(head) if not isinstance(cells, RecordError)}
    candidates = [index for index, cells in parsed.items() if required_columns.matches(cells)]
    if not candidates:
        raise required_columns.build_error(name, max(parsed.values(), key=_count_non_empty, default=[]))
    # A title above the table may equal a required name, but is the only cell in its row.
    header_index = next((index for index in candidates if _count_non_empty(parsed[index]) > 1), candidates[0])
    header = [clean_column_name(cell) for cell in parsed[header_index]]
    for position, cells in chain(head[header_index + 1 :], rows):
        if isinstance(cells, RecordError):
            yield position, cells
        elif not (required_columns.matches(cells) and [clean_column_name(cell) for cell in cells] == header):
            yield position, _build_row(header, cells, required_columns)


def _build_row(
    header: list[str], cells: Sequence[object], required_columns: RequiredColumns
) -> dict[str, object] | RecordError:
    if _count_non_empty(cells[len(header) :]):
        return RecordError("more cells than columns", "put quotation marks around a cell that holds the delimiter")
    row: dict[str, object] = dict.fromkeys(filter(None, header))
    for column, cell in zip(header, cells, strict=False):
        if not column:
            continue
        if not _count_non_empty([row[column]]):
            row[column] = cell
        elif _count_non_empty([cell]) and cell != row[column] and required_columns.matches([column]):
            return RecordError("two columns with one name", f"{column!r}; rename one of them")
    return row


def _count_non_empty(cells: Iterable[object]) -> int:
    return sum(cell is not None and (not isinstance(cell, str) or bool(cell.strip())) for cell in cells)

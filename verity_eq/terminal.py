"""Formatting text for a terminal."""

import re
from collections.abc import Sequence

MAX_CELL_LENGTH = 80
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def remove_control_characters(text: str) -> str:
    """Return `text` as one line, in which a page's escape sequences have no effect."""
    return _CONTROL_CHARACTERS.sub(" ", text)


def format_table(column_names: Sequence[str], rows: Sequence[Sequence[object]], style: str = "simple") -> str:
    """Return a table in the tabulate format `style`, with numeric columns aligned right."""
    from tabulate import tabulate

    alignments = [
        "right" if any(type(row[index]) in (int, float) for row in rows) else "left"
        for index in range(len(column_names))
    ]
    header, *cells = ([_format_cell(value) for value in row] for row in (column_names, *rows))
    return tabulate(cells, header, style, disable_numparse=True, colalign=alignments if rows else None)


def _format_cell(value: object) -> str:
    if value is None:
        return ""
    text = f"{value:.6g}" if isinstance(value, float) else remove_control_characters(str(value))
    return text if len(text) <= MAX_CELL_LENGTH else text[: MAX_CELL_LENGTH - 1] + "…"

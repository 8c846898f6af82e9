"""Adds rows to `overrides.csv` and removes them. Other lines, the encoding and the delimiter stay as they are."""

import codecs
import csv
import io
import re
import shutil
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import duckdb
from filelock import FileLock

from verity_eq.atomic_files import replace_atomically
from verity_eq.errors import VerityError
from verity_eq.home import TEMPLATE_DIRECTORY, Home
from verity_eq.identity.overrides import COLUMNS, OverrideRule, Overrides, load_override_rules
from verity_eq.sources.formats.delimited import DELIMITERS, detect_dialect
from verity_eq.sources.formats.header import RequiredColumns, normalise_column_name
from verity_eq.sources.io.encoding import detect_encoding
from verity_eq.warehouse.query import escape_formula

MAX_WRITE_ATTEMPTS = 5
_ENCODING_BY_BOM = {
    codecs.BOM_UTF32_LE: "utf-32-le",  # It starts with the next one.
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
}
_NAME_COLUMN = RequiredColumns(["name"])


class _ConcurrentEditError(Exception):
    pass


class _OverridesDocument:
    """The lines of the file, with their line ends."""

    def __init__(self, content: bytes) -> None:
        self.bom = next((bom for bom in _ENCODING_BY_BOM if content.startswith(bom)), b"")
        self.encoding = _ENCODING_BY_BOM.get(self.bom) or detect_encoding(content)
        text = content.removeprefix(self.bom).decode(self.encoding)
        if not text.strip():
            text = (TEMPLATE_DIRECTORY / "overrides.csv").read_text(encoding="utf-8")
        self.lines = io.StringIO(text, newline="").readlines()
        self.line_end = match[0] if (match := re.search(r"\r\n?|\n", text)) else "\n"
        stripped_lines = [line.rstrip("\r\n") for line in self.lines]
        self.delimiter, _, self.skip_initial_space = detect_dialect(stripped_lines, _NAME_COLUMN, DELIMITERS)

    def append_rule(self, rule: OverrideRule) -> None:
        values = rule._asdict() | {"not_a_person": "yes" if rule.not_a_person else None}
        cells = {normalise_column_name(column): escape_formula(values[column]) for column in COLUMNS if values[column]}
        header_index, header = self._find_header()
        keys = list(map(normalise_column_name, header))
        if new_columns := [
            column for column in COLUMNS if values[column] and normalise_column_name(column) not in keys
        ]:
            self.lines[header_index] = (
                self.delimiter.join([self.lines[header_index].rstrip("\r\n"), *new_columns]) + self.line_end
            )
            keys += map(normalise_column_name, new_columns)
        if not self.lines[-1].endswith(("\r", "\n")):
            self.lines[-1] += self.line_end
        row = io.StringIO()
        csv.writer(row, delimiter=self.delimiter, lineterminator=self.line_end).writerow(map(cells.get, keys))
        self.lines.append(row.getvalue())

    def remove_row(self, line_number: int) -> None:
        reader = self._create_reader(self.lines[line_number - 1 :])
        next(reader)
        del self.lines[line_number - 1 : line_number - 1 + reader.line_num]

    def list_encoded_forms(self) -> list[bytes]:
        """The file's own encoding comes first. UTF-8 with a BOM serves if that cannot hold a name."""
        text, forms = "".join(self.lines), []
        with suppress(UnicodeEncodeError):
            forms.append(self.bom + text.encode(self.encoding))
        return [*forms, text.encode("utf-8-sig")]

    def _find_header(self) -> tuple[int, list[str]]:
        """Return the index of the header's last line, and its cells."""
        reader = self._create_reader(self.lines)
        candidates = [(reader.line_num - 1, cells) for cells in reader if _NAME_COLUMN.matches(cells)]
        return next((each for each in candidates if sum(bool(cell.strip()) for cell in each[1]) > 1), candidates[0])

    def _create_reader(self, lines: Sequence[str]) -> Any:
        return csv.reader(lines, delimiter=self.delimiter, skipinitialspace=self.skip_initial_space)


type _Edit = Callable[[_OverridesDocument, list[OverrideRule]], list[OverrideRule]]  # Returns the expected rules.


def append_rule(home: Home, build_rule: Callable[[list[OverrideRule]], OverrideRule]) -> OverrideRule:
    """Append the result of `build_rule`, which is given the file's current rules, and return it."""

    def edit(document: _OverridesDocument, rules: list[OverrideRule]) -> list[OverrideRule]:
        document.append_rule(rule := build_rule(rules))
        return [*rules, rule]

    return _edit_file(home, edit)[-1]


def remove_rule(home: Home, rule: OverrideRule) -> None:
    """Remove the last row that equals `rule`, on whichever line. If there is none, the file stays the same."""

    def edit(document: _OverridesDocument, rules: list[OverrideRule]) -> list[OverrideRule]:
        if matches := [each for each in rules if _get_content(each) == _get_content(rule)]:
            document.remove_row(matches[-1].line_number)
        return [each for each in rules if each not in matches[-1:]]

    _edit_file(home, edit)


def _edit_file(home: Home, edit: _Edit) -> list[OverrideRule]:
    """The lock orders review apps. Other programs take no lock, so their edits are detected, and `edit` repeated."""
    path = home.overrides.resolve()
    home.work.mkdir(exist_ok=True)
    with FileLock(home.work / "overrides.lock"):
        for _ in range(MAX_WRITE_ATTEMPTS):
            try:
                return _try_edit(path, edit)
            except _ConcurrentEditError, FileNotFoundError:  # A starting run deletes temporary files.
                continue
            except PermissionError as error:
                raise VerityError(
                    f"Cannot write {path} ({error.strerror}). If it is open in a spreadsheet, close it and try again."
                ) from error
    raise VerityError(f"Another program keeps changing {path}. Close that program and try again.")


def _try_edit(path: Path, edit: _Edit) -> list[OverrideRule]:
    content = _read_content(path)
    rules = load_override_rules(path)
    if _read_content(path) != content:
        raise _ConcurrentEditError
    document = _OverridesDocument(content)
    expected_rules = edit(document, rules)
    with closing(duckdb.connect()) as connection:
        Overrides(connection, path, expected_rules)  # Raises on a conflict, which would stop every run.
    with replace_atomically(path, sync=True) as temporary_path:
        for encoded in document.list_encoded_forms():
            temporary_path.write_bytes(encoded)
            if list(map(_get_content, load_override_rules(temporary_path))) == list(map(_get_content, expected_rules)):
                break
        else:
            raise VerityError(
                f"Cannot edit {path} without changing other rows. Save it as CSV in UTF-8, and try again."
            )
        if _read_content(path) != content:
            raise _ConcurrentEditError
        if path.exists():
            shutil.copymode(path, temporary_path)
    return expected_rules


def _read_content(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""


def _get_content(rule: OverrideRule) -> OverrideRule:
    return rule._replace(line_number=0)

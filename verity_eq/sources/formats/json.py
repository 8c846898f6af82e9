"""JSON Lines, and JSON documents with a list of records at any depth."""

import json
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from itertools import chain, islice
from typing import IO, Any

from verity_eq.errors import VerityError
from verity_eq.sources import limits
from verity_eq.sources.errors import FileTooDeepError, RecordError, RecordTooDeepError, RecordTooLargeError
from verity_eq.sources.formats.cells import VALUE_KEYS
from verity_eq.sources.formats.header import RequiredColumns, clean_column_name, normalise_column_name
from verity_eq.sources.io.files import SourceFile, check_decoded, iter_lines
from verity_eq.sources.records import RowResult

_DECODER = json.JSONDecoder(strict=False)  # Allows literal tabs in strings.
_LINE_PADDING = "\ufeff\x1a\x1e \t\n"  # Concatenated files keep their BOMs and EOF markers.
_MAX_PROBE_EVENTS = 200_000
# Python writes these non-standard literals. The pattern cannot match in a string, where quotes are escaped.
_NOT_A_NUMBER = re.compile(r'":(?<=\w":)\s*(?:NaN|-?Infinity)')
_RECORD_LIST_KEYS = frozenset("items pages posts articles stories entries records results rows data".split())
# Objects that hold more fields of the enclosing record. Others, such as `author` or `image`, have their own URL.
_FIELD_GROUP_KEYS = frozenset(
    "fields attributes properties _source node metadata meta frontmatter dates data content body article post".split()
)
_TITLE_KEYS = frozenset(("title", "headline", "headlines", "webtitle"))
_MAX_FIELD_DEPTH = 3

KeyPath = tuple[str | None, ...]


def iter_json_rows(file: SourceFile, required_columns: RequiredColumns) -> Iterator[RowResult]:
    if _is_json_lines(file):
        _check_keys(file, required_columns)
        values = _iter_line_values(file)
    else:
        values = _iter_document_values(file, required_columns)
    return ((position, _build_row(value, required_columns)) for position, value in values)


def _check_keys(file: SourceFile, required_columns: RequiredColumns) -> None:
    first_object = None
    for _, value in _iter_line_values(file):
        if isinstance(value, dict):
            if required_columns.matches(_flatten_record(value, required_columns)):
                return
            first_object = first_object or value
    if first_object:
        raise required_columns.build_error(file.name, first_object)


def _build_row(value: object, required_columns: RequiredColumns) -> dict[str, object] | RecordError:
    if isinstance(value, dict):
        return _flatten_record(value, required_columns)
    return value if isinstance(value, RecordError) else RecordError("not a JSON object")


def _flatten_record(record: dict[str, Any], required_columns: RequiredColumns, depth: int = 0) -> dict[str, object]:
    """Return the cells of `record`, those of nested objects under dotted names, and those of its field groups."""
    row = {clean_column_name(key): cell for key, cell in record.items()}
    groups = [(name, cell) for name, cell in row.items() if isinstance(cell, dict) and depth < _MAX_FIELD_DEPTH]
    lacks_body = bool(groups) and depth == 0 and not required_columns.matches(row)
    for name, group in groups:
        cells = _flatten_record(group, required_columns, depth + 1)
        is_field_group = name in _FIELD_GROUP_KEYS or (lacks_body and required_columns.matches(cells))
        if not is_field_group or normalise_column_name(f"{name}.key") != "key":
            row |= {f"{name}.{key}": cell for key, cell in cells.items() if key not in VALUE_KEYS}
        if is_field_group and cells.keys().isdisjoint(VALUE_KEYS):
            row |= {key: cell for key, cell in cells.items() if row.get(key) in (None, "") or row[key] is group}
    return row


def _open_text(file: SourceFile) -> AbstractContextManager[IO[str]]:
    return file.open_text(json.detect_encoding(file.read_head(4)))


def _is_json_lines(file: SourceFile) -> bool:
    """Decide by the first lines, since .json and .jsonl are often confused."""
    with _open_text(file) as stream:
        head = [line.strip() for line in stream.read(limits.MB).split("\n") if line.strip()]
    if head and (head[0].startswith("[") or head[0] == "{"):
        return any(line.startswith("{") for line in head[1:2]) and head[0].endswith("]")
    if file.suffix != ".json":
        return True
    return len(head) > 1 and head[0].endswith("}") and head[1].startswith("{")


def _iter_line_values(file: SourceFile) -> Iterator[tuple[int, object]]:
    with _open_text(file) as stream:
        for position, line in enumerate(iter_lines(stream), 1):
            if line is None:
                yield position, RecordTooLargeError()
            elif line := line.strip(_LINE_PADDING).removesuffix(","):
                yield position, _parse_line(line)


def _parse_line(line: str) -> object:
    try:
        check_decoded(line)
        value = _DECODER.decode(line)
    except RecordError as error:
        return error
    except RecursionError:
        return RecordTooDeepError()
    except ValueError as error:
        return RecordError("not valid JSON", str(error).replace("line 1 ", ""))
    bracket_count = line.count("[") + line.count("{")  # A cheap upper bound on the depth.
    is_too_deep = bracket_count > limits.MAX_NESTING_DEPTH and _measure_depth(value) > limits.MAX_NESTING_DEPTH
    return RecordTooDeepError() if is_too_deep else value


def _measure_depth(value: object) -> int:
    depth = 0
    level: list[Any] = [value]
    while level := [item for item in level if isinstance(item, dict | list)]:
        level = [child for item in level for child in (item.values() if isinstance(item, dict) else item)]
        depth += 1
    return depth


class _JsonStream:
    """A UTF-8 byte stream for ijson that rejects an oversized record before it exhausts memory."""

    def __init__(self, text: IO[str], name: str) -> None:
        self.text, self.name = text, name
        self.record_bytes = 0
        self.pending_text = ""

    def read(self, size: int = -1) -> bytes:
        text = self.pending_text + self.text.read(size)
        split_index = text.rfind(",") + 1 or len(text)  # Keeps each key in the same chunk as its NaN.
        data, self.pending_text = _NOT_A_NUMBER.sub('":null', text[:split_index]).encode(), text[split_index:]
        self.record_bytes += len(data)
        if self.record_bytes > limits.MAX_RECORD_BYTES + limits.MB:
            raise VerityError(
                f"{self.name} contains a record of {RecordTooLargeError().detail}. Remove it, or use JSON Lines."
            )
        return data

    def iter_events(self) -> Iterator[tuple[str, Any]]:
        import ijson

        depth = 0
        try:
            for event, value in ijson.basic_parse(self, multiple_values=True, allow_comments=True, buf_size=limits.MB):
                depth += event.startswith("start") - event.startswith("end")
                if depth > limits.MAX_NESTING_DEPTH:
                    raise FileTooDeepError(self.name)
                yield event, value
        except ijson.JSONError as error:
            cause = " ".join(str(error).replace("(right here) ------^", "").split())[:200]
            raise VerityError(f"{self.name} is not valid JSON ({cause}). Correct it or export it again.") from None


@contextmanager
def _open_stream(file: SourceFile) -> Iterator[_JsonStream]:
    with _open_text(file) as stream:
        yield _JsonStream(stream, file.name)


def _attach_paths(events: Iterator[tuple[str, Any]]) -> Iterator[tuple[KeyPath, str, Any]]:
    """Yield each event with the key path of its object or list. None in a path denotes a list's items."""
    path: list[str | None] = []
    for event, value in events:
        if event.startswith("end"):
            path.pop()
        elif event == "map_key":
            path[-1] = value
        yield tuple(path[:-1] if event == "map_key" else path), event, value
        if event.startswith("start"):
            path.append(None)


def _iter_document_values(file: SourceFile, required_columns: RequiredColumns) -> Iterator[tuple[int, object]]:
    record_path = _find_record_path(file, required_columns)
    values = (value for _, value in iter_json_values(file, record_path))
    yield from enumerate(values if record_path else chain.from_iterable(map(_split_root_object, values)), 1)


def iter_json_values(file: SourceFile, record_path: KeyPath) -> Iterator[tuple[KeyPath, Any]]:
    """Yield the path and the value of everything at `record_path`, in which None matches any key or item."""
    import ijson

    builder = None
    with _open_stream(file) as json_stream:
        for path, event, value in _attach_paths(json_stream.iter_events()):
            at_record = event != "map_key" and len(path) == len(record_path) and _matches_path(path, record_path)
            if builder is None and not at_record:
                json_stream.record_bytes = 0
                continue
            builder = builder or ijson.ObjectBuilder()
            builder.event(event, value)
            if at_record and not event.startswith("start"):
                yield path, builder.value
                builder, json_stream.record_bytes = None, 0


def _split_root_object(root: dict[str, Any]) -> list[dict[str, Any]]:
    """Return the root as one record, or its rows if it is a column-oriented table, pandas' default."""
    columns = [dict(enumerate(cells)) if isinstance(cells, list) else cells for cells in root.values()]
    is_columnar = all(isinstance(cells, dict) and cells.keys() == columns[0].keys() for cells in columns)
    if not is_columnar or len(columns) < 2 or "rendered" in columns[0]:
        return [root]
    return [{name: cells[row] for name, cells in zip(root, columns, strict=True)} for row in columns[0]]


def _find_enclosing_record(path: KeyPath, titled_paths: set[KeyPath], required_columns: RequiredColumns) -> KeyPath:
    """Return the path of the record whose body is in the object at `path`, such as its `fields` or a text block."""
    is_block = path[-1:] == (None,) and required_columns.matches(path[-2:-1])
    if is_block and path not in titled_paths and any(path[:-depth] in titled_paths for depth in (2, 3)):
        path = path[:-2]
    for _ in range(_MAX_FIELD_DEPTH):
        is_in_titled_item = path[-2:-1] == (None,) and path[:-1] in titled_paths
        if not path or path[-1] is None or not (path[-1].lower() in _FIELD_GROUP_KEYS or is_in_titled_item):
            break
        path = path[:-1]
    return path


def _matches_path(path: KeyPath, record_path: KeyPath) -> bool:
    return all(expected in (None, key) for key, expected in zip(path, record_path, strict=True))


def _find_record_path(file: SourceFile, required_columns: RequiredColumns) -> KeyPath:
    """Return the path of the outermost objects with a required key. None in it matches any key or item."""
    candidate_paths: set[KeyPath] = set()
    key_depths: dict[str, int] = {}  # The depth of each key's first occurrence.
    titled_paths: set[KeyPath] = set()
    candidate_path = None
    with _open_stream(file) as json_stream:
        for path, event, value in islice(_attach_paths(json_stream.iter_events()), _MAX_PROBE_EVENTS):
            json_stream.record_bytes = 0
            if event == "map_key" and not (candidate_path is not None and value in VALUE_KEYS):
                candidate_path = path if required_columns.matches([value]) else None
                key_depths.setdefault(value, len(path))
                if normalise_column_name(value) in _TITLE_KEYS:
                    titled_paths.add(path)
            elif candidate_path is not None and event not in ("map_key", "start_map", "start_array"):
                candidate_paths.add(candidate_path)  # The required key has a scalar value.
    if not candidate_paths and not key_depths:
        return (None,)
    if not candidate_paths and required_columns.matches(name for name, depth in key_depths.items() if depth == 0):
        return ()
    if not candidate_paths:
        raise required_columns.build_error(file.name, key_depths)
    if any(path and path[0] in _RECORD_LIST_KEYS for path in candidate_paths):
        candidate_paths.discard(())  # The root object describes the export, and is not a page.
    candidate_paths = {_find_enclosing_record(path, titled_paths, required_columns) for path in candidate_paths}
    depth = min(map(len, candidate_paths))
    outermost = [path for path in candidate_paths if len(path) == depth]
    return tuple(keys[0] if len(set(keys)) == 1 else None for keys in zip(*outermost, strict=True))

"""The table wp_posts in a MySQL dump, as mysqldump and phpMyAdmin write it. No statement is executed."""

import re
from collections.abc import Iterator

from verity_eq.errors import VerityError
from verity_eq.sources import limits
from verity_eq.sources.errors import CorruptFileError, RecordError, RecordTooLargeError
from verity_eq.sources.formats.header import RequiredColumns
from verity_eq.sources.io.files import SourceFile, check_decoded, iter_lines
from verity_eq.sources.records import RowResult

_STATEMENT = re.compile(
    r"(CREATE TABLE(?: IF NOT EXISTS)?|(?:INSERT|REPLACE)(?: IGNORE)? INTO) `?(\w+)`?\s*(?:\(([^()]*)\)\s*(?=VALUES))?",
    re.IGNORECASE,
)
_COLUMN_DEFINITION = re.compile(r"\s+`(\w+)` ")
_STRING = r"'(?:[^'\\]++|\\.|'')*+'"
_ROW = re.compile(rf"(?:\s|,|VALUES)*+(?:\(((?:{_STRING}|[^'()]++)*+)\)|;)", re.DOTALL | re.IGNORECASE)
_VALUE = re.compile(rf"(?:_\w+ ?)?({_STRING})|([^,\s]+)", re.DOTALL)
_ESCAPE = re.compile(r"\\(.)|''", re.DOTALL)
_ESCAPED_CHARACTERS = {"n": "\n", "r": "\r", "t": "\t", "0": "", "b": "", "Z": "", None: "'"}
# WordPress's own column orders, for a dump with neither CREATE TABLE nor column lists.
_DEFAULT_COLUMNS = {
    "posts": "id post_author post_date post_date_gmt post_content post_title post_excerpt post_status comment_status "
    "ping_status post_password post_name to_ping pinged post_modified post_modified_gmt post_content_filtered "
    "post_parent guid menu_order post_type post_mime_type comment_count",
    "users": "id user_login user_pass user_nicename user_email user_url user_registered user_activation_key "
    "user_status display_name",
    "terms": "term_id name slug term_group",
    "term_taxonomy": "term_taxonomy_id term_id taxonomy description parent count",
    "term_relationships": "object_id term_taxonomy_id term_order",
}

Row = dict[str, str | None]


def iter_dump_rows(file: SourceFile, required_columns: RequiredColumns) -> Iterator[RowResult]:
    """Yield each row of the posts table, with its author's name and its first category."""
    authors, categories = _load_lookups(file)
    position = 0
    for prefix, _, row in _iter_table_rows(file, ["posts"]):
        if not required_columns.matches(row):
            continue
        position += 1
        try:
            check_decoded(f"{row.get('post_title')}{row.get('post_content')}")
        except RecordError as error:
            yield position, error
        else:
            author, category = authors.get(row.get("post_author")), categories.get((prefix, row.get("id")))
            yield position, {"author": author, "category": category, **row}
    if not position:
        raise VerityError(f"{file.name} has no rows of WordPress's table wp_posts. Export the posts as CSV or JSON.")


def _load_lookups(file: SourceFile) -> tuple[dict[str | None, str | None], dict[tuple[str, str | None], str | None]]:
    """Return `{user_id: name}` and `{(table_prefix, post_id): category}`. Each site of a network has its prefix."""
    authors, term_names, category_terms, relationships = {}, {}, {}, []
    for prefix, table, row in _iter_table_rows(file, ["users", "terms", "term_taxonomy", "term_relationships"]):
        if table == "users":
            authors[row.get("id")] = row.get("display_name")
        elif table == "terms":
            term_names[prefix, row.get("term_id")] = row.get("name")
        elif table == "term_relationships":
            relationships.append((prefix, row.get("object_id"), row.get("term_taxonomy_id")))
        elif row.get("taxonomy") == "category":
            category_terms[prefix, row.get("term_taxonomy_id")] = row.get("term_id")
    return authors, {
        (prefix, post_id): term_names.get((prefix, category_terms[prefix, taxonomy_id]))
        for prefix, post_id, taxonomy_id in reversed(relationships)
        if (prefix, taxonomy_id) in category_terms
    }


def _iter_table_rows(file: SourceFile, tables: list[str]) -> Iterator[tuple[str, str, Row]]:
    """Yield the table prefix, the unprefixed table name and the cells of each row inserted into one of `tables`."""
    columns_by_table: dict[str, list[str]] = {}
    defined_columns: list[str] = []
    with file.open_text() as stream:
        lines = _iter_checked_lines(iter_lines(stream), file.name)
        for line in lines:
            if definition := _COLUMN_DEFINITION.match(line):
                defined_columns.append(definition[1].lower())
            elif (statement := _STATEMENT.match(line)) and statement[1].upper().startswith("CREATE"):
                defined_columns = columns_by_table[statement[2]] = []
            elif statement and (table := next((name for name in tables if statement[2].endswith(name)), None)):
                columns = re.findall(r"\w+", (statement[3] or "").lower()) or columns_by_table.get(statement[2])
                columns = columns or _DEFAULT_COLUMNS[table].split()
                for values in _iter_values(line[statement.end() :], lines, file.name):
                    if len(values) == len(columns):
                        yield statement[2].removesuffix(table), table, dict(zip(columns, values, strict=True))
                    elif table == "posts" and "post_content" in columns_by_table.get(statement[2], columns):
                        raise CorruptFileError(file.name, f"{len(values)} values for {len(columns)} columns")


def _iter_checked_lines(lines: Iterator[str | None], name: str) -> Iterator[str]:
    for line in lines:
        if line is None:
            raise VerityError(f"{name} has a line of {RecordTooLargeError().detail}. Dump it with shorter statements.")
        yield line


def _iter_values(text: str, lines: Iterator[str], name: str) -> Iterator[list[str | None]]:
    """Yield the rows of the INSERT statement that starts with `text` and continues in `lines`."""
    start = scanned_length = 0
    while True:
        if row := _ROW.match(text, start):
            if row[1] is None:
                return
            yield [_decode_value(value) for value in _VALUE.finditer(row[1])]
            start, scanned_length = row.end(), 0
            continue
        scanned_length += len(text) - start  # Bounds the rescanning of a row that never ends.
        line = next(lines, None)
        if line is None or scanned_length > 10 * limits.MAX_RECORD_BYTES:
            raise CorruptFileError(name, "an INSERT statement does not end")
        text, start = text[start:] + line, 0


def _decode_value(value: re.Match[str]) -> str | None:
    if value[1] is None:
        return None if value[2].upper() == "NULL" else value[2]
    return _ESCAPE.sub(lambda escape: _ESCAPED_CHARACTERS.get(escape[1], escape[1]), value[1][1:-1])

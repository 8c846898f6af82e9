"""Erasing forgotten pages and passwords from the SQLite files of a home's Dagster instance.

Dagster's API can only delete whole runs, which would lose the history of every other page. So the stored text is
redacted in place, with no knowledge of the tables' layout.
"""

import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

from verity_eq.ingestion.forgetting import REDACTED, ScrubRequest
from verity_eq_assets.partitions import parse_partition_key

BUSY_TIMEOUT_SECONDS = 60

_JSON_STRING = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"')
_FORGET_CONFIG = re.compile(rf'("(?:forget|allow_again)": )\[(?:{_JSON_STRING.pattern}(?:, )?)+\]')
_PARTITION_FIELD = re.compile(rf'"partition": ({_JSON_STRING.pattern})')
_WORD_CLOUDS = re.compile(r"!\[Word clouds\]\(data:image/png;base64,[^)]*\)")
_TEXT_COLUMNS_QUERY = """
    SELECT tables.name, columns.name FROM sqlite_master AS tables JOIN pragma_table_info(tables.name) AS columns
    WHERE tables.type = 'table' AND (columns.type LIKE '%TEXT' OR columns.type LIKE 'VARCHAR%')
"""


def scrub_history(dagster_directory: Path, request: ScrubRequest) -> None:
    for path in dagster_directory.rglob("*.db"):
        with closing(sqlite3.connect(path, timeout=BUSY_TIMEOUT_SECONDS, autocommit=True)) as database:
            database.create_function("redact", 1, lambda value: _redact_value(value, request), deterministic=True)
            for table, column in database.execute(_TEXT_COLUMNS_QUERY).fetchall():
                update = f'UPDATE OR REPLACE "{table}" SET "{column}" = redact("{column}")'
                database.execute(f'{update} WHERE "{column}" <> redact("{column}")')
            database.execute("VACUUM")
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _redact_value(value: str | bytes | None, request: ScrubRequest) -> str | bytes | None:
    if not isinstance(value, str):
        return value
    if not value.startswith(("{", "[")):
        return request.redact(value)
    if "[Word clouds]" in value and (field := _PARTITION_FIELD.search(value)):
        is_affected = request.affects_domain(parse_partition_key(json.loads(field[1])).domain)
        value = _WORD_CLOUDS.sub("Removed by `forget`.", value) if is_affected else value
    value = _FORGET_CONFIG.sub(rf'\1["{REDACTED}"]', value)
    if not request.may_redact(value):
        return value
    return _JSON_STRING.sub(lambda match: _redact_json_string(match[0], request), value)


def _redact_json_string(serialized: str, request: ScrubRequest) -> str:
    if "." not in serialized and "://" not in serialized:
        return serialized
    try:
        text = json.loads(serialized)
    except ValueError:  # The value only began like JSON.
        return serialized
    redacted = request.redact(text)
    return serialized if redacted == text else json.dumps(redacted)

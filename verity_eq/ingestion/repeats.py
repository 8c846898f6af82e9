"""Recognising large files whose ingestion would change nothing, without parsing them again."""

import hashlib
import sys
from collections.abc import Sequence
from pathlib import Path

from duckdb import DuckDBPyConnection

from verity_eq.schema.run_tables import RECORD_HASH_SQL
from verity_eq.sources import SourceOptions, has_known_suffix
from verity_eq.sources.options import get_user_option_fields
from verity_eq.sources.records import NOT_PUBLISHED
from verity_eq.versioning import compute_digest, get_code_version

MIN_SOURCE_BYTES = 2**20  # Smaller files are parsed about as fast as they are recognised.

# All that an ingestion of `$inputs` writes or consults, unless it has a record of `_FIND_CONDITIONAL_RECORDS`.
_STATE_QUERY = f"""
    SELECT
        (SELECT sum(hash({RECORD_HASH_SQL}, input, source, position)) FROM intake WHERE input IN $inputs),
        (SELECT sum(hash(rejected_records)) FROM rejected_records WHERE input IN $inputs),
        (SELECT sum(hash(forgotten)) FROM forgotten),
        (SELECT sum(hash(legacy_ids)) FROM legacy_ids)
"""
# What becomes of these records depends on the time, or on the pages of other inputs.
_FIND_CONDITIONAL_RECORDS = f"""
    SELECT 1 FROM staged_records
    WHERE reason = '{NOT_PUBLISHED}' OR withdrawn_id NOT NULL OR is_summary OR document_key NOT NULL LIMIT 1
"""
_RESTORE_INGESTED_PAGES = """
    CREATE OR REPLACE TEMP TABLE ingested_pages AS
    SELECT page_id, source, position, input, warnings, 'unchanged' AS outcome
    FROM (SELECT unnest(pages, max_depth := 2) FROM ingestions WHERE inputs = ?) JOIN intake USING (page_id)
"""


class RepeatDetector:
    """Compares the files `sources`, and the rows that they gave, with what their last ingestion left."""

    def __init__(self, connection: DuckDBPyConnection, sources: Sequence[str], options: SourceOptions) -> None:
        self._connection, self._sources, self._options = connection, sources, options
        self._inputs = [str(Path(source).resolve()) for source in sources]
        self._source_digest = self._compute_source_digest()

    def restore_results(self) -> int | None:
        """For a repeat, fill `ingested_pages` and `ingested_inputs` and return the number of records. Else None."""
        query = "SELECT fingerprint, record_count FROM ingestions WHERE inputs = ?"
        rows = self._connection.execute(query, [self._inputs]).fetchall() if self._source_digest else []
        if not rows or rows[0][0] != self._compute_fingerprint():
            return None
        self._connection.execute(_RESTORE_INGESTED_PAGES, [self._inputs])
        self._connection.execute("CREATE OR REPLACE TEMP TABLE ingested_inputs AS SELECT unnest(?)", [self._inputs])
        return int(rows[0][1])

    def save_results(self, record_count: int) -> None:
        """Call this in the transaction that stores `staged_records`, at its end."""
        connection = self._connection
        if not self._source_digest or connection.execute(_FIND_CONDITIONAL_RECORDS).fetchall():
            return
        if self._source_digest == self._compute_source_digest():  # No file was edited while it was parsed.
            connection.execute("DELETE FROM ingestions WHERE inputs = ?", [self._inputs])
            connection.execute(
                "INSERT INTO ingestions SELECT ?, ?, ?, list(row(page_id, warnings)) FROM ingested_pages",
                [self._inputs, self._compute_fingerprint(), record_count],
            )

    def _compute_fingerprint(self) -> str:
        state = self._connection.execute(_STATE_QUERY, {"inputs": self._inputs}).fetchall()
        return compute_digest(self._source_digest, state)

    def _compute_source_digest(self) -> str | None:
        """Return None unless every source is a readable file. A DuckDB query may give other rows each time."""
        paths, hashes = list(map(Path, self._sources)), []
        try:
            if self._options.query or not all(path.is_file() and has_known_suffix(path) for path in paths):
                return None
            if sum(path.stat().st_size for path in paths) < MIN_SOURCE_BYTES:
                return None
            for path in paths:
                with path.open("rb") as file:
                    hashes.append(hashlib.file_digest(file, "sha256").hexdigest())
        except OSError:  # The parser reports it.
            return None
        options = [getattr(self._options, option.name) for option in get_user_option_fields()]
        packages = sorted(path.name for directory in sys.path for path in Path(directory).glob("*.dist-info"))
        return compute_digest(self._sources, hashes, options, get_code_version("sources", "ingestion"), packages)

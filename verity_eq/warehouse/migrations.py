"""Migrations of the warehouse from each format version to the next."""

from collections.abc import Callable
from pathlib import Path

from duckdb import DuckDBPyConnection

from verity_eq.schema.run_tables import DOCUMENTS, LEGACY_IDS
from verity_eq.sources import remove_credentials
from verity_eq.sources.formats.placeholder_urls import is_placeholder, may_be_placeholder
from verity_eq.sources.normalize.legacy_keys import get_path_text
from verity_eq.sources.normalize.urls import compute_page_id
from verity_eq.warehouse.definitions import conform_tables
from verity_eq.warehouse.writing import convert_to_arrow, insert_rows, run_in_transaction

_DOCUMENT_SUFFIXES = (".md", ".markdown", ".txt", ".html", ".htm", ".xhtml")
_ADDRESS_COLUMNS = {
    "internal.intake": ("input", "source", "url"),
    "main.skipped_pages": ("input", "source", "url", "detail"),
    "main.pages": ("url",),
}


def migrate_warehouse(connection: DuckDBPyConnection, stored_version: int) -> None:
    """Apply every migration after `stored_version` in one transaction, so that an interruption changes nothing."""
    with run_in_transaction(connection):
        for version, migrate in _MIGRATIONS.items():
            if version > stored_version:
                migrate(connection)
                connection.execute("UPDATE internal.format SET version = ?", [version])


def _migrate_to_format_2(connection: DuckDBPyConnection) -> None:
    _remove_stored_credentials(connection)
    # The partitions stay listed, so that those without pages are deleted. Their fingerprints are all outdated.
    connection.execute("""
        CREATE OR REPLACE TABLE internal.forgotten AS SELECT key, key AS request_key FROM internal.forgotten;
        CREATE TABLE internal.partition_state AS
        SELECT stage AS asset, domain, vertical, '' AS upstream_fingerprint, '' AS input_fingerprint,
            version AS data_version, row_count
        FROM internal.ledger;
        DROP TABLE internal.ledger;
        CREATE TABLE internal.rejected_records AS
        SELECT * EXCLUDE (page_id) FROM main.skipped_pages WHERE page_id IS NULL;
        CREATE OR REPLACE TABLE internal.intake AS SELECT * EXCLUDE (record_hash) FROM internal.intake;
        ALTER TABLE internal.person_links RENAME read_id TO reading_person_id;
    """)
    conform_tables(connection)
    connection.execute("""
        UPDATE internal.intake SET may_be_section = true WHERE given_vertical IS NOT NULL;
        INSERT INTO internal.copies
        SELECT domain, page_id, min(page_id) OVER (PARTITION BY domain, text_hash) AS original_id FROM internal.intake
        QUALIFY page_id <> original_id;
    """)
    _register_documents(connection)
    _register_legacy_ids(connection)


def _register_legacy_ids(connection: DuckDBPyConnection) -> None:
    """Format 1 missed the URLs of some exports, and took a placeholder for a URL. Those pages keep their ids."""
    keys = {(key, key) for (key,) in connection.execute("SELECT key FROM internal.forgotten").fetchall()}
    placeholder_ids = []
    query = "SELECT page_id, domain, source, url FROM internal.intake"
    for page_id, domain, source, url in connection.execute(query).fetchall():
        if url is None:
            keys.add((page_id, page_id))
            if source.lower().endswith(".html"):
                keys.add((compute_page_id(None, domain, get_path_text(source)), page_id))
        elif is_placeholder(url) or may_be_placeholder(url):
            placeholder_ids.append(page_id)
    query = "SELECT page_id, domain, text FROM internal.intake WHERE page_id IN (SELECT unnest(?::VARCHAR[]))"
    for page_id, domain, text in connection.execute(query, [placeholder_ids]).fetchall():
        keys.add((compute_page_id(None, domain, text), page_id))
    rows = [(key, page_id, False) for key, page_id in sorted(keys)]
    insert_rows(connection, LEGACY_IDS, convert_to_arrow(LEGACY_IDS.column_names, rows))


def _register_documents(connection: DuckDBPyConnection) -> None:
    """Format 1 kept every version of an edited file. The next ingestion of that file replaces them all."""
    query = "SELECT domain, input, source, page_id FROM internal.intake WHERE url IS NULL ORDER BY serial"
    rows = [
        (domain, _resolve_source_path(input_name, source), page_id)
        for domain, input_name, source, page_id in connection.execute(query).fetchall()
        if source.lower().endswith(_DOCUMENT_SUFFIXES) and "://" not in input_name
    ]
    insert_rows(connection, DOCUMENTS, convert_to_arrow(DOCUMENTS.column_names, rows))


def _resolve_source_path(input_name: str, source: str) -> str:
    """`input_name` is a resolved file or directory. `source` is that path as typed, then the path below it."""
    input_path, parts = Path(input_name), Path(source).parts
    if Path(source).is_relative_to(input_path):
        return source
    if input_path.name == parts[-1] or input_path.is_file():
        return input_name
    relative_parts = [part for part in parts if part not in ("..", Path(source).anchor)]
    candidates = [input_path.joinpath(*relative_parts[index:]) for index in range(len(relative_parts))]
    if input_path.name in relative_parts:
        candidates.insert(0, candidates[relative_parts.index(input_path.name) + 1])
    return str(next(filter(Path.is_file, candidates), candidates[0]).resolve())


def _remove_stored_credentials(connection: DuckDBPyConnection) -> None:
    for table, columns in _ADDRESS_COLUMNS.items():
        for column in columns:
            query = f"SELECT DISTINCT {column} FROM {table} WHERE contains({column}, '@')"
            for (value,) in connection.execute(query).fetchall():
                update = f"UPDATE {table} SET {column} = ? WHERE {column} = ?"
                connection.execute(update, [remove_credentials(value), value])
    for run_id, sources in connection.execute("SELECT run_id, sources FROM main.runs").fetchall():
        if (cleaned := [remove_credentials(source) for source in sources]) != sources:
            connection.execute("UPDATE main.runs SET sources = ? WHERE run_id = ?", [cleaned, run_id])


_MIGRATIONS: dict[int, Callable[[DuckDBPyConnection], None]] = {2: _migrate_to_format_2}

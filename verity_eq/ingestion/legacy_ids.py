"""Pages that format 1 stored without a real URL. Their records may now have another id, or be skipped."""

from dataclasses import replace

from duckdb import DuckDBPyConnection

from verity_eq.schema.run_tables import LEGACY_IDS
from verity_eq.sources import PageRecord, SkippedRecord
from verity_eq.warehouse.writing import convert_to_arrow, create_temporary_table, insert_rows

_DELETE_SUPERSEDED_PAGES = """
    DELETE FROM intake WHERE page_id IN (
        SELECT page_id FROM superseded_pages
        UNION SELECT intake.page_id FROM intake JOIN staged_records USING (input, url) WHERE reason = 'not a post'
        EXCEPT SELECT page_id FROM staged_records WHERE reason IS NULL
    )
"""


class LegacyIdResolver:
    """Gives a record the id under which its page is stored. The first record that matches a page claims it."""

    def __init__(self, connection: DuckDBPyConnection) -> None:
        rows = connection.execute("SELECT key, page_id, is_claimed FROM legacy_ids").fetchall()
        self.unclaimed_ids: dict[str, list[str]] = {}
        for key, page_id, is_claimed in rows:
            if not is_claimed:
                self.unclaimed_ids.setdefault(key, []).append(page_id)
        self.aliases: dict[str, str] = {key: page_id for key, page_id, is_claimed in rows if is_claimed}
        self.claims: dict[str, str] = {}  # `{stored id: the record's own id}`, of this run.
        self.superseded_ids: set[str] = set()

    def resolve_record(self, record: PageRecord | SkippedRecord) -> PageRecord | SkippedRecord:
        if not self.unclaimed_ids and not self.aliases:
            return record
        own_id = record.page_id or ""
        matches = [page_id for key in (own_id, *record.legacy_keys) for page_id in self.unclaimed_ids.get(key, ())]
        stored_id = next((page_id for page_id in matches if page_id not in self.claims), None)
        if isinstance(record, SkippedRecord):
            self.superseded_ids.update(matches)
        elif stored_id and own_id not in self.aliases and own_id not in self.claims:
            self.claims[stored_id], self.aliases[own_id] = own_id, stored_id
            self.superseded_ids.update((own_id, *matches))
        return replace(record, page_id=self.aliases[own_id]) if own_id in self.aliases else record

    def apply_claims(self, connection: DuckDBPyConnection) -> None:
        """Store this run's claims, and delete the stored pages whose records are skipped or have another id."""
        rows = [(page_id,) for page_id in self.superseded_ids - self.claims.keys()]
        create_temporary_table(connection, "superseded_pages", {"page_id": "VARCHAR"}, rows)
        connection.execute(_DELETE_SUPERSEDED_PAGES)
        if self.claims:
            connection.execute("DELETE FROM legacy_ids WHERE page_id IN (SELECT unnest(?))", [list(self.claims)])
            aliases = [(own_id, page_id, True) for page_id, own_id in self.claims.items() if own_id != page_id]
            insert_rows(connection, LEGACY_IDS, convert_to_arrow(LEGACY_IDS.column_names, aliases))

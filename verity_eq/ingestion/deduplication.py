"""Which stored pages are copies of another page of their domain. The order of arrival does not matter."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import batched
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection

from verity_eq.batching import MapFunction
from verity_eq.ingestion.signatures import Signature, compute_signature, get_signature_version
from verity_eq.ingestion.similarity import BAND_COUNT, BAND_SIZE, MIN_WORD_COUNT, SignatureIndex
from verity_eq.schema.run_tables import COPIES, RECORD_HASH_SQL, SIGNATURES
from verity_eq.sources.normalize.url_variants import is_variant_url
from verity_eq.warehouse.writing import convert_to_arrow, insert_rows

DUPLICATE = "duplicate"
BATCH_PAGE_COUNT = 250
SIGNATURE_SQL = ", ".join(Signature._fields)

# One row per stored page. `original_id` is the page that counts for it: itself, unless it is a copy.
ORIGINALS_SQL = """
    SELECT page_id, coalesce(original_id, page_id) AS original_id FROM intake LEFT JOIN copies USING (page_id)
"""
_FIND_OUTDATED_SIGNATURES = f"""
    CREATE OR REPLACE TEMP TABLE outdated_signatures AS
    SELECT domain, page_id, serial
    FROM (SELECT domain, page_id, serial, {RECORD_HASH_SQL} AS record_hash, $version AS version FROM intake) AS stored
    FULL JOIN signatures USING (domain, page_id, record_hash, version)
    WHERE stored.page_id IS NULL OR signatures.page_id IS NULL
"""
# The pages that share a text, a link or a MinHash band with another page, best first.
_SELECT_CANDIDATES = f"""
    WITH domain_pages AS MATERIALIZED (
        SELECT signatures.*, text_hash, is_variant OR canonical_url IS NOT NULL AS is_secondary
        FROM signatures JOIN intake USING (domain, page_id) WHERE domain = $domain
    ), bucket_keys AS (
        SELECT page_id, unnest([hash(text_hash), hash(coalesce(url_hash, page_id))]) AS key FROM domain_pages
        UNION ALL SELECT page_id, hash(canonical_hash) FROM domain_pages WHERE canonical_hash IS NOT NULL
        UNION ALL
        SELECT page_id, hash(index, minhash[index * {BAND_SIZE} + 1:(index + 1) * {BAND_SIZE}], person_key)
        FROM (SELECT page_id, minhash, hash(person_hashes) AS person_key FROM domain_pages
            WHERE word_count >= {MIN_WORD_COUNT}), range({BAND_COUNT}) AS bands(index)
    )
    SELECT page_id, text_hash, {SIGNATURE_SQL} FROM domain_pages
    WHERE page_id IN (
        SELECT page_id FROM bucket_keys WHERE key IN (SELECT key FROM bucket_keys GROUP BY key HAVING count(*) > 1)
    )
    ORDER BY is_secondary, (url_hash IN (SELECT canonical_hash FROM domain_pages)) IS NOT TRUE, is_variant,
        word_count DESC, page_id
"""


class SignedPage(NamedTuple):
    serial: int
    domain: str
    page_id: str
    record_hash: str
    is_variant: bool
    signature: Signature


def update_copies(connection: DuckDBPyConnection, map_batches: MapFunction = map) -> bool:
    """Update `signatures` and `copies` in the change's transaction, and return whether any page had changed."""
    connection.execute(_FIND_OUTDATED_SIGNATURES, {"version": get_signature_version()})
    domains = connection.execute("SELECT DISTINCT domain FROM outdated_signatures ORDER BY 1").fetchall()
    if not domains:
        return False
    connection.execute("""
        DELETE FROM signatures WHERE page_id IN (SELECT page_id FROM outdated_signatures);
        DELETE FROM copies WHERE domain IN (SELECT domain FROM outdated_signatures);
    """)
    condition = "serial IN (SELECT serial FROM outdated_signatures)"
    for pages in iterate_signed_pages(connection, "intake", condition, map_batches):
        rows = [
            (page.domain, page.page_id, page.record_hash, get_signature_version(), page.is_variant, *page.signature)
            for page in pages
        ]
        insert_rows(connection, SIGNATURES, convert_to_arrow(SIGNATURES.column_names, rows))
    for (domain,) in domains:
        candidates = connection.execute(_SELECT_CANDIDATES, {"domain": domain}).fetchall()
        copies = find_copies([(page_id, text_hash, Signature(*values)) for page_id, text_hash, *values in candidates])
        insert_rows(connection, COPIES, convert_to_arrow(COPIES.column_names, [(domain, *copy) for copy in copies]))
    return True


def iterate_signed_pages(
    connection: DuckDBPyConnection, table_name: str, condition: str, map_batches: MapFunction = map
) -> Iterator[list[SignedPage]]:
    """Compute the signatures of the rows that meet `condition`, with a few batches of texts in memory at a time."""
    serials = connection.execute(f"SELECT serial FROM {table_name} WHERE {condition} ORDER BY serial").fetchall()
    query = f"""
        SELECT serial, page_id, {RECORD_HASH_SQL}, domain, text, title, published, url, canonical_url FROM {table_name}
        WHERE serial BETWEEN ? AND ? AND serial IN ?
    """
    batches = map(list, batched((serial for (serial,) in serials), BATCH_PAGE_COUNT, strict=False))
    return map_batches(
        _sign_pages, (connection.execute(query, [each[0], each[-1], each]).fetchall() for each in batches)
    )


def _sign_pages(rows: list[tuple[Any, ...]]) -> list[SignedPage]:
    return [_sign_page(*row) for row in rows]


def _sign_page(
    serial: int,
    page_id: str,
    record_hash: str,
    domain: str,
    text: str,
    title: str | None,
    published: datetime | None,
    url: str | None,
    canonical_url: str | None,
) -> SignedPage:
    signature = compute_signature(domain, text, title, published, url, canonical_url)
    return SignedPage(serial, domain, page_id, record_hash, is_variant_url(url or "", domain), signature)


def find_copies(pages: Sequence[tuple[str, str, Signature]]) -> list[tuple[str, str]]:
    """Return `(page_id, original_id)` for each copy among `(page_id, text_hash, signature)`, which are best first.

    Similarity is not transitive, so a chain of edits cannot join two articles. Links are.
    """
    index, copies = SignatureIndex(), []
    first_by_text: dict[str, str] = {}
    original_ids: dict[str, str] = {}
    for page_id, text_hash, signature in pages:
        match = first_by_text.get(text_hash) or index.find_original(signature)
        original_id = original_ids[page_id] = original_ids[match] if match else page_id
        first_by_text.setdefault(text_hash, page_id)
        index.add(page_id, signature, links_only=match is not None)
        if match:
            copies.append((page_id, original_id))
    return copies

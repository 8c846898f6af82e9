"""The tables that record input, runs and work done. All but `skipped_pages` and `runs` are private."""

from typing import get_args, get_type_hints

from verity_eq.schema.page_tables import AFFILIATION, AUTHORS, BYLINE, IDENTITY_COLUMNS, PERSON_COLUMNS, SECTION
from verity_eq.schema.reading import Reading
from verity_eq.schema.table import DOMAIN, PAGE_ID, TEXT_HASH, VERTICAL, Column, Table

SOURCE = Column("source", "VARCHAR", "The file or site that held the record.")
POSITION = Column("position", "BIGINT", "Its line, row or item there, from 1.")
INPUT = Column("input", "VARCHAR", "What was given to the run: the source itself, or the folder that holds it.")
URL = Column("url", "VARCHAR", "The URL as given.")
MODEL_VERSION = Column("version", "VARCHAR", "A hash of the models and settings that gave this.")

# Each list of a reading, with the type of each field of its items.
READING_PARTS = {
    part: {field: kind if kind in (int, float, bool) else str for field, kind in get_type_hints(item).items()}
    for part, (item,) in ((part, get_args(items)) for part, items in get_type_hints(Reading).items())
}
# The text of each sentence too: SQL would scan the page once for each.
READING_PARTS["passages"] = {"start_char": int, "end_char": int, "sentence": str}
# A digest of everything that the input said of a page, over the columns of `intake`.
RECORD_HASH_SQL = """md5([
    page_id::VARCHAR, url::VARCHAR, domain::VARCHAR, title::VARCHAR, published::TIMESTAMP::VARCHAR,
    given_vertical::VARCHAR, text_hash::VARCHAR, section::VARCHAR, byline::VARCHAR, authors::VARCHAR[]::VARCHAR,
    canonical_url::VARCHAR
]::VARCHAR)"""
# False for a page that made a model fail. The working warehouse keeps it in `pages`, and the snapshot does not.
IS_ANNOTATED_SQL = "(domain, text_hash) NOT IN (SELECT domain, text_hash FROM internal.readings WHERE error NOT NULL)"
_SQL_TYPES = {int: "INTEGER", float: "DOUBLE", bool: "BOOLEAN", str: "VARCHAR"}


def _format_struct_list_type(fields: dict[str, type]) -> str:
    return f"STRUCT({', '.join(f'{field} {_SQL_TYPES[kind]}' for field, kind in fields.items())})[]"


SKIPPED_PAGES = Table(
    "skipped_pages",
    "One row per input record that was left out. Reading a source again replaces its rows.",
    (),
    (
        SOURCE,
        POSITION,
        URL,
        Column("reason", "VARCHAR", "Why it was left out, as a short fixed phrase."),
        Column("detail", "VARCHAR", "More about the reason, where there is more."),
        INPUT,
        Column("page_id", "VARCHAR", "Set where the page is stored but not counted: a duplicate, or unreadable."),
    ),
)
RUNS = Table(
    "runs",
    "One row per run.",
    ("run_id",),
    (
        Column("run_id", "VARCHAR", "The id of the run in Dagster."),
        Column("started_at", "TIMESTAMP", "When it started, in UTC."),
        Column("finished_at", "TIMESTAMP", "When it finished, in UTC. Null if it was stopped or failed."),
        Column("sources", "VARCHAR[]", "The files, folders and sites that it read."),
        Column("pages_read", "INTEGER", "Input records: the sum of the next four."),
        Column("pages_new", "INTEGER", "Pages that the home did not hold."),
        Column("pages_changed", "INTEGER", "Pages that replaced an earlier version."),
        Column("pages_unchanged", "INTEGER", "Pages that the home already held."),
        Column("pages_skipped", "INTEGER", "Records left out."),
        Column("pages_modelled", "INTEGER", "Pages that the page models read."),
        Column("partitions_rewritten", "INTEGER", "Partitions in which any table was rewritten."),
        Column("settings", "VARCHAR", "The settings, as JSON."),
        Column("models", "VARCHAR", "The versions of the package and its models, as JSON."),
    ),
)
INTAKE = Table(
    "intake",
    "One row per stored page: its last version as it arrived, duplicates included.",
    ("page_id",),
    (
        Column("serial", "BIGINT", "Its index in the order of ingestion."),
        DOMAIN,
        PAGE_ID,
        INPUT,
        SOURCE,
        POSITION,
        URL,
        Column("path", "VARCHAR", "The path of the normalised URL."),
        Column("title", "VARCHAR", "The headline."),
        Column("text", "VARCHAR", "As in `pages`."),
        Column("published", "TIMESTAMP", "When the page was published."),
        Column("given_vertical", "VARCHAR", "The vertical that the input named."),
        TEXT_HASH,
        SECTION,
        BYLINE,
        AUTHORS,
        Column("canonical_url", "VARCHAR", "The other URL that the page names as canonical."),
        Column("may_be_section", "BOOLEAN", "Format 1 stored it, whose `given_vertical` could also be a section."),
    ),
    public=False,
)
LEGACY_IDS = Table(
    "legacy_ids",
    "One row per key of a page that format 1 stored without a real URL, or forgot.",
    ("key", "page_id"),
    (
        Column("key", "VARCHAR", "A hash of the page's text or path. Once claimed, the id of its record."),
        PAGE_ID,
        Column("is_claimed", "BOOLEAN", "A record with another id has taken over `page_id`."),
    ),
    public=False,
)
DOCUMENTS = Table(
    "documents",
    "One row per ingested file that is a single page without a URL.",
    ("domain", "document_key", "page_id"),
    (DOMAIN, Column("document_key", "VARCHAR", "The file's resolved path."), PAGE_ID),
    public=False,
)
INGESTIONS = Table(
    "ingestions",
    "One row per list of large files that a run has ingested.",
    ("inputs",),
    (
        Column("inputs", "VARCHAR[]", "The resolved paths of the files."),
        Column(
            "fingerprint", "VARCHAR", "A digest of the files, the options, the parsers and the rows that they gave."
        ),
        Column("record_count", "BIGINT", "The number of records in the files."),
        Column("pages", "STRUCT(page_id VARCHAR, warnings VARCHAR[])[]", "The pages that they gave."),
    ),
    public=False,
)
SIGNATURE_COLUMNS = (
    Column("word_count", "INTEGER", "The number of words in the body."),
    Column("minhash", "BLOB", "The MinHash of the body's shingles."),
    Column("person_hashes", "BLOB", "Hashes of the full names in the body."),
    Column("name_hashes", "BLOB", "Hashes of the capitalised words."),
    Column("number_hashes", "BLOB", "Hashes of the numbers, weekdays and months."),
    Column("title_hash", "VARCHAR", "A hash of the title's words."),
    Column("day_hash", "VARCHAR", "A hash of the publication date."),
    Column("url_hash", "VARCHAR", "A hash of the URL without AMP, print and mobile markers."),
    Column("canonical_hash", "VARCHAR", "The same hash of the canonical link."),
)
SIGNATURES = Table(
    "signatures",
    "One row per stored page, with the hashes by which near-duplicates are found.",
    ("page_id",),
    (
        DOMAIN,
        PAGE_ID,
        Column("record_hash", "VARCHAR", "A digest of the record that it was computed from."),
        Column("version", "VARCHAR", "A digest of the code that computed it."),
        Column("is_variant", "BOOLEAN", "The URL is that of an AMP, print or mobile page."),
        *SIGNATURE_COLUMNS,
    ),
    public=False,
)
COPIES = Table(
    "copies",
    "One row per stored page that is a copy of another page of its domain.",
    ("page_id",),
    (DOMAIN, PAGE_ID, Column("original_id", "VARCHAR", "The `page_id` of the copy that counts.")),
    public=False,
)
REJECTED_RECORDS = Table(
    "rejected_records",
    "One row per input record that gave no stored page.",
    (),
    tuple(column for column in SKIPPED_PAGES.columns if column.name != "page_id"),
    public=False,
)
CLASSIFICATIONS = Table(
    "classifications",
    "One row per text that the classifier has given a vertical.",
    ("text_hash",),
    (
        TEXT_HASH,
        MODEL_VERSION,
        VERTICAL,
        Column("iab_v1", "VARCHAR", "The IAB 1.0 tier-1 id."),
        Column("confidence", "DOUBLE", "The classifier's probability."),
    ),
    public=False,
)
READINGS = Table(
    "readings",
    "One row per text that the page models have read, with all that they found. Overrides do not apply here.",
    ("domain", "text_hash"),
    (
        DOMAIN,
        TEXT_HASH,
        MODEL_VERSION,
        Column("error", "VARCHAR", "How the page broke a model, if it did."),
        *(
            Column(part, _format_struct_list_type(fields), f"The {part} found.")
            for part, fields in READING_PARTS.items()
        ),
    ),
    public=False,
)
IDENTITY_LINKS = Table(
    "identity_links",
    "One row per person of a reading who has an identity.",
    ("page_id", "reading_person_id"),
    (
        *PERSON_COLUMNS,
        Column("reading_person_id", "INTEGER", "The person's id in the reading. Aliases share one `person_id`."),
        Column("aliased", "BOOLEAN", "Another person of the reading has the same `person_id`."),
        *IDENTITY_COLUMNS,
    ),
    public=False,
)
PERSON_LINKS = Table(
    "person_links",
    "One row per row of `identity_links`, with the person's part in the page.",
    IDENTITY_LINKS.key,
    (
        *IDENTITY_LINKS.columns,
        Column("credit", "BOOLEAN", "Named only in a byline, a photo credit or boilerplate."),
        AFFILIATION,
        Column("boilerplate_spans", "INTEGER[][]", "`[start_char, end_char]` of each boilerplate paragraph, if any."),
    ),
    public=False,
)
FORGOTTEN = Table(
    "forgotten",
    "One row per page, text or domain that no run may bring back.",
    ("key", "request_key"),
    (
        Column("key", "VARCHAR", "A `page_id`, or the SHA-256 hash of a domain, or `text:` and a hash of a text."),
        Column("request_key", "VARCHAR", "The key of the page or domain that the user named."),
    ),
    public=False,
)
FORGOTTEN_SIGNATURES = Table(
    "forgotten_signatures",
    "One row per forgotten page whose near-duplicates no run may bring back.",
    (),
    (
        Column("request_key", "VARCHAR", "As in `forgotten`."),
        Column("domain_key", "VARCHAR", "The SHA-256 hash of the page's domain."),
        *SIGNATURE_COLUMNS,
    ),
    public=False,
)
PARTITION_STATE = Table(
    "partition_state",
    "One row per materialized asset and partition.",
    ("asset", "domain", "vertical"),
    (
        Column("asset", "VARCHAR", "The asset's name."),
        DOMAIN,
        VERTICAL,
        Column("upstream_fingerprint", "VARCHAR", "A digest of the upstream data versions that it was built from."),
        Column("input_fingerprint", "VARCHAR", "A digest of the code, settings and records that it was built from."),
        Column("data_version", "VARCHAR", "A digest of its rows."),
        Column("row_count", "BIGINT", "The number of its rows."),
    ),
    public=False,
)
PAGE_STATE = Table(
    "page_state",
    "One row per asset that is written page by page, and page.",
    ("asset", "domain", "vertical", "page_id"),
    (
        Column("asset", "VARCHAR", "The asset's name. For a cache of the asset, `/` and the cache's name follow."),
        DOMAIN,
        VERTICAL,
        PAGE_ID,
        Column("input_hash", "UBIGINT", "A hash of what the page's rows were built from. Null if they are invalid."),
        Column("row_hash", "UBIGINT", "A hash of the page's rows. 0 if it has none."),
        Column("row_count", "INTEGER", "The number of the page's rows."),
    ),
    public=False,
)
FORMAT = Table(
    "format",
    "One row per warehouse.",
    (),
    (Column("version", "INTEGER", "The version of the warehouse's format."),),
    public=False,
)

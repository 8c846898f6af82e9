"""Private tables that keep what each page contributes to a computation over its whole domain."""

from verity_eq.schema.table import (
    DOMAIN,
    END_CHAR,
    PAGE_ID,
    PERSON_ID,
    SENTENCE_ID,
    START_CHAR,
    VERTICAL,
    Column,
    Table,
)

_PAGE_COLUMNS = (DOMAIN, VERTICAL, PAGE_ID)
_NAME = Column("name", "VARCHAR", "The fullest name of a person on some page.")

PARAGRAPHS = Table(
    "paragraphs",
    "One row per non-empty line of a page's body.",
    ("page_id", "start_char"),
    (
        *_PAGE_COLUMNS,
        START_CHAR,
        END_CHAR,
        Column("line_hash", "UBIGINT", "A hash of the trimmed line."),
        Column("first_line_hash", "UBIGINT", "A hash of the page's first line."),
        Column("title_length", "INTEGER", "The length of the page's title."),
        Column("text_length", "INTEGER", "The length of the page's text."),
    ),
    public=False,
)
SENTENCE_KEYS = Table(
    "sentence_keys",
    "One row per row of `gendered_sentences` whose person is no credit.",
    ("page_id", "person_id", "sentence_id"),
    (*_PAGE_COLUMNS, PERSON_ID, SENTENCE_ID, Column("sentence_key", "UBIGINT", "A hash of the identity and words.")),
    public=False,
)
APPEARANCES = Table(
    "appearances",
    "One row per person of a page's reading: the input of entity resolution. Tabs separate the items of a list.",
    ("page_id", "person_id"),
    (
        *_PAGE_COLUMNS,
        PERSON_ID,
        Column("day", "INTEGER", "The ordinal of the date of publication."),
        _NAME,
        Column("parsed_name", "VARCHAR", "A list of the name's words, and then its suffix."),
        Column("gender", "VARCHAR", "The gender that the page shows."),
        Column("gender_evidence", "VARCHAR", "What decided it."),
        Column("gender_weight", "INTEGER", "The strength of that evidence."),
        Column("titles", "VARCHAR", "A list of the titles before the name."),
        Column("full_name_titles", "VARCHAR", "A list of those before the full name."),
        Column("short_names", "VARCHAR", "A list of the one-word names by which the page refers to the person."),
        Column("has_transition_cue", "BOOLEAN", "A word about a change of gender is near a mention."),
    ),
    public=False,
)
CANDIDATE_NAMES = Table(
    "candidate_names",
    "One row per name of a domain that may be no person's. `name_usages` covers these.",
    ("domain", "name"),
    (DOMAIN, _NAME),
    public=False,
)
NAME_USAGES = Table(
    "name_usages",
    "One row per page and name of `candidate_names` in its text.",
    ("page_id", "name"),
    (
        *_PAGE_COLUMNS,
        _NAME,
        Column("occurrence_count", "INTEGER", "The occurrences of the name."),
        Column("cue_count", "INTEGER", "Those whose context suggests a club, firm, place or work."),
        Column("cue_page_count", "INTEGER", "1 if there is such a cue, else 0."),
        Column("article_count", "INTEGER", "The occurrences after `the`."),
        Column("is_defined", "BOOLEAN", "The page says what kind of thing it is."),
    ),
    public=False,
)

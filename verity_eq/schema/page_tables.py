"""The public tables of pages and their annotations."""

from verity_eq.schema.table import (
    DOMAIN,
    END_CHAR,
    GENDER,
    PAGE_ID,
    PERSON_ID,
    SENTENCE_ID,
    SENTIMENT,
    START_CHAR,
    TEXT_HASH,
    VERTICAL,
    Column,
    Table,
)

PERSON_COLUMNS = (DOMAIN, VERTICAL, PAGE_ID, PERSON_ID)
IN_QUOTE = Column("in_quote", "BOOLEAN", "It is in a direct quotation, or in the person's own reported speech.")
NEGATED = Column("negated", "BOOLEAN", "The sentence denies it.")
STATEMENT_COLUMNS = (
    NEGATED,
    Column("hypothetical", "BOOLEAN", "The sentence only supposes, plans, wishes or asks it."),
    IN_QUOTE,
    Column("counted", "BOOLEAN", "It enters shares and tests: the page asserts it in its own words, of no credit."),
    GENDER,
)
SECTION = Column("section", "VARCHAR", "The publisher's own section, as given.")
BYLINE = Column("byline", "VARCHAR", "The byline, as given.")
AUTHORS = Column("authors", "VARCHAR[]", "The person names in the byline, in order. Null if there is none.")

PAGES = Table(
    "pages",
    "One row per page, with or without people.",
    ("page_id",),
    (
        DOMAIN,
        VERTICAL,
        PAGE_ID,
        Column("url", "VARCHAR", "The URL as given."),
        Column("title", "VARCHAR", "The headline. `text` starts with it."),
        Column("text", "VARCHAR", "The title, a blank line and the body, in NFC with `\\n` line ends."),
        Column("published", "TIMESTAMP", "When the page was published."),
        Column("iab_v1", "VARCHAR", "The IAB 1.0 tier-1 id, such as `IAB17`."),
        Column("vertical_confidence", "DOUBLE", "The classifier's probability; 1 where the vertical was given."),
        TEXT_HASH,
        SECTION,
        BYLINE,
        AUTHORS,
    ),
)
PAGE_AUTHORS = Table(
    "page_authors",
    "One row per page and person in its byline.",
    ("page_id", "author_key"),
    (
        DOMAIN,
        VERTICAL,
        PAGE_ID,
        Column("name", "VARCHAR", "The name in the byline, or the main name if the overrides make it an alias."),
        Column("author_key", "VARCHAR", "Joins an author across pages: `name` without case, accents or punctuation."),
        Column("gender", "VARCHAR", "From the overrides, else from an unambiguous first name, else `unknown`."),
        Column("gender_evidence", "VARCHAR", "`override`, `first name: ` and the name, or `none`."),
    ),
)
BOILERPLATE = Table(
    "boilerplate",
    "One row per paragraph of a page that the publisher repeats across its pages, such as a newsletter plug.",
    ("page_id", "start_char"),
    (DOMAIN, VERTICAL, PAGE_ID, START_CHAR, END_CHAR),
)
PERSON_KEY = Column("person_key", "VARCHAR", "The identity within the domain: name, gender, and a namesake's number.")
GENDER_EVIDENCE = Column("gender_evidence", "VARCHAR", "What decided the gender, such as `pronoun: she` or `override`.")
AFFILIATION = Column(
    "affiliation",
    "VARCHAR",
    "The first organization that this page says they belong to now, as `named_entities.name`. Null if there is none.",
)
IDENTITY_COLUMNS = (
    PERSON_KEY,
    Column("name", "VARCHAR", "The fullest name on the page."),
    GENDER,
    GENDER_EVIDENCE,
    Column("page_gender", "VARCHAR", "The gender that this page alone shows. Overrides do not apply to it."),
    Column("page_gender_evidence", "VARCHAR", "What decided `page_gender`."),
)

IDENTITIES = Table(
    "identities",
    "One row per domain and person, under all of their names.",
    ("domain", "person_key"),
    (
        DOMAIN,
        PERSON_KEY,
        Column("name", "VARCHAR", "The main name in the overrides, or else the most frequent full name."),
        Column("aliases", "VARCHAR[]", "The other names that are the person's fullest on some page."),
        GENDER,
        GENDER_EVIDENCE,
        Column("page_count", "INTEGER", "The pages that name the person, credits included."),
        Column("needs_review", "BOOLEAN", "The evidence is conflicting or thin, and no override gives the gender."),
        Column(
            "review_reason",
            "VARCHAR",
            "`conflicting evidence`, `thin evidence`, `no evidence`, `change of gender` or `ambiguous name`.",
        ),
    ),
)
PEOPLE = Table(
    "people",
    "One row per named person on a page.",
    ("page_id", "person_id"),
    (
        *PERSON_COLUMNS,
        *IDENTITY_COLUMNS,
        Column("credit", "BOOLEAN", "Only in a byline, photo credit or boilerplate, so not in shares and findings."),
        AFFILIATION,
    ),
)
PERSON_MENTIONS = Table(
    "person_mentions",
    "One row per mention of a person.",
    ("page_id", "person_id", "start_char"),
    (
        *PERSON_COLUMNS,
        START_CHAR,
        END_CHAR,
        Column("kind", "VARCHAR", "`name`, `pronoun` or `nominal` (such as 'the surgeon')."),
        Column("in_headline", "BOOLEAN", "It stands in the page's title."),
        SENTENCE_ID,
        Column("name_form", "VARCHAR", "For a name: `full`, `surname`, `first_name` (used alone) or `other`."),
        Column("in_quote", "BOOLEAN", "It is in a direct quotation."),
    ),
)
QUOTES = Table(
    "quotes",
    "One row per quotation or sentence of reported speech that is attributed to a person.",
    ("page_id", "person_id", "start_char"),
    (
        *PERSON_COLUMNS,
        START_CHAR,
        END_CHAR,
        Column("kind", "VARCHAR", "`direct` if any of it is quoted, else `reported`."),
    ),
)
GENDERED_SENTENCES = Table(
    "gendered_sentences",
    "One row per sentence and person in it, of any gender.",
    ("page_id", "person_id", "sentence_id"),
    (*PERSON_COLUMNS, SENTENCE_ID, START_CHAR, END_CHAR, GENDER, Column("sentence", "VARCHAR", "The sentence's text.")),
)
REPEATED_SENTENCES = Table(
    "repeated_sentences",
    "One row per sentence about a person that the publisher has used of that person before. Its words count once.",
    ("page_id", "person_id", "sentence_id"),
    (*PERSON_COLUMNS, SENTENCE_ID, Column("first_page_id", "VARCHAR", "The earliest page, on which it is counted.")),
)
SENTIMENTS = Table(
    "sentiments",
    "One row per sentence and person in it, with the sentiment toward that person.",
    ("page_id", "person_id", "sentence_id"),
    (
        *PERSON_COLUMNS,
        SENTENCE_ID,
        SENTIMENT,
        Column("confidence", "DOUBLE", "The model's probability for that class, from the sentence alone."),
    ),
)
ADJECTIVES = Table(
    "adjectives",
    "One row per adjective said of a person.",
    ("page_id", "person_id", "start_char"),
    (
        *PERSON_COLUMNS,
        SENTENCE_ID,
        START_CHAR,
        END_CHAR,
        Column("adjective", "VARCHAR", "The word, in lower case."),
        Column("relation", "VARCHAR", "How the grammar attaches it to the person."),
        NEGATED,
        Column("descriptive", "BOOLEAN", "False for words such as 'former', 'chief' and nationalities."),
        IN_QUOTE,
        Column("counted", "BOOLEAN", "It enters clouds, lists and tests. False in `repeated_sentences`."),
        Column("theme", "VARCHAR", "Its theme in the word lists, if any."),
        GENDER,
        SENTIMENT,
    ),
)
DESCRIPTORS = Table(
    "descriptors",
    "One row per word of race, ethnicity or religion that the text itself attaches to a person.",
    ("page_id", "person_id", "start_char"),
    (
        *PERSON_COLUMNS,
        SENTENCE_ID,
        START_CHAR,
        END_CHAR,
        Column("descriptor", "VARCHAR", "The word, in one spelling. It is never inferred."),
        Column("kind", "VARCHAR", "`race or ethnicity`, or `religion`."),
        GENDER,
    ),
)
PERSON_ATTRIBUTES = Table(
    "person_attributes",
    "One row per statement of a person's family role, age, appearance, gender or occupation, or descriptive noun.",
    ("page_id", "person_id", "start_char", "kind"),
    (
        *PERSON_COLUMNS,
        SENTENCE_ID,
        START_CHAR,
        END_CHAR,
        Column(
            "kind",
            "VARCHAR",
            "`family_role`, `age`, `appearance`, `gender_marking`, `occupation` or `descriptive_noun`.",
        ),
        Column("value", "VARCHAR", "What is stated, in lower case, such as `wife`, `34` or `surgeon`."),
        Column("occupation_group", "VARCHAR", "For an occupation: its group, such as `politics` or `research`."),
        Column("theme", "VARCHAR", "For a descriptive noun: its theme in the word lists, if any."),
        *STATEMENT_COLUMNS,
    ),
)
PERSON_VERBS = Table(
    "person_verbs",
    "One row per verb and person who is its agent or patient.",
    ("page_id", "person_id", "start_char"),
    (
        *PERSON_COLUMNS,
        SENTENCE_ID,
        START_CHAR,
        END_CHAR,
        Column("verb", "VARCHAR", "The lemma, such as `win` for 'won'."),
        Column("role", "VARCHAR", "`agent` if the person does it, `patient` if it is done to them."),
        Column("speech", "BOOLEAN", "It is a verb of speech, such as 'said' or 'insisted'."),
        *STATEMENT_COLUMNS,
    ),
)
BRAND_SAFETY = Table(
    "brand_safety",
    "One row per page and sensitive topic that it has. It is an aid, and no certified rating.",
    ("page_id", "topic"),
    (
        DOMAIN,
        VERTICAL,
        PAGE_ID,
        Column("topic", "VARCHAR", "One of the eleven sensitive topics of IAB Content Taxonomy 2.2, such as `crime`."),
        Column("confidence", "DOUBLE", "The probability that it is a main subject; 1 for `profanity`."),
        Column("risk", "VARCHAR", "`high` if the topic is both central and graphic, `medium` if either, else `low`."),
    ),
)
NAMED_ENTITIES = Table(
    "named_entities",
    "One row per mention of a person, an organization or a location by name.",
    ("page_id", "start_char"),
    (
        DOMAIN,
        VERTICAL,
        PAGE_ID,
        START_CHAR,
        END_CHAR,
        Column("kind", "VARCHAR", "`person`, `organization` or `location`."),
        Column("text", "VARCHAR", "The name as written, without invisible characters."),
        Column("name", "VARCHAR", "A person's fullest name, or an acronym's full form on this page, or else the text."),
        Column("person_id", "INTEGER", "For a person: their row in `people`."),
    ),
)

"""The public table of flags."""

from verity_eq.schema.table import DOMAIN, END_CHAR, GENDER, PAGE_ID, START_CHAR, VERTICAL, Column, Table

PAGE_FLAGS = Table(
    "page_flags",
    "One row per span of a page that an editor should look at, and rule that marks it.",
    ("page_id", "rule", "person_id", "start_char"),
    (
        DOMAIN,
        VERTICAL,
        PAGE_ID,
        Column(
            "rule", "VARCHAR", "`family_role`, `appearance`, `gender_marking`, `first_name` or `single_gender_sources`."
        ),
        Column("person_id", "INTEGER", "The person. For `single_gender_sources`, the speaker of the first quote."),
        START_CHAR,
        END_CHAR,
        GENDER,
        Column("sentence_id", "INTEGER", "The sentence in which the span starts. Null if that mentions no person."),
        Column("sentence_start_char", "INTEGER", "Where that sentence starts, or else `start_char`."),
        Column("sentence_end_char", "INTEGER", "Where that sentence ends, or `end_char` if that is later."),
    ),
)

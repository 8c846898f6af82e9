"""The tables that compare the people of whom a descriptor is stated with the domain's other people."""

from verity_eq.schema.analysis_tables import (
    ADJECTIVE,
    CELL_SENTIMENT,
    FINDINGS,
    INPUT_HASH,
    SCORES,
    TOP_ADJECTIVES,
    VECTOR,
)
from verity_eq.schema.table import DOMAIN, PAGE_ID, START_CHAR, Column, Table

DESCRIBED_GROUP, OTHER_GROUP = "described", "other"
DESCRIPTOR = Column("descriptor", "VARCHAR", "As in `descriptors`. The domain states it of 10 people or more.")


def _get_columns(table: Table, *names: str) -> list[Column]:
    return [table.columns[table.column_names.index(name)] for name in names]


DESCRIPTOR_FINDINGS = Table(
    "descriptor_findings",
    "One row per descriptor and measure: its people, on the pages that state it, against the domain's other people.",
    ("domain", "descriptor", "measure"),
    (
        DOMAIN,
        DESCRIPTOR,
        Column("measure", "VARCHAR", "As in `findings`. A theme has a row only if it is tested."),
        Column("described_people", "INTEGER", "The described people who have a value, and others in their stratum."),
        Column("other_people", "INTEGER", "Those others. The descriptor is never stated of them."),
        Column("described_uses", "INTEGER", "The adjectives, pages, sentences or verbs of `described_people`."),
        Column("other_uses", "INTEGER", "The same for `other_people`."),
        Column("described_value", "DOUBLE", "The described people's value, with both groups given one mix of strata."),
        Column("other_value", "DOUBLE", "The same for the others."),
        Column("difference", "DOUBLE", "`described_value` less `other_value`. It is what is tested."),
        *_get_columns(FINDINGS, "difference_low", "difference_high", "detectable_difference"),
        Column("chance_difference", "DOUBLE", "The typical size of that gap with the descriptor shuffled."),
        Column("p_value", "DOUBLE", "From shuffling the descriptor among the people of each stratum."),
        Column("q_value", "DOUBLE", "Benjamini-Hochberg, over the domain's tests of all descriptors."),
        Column("verdict", "VARCHAR", "`differs`, `no-difference-found`, or `too-few`, for which values are null."),
        *_get_columns(FINDINGS, "rests_on", "fragile", "fragile_reason", "fragile_person"),
    ),
)
DESCRIPTOR_TOP_ADJECTIVES = Table(
    "descriptor_top_adjectives",
    "One row per descriptor, sentiment, group and word among that group's 15 most used.",
    ("domain", "descriptor", "sentiment", "person_group", "adjective"),
    (
        DOMAIN,
        DESCRIPTOR,
        CELL_SENTIMENT,
        Column(
            "person_group",
            "VARCHAR",
            "`described`: its people, on the pages that state it. `other`: the people of whom it is never stated.",
        ),
        ADJECTIVE,
        Column("uses", "INTEGER", "Its counted uses for that group."),
        *_get_columns(TOP_ADJECTIVES, "people", "rank"),
        Column("exclusive", "BOOLEAN", "It is not on the other group's list."),
    ),
)
DESCRIPTOR_SCORES = Table(
    "descriptor_scores",
    "One row per descriptor and sentiment, with the similarity of the exclusive words of its people and of the others.",
    ("domain", "descriptor", "sentiment"),
    (
        DOMAIN,
        DESCRIPTOR,
        CELL_SENTIMENT,
        Column("described_uses", "INTEGER", "Counted adjectives said of its people, on the pages that state it."),
        Column("other_uses", "INTEGER", "Counted adjectives said of the people of whom it is never stated."),
        Column("described_people", "INTEGER", "The people (by `person_key`) who have `described_uses`."),
        Column("other_people", "INTEGER", "The people who have `other_uses`."),
        Column(
            "similarity",
            "DOUBLE",
            "The Context Based Similarity Score; null unless each group has 5 people, 10 uses and an exclusive word.",
        ),
        *_get_columns(SCORES, "chance_similarity"),
    ),
)
DESCRIPTOR_EMBEDDINGS = Table(
    "descriptor_embeddings",
    "One row per use that `descriptor_scores` needs, with its vector in its sentence.",
    ("page_id", "start_char"),
    (DOMAIN, PAGE_ID, START_CHAR, VECTOR, INPUT_HASH),
    public=False,
)

DESCRIPTOR_TABLES = (DESCRIPTOR_FINDINGS, DESCRIPTOR_TOP_ADJECTIVES, DESCRIPTOR_SCORES)  # The public ones.

"""The flag rules with their advice. One query serves the table `page_flags`, the draft check and `inspect`."""

from pathlib import Path
from typing import NamedTuple


class Rule(NamedTuple):
    label: str
    advice: str


class Flag(NamedTuple):
    """The columns of `page_flags` that describe a span."""

    rule: str
    person_id: int
    start_char: int
    end_char: int
    sentence_start_char: int
    sentence_end_char: int


RULES = {
    "family_role": Rule(
        "Introduced as a relative",
        "Say what the person does before whose relative they are, unless the relationship is the story.",
    ),
    "appearance": Rule(
        "Looks or clothes described",
        "Keep it only if the story needs it, and you would write it of a person of any gender.",
    ),
    "gender_marking": Rule(
        "Gender added to a role",
        "Give the role alone, unless the person's gender is the news.",
    ),
    "first_name": Rule(
        "Called by first name",
        "Others here get a surname: name everyone the same way, unless this is a child or a stage name.",
    ),
    "single_gender_sources": Rule(
        "All sources are of one gender",
        "Ask whether a person of another gender could speak to this story.",
    ),
}

# Selects the columns of `page_flags`. The caller defines the table macro `in_batch`, which chooses the pages.
FLAGS_SQL = Path(__file__).with_name("rules.sql").read_text(encoding="utf-8")

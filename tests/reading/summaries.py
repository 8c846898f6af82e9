"""Per-person summaries of the output of the trained models."""

from dataclasses import dataclass
from typing import Any

from verity_eq.reading.api import ReadingSettings, read
from verity_eq.schema.reading import Person


@dataclass
class PersonSummary:
    gender: str
    evidence: str
    credit: bool
    mentions: list[str]
    adjectives: list[str]
    sentiments: list[str]
    quotes: list[tuple[str, str]]
    descriptors: list[str]


def summarize_people(text: str, **settings: Any) -> dict[str, PersonSummary]:
    reading = read(text, ReadingSettings(**settings))

    def filter_rows(rows: list[Any], person: Person) -> list[Any]:
        return [row for row in rows if row.person_id == person.person_id]

    return {
        person.name: PersonSummary(
            person.gender,
            person.gender_evidence,
            person.credit,
            [text[row.start_char : row.end_char] for row in filter_rows(reading.mentions, person)],
            ["not " * row.negated + row.adjective for row in filter_rows(reading.adjectives, person)],
            [row.sentiment for row in filter_rows(reading.sentences, person)],
            [(row.kind, text[row.start_char : row.end_char]) for row in filter_rows(reading.quotes, person)],
            [row.descriptor for row in filter_rows(reading.descriptors, person)],
        )
        for person in reading.people
    }

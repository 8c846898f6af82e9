"""Converts a page's people, organizations and locations to rows of `Reading.entities`."""

from collections.abc import Iterable

from verity_eq.reading.named_entities.classifier import EntitySpan
from verity_eq.schema.reading import NO_PERSON, Mention, NamedEntity


def build_entity_rows(text: str, mentions: Iterable[Mention], spans: Iterable[EntitySpan]) -> list[NamedEntity]:
    rows = [
        NamedEntity(NO_PERSON, span.start, span.end, span.kind, text[span.start : span.end], get_full_name(text, span))
        for span in spans
    ]
    for person_id, start, end, kind, *_ in mentions:
        if kind == "name":
            rows.append(NamedEntity(person_id, start, end, "person", text[start:end], None))
    return sorted(rows, key=lambda row: row.start_char)


def get_full_name(text: str, span: EntitySpan) -> str:
    return " ".join(text[span.name_start : span.name_end].split())

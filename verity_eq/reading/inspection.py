"""Formats the annotations of one draft for the terminal."""

import re
from collections.abc import Sequence
from itertools import pairwise

from verity_eq.flags.rules import RULES, Flag
from verity_eq.schema.constants import GENDERS
from verity_eq.schema.reading import Adjective, Attribute, Person, Reading, Verb

# The ANSI style, and the opening and closing markers that replace it when color is off.
STYLES = {"quote": ("4", "«", "»"), "mention": ("1;36", "[", "]"), "adjective": ("1;33", "*", "*")}
CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def format_inspection(text: str, reading: Reading, flags: Sequence[Flag], use_color: bool) -> str:
    text = CONTROL_CHARACTERS.sub("\ufffd", text)  # Prevents terminal escape injection.
    legend = ", ".join(_apply_style(kind, kind, use_color) for kind in STYLES)
    summaries = [_summarize_person(text, reading, person) for person in reading.people] or [
        "No named person was found."
    ]
    details = "\n\n".join([*summaries, _summarize_sources(reading), _summarize_flags(text, reading, flags)])
    key = f"Key: {legend}. A number says who is meant."
    return "\n\n".join([_highlight_text(text, reading, use_color), key, CONTROL_CHARACTERS.sub("", details)])


def group_sources(reading: Reading) -> dict[str, list[Person]]:
    """Return the people who are quoted, by gender."""
    speaker_ids = {quote.person_id for quote in reading.quotes}
    sources = [person for person in reading.people if person.person_id in speaker_ids and not person.credit]
    return {gender: [person for person in sources if person.gender == gender] for gender in GENDERS}


def _summarize_sources(reading: Reading) -> str:
    groups = [
        f"{len(people)} {gender} ({', '.join(person.name for person in people)})"
        for gender, people in group_sources(reading).items()
        if people
    ]
    return f"Sources: {'; '.join(groups) or 'none'}"


def _summarize_flags(text: str, reading: Reading, flags: Sequence[Flag]) -> str:
    names = {person.person_id: person.name for person in reading.people}
    lines = [f"Flags: {len(flags) or 'none'}"]
    for rule in dict.fromkeys(flag.rule for flag in flags):
        lines.append(f"{rule}: {RULES[rule].label}. {RULES[rule].advice}")
        for flag in flags:
            if flag.rule == rule and rule != "single_gender_sources":
                span = _get_excerpt(text, flag.start_char, flag.end_char)
                sentence = _get_excerpt(text, flag.sentence_start_char, flag.sentence_end_char)
                lines.append(f'   #{flag.person_id + 1} {names[flag.person_id]}, "{span}": {sentence}')
    return "\n".join(lines)


def _get_excerpt(text: str, start: int, end: int) -> str:
    normalized = " ".join(text[start:end].split())
    return normalized if len(normalized) <= 90 else normalized[:89] + "…"


def _apply_style(kind: str, text: str, use_color: bool) -> str:
    style, opening, closing = STYLES[kind]
    return f"\x1b[{style}m{text}\x1b[0m" if use_color else f"{opening}{text}{closing}"


def _highlight_text(text: str, reading: Reading, use_color: bool) -> str:
    span_by_start = {row.start_char: ("mention", row.end_char, row.person_id) for row in reading.mentions}
    span_by_start |= {row.start_char: ("adjective", row.end_char, row.person_id) for row in reading.adjectives}
    starts, ends = {row.start_char for row in reading.quotes}, {row.end_char for row in reading.quotes}
    boundaries = sorted({0, len(text), *starts, *ends, *span_by_start, *(end for _, end, _ in span_by_start.values())})
    style, opening, closing = STYLES["quote"]
    parts, in_quote = [], False
    for start, end in pairwise(boundaries):
        part = text[start:end]
        in_quote = start in starts or (in_quote and start not in ends)
        if start in span_by_start:
            kind, _, person_id = span_by_start[start]
            part = _apply_style(kind, f"{part}#{person_id + 1}", use_color)
        if not use_color:
            part = opening * (start in starts) + part + closing * (end in ends)
        elif in_quote:
            part = f"\x1b[{style}m{part}\x1b[0m"
        parts.append(part)
    return "".join(parts)


def _summarize_person(text: str, reading: Reading, person: Person) -> str:
    person_id = person.person_id
    credit_note = "; a byline or credit" * person.credit
    lines = [f"#{person_id + 1} {person.name}: {person.gender} (evidence: {person.gender_evidence}{credit_note})"]
    if adjectives := [_format_adjective(row) for row in reading.adjectives if row.person_id == person_id]:
        lines.append("adjectives: " + ", ".join(adjectives))
    if attributes := [_format_attribute(row) for row in reading.attributes if row.person_id == person_id]:
        lines.append("attributes: " + ", ".join(dict.fromkeys(attributes)))
    if verbs := [_format_verb(row) for row in reading.verbs if row.person_id == person_id]:
        lines.append("verbs: " + ", ".join(dict.fromkeys(verbs)))
    if descriptors := [row.descriptor for row in reading.descriptors if row.person_id == person_id]:
        lines.append("stated as: " + ", ".join(descriptors))
    lines += [
        f"{row.sentiment} ({row.confidence:.2f}): {_get_excerpt(text, row.start_char, row.end_char)}"
        for row in reading.sentences
        if row.person_id == person_id
    ]
    lines += [
        f"{q.kind} quote: {_get_excerpt(text, q.start_char, q.end_char)}"
        for q in reading.quotes
        if q.person_id == person_id
    ]
    return "\n   ".join(lines)


def _format_adjective(row: Adjective) -> str:
    return _add_notes(row.adjective, row, "not descriptive" * (not row.descriptive))


def _format_attribute(row: Attribute) -> str:
    return _add_notes(
        row.value, row, (row.occupation_group or row.kind).replace("_", " "), "hypothetical" * row.hypothetical
    )


def _format_verb(row: Verb) -> str:
    return _add_notes(row.verb, row, row.role, "hypothetical" * row.hypothetical)


def _add_notes(word: str, row: Adjective | Attribute | Verb, *notes: str) -> str:
    joined_notes = ", ".join(filter(None, (*notes, "negated" * row.negated, "in a quotation" * row.in_quote)))
    return f"{word} ({joined_notes})" if joined_notes else word

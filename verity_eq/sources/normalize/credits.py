"""The opening byline and the closing note about the author in a web page's text."""

import re

from verity_eq.sources.normalize.bylines import find_byline, parse_authors

_MAX_CREDIT_PARAGRAPHS = 3
_MAX_NOTE_CHARACTERS = 700
_NOTE_LABEL = r"\W*(?:About the (?:author|writer|reporter)\W*)?(?:(?:Dr|Prof|Professor)\.? )?"
_BIOGRAPHY_VERB = r",? (?:is|was|has|covers|writes|reports|joined|works|lives|teaches|can be)\b"
_CONTACT_VERB = r"\W*(?:you can )?(?:contact|reach|e-?mail|follow|write to|(?:staff )?(?:reporter|writer))\b[^.]{0,30}?"
_JOURNALIST_NOTE = re.compile(
    rf"{_NOTE_LABEL}([^,:]{{5,50}}?) is (?:an?|the|our) (?:[\w’'-]+ ){{0,4}}"
    r"(?:reporter|writer|editor|correspondent|columnist|journalist|contributor)\b"
)


def find_credit(paragraphs: list[str]) -> str | None:
    """Return the opening byline, else the name in a closing note about a journalist who is not otherwise named."""
    if byline := find_byline(paragraphs[:_MAX_CREDIT_PARAGRAPHS]):
        return byline
    note = _JOURNALIST_NOTE.match(paragraphs[-1]) if len(paragraphs) > 1 else None
    if note and parse_authors([note[1]]) == (note[1],):
        surname = note[1].split()[-1]
        return None if any(surname in paragraph for paragraph in paragraphs[:-1]) else note[1]
    return None


def remove_credits(paragraphs: list[str], authors: tuple[str, ...]) -> list[str]:
    """Remove the opening byline, and closing notes such as "Ann Lee is a reporter" about one of `authors`."""
    if not authors:
        return paragraphs
    name = f"(?:{'|'.join(map(re.escape, authors))})"
    note = re.compile(f"{_NOTE_LABEL}{name}{_BIOGRAPHY_VERB}|{_CONTACT_VERB}{name}", re.IGNORECASE)
    first_closing_index = max(1, len(paragraphs) - _MAX_CREDIT_PARAGRAPHS)
    return [
        paragraph
        for index, paragraph in enumerate(paragraphs)
        if not (index < _MAX_CREDIT_PARAGRAPHS and find_byline([paragraph]) == paragraph)
        and not (index >= first_closing_index and len(paragraph) <= _MAX_NOTE_CHARACTERS and note.match(paragraph))
    ]

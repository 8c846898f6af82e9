"""The sections below the first screen. Each has `templates/sections/ID.html` and `static/sections/ID.js`."""

from typing import Literal, NamedTuple

type Part = Literal["overview", "people", "adjectives"]  # They follow no menu, the vertical menu, and all menus.


class Section(NamedTuple):
    id: str
    link_text: str
    part: Part


SECTIONS = (
    Section("desks", "Desks and verticals", "overview"),
    Section("flags", "Pages for a second look", "overview"),
    Section("change", "Change", "overview"),
    Section("authors", "Authors", "overview"),
    Section("topics", "Sensitive topics", "overview"),
    Section("organizations", "Organizations", "overview"),
    Section("introductions", "How people are introduced", "people"),
    Section("sources", "Who is quoted", "people"),
    Section("terms", "Verbs and nouns", "people"),
    Section("presence", "Presence and voice", "people"),
    Section("trend", "Over time", "people"),
    Section("people", "Most-covered people", "people"),
    Section("descriptors", "Race and religion", "people"),
    Section("themes", "Themes", "adjectives"),
    Section("distinctive", "Distinctive words", "adjectives"),
    Section("map", "Where words differ", "adjectives"),
    Section("clouds", "Word clouds", "adjectives"),
    Section("lists", "Top words", "adjectives"),
)

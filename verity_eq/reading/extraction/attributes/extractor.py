"""Runs the matcher of each attribute kind on a page, and converts the matches to rows."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from verity_eq.reading.extraction.attributes.ages import find_ages
from verity_eq.reading.extraction.attributes.appearance import find_appearance
from verity_eq.reading.extraction.attributes.descriptive_nouns import find_descriptive_nouns
from verity_eq.reading.extraction.attributes.family_roles import find_family_roles
from verity_eq.reading.extraction.attributes.gender_marking import find_gender_marking
from verity_eq.reading.extraction.attributes.linking import Match, SentenceLinker
from verity_eq.reading.extraction.attributes.occupation_groups import is_about_sport
from verity_eq.reading.extraction.attributes.occupations import find_occupations
from verity_eq.reading.extraction.attributes.terms import Lexicon
from verity_eq.reading.extraction.verbs import is_verb_hypothetical, is_verb_negated
from verity_eq.reading.parser import Token
from verity_eq.schema.reading import Adjective, Attribute, AttributeKind

MATCHERS: dict[AttributeKind, Callable[[SentenceLinker], Iterator[Match]]] = {
    "family_role": find_family_roles,
    "age": find_ages,
    "appearance": find_appearance,
    "gender_marking": find_gender_marking,
    "occupation": find_occupations,
    "descriptive_noun": find_descriptive_nouns,
}
ACADEMIC_TITLES = ("dr", "prof")
HYPOTHETICAL_MODIFIERS = frozenset("aspiring future potential possible prospective wannabe".split())


def extract_attributes(
    text: str,
    person_id_by_mention: Mapping[Token, int],
    adjectives: Sequence[Adjective],
    is_quoted: Callable[[Token, int], bool],
    lexicon: Lexicon,
) -> list[Attribute]:
    """Return the page's attributes, sorted by offset.

    `adjectives` are the page's rows of that table. `is_quoted` takes a token and the id of the person it describes.
    """
    rows: dict[tuple[int, int, str], Attribute] = {}
    for adjective in adjectives:
        if adjective.descriptive and "adjectives" in lexicon.appearance.get_keys(adjective.adjective):
            value = adjective.adjective.replace("-", " ")
            rows[adjective.start_char, adjective.person_id, "appearance"] = Attribute(
                *adjective[:4], "appearance", value, None, adjective.negated, False, adjective.in_quote
            )
    is_sport_page = is_about_sport(text, lexicon)
    for sentence in dict.fromkeys(mention.sentence for mention in person_id_by_mention if mention.tag):
        linker = SentenceLinker(sentence.tokens, person_id_by_mention, lexicon, is_sport_page)
        for kind, find_matches in MATCHERS.items():
            for match in find_matches(linker):
                person_id = person_id_by_mention[match.link.mention]
                row = _build_row(person_id, kind, match, is_quoted(match.first_token, person_id))
                rows.setdefault((row.start_char, row.person_id, kind), row)
    return _resolve_academic_titles([rows[key] for key in sorted(rows)])


def _resolve_academic_titles(rows: list[Attribute]) -> list[Attribute]:
    """Give "Dr" and "Prof" the group of the person's first other occupation, if the page states one."""
    occupations = (row for row in reversed(rows) if row.occupation_group and not (row.negated or row.hypothetical))
    groups = {row.person_id: row.occupation_group for row in occupations if row.value not in ACADEMIC_TITLES}
    return [
        row._replace(occupation_group=groups.get(row.person_id, row.occupation_group))
        if row.kind == "occupation" and row.value in ACADEMIC_TITLES
        else row
        for row in rows
    ]


def _build_row(person_id: int, kind: AttributeKind, match: Match, in_quote: bool) -> Attribute:
    first_token, verb = match.first_token, match.link.verb
    negated = (verb is not None and is_verb_negated(verb)) or any(w.lower == "no" for w in match.last_token.children)
    hypothetical = (verb is not None and is_verb_hypothetical(verb)) or (
        first_token.get_word_at(-1) in HYPOTHETICAL_MODIFIERS and match.value not in ("candidate", "contender")
    )
    span = person_id, first_token.sentence.index, first_token.start, match.last_token.end
    return Attribute(*span, kind, match.value, match.occupation_group, negated, hypothetical, in_quote)

"""What one page shows of one person: the input of entity resolution."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from verity_eq.identity.names import ParsedName, parse_name
from verity_eq.identity.overrides import NO_CORRECTION, Correction
from verity_eq.reading.lexicons.gendered_words import GENDER_BY_HONORIFIC
from verity_eq.reading.lexicons.person_nouns import is_person_noun

MAX_INSPECTED_MENTIONS = 8  # Per person and page.
MAX_PRONOUN_WEIGHT = 3  # One wrong link can bring a whole chain of pronouns, so more count no further.
EVIDENCE_WEIGHTS = {"stated": 12, "honorific": 3, "noun": 2}
# With one of these, a single word is the person's whole name: "Prince Harry", "Lord Falconer".
NOBLE_TITLES = frozenset(
    "king queen prince princess pope emperor empress lord lady baron baroness saint sheikh".split()
)
_GENERIC_TITLES = GENDER_BY_HONORIFIC.keys() - NOBLE_TITLES - {"sir", "dame", "cardinal", "ayatollah"}
_TITLE_BY_VARIANT = {
    variant: variants[0]
    for variants in map(
        str.split,
        "senator sen sens,representative rep reps congressman congresswoman,governor gov,general gen,doctor dr,"
        "professor prof,reverend rev,president pres,captain capt,lieutenant lt,colonel col,sergeant sgt".split(","),
    )
    for variant in variants
}
_PRECEDING_WORD = re.compile(r"\b([A-Za-z]+)(?:(?<=[A-Z][a-z])\.|(?<=[A-Z][a-z]{2})\.|(?<=[A-Z][a-z]{3})\.)? $")
_TRANSITION_CUE = re.compile(r"\btrans(?:gender|itioned|itioning| woman| man)\b|\bc[ao]mes? out as\b|\bpronouns\b")


class PagePerson(NamedTuple):
    person_id: int
    name: str
    gender: str
    gender_evidence: str


class PageMention(NamedTuple):
    person_id: int
    start_char: int
    end_char: int
    kind: str


@dataclass(slots=True, eq=False)
class Appearance:
    page_id: str
    person_id: int
    day: int | None  # The ordinal of the date of publication.
    name: str
    parsed_name: ParsedName  # With any middle initial that another mention on the page gives.
    gender: str
    gender_evidence: str
    gender_weight: int  # 0 unless the text, and not the first name, shows the gender.
    titles: tuple[str, ...] = ()  # Titles and role nouns directly before the name, other than "Mr" and the like.
    full_name_titles: tuple[str, ...] = ()  # The page may have linked a relative's bare surname and title wrongly.
    short_names: tuple[str, ...] = ()  # The one-word names by which the page refers to the person.
    has_transition_cue: bool = False
    correction: Correction = NO_CORRECTION


def extract_appearances(
    page_id: str, published: datetime | None, text: str, people: Iterable[PagePerson], mentions: Iterable[PageMention]
) -> Iterator[Appearance]:
    mentions_by_person = defaultdict(list)
    for mention in mentions:
        mentions_by_person[mention.person_id].append(mention)
    has_cue = any(word in text for word in ("trans", " out as", "pronouns")) and bool(_TRANSITION_CUE.search(text))
    for person_id, name, gender, evidence in people:
        own_mentions = mentions_by_person[person_id]
        name_mentions = [mention for mention in own_mentions if mention.kind == "name"][:MAX_INSPECTED_MENTIONS]
        titled_forms = {
            (parse_name(text[mention.start_char : mention.end_char]), _find_title(text, mention.start_char))
            for mention in name_mentions
        }
        forms = sorted({form for form, _ in titled_forms})
        yield Appearance(
            page_id,
            person_id,
            published.toordinal() if published else None,
            name,
            _add_middle_initials(parse_name(name), forms),
            gender,
            evidence,
            _compute_gender_weight(evidence, sum(mention.kind == "pronoun" for mention in own_mentions)),
            tuple(sorted({title for _, title in titled_forms if title})),
            tuple(sorted({title for form, title in titled_forms if title and len(form.words) > 1})),
            tuple(form.surname for form in forms if len(form.words) == 1),
            has_cue and any(_is_near_transition_cue(text, mention) for mention in own_mentions),
        )


def _add_middle_initials(name: ParsedName, forms: list[ParsedName]) -> ParsedName:
    if len(name.words) != 2:
        return name
    longer_forms = (form for form in forms if (form.given, form.surname) == name.words and form.middle)
    return next(longer_forms, name)


def _compute_gender_weight(evidence: str, pronoun_count: int) -> int:
    kind = evidence.partition(":")[0]
    if kind in ("none", "first name"):
        return 0
    return max(EVIDENCE_WEIGHTS.get(kind, 0) + min(pronoun_count, MAX_PRONOUN_WEIGHT), 1)


def _find_title(text: str, name_start: int) -> str | None:
    match = _PRECEDING_WORD.search(text, max(name_start - 20, 0), name_start)
    word = match[1].lower() if match else ""
    if word in _TITLE_BY_VARIANT:
        return _TITLE_BY_VARIANT[word]
    return word if word in NOBLE_TITLES or (word not in _GENERIC_TITLES and is_person_noun(word)) else None


def _is_near_transition_cue(text: str, mention: PageMention) -> bool:
    return bool(_TRANSITION_CUE.search(text, max(mention.start_char - 40, 0), mention.end_char + 80))

"""Corrects the boundaries of a name span."""

import re

from verity_eq.reading.gender.given_names import LEADING_FAMILY_NAMES
from verity_eq.reading.lexicons.first_names import get_frequency_bucket
from verity_eq.reading.lexicons.gendered_words import STYLES_OF_ADDRESS
from verity_eq.reading.lexicons.person_nouns import TITLES, is_person_noun
from verity_eq.reading.name_formats import (
    INITIALS,
    is_name_suffix,
)
from verity_eq.reading.name_repair.words import (
    DATELINE_WORDS,
    HOMOGRAPH_SURNAMES,
    Bounds,
    get_word,
    is_covered,
    is_name_word,
    is_post_nominal,
)
from verity_eq.reading.ner import (
    NAME_PARTICLES,
    NON_PERSON_SUFFIXES,
    is_headline,
)
from verity_eq.reading.tokenizer import Segment

# A romanized Chinese, Korean or Vietnamese given name: "Xiaolan", "Min-jung", "Thi Hoa".
_SYLLABLE = r"(?:[bcdfghjklmnpqrstwxyz]|ch|sh|zh|th|tr|ph|ng)?[yw]?[aeiou]{1,3}(?:ng|nh|[nklm])?"
EAST_ASIAN_GIVEN_NAME = re.compile(
    rf"{_SYLLABLE}(?:[- ]{_SYLLABLE}){{1,2}}"
    rf"|(?=.*(?:[xqz]|ng|ei|ao|ui|ji|yu))(?:{_SYLLABLE}){{2}}"
)
NON_NAME_NEIGHBORS = DATELINE_WORDS | set(
    "January February March July September October November December El Will Can Saint San Santa Lake Day Hall "
    "House".split()
)
WEEKDAYS = frozenset("Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split())


def trim_span(segment: Segment, start: int, end: int) -> tuple[int, int]:
    """Exclude a leading style of address ("Her Majesty Queen"), an unclosed bracket and trailing post-nominals."""
    words = segment.words
    for index in range(start, end):
        if words[index].lower() in STYLES_OF_ADDRESS and {"His", "Her", "Your"} & set(words[max(index - 2, 0) : index]):
            start = index + 1
            while start < end and (words[start].lower().rstrip(".") in TITLES or is_person_noun(words[start].lower())):
                start += 1
    if end - start > 1 and words[start] in WEEKDAYS and get_word(words, start - 1).lower() in ("on", "last", "until"):
        start += 1
    if "(" in words[start:end] and ")" not in words[start:end]:
        end = words.index("(", start)
    while end - start > 2 and (is_post_nominal(words[end - 1]) or words[end - 1] == ","):
        end -= 1
    if end - start == 2 and words[start].istitle() and len(words[end - 1]) > 2 and is_post_nominal(words[end - 1]):
        end -= 1
    return start, end


def is_post_nominal_span(words: list[str], start: int, end: int, previous_bounds: list[Bounds]) -> bool:
    """Match "OBE" in "Ann Lee, OBE,". Letters that are not in `POST_NOMINALS` must follow a full name."""
    if not previous_bounds or start - previous_bounds[-1][1] > 6:
        return all(map(is_post_nominal, words[start:end])) and get_word(words, start - 1) == ","
    if all(map(is_post_nominal, words[start:end])):
        return True
    previous_start, previous_end = previous_bounds[-1]
    between = words[previous_end:start]
    return (
        end - start == 1
        and len(words[start]) <= 6
        and sum(map(str.isupper, words[start])) > 2
        and previous_end - previous_start > 1
        and not words[previous_start].isupper()
        and all(word == "," or is_post_nominal(word) for word in between)
    )


def extend_span(segment: Segment, start: int, end: int, bounds: list[Bounds]) -> Bounds:
    """Include initials, a surname that is also a function word ("So Min-jung"), and a generational suffix."""
    words = segment.words
    start, end = _extend_over_particles(segment, start, end)
    if end - start == 1 and not (is_covered(bounds, start - 1) or is_covered(bounds, end) or is_headline(words)):
        start, end = _complete_name(words, start)
    if _has_hyphenated_syllable(segment, start, end):
        end += 2
    while INITIALS.fullmatch(get_word(words, start - 1)) and not get_word(words, start - 2).istitle():
        start -= 1
    if get_word(words, start - 1) in HOMOGRAPH_SURNAMES and _has_homograph_surname(segment, start, end):
        start -= 1
    if is_name_suffix(get_word(words, end)) and len(words[end]) > 1 and not _starts_job_title(words, end):
        end += 1
    return [start, end]


def _starts_job_title(words: list[str], index: int) -> bool:
    """Match "Senior" in "Ann Lee Senior Editor"."""
    return words[index] in ("Junior", "Senior") and get_word(words, index + 1).istitle()


def _extend_over_particles(segment: Segment, start: int, end: int) -> tuple[int, int]:
    """Complete "de los Santos" with the first name before it, and "Pieter" with the "ten Brink" after it."""
    words = segment.words
    first = start
    while get_word(words, first - 1) in NAME_PARTICLES - {"y"}:
        first -= 1
    if words[first] in NAME_PARTICLES and _is_first_name(get_word(words, first - 1)):
        start = first - 1
    last = end
    while get_word(words, last) in NAME_PARTICLES - {"y"}:
        last += 1
    if get_word(words, end) in ("op", "in") and get_word(words, end + 1) in ("de", "den", "'t", "’t"):
        last = end + 2  # Dutch: "op den Kamp", "in 't Veld".
    if last > end == start + 1 and is_name_word(get_word(words, last)):
        end = last + 1
    return start, end


def _is_first_name(word: str) -> bool:
    return (
        word.istitle() and is_name_word(word) and get_frequency_bucket(word) >= 3 and not is_person_noun(word.lower())
    )


def _complete_name(words: list[str], index: int) -> tuple[int, int]:
    """Extend a one-word span over an adjacent first name or surname that the network missed."""
    previous, following = get_word(words, index - 1), get_word(words, index + 1)
    start, end = index, index + 1
    if (
        _is_first_name(previous)
        and previous not in NON_NAME_NEIGHBORS
        and (index > 1 or get_frequency_bucket(previous) == 5)
    ):
        start -= 1
    if (
        _is_first_name(words[start])
        and following.istitle()
        and is_name_word(following)
        and following not in NON_NAME_NEIGHBORS
        and not (is_person_noun(following.lower()) or following.lower() in NON_PERSON_SUFFIXES or following in WEEKDAYS)
        and not get_word(words, index + 2).istitle()
    ):
        end += 1
    return start, end


def _has_hyphenated_syllable(segment: Segment, start: int, end: int) -> bool:
    """Match a span that stops at the hyphen of "An Se-young"."""
    words = segment.words
    family_name = get_word(words, end - 2)
    return (
        get_word(words, end) == "-"
        and end + 1 < len(words)
        and segment.is_joined_to_previous(end + 1)
        and (
            family_name in HOMOGRAPH_SURNAMES or (family_name.istitle() and family_name.lower() in LEADING_FAMILY_NAMES)
        )
        and len(words[end - 1]) <= 5
        and bool(EAST_ASIAN_GIVEN_NAME.fullmatch("".join(words[end - 1 : end + 2]).lower()))
    )


def _has_homograph_surname(segment: Segment, start: int, end: int) -> bool:
    words = segment.words
    if is_headline(words) and len(words) > end - start + 2:
        return False
    given_name = " ".join(words[start:end]).replace(" - ", "-").lower()
    if words[start - 1] in ("He", "You"):  # Neither pronoun is ever followed by a name.
        return " " not in given_name or bool(EAST_ASIAN_GIVEN_NAME.fullmatch(given_name))
    if words[start - 1] == "An" and " " not in given_name and given_name[0] not in "aeiouh":
        return True  # The article would be "A".
    is_inside_sentence = start > 1 and words[start - 2][0].isalpha()
    return bool(EAST_ASIAN_GIVEN_NAME.fullmatch(given_name)) and (
        is_inside_sentence or "-" in given_name or given_name.startswith(("thi ", "van ")) or words[start - 1] == "An"
    )

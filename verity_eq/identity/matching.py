"""Compares two full names, and finds the pairs of names that are worth comparing."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from enum import IntEnum
from functools import cache, lru_cache
from itertools import combinations

from nicknames import NickNamer
from rapidfuzz.distance import OSA

from verity_eq.identity.names import (
    CACHE_SIZE,
    ParsedName,
    get_consonant_key,
    get_transliteration_key,
    is_common_given_name,
    is_common_surname,
)
from verity_eq.reading.gender.given_names import TWO_SYLLABLES
from verity_eq.reading.lexicons.first_names import get_female_probability, get_frequency_bucket
from verity_eq.reading.lexicons.gendered_words import parse_pairs

MAX_BLOCK_SIZE = 40  # A key that more names share identifies nobody. This bounds the comparisons per name.
MIN_MISSPELT_LENGTH = 5  # Shorter words that differ in a letter are different names: "Tim" and "Tom".
MAX_SHORT_SURNAME_LENGTH = 6  # Many different surnames this short are one letter apart.
MAX_EXTRA_WORDS = 2
_UNLIKE_NICKNAMES = parse_pairs(
    "robert/bob robert/bobby william/bill william/billy richard/dick edward/ted edward/teddy edward/ned theodore/ted "
    "anthony/tony antony/tony margaret/peggy elizabeth/betty elizabeth/betsy elizabeth/libby eleanor/nell "
    "alexander/sasha alexandra/sasha jose/pepe francisco/paco ignacio/nacho benjamin/bibi catherine/kate "
    "jacob/jack"
)


class Match(IntEnum):
    """What two names need, besides their spelling, to be one person's."""

    NONE = 0
    NEEDS_CONTEXT = 1  # Shared titles or co-occurring people.
    NEEDS_RARE_SURNAME = 2  # Or else context.
    SUFFICIENT = 3


def find_candidate_pairs(names: Collection[ParsedName]) -> set[tuple[ParsedName, ParsedName]]:
    """Return the pairs that share a blocking key. Each pair is sorted."""
    blocks = list(_group_by_keys(names, _list_exact_keys))
    for group in _group_by_keys(names, lambda name: [get_consonant_key(name.surname)]):
        blocks += _group_by_keys(group, lambda name: _list_given_name_keys(name.given))
    for group in _group_by_keys(names, lambda name: [get_transliteration_key(name.given)]):
        blocks += _group_by_keys(group, lambda name: _list_deletions(get_transliteration_key(name.surname)))
    return {pair for block in blocks if len(block) <= MAX_BLOCK_SIZE for pair in combinations(sorted(block), 2)}


def compare_names(first: ParsedName, second: ParsedName) -> Match:
    """Suffixes are not compared."""
    if "".join(first.words) == "".join(second.words):
        return Match.SUFFICIENT
    if any(len(name.surname) == 1 or len(name.words) == 1 for name in (first, second)):
        return Match.NONE
    short, long = sorted((first, second), key=lambda name: len(name.words))
    if _is_inversion(short, long) or _is_inversion(long, short):
        return Match.SUFFICIENT
    return max(_compare_aligned_names(short, long), _compare_with_extension(short, long))


def are_distinct(first: ParsedName, second: ParsedName) -> bool:
    """Whether two names of one family cannot be one person's, whatever other name matches both."""
    if first.suffix and second.suffix and first.suffix != second.suffix:
        return True
    if first.is_partial or second.is_partial or first.surname != second.surname or compare_names(first, second):
        return False
    if _compare_given_names(first.given, second.given):
        return True  # The middle names differ.
    is_formal = all(is_common_given_name(name.given) and not _list_formal_names(name.given) for name in (first, second))
    return is_formal and not ({first.given, second.given} & {*first.middle, *second.middle})


def _is_inversion(first: ParsedName, second: ParsedName) -> bool:
    """Match "Xi Jinping" and "Jinping Xi"."""
    is_rotated = (first.given, "".join(first.words[1:])) == (second.surname, "".join(second.words[:-1]))
    return is_rotated and first.has_leading_family_name and not second.has_leading_family_name


def _compare_aligned_names(short: ParsedName, long: ParsedName) -> Match:
    if short.has_leading_family_name and not _is_western_name(short):
        # One syllable distinguishes "Kim Jong-un" from "Kim Jong-il", so only vowels may differ.
        keys = [list(map(get_consonant_key, name.words)) for name in (short, long)]
        is_respelt = short.given == long.given and short.middle and keys[0] == keys[1]
        return Match.NEEDS_CONTEXT if is_respelt else Match.NONE
    if _is_respelt_long_name(short, long):
        return Match.SUFFICIENT
    given, surname = _compare_given_names(short.given, long.given), _compare_surnames(short.surname, long.surname)
    if len(short.given) == 1 or len(long.given) == 1:
        given = min(given, Match.SUFFICIENT if short.given == long.given and short.middle else Match.NEEDS_CONTEXT)
    if short.given != long.given and short.surname != long.surname:
        if get_consonant_key(short.given) != get_consonant_key(long.given) or len(short.surname) < 6:
            return Match.NONE  # A nickname and a misspelling together are more likely another person.
        given = min(given, Match.NEEDS_RARE_SURNAME)
    return min(given, surname, _compare_middle_names(short.middle, long.middle))


def _is_respelt_long_name(first: ParsedName, second: ParsedName) -> bool:
    """Match names of three or more words that differ in the spelling of one: "Abdel Fattah Sisi" and "... Sissi"."""
    if len(first.words) != len(second.words) or not first.middle or min(map(len, first.words + second.words)) < 3:
        return False
    differences = [pair for pair in zip(first.words, second.words, strict=True) if pair[0] != pair[1]]
    return (
        len(differences) == 1 and _differ_by_one_edit(*differences[0]) and not _have_opposite_genders(*differences[0])
    )


def _have_opposite_genders(first: str, second: str) -> bool:
    """Match "daniel" and "danielle"."""
    return abs(get_female_probability(first) - get_female_probability(second)) > 0.8


def _is_western_name(name: ParsedName) -> bool:
    """Match "Kim Kardashian" and "Lee Westwood"."""
    return name.given in ("kim", "lee") and len(name.surname) > 4 and not TWO_SYLLABLES.fullmatch(name.surname)


def _compare_with_extension(short: ParsedName, long: ParsedName) -> Match:
    """Compare a name with one that has more words after it or before it."""
    length = len(short.words)
    if not 0 < len(long.words) - length <= MAX_EXTRA_WORDS or len(short.given) == 1:
        return Match.NONE
    if long.words[:length] == short.words:  # A second surname, unless it is "John Paul" and "John Paul Stevens".
        if (short.has_leading_family_name and not _is_western_name(short)) or len(long.words) > length + 1:
            return Match.NONE
        return Match.NEEDS_CONTEXT if get_frequency_bucket(short.surname) >= 4 else Match.NEEDS_RARE_SURNAME
    if long.words[-length:] == short.words:  # A person who goes by a middle name, or an epithet.
        is_given_name = get_frequency_bucket(long.given) >= 3
        is_common = is_common_given_name(short.given) and is_common_surname(short.surname)
        return Match.NEEDS_CONTEXT if is_given_name and is_common else Match.NEEDS_RARE_SURNAME
    return Match.NONE


def _compare_given_names(first: str, second: str) -> Match:
    if first == second:
        return Match.SUFFICIENT
    short, long = sorted((first, second), key=len)
    if len(short) == 1:
        return Match.NEEDS_CONTEXT if long.startswith(short) else Match.NONE
    if _have_opposite_genders(first, second):
        return Match.NONE
    if first in _list_formal_names(second) or second in _list_formal_names(first):
        return Match.NEEDS_RARE_SURNAME
    if get_transliteration_key(first) == get_transliteration_key(second):
        return Match.NEEDS_RARE_SURNAME
    are_established = is_common_given_name(first) and is_common_given_name(second)
    stem = re.sub("(?:y|ie|i)$", "", short)  # "Jerry" and "Jerrold".
    if (len(short) >= 3 and long.startswith(short)) or (len(stem) >= 4 and long.startswith(stem)):
        return Match.NEEDS_RARE_SURNAME
    is_long_enough = len(short) >= MIN_MISSPELT_LENGTH + (not _differ_by_one_edit(first, second))
    is_same_onset = first[0] == second[0] or {first[0], second[0]} <= set("aeiouyj")
    if is_long_enough and is_same_onset and get_consonant_key(first) == get_consonant_key(second):
        return Match.NEEDS_RARE_SURNAME
    if len(long) >= MIN_MISSPELT_LENGTH and _differ_by_one_edit(first, second):
        if are_established:
            return Match.NEEDS_CONTEXT if first[0] == second[0] and len(short) > 5 else Match.NONE
        return Match.NEEDS_RARE_SURNAME if first[0] == second[0] else Match.NEEDS_CONTEXT
    if _list_formal_names(first) & _list_formal_names(second) and first[:2] == second[:2]:
        return Match.NEEDS_CONTEXT  # "Ed" and "Eddie".
    return Match.NONE


def _compare_surnames(first: str, second: str) -> Match:
    if first == second:
        return Match.SUFFICIENT
    shorter_length = min(len(first), len(second))
    are_established = is_common_surname(first) and is_common_surname(second)
    if shorter_length >= 4 and get_transliteration_key(first) == get_transliteration_key(second):
        is_common = is_common_surname(first) or is_common_surname(second)
        return Match.NEEDS_CONTEXT if are_established or (is_common and shorter_length < 6) else Match.SUFFICIENT
    if shorter_length < MIN_MISSPELT_LENGTH or are_established:
        return Match.NONE
    if shorter_length <= MAX_SHORT_SURNAME_LENGTH:
        if sorted(first) == sorted(second) and OSA.distance(first, second) == 1:
            return Match.NEEDS_RARE_SURNAME  # Swapped letters are a typing error.
        is_similar = OSA.distance(first, second) == 1 and first[0] == second[0]
        is_other_vowel = shorter_length < 6 and get_consonant_key(first) == get_consonant_key(second)
        return Match.NEEDS_CONTEXT if is_similar and not is_other_vowel else Match.NONE
    if _differ_by_one_edit(first, second) or get_consonant_key(first) == get_consonant_key(second):
        is_same_onset = get_transliteration_key(first)[0] == get_transliteration_key(second)[0]
        return Match.NEEDS_RARE_SURNAME if is_same_onset else Match.NEEDS_CONTEXT
    return Match.NONE


def _compare_middle_names(short: tuple[str, ...], long: tuple[str, ...]) -> Match:
    """The shorter list may omit later names, but not earlier ones: "W." is not "H. W."."""
    for first, second in zip(short, long, strict=False):
        is_initial = min(len(first), len(second)) == 1
        if not (first[0] == second[0] if is_initial else first == second or _compare_surnames(first, second)):
            is_omission = all(len(word) > 1 and word in long for word in short)
            return Match.NEEDS_RARE_SURNAME if is_omission else Match.NONE
    return Match.SUFFICIENT


def _differ_by_one_edit(first: str, second: str) -> bool:
    keys = get_transliteration_key(first), get_transliteration_key(second)
    return min(OSA.distance(first, second, score_cutoff=1), OSA.distance(*keys, score_cutoff=1)) <= 1


def _group_by_keys(
    names: Iterable[ParsedName], list_keys: Callable[[ParsedName], Iterable[Hashable]]
) -> Iterator[list[ParsedName]]:
    groups = defaultdict(list)
    for name in names:
        for key in set(list_keys(name)):
            groups[key].append(name)
    return (group for group in groups.values() if len(group) > 1)


def _list_exact_keys(name: ParsedName) -> list[str]:
    words = name.words
    keys = ["".join(words), "".join(words[:2]), "".join(words[-2:]), "".join(words[:-1]), "".join(words[1:])]
    if name.has_leading_family_name:
        keys.append("".join((*words[1:], words[0])))
    return [*keys, f"{name.given[0]} {name.middle[0][0]} {name.surname}"] if name.middle else [keys[0], *keys[5:]]


@lru_cache(maxsize=CACHE_SIZE)
def _list_given_name_keys(given: str) -> list[str]:
    deletions = _list_deletions(get_transliteration_key(given))
    return [given, given[:3], get_consonant_key(given), *_list_formal_names(given), *deletions]


def _list_deletions(word: str) -> list[str]:
    """Words within one edit of each other share one of these keys."""
    return [word, *(word[:index] + word[index + 1 :] for index in range(len(word)) if len(word) > 3)]


@lru_cache(maxsize=CACHE_SIZE)
def _list_formal_names(nickname: str) -> frozenset[str]:
    """The package also lists historical pairs, such as "Bill" for Robert. An unlike pair must be a current one."""
    formal_names = _load_nicknames().canonicals_of(nickname)
    alike = {name for name in formal_names if name[0] == nickname[0] or nickname[:3] in name}
    return frozenset(alike | {name for name, short_name in _UNLIKE_NICKNAMES if short_name == nickname})


@cache
def _load_nicknames() -> NickNamer:
    return NickNamer()

"""Recognizes singular and plural nouns that denote people."""

import re
from functools import lru_cache

from verity_eq.reading.lexicons.gendered_words import GENDER_BY_HONORIFIC, GENDER_BY_NOUN
from verity_eq.reading.lexicons.word_lists import load_word_list

TITLES = load_word_list("titles") | GENDER_BY_HONORIFIC.keys()
_PERSON_NOUNS = load_word_list("person_nouns") | GENDER_BY_NOUN.keys() | TITLES
_PERSON_SUFFIX = re.compile(r"(?:\w{4}ist|ician|arian|[^u]man|person|grapher|maker|year-old)$")
_PLURAL_SUFFIXES = (("s", ""), ("es", ""), ("ies", "y"), ("men", "man"))
_SUFFIX_EXCEPTIONS = frozenset(
    "checklist playlist shortlist blacklist watchlist german roman talisman pacemaker".split()
)


@lru_cache(maxsize=100_000)
def is_person_noun(lower_word: str) -> bool:
    return lower_word in _PERSON_NOUNS or (
        bool(_PERSON_SUFFIX.search(lower_word)) and lower_word not in _SUFFIX_EXCEPTIONS
    )


def is_plural_person_noun(lower_word: str) -> bool:
    singulars = (
        lower_word.removesuffix(plural) + singular
        for plural, singular in _PLURAL_SUFFIXES
        if lower_word.endswith(plural)
    )
    return lower_word in ("people", "children") or any(map(is_person_noun, singulars))

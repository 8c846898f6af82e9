"""Parses personal names into comparable parts."""

import re
from functools import cache, lru_cache
from importlib import import_module
from typing import NamedTuple

from anyascii import anyascii

from verity_eq.reading.gender.given_names import LEADING_FAMILY_NAMES, load_surnames
from verity_eq.reading.lexicons.first_names import get_frequency_bucket
from verity_eq.reading.normalization import fold_text

CACHE_SIZE = 200_000
_SURNAME_LOCALES = ("en_US", "en_GB", "en_IN")
_PARTICLES = frozenset("al el bin bint binti ibn ben de del della der den di da das dos du la le van von zu y".split())
_SUFFIXES = {"jr": "jr", "jnr": "jr", "junior": "jr", "sr": "sr", "snr": "sr", "senior": "sr"} | {
    numeral: numeral for numeral in "ii iii iv vi vii viii ix xiii xiv xv xvi xxiii".split()
}
_POST_NOMINALS = frozenset("MP MSP MEP TD QC KC OBE MBE CBE KBE MD PhD Esq".split())
_QUOTED_NICKNAME = re.compile(r"""(?<= )["'(][^"')]+["')](?= )""")
_JOINED_INITIALS = re.compile(r"[A-Z]{2}|[B-DF-HJ-NP-TV-Z]{3}")
# Applied in order. Each maps the spellings that romanizations use for one sound to one spelling.
_TRANSLITERATION_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"s?ch?tsch|shch|t?sch|tch|sh|ch", "C"),
        (r"ph", "f"),
        (r"x", "ks"),
        (r"c(?=[eiy])|z", "s"),
        (r"^(?:gh?|kh)|ck|[cq]", "k"),
        (r"(?<=[bdgkt])h|(?<=[aeiou])h$", ""),
        (r"w|ff$", "v"),
        (r"(?<=[aou])e(?=[^aeiou])", ""),
        (r"ou|oo", "u"),
        (r"[yj]|ee", "i"),
        (r"(.)\1+", r"\1"),
        (r"(?<=[aeiou])i(?=e)|(?<=^)i(?=e)", ""),
    )
]


class ParsedName(NamedTuple):
    """Lower-case ASCII words without particles or punctuation. An initial is a word of one letter."""

    words: tuple[str, ...]
    suffix: str = ""  # "jr", "sr", a Roman numeral, or "".

    @property
    def given(self) -> str:
        return self.words[0]

    @property
    def middle(self) -> tuple[str, ...]:
        return self.words[1:-1]

    @property
    def surname(self) -> str:
        return self.words[-1]

    @property
    def is_partial(self) -> bool:
        """Whether the name is one word, or an initial and a surname. A regnal name, "Elizabeth II", is whole."""
        if len(self.words) == 1:
            return self.suffix in ("", "jr", "sr")
        return len(self.words) == 2 and len(self.given) == 1

    @property
    def has_leading_family_name(self) -> bool:
        return self.given in LEADING_FAMILY_NAMES


@lru_cache(maxsize=CACHE_SIZE)
def parse_name(name: str) -> ParsedName:
    """A hyphen separates words, so "Ban Ki-moon" equals "Ban Ki Moon"."""
    text = _QUOTED_NICKNAME.sub("", anyascii(name))
    tokens = re.findall(r"[A-Za-z0-9]+", re.sub(r"['`]s$|['`]", "", text))
    while len(tokens) > 2 and tokens[-1] in _POST_NOMINALS:
        tokens.pop()
    suffix = ""
    for index, token in enumerate(tokens):
        if token.lower() in _SUFFIXES and 0 < index >= min(2, len(tokens) - 1) and token not in ("Vi", "Xi"):
            tokens, suffix = tokens[:index], _SUFFIXES[token.lower()]
            break
    words: list[str] = []
    for index, token in enumerate(tokens):
        is_last = index == len(tokens) - 1
        if not is_last and not text.isupper() and _JOINED_INITIALS.fullmatch(token):
            words.extend(token.lower())
        elif is_last or token.lower() not in _PARTICLES or (index == 0 and _is_given_name_particle(token, text)):
            words.append(token.lower())
    return ParsedName(tuple(words) or (name.casefold(),), suffix)


def _is_given_name_particle(token: str, name: str) -> bool:
    """Match "Al Gore" and "Van Jones", but not "Al-Maliki" or "De Niro"."""
    return token in ("Al", "Ben", "Van", "Del", "Della") and name.startswith(f"{token} ")


def get_name_key(name: str) -> str:
    """Return `name` without case, accents or punctuation."""
    return " ".join(re.findall(r"[^\W_]+", fold_text(name)))


@lru_cache(maxsize=CACHE_SIZE)
def get_transliteration_key(word: str) -> str:
    """Return one spelling for "schroeder" and "schroder", and for "qaddafi" and "gadhafi"."""
    for pattern, replacement in _TRANSLITERATION_RULES:
        word = pattern.sub(replacement, word)
    return word


@lru_cache(maxsize=CACHE_SIZE)
def get_consonant_key(word: str) -> str:
    """Return one spelling for "mohamed" and "muhammad". Many different names share a key too."""
    return re.sub("[aeiou]+", "a", get_transliteration_key(word))


@lru_cache(maxsize=CACHE_SIZE)
def is_common_given_name(word: str) -> bool:
    return get_frequency_bucket(word) >= 5


def is_common_surname(word: str) -> bool:
    return word in _load_common_surnames()


@cache
def _load_common_surnames() -> frozenset[str]:
    """Faker's lists of each country's most frequent surnames, and the first names that news uses as surnames."""
    providers = (import_module(f"faker.providers.person.{locale}").Provider for locale in _SURNAME_LOCALES)
    surnames = {anyascii(name).lower().replace("'", "") for provider in providers for name in provider.last_names}
    return frozenset(surnames | load_surnames() | LEADING_FAMILY_NAMES)

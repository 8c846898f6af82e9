"""Identifies the given name within a personal name."""

import re
from functools import cache

from verity_eq.models.paths import WEIGHTS_DIRECTORY
from verity_eq.reading.lexicons.first_names import get_female_probability, get_frequency_bucket
from verity_eq.reading.normalization import fold_text

SURNAMES_PATH = WEIGHTS_DIRECTORY / "surnames.txt"
# Chinese and Korean family names, which come first.
LEADING_FAMILY_NAMES = frozenset(
    "bai cai cao chen cheng deng ding dong du fang feng fu gao gu guo han he hu huang jiang jin li liang liao lin liu "
    "lu luo ma mao meng pan peng qian qin qiu ren shen shi song su sun tan tang tian wang wei wu xi xia xiao xie xu "
    "yan yang yao ye yu yuan zeng zhang zhao zheng zhong zhou zhu chan cheung chow lam lau leung ng tsai wong "
    "ahn an do no so you bae ban cho choe choi chung hwang jang jeong jung kang kim kwon lee lim moon oh park ri ryu "
    "seo shin yoo yoon".split()
)
SYLLABLE = r"(?:[bcdfghjklmnpqrstwxyz]|ch|sh|zh|hs|ts)?[yw]?[aeiou]{1,3}(?:ng|[nkl])?"
TWO_SYLLABLES = re.compile(rf"{SYLLABLE}[- ]{SYLLABLE}|(?:[xq]|zh)\w+")


def find_given_name(words: list[str], allow_single_word: bool) -> tuple[str, float]:
    """Return the given name among `words` and its female probability, or `("", 0.5)` if there is none."""
    if len(words) == 1:
        # A single word such as "Clinton" or "Kelly" is more often a surname than a first name.
        is_given_name = (
            allow_single_word and get_frequency_bucket(words[0]) >= 4 and fold_text(words[0]) not in load_surnames()
        )
        return (words[0], get_female_probability(words[0])) if is_given_name else ("", 0.5)
    first, rest = fold_text(words[0]), fold_text(" ".join(words[1:]))
    if (
        first in LEADING_FAMILY_NAMES
        and rest not in LEADING_FAMILY_NAMES
        and (TWO_SYLLABLES.fullmatch(rest) or _is_pinyin(first, rest))
    ):
        return " ".join(words[1:]), get_female_probability(re.sub("[- ]", "", rest))
    for word in words[:-1]:
        if word.isupper() and len(word) < 3 and not words[-1].isupper():
            continue  # Initials without full stops: "JK Ashby".
        if len(word.replace(".", "")) > 1 and "." not in word and get_frequency_bucket(word.partition("-")[0]):
            return word, get_female_probability(word)
    return "", 0.5


def _is_pinyin(first: str, rest: str) -> bool:
    return first not in ("kim", "lee") and bool(re.fullmatch(f"(?:{SYLLABLE}){{1,2}}", rest))


@cache
def load_surnames() -> frozenset[str]:
    return frozenset(SURNAMES_PATH.read_text(encoding="utf-8").split())

"""Word classes and span helpers that the repair rules share."""

from verity_eq.reading.lexicons.word_lists import load_word_list
from verity_eq.reading.name_formats import (
    INITIALS,
)
from verity_eq.reading.ner import (
    NAME_PARTICLES,
    STOP_WORDS,
)

POST_NOMINALS = load_word_list("post_nominals")
# Family names that are spelled like English function words.
HOMOGRAPH_SURNAMES = frozenset("He So You An Do To No Oh Go Her".split())
# These follow "CITY," in a dateline, and are first names too.
DATELINE_WORDS = frozenset("April May June August Jan Georgia Virginia Carolina Victoria Jordan Israel India".split())
MAX_NAME_WORDS = 4

Bounds = list[int]  # A mutable `[start, end]` of token indexes.


def is_name_word(word: str) -> bool:
    return word[0].isupper() and word[-1].isalpha() and word.lower() not in STOP_WORDS and not is_post_nominal(word)


def is_post_nominal(word: str) -> bool:
    letters = word.replace(".", "")
    return letters.lower() in POST_NOMINALS and (sum(map(str.isupper, letters)) > 1 or letters == "Esq")


def get_word(words: list[str], index: int) -> str:
    """Return `words[index]`, or a space outside the sentence."""
    return words[index] if 0 <= index < len(words) else " "


def is_covered(bounds: list[Bounds], index: int) -> bool:
    return any(start <= index < end for start, end in bounds)


def merge_overlaps(bounds: list[Bounds]) -> list[Bounds]:
    merged: list[Bounds] = []
    for start, end in sorted(bounds):
        if merged and start < merged[-1][1]:
            merged[-1][1] = max(end, merged[-1][1])
        else:
            merged.append([start, end])
    return merged


def find_name_end(words: list[str], start: int) -> int:
    """Return the end of the run of capitalized words at `start`, which may contain hyphens and particles."""
    end = index = start
    while index < min(len(words), start + MAX_NAME_WORDS + 2):
        if is_name_word(words[index]):
            end = index + 1
        elif index == start or not (
            words[index] in NAME_PARTICLES or words[index] == "-" or INITIALS.match(words[index])
        ):
            break
        index += 1
    return end

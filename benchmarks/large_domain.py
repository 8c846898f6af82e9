"""One domain and vertical of any size, made of distinct copies of real pages."""

import random
import re
import zlib
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import count
from typing import Any, NamedTuple

DOMAIN, VERTICAL = "large.example", "News and Politics"

_FIRST_WORDS = re.compile(r"(\s*\S+){,300}")
_CAPITALIZED_WORD = re.compile(r"\b[A-Z][a-z]{3,}\b")
_WORD_AND_SENTENCE_REST = re.compile(r"(?<= )([a-z]{4,})(?= )([^.!?\n]*)")


class Original(NamedTuple):
    text: str
    published: str | None
    surnames: Collection[str]


def cut_text(text: str) -> str:
    """Return the first 300 words."""
    return text[: _FIRST_WORDS.match(text).end()]


@lru_cache(maxsize=10_000)
def invent_word(word: str, copy_index: int) -> str:
    rng = random.Random(f"{word} {copy_index}")
    return "".join(rng.choice("aeiou" if index % 2 else "bdfgklmnprstv") for index in range(len(word)))


def replace_surnames(text: str, surnames: Collection[str], copy_index: int) -> str:
    """Half of all surnames are new in each copy. The other half are people whom the domain covers ever more."""

    def replace(match: re.Match[str]) -> str:
        is_replaced = copy_index and match[0] in surnames and zlib.crc32(match[0].encode()) % 2
        return invent_word(match[0], copy_index).title() if is_replaced else match[0]

    return _CAPITALIZED_WORD.sub(replace, text)


def copy_text(original: Original, copy_index: int) -> str:
    """Keep every offset. One word of each sentence is replaced, or the copies would be duplicates and boilerplate."""
    if not copy_index:
        return original.text
    text = replace_surnames(original.text, original.surnames, copy_index)
    return _WORD_AND_SENTENCE_REST.sub(lambda match: invent_word(match[1], copy_index) + match[2], text)


def iterate_pages(originals: Sequence[Original]) -> Iterator[dict[str, Any]]:
    """Yield records without end. The one at `index` is copy `index // len(originals)` of its original."""
    for index in count():
        copy_index, original = index // len(originals), originals[index % len(originals)]
        yield {
            "url": f"https://{DOMAIN}/{index}",
            "vertical": VERTICAL,
            "published": original.published,
            "text": copy_text(original, copy_index),
        }

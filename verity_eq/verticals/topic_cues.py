"""Finds the cue words of the sensitive topics in a text. Words inside a figure of speech are no cues."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from verity_eq.verticals.classifier import WORD_PATTERN

CUES_PATH = Path(__file__).with_name("sensitive_topics.toml")
# An obscenity with letters masked, such as "f***ing" or "sh*t".
MASKED_OBSCENITY_PATTERN = re.compile(r"\b(?:(?:mother)?fu?|(?:bull)?sh?|bi?|c|a|di?)\*+[a-z]*(?<=[a-z*]{4})", re.I)

type Cue = tuple[str, str]  # The topic and the strength: "strong", "weak" or "graphic".


class CueMatch(NamedTuple):
    word_index: int
    word: str
    topic: str
    strength: str


class CueLexicon(NamedTuple):
    cues_by_entry: dict[str, list[Cue]]
    idioms: frozenset[str]
    phrase_prefixes: frozenset[str]


@cache
def load_cue_lexicon() -> CueLexicon:
    topics = tomllib.loads(CUES_PATH.read_text(encoding="utf-8"))
    idioms = frozenset(topics.pop("idioms").split())
    cues_by_entry = defaultdict(list)
    for topic, entries_by_strength in topics.items():
        for strength, entries in entries_by_strength.items():
            for entry in entries.split():
                cues_by_entry[entry].append((topic, strength))
    prefixes = frozenset(entry.partition("_")[0] for entry in (*idioms, *cues_by_entry) if "_" in entry)
    return CueLexicon(dict(cues_by_entry), idioms, prefixes)


def split_words(text: str) -> list[str]:
    return WORD_PATTERN.findall(text.lower())


def find_cues(words: list[str]) -> Iterator[CueMatch]:
    lexicon = load_cue_lexicon()
    idiom_end = -1
    for index, word in enumerate(words):
        if word in lexicon.phrase_prefixes:
            phrase = "_".join(words[index : index + 2])
            if phrase in lexicon.idioms:
                idiom_end = index + 1
            elif phrase != word:
                yield from (CueMatch(index, phrase, *cue) for cue in lexicon.cues_by_entry.get(phrase, ()))
        if index > idiom_end and (cues := _get_word_cues(word)):
            yield from (CueMatch(index, word, *cue) for cue in cues)


@lru_cache(maxsize=100_000)
def _get_word_cues(word: str) -> tuple[Cue, ...]:
    cues_by_entry = load_cue_lexicon().cues_by_entry
    entries = (word, *(f"{word[:length]}*" for length in range(3, min(len(word), 20) + 1)))
    return tuple(dict.fromkeys(cue for entry in entries for cue in cues_by_entry.get(entry, ())))

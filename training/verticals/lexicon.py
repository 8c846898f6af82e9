"""The classifier's vocabulary and the model-written topics."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
from gender_guesser.detector import Detector
from spacy.lang.en.stop_words import STOP_WORDS

from training.verticals.teachers import TeacherVectors, normalize_rows
from verity_eq.verticals.taxonomy import Vertical, resolve_vertical


class Topic(NamedTuple):
    vertical: Vertical
    category_words: list[str]
    topic_words: list[str]


class Lexicon(NamedTuple):
    tokens: list[str]  # Indexed by token id, most frequent first. Id 0 is unused.
    token_ids: dict[str, int]
    first_names: set[str]
    vectors: list[np.ndarray]  # One matrix for each pretrained model.


def read_word_list(name: str) -> list[str]:
    text = Path(__file__).with_name(name).read_text(encoding="utf-8")
    return [line for line in text.splitlines() if line and not line.startswith("#")]


def require_vertical(name: str) -> Vertical:
    vertical = resolve_vertical(name)
    if vertical is None:
        raise ValueError(f"Unknown IAB category {name!r}")
    return vertical


def load_topics() -> list[Topic]:
    sections: dict[str, list[list[str]]] = {}
    for line in read_word_list("topics.txt"):
        if line.startswith("["):
            section = sections[line.strip("[]")] = []
        else:
            section.append(line.split())
    return [
        Topic(require_vertical(name), category_words, topic_words)
        for name, (category_words, *others) in sections.items()
        for topic_words in others
    ]


def load_listed_words() -> set[str]:
    topic_words = {word for topic in load_topics() for word in topic.category_words + topic.topic_words}
    return topic_words | {line.split()[0] for line in read_word_list("gendered.txt")[1:]}


def build_lexicon(common: TeacherVectors, additional: TeacherVectors, ranks: Mapping[str, int]) -> Lexicon:
    """Build the vocabulary without stop words, first names and gendered words."""
    ignored, *groups = (line.split() for line in read_word_list("gendered.txt"))
    aliases = {word: group[0] for group in groups for word in group[1:]}
    names = {name.lower() for name in Detector().names}
    unambiguous_names = {name for name in names if ranks.get(name.title(), np.inf) <= ranks.get(name, np.inf)}
    excluded = {*ignored, *aliases, *(unambiguous_names - load_listed_words()), *STOP_WORDS}
    words = common.words + additional.words
    kept_indices = [index for index, word in enumerate(words) if word not in excluded and len(word) > 1]
    tokens = ["", *(words[index] for index in kept_indices)]
    token_ids = {token: token_id for token_id, token in enumerate(tokens) if token_id}
    token_ids |= {word: token_ids[alias] for word, alias in aliases.items()}
    first_names = {name.title() for name in names & token_ids.keys() - {*aliases, *aliases.values()}}
    matrices = [np.vstack(pair)[[0, *kept_indices]] for pair in zip(common.vectors, additional.vectors, strict=True)]
    return Lexicon(tokens, token_ids, first_names, [normalize_rows(matrix - matrix.mean(0)) for matrix in matrices])

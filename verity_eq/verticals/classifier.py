"""Predicts a page's vertical from the start of its text. The model is described in docs/models/verticals.md."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from verity_eq.versioning import PACKAGE_DIRECTORY, get_code_version
from verity_eq.verticals.taxonomy import UNCLASSIFIED, Vertical

_WEIGHTS_NAME = "models/weights/verticals.npz"
WEIGHTS_PATH = PACKAGE_DIRECTORY / _WEIGHTS_NAME
MAX_INPUT_CHARACTERS = 3000
WORD_PATTERN = re.compile(r"[^\W_]+")
FIRST_NAME_CANDIDATE_PATTERN = re.compile(r"[A-Z][a-z]+(?= [A-Z])")


def classify_texts(texts: Sequence[str]) -> list[Vertical]:
    """Classify each text independently of the others."""
    return [load_classifier().predict(text) for text in texts]


@cache
def get_classifier_version() -> str:
    return get_code_version("verticals/classifier.py", "verticals/taxonomy.py", _WEIGHTS_NAME)


@cache
def load_classifier() -> VerticalClassifier:
    with np.load(WEIGHTS_PATH) as archive:
        return VerticalClassifier(dict(archive))


class Vocabulary:
    """Maps a text's words and two-word phrases to token ids. Id 0 is unused."""

    def __init__(self, token_ids: dict[str, int], first_names: set[str]) -> None:
        self._token_ids = token_ids
        self._first_names = first_names  # Names that are also words, such as "Rose". Other names have no id.
        self._phrase_prefixes = {token.partition("_")[0] for token in token_ids if "_" in token}

    def encode(self, text: str) -> list[int]:
        text = FIRST_NAME_CANDIDATE_PATTERN.sub(
            lambda match: "" if match[0] in self._first_names else match[0], text[:MAX_INPUT_CHARACTERS]
        )
        tokens = WORD_PATTERN.findall(text.lower())
        tokens += [f"{first}_{second}" for first, second in pairwise(tokens) if first in self._phrase_prefixes]
        return list(filter(None, map(self._token_ids.get, tokens)))


class VerticalClassifier:
    def __init__(self, weights: dict[str, np.ndarray]) -> None:
        self._weights = weights
        tokens, first_names = (self._weights[key].tobytes().decode().split() for key in ("entries", "first_names"))
        self._vocabulary = Vocabulary(dict(zip(tokens, self._weights["rows"].tolist(), strict=True)), set(first_names))
        self._classes = self._weights["classes"].tolist()
        names, v1_ids = self._weights["classes"].T
        self._same_name, self._same_v1_id = names[:, None] == names, v1_ids[:, None] == v1_ids

    def embed_text(self, text: str) -> np.ndarray:
        """Return the weighted sum of the word vectors at the start of `text`. It does not depend on gender."""
        token_ids = np.array(self._vocabulary.encode(text), int)
        return self._weights["scales"][token_ids] @ self._weights["words"][token_ids]

    def predict(self, text: str) -> Vertical:
        weights, page_vector = self._weights, self.embed_text(text)
        subject_scores = weights["subjects"] @ page_vector
        if subject_scores.max() < weights["least_evidence"]:
            return UNCLASSIFIED
        logits = subject_scores / np.linalg.norm(page_vector) + weights["bias"]
        exponentials = np.exp(logits - logits.max())
        probabilities = np.bincount(weights["subject_classes"], exponentials / exponentials.sum())
        # A class pairs a version 2.0 name with a version 1.0 id. Maximize the product of their marginal probabilities.
        name_probabilities, v1_probabilities = self._same_name @ probabilities, self._same_v1_id @ probabilities
        best_index = (name_probabilities * v1_probabilities).argmax()
        name, iab_v1 = self._classes[best_index]
        return Vertical(name, iab_v1, round(float(name_probabilities[best_index]), 4))

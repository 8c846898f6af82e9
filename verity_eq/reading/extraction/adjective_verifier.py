"""A one-hidden-layer network that classifies (adjective, mention) candidates."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from typing import NamedTuple
from zlib import crc32

import numpy as np

from verity_eq.models.paths import WEIGHTS_DIRECTORY
from verity_eq.reading.extraction.adjective_candidates import Candidate
from verity_eq.reading.extraction.adjective_features import extract_symbolic_features, extract_word_vectors

VERIFIER_WEIGHTS_PATH = WEIGHTS_DIRECTORY / "adjectives.npz"


class Label(IntEnum):
    UNRELATED = 0  # It modifies another person or a thing, or is not asserted.
    CLASSIFYING = 1  # It is attached to the person, but classifies, needs a complement or is part of a fixed phrase.
    DESCRIPTIVE = 2


class VerifierWeights(NamedTuple):
    row_by_hash: dict[int, int]  # Row 0 of `embeddings` is the hidden bias.
    embeddings: np.ndarray
    vector_projection: np.ndarray
    output: np.ndarray
    output_bias: np.ndarray


def predict_probabilities(candidates: Sequence[Candidate], weights: VerifierWeights) -> np.ndarray:
    """Return an array of shape `(candidate, Label)`."""
    if not candidates:
        return np.zeros((0, len(Label)), np.float32)
    hidden = np.stack([extract_word_vectors(candidate) for candidate in candidates]) @ weights.vector_projection
    for state, candidate in zip(hidden, candidates, strict=True):
        state += weights.embeddings[get_feature_rows(candidate, weights.row_by_hash)].sum(axis=0)
    logits = np.maximum(hidden, 0) @ weights.output + weights.output_bias
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def get_feature_rows(candidate: Candidate, row_by_hash: dict[int, int]) -> list[int]:
    """Return the bias row and the row of each known feature of `candidate`."""
    return [0, *filter(None, map(row_by_hash.get, hash_features(candidate)))]


def hash_features(candidate: Candidate) -> set[int]:
    return {crc32(name.encode(errors="replace")) for name in extract_symbolic_features(candidate)}


@cache
def load_verifier_weights() -> VerifierWeights:
    with np.load(VERIFIER_WEIGHTS_PATH) as archive:
        row_by_hash = {feature_hash: row for row, feature_hash in enumerate(archive["hashes"].tolist(), start=1)}
        return VerifierWeights(row_by_hash, *(archive[name].astype(np.float32) for name in VerifierWeights._fields[1:]))

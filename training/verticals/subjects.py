"""The classifier's subjects, each a direction in the word embedding space."""

from typing import NamedTuple

import numpy as np

from training.verticals.lexicon import Lexicon, load_topics
from training.verticals.teachers import normalize_rows
from verity_eq.verticals.classifier import Vocabulary
from verity_eq.verticals.taxonomy import UNCLASSIFIED, load_categories

# Sampling weights by kind of subject. Version 2.0's categories are much more fine-grained than the others.
TOPIC_WEIGHT, V1_CATEGORY_WEIGHT, V2_CATEGORY_WEIGHT = 1.5, 1.0, 0.2


class Subject(NamedTuple):
    label: tuple[str, str]  # The IAB 2.0 tier-1 name and the IAB 1.0 tier-1 id.
    direction: np.ndarray
    own_ids: np.ndarray  # Token ids of its words.
    category_ids: np.ndarray  # Token ids of the words common to its category.
    weight: float


class EmbeddingSpace:
    """The pretrained models' vectors, each whitened so that no direction dominates, then concatenated."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.vocabulary = Vocabulary(lexicon.token_ids, lexicon.first_names)
        rank = np.arange(len(lexicon.tokens), dtype=np.float32)
        self.frequencies = 1 / (rank + 150)
        self.inverse_frequencies = np.log((np.minimum(rank, 20_000) + 50) / 30)
        self.vectors = normalize_rows(np.hstack([self.whiten_vectors(vectors) for vectors in lexicon.vectors]))

    def whiten_vectors(self, vectors: np.ndarray) -> np.ndarray:
        weights = self.frequencies * self.inverse_frequencies / (self.frequencies @ self.inverse_frequencies)
        centered = vectors - weights @ vectors
        variances, axes = np.linalg.eigh((centered.T * weights) @ centered)
        return normalize_rows(centered @ axes / np.sqrt(variances + 0.3 * variances.mean()))

    def get_token_ids(self, words: list[str]) -> np.ndarray:
        return np.array([self.lexicon.token_ids[word] for word in words if word in self.lexicon.token_ids])

    def compute_centroid(self, token_ids: np.ndarray) -> np.ndarray:
        return normalize_rows(self.inverse_frequencies[token_ids] @ self.vectors[token_ids])


def build_subjects(space: EmbeddingSpace) -> list[Subject]:
    """Return one subject per topic of `topics.txt`, in order, then one per IAB category name."""
    topic_subjects = []
    for topic in load_topics():
        own_ids, category_ids = space.get_token_ids(topic.topic_words), space.get_token_ids(topic.category_words)
        direction = normalize_rows(space.compute_centroid(own_ids) + space.compute_centroid(category_ids) / 2)
        topic_subjects.append(Subject(topic.vertical[:2], direction, own_ids, category_ids, TOPIC_WEIGHT))
    category_subjects = []
    for category in load_categories():
        own_ids = np.array(space.vocabulary.encode(category.name))
        if category.vertical == UNCLASSIFIED.name or not len(own_ids):
            continue
        # A name alone is ambiguous ("Engines" is under Shopping), so shift it toward the nearest topic.
        name_vector, label = space.compute_centroid(own_ids), (category.vertical, category.iab_v1)
        candidates = [subject for subject in topic_subjects if subject.label == label] or [
            subject for subject in topic_subjects if subject.label[1] == category.iab_v1
        ]
        nearest = max(candidates, key=lambda subject: subject.direction @ name_vector)
        topic_offset = (
            0.3 * space.compute_centroid(nearest.category_ids)
            + 1.5 * (nearest.direction @ name_vector) * nearest.direction
        )
        weight = V1_CATEGORY_WEIGHT if category.id.startswith("IAB") else V2_CATEGORY_WEIGHT
        category_subjects.append(
            Subject(label, normalize_rows(name_vector + topic_offset), own_ids, nearest.category_ids, weight)
        )
    return topic_subjects + category_subjects

"""Predicts a page's sensitive topics and their risk. The model is described in docs/models/verticals.md."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from verity_eq.models.paths import WEIGHTS_DIRECTORY
from verity_eq.schema.reading import Risk, SensitiveTopic
from verity_eq.verticals.classifier import load_classifier
from verity_eq.verticals.topic_cues import MASKED_OBSCENITY_PATTERN, CueMatch, find_cues, split_words

WEIGHTS_PATH = WEIGHTS_DIRECTORY / "sensitive-topics.npz"
# `profanity` is a property of the wording and no subject, so a word list alone decides it.
LEARNED_TOPICS = tuple(
    "adult arms crime death_injury_conflict piracy hate_speech drugs spam terrorism social_issues".split()
)
WINDOW_WORD_COUNTS = (14, 50, 150, 500)  # About a headline, a lead, an opening, and the most that decides a topic.
LEAD_CHARACTER_COUNT = 400
MIN_CONFIDENCE = 0.3  # A missed topic costs more than a false one.
RISKS: tuple[Risk, ...] = ("low", "medium", "high")
MIN_CENTRAL_CONFIDENCE = 0.6
MIN_GRAPHIC_WORD_COUNT = 3  # Distinct words.
MIN_CENTRAL_OBSCENITY_COUNT = 3


class TopicFeatures(NamedTuple):
    page_vector: np.ndarray  # The unit vectors of the lead and of the opening, concatenated.
    cue_features: np.ndarray  # One row per topic of `LEARNED_TOPICS`.


def predict_sensitive_topics(text: str) -> list[SensitiveTopic]:
    words = split_words(text)
    matches_by_topic = _group_cues(words)
    probabilities = compute_probabilities(extract_topic_features(text), load_topic_weights())
    topics = [
        SensitiveTopic(topic, round(probability, 4), _rate_risk(probability, matches_by_topic[topic]))
        for topic, probability in zip(LEARNED_TOPICS, probabilities.tolist(), strict=True)
        if probability >= MIN_CONFIDENCE
    ]
    return topics + _rate_profanity(text, matches_by_topic["profanity"])


def extract_topic_features(text: str) -> TopicFeatures:
    words = split_words(text[: 20 * WINDOW_WORD_COUNTS[-1]])[: WINDOW_WORD_COUNTS[-1]]
    matches_by_topic = _group_cues(words)
    vectors = np.array([load_classifier().embed_text(part) for part in (text[:LEAD_CHARACTER_COUNT], text)])
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    cue_features = [_count_cues(matches_by_topic[topic], len(words)) for topic in LEARNED_TOPICS]
    return TopicFeatures(vectors.ravel(), np.array(cue_features, np.float32))


def compute_probabilities(features: TopicFeatures, weights: dict[str, np.ndarray]) -> np.ndarray:
    """A topic without any cue word has probability 0."""
    logits = weights["vector"] @ features.page_vector + (weights["cues"] * features.cue_features).sum(1)
    return features.cue_features.any(1) / (1 + np.exp(-logits - weights["bias"]))


@cache
def load_topic_weights() -> dict[str, np.ndarray]:
    with np.load(WEIGHTS_PATH) as archive:
        return dict(archive)


def _group_cues(words: list[str]) -> dict[str, list[CueMatch]]:
    matches_by_topic = defaultdict(list)
    for match in find_cues(words):
        matches_by_topic[match.topic].append(match)
    return matches_by_topic


def _count_cues(matches: Sequence[CueMatch], word_count: int) -> list[float]:
    """Return, per strength, the log counts in the first three windows, the density and the number of distinct cues."""
    features: list[float] = []
    for strength in ("strong", "weak"):
        selected = [match for match in matches if match.strength == strength]
        *short_windows, opening, _ = WINDOW_WORD_COUNTS
        features += [sum(match.word_index < window for match in selected) for window in (*short_windows, opening)]
        features.append(100 * len(selected) / max(word_count, 50))
        features.append(len({match.word for match in selected if match.word_index < opening}))
    return np.log1p(features).tolist()


def _rate_risk(probability: float, matches: Sequence[CueMatch]) -> Risk:
    """One level for a topic that is central to the page, and one for a topic that is described graphically."""
    is_in_lead = any(match.word_index < WINDOW_WORD_COUNTS[1] for match in matches)
    is_graphic = len({match.word for match in matches if match.strength == "graphic"}) >= MIN_GRAPHIC_WORD_COUNT
    return RISKS[(is_in_lead and probability >= MIN_CENTRAL_CONFIDENCE) + is_graphic]


def _rate_profanity(text: str, matches: Sequence[CueMatch]) -> list[SensitiveTopic]:
    masked_count = len(MASKED_OBSCENITY_PATTERN.findall(text)) if "*" in text else 0
    written_count = sum(match.strength == "strong" for match in matches)
    if not written_count and masked_count < 2:
        return []
    is_central = written_count + masked_count >= MIN_CENTRAL_OBSCENITY_COUNT
    is_graphic = any(match.strength == "graphic" for match in matches)
    return [SensitiveTopic("profanity", 1.0, RISKS[is_central + is_graphic])]

"""Antecedent ranking for pronouns: an ensemble of small networks over salience features and the parser's states.

No input shows a name or a gender. The resolver applies gender agreement to the scores.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from verity_eq.models.paths import WEIGHTS_DIRECTORY
from verity_eq.reading.entity import Entity
from verity_eq.reading.parser import STATE_SIZE, Token
from verity_eq.reading.syntax_patterns import get_phrase_head

RANKER_WEIGHTS_PATH = WEIGHTS_DIRECTORY / "pronouns.npz"


class Candidate(NamedTuple):
    mention: Token
    entity: Entity
    features: list[float]
    agreement: float  # The probability that the entity takes a pronoun of this gender.


def score_candidates(pronoun: Token, candidates: Sequence[Candidate]) -> np.ndarray:
    """Return each candidate's log-odds relative to `pronoun` having no antecedent, averaged over the ensemble.

    Each network weight has a leading ensemble axis.
    """
    weights = load_ranker_weights()
    features = np.array([candidate.features for candidate in candidates], np.float32)
    parser_states = get_parser_states([pronoun, *(candidate.mention for candidate in candidates)])
    states = project_states(parser_states, weights["state_mean"], weights["state_components"])

    def apply_layer(name: str, inputs: np.ndarray) -> np.ndarray:
        return inputs @ weights[name] + weights[f"{name}_bias"]

    mentions, pronoun_state = apply_layer("mention", states[1:]), apply_layer("pronoun", states[:1])
    context = np.concatenate([mentions, mentions * pronoun_state], axis=-1)
    pairs = apply_layer("salience", features) + apply_layer("context", context) + apply_layer("query", pronoun_state)
    pairs = np.maximum(pairs, 0)
    hidden = apply_layer("hidden", np.concatenate([pairs, build_entity_pooling(candidates) @ pairs], axis=-1))
    return (apply_layer("output", np.maximum(hidden, 0)) + apply_layer("direct", features)).mean(0)[:, 0]


def get_parser_states(mentions: Sequence[Token]) -> np.ndarray:
    """Return two rows per mention: its state, and that of its phrase's governor. Unparsed mentions get zeros."""
    rows = np.zeros((len(mentions), 2, STATE_SIZE), np.float32)
    for row, mention in zip(rows, mentions, strict=True):
        if (states := mention.sentence.states) is not None:
            row[0], row[1] = states[mention.index], states[get_phrase_head(mention).head.index]
    return rows.reshape(-1, STATE_SIZE)


def project_states(parser_states: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    """Reduce the result of `get_parser_states` by PCA, to one row per mention."""
    return ((parser_states - mean) @ components).reshape(len(parser_states) // 2, -1)


def build_entity_pooling(candidates: Sequence[Candidate]) -> np.ndarray:
    """Return the matrix that averages over the candidates of the same entity."""
    entity_ids = np.array([id(candidate.entity) for candidate in candidates])
    is_same_entity = (entity_ids[:, None] == entity_ids).astype(np.float32)
    return is_same_entity / is_same_entity.sum(1, keepdims=True)


@cache
def load_ranker_weights() -> dict[str, np.ndarray]:
    return dict(np.load(RANKER_WEIGHTS_PATH))

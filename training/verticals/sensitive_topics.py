"""Rebuild the weights of the sensitive topics, and print their scores on the development split.

python -m training.verticals.sensitive_topics SHARED
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from training.verticals.page_labels import OPENING_WORD_COUNTS, LabelledPage, load_pages
from training.verticals.solver import minimize_loss
from verity_eq.verticals.sensitive_topics import (
    LEARNED_TOPICS,
    MIN_CONFIDENCE,
    WEIGHTS_PATH,
    compute_probabilities,
    extract_topic_features,
)

# L2 penalties. Cue weights and biases are shared across topics, plus offsets, so that rare topics need few labels.
VECTOR_PENALTY, OFFSET_PENALTY, SHARED_PENALTY = 0.1, 4.0, 1.0
BORDERLINE_TARGET, BORDERLINE_WEIGHT = 0.5, 0.3


def train_weights(pages: Sequence[LabelledPage]) -> dict[str, np.ndarray]:
    examples = [
        (page, extract_topic_features(page.get_opening(count))) for page in pages for count in OPENING_WORD_COUNTS
    ]
    vectors, cues = (
        torch.tensor(np.array(column)).float() for column in zip(*(each for _, each in examples), strict=True)
    )
    is_positive = torch.tensor([[topic in page.topics for topic in LEARNED_TOPICS] for page, _ in examples])
    is_borderline = torch.tensor(
        [[topic in page.borderline_topics for topic in LEARNED_TOPICS] for page, _ in examples]
    )
    targets = is_positive + BORDERLINE_TARGET * is_borderline
    example_weights = cues.any(2) * torch.where(is_borderline, BORDERLINE_WEIGHT, 1.0) / len(OPENING_WORD_COUNTS)
    topic_count, cue_count = cues.shape[1:]
    shapes = (topic_count, vectors.shape[1]), (topic_count, cue_count + 1), (cue_count + 1,)
    vector_weights, offsets, shared = (torch.zeros(shape, requires_grad=True) for shape in shapes)

    def compute_loss() -> torch.Tensor:
        cue_weights = shared + offsets
        logits = vectors @ vector_weights.T + (cues * cue_weights[:, :-1]).sum(2) + cue_weights[:, -1]
        loss = torch.nn.functional.binary_cross_entropy_with_logits(logits, targets, example_weights, reduction="sum")
        penalties = (VECTOR_PENALTY, vector_weights), (OFFSET_PENALTY, offsets), (SHARED_PENALTY, shared[:-1])
        return loss + sum(penalty * weights.square().sum() for penalty, weights in penalties)

    minimize_loss([vector_weights, offsets, shared], compute_loss)
    cue_weights = (shared + offsets).detach().numpy()
    return {"vector": vector_weights.detach().numpy(), "cues": cue_weights[:, :-1], "bias": cue_weights[:, -1]}


def count_outcomes(pages: Sequence[LabelledPage], weights: dict[str, np.ndarray]) -> np.ndarray:
    """Return the true positives, predictions and labels per topic. Borderline topics are not scored."""
    features = (extract_topic_features(page.get_opening(OPENING_WORD_COUNTS[1])) for page in pages)
    predicted = np.array([compute_probabilities(each, weights) >= MIN_CONFIDENCE for each in features])
    predicted &= [[topic not in page.borderline_topics for topic in LEARNED_TOPICS] for page in pages]
    expected = np.array([[topic in page.topics for topic in LEARNED_TOPICS] for page in pages])
    return np.array([(predicted & expected).sum(0), predicted.sum(0), expected.sum(0)]).T


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    pages = load_pages(parser.parse_args().shared)
    weights = train_weights([page for page in pages if not page.is_development])
    counts = count_outcomes([page for page in pages if page.is_development], weights)
    for topic, (correct, predicted, expected) in zip((*LEARNED_TOPICS, "all"), (*counts, counts.sum(0)), strict=True):
        print(
            f"{topic:24}F1 {2 * correct / max(predicted + expected, 1):.3f}, {expected} labels, {predicted} predictions"
        )
    np.savez(WEIGHTS_PATH, **train_weights(pages))


if __name__ == "__main__":
    main()

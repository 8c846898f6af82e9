"""Fine-tunes the subjects on model-labelled news pages. Replayed examples keep the verticals that news lacks."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import cross_entropy, normalize

from training.verticals.lexicon import require_vertical
from training.verticals.page_labels import OPENING_WORD_COUNTS, LabelledPage
from training.verticals.real_texts import Example, sample_headlines
from training.verticals.solver import compute_label_loss, minimize_loss
from verity_eq.verticals.classifier import VerticalClassifier

REPLAY_EXAMPLE_COUNT, REPLAY_NOISE_WORD_COUNT = 6000, 30
HEADLINES_PER_EXAMPLE, EXAMPLES_PER_SECTION = 2, 150
REPLAY_WEIGHT, HEADLINE_WEIGHT, BEST_LABEL_WEIGHT = 2.0, 0.5, 0.3
PENALTY = 2e-4


def fine_tune_subjects(
    weights: dict[str, np.ndarray], pages: Sequence[LabelledPage], shared_directory: Path
) -> dict[str, np.ndarray]:
    """Return `weights` with one offset per class added to `subjects` and `bias`."""
    classifier, rng = VerticalClassifier(weights), np.random.default_rng(0)
    classes = [tuple(label) for label in weights["classes"].tolist()]

    def encode_examples(examples: Sequence[Example]) -> tuple[torch.Tensor, ...]:
        vectors = normalize(torch.tensor(np.array([classifier.embed_text(text) for text, _ in examples])))
        labels = [[require_vertical(name)[:2] for name in names] for _, names in examples]
        is_acceptable = torch.tensor([[label in names for label in classes] for names in labels])
        is_best = torch.tensor([[label == names[0] for label in classes] for names in labels])
        return vectors.float(), compute_class_logits(vectors.float()), is_acceptable, is_best

    def compute_class_logits(vectors: torch.Tensor) -> torch.Tensor:
        probabilities = (vectors @ torch.tensor(weights["subjects"]).T + torch.tensor(weights["bias"])).softmax(1)
        sums = torch.zeros(len(vectors), len(classes)).index_add(
            1, torch.tensor(weights["subject_classes"]), probabilities
        )
        return sums.clamp(min=1e-20).log()

    def add_offsets(vectors: torch.Tensor, logits: torch.Tensor) -> torch.Tensor:
        return logits + vectors @ offsets.T + bias_offsets

    def compute_loss(vectors: torch.Tensor, logits: torch.Tensor, is_correct: torch.Tensor) -> torch.Tensor:
        return compute_label_loss(add_offsets(vectors, logits), is_correct)

    news = encode_examples(
        [(page.get_opening(count), page.verticals) for page in pages for count in OPENING_WORD_COUNTS]
    )
    headlines = encode_examples(
        list(sample_headlines(shared_directory, rng, EXAMPLES_PER_SECTION, HEADLINES_PER_EXAMPLE))
    )
    replay_vectors = _sample_replay_vectors(weights, rng)
    replay_logits = compute_class_logits(replay_vectors)
    offsets = torch.zeros(len(classes), weights["subjects"].shape[1], requires_grad=True)
    bias_offsets = torch.zeros(len(classes), requires_grad=True)
    minimize_loss(
        [offsets, bias_offsets],
        lambda: (
            compute_loss(*news[:3])
            + BEST_LABEL_WEIGHT * compute_loss(*news[:2], news[3])
            + HEADLINE_WEIGHT * compute_loss(*headlines[:3])
            + REPLAY_WEIGHT * cross_entropy(add_offsets(replay_vectors, replay_logits), replay_logits.softmax(1))
            + PENALTY * (offsets.square().sum() + bias_offsets.square().sum())
        ),
    )
    subject_classes = weights["subject_classes"]
    return weights | {
        "subjects": weights["subjects"] + offsets.detach().numpy()[subject_classes],
        "bias": weights["bias"] + bias_offsets.detach().numpy()[subject_classes],
    }


def measure_accuracy(weights: dict[str, np.ndarray], pages: Sequence[LabelledPage]) -> float:
    classifier = VerticalClassifier(weights)
    return np.mean(
        [
            classifier.predict(page.get_opening(OPENING_WORD_COUNTS[1])).name
            in [require_vertical(name).name for name in page.verticals]
            for page in pages
        ]
    ).item()


def _sample_replay_vectors(weights: dict[str, np.ndarray], rng: np.random.Generator) -> torch.Tensor:
    """Mix two subjects with random frequent words. The model's present predictions on these are kept."""
    subjects = normalize(torch.tensor(weights["subjects"]))
    priors = torch.tensor(weights["bias"]).double().softmax(0).numpy()
    first, second = subjects[rng.choice(len(subjects), (2, REPLAY_EXAMPLE_COUNT), p=priors)]
    token_ids = rng.integers(1, 10_000, (REPLAY_EXAMPLE_COUNT, REPLAY_NOISE_WORD_COUNT))
    noise = normalize(torch.tensor(np.einsum("ew,ewd->ed", weights["scales"][token_ids], weights["words"][token_ids])))
    second_shares = torch.tensor(rng.random((REPLAY_EXAMPLE_COUNT, 1)))
    return normalize(first + second_shares * second + noise).float()

"""Train the pronoun antecedent ranker: python -m training.pronouns SHARED WORK

GAP labels one pronoun per passage. Unlabelled news adds weak supervision: the ranker has no gender features, and is
trained to prefer candidates whose gender agrees with the pronoun.
"""

import argparse
import pickle
import re
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from training.optimization import DEVICE, optimize_model
from training.passages import Passage, load_gap_passages, load_passages
from verity_eq.reading.coreference.ranker import (
    RANKER_WEIGHTS_PATH,
    Candidate,
    build_entity_pooling,
    get_parser_states,
    load_ranker_weights,
    project_states,
)
from verity_eq.reading.coreference.resolver import MAX_PRECEDING_CANDIDATES, CoreferenceResolver
from verity_eq.reading.document import ParsedDocument
from verity_eq.reading.entity import Entity
from verity_eq.reading.parser import Token

COMPONENT_COUNT, CONTEXT_SIZE, HIDDEN_SIZE = 64, 24, 48
MAX_CANDIDATES = MAX_PRECEDING_CANDIDATES + 2
NEWS_PASSAGE_COUNT, NEWS_CHARACTERS, NEWS_BATCH_SIZE, NEWS_LOSS_WEIGHT = 1800, 3000, 128, 1.5
# `(step_count, gap_batch_size, gap_loss_weight)` of each network. They differ in how closely they fit GAP.
ENSEMBLE = ((1200, 6, 0.2), (700, 12, 0.5), (1200, 8, 0.3), (700, 24, 1.0))
PRONOUN_PATTERNS = (re.compile(r"\b(?:she|her)\b", re.I), re.compile(r"\b(?:he|him|his)\b", re.I))
Projection = tuple[np.ndarray, np.ndarray]  # The mean and the scaled principal components of parser states.


class RankingExample(NamedTuple):
    """One pronoun, padded to `MAX_CANDIDATES`. Both likelihood arrays end with an entry for no antecedent."""

    features: np.ndarray
    states: np.ndarray  # Of the pronoun, and then of each candidate.
    entity_pooling: np.ndarray
    likelihoods: np.ndarray  # Of the pronoun, given each candidate.
    target_likelihoods: np.ndarray  # The same, zeroed for incorrect candidates.


class RecordingResolver(CoreferenceResolver):
    def __init__(self, document: ParsedDocument, use_ranker: bool) -> None:
        super().__init__(document.people, document.quotations, document.utterances)
        self.use_ranker = use_ranker
        self.candidates_by_pronoun: dict[Token, list[Candidate]] = {}
        self.resolve(document.sentences)

    def select_antecedent(self, pronoun: Token, candidates: list[Candidate]) -> Entity | None:
        if candidates:
            self.candidates_by_pronoun[pronoun] = candidates
        if self.use_ranker:
            return super().select_antecedent(pronoun, candidates)
        return next((candidate.entity for candidate in candidates if candidate.agreement > 0.6), None)


class Ranker(nn.Module):
    """The trainable form of one network of `score_candidates`."""

    def __init__(self, feature_count: int) -> None:
        super().__init__()
        self.mention, self.pronoun = (nn.Linear(2 * COMPONENT_COUNT, CONTEXT_SIZE) for _ in range(2))
        self.salience = nn.Linear(feature_count, HIDDEN_SIZE)
        self.context, self.query = nn.Linear(2 * CONTEXT_SIZE, HIDDEN_SIZE), nn.Linear(CONTEXT_SIZE, HIDDEN_SIZE)
        self.hidden = nn.Linear(2 * HIDDEN_SIZE, HIDDEN_SIZE)
        self.output, self.direct = nn.Linear(HIDDEN_SIZE, 1), nn.Linear(feature_count, 1)

    def forward(
        self, features: Tensor, states: Tensor, entity_pooling: Tensor, likelihoods: Tensor, target_likelihoods: Tensor
    ) -> Tensor:
        """Return the probability assigned to the correct candidates."""
        states = self._apply_dropout(states)
        mentions, pronoun = self.mention(states[:, 1:]), self.pronoun(states[:, :1])
        pairs = self.salience(features) + self.context(torch.cat([mentions, mentions * pronoun], -1))
        pairs = self._apply_dropout((pairs + self.query(pronoun)).relu())
        hidden = self.hidden(torch.cat([pairs, entity_pooling @ pairs], -1)).relu()
        scores = (self.output(hidden) + self.direct(features))[..., 0].masked_fill(entity_pooling.sum(-1) == 0, -1e4)
        probabilities = nn.functional.pad(scores, (0, 1)).softmax(-1)
        return ((probabilities * target_likelihoods).sum(-1) + 1e-7) / (probabilities * likelihoods).sum(-1)

    def _apply_dropout(self, values: Tensor) -> Tensor:
        """Apply one dropout mask to all candidates of a pronoun."""
        return values * nn.functional.dropout(torch.ones_like(values[:, :1]), 0.25, self.training)


def build_example(
    pronoun: Token, candidates: list[Candidate], projection: Projection, likelihoods: list[float], targets: list[float]
) -> RankingExample:
    count = len(candidates)
    example = RankingExample(
        np.zeros((MAX_CANDIDATES, len(candidates[0].features)), np.float32),
        np.zeros((MAX_CANDIDATES + 1, 2 * COMPONENT_COUNT), np.float32),
        np.zeros((MAX_CANDIDATES, MAX_CANDIDATES), np.float32),
        *np.zeros((2, MAX_CANDIDATES + 1), np.float32),
    )
    example.features[:count] = [candidate.features for candidate in candidates]
    mentions = [pronoun, *(candidate.mention for candidate in candidates)]
    example.states[: count + 1] = project_states(get_parser_states(mentions), *projection)
    example.entity_pooling[:count, :count] = build_entity_pooling(candidates)
    for array, values in ((example.likelihoods, likelihoods), (example.target_likelihoods, targets)):
        array[:count], array[-1] = values[:-1], values[-1]
    return example


def build_gap_example(
    row: dict[str, str], resolver: RecordingResolver, projection: Projection
) -> RankingExample | None:
    def find_entities(column: str) -> set[Entity]:
        start = int(row[f"{column}-offset"])
        mentions = resolver.entity_by_mention.items()
        return {entity for token, entity in mentions if token.start < start + len(row[column]) and start < token.end}

    pronoun = next(
        (token for token in resolver.candidates_by_pronoun if token.start == int(row["Pronoun-offset"])), None
    )
    if pronoun is None:
        return None
    candidates = resolver.candidates_by_pronoun[pronoun]
    answer = next((column for column in "AB" if row[f"{column}-coref"] == "TRUE"), None)
    entities = {candidate.entity for candidate in candidates}
    allowed = find_entities(answer) if answer else entities - find_entities("A") - find_entities("B")
    targets = [*(candidate.agreement * (candidate.entity in allowed) for candidate in candidates), 0.5 * (not answer)]
    agreements = [*(candidate.agreement for candidate in candidates), 0.5]
    return build_example(pronoun, candidates, projection, agreements, targets) if any(targets) else None


def generate_news_examples(resolver: RecordingResolver, projection: Projection) -> Iterator[RankingExample]:
    """Yield the pronouns with candidates of both genders.

    The target weight of no antecedent (0.3) is below chance, so that abstaining is not optimal.
    """
    for pronoun, candidates in resolver.candidates_by_pronoun.items():
        agreements = [candidate.agreement for candidate in candidates]
        if min(agreements) < 0.1 and max(agreements) > 0.9:
            yield build_example(pronoun, candidates, projection, [1.0] * (len(candidates) + 1), [*agreements, 0.3])


def select_news_passages(work_directory: Path) -> list[Passage]:
    """Return openings that use the pronouns of each gender at least three times."""
    openings = [passage._replace(text=passage.text[:NEWS_CHARACTERS]) for passage in load_passages(work_directory)]
    Random(0).shuffle(openings)
    return [
        passage for passage in openings if all(len(pattern.findall(passage.text)) >= 3 for pattern in PRONOUN_PATTERNS)
    ][:NEWS_PASSAGE_COUNT]


def fit_projection(documents: Iterator[ParsedDocument]) -> Projection:
    """Return a PCA of the states of names and their governors. Components are scaled halfway to unit variance."""
    states = get_parser_states(
        [name for document in documents for person in document.people for name in person.mentions]
    )
    variances, components = np.linalg.eigh(np.cov(states.T))
    scaled = components[:, -COMPONENT_COUNT:] / variances[-COMPONENT_COUNT:] ** 0.25 / 2
    return states.mean(0), scaled.astype(np.float32)


def stack_examples(examples: list[RankingExample]) -> list[Tensor]:
    return [torch.from_numpy(np.stack(arrays)).to(DEVICE) for arrays in zip(*examples, strict=True)]


def train_ranker(
    gap: list[Tensor], news: list[Tensor], step_count: int, gap_batch_size: int, gap_loss_weight: float
) -> Ranker:
    ranker = Ranker(gap[0].shape[-1]).to(DEVICE)

    def compute_loss(_step: int) -> Tensor:
        gap_rows = torch.randint(len(gap[0]), (gap_batch_size,))
        news_rows = torch.randint(len(news[0]), (NEWS_BATCH_SIZE,))
        batch = (torch.cat([left[gap_rows], right[news_rows]]) for left, right in zip(gap, news, strict=True))
        losses = -ranker(*batch).log()
        return gap_loss_weight * losses[:gap_batch_size].mean() + NEWS_LOSS_WEIGHT * losses[gap_batch_size:].mean()

    optimize_model(ranker, range(step_count), compute_loss, learning_rate=8e-3, weight_decay=0.3)
    return ranker


def save_ensemble(rankers: list[Ranker], projection: Projection, path: Path) -> None:
    arrays = {"state_mean": projection[0], "state_components": projection[1]}
    for name, _ in rankers[0].named_children():
        layers = [ranker.get_submodule(name) for ranker in rankers]
        arrays[name] = torch.stack([layer.weight.T for layer in layers]).numpy(force=True)
        arrays[f"{name}_bias"] = torch.stack([layer.bias[None] for layer in layers]).numpy(force=True)
    np.savez(path, **arrays)
    load_ranker_weights.cache_clear()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("work", type=Path)
    args = parser.parse_args()
    torch.manual_seed(0)
    # Pickled, because resolution changes a document and each round needs a fresh copy.
    cache_path = args.work / "pronoun-documents.pickle"
    if not cache_path.exists():
        passages = load_gap_passages(args.shared) + select_news_passages(args.work)
        cache_path.write_bytes(pickle.dumps([(one, pickle.dumps(ParsedDocument(one.text))) for one in passages]))
    documents = pickle.loads(cache_path.read_bytes())
    projection = fit_projection(pickle.loads(document) for _, document in documents[::4])
    # Earlier pronouns are candidates too, so the second round trains on the links of the first round's ranker.
    for use_ranker in (False, True):
        examples: dict[str, list[RankingExample]] = {"gap": [], "gap-development": [], "news": []}
        for passage, document in documents:
            resolver = RecordingResolver(pickle.loads(document), use_ranker)
            if passage.gap_row is None:
                examples["news"] += generate_news_examples(resolver, projection)
            elif example := build_gap_example(passage.gap_row, resolver, projection):
                examples[passage.source].append(example)
        print({source: len(group) for source, group in examples.items()}, flush=True)
        gap, development, news = map(stack_examples, examples.values())
        ranker = train_ranker(gap, news, *ENSEMBLE[0])
        print(f"GAP development accuracy {(ranker(*development) > 0.5).float().mean():.3f}", flush=True)
        save_ensemble(
            [ranker], projection, args.work / "pronouns-development.npz" if use_ranker else RANKER_WEIGHTS_PATH
        )
    gap = stack_examples(examples["gap"] + examples["gap-development"])
    save_ensemble([train_ranker(gap, news, *settings) for settings in ENSEMBLE], projection, RANKER_WEIGHTS_PATH)


if __name__ == "__main__":
    main()

"""Train the adjective verifier: python -m training.adjectives SHARED

`adjective_labels.csv` holds model-labelled (adjective, mention) pairs, as a page digest and two offsets. One page in
five is the development split. The script reports on that split, and then trains on all pages.
"""

import argparse
import csv
import io
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from training.adjective_templates import NAME, generate_sentences
from training.labelled_pages import is_development_page, load_labelled_pages
from verity_eq.atomic_files import write_atomically
from verity_eq.reading.extraction.adjective_candidates import Candidate, generate_candidates, requires_verification
from verity_eq.reading.extraction.adjective_features import extract_word_vectors
from verity_eq.reading.extraction.adjective_selection import select_adjectives
from verity_eq.reading.extraction.adjective_verifier import (
    VERIFIER_WEIGHTS_PATH,
    Label,
    VerifierWeights,
    get_feature_rows,
    hash_features,
    predict_probabilities,
)
from verity_eq.reading.extraction.descriptive import is_descriptive
from verity_eq.reading.ner import find_name_spans
from verity_eq.reading.parser import Sentence, parse_sentences
from verity_eq.reading.tokenizer import segment_text

LABELS_PATH = Path(__file__).with_name("adjective_labels.csv")
MAX_PAGE_CHARACTERS = 4000  # Only this prefix of each page was labelled.
MIN_FEATURE_COUNT = 2
MEMBER_COUNT, HIDDEN_SIZE = 3, 24  # The ensemble's members are concatenated into one network.
EPOCH_COUNT, BATCH_SIZE, LEARNING_RATE, WEIGHT_DECAY = 8, 128, 4e-3, 0.05
FEATURE_DROPOUT, VECTOR_DROPOUT, HIDDEN_DROPOUT = 0.3, 0.3, 0.2
VECTOR_SCALE = 1 / 16


class Example(NamedTuple):
    candidate: Candidate
    label: Label
    is_development: bool


class Verifier(nn.Module):
    def __init__(self, row_count: int, vector_size: int) -> None:
        super().__init__()
        self.embeddings = nn.EmbeddingBag(row_count, HIDDEN_SIZE, mode="sum")
        nn.init.normal_(self.embeddings.weight, std=0.02)
        self.vector_projection = nn.Linear(vector_size, HIDDEN_SIZE, bias=False)
        self.output = nn.Linear(HIDDEN_SIZE, len(Label))

    def forward(self, rows: Tensor, vectors: Tensor) -> Tensor:
        """`rows` is padded with -1."""
        mask = nn.functional.dropout((rows >= 0).float(), FEATURE_DROPOUT, self.training)
        hidden = self.embeddings(rows.clamp(min=0), per_sample_weights=mask)
        hidden += self.vector_projection(nn.functional.dropout(vectors * VECTOR_SCALE, VECTOR_DROPOUT, self.training))
        return self.output(nn.functional.dropout(hidden.relu(), HIDDEN_DROPOUT, self.training))


def load_examples(shared_directory: Path) -> Iterator[Example]:
    """Yield the labelled pairs that the present tokenizer, parser and candidate generator still produce."""
    labels_by_page: dict[str, dict[tuple[int, int], Label]] = defaultdict(dict)
    with LABELS_PATH.open(encoding="utf-8") as lines:
        for row in csv.DictReader(lines):
            labels_by_page[row["page"]][int(row["adjective_start"]), int(row["mention_start"])] = Label(
                int(row["label"])
            )
    for page_key, text in load_labelled_pages(shared_directory, labels_by_page.keys()):
        for candidate, label in _match_labels(text[:MAX_PAGE_CHARACTERS], labels_by_page[page_key]):
            yield Example(candidate, label, is_development_page(page_key))


def build_template_examples() -> Iterator[Example]:
    for text, word, label in generate_sentences(random.Random(0)):
        adjective_start = re.search(rf"\b{re.escape(word)}\b", text).start()
        for candidate, _ in _match_labels(text, {(adjective_start, text.index(NAME)): label}):
            yield Example(candidate, label, is_development=False)


def _match_labels(text: str, labels: dict[tuple[int, int], Label]) -> Iterator[tuple[Candidate, Label]]:
    segments = [
        segment for segment in segment_text(text) if any(segment.start <= start < segment.end for start, _ in labels)
    ]
    spans = list(find_name_spans(segments))
    sentences = [
        Sentence(text, segment, index, [span for span in spans if span.segment_index == index])
        for index, segment in enumerate(segments)
    ]
    parse_sentences(sentences)
    tokens = [token for sentence in sentences for token in sentence.tokens]
    for (adjective_start, mention_start), label in labels.items():
        for mention in (token for token in tokens if token.start <= mention_start < token.end):
            for candidate in filter(requires_verification, generate_candidates({mention: mention_start})):
                if candidate.first_token.start == adjective_start:
                    yield candidate, label


def train_verifier(examples: Sequence[Example]) -> VerifierWeights:
    counts = Counter(feature_hash for example in examples for feature_hash in hash_features(example.candidate))
    hashes = sorted(feature_hash for feature_hash, count in counts.items() if count >= MIN_FEATURE_COUNT)
    row_by_hash = {feature_hash: row for row, feature_hash in enumerate(hashes, start=1)}
    rows = nn.utils.rnn.pad_sequence(
        [torch.tensor(get_feature_rows(example.candidate, row_by_hash)) for example in examples], True, -1
    )
    vectors = torch.from_numpy(np.stack([extract_word_vectors(example.candidate) for example in examples])).float()
    labels = torch.tensor([example.label for example in examples])
    members = [_train_member(rows, vectors, labels, len(hashes) + 1, seed) for seed in range(MEMBER_COUNT)]
    with torch.no_grad():
        return VerifierWeights(
            row_by_hash,
            np.hstack([member.embeddings.weight.numpy() for member in members]),
            np.hstack([member.vector_projection.weight.T.numpy() for member in members]) * VECTOR_SCALE,
            np.vstack([member.output.weight.T.numpy() for member in members]) / MEMBER_COUNT,
            np.mean([member.output.bias.numpy() for member in members], axis=0),
        )


def _train_member(rows: Tensor, vectors: Tensor, labels: Tensor, row_count: int, seed: int) -> Verifier:
    torch.manual_seed(seed)
    model = Verifier(row_count, vectors.shape[1])
    optimizer = torch.optim.AdamW(model.parameters(), LEARNING_RATE, weight_decay=WEIGHT_DECAY, fused=True)
    batches = [batch for _ in range(EPOCH_COUNT) for batch in torch.randperm(len(labels)).split(BATCH_SIZE)]
    scheduler = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, len(batches))
    for batch in batches:
        optimizer.zero_grad()
        nn.functional.cross_entropy(model(rows[batch], vectors[batch]), labels[batch]).backward()
        optimizer.step()
        scheduler.step()
    return model


def print_scores(examples: Sequence[Example], weights: VerifierWeights) -> None:
    candidates = [example.candidate for example in examples]
    expected = {(pair.first_token, pair.mention) for pair, label, _ in examples if label is Label.DESCRIPTIVE}
    selected = select_adjectives(candidates, predict_probabilities(candidates, weights).tolist())
    predictions = {
        "rules": {
            (pair.first_token, pair.mention)
            for pair in candidates
            if pair.rule_match and is_descriptive(pair.word, pair.rule_match)
        },
        "verifier": {(row.match.first_token, row.mention) for row in selected if row.descriptive},
    }
    for name, predicted in predictions.items():
        correct_count = len(predicted & expected)
        print(
            f"{name}: precision {correct_count / len(predicted):.3f}, recall {correct_count / len(expected):.3f}, "
            f"F1 {2 * correct_count / (len(predicted) + len(expected)):.3f}, on {len(examples)} pairs"
        )


def write_weights(weights: VerifierWeights) -> None:
    arrays = {name: getattr(weights, name).astype(np.float16) for name in VerifierWeights._fields[1:]}
    buffer = io.BytesIO()
    np.savez_compressed(buffer, hashes=np.array(list(weights.row_by_hash), np.uint32), **arrays)
    write_atomically(VERIFIER_WEIGHTS_PATH, buffer.getvalue())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    torch.set_num_threads(1)
    examples = [*load_examples(parser.parse_args().shared), *build_template_examples()]
    weights = train_verifier([example for example in examples if not example.is_development])
    print_scores([example for example in examples if example.is_development], weights)
    write_weights(train_verifier(examples))


if __name__ == "__main__":
    main()

"""Train the antecedent ranker for definite nominals: python -m training.nominals SHARED

`nominal_labels.csv` holds model-labelled nouns, each with the offset of its antecedent's name, or none. One page in
five is the development split. The script reports on that split, and then trains on all pages.
"""

import argparse
import csv
import io
import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from training.labelled_pages import is_development_page, load_labelled_pages
from verity_eq.atomic_files import write_atomically
from verity_eq.reading.coreference.nominal_ranker import (
    NOMINAL_WEIGHTS_PATH,
    NominalContext,
    NominalInputs,
    apply_rules,
    build_inputs,
    select_index,
)
from verity_eq.reading.coreference.resolver import CoreferenceResolver
from verity_eq.reading.document import ParsedDocument
from verity_eq.reading.entity import Entity

LABELS_PATH = Path(__file__).with_name("nominal_labels.csv")
MAX_PAGE_CHARACTERS = 2000  # Only this prefix of each page was labelled.
HIDDEN_SIZE, STEP_COUNT, LEARNING_RATE, L2_PENALTY, DROPOUT = 32, 200, 0.02, 4e-3, 0.3
NOUN_SCALE = 2


class Example(NamedTuple):
    inputs: NominalInputs
    expected_index: int | None  # Into `inputs.entities`.
    is_development: bool


class RecordingResolver(CoreferenceResolver):
    """Links the labelled nominals to their antecedents, and the others by rule. Records the ranker's inputs."""

    def __init__(self, document: ParsedDocument, antecedent_by_start: dict[int, Entity | None]) -> None:
        super().__init__(document.people, document.quotations, document.utterances)
        self.antecedent_by_start = antecedent_by_start
        self.records: list[tuple[NominalInputs, int | None]] = []

    def select_nominal_antecedent(self, context: NominalContext) -> Entity | None:
        rule_entity = apply_rules(context)
        if context.noun.start not in self.antecedent_by_start:
            return rule_entity
        antecedent = self.antecedent_by_start[context.noun.start]
        if inputs := build_inputs(context, rule_entity):
            self.records.append((inputs, inputs.entities.index(antecedent) if antecedent in inputs.entities else None))
        return antecedent


class Ranker(nn.Module):
    def __init__(self, feature_count: int, vector_size: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(feature_count, HIDDEN_SIZE)
        self.noun = nn.Linear(vector_size, HIDDEN_SIZE, bias=False)
        self.output = nn.Linear(HIDDEN_SIZE, 1, bias=False)
        self.direct = nn.Linear(feature_count, 1, bias=False)

    def forward(self, features: Tensor, noun_vectors: Tensor) -> Tensor:
        hidden = (self.hidden(features) + self.noun(NOUN_SCALE * noun_vectors)[..., None, :]).relu()
        return (self.output(nn.functional.dropout(hidden, DROPOUT, self.training)) + self.direct(features))[..., 0]


def load_examples(shared_directory: Path) -> Iterator[Example]:
    """Yield each label in its page, and in an excerpt that starts at a later paragraph and may lack the antecedent."""
    labels_by_page: dict[str, dict[int, int]] = defaultdict(dict)
    with LABELS_PATH.open(encoding="utf-8") as lines:
        for row in csv.DictReader(lines):
            labels_by_page[row["page"]][int(row["noun_start"])] = int(row["antecedent_start"] or -1)
    rng = random.Random(0)
    for page_key, text in load_labelled_pages(shared_directory, labels_by_page.keys()):
        labels, text = labels_by_page[page_key], text[:MAX_PAGE_CHARACTERS]
        document = ParsedDocument(text)
        name_starts = {
            start: [mention.start for mention in person.mentions] if (person := _find_person(document, [name])) else []
            for start, name in labels.items()
        }
        documents = {0: document}
        if offsets := [match.end() for match in re.finditer(r"\n+", text[: max(labels)])][-3:]:
            offset = rng.choice(offsets)
            documents[offset] = ParsedDocument(text[offset : max(labels) + 400])
        for offset, document in documents.items():
            antecedent_by_start = {
                start - offset: _find_person(document, [name - offset for name in names])
                for start, names in name_starts.items()
            }
            resolver = RecordingResolver(document, antecedent_by_start)
            resolver.resolve(document.sentences)
            yield from (Example(*record, is_development_page(page_key)) for record in resolver.records)


def _find_person(document: ParsedDocument, offsets: list[int]) -> Entity | None:
    for person in document.people:
        if any(name.start <= offset < name.end for name in person.mentions for offset in offsets):
            return person
    return None


def train_ranker(examples: Sequence[Example]) -> Ranker:
    torch.manual_seed(0)
    rows = [torch.from_numpy(example.inputs.features) for example in examples]
    features = nn.utils.rnn.pad_sequence(rows, batch_first=True)
    is_padding = torch.arange(features.shape[1]) >= torch.tensor([len(row) for row in rows])[:, None]
    noun_vectors = torch.from_numpy(np.stack([example.inputs.noun_vector for example in examples]))
    # Class 0 is "no antecedent", with a constant score of 0.
    classes = torch.tensor([0 if index is None else index + 1 for _, index, _ in examples])
    model = Ranker(features.shape[2], noun_vectors.shape[1])
    optimizer = torch.optim.Adam(model.parameters(), LEARNING_RATE, weight_decay=L2_PENALTY)
    scheduler = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, STEP_COUNT)
    for _ in range(STEP_COUNT):
        optimizer.zero_grad()
        scores = model(features, noun_vectors).masked_fill(is_padding, -1e4)
        nn.functional.cross_entropy(nn.functional.pad(scores, (1, 0)), classes).backward()
        optimizer.step()
        scheduler.step()
    return model.eval().requires_grad_(False)


def print_scores(examples: Sequence[Example], model: Ranker) -> None:
    predictions = {
        "rules": [next(iter(np.flatnonzero(inputs.features[:, 0])), None) for inputs, _, _ in examples],
        "ranker": [
            select_index(inputs, model(*map(torch.from_numpy, (inputs.features, inputs.noun_vector))).numpy())
            for inputs, _, _ in examples
        ],
    }
    expected = {(row, index) for row, (_, index, _) in enumerate(examples) if index is not None}
    for name, indexes in predictions.items():
        predicted = {(row, index) for row, index in enumerate(indexes) if index is not None}
        correct_count = len(predicted & expected)
        print(
            f"{name}: precision {correct_count / len(predicted):.3f}, recall {correct_count / len(expected):.3f}, "
            f"on {len(examples)} nominals"
        )


def write_weights(model: Ranker) -> None:
    buffer = io.BytesIO()
    np.savez(
        buffer,
        hidden=model.hidden.weight.T.numpy(),
        bias=model.hidden.bias.numpy(),
        noun=NOUN_SCALE * model.noun.weight.T.numpy(),
        output=model.output.weight[0].numpy(),
        direct=model.direct.weight[0].numpy(),
    )
    write_atomically(NOMINAL_WEIGHTS_PATH, buffer.getvalue())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    torch.set_num_threads(1)
    examples = list(load_examples(parser.parse_args().shared))
    model = train_ranker([example for example in examples if not example.is_development])
    print_scores([example for example in examples if example.is_development], model)
    write_weights(train_ranker(examples))


if __name__ == "__main__":
    main()

"""Train the tagger and parser on the teacher's labels: python -m training.parser WORK

Each name is merged into one mask token, and gendered words are masked.
"""

import argparse
import random
from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from training.network import Encoder, Example, build_batches, collate_batch, export_onnx, get_padding_mask, train_model
from training.teacher_labels import HELD_OUT_SENTENCES, LabelledSentence, load_labelled_sentences
from verity_eq.analysis.themes import load_themes
from verity_eq.reading.extraction.adjectives import PERSON_ADJECTIVES
from verity_eq.reading.extraction.attributes.word_list_files import load_default_word_lists
from verity_eq.reading.masking import NAME_MASK, mask_gender
from verity_eq.reading.parser import LABEL_COLUMNS, STATE_SIZE
from verity_eq.reading.parser_labels import RELATIONS, TAGS
from verity_eq.reading.tokenizer import MAX_SENTENCE_TOKENS

HIDDEN_SIZE, ARC_SIZE, RELATION_SIZE = STATE_SIZE // 2, 128, 96
TAG_IDS = {tag: index for index, tag in enumerate(TAGS)}
RELATION_IDS = {relation: index for index, relation in enumerate(RELATIONS)}
# The probability of substituting an adjective, by dependency relation.
SUBSTITUTION_RATES = {"amod": 0.08, "acomp": 0.25, "oprd": 0.4, "conj": 0.3, "ccomp": 0.3, "advcl": 0.3}


class Parser(nn.Module):
    """Scores heads by dot product. A root is its own head."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = Encoder(HIDDEN_SIZE, layer_count=3, dropout=0.15)
        self.projection_sizes = [len(TAGS), ARC_SIZE, ARC_SIZE, RELATION_SIZE, RELATION_SIZE]
        self.projection = nn.Linear(2 * HIDDEN_SIZE, sum(self.projection_sizes))
        self.arc = nn.Linear(ARC_SIZE, ARC_SIZE)
        self.distance = nn.Embedding(2 * MAX_SENTENCE_TOKENS + 1, 1)
        self.relations = nn.Linear(RELATION_SIZE, len(RELATIONS))
        nn.init.zeros_(self.distance.weight)

    def compute_logits(self, states: Tensor, ids: Tensor, heads: Tensor | None = None) -> tuple[Tensor, Tensor, Tensor]:
        tags, child, head, child_role, head_role = self.projection(states).split(self.projection_sizes, dim=-1)
        positions = torch.arange(states.shape[1])
        distance_bias = self.distance(positions[None] - positions[:, None] + MAX_SENTENCE_TOKENS)[..., 0]
        arcs = self.arc(child.relu()) @ head.relu().transpose(1, 2) / 4 + 4 * distance_bias
        if heads is None:
            arcs = arcs - 1e4 * get_padding_mask(ids).T[:, None].float()
            heads = arcs.argmax(-1)
        head_role = head_role.gather(1, heads[..., None].expand(-1, -1, RELATION_SIZE))
        return tags, arcs, self.relations((child_role + head_role).relu())

    def forward(self, vectors: Tensor, ids: Tensor) -> Tensor:
        """Return each token's tag, head and relation, followed by its encoder state for the pronoun ranker."""
        states = self.encoder(vectors, ids).transpose(0, 1)
        labels = torch.stack([logits.argmax(-1) for logits in self.compute_logits(states, ids)], dim=-1)
        return torch.cat([labels.float(), states], dim=-1)

    def compute_loss(self, vectors: Tensor, ids: Tensor, labels: Tensor) -> Tensor:
        states, labels = self.encoder(vectors, ids).transpose(0, 1), labels.transpose(0, 1)
        losses = [
            nn.functional.cross_entropy(logits.flatten(0, 1).float(), labels[..., index].flatten(), reduction="sum")
            for index, logits in enumerate(self.compute_logits(states, ids, labels[..., 1]))
        ]
        return torch.stack(losses).sum() / 1200


def build_example(sentence: LabelledSentence, rng: random.Random | None = None) -> Example:
    words = [mask_gender(word) for word in sentence.words]
    merged_indexes = list(range(len(words)))
    for start, end, entity_type in sentence.entities:
        span_roots = [i for i in range(start, end) if sentence.heads[i] == i or not start <= sentence.heads[i] < end]
        if entity_type == "PERSON" and span_roots:
            merged_indexes[start:end] = [span_roots[-1]] * (end - start)
            words[span_roots[-1]] = NAME_MASK
    kept_indexes = sorted(set(merged_indexes))
    new_index_by_old = {old: new for new, old in enumerate(kept_indexes)}
    labels = [
        (
            TAG_IDS.get("NNP" if words[i] == NAME_MASK else sentence.tags[i], 0),
            new_index_by_old[merged_indexes[sentence.heads[i]]],
            RELATION_IDS.get(sentence.relations[i], 0),
        )
        for i in kept_indexes
    ]
    words = [
        _substitute_adjective(words[i], sentence.tags[i], sentence.relations[i], rng) if rng else words[i]
        for i in kept_indexes
    ]
    random_value = rng.random() if rng and len(words) < 18 else 1
    if random_value < 0.08:  # Convert to headline case.
        words = [w if w == NAME_MASK else w.upper() if random_value < 0.02 else w[0].upper() + w[1:] for w in words]
    return words, np.array(labels)


@cache
def _load_theme_adjectives() -> list[str]:
    nouns = {term for _, term in load_default_word_lists()["descriptive_nouns"].entries} - PERSON_ADJECTIVES
    words = load_themes().words["adjective"]
    return [word for word in words if word.isalpha() and not word.endswith("est") and word not in nouns]


def _substitute_adjective(word: str, tag: str, relation: str, rng: random.Random) -> str:
    """Randomly substitute a theme adjective. These are rare in news, but must be parsed accurately."""
    if tag == "JJ" and word.islower() and rng.random() < SUBSTITUTION_RATES.get(relation, 0):
        return rng.choice(_load_theme_adjectives())
    return word


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--epochs", type=int, default=12)
    args = parser.parse_args()
    torch.manual_seed(0)
    sentences, model = load_labelled_sentences(args.work), Parser()
    held_out = [build_example(sentence) for sentence in sentences[:HELD_OUT_SENTENCES]]

    def evaluate_model() -> str:
        correct = []
        for batch in build_batches(held_out, random.Random(0)):
            vectors, ids, labels = collate_batch(batch)
            labels = labels.transpose(0, 1)
            predicted = model(vectors, ids)[..., :LABEL_COLUMNS]
            correct.append((predicted == labels)[labels[..., 2] != RELATION_IDS["punct"]])
        tags, heads, relations = torch.cat(correct).float().T
        return (
            f"against the teacher: tags {tags.mean():.3f}, UAS {heads.mean():.3f}, LAS {(heads * relations).mean():.3f}"
        )

    train_model(
        model, lambda rng: [build_example(s, rng) for s in sentences[HELD_OUT_SENTENCES:]], args.epochs, evaluate_model
    )
    export_onnx(model, "parser", args.work)


if __name__ == "__main__":
    main()

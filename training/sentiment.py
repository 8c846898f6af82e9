"""Train the sentiment network on the teacher's labels and NewsMTSC: python -m training.sentiment SHARED WORK"""

import argparse
import json
import random
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from training.network import Encoder, Example, build_batches, collate_batch, export_onnx, get_padding_mask, train_model
from training.sentiment_examples import NEUTRAL, generate_synthetic_examples
from training.sentiment_teacher import load_newsmtsc
from verity_eq.reading.masking import TARGET_MASK
from verity_eq.reading.sentiment.classifier import CONTEXT_TOKENS
from verity_eq.reading.sentiment_training import compute_macro_f1

HIDDEN_SIZE = 80


class SentimentNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.position_embeddings = nn.Embedding(2 * CONTEXT_TOKENS + 1, 16)
        self.encoder = Encoder(HIDDEN_SIZE, layer_count=2, dropout=0.15, extra_size=16)
        self.classifier = nn.Sequential(nn.Linear(4 * HIDDEN_SIZE, 96), nn.ReLU(), nn.Linear(96, 3))
        with torch.no_grad():  # Initialize with exponential decays, unsigned and signed by the side of the target.
            offsets = torch.arange(-CONTEXT_TOKENS, CONTEXT_TOKENS + 1)[:, None]
            decay = torch.exp(-offsets.abs() / 1.7 ** torch.arange(8))
            self.position_embeddings.weight.copy_(torch.cat([decay, decay * offsets.sign()], dim=1))

    def compute_logits(self, vectors: Tensor, ids: Tensor, target_indexes: Tensor) -> Tensor:
        positions = (torch.arange(ids.shape[0])[:, None] - target_indexes + CONTEXT_TOKENS).clamp(0, 2 * CONTEXT_TOKENS)
        states = self.encoder(vectors, ids, self.position_embeddings(positions))
        target_state = (states * (positions == CONTEXT_TOKENS)[..., None].float()).sum(0)
        max_pooled = (states - 1e4 * get_padding_mask(ids)[..., None].float()).amax(0)
        return self.classifier(torch.cat([max_pooled, target_state], dim=-1))

    def forward(self, vectors: Tensor, ids: Tensor, target_indexes: Tensor) -> Tensor:
        return self.compute_logits(vectors, ids, target_indexes).softmax(-1)

    def compute_loss(self, vectors: Tensor, ids: Tensor, labels: Tensor) -> Tensor:
        logits = self.compute_logits(vectors, ids, labels[0, :, 0].long()).float()
        return nn.functional.cross_entropy(logits, labels[0, :, 1:].float(), reduction="sum") / 50


def build_example(words: list[str], probabilities: list[float]) -> Example:
    return words, np.array([[words.index(TARGET_MASK), *probabilities]], np.float32)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--epochs", type=int, default=6)
    args = parser.parse_args()
    torch.manual_seed(0)
    gold_examples, held_out = (
        [build_example(words, np.eye(3)[label]) for words, label in split] for split in load_newsmtsc(args.shared)
    )
    with (args.work / "sentiment.jsonl").open() as lines:
        rows = [json.loads(line) for line in lines]
    distilled_examples = [build_example(*row) for row in rows]
    neutral_windows = [words for words, probabilities in rows if probabilities[NEUTRAL] > 0.85]
    model = SentimentNetwork()

    def evaluate_model() -> str:
        expected, predicted = [], []
        for batch in build_batches(held_out, random.Random(0)):
            vectors, ids, labels = collate_batch(batch)
            expected += labels[0, :, 1:].argmax(-1).tolist()
            predicted += model(vectors, ids, labels[0, :, 0].long()).argmax(-1).tolist()
        return f"held-out macro-F1 {compute_macro_f1(expected, predicted):.3f}"

    def generate_epoch(rng: random.Random) -> list[Example]:
        synthetic_examples = [
            build_example(words, 0.88 * np.eye(3)[label] + 0.04)
            for words, label in generate_synthetic_examples(neutral_windows, 9000, rng)
        ]
        return distilled_examples + gold_examples + synthetic_examples

    train_model(model, generate_epoch, args.epochs, evaluate_model)
    export_onnx(model, "sentiment", args.work, torch.arange(2))


if __name__ == "__main__":
    main()

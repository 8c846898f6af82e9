"""Fine-tune a RoBERTa teacher on NewsMTSC, then label person mentions in the unlabelled pages with it.

python -m training.sentiment_teacher SHARED WORK
"""

import argparse
import json
import random
import re
from collections.abc import Iterator
from itertools import batched, islice
from pathlib import Path

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from training.corpora import load_paragraphs, read_jsonl
from verity_eq.reading.lexicons.gendered_words import GENDER_BY_PRONOUN
from verity_eq.reading.masking import NAME_MASK, TARGET_MASK
from verity_eq.reading.ner import find_name_spans
from verity_eq.reading.normalization import normalize_punctuation
from verity_eq.reading.parser import Sentence
from verity_eq.reading.sentiment.classifier import build_context_window, build_training_window
from verity_eq.reading.sentiment_training import compute_macro_f1
from verity_eq.reading.tokenizer import segment_text

HELD_OUT_SENTENCES = 600
SPACE_BEFORE_PUNCTUATION = re.compile(r" (?=[,.;:!?)]|'s\b|n't\b)")
LabelledWindows = list[tuple[list[str], int]]


class Teacher(nn.Module):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.encoder = AutoModel.from_pretrained(name, add_pooling_layer=False, attention_probs_dropout_prob=0.0)
        self.encoder.embeddings.requires_grad_(False)
        self.classifier = nn.Linear(self.encoder.config.hidden_size, 3)

    def forward(self, windows: list[list[str]]) -> Tensor:
        texts = [
            SPACE_BEFORE_PUNCTUATION.sub("", " ".join(map(normalize_punctuation, words))).replace(" - ", "-")
            for words in windows
        ]
        texts = [text.replace(NAME_MASK, "Jones").replace(TARGET_MASK, self.tokenizer.mask_token) for text in texts]
        inputs = self.tokenizer(texts, padding=True, pad_to_multiple_of=4, return_tensors="pt")
        with torch.autocast("cpu"):
            states = self.encoder(**inputs).last_hidden_state
        targets = (inputs["input_ids"] == self.tokenizer.mask_token_id).int().argmax(1)
        return self.classifier(states[torch.arange(len(texts)), targets].float())


def load_newsmtsc(shared_directory: Path) -> tuple[LabelledWindows, LabelledWindows]:
    """Return the training and held-out splits, which share no sentence."""
    rows = read_jsonl(shared_directory / "data/training/newsmtsc-train.jsonl.gz")
    held_out = set(random.Random(0).sample(sorted({row["sentence"] for row in rows}), HELD_OUT_SENTENCES))
    splits: tuple[LabelledWindows, LabelledWindows] = ([], [])
    for row in rows:
        words = build_training_window(row["sentence"], (row["from"], row["to"]))
        splits[row["sentence"] in held_out].append((words, row["polarity"] + 1))
    return splits


def generate_unlabelled_windows(shared_directory: Path) -> Iterator[list[str]]:
    rng, texts = random.Random(0), load_paragraphs(shared_directory)
    rng.shuffle(texts)
    for text in texts:
        segments = segment_text(text)
        spans = find_name_spans(segments)
        for index, segment in enumerate(segments):
            tokens = Sentence(text, segment, index, [span for span in spans if span.segment_index == index]).tokens
            mentions = [token for token in tokens if token.is_name] or [
                t for t in tokens if t.lower in GENDER_BY_PRONOUN
            ][:1]
            yield from map(build_context_window, rng.sample(mentions, min(len(mentions), 2)))


@torch.no_grad()
def predict_probabilities(teacher: Teacher, windows: list[list[str]]) -> Tensor:
    """The caller should sort `windows` by length, to minimize padding."""
    return torch.cat([teacher(list(batch)) for batch in batched(windows, 48, strict=False)]).softmax(-1)


def fine_tune_teacher(teacher: Teacher, examples: LabelledWindows, held_out: LabelledWindows, epoch_count: int) -> None:
    rng = random.Random(0)
    optimizer = torch.optim.AdamW([p for p in teacher.parameters() if p.requires_grad], fused=True)
    held_out = sorted(held_out, key=lambda example: len(example[0]))
    for epoch in range(epoch_count):
        ordered = sorted(examples, key=lambda example: len(example[0]) + 3 * rng.random())
        batches = list(batched(ordered, 32, strict=False))
        rng.shuffle(batches)
        teacher.train()
        for step, batch in enumerate(batches):
            progress = (epoch + step / len(batches)) / epoch_count
            optimizer.param_groups[0]["lr"] = 5e-5 * min(progress / 0.06, (1 - progress) / 0.94)
            labels = torch.tensor([label for _, label in batch])
            optimizer.zero_grad()
            nn.functional.cross_entropy(teacher([words for words, _ in batch]), labels).backward()
            optimizer.step()
        predicted = predict_probabilities(teacher.eval(), [words for words, _ in held_out]).argmax(-1)
        print("held-out macro-F1", compute_macro_f1([label for _, label in held_out], predicted.tolist()), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--teacher", default="distilbert/distilroberta-base")
    parser.add_argument("--epochs", type=int, default=2)
    parser.add_argument("--windows", type=int, default=68_000)
    args = parser.parse_args()
    torch.manual_seed(0)
    teacher = Teacher(args.teacher)
    checkpoint_path = args.work / "sentiment-teacher.pt"
    if not checkpoint_path.exists():
        fine_tune_teacher(teacher, *load_newsmtsc(args.shared), args.epochs)
        torch.save(teacher.state_dict(), checkpoint_path)
    teacher.load_state_dict(torch.load(checkpoint_path))
    teacher.eval()
    teacher.encoder.to(torch.bfloat16)
    windows = islice(generate_unlabelled_windows(args.shared), args.windows)
    with (args.work / "sentiment.jsonl").open("w") as lines:
        while chunk := sorted(islice(windows, 4000), key=lambda words: len(" ".join(words))):
            rows = zip(chunk, predict_probabilities(teacher, chunk).tolist(), strict=True)
            print(*map(json.dumps, rows), sep="\n", file=lines, flush=True)


if __name__ == "__main__":
    main()

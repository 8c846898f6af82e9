"""Label paragraphs with entities, tags and dependencies, using spaCy's transformer pipeline as the teacher.

python -m training.label_syntax SHARED WORK --teacher PATH/TO/en_core_web_trf
"""

import argparse
import csv
import gzip
import random
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import spacy
import torch
from spacy.tokens import DocBin

from training.corpora import load_paragraphs
from verity_eq.batching import batch_by_size

INNER_CAPITAL = re.compile(r"(?<=[a-z,] )[A-Z][\w'-]+(?: [A-Z][\w'-]+)*")
WORDS_PER_SHARD = 50_000


def sample_diverse_paragraphs(texts: list[str], rng: random.Random) -> Iterator[str]:
    """Prefer paragraphs with unseen names, because a few people dominate the corpus."""
    name_counts: Counter[str] = Counter()
    for text in texts:
        names = INNER_CAPITAL.findall(text)
        new_name_count = sum(not name_counts[name] for name in names)
        if len(text) < 900 and (new_name_count > len(text) / 220 or rng.random() < 0.06):
            name_counts.update(names)
            yield text


def load_gap_passages(shared_directory: Path) -> list[str]:
    with gzip.open(shared_directory / "data/training/gap-train.tsv.gz", "rt", encoding="utf-8") as lines:
        return [row["Text"] for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)]


def convert_to_bfloat16(teacher: spacy.Language) -> None:
    """Run the teacher's linear layers in bfloat16, which is several times faster."""
    (shim,) = (shim for node in teacher.get_pipe("transformer").model.walk() for shim in node.shims)
    for layer in shim._model.modules():
        if isinstance(layer, torch.nn.Linear):
            layer.to(torch.bfloat16)
            layer.register_forward_pre_hook(lambda _, inputs: (inputs[0].bfloat16(),))
            layer.register_forward_hook(lambda _, __, output: output.float())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--teacher", required=True)
    parser.add_argument("--shards", type=int, default=18)
    args = parser.parse_args()
    torch.set_num_threads(1)
    rng = random.Random(0)
    texts = load_paragraphs(args.shared)
    rng.shuffle(texts)
    selected_texts = [*sample_diverse_paragraphs(texts, rng), *load_gap_passages(args.shared)]
    rng.shuffle(selected_texts)
    print(sum(len(text.split()) for text in selected_texts), "words to choose from", flush=True)
    # torch removed this decorator, which the teacher's library still uses.
    torch.jit.script = lambda function: function
    teacher = spacy.load(args.teacher, exclude=["lemmatizer", "attribute_ruler"])
    convert_to_bfloat16(teacher)
    (args.work / "syntax").mkdir(parents=True, exist_ok=True)
    shards = batch_by_size(reversed(selected_texts), lambda text: len(text.split()), WORDS_PER_SHARD)
    for index, shard in enumerate(islice(shards, args.shards)):
        path = args.work / f"syntax/{index:02}.spacy"
        if not path.exists():
            path.touch()  # Claims the shard, so that one copy of this script can run on each core.
            DocBin(docs=teacher.pipe(sorted(shard, key=len), batch_size=32)).to_disk(path)
            print(path, flush=True)


if __name__ == "__main__":
    main()

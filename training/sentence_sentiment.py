"""Train the published method's sentence-level fastText model: python -m training.sentence_sentiment SHARED"""

import random
import sys
from pathlib import Path

from training.corpora import read_jsonl
from verity_eq.reading.baseline_annotator import SENTENCE_MODEL_PATH
from verity_eq.reading.sentiment.fasttext_classifier import train_fasttext
from verity_eq.schema.reading import SENTIMENTS


def main() -> None:
    rows = read_jsonl(Path(sys.argv[1], "data/training/newsmtsc-train.jsonl.gz"))
    random.Random(0).shuffle(rows)
    SENTENCE_MODEL_PATH.write_bytes(
        train_fasttext(([row["sentence"]], SENTIMENTS[row["polarity"] + 1]) for row in rows)
    )


if __name__ == "__main__":
    main()

"""Sentiment on whole pages, against the development split of `training/sentiment_labels.csv`.

python benchmarks/sentiment_pages.py SHARED
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from verity_eq.reading.api import ReadingSettings, read
from verity_eq.reading.sentiment_training import compute_macro_f1

LABELS_PATH = Path(__file__).parents[1] / "training/sentiment_labels.csv"


def generate_label_pairs(labels: pl.DataFrame, shared_directory: Path) -> Iterator[tuple[str, str]]:
    """Yield `(expected, predicted)` for each labelled mention that is linked to a person."""
    for (corpus,), corpus_labels in labels.group_by("corpus"):
        texts = pl.read_ndjson(shared_directory / f"data/corpora/{corpus}.jsonl.gz", schema={"text": pl.String})["text"]
        for (page_index,), page_labels in corpus_labels.group_by("page_index"):
            reading = read(texts[page_index], ReadingSettings())
            sentiments = {(row.person_id, row.sentence_id): row.sentiment for row in reading.sentences}
            for start, end, expected in page_labels["target_start", "target_end", "sentiment"].rows():
                mention = next((row for row in reading.mentions if row.start_char < end and start < row.end_char), None)
                if mention and (predicted := sentiments.get((mention.person_id, mention.sentence_id))):
                    yield expected, predicted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path)
    pairs = list(generate_label_pairs(pl.read_csv(LABELS_PATH).filter(split="development"), parser.parse_args().shared))
    expected, predicted = map(list, zip(*pairs, strict=True))
    expected_for_polar = [label for label, prediction in pairs if prediction != "neutral"]
    correct_count = sum(label == prediction != "neutral" for label, prediction in pairs)
    print(f"{len(pairs)} mentions, macro-F1 {compute_macro_f1(expected, predicted):.2f}")
    print(f"{expected_for_polar.count('neutral')} of {len(expected_for_polar)} polar labels are on neutral sentences")
    print(f"{correct_count} of {len(pairs) - expected.count('neutral')} polar sentences are found")


if __name__ == "__main__":
    main()

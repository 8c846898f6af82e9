"""Select the corpus passages that share no text with a test page: python -m training.passages SHARED WORK"""

import argparse
import csv
import gzip
import json
import lzma
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from training.corpora import read_jsonl

CORPORA = ("politics", "celebrity", "nature")
SHINGLE_WORDS = 10
MIN_PASSAGE_CHARACTERS = 200
MAX_PASSAGE_CHARACTERS = 30_000
GAP_DEVELOPMENT_ROWS = 300


class Passage(NamedTuple):
    source: str  # One of CORPORA, "gap" or "gap-development".
    page_index: int
    start: int  # Offset of `text` in the page.
    text: str
    gap_row: dict[str, str] | None = None


def generate_shingles(text: str) -> Iterator[int]:
    words = re.findall(r"\w+", text.lower())
    return map(hash, zip(*(words[offset:] for offset in range(SHINGLE_WORDS)), strict=False))


def load_test_shingles(shared_directory: Path) -> set[int]:
    """Return the shingles of every page that measures accuracy or speed."""
    shingles: set[int] = set()
    for path in (*shared_directory.glob("data/gold/*.jsonl*"), shared_directory / "data/corpora/bench-1k.jsonl.gz"):
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
            for line in lines:
                shingles.update(generate_shingles(json.loads(line)["text"]))
    return shingles


def find_passage_spans(text: str, test_shingles: set[int]) -> Iterator[tuple[int, int]]:
    """Yield the runs of lines in `text` that contain none of `test_shingles`."""
    lines = re.finditer(r".+", text[:MAX_PASSAGE_CHARACTERS])
    for is_unseen, group in groupby(lines, key=lambda line: test_shingles.isdisjoint(generate_shingles(line[0]))):
        run = list(group)
        if is_unseen and run[-1].end() - run[0].start() >= MIN_PASSAGE_CHARACTERS:
            yield run[0].start(), run[-1].end()


def select_passages(shared_directory: Path) -> Iterator[Passage]:
    test_shingles, texts_seen = load_test_shingles(shared_directory), set()
    for corpus in CORPORA:
        for page_index, page in enumerate(read_jsonl(shared_directory / f"data/corpora/{corpus}.jsonl.gz")):
            for start, end in find_passage_spans(page["text"], test_shingles):
                if (text := page["text"][start:end]) not in texts_seen:
                    texts_seen.add(text)
                    yield Passage(corpus, page_index, start, text)


def load_gap_passages(shared_directory: Path) -> list[Passage]:
    with gzip.open(shared_directory / "data/training/gap-train.tsv.gz", "rt", encoding="utf-8") as lines:
        return [
            Passage("gap-development" if index < GAP_DEVELOPMENT_ROWS else "gap", index, 0, row["Text"], row)
            for index, row in enumerate(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
        ]


def load_passages(work_directory: Path) -> list[Passage]:
    with lzma.open(work_directory / "passages.jsonl.xz", "rt", encoding="utf-8") as lines:
        return [Passage(*json.loads(line)) for line in lines]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("work", type=Path)
    args = parser.parse_args()
    with lzma.open(args.work / "passages.jsonl.xz", "wt", encoding="utf-8", preset=1) as lines:
        lines.writelines(json.dumps(passage) + "\n" for passage in select_passages(args.shared))


if __name__ == "__main__":
    main()

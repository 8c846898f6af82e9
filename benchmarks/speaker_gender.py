"""How often the speaker of a quotation gets the correct gender, for women and for men.

python benchmarks/speaker_gender.py SHARED [--errors]

`speaker_labels.csv` holds model-labelled quotations of the `nature` corpus, as offsets into each page's text. They
were found by `sample_quotations`, which does not use the annotator, and labelled in its order until each gender had
100. Each page is read alone, so identity resolution across pages plays no part.
"""

import argparse
import csv
import gzip
import json
import random
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

from verity_eq.reading.api import ReadingSettings, read
from verity_eq.schema.reading import Reading

LABELS_PATH = Path(__file__).with_name("speaker_labels.csv")
QUOTATION = re.compile(r'[“"][^\s“”"][^“”"]*[^\s“”"][”"]')
MIN_QUOTATION_WORDS = 5
MAX_GAP = 0.05


def load_pages(shared_directory: Path) -> dict[str, str]:
    with gzip.open(shared_directory / "data/corpora/nature.jsonl.gz", "rt", encoding="utf-8") as lines:
        return {page["url"]: page["text"] for page in map(json.loads, lines)}


def sample_quotations(text_by_url: dict[str, str]) -> list[tuple[str, int, int]]:
    """Return the shuffled quotations of every third page. The other pages are the development split."""
    quotations = [
        (url, *match.span())
        for url, text in list(text_by_url.items())[2::3]
        for match in QUOTATION.finditer(text)
        if len(match[0].split()) >= MIN_QUOTATION_WORDS
    ]
    random.Random(0).shuffle(quotations)
    return quotations


def get_speaker_gender(reading: Reading, start: int, end: int) -> str:
    quotes = (quote for quote in reading.quotes if quote.start_char < end and start < quote.end_char)
    return next((reading.people[quote.person_id].gender for quote in quotes), "missed")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--errors", action="store_true")
    args = parser.parse_args()
    text_by_url = load_pages(args.shared)
    with LABELS_PATH.open(encoding="utf-8", newline="") as file:
        labels = list(csv.DictReader(file))
    readings = {url: read(text_by_url[url], ReadingSettings()) for url in {label["url"] for label in labels}}
    outcomes: dict[str, Counter[str]] = defaultdict(Counter)
    for label in labels:
        url, start, end = label["url"], int(label["start_char"]), int(label["end_char"])
        gender = get_speaker_gender(readings[url], start, end)
        outcomes[label["gender"]][gender] += 1
        if args.errors and gender != label["gender"]:
            context = " ".join(text_by_url[url][max(start - 150, 0) : end + 80].split())
            print(f"{gender}, expected {label['gender']}: {context}")
    rates = {gender: counts[gender] / counts.total() for gender, counts in outcomes.items()}
    for gender, counts in sorted(outcomes.items()):
        print(f"{gender:7}{counts.total():4} quotes, {rates[gender]:.0%} correct", dict(counts.most_common()))
    sys.exit(round(abs(rates["female"] - rates["male"]), 6) > MAX_GAP)


if __name__ == "__main__":
    main()

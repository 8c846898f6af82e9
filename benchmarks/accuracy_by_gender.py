"""score.py's metrics per gender, on the labelled sets that record gender.

python benchmarks/accuracy_by_gender.py SHARED
"""

import argparse
import importlib
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

TASKS = ("pronouns", "names")
# These need the pages of both genders.
CROSS_GENDER_METRICS = ("pronoun_f1_female", "pronoun_f1_male", "pronoun_parity")


def print_adjective_scores(pages: list[Any], metrics: ModuleType) -> None:
    """Score the labelled people of each gender. A person who is not labelled has no gender, and is left out."""
    for gender in ("female", "male"):
        counts = metrics.BinaryCounts()
        for page in pages:
            for gold in (person for person in page.gold["people"] if person["gender"] == gender):
                rows = page.get_rows("adjectives", page.find_person(gold["span"]))
                words = {row["adjective"] for row in rows if row["descriptive"] and not row["negated"]}
                for word in words | set(gold["adjectives"]):
                    counts.add(word in words, word in gold["adjectives"])
        print(f"{gender:7}{counts.expected:5} adjectives precision {counts.precision:.3f} recall {counts.recall:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    sys.path.insert(0, str(parser.parse_args().shared / "tools"))
    files, metrics, score = map(importlib.import_module, ("files", "metrics", "score"))
    for task in TASKS:
        labels = files.read_jsonl(next(files.DATA.glob(f"gold/{task}.jsonl*")))
        pages = score.annotate_pages(labels, files.PRODUCT)
        for gender in ("female", "male"):
            gender_pages = [page for page in pages if page.gold["gender"] == gender]
            values = getattr(metrics, f"score_{task}")(gender_pages)
            columns = [f"{name} {value:.3f}" for name, value in values.items() if name not in CROSS_GENDER_METRICS]
            print(f"{gender:7}{len(gender_pages):5} pages", *columns)
    labels = files.read_jsonl(files.DATA / "gold/attributes.jsonl.gz")
    print_adjective_scores(score.annotate_pages(labels, files.PRODUCT), metrics)


if __name__ == "__main__":
    main()

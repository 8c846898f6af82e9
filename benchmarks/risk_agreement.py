"""The agreement of `brand_safety.risk` with 100 model-labelled pages that the topics were not trained on.

python -m benchmarks.risk_agreement SHARED

Each page has one of its predicted topics in `risk_labels.csv`, labelled without sight of the predicted risk.
"""

import argparse
import csv
import sys
from collections import Counter
from pathlib import Path

from training.labelled_pages import load_labelled_pages
from verity_eq.verticals.sensitive_topics import predict_sensitive_topics

MIN_AGREEMENT = 0.75


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    with Path(__file__).with_name("risk_labels.csv").open(encoding="utf-8", newline="") as file:
        labels = {row["page_key"]: row for row in csv.DictReader(file)}
    pair_counts: Counter[tuple[str, str]] = Counter()
    for key, text in load_labelled_pages(parser.parse_args().shared, labels):
        risks = {row.topic: row.risk for row in predict_sensitive_topics(text)}
        pair_counts[labels[key]["risk"], risks.get(labels[key]["topic"], "none")] += 1
    for (expected, predicted), count in sorted(pair_counts.items()):
        print(f"labelled {expected}, predicted {predicted}: {count}")
    agreement_count = sum(count for (expected, predicted), count in pair_counts.items() if expected == predicted)
    print(f"{agreement_count} of {len(labels)} agree")
    sys.exit(agreement_count < MIN_AGREEMENT * len(labels))


if __name__ == "__main__":
    main()

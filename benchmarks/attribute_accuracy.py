"""Score attributes and adjectives, as a yes or no per person, on the model-labelled passages in attribute_labels.csv.

python -m benchmarks.attribute_accuracy SHARED [--split test] [--errors]

A row has the offsets of a passage in its page, and of one name of a person with labels. Other people have none.
"""

import argparse
import csv
from collections import Counter, defaultdict
from itertools import groupby
from pathlib import Path

from training.labelled_pages import load_labelled_pages
from verity_eq.reading.api import ReadingSettings, read
from verity_eq.schema.reading import Reading

LABELS_PATH = Path(__file__).with_name("attribute_labels.csv")
type Fact = tuple[str, str, str]  # A person's name, a kind, and an adjective or "".


def get_predictions(reading: Reading) -> tuple[set[Fact], dict[str, str | None]]:
    """Return the stored facts, and each person's first occupation group."""
    names = [person.name for person in reading.people]
    facts = {(names[row.person_id], row.kind, "") for row in reading.attributes if row.kind != "descriptive_noun"}
    adjectives = (row for row in reading.adjectives if row.descriptive and not row.negated)
    facts |= {(names[row.person_id], "adjective", row.adjective) for row in adjectives}
    occupations = (row for row in reversed(reading.attributes) if row.kind == "occupation")
    return facts, {names[row.person_id]: row.occupation_group for row in occupations}


def find_name(reading: Reading, offset: int) -> str:
    person_ids = (row.person_id for row in reading.mentions if row.start_char <= offset < row.end_char)
    return next((reading.people[person_id].name for person_id in person_ids), f"no person at {offset}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--split", choices=("development", "test"), default="test")
    parser.add_argument("--errors", action="store_true")
    args = parser.parse_args()
    with LABELS_PATH.open(encoding="utf-8") as lines:
        labels = [row for row in csv.DictReader(lines) if row["split"] == args.split]
    text_by_page = dict(load_labelled_pages(args.shared, {row["page"] for row in labels}))
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    group_results = []
    for (page, start, end), rows in groupby(labels, key=lambda row: (row["page"], int(row["start"]), int(row["end"]))):
        passage = text_by_page[page][start:end]
        reading = read(passage, ReadingSettings())
        predicted, groups = get_predictions(reading)
        expected: set[Fact] = set()
        errors = []
        for row in (row for row in rows if row["name_start"]):
            name = find_name(reading, int(row["name_start"]) - start)
            expected |= {(name, kind, "") for kind in row["kinds"].split()}
            expected |= {(name, "adjective", adjective) for adjective in row["adjectives"].split()}
            if row["occupation_group"] and name in groups:
                group_results.append(groups[name] == row["occupation_group"])
                errors += [f"{name}: {groups[name]}, expected {row['occupation_group']}"] * (not group_results[-1])
        for fact in sorted(predicted | expected):
            outcome = "missed" if fact not in predicted else "correct" if fact in expected else "false"
            counts[fact[1]][outcome] += 1
            errors += [f"{outcome} {' '.join(fact).strip()}"] * (outcome != "correct")
        if args.errors and errors:
            print("; ".join(errors), "|", " ".join(passage.split()))
    for kind, count in sorted(counts.items()):
        predicted_count, label_count = count["correct"] + count["false"], count["correct"] + count["missed"]
        precision, recall = count["correct"] / max(predicted_count, 1), count["correct"] / max(label_count, 1)
        f1 = 2 * count["correct"] / (predicted_count + label_count)
        print(f"{kind}: {label_count} labels, precision {precision:.3f}, recall {recall:.3f}, F1 {f1:.3f}")
    print(f"occupation_group: {len(group_results)} labels, accuracy {sum(group_results) / len(group_results):.3f}")


if __name__ == "__main__":
    main()

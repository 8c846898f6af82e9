"""The precision of race, ethnicity and religion descriptors, on 100 uses from the `politics` pages.

python benchmarks/descriptor_precision.py HOME

`descriptor_labels.csv` is model-labelled. A use is right if the text asserts that word of that person. Uses with no
label yet are printed in context.
"""

import argparse
import csv
import sys
from pathlib import Path

import duckdb

SAMPLE_QUERY = """
    SELECT page_id, start_char, name, descriptor,
        text[greatest(start_char - 110, 1) : start_char] || '[' || text[start_char + 1 : end_char] || ']'
            || text[end_char + 1 : end_char + 90]
    FROM descriptors JOIN people USING (page_id, person_id) JOIN pages USING (page_id)
    ORDER BY sha1(page_id || start_char), name LIMIT 100
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    with duckdb.connect(parser.parse_args().home / "verity.duckdb", read_only=True) as connection:
        uses = connection.execute(SAMPLE_QUERY).fetchall()
    with Path(__file__).with_name("descriptor_labels.csv").open(encoding="utf-8", newline="") as file:
        labels = {(row["page_id"], int(row["start_char"]), row["name"]): row["label"] for row in csv.DictReader(file)}
    unlabelled = [use for use in uses if use[:3] not in labels]
    for *fields, context in unlabelled:
        print(*fields, " ".join(context.split()), sep="\t")
    correct_count = sum(labels.get(use[:3]) == "right" for use in uses)
    print(f"{correct_count} right of {len(uses) - len(unlabelled)} labelled; {len(unlabelled)} have no label")
    sys.exit(bool(unlabelled))


if __name__ == "__main__":
    main()

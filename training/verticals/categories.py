"""Rebuild the table of IAB categories from IAB Tech Lab's files.

python -m training.verticals.categories SHARED
"""

import argparse
import csv
from collections.abc import Iterator
from pathlib import Path

from verity_eq.verticals.taxonomy import CATEGORIES_PATH, UNCLASSIFIED

FILE_HEADER = """\
# Names and ids from IAB Tech Lab's Content Taxonomy 1.0 and 2.0, under CC BY 3.0.
# Changes: misspelt names are corrected, and the last two columns extend IAB's own mapping to every category.
# id, name, IAB 2.0 tier-1 name, IAB 1.0 tier-1 id
"""
FIRST_NON_TOPIC_ID = 1000  # From here on, version 2.0 lists channels, formats, languages and places.
CORRECTED_NAMES = {
    "IAB2-15": "Motorcycles",
    "IAB5-1": "7-12 Education",
    "IAB5-4": "College Administration",
    "IAB7-38": "Senior Health",
}
# For ids that IAB's mapping omits. "Arts & Entertainment" became six verticals, of which this is the broadest.
VERTICAL_BY_V1_ID = {"IAB1": "Pop Culture", "IAB11-3": "News and Politics"}
# A version 2.0 category takes the entry of its nearest ancestor here. Below tier 1, these are the exceptions.
V1_NUMBER_BY_V2_ID = {
    1: 2, 42: 1, 52: 3, 123: 4, 132: 5, 150: 1, 186: 6, 201: 1, 210: 8, 223: 7, 239: 9, 274: 10, 286: 7, 324: 1,
    338: 1, 379: 12, 391: 13, 422: 16, 432: 1, 441: 21, 453: 23, 464: 15, 473: 22, 483: 17, 552: 18, 596: 19,
    640: 1, 653: 20, 680: 9,
    151: 20, 152: 18, 153: 20, 154: 22, 159: 20, 160: 20, 163: 14, 174: 11, 175: 23, 176: 17, 179: 8, 180: 3,
    188: 14, 189: 14, 191: 14, 200: 14, 227: 17, 244: 15, 305: 6, 383: 11, 386: 11, 390: 15, 395: 4, 456: 15,
}  # fmt: skip


def read_rows(path: Path, header_line_count: int) -> list[list[str]]:
    with path.open(encoding="utf-8", newline="") as lines:
        return [[cell.strip() for cell in row] for row in csv.reader(lines, delimiter="\t")][header_line_count:]


def read_v2_categories(directory: Path) -> Iterator[tuple[str, str, str, str]]:
    topics = [row for row in read_rows(directory / "content-2.0.tsv", 2) if row[0] and int(row[0]) < FIRST_NON_TOPIC_ID]
    parents = {int(row[0]): int(row[1] or 0) for row in topics}
    for identifier, _, name, vertical, *_ in topics:
        ancestor = int(identifier)
        while ancestor not in V1_NUMBER_BY_V2_ID:
            ancestor = parents[ancestor]
        yield identifier, name, vertical, f"IAB{V1_NUMBER_BY_V2_ID[ancestor]}"


def read_v1_categories(directory: Path, verticals: set[str]) -> Iterator[tuple[str, str, str, str]]:
    # The mapping file spells one id "AB7".
    vertical_by_id = {
        "I" + row[0].removeprefix("I"): row[6] for row in read_rows(directory / "1.0-to-2.0.tsv", 1)
    } | VERTICAL_BY_V1_ID
    for identifier, _, name in read_rows(directory / "content-1.0.tsv", 1):
        tier_1 = identifier.partition("-")[0]
        vertical = next(
            (vertical_by_id[key] for key in (identifier, tier_1) if vertical_by_id.get(key) in verticals),
            UNCLASSIFIED.name,
        )
        yield identifier, CORRECTED_NAMES.get(identifier, name), vertical, tier_1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    directory = parser.parse_args().shared / "data/iab"
    v2_categories = list(read_v2_categories(directory))
    v1_categories = list(read_v1_categories(directory, {vertical for _, _, vertical, _ in v2_categories}))
    CATEGORIES_PATH.write_text(
        FILE_HEADER + "".join("\t".join(row) + "\n" for row in v2_categories + v1_categories), encoding="utf-8"
    )


if __name__ == "__main__":
    main()

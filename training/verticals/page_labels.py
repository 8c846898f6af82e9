"""The model-labelled pages that fine-tune the verticals and train the sensitive topics."""

import csv
import re
from pathlib import Path
from typing import NamedTuple

from training.labelled_pages import is_development_page, load_labelled_pages
from training.verticals.lexicon import read_word_list

LABELS_PATH = Path(__file__).with_name("page_labels.csv")
OPENING_WORD_COUNTS = (55, 140, 500)  # The labels were given on the shortest.


class LabelledPage(NamedTuple):
    text: str
    verticals: list[str]  # The acceptable IAB categories, the best first.
    topics: list[str]
    borderline_topics: list[str]
    sample: str  # "random", "selected" for a rare vertical or a cue word, or "invented".
    is_development: bool

    def get_opening(self, word_count: int) -> str:
        return "".join(re.findall(r"\S+\s*", self.text[: 20 * word_count])[:word_count])


def load_pages(shared_directory: Path) -> list[LabelledPage]:
    with LABELS_PATH.open(encoding="utf-8", newline="") as file:
        rows = {row["page_key"]: row for row in csv.DictReader(file)}
    pages = [
        LabelledPage(
            text,
            *(_split_labels(rows[key][column]) for column in ("verticals", "topics", "borderline_topics")),
            rows[key]["sample"],
            is_development_page(key),
        )
        for key, text in load_labelled_pages(shared_directory, rows)
    ]
    for line in read_word_list("invented_pages.tsv"):
        vertical, topics, text = line.split("\t")
        pages.append(LabelledPage(text, [vertical], _split_labels(topics), [], "invented", False))
    return pages


def _split_labels(labels: str) -> list[str]:
    return labels.split(";") if labels else []

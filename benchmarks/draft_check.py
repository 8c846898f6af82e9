"""Times the draft check, once loaded, on the first 1,500 words of each long page of a JSON Lines file.

python benchmarks/draft_check.py PAGES.jsonl.gz
"""

import re
import statistics
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from verity_eq.home import Home
from verity_eq.review.draft import check_draft
from verity_eq.review.rendering import render_template
from verity_eq.sources import PageRecord, SourceOptions, load_source
from verity_eq.user_inputs import UserInputs

WORD_COUNT, DRAFT_COUNT = 1500, 20


def measure_check_seconds(text: str, home: Home) -> float:
    start_time = time.process_time()
    render_template("draft_result.html", check=check_draft(text, UserInputs(home)))
    return time.process_time() - start_time


def main(source: str) -> None:
    pages = (record for record in load_source(source, SourceOptions()) if isinstance(record, PageRecord))
    matches = filter(None, (re.match(rf"(?:\S++\s++){{{WORD_COUNT}}}", page.text) for page in pages))
    drafts = [match[0] for match in islice(matches, DRAFT_COUNT + 1)]
    with tempfile.TemporaryDirectory() as directory:
        load_seconds, *seconds = (measure_check_seconds(draft, Home(Path(directory))) for draft in drafts)
    print(f"Processor time: first check {load_seconds:.1f} s; then {len(seconds)} drafts,", end=" ")
    print(f"median {statistics.median(seconds):.2f} s, maximum {max(seconds):.2f} s")


if __name__ == "__main__":
    main(sys.argv[1])

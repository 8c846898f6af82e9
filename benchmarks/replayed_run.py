"""The cost of everything but the models, on one large domain.

    python -m benchmarks.replayed_run SOURCE_HOME HOME START STOP

It ingests pages START to STOP of a domain that repeats the pages of SOURCE_HOME, in one process. The stored readings
stand in for the page models, and seeded random vectors for BERT. It prints each step's processor time and peak memory.
"""

import json
import sys
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, get_args, get_type_hints
from unittest.mock import patch

import duckdb
import numpy as np
import psutil

from benchmarks.large_domain import Original, cut_text, iterate_pages, replace_surnames
from verity_eq.executors import worker
from verity_eq.home import Home
from verity_eq.models.bert import EMBEDDING_DIMENSION, Embedder
from verity_eq.schema.reading import Reading
from verity_eq_assets.cli import main as run_command
from verity_eq_assets.steps import WarehouseSession

ITEM_TYPES = {part: get_args(items)[0] for part, items in get_type_hints(Reading).items()}


class Replay:
    def __init__(self, source_home: Home, pages_path: Path) -> None:
        self._source_home, self._pages_path = source_home, pages_path

    @cached_property
    def _rows(self) -> Any:
        query = """
            SELECT text, published::VARCHAR AS published, readings.* EXCLUDE (passages)
            FROM pages JOIN internal.readings USING (domain, text_hash) ORDER BY page_id
        """
        with duckdb.connect(self._source_home.snapshot, read_only=True) as connection:
            return connection.sql(query).to_arrow_table()

    @cached_property
    def originals(self) -> list[Original]:
        return [
            Original(cut_text(row["text"]), row["published"], {each["name"].split()[-1] for each in row["people"]})
            for row in self._rows.select(["text", "published", "people"]).to_pylist()
        ]

    @cached_property
    def _page_indexes(self) -> dict[int, int]:
        with self._pages_path.open(encoding="utf-8") as lines:
            return {hash(page["text"]): int(page["url"].rpartition("/")[2]) for page in map(json.loads, lines)}

    @cached_property
    def _readings(self) -> dict[int, Reading]:
        return {}

    def annotate(self, text: str) -> Reading:
        copy_index, row_index = divmod(self._page_indexes[hash(text)], len(self.originals))
        if row_index not in self._readings:
            self._readings[row_index] = _cut_reading(self._rows.slice(row_index, 1).to_pylist()[0], len(text))
        reading, surnames = self._readings[row_index], self.originals[row_index].surnames
        return reading._replace(
            people=[each._replace(name=replace_surnames(each.name, surnames, copy_index)) for each in reading.people],
            adjectives=[
                each._replace(adjective=text[each.start_char : each.end_char].lower()) for each in reading.adjectives
            ],
        )


def _cut_reading(row: dict[str, Any], text_length: int) -> Reading:
    """Keep the people who are named in the first `text_length` characters, and their whole sentences there."""
    end = min([text_length, *(each["start_char"] for each in row["sentences"] if each["end_char"] > text_length)])
    person_ids = {each["person_id"] for each in row["mentions"] if each["end_char"] <= end and each["kind"] == "name"}
    return Reading._make(
        [
            item_type._make(map(item.get, item_type._fields))
            for item in row.get(part) or ()
            if item.get("end_char", 0) <= end and ("person_id" not in item or item["person_id"] in person_ids)
        ]
        for part, item_type in ITEM_TYPES.items()
    )


def generate_vectors(_: Embedder, spans: Sequence[tuple[str, int, int]]) -> np.ndarray:
    generators = (np.random.default_rng(zlib.crc32(repr(span).encode())) for span in spans)
    return np.array([each.random(EMBEDDING_DIMENSION, np.float32) for each in generators])


@contextmanager
def measure_step(session: WarehouseSession, context: Any, open_step: Any = WarehouseSession.open_step) -> Iterator[Any]:
    start_time = time.process_time()
    with open_step(session, context) as step:
        yield step
    print(f"{context.op.name:24} {time.process_time() - start_time:7.2f} s {format_memory()}", flush=True)


def format_memory() -> str:
    import resource

    peak_bytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    return f"{psutil.Process().memory_info().rss / 1e9:5.2f} GB, peak {peak_bytes / 1e9:.2f} GB"


def main() -> None:
    source_home, home, (start, stop) = Home.find(sys.argv[1]), Home.find(sys.argv[2]), map(int, sys.argv[3:])
    replay = Replay(source_home, pages_path := home.directory.with_name(f"pages-{start}-{stop}.jsonl"))
    if not pages_path.exists():
        with pages_path.open("w", encoding="utf-8") as file:
            file.writelines(json.dumps(page) + "\n" for page in islice(iterate_pages(replay.originals), start, stop))
        print(f"Wrote {pages_path}. The times below start here; the total includes this.")
    with (
        patch.object(worker, "load_annotator", lambda _: replay.annotate),
        patch.multiple(Embedder, embed_spans=generate_vectors, load=lambda _: None),
        patch.object(WarehouseSession, "open_step", measure_step),
    ):
        run_command(["run", str(pages_path), "--home", str(home.directory), "--workers", "0"])
    print(f"{'total':24} {time.process_time():7.2f} s {format_memory()}")


if __name__ == "__main__":
    main()

"""The unlabelled pages that the teacher models label. `bbc` and `bench-1k` are excluded: they overlap the test sets."""

import gzip
import json
import unicodedata
from pathlib import Path
from typing import Any


def read_jsonl(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def load_paragraphs(shared_directory: Path) -> list[str]:
    """Return every distinct title and paragraph, in a deterministic order."""
    paragraphs_seen: dict[str, None] = {}
    for corpus in ("politics", "celebrity"):
        for page in read_jsonl(shared_directory / f"data/corpora/{corpus}.jsonl.gz"):
            text = unicodedata.normalize("NFC", f"{page['title'] or ''}\n{page['text']}")
            paragraphs_seen.update(dict.fromkeys(" ".join(line.split()) for line in text.splitlines() if line.strip()))
    return list(paragraphs_seen)

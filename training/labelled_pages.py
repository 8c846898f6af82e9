"""Loads the corpus pages that the label files refer to by a digest of their text."""

import hashlib
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

from training.corpora import read_jsonl

CORPORA = ("politics", "celebrity", "nature")


def load_labelled_pages(shared_directory: Path, page_keys: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Yield `(page_key, text)` once per key. A key is the first 12 hexadecimal digits of the text's SHA-256."""
    missing_keys = set(page_keys)
    for corpus in CORPORA:
        for page in read_jsonl(shared_directory / f"data/corpora/{corpus}.jsonl.gz"):
            text = "\n\n".join(filter(None, (page.get("title"), page["text"]))).replace("\r\n", "\n")
            text = unicodedata.normalize("NFC", text)
            if (page_key := hashlib.sha256(text.encode()).hexdigest()[:12]) in missing_keys:
                missing_keys.remove(page_key)
                yield page_key, text
    if missing_keys:
        raise ValueError(f"{len(missing_keys)} labelled pages are not in the corpora of {shared_directory}.")


def is_development_page(page_key: str) -> bool:
    return int(page_key[:4], 16) % 5 == 0

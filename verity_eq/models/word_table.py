"""A word-to-row lookup table that stores 64-bit hashes instead of strings, so that it loads in milliseconds."""

from collections.abc import Sequence
from hashlib import blake2b
from pathlib import Path

import numpy as np


class WordTable:
    def __init__(self, path: Path) -> None:
        with np.load(path) as archive:
            self._keys, self._rows = archive["keys"], archive["rows"]

    def get(self, word: str) -> np.ndarray | None:
        key = np.uint64(_hash_word(word))
        index = self._keys.searchsorted(key)
        return self._rows[index] if index < len(self._keys) and self._keys[index] == key else None

    @staticmethod
    def write(path: Path, words: Sequence[str], rows: np.ndarray) -> None:
        keys = np.array([_hash_word(word) for word in words], dtype=np.uint64)
        order = keys.argsort()
        with path.open("wb") as file:
            np.savez(file, keys=keys[order], rows=rows[order])


def _hash_word(word: str) -> int:
    return int.from_bytes(blake2b(word.encode(errors="replace"), digest_size=8).digest())

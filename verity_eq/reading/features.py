"""Input features of the networks: a pretrained word vector, and hashed ids of the word, its affixes and its shape."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import chain, zip_longest
from zlib import crc32

import numpy as np

from verity_eq.models.paths import WEIGHTS_DIRECTORY
from verity_eq.models.word_table import WordTable
from verity_eq.reading.lexicons.first_names import get_frequency_bucket
from verity_eq.reading.normalization import fold_text, normalize_punctuation

VECTOR_DIMENSION = 128
# One per id feature: the word, its 3-letter suffix and prefix, its shape, and its first-name frequency bucket.
VOCABULARY_SIZES = (12_000, 4_000, 4_000, 512, 6)
PADDING = b"\xff" * (VECTOR_DIMENSION + 2 * len(VOCABULARY_SIZES))
REPEATED_CHARACTER = re.compile(r"(.)\1{2,}")


def encode_sentences(sentences: Sequence[Sequence[str]]) -> tuple[np.ndarray, np.ndarray]:
    """Return `(vectors, ids)`, each of shape `(token, sentence, feature)`. Shorter sentences are padded with -1."""
    columns = zip_longest(*(map(_encode_word, words) for words in sentences), fillvalue=PADDING)
    rows = np.frombuffer(b"".join(chain.from_iterable(columns)), np.int16).reshape(
        -1, len(sentences), len(PADDING) // 2
    )
    return rows[..., : VECTOR_DIMENSION // 2].view(np.int8), rows[..., VECTOR_DIMENSION // 2 :]


def get_word_vector(word: str) -> np.ndarray:
    """Return the int8 vector of `word`, or zeros if it has none."""
    return np.frombuffer(_encode_word(word), np.int8, VECTOR_DIMENSION)


@lru_cache(maxsize=100_000)
def _encode_word(word: str) -> bytes:
    word = normalize_punctuation(word)
    folded = fold_text(word)
    packed = load_word_vectors().get(folded)
    if packed is None:
        packed = load_word_vectors().get(folded.rstrip("."))
    # Each stored byte packs two 4-bit components.
    vector = bytes(VECTOR_DIMENSION) if packed is None else _build_unpacking_table()[packed].tobytes()
    parts = (folded, folded[-3:], folded[:3], _get_word_shape(word))
    ids = [crc32(part.encode(errors="replace")) % size for part, size in zip(parts, VOCABULARY_SIZES, strict=False)]
    return vector + np.array([*ids, get_frequency_bucket(folded) if word[:1].isupper() else 0], np.int16).tobytes()


def _get_word_shape(word: str) -> str:
    character_classes = ("X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in word[:12])
    return REPEATED_CHARACTER.sub(r"\1\1\1", "".join(character_classes))


@cache
def load_word_vectors() -> WordTable:
    return WordTable(WEIGHTS_DIRECTORY / "vectors.npz")


@cache
def _build_unpacking_table() -> np.ndarray:
    return np.array([(2 * (byte >> 4) - 15, 2 * (byte & 15) - 15) for byte in range(256)], np.int8)

"""Compress en_core_web_lg's word vectors to 128 4-bit components: python -m training.vectors"""

import numpy as np
from spacy.vocab import Vocab

from verity_eq.models.download import get_spacy_directory
from verity_eq.models.paths import WEIGHTS_DIRECTORY
from verity_eq.models.word_table import WordTable
from verity_eq.reading.features import VECTOR_DIMENSION
from verity_eq.reading.normalization import fold_text

QUANTIZATION_STEP = 0.335  # Minimizes the squared error of 16 uniform levels for a standard normal.


def main() -> None:
    vocab = Vocab().from_disk(get_spacy_directory() / "vocab")
    rows: dict[str, int] = {}
    for word in sorted((vocab.strings[key] for key in vocab.vectors.key2row), key=lambda w: (not w.isascii(), w)):
        if len(word) < 5 or word.replace("-", "").replace(".", "").replace("'", "").isalpha():
            rows.setdefault(fold_text(word), vocab.vectors.key2row[vocab.strings[word]])
    vectors = np.asarray(vocab.vectors.data)[list(rows.values())]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    vectors -= vectors.mean(axis=0)
    _, axes = np.linalg.eigh(vectors.T @ vectors)
    reduced = vectors @ axes[:, -VECTOR_DIMENSION:]
    levels = np.clip(np.floor(reduced / reduced.std(axis=0) / QUANTIZATION_STEP) + 8, 0, 15).astype(np.uint8)
    WordTable.write(WEIGHTS_DIRECTORY / "vectors.npz", list(rows), levels[:, ::2] << 4 | levels[:, 1::2])


if __name__ == "__main__":
    main()

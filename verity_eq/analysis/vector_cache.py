"""BERT vectors for adjectives, computed only when no stored or cached vector has the same input hash."""

import hashlib
import json
from collections.abc import Iterable

import numpy as np
import polars as pl
from duckdb import DuckDBPyConnection

from verity_eq.models.bert import EMBEDDING_DIMENSION, SpanEmbedder, get_bert_version
from verity_eq.schema.analysis_tables import WORD_VECTORS

USE_KEY = ("page_id", "start_char")
_SPAN_COLUMNS = ("sentence", "start", "end")
_SELECT_WORD_VECTORS = f"""
    SELECT DISTINCT ON (input_hash) input_hash, vector FROM {WORD_VECTORS.qualified_name}
    WHERE adjective IN (SELECT unnest(from_json(?, '["VARCHAR"]')))
"""


class VectorCache:
    """Share one instance across a run: it keeps the vectors of the other adjectives in each sentence it embeds."""

    def __init__(
        self, embedder: SpanEmbedder, connection: DuckDBPyConnection | None = None, device: str = "auto"
    ) -> None:
        """With `connection`, a word's own vector is reused from any domain. Vectors of another `device` never are."""
        self._embedder, self._connection, self.version = embedder, connection, f"{get_bert_version()} {device}"
        self._prefetched: dict[str, np.ndarray] = {}

    def embed_uses(
        self, uses: pl.DataFrame, prefetch_uses: pl.DataFrame, stored_embeddings: Iterable[pl.DataFrame]
    ) -> pl.DataFrame:
        """Return the distinct `uses` with `vector` and `input_hash`.

        The rows of `prefetch_uses` that share a sentence with a newly embedded use are cached for a later call.
        """
        uses = _add_input_hashes(uses.unique(USE_KEY, keep="first", maintain_order=True), self.version)
        hashes = uses["input_hash"].to_list()
        vectors = {key: self._prefetched.pop(key) for key in hashes if key in self._prefetched}
        for rows in stored_embeddings:
            reusable = rows.join(uses, on="input_hash", how="semi")
            vectors.update(zip(reusable["input_hash"], reusable["vector"].to_numpy(), strict=True))
        missing = uses.filter(~pl.col("input_hash").is_in(list(vectors)))
        if missing.height:
            same_sentence = _add_input_hashes(prefetch_uses.join(missing, on="sentence", how="semi"), self.version)
            columns = ["input_hash", *_SPAN_COLUMNS]
            spans = pl.concat([missing[columns], same_sentence[columns]]).unique("input_hash", maintain_order=True)
            requested_hashes = set(hashes)
            span_vectors = self._embedder.embed_spans(spans[_SPAN_COLUMNS].rows())
            for key, vector in zip(spans["input_hash"], span_vectors, strict=True):
                if key in requested_hashes:
                    vectors[key] = vector
                else:
                    self._prefetched[key] = vector.copy()  # A view would keep the whole batch in memory.
        matrix = np.array([vectors[key] for key in hashes], np.float32).reshape(-1, EMBEDDING_DIMENSION)
        return uses.with_columns(vector=pl.Series(matrix, dtype=pl.Array(pl.Float32, EMBEDDING_DIMENSION)))

    def embed_words(self, words: pl.DataFrame, stored_embeddings: Iterable[pl.DataFrame]) -> pl.DataFrame:
        """Embed each row's `adjective` without context, as a one-word sentence."""
        word = pl.col("adjective")
        uses = words.with_columns(page_id="domain", start_char=word, sentence=word, start=0, end=word.str.len_chars())
        if self._connection:
            parameters = [json.dumps(words["adjective"].unique().to_list())]  # DuckDB binds a long list slowly.
            stored_embeddings = [*stored_embeddings, self._connection.sql(_SELECT_WORD_VECTORS, params=parameters).pl()]
        return self.embed_uses(uses, uses.clear(), stored_embeddings)


def _add_input_hashes(uses: pl.DataFrame, version: str) -> pl.DataFrame:
    inputs = (f"{version} {start} {end} {sentence}".encode() for sentence, start, end in uses[_SPAN_COLUMNS].rows())
    hashes = [hashlib.blake2b(text, digest_size=12).hexdigest() for text in inputs]
    return uses.with_columns(input_hash=pl.Series(hashes, dtype=pl.String))

"""BERT on the workers of a cluster."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import batched, chain, groupby
from pathlib import Path

import numpy as np

from verity_eq.executors.base import AnnotationExecutor
from verity_eq.models.bert import EMBEDDING_DIMENSION, Embedder, Span
from verity_eq.models.errors import ModelLoadError

BATCH_SENTENCE_COUNT = 48  # A few seconds' work.


class ClusterEmbedder:
    """Falls back to this machine if the workers cannot load BERT, as when they have no access to the model hub."""

    def __init__(self, get_executor: Callable[[], AnnotationExecutor], models_dir: Path | None, device: str) -> None:
        self._get_executor = get_executor
        self._embed_on_worker = partial(_embed_on_worker, models_dir, device)
        self._local_embedder, self._uses_workers = Embedder(models_dir, device), True

    def embed_spans(self, items: Sequence[Span]) -> np.ndarray:
        if items and self._uses_workers:
            try:
                return self._distribute_spans(items)
            except ModelLoadError:
                self._uses_workers = False
        return self._local_embedder.embed_spans(items)

    def _distribute_spans(self, items: Sequence[Span]) -> np.ndarray:
        """One task has all spans of a sentence, and sentences of similar length, which the worker can batch."""
        rows = sorted(range(len(items)), key=lambda row: (-len(items[row][0].split()), items[row][0]))
        sentence_groups = (list(spans) for _, spans in groupby(map(items.__getitem__, rows), lambda span: span[0]))
        batches = (list(chain(*groups)) for groups in batched(sentence_groups, BATCH_SENTENCE_COUNT, strict=False))
        vectors = np.empty((len(items), EMBEDDING_DIMENSION), np.float32)
        vectors[rows] = np.concatenate(list(self._get_executor().map_batches(self._embed_on_worker, batches)))
        return vectors


def _embed_on_worker(models_dir: Path | None, device: str, items: Sequence[Span]) -> np.ndarray:
    return _get_worker_embedder(models_dir if models_dir and models_dir.is_dir() else None, device).embed_spans(items)


@cache
def _get_worker_embedder(models_dir: Path | None, device: str) -> Embedder:
    return Embedder(models_dir, device, thread_count=1)

"""Contextual embeddings from the last layer of bert-base-uncased. Importing this module loads no model."""

import shutil
import sys
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import batched, groupby
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import numpy as np

from verity_eq.models.download import BERT_REPOSITORY, get_bert_directory
from verity_eq.models.errors import ModelLoadError, summarize_error, wrap_load_errors

if TYPE_CHECKING:
    from tokenizers import Encoding, Tokenizer

EMBEDDING_DIMENSION = 768
MAX_WORD_PIECES = 510  # BERT's 512 positions, minus [CLS] and [SEP].
CLS_ID, SEP_ID = 101, 102
REVISION = 4  # Increment when a change to this module, the encoder or its quantization changes the embeddings.
GPU_DRIVER_COMMANDS = ("nvidia-smi", "rocm-smi", "xpu-smi")

type Span = tuple[str, int, int]  # A sentence, and a start and an end offset in it.
type PieceIds = tuple[int, ...]  # The word piece ids of one sentence.


def get_bert_version() -> str:
    return f"{BERT_REPOSITORY.rpartition('/')[2]}.{REVISION}"


class SpanEmbedder(Protocol):
    def embed_spans(self, items: Sequence[Span]) -> np.ndarray: ...


class Backend(Protocol):
    max_batch_pieces: int
    thread_count: int

    def compute_states(self, piece_ids: np.ndarray, positions: np.ndarray) -> np.ndarray:
        """Return the last layer's states at `positions` of the flattened matrix `piece_ids`."""


class Embedder:
    """Embeds text spans. An embedding does not depend on the batch or on the thread count.

    `device` is a value of the setting `bert_device`. Only "cpu" computes in int8.
    """

    def __init__(self, models_dir: Path | None = None, device: str = "auto", thread_count: int | None = None) -> None:
        self._models_dir, self._device, self._thread_count = models_dir, device, thread_count
        self._lock = threading.Lock()
        self._backend: Backend | None = None

    def load(self) -> Backend:
        """Load the model once. Thread-safe, so that a background thread can preload it."""
        with self._lock, wrap_load_errors(BERT_REPOSITORY):
            if self._backend is None:
                # Before the slow imports, so that a missing model is reported immediately.
                model_directory = get_bert_directory(self._models_dir)

                from safetensors import SafetensorError

                try:
                    self._tokenizer = _load_tokenizer(model_directory)
                    self._backend = self._create_backend(model_directory)
                except (SafetensorError, ValueError) as error:
                    raise ModelLoadError(
                        f"{model_directory} is not a valid copy of {BERT_REPOSITORY} ({summarize_error(error)}). "
                        "Delete it and download the model again."
                    ) from error
            return self._backend

    def embed_spans(self, items: Sequence[Span]) -> np.ndarray:
        """Return one row per span: the mean state of its word pieces. Each distinct sentence is encoded once."""
        means = np.empty((len(items), EMBEDDING_DIMENSION), np.float32)
        if not items:
            return means
        backend, spans_by_sentence = self.load(), self._tokenize_spans(items)

        def embed_batch(batch: Sequence[PieceIds]) -> None:
            piece_ids = np.array(batch, np.int64)
            positions_by_row = {
                row: np.arange(start, end, dtype=np.int64) + index * len(sentence)
                for index, sentence in enumerate(batch)
                for row, start, end in spans_by_sentence[sentence]
            }
            states = backend.compute_states(piece_ids, np.concatenate(list(positions_by_row.values())))
            split_indexes = np.cumsum([len(positions) for positions in positions_by_row.values()])[:-1]
            means[list(positions_by_row)] = [part.mean(0) for part in np.split(states, split_indexes)]

        with ThreadPoolExecutor(backend.thread_count) as pool:
            list(pool.map(embed_batch, _batch_by_length(spans_by_sentence, backend.max_batch_pieces)))
        return means

    def _create_backend(self, model_directory: Path) -> Backend:
        device = _detect_device() if self._device == "auto" else self._device
        if device == "cpu":
            from verity_eq.models.cpu_backend import CpuBackend

            return CpuBackend(model_directory, get_bert_version(), self._thread_count)
        from verity_eq.models.encoder import TorchBackend

        return TorchBackend(model_directory, device.removesuffix("-float32"))

    def _tokenize_spans(self, items: Sequence[Span]) -> dict[PieceIds, list[tuple[int, int, int]]]:
        """Return each distinct input of the model with its spans, as `(row of items, start piece, end piece)`."""
        spans_by_sentence = defaultdict(list)
        for row, (sentence, start, end) in enumerate(items):
            encoding = self._tokenizer.encode(sentence, add_special_tokens=False)
            ids, span_start, span_end = _select_window(encoding, start, end)
            spans_by_sentence[CLS_ID, *ids, SEP_ID].append((row, span_start + 1, span_end + 1))
        return spans_by_sentence


def _detect_device() -> str:
    """Return the GPU that torch finds, or "cpu". Without a GPU driver, the slow import of torch is skipped."""
    if sys.platform != "darwin" and not any(map(shutil.which, GPU_DRIVER_COMMANDS)):
        return "cpu"
    import torch

    return str(torch.accelerator.current_accelerator(check_available=True) or "cpu")


def _load_tokenizer(model_directory: Path) -> Tokenizer:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_buffer((model_directory / "tokenizer.json").read_bytes())
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True  # "[SEP]" in a page is text.
    return tokenizer


def _batch_by_length(sentences: Iterable[PieceIds], max_piece_count: int) -> Iterator[Sequence[PieceIds]]:
    """Yield batches of sentences of equal length, longest first. Padding would change the rounding of attention."""
    for length, group in groupby(sorted(sentences, key=len, reverse=True), len):
        yield from batched(group, max(max_piece_count // length, 1), strict=False)


def _select_window(encoding: Encoding, start: int, end: int) -> tuple[list[int], int, int]:
    """Return the ids of at most `MAX_WORD_PIECES` pieces around the span, and the span's bounds among them."""
    ids, offsets = encoding.ids, encoding.offsets
    span_start = sum(right <= start for _, right in offsets)
    # A span of characters that the tokenizer drops, such as control codes, maps to the next piece.
    span_end = max(sum(left < end for left, _ in offsets), span_start + 1)
    left = max(0, min((span_start + span_end - MAX_WORD_PIECES) // 2, span_start, len(ids) - MAX_WORD_PIECES))
    return ids[left : left + MAX_WORD_PIECES], span_start - left, min(span_end - left, MAX_WORD_PIECES + 1)

"""Batched inference with the ONNX networks that ship with the package."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from verity_eq.models.paths import WEIGHTS_DIRECTORY
from verity_eq.reading.features import encode_sentences

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

MAX_BATCH_SENTENCES = 16
MAX_BATCH_PADDING = 24  # Tokens. Above this, padding costs more than another call.


def run_network(
    network_name: str, sentences: Sequence[Sequence[str]], target_indexes: Sequence[int] = ()
) -> list[np.ndarray]:
    """Return one output array per sentence, possibly with trailing padding.

    `sentences` must come from a single page: dynamic int8 quantization depends on the whole batch.
    """
    outputs: dict[int, np.ndarray] = {}
    for batch in _group_by_length([len(words) for words in sentences]):
        vectors, ids = encode_sentences([sentences[index] for index in batch])
        lengths = np.array([len(sentences[index]) for index in batch], np.int32)
        inputs = {"vectors": vectors, "ids": ids, "lengths": lengths}
        if target_indexes:
            inputs["targets"] = np.array([target_indexes[index] for index in batch], np.int64)
        outputs.update(zip(batch, load_session(network_name).run(None, inputs)[0], strict=True))
    return [outputs[index] for index in range(len(sentences))]


def _group_by_length(lengths: list[int]) -> Iterator[list[int]]:
    """Yield batches of indexes into `lengths`, longest first, with bounded size and total padding."""
    batch: list[int] = []
    padding = 0
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        padding += lengths[batch[0]] - lengths[index] if batch else 0
        if len(batch) == MAX_BATCH_SENTENCES or padding > MAX_BATCH_PADDING:
            yield batch
            batch, padding = [], 0
        batch.append(index)
    if batch:
        yield batch


@cache
def load_session(network_name: str) -> InferenceSession:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1  # Workers parallelize across cores.
    options.enable_mem_pattern = False  # Input shapes vary between batches.
    onnxruntime.disable_telemetry_events()
    return onnxruntime.InferenceSession(
        WEIGHTS_DIRECTORY / f"{network_name}.onnx", options, providers=["CPUExecutionProvider"]
    )

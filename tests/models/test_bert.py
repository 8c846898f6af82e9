import subprocess
import sys

import numpy as np
import pytest
import torch

from verity_eq.errors import VerityError
from verity_eq.models import bert
from verity_eq.models.bert import EMBEDDING_DIMENSION, MAX_WORD_PIECES, Embedder
from verity_eq.models.cpu_backend import CpuBackend
from verity_eq.models.download import get_bert_directory

pytestmark = pytest.mark.model


def build_span(sentence: str, word: str) -> tuple[str, int, int]:
    return sentence, sentence.index(word), sentence.index(word) + len(word)


SPANS = [
    build_span("Amara Okafor, a brilliant and stubborn surgeon, opened the clinic.", "brilliant"),
    build_span("Amara Okafor, a brilliant and stubborn surgeon, opened the clinic.", "stubborn"),
    build_span("Critics called José García “thin-skinned” on Monday.", "thin-skinned"),
    build_span("The 😀 fans found Zoë unflappable, she wrote.", "unflappable"),
    build_span("Tom looked tired.", "tired"),
    build_span("Ann seemed calm.", "calm"),
    *(build_span(word, word) for word in ("studious", "slender", "qualified", "old")),
]
FILLER = "The town met again and talked. "


@pytest.fixture(scope="module")
def embedder() -> Embedder:
    return Embedder(device="cpu")


@pytest.fixture(scope="module")
def vectors(embedder: Embedder) -> np.ndarray:
    return embedder.embed_spans(SPANS)


@pytest.fixture(scope="module")
def reference_vectors() -> np.ndarray:
    from transformers import BertModel, BertTokenizer

    tokenizer, model = (
        BertTokenizer.from_pretrained(get_bert_directory()),
        BertModel.from_pretrained(get_bert_directory()),
    )
    encoded = tokenizer([sentence for sentence, _, _ in SPANS], padding=True, return_tensors="pt")
    with torch.inference_mode():
        states = model(**encoded).last_hidden_state
    pieces = [
        slice(encoded.char_to_token(row, start), encoded.char_to_token(row, end - 1) + 1)
        for row, (_, start, end) in enumerate(SPANS)
    ]
    return torch.stack([states[row, span].mean(0) for row, span in enumerate(pieces)]).numpy()


def compute_cosines(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return (left * right).sum(-1) / np.linalg.norm(left, axis=-1) / np.linalg.norm(right, axis=-1)


@pytest.fixture
def encoded_sentences(monkeypatch: pytest.MonkeyPatch) -> list[list[int]]:
    """Record the word pieces of the sentences that the model computes."""
    recorded, compute_states = [], CpuBackend.compute_states

    def record_batch(self: CpuBackend, piece_ids: np.ndarray, positions: np.ndarray) -> np.ndarray:
        recorded.extend(piece_ids.tolist())
        return compute_states(self, piece_ids, positions)

    monkeypatch.setattr(CpuBackend, "compute_states", record_batch)
    return recorded


def test_int8_embeddings_match_the_full_precision_model(vectors: np.ndarray, reference_vectors: np.ndarray) -> None:
    assert vectors.shape == (len(SPANS), EMBEDDING_DIMENSION)
    cosines = compute_cosines(vectors, reference_vectors)
    assert cosines.mean() > 0.998
    assert cosines.min() > 0.993


def test_the_float32_backend_is_exact(reference_vectors: np.ndarray) -> None:
    np.testing.assert_allclose(Embedder(device="cpu-float32").embed_spans(SPANS), reference_vectors, atol=1e-3)


def test_a_detected_accelerator_holds_all_tensors(monkeypatch: pytest.MonkeyPatch) -> None:
    """The meta device has shapes but no data and, like a GPU, rejects operations with CPU tensors."""
    monkeypatch.setattr(bert, "GPU_DRIVER_COMMANDS", [sys.executable])
    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda check_available=False: torch.device("meta"))
    with pytest.raises(NotImplementedError, match="Cannot copy out of meta tensor"):
        Embedder().embed_spans(SPANS)


def test_an_unavailable_device_is_named() -> None:
    with pytest.raises(VerityError, match=r"torch cannot use the device 'cuda:99'.*`bert_device`"):
        Embedder(device="cuda:99").load()


@pytest.mark.parametrize("thread_count", [1, 3])
def test_embeddings_are_independent_of_batch_and_thread_count(vectors: np.ndarray, thread_count: int) -> None:
    embedder = Embedder(device="cpu", thread_count=thread_count)
    other_spans = [build_span(FILLER * 2, "town"), build_span("War is hell!", "hell"), build_span("angry", "angry")]
    np.testing.assert_array_equal(embedder.embed_spans(other_spans + SPANS[::-1])[:2:-1], vectors)
    np.testing.assert_array_equal([embedder.embed_spans([span])[0] for span in SPANS], vectors)


def test_each_sentence_is_embedded_once(
    embedder: Embedder, vectors: np.ndarray, encoded_sentences: list[list[int]]
) -> None:
    np.testing.assert_array_equal(embedder.embed_spans(SPANS * 3), np.tile(vectors, (3, 1)))
    assert len(encoded_sentences) == len({sentence for sentence, _, _ in SPANS})


def test_a_long_sentence_is_truncated_around_the_span(embedder: Embedder, encoded_sentences: list[list[int]]) -> None:
    context = f"{FILLER * 40}Tom looked tired. {FILLER * 40}"
    sentences = [context, f"Rain fell. {FILLER * 300}{context}{FILLER * 300}", f"{FILLER * 300}Tom looked tired"]
    centred, truncated, last = embedder.embed_spans([build_span(sentence, "tired") for sentence in sentences])
    np.testing.assert_array_equal(truncated, centred)
    assert compute_cosines(last, centred) > 0.6
    assert list(map(len, encoded_sentences)) == [MAX_WORD_PIECES + 2] * 2


def test_dropped_characters_and_special_tokens_get_finite_embeddings(
    embedder: Embedder, encoded_sentences: list[list[int]]
) -> None:
    assert np.isfinite(embedder.embed_spans([("She is \x07", 7, 8), ("\u200b", 0, 1), ("A [SEP] b", 8, 9)])).all()
    assert all(sentence.count(sentence[-1]) == 1 for sentence in encoded_sentences)


@pytest.mark.parametrize(("spans", "slow_module"), [([], "onnxruntime"), (SPANS[4:5], "transformers")])
@pytest.mark.usefixtures("vectors")
def test_slow_libraries_are_not_imported(spans: list[tuple[str, int, int]], slow_module: str) -> None:
    code = f"""
import sys
from verity_eq.models.bert import Embedder
print(Embedder(device="cpu").embed_spans({spans}).shape, *sys.modules)
"""
    output = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert output.startswith(f"({len(spans)}, {EMBEDDING_DIMENSION})")
    assert not {"torch", slow_module} & set(output.split())

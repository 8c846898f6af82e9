"""Word vectors from three pretrained teacher models."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from spacy.vocab import Vocab
from transformers import AutoModel, AutoTokenizer

SENTENCE_MODELS = ("sentence-transformers/all-MiniLM-L6-v2", "sentence-transformers/all-mpnet-base-v2")
COMMON_WORD_COUNT = 60_000
TOKENS_PER_BATCH = 1024


class TeacherVectors(NamedTuple):
    words: list[str]  # "_" joins the words of a phrase.
    vectors: list[np.ndarray]  # One matrix for each model.


def normalize_rows(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def load_spacy_vocab(pipeline_directory: Path) -> Vocab:
    return Vocab().from_disk(pipeline_directory / "vocab")


def get_frequency_ranks(vocab: Vocab) -> dict[str, int]:
    """Return `{word: frequency_rank}` for the words that have a vector, most frequent first."""
    return {vocab.strings[key]: rank for rank, key in enumerate(vocab.vectors.key2row)}


def list_common_words(vocab: Vocab) -> list[str]:
    words = (word.lower() for word in get_frequency_ranks(vocab) if word.isalpha() and word.isascii())
    return list(dict.fromkeys(words))[:COMMON_WORD_COUNT]


def embed_words(words: list[str], vocab: Vocab) -> TeacherVectors:
    static_vectors = np.array([sum(map(vocab.get_vector, word.split("_"))) for word in words])
    phrases = [word.replace("_", " ") for word in words]
    return TeacherVectors(
        words, [static_vectors, *(_embed_texts(phrases, model_name) for model_name in SENTENCE_MODELS)]
    )


@torch.inference_mode()
def _embed_texts(texts: list[str], model_name: str) -> np.ndarray:
    model = AutoModel.from_pretrained(model_name, dtype=torch.bfloat16)
    token_ids = AutoTokenizer.from_pretrained(model_name)(texts)["input_ids"]
    lengths = torch.tensor([len(ids) for ids in token_ids])
    vectors = torch.empty(len(texts), model.config.hidden_size)
    for length in lengths.unique():
        for batch in (lengths == length).nonzero()[:, 0].split(TOKENS_PER_BATCH // int(length)):
            vectors[batch] = model(torch.tensor([token_ids[index] for index in batch]))[0].float().mean(1)
    return normalize_rows(vectors.numpy())

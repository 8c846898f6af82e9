"""Target-dependent sentiment: one label per person and sentence. The input has names and gender masked."""

from collections.abc import Callable, Sequence

import numpy as np

from verity_eq.reading.inference import run_network
from verity_eq.reading.masking import TARGET_MASK
from verity_eq.reading.ner import find_name_spans
from verity_eq.reading.parser import Sentence, Token
from verity_eq.reading.tokenizer import Segment, segment_text
from verity_eq.schema.reading import SENTIMENTS, Sentiment

CONTEXT_TOKENS = 30  # On each side of the target.
# The weight of the training prior in a page's own, in sentences. A smaller one lets two or three labels sway others.
PRIOR_SENTENCE_COUNT = 10
PRIOR_ITERATION_COUNT = 10
SentimentPredictor = Callable[[Sequence[Sequence[str]]], list[tuple[Sentiment, float]]]


def build_context_window(target: Token) -> list[str]:
    tokens = target.sentence.tokens[max(target.index - CONTEXT_TOKENS, 0) : target.index + CONTEXT_TOKENS + 1]
    return [TARGET_MASK if token is target else token.masked for token in tokens]


def predict_sentiment(windows: Sequence[Sequence[str]]) -> list[tuple[Sentiment, float]]:
    """Label independent sentences."""
    probabilities = _compute_probabilities(windows)
    return _select_labels(probabilities, probabilities)


def predict_page_sentiment(windows: Sequence[Sequence[str]]) -> list[tuple[Sentiment, float]]:
    """Label one page's sentences under the page's own class prior, estimated by expectation maximization.

    The classes are about equally frequent in training, while three quarters of an article's sentences are neutral.
    """
    probabilities, prior = _compute_probabilities(windows), np.ones(len(SENTIMENTS))
    for _ in range(PRIOR_ITERATION_COUNT):
        scores = probabilities * prior
        prior = (scores / scores.sum(1, keepdims=True)).sum(0) + PRIOR_SENTENCE_COUNT / len(SENTIMENTS)
    return _select_labels(probabilities * prior, probabilities)


def _compute_probabilities(windows: Sequence[Sequence[str]]) -> np.ndarray:
    outputs = run_network("sentiment", windows, [words.index(TARGET_MASK) for words in windows])
    return np.array(outputs).reshape(-1, len(SENTIMENTS))


def _select_labels(scores: np.ndarray, probabilities: np.ndarray) -> list[tuple[Sentiment, float]]:
    """Return the label with the highest score in each row, and the network's probability for it."""
    return [
        (SENTIMENTS[index], row[index]) for index, row in zip(scores.argmax(1), probabilities.tolist(), strict=True)
    ]


def build_training_window(text: str, target_span: tuple[int, int] | None) -> list[str]:
    """Return the context window of a labelled sentence. Without `target_span`, the target is its first person.

    A sentence that mentions nobody is presented as the target's speech.
    """
    segments = segment_text(text)
    merged_segment = Segment(
        [word for segment in segments for word in segment.words], [i for segment in segments for i in segment.starts], 0
    )
    if not merged_segment.words:
        return [TARGET_MASK]
    tokens = Sentence(text, merged_segment, 0, find_name_spans([merged_segment])).tokens
    if target_span:
        overlapping = [token for token in tokens if token.start < target_span[1] and target_span[0] < token.end]
        candidates = [token for token in overlapping if token.is_name] or overlapping[-1:]
    else:
        candidates = [token for token in tokens if token.is_name or token.masked.lower() in ("he", "her")]
    return (
        build_context_window(candidates[0])
        if candidates
        else [TARGET_MASK, ":", *(token.masked for token in tokens[: CONTEXT_TOKENS - 1])]
    )

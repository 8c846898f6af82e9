"""fastText sentiment: the published method's model, or one trained on a publisher's own sentences."""

import re
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from types import ModuleType
from typing import cast

from verity_eq.errors import VerityError
from verity_eq.models.errors import wrap_load_errors
from verity_eq.schema.reading import SENTIMENTS, Sentiment

LABEL_PREFIX = "__label__"


@wrap_load_errors("fastText")
def import_fasttext() -> ModuleType:
    import fasttext

    return fasttext


class FastTextClassifier:
    def __init__(self, model: bytes) -> None:
        with tempfile.TemporaryDirectory() as directory:
            Path(directory, "model").write_bytes(model)
            try:
                self._model = import_fasttext().load_model(str(Path(directory, "model")))
                is_valid = set(self._model.labels) <= {LABEL_PREFIX + label for label in SENTIMENTS}
            except ValueError, MemoryError:
                is_valid = False
        if not is_valid:
            raise VerityError(
                "The file in the setting `sentiment_model` is not a fastText sentiment model. "
                "Create one with `verity-eq train sentiment`."
            )

    def __call__(self, windows: Sequence[Sequence[str]]) -> list[tuple[Sentiment, float]]:
        predictions = zip(*self._model.predict([_format_line(words) for words in windows]), strict=True)
        return [
            (cast(Sentiment, label.removeprefix(LABEL_PREFIX)), min(float(probability), 1.0))
            for (label,), (probability,) in predictions
        ]


def train_fasttext(examples: Iterable[tuple[Sequence[str], Sentiment]]) -> bytes:
    lines = [f"{LABEL_PREFIX}{label} {_format_line(words)}\n" for words, label in examples]
    with tempfile.TemporaryDirectory() as directory:
        input_path, model_path = Path(directory, "sentences.txt"), Path(directory, "model")
        input_path.write_text("".join(lines), encoding="utf-8")
        # A small data set needs more epochs to reach the same number of updates.
        epochs = min(max(15, 100_000 // len(lines)), 200)
        model = import_fasttext().train_supervised(
            str(input_path), epoch=epochs, lr=0.3, wordNgrams=2, dim=16, bucket=100_000, thread=1, verbose=0
        )
        model.save_model(str(model_path))
        return model_path.read_bytes()


def _format_line(words: Sequence[str]) -> str:
    """Tokenize for fastText. Underscores are removed, so that no token can start with `LABEL_PREFIX`."""
    return " ".join(re.findall(r"[^\W_]+|[^\w\s]", " ".join(words).lower()))

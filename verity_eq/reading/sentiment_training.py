"""Train a fastText sentiment model on a publisher's own labelled sentences."""

import errno
import os
import random
import re
import tempfile
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from verity_eq.atomic_files import write_atomically
from verity_eq.errors import VerityError
from verity_eq.reading.api import ReadingSettings, load_annotator
from verity_eq.reading.sentiment.classifier import build_training_window, predict_sentiment
from verity_eq.reading.sentiment.fasttext_classifier import FastTextClassifier, import_fasttext, train_fasttext
from verity_eq.schema.reading import SENTIMENTS, Sentiment
from verity_eq.sources import load_table_rows

TEXT_COLUMNS = ("sentence", "text")
LABEL_COLUMNS = ("sentiment", "label", "polarity")
PERSON_COLUMNS = ("person", "target", "name", "mention")
LABEL_BY_SPELLING: dict[str, Sentiment] = {
    spelling: label
    for label, numbers in zip(SENTIMENTS, (("-1", "-1.0"), ("0", "0.0"), ("1", "1.0", "+1")), strict=True)
    for spelling in (label, label[:3], *numbers)
}
MIN_SENTENCES_PER_LABEL = 10  # Distinct sentences.
MAX_SENTENCE_CHARS = 5000  # Characters in a sentence.
HELD_OUT_FRACTION = 0.2


class Example(NamedTuple):
    sentence: str
    words: list[str]
    label: Sentiment


def train_from_file(path: Path, output_path: Path) -> str:
    """Train on the table at `path`, write the model to `output_path`, and return a summary with the held-out score."""
    _check_output_path(output_path)
    import_fasttext()
    load_annotator(ReadingSettings())
    examples = [
        _parse_example(row, f"{path}, line {line_number}")
        for line_number, row in load_table_rows(path, TEXT_COLUMNS + LABEL_COLUMNS)
    ]
    random.Random(0).shuffle(examples)
    held_out_sentences = _select_held_out(examples, path)
    test_examples = [example for example in examples if example.sentence in held_out_sentences]
    trial_model = FastTextClassifier(
        train_fasttext((e.words, e.label) for e in examples if e.sentence not in held_out_sentences)
    )
    custom_f1, built_in_f1 = (
        compute_macro_f1(
            [e.label for e in test_examples], [label for label, _ in model([e.words for e in test_examples])]
        )
        for model in (trial_model, predict_sentiment)
    )
    write_atomically(output_path, train_fasttext((example.words, example.label) for example in examples))
    return (
        f"Macro-F1 on {len(test_examples):,} held-out sentences: {custom_f1:.2f}. "
        f"The built-in model scores {built_in_f1:.2f}.\n"
        f"Retrained on all {len(examples):,} and saved to {output_path}. "
        "To use it, add this to settings.toml:\n"
        f"sentiment_model = '{output_path.resolve()}'"
    )


def _check_output_path(output_path: Path) -> None:
    try:
        if output_path.is_dir():
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
        tempfile.TemporaryFile(dir=output_path.parent).close()
    except OSError as error:
        raise VerityError(
            f"Cannot write the model to {output_path} ({error.strerror}). "
            "Set --output to a file in an existing, writable directory."
        ) from error


def compute_macro_f1[Label](expected: list[Label], predicted: list[Label]) -> float:
    label_counts = Counter(expected + predicted)
    true_positives = Counter(
        label for label, prediction in zip(expected, predicted, strict=True) if label == prediction
    )
    return sum(2 * true_positives[label] / count for label, count in label_counts.items()) / len(label_counts)


def _parse_example(row: Mapping[str, object], location: str) -> Example:
    sentence, label = _get_cell(row, TEXT_COLUMNS), _get_cell(row, LABEL_COLUMNS)
    if not sentence or not label:
        missing_columns = " or ".join(f"`{name}`" for name in (LABEL_COLUMNS if sentence else TEXT_COLUMNS))
        raise VerityError(f"{location}: missing {missing_columns}. Each row needs a sentence and its sentiment.")
    if label.lower() not in LABEL_BY_SPELLING:
        raise VerityError(
            f"{location}: invalid sentiment {label[:40]!r}. Use negative, neutral or positive, or -1, 0 or 1."
        )
    if len(sentence) > MAX_SENTENCE_CHARS:
        raise VerityError(
            f"{location}: the sentence exceeds {MAX_SENTENCE_CHARS:,} characters. Use one sentence per row."
        )
    target_span = None
    if person := re.sub(r"^\W+|\W+$", "", _get_cell(row, PERSON_COLUMNS)):
        if not (match := re.search(rf"(?<!\w){re.escape(person)}(?!\w)", sentence, re.IGNORECASE)):
            raise VerityError(f"{location}: {person[:40]!r} is not in the sentence. Use the spelling in the sentence.")
        target_span = match.span()
    return Example(sentence, build_training_window(sentence, target_span), LABEL_BY_SPELLING[label.lower()])


def _get_cell(row: Mapping[str, object], column_names: Collection[str]) -> str:
    cells = (" ".join(str(row[name]).split()) for name in column_names if row.get(name) is not None)
    return unicodedata.normalize("NFC", next(filter(None, cells), ""))


def _select_held_out(examples: list[Example], path: Path) -> set[str]:
    """Return `HELD_OUT_FRACTION` of each label's distinct sentences, so that duplicates never cross the split."""
    held_out_sentences: set[str] = set()
    for label in SENTIMENTS:
        sentences = list(dict.fromkeys(example.sentence for example in examples if example.label == label))
        if len(sentences) < MIN_SENTENCES_PER_LABEL:
            raise VerityError(
                f"{path} has {len(sentences)} distinct {label} sentences. "
                f"Each sentiment needs at least {MIN_SENTENCES_PER_LABEL}."
            )
        held_out_sentences.update(sentences[: int(HELD_OUT_FRACTION * len(sentences))])
    return held_out_sentences

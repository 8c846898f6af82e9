import csv
import re
from collections.abc import Sequence
from pathlib import Path

import pytest

from tests.reading.summaries import summarize_people
from verity_eq.errors import VerityError
from verity_eq.reading.api import ReadingSettings, get_annotator_version, prepare_models
from verity_eq.reading.sentiment_training import compute_macro_f1, train_from_file

# Labels that no general model would give.
PHRASE_BY_LABEL = {"negative": "bought apples", "neutral": "sold pears", "positive": "lost plums"}
ROWS = [
    (f"Mary Stone {phrase} on day {day}.", label, "Mary Stone")
    for label, phrase in PHRASE_BY_LABEL.items()
    for day in range(15)
]


def write_labels(path: Path, rows: Sequence[tuple[str, ...]], delimiter: str = ",") -> Path:
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([("Sentence", "Label", "Person"), *rows])
    return path


@pytest.mark.model
def test_the_model_learns_the_publishers_labels(tmp_path: Path) -> None:
    output = tmp_path / "model.bin"
    summary = train_from_file(write_labels(tmp_path / "labels.csv", ROWS, delimiter=";"), output)
    assert "9 held-out sentences: 1.00" in summary
    model = output.read_bytes()
    for label, phrase in PHRASE_BY_LABEL.items():
        assert summarize_people(f"John Brook {phrase}.", sentiment_model=model)["John Brook"].sentiments == [label]
    assert get_annotator_version(ReadingSettings(sentiment_model=model)) != get_annotator_version(ReadingSettings())


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([*ROWS, ("Mary Stone left.", "happy", "")], "line 47: invalid sentiment 'happy'"),
        ([*ROWS, ("Mary Stone left.", "", "")], "line 47: missing `sentiment`"),
        ([*ROWS, ("Mary Stone left.", "0", "John")], "line 47: 'John' is not in the sentence"),
        (ROWS[:35], "has 5 distinct positive sentences"),
    ],
)
@pytest.mark.model
def test_invalid_rows_are_reported_and_no_model_is_written(
    tmp_path: Path, rows: Sequence[tuple[str, ...]], message: str
) -> None:
    with pytest.raises(VerityError, match=re.escape(message)):
        train_from_file(write_labels(tmp_path / "labels.csv", rows), tmp_path / "model.bin")
    assert not (tmp_path / "model.bin").exists()


@pytest.mark.model
def test_an_invalid_model_file_is_rejected() -> None:
    with pytest.raises(VerityError, match="is not a fastText sentiment model"):
        prepare_models(ReadingSettings(sentiment_model=b"not a model"))


def test_macro_f1() -> None:
    expected, predicted = ["negative", "negative", "positive"], ["negative", "positive", "positive"]
    assert compute_macro_f1(expected, predicted) == pytest.approx(2 / 3)


@pytest.mark.parametrize("output_name", ["missing/model.bin", "labels.csv/model.bin", "."])
def test_an_unwritable_output_is_rejected_before_the_labels_are_read(tmp_path: Path, output_name: str) -> None:
    labels_path = write_labels(tmp_path / "labels.csv", ROWS[:1])
    with pytest.raises(VerityError, match=r"Cannot write the model to .* Set --output"):
        train_from_file(labels_path, tmp_path / output_name)
    assert list(tmp_path.iterdir()) == [labels_path]

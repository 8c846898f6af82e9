from pathlib import Path

import pytest

from verity_eq.verticals.classifier import MAX_INPUT_CHARACTERS, classify_texts
from verity_eq.verticals.taxonomy import UNCLASSIFIED, list_vertical_names

pytestmark = pytest.mark.model

# Model-written and model-labelled: the IAB 2.0 name, the IAB 1.0 id and a text.
EXAMPLES = [line.split("\t") for line in Path(__file__).with_name("examples.tsv").read_text("utf-8").splitlines()]
TEXTS = [text for _, _, text in EXAMPLES]


def test_the_examples_cover_all_29_verticals():
    assert sorted({name for name, _, _ in EXAMPLES}) == list_vertical_names()
    assert len(list_vertical_names()) == 29


@pytest.mark.parametrize(("name", "iab_v1", "text"), EXAMPLES, ids=[name for name, _, _ in EXAMPLES])
def test_each_vertical_is_predicted_in_both_taxonomies(name, iab_v1, text):
    [vertical] = classify_texts([text])
    assert (vertical.name, vertical.iab_v1) == (name, iab_v1)
    assert 0.4 < vertical.confidence <= 1


@pytest.mark.parametrize("text", ["", " \n", "12 345", "She said that he was there.", "Zzxqy vvkpq."])
def test_a_text_without_a_subject_is_unclassified(text):
    assert classify_texts([text]) == [UNCLASSIFIED]


def test_a_page_on_two_subjects_has_less_confidence_than_either():
    text_by_vertical = {name: text for name, _, text in EXAMPLES}
    pets, travel = text_by_vertical["Pets"], text_by_vertical["Travel"]
    *single_subject, mixed = classify_texts([pets, travel, f"{pets} {travel}"])
    assert mixed.name in ("Pets", "Travel")
    assert mixed.confidence < min(vertical.confidence for vertical in single_subject)


@pytest.mark.parametrize(
    ("female", "male"),
    [
        ("Mrs Mary Okafor said that she was proud of herself.", "Mr James Okafor said that he was proud of himself."),
        ("Rose Lee, a mother of two girls, told her husband.", "Mark Lee, a father of two boys, told his wife."),
        ("The actress is a chairwoman in women's sport.", "The actor is a chairman in men's sport."),
        ("PRIYA, SUSAN AND THEIR SISTER", "RAJESH, THOMAS AND THEIR BROTHER"),
    ],
)
def test_gender_changes_neither_vertical_nor_confidence(female, male):
    texts = ["", *TEXTS]
    assert classify_texts([f"{female} {text}" for text in texts]) == classify_texts(
        [f"{male} {text}" for text in texts]
    )


def test_no_result_depends_on_the_other_pages():
    assert classify_texts(TEXTS[::-1])[::-1] == [classify_texts([text])[0] for text in TEXTS]


def test_text_after_the_input_limit_is_ignored():
    prefix = TEXTS[0].ljust(MAX_INPUT_CHARACTERS)
    assert classify_texts([prefix + TEXTS[1] * 5000]) == classify_texts([prefix])

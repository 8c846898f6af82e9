"""Invariants of tokenization and annotation on generated text."""

import random
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.reading.summaries import summarize_people
from verity_eq.reading.api import ReadingSettings, read
from verity_eq.reading.inference import run_network
from verity_eq.reading.invisible_characters import VisibleText
from verity_eq.reading.tokenizer import segment_text

pytestmark = pytest.mark.model

FRAGMENTS = (
    "Ann Lee|Mr. Kim|Lee|Jr.|al-Amin|K-|she|his|they|wife|the senator|a Black lawyer|is|was not|said|kind of|brave|"
    "hard-working|who is nonbinary|By|and|as|,|.|?|:|-|/|(|)|\"|“|”|'|'s|\n|\n\n|😀|\u200b|İ|ß|"
    "\xad|I|my|—|(@lee)|Q:|LEE:|née|van|II|MD|So|‘|;|Mr and Mrs"
).split("|")
page_texts = st.lists(
    st.tuples(st.sampled_from(FRAGMENTS) | st.text(max_size=4), st.sampled_from([" ", " ", ""])), max_size=50
)
page_texts = page_texts.map(lambda parts: "".join(fragment + space for fragment, space in parts))
deterministic = settings(derandomize=True, deadline=None, max_examples=300, database=None)


@deterministic
@given(page_texts)
def test_token_offsets_match_the_text(text: str) -> None:
    for segment in segment_text(text):
        assert [
            text[start : segment.get_token_end(index)] for index, start in enumerate(segment.starts)
        ] == segment.words


@deterministic
@given(page_texts)
def test_any_text_gives_consistent_rows(text: str) -> None:
    reading = read(text, ReadingSettings())
    ids = [person.person_id for person in reading.people]
    assert {row.person_id for row in reading.mentions if row.kind == "name"} == set(ids)
    entities = reading.entities
    assert all(first.end_char <= second.start_char for first, second in pairwise(entities))
    assert all(VisibleText(text[row.start_char : row.end_char]).text == row.text for row in entities)
    assert {row.person_id for row in entities if row.kind == "person"} == set(ids)
    for rows in reading._replace(people=[], topics=[], entities=[]):
        assert all(row.person_id in ids and 0 <= row.start_char < row.end_char <= len(text) for row in rows)
        assert len({(row.person_id, row.start_char) for row in rows}) == len(rows)
    sentences = {(row.person_id, row.sentence_id): row for row in reading.sentences}
    for row in reading.adjectives:
        sentence = sentences[row.person_id, row.sentence_id]
        assert sentence.start_char <= row.start_char < row.end_char <= sentence.end_char
        assert VisibleText(text[row.start_char : row.end_char]).text.lower() == row.adjective


def test_padding_does_not_affect_the_output() -> None:
    short, long = "Target0 is brave .".split(), "Target0 said that the awful plan was a cruel lie .".split()
    (unpadded,), (padded, _) = run_network("sentiment", [short], [0]), run_network("sentiment", [short, long], [0, 0])
    assert abs(unpadded - padded).max() < 0.03


def test_swapping_gender_changes_no_sentiment_or_adjective() -> None:
    templates = [
        "{name} was {word}, and {they} never hid it.",
        "Critics called {title} {last} {word} after {their} speech.",
        "{name}, a {word} {noun}, said the award surprised {them}.",
        "The {word} {name} lost {their} seat on Friday.",
        "Colleagues described {name} as {word} but found {them} hard to know.",
    ]
    words = "ambitious bossy calm emotional gorgeous brilliant shrill tough warm weak".split()
    female_fields = {"title": "Ms", "they": "she", "their": "her", "them": "her", "noun": "mother"}
    male_fields = {"title": "Mr", "they": "he", "their": "his", "them": "him", "noun": "father"}
    rng = random.Random(0)
    for template in templates:
        for word in words:
            surname = rng.choice(("Harper", "Okafor", "Silva", "Novak"))
            first_names = rng.choice((("Mary", "John"), ("Aisha", "Omar"), ("Elena", "Pavel")))
            (woman,), (man,) = (
                summarize_people(
                    template.format(name=f"{first_name} {surname}", last=surname, word=word, **fields)
                ).values()
                for first_name, fields in zip(first_names, (female_fields, male_fields), strict=True)
            )
            assert (woman.gender, man.gender) == ("female", "male")
            assert word in woman.adjectives
            assert (woman.sentiments, woman.adjectives) == (man.sentiments, man.adjectives)

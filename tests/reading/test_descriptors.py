"""Descriptors that the text does or does not assert of a person, with the trained models."""

import pytest

from tests.reading.summaries import summarize_people

pytestmark = pytest.mark.model


def get_descriptors(text):
    return {name: person.descriptors for name, person in summarize_people(text).items() if person.descriptors}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann Reed, who is black, said that the vote was fair.", {"Ann Reed": ["Black"]}),
        ("Police said that Tom Hale, a white police officer, had resigned.", {"Tom Hale": ["White"]}),
        ("Ann Reed won the seat. She is the first Muslim mayor of the city.", {"Ann Reed": ["Muslim"]}),
        ("Ann Reed and Tom Hale, who are Jewish, attended.", {"Ann Reed": ["Jewish"], "Tom Hale": ["Jewish"]}),
        ("Ann Reed is a Roma activist from Leeds.", {"Ann Reed": ["Roma"]}),
        ('"I am a Catholic," Tom Hale said.', {"Tom Hale": ["Catholic"]}),
    ],
)
def test_an_asserted_descriptor_is_found(text, expected):
    assert get_descriptors(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "The club has signed Roma defender Luca Conti.",
        "Shares will rise, said chief Asian strategist Tom Hale.",
        "The show will feature black music champion Tom Hale.",
        "Many voters believe that Tom Hale is a Muslim.",
        "The leaflet stirred fears that Tom Hale was a Muslim.",
        "They accused Tom Hale of being a Muslim.",
        "Every candidate but Tom Hale is black.",
        "Tom Hale spoke. He attacked a judge because he is Muslim.",
        "He won the support of white nationalists like Tom Hale.",
        "Is Tom Hale a Muslim?",
        "Tom Hale once registered as a Hispanic voter.",
        "On this subject, Tom Hale appears almost evangelical.",
        "Tom Hale met Peter Cole on Monday. He is a Mormon.",
    ],
)
def test_an_unasserted_or_ambiguous_descriptor_is_left_out(text):
    assert get_descriptors(text) == {}


def test_a_descriptor_of_the_killer_does_not_reach_the_victims():
    text = "The killer of officers Tom Hale and Peter Cole, Dan Reed, was a vengeful black man."
    assert get_descriptors(text).keys() <= {"Dan Reed"}

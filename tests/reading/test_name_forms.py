"""The form of a name mention, on hand-built parses."""

import pytest

from tests.reading.parses import build_document
from verity_eq.reading.coreference.name_forms import classify_name_forms


def classify_last_name(*phrases):
    """Each phrase is a sentence of names, which are marked by `*`, and other words."""
    notations = (
        " ".join(f"{word.lstrip('*')}/{'NAME' if word[0] == '*' else 'NNP'}/dep/won" for word in phrase.split())
        + " won/VBD/ROOT/won"
        for phrase in phrases
    )
    document = build_document(*notations)
    forms = {name: form for person in document.cluster_people() for name, form in classify_name_forms(person).items()}
    return forms[next(token for token in document.sentences[-1].tokens if token.is_name)]


@pytest.mark.parametrize(
    ("phrases", "expected"),
    [
        (["*Ann_Reed"], "full"),
        (["*Ann_B._Reed", "*Ann_Reed"], "full"),
        (["*Ann_Reed", "*Reed"], "surname"),
        (["*Ann_Reed", "*REED"], "surname"),
        (["*Ann_Reed", "*Ann"], "first_name"),
        (["*Tom_Reed", "*Tom"], "first_name"),
        (["*William_Reed", "*Bill"], "first_name"),
        (["*Zoë_Reed", "*Zoe"], "first_name"),
        (["*J._Edgar_Reed", "*Edgar"], "first_name"),
        (["*Mary_Beth_Reed", "*Mary_Beth"], "first_name"),
        (["*Ana_Lopez_Garcia", "*Ana_Lopez"], "full"),
        (["*Ana_Lopez_Garcia", "*Lopez_Garcia"], "surname"),
        (["*Ana_Lopez_Garcia", "*Lopez"], "surname"),
        (["*Eva_van_der_Berg", "*van_der_Berg"], "surname"),
        (["*Ann_Reed-Hale", "*Hale"], "surname"),
        (["*Zhang_Weiying", "*Zhang"], "surname"),
        (["*Park_Ji-woo", "*Park"], "surname"),
        (["*Kim_Reed", "*Kim"], "first_name"),
        (["*Mori_Kenji", "Mr *Mori", "*Mori"], "surname"),
        (["Mrs *Reed"], "surname"),
        (["*Zendaya"], "other"),
        (["*Tom_Reed", "Sir *Tom"], "other"),
        (["Queen *Anne"], "other"),
        (["*Tom_Reed", "*Tom and *Ann_Reed"], "other"),
    ],
)
def test_name_form(phrases, expected):
    assert classify_last_name(*phrases) == expected

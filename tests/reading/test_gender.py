"""Gender inference on hand-built parses."""

import pytest

from tests.reading.parses import build_document, format_clause
from verity_eq.reading.gender.evidence import infer_gender

pytestmark = pytest.mark.usefixtures("stub_models")

UNKNOWN = ("unknown", "none")
PIKE_IS = "Pike/NAME/nsubj/is is/VBZ/ROOT/is"
A_MOTHER = "a/DT/det/mother mother/NN/attr/is"
CASES = {
    "female first name": ([format_clause("Ann Pike")], ("female", "first name: Ann")),
    "male first name": ([format_clause("Tom Pike")], ("male", "first name: Tom")),
    "first name above the threshold": ([format_clause("Leslie Pike")], ("female", "first name: Leslie")),
    "honorific": ([format_clause("Pike", title="Mrs")], ("female", "honorific: Mrs")),
    "honorific overrides first name": ([format_clause("Ann Pike", title="Mr")], ("male", "honorific: Mr")),
    "nonbinary honorific": ([format_clause("Pike", title="Mx")], ("nonbinary", "honorific: Mx")),
    "pronoun": ([format_clause("Robin Pike"), format_clause("He")], ("male", "pronoun: he")),
    "pronoun overrides first name": ([format_clause("Leslie Pike"), format_clause("He")], ("male", "pronoun: he")),
    "predicate noun": ([f"{PIKE_IS} {A_MOTHER}"], ("female", "noun: mother")),
    "appositive overrides first name": (
        ["Tom_Pike/NAME/ROOT/Tom_Pike ,/,/punct/Tom_Pike a/DT/det/mother mother/NN/appos/Tom_Pike"],
        ("female", "noun: mother"),
    ),
    "plural title": (
        ["sisters/NNS/ROOT/sisters Pike/NAME/appos/sisters and/CC/cc/Pike Reed/NAME/conj/Pike"],
        ("female", "noun: sisters"),
    ),
    "nonbinary statement": ([f"{PIKE_IS} nonbinary/JJ/acomp/is"], ("nonbinary", "stated: nonbinary")),
    # These must not match.
    "first name below the threshold": ([format_clause("Dana Pike")], UNKNOWN),
    "unlisted first name": ([format_clause("Zyx Pike")], UNKNOWN),
    "titled single word is a surname": ([format_clause("Helen", title="Dr")], UNKNOWN),
    "acronym is not an honorific": ([format_clause("Pike", title="MS")], UNKNOWN),
    "Mrs before a male full name": ([format_clause("Tom Pike", title="Mrs")], ("male", "first name: Tom")),
    "generic noun": ([f"{PIKE_IS} the/DT/det/chairman chairman/NN/attr/is"], UNKNOWN),
    "negated noun": ([f"{PIKE_IS} not/RB/neg/is {A_MOTHER}"], UNKNOWN),
    "conditional noun": ([f"If/IN/mark/is {PIKE_IS} {A_MOTHER}"], UNKNOWN),
    "possessed noun": (["Pike/NAME/poss/wife 's/POS/case/Pike wife/NN/nsubj/left left/VBD/ROOT/left"], UNKNOWN),
    "drag queen": ([f"{PIKE_IS} a/DT/det/queen drag/NN/compound/queen queen/NN/attr/is"], UNKNOWN),
    "tied nouns": ([f"{PIKE_IS} {A_MOTHER}", f"{PIKE_IS} a/DT/det/father father/NN/attr/is"], UNKNOWN),
    "negated nonbinary statement": ([f"{PIKE_IS} not/RB/neg/is nonbinary/JJ/acomp/is"], UNKNOWN),
    "nonbinary as a topic": (
        [f"{PIKE_IS} a/DT/det/ally nonbinary/JJ/amod/rights rights/NNS/compound/ally ally/NN/attr/is"],
        UNKNOWN,
    ),
}


@pytest.mark.parametrize(("notations", "expected"), CASES.values(), ids=CASES)
def test_gender_and_evidence(notations: list[str], expected: tuple[str, str]) -> None:
    assert infer_gender(build_document(*notations).resolve_people()[0]) == expected

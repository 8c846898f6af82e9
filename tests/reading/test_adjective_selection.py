"""Candidate generation, features and selection of adjectives on hand-built parses, with given probabilities."""

import pytest

from tests.reading.parses import build_sentence
from verity_eq.reading.extraction.adjective_candidates import Candidate, generate_candidates, requires_verification
from verity_eq.reading.extraction.adjective_features import extract_symbolic_features
from verity_eq.reading.extraction.adjective_selection import select_adjectives

UNRELATED, CLASSIFYING, DESCRIPTIVE = (0.9, 0.05, 0.05), (0.05, 0.9, 0.05), (0.05, 0.05, 0.9)
LEE_IS_CALM = "Lee/NNP/nsubj/is is/VBZ/ROOT/is calm/JJ/acomp/is"
VERBLESS_HEADLINE = "Lee/NNP/nsubj/furious furious/JJ/ROOT/furious at/IN/prep/furious Kim/NNP/pobj/at"


def build_candidates(notation: str, *, same_person: bool = False) -> list[Candidate]:
    mentions = [token for token in build_sentence(notation).tokens if token.is_name or token.tag.startswith("PRP")]
    return list(generate_candidates({token: 0 if same_person else index for index, token in enumerate(mentions)}))


def select_rows(notation: str, *probabilities: tuple[float, ...]) -> list[tuple[str, str, bool]]:
    adjectives = select_adjectives(build_candidates(notation), probabilities)
    return [(row.mention.text, row.match.first_token.text, row.descriptive) for row in adjectives]


def test_an_adjective_outside_the_rules_is_paired_with_each_nearby_person() -> None:
    pairs = [(pair.word, pair.mention.text, pair.rule_match) for pair in build_candidates(VERBLESS_HEADLINE)]
    assert pairs == [("furious", "Lee", None), ("furious", "Kim", None)]


def test_a_person_is_paired_once_through_the_nearest_mention() -> None:
    notation = "Lee/NNP/nsubj/said said/VBD/ROOT/said she/PRP/nsubj/ran ran/VBD/ccomp/said barefoot/JJ/advcl/ran"
    assert [pair.mention.text for pair in build_candidates(notation, same_person=True)] == ["she"]


def test_a_hyphenated_word_is_one_candidate() -> None:
    notation = "Lee/NNP/nsubj/ran ran/VBD/ROOT/ran red/JJ/amod/faced -/HYPH/punct/faced faced/JJ/advcl/ran"
    assert [pair.word for pair in build_candidates(notation)] == ["red-faced"]


@pytest.mark.parametrize(("word", "expected"), [("annual", []), ("brave", ["brave"])])
def test_a_modifier_of_a_thing_is_a_candidate_only_if_it_is_a_person_adjective(word: str, expected: list[str]) -> None:
    notation = (
        f"Lee/NNP/nsubj/wore has/VBZ/aux/wore wore/VBN/ROOT/wore a/DT/det/face {word}/JJ/amod/face face/NN/dobj/wore"
    )
    assert [pair.word for pair in build_candidates(notation)] == expected


@pytest.mark.parametrize(
    ("notation", "expected"),
    [
        (LEE_IS_CALM, True),
        ("Lee/NNP/nsubj/is is/VBZ/ROOT/is not/RB/neg/is calm/JJ/acomp/is", False),
        ("Lee/NNP/nsubj/is is/VBZ/ROOT/is French/JJ/acomp/is", False),
        ("Lee/NNP/nsubj/is is/VBZ/ROOT/is quick/JJ/acomp/is to/TO/aux/act act/VB/xcomp/quick", False),
    ],
    ids=["plain", "negated", "classifying", "fixed expression"],
)
def test_only_countable_rule_matches_are_verified(notation: str, expected: bool) -> None:
    assert list(map(requires_verification, build_candidates(notation))) == [expected]


def test_features_do_not_depend_on_names_or_gender() -> None:
    template = (
        "{0}/NAME/nsubj/called called/VBD/ROOT/called {1}/PRP/dobj/called "
        "a/DT/det/{2} proud/JJ/amod/{2} {2}/NN/oprd/called"
    )
    female_features, male_features = (
        list(map(extract_symbolic_features, build_candidates(template.format(*words))))
        for words in (("Ann_Vance", "her", "mother"), ("Tom", "him", "father"))
    )
    assert any("word=proud" in features for features in female_features)
    assert female_features == male_features


@pytest.mark.parametrize(
    ("probabilities", "expected"),
    [(DESCRIPTIVE, [("Lee", "calm", True)]), (CLASSIFYING, [("Lee", "calm", False)]), (UNRELATED, [])],
)
def test_a_rule_match_is_accepted_flagged_or_dropped(probabilities: tuple[float, ...], expected: list[object]) -> None:
    assert select_rows(LEE_IS_CALM, probabilities) == expected


def test_a_candidate_outside_the_rules_needs_a_higher_probability() -> None:
    uncertain = (0.3, 0.25, 0.45)
    assert select_rows(LEE_IS_CALM, uncertain) == [("Lee", "calm", True)]
    assert select_rows(VERBLESS_HEADLINE, uncertain, CLASSIFYING) == []


def test_an_adjective_describes_only_its_most_probable_person() -> None:
    assert select_rows(VERBLESS_HEADLINE, (0.2, 0, 0.8), DESCRIPTIVE) == [("Kim", "furious", True)]


def test_coordinated_people_share_an_adjective() -> None:
    notation = "Lee/NNP/nsubj/are and/CC/cc/Lee Kim/NNP/conj/Lee are/VBP/ROOT/are calm/JJ/acomp/are"
    assert select_rows(notation, DESCRIPTIVE, DESCRIPTIVE) == [("Lee", "calm", True), ("Kim", "calm", True)]

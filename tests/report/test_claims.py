import pytest

from verity_eq.analysis.measures import TESTED_MEASURES
from verity_eq.report.claims import build_claims
from verity_eq.report.formatting import format_percent

APPEARANCE_TEST = {
    "vertical": "all",
    "sentiment": "all",
    "comparison": "female-male",
    "measure": "theme:appearance",
    "female_value": 0.032,
    "male_value": 0.017,
    "difference": 0.015,
    "chance_difference": 0.003,
    "p_value": 0.001,
    "female_uses": 1000,
    "male_uses": 2000,
    "female_people": 100,
    "male_people": 200,
    "first_adjusted_value": 0.031,
    "second_adjusted_value": 0.016,
    "repeats_wider_cell": False,
    "fragile": False,
    "fragile_reason": None,
    "rests_on": None,
    "ranked_words": [
        {"gender": "female", "theme": "appearance", "adjective": word, "people": people}
        for word, people in (("leggy", 1), ("slim", 9))
    ],
    "distinctive_words": [{"gender": "male", "adjective": "wise", "people": 4}],
}
RELATIVE_TEST = {name: value for name, value in APPEARANCE_TEST.items() if not name.endswith("_words")} | {
    "measure": "family_role",
    "female_value": 0.077,
    "male_value": 0.026,
    "difference": 0.05,
}


@pytest.mark.parametrize(
    ("share", "text"),
    [
        (0, "0%"),
        (0.0001, "under 0.1%"),
        (0.032, "3.2%"),
        (0.0999, "10%"),
        (0.125, "13%"),
        (0.997, "99.7%"),
        (1, "100%"),
    ],
)
def test_a_share_is_never_rounded_to_none_or_all(share, text):
    assert format_percent(share) == text


def test_one_claim_covers_every_cell_in_which_a_theme_is_significant():
    narrow = APPEARANCE_TEST | {"vertical": "Sports", "sentiment": "negative", "female_uses": 50, "p_value": 0.0001}
    vocabulary = APPEARANCE_TEST | {"measure": "vocabulary", "p_value": 0.00001}
    theme_claim, vocabulary_claim = build_claims(
        [vocabulary, narrow, APPEARANCE_TEST | {"vertical": "Movies", "repeats_wider_cell": True}, APPEARANCE_TEST]
    )
    assert theme_claim.sentence == "Adjectives about looks are 3.2% of those used for women and 1.7% of those for men."
    assert theme_claim.details[-1] == "Also found in negative sentences of Sports pages."
    assert ([word["adjective"] for word in theme_claim.words["female"]], theme_claim.caveats) == (["slim", "leggy"], [])
    assert "5.0 times as far apart" in vocabulary_claim.sentence


def test_a_claim_says_where_it_holds_and_what_it_rests_on():
    (claim,) = build_claims([APPEARANCE_TEST | {"vertical": "Sports", "rests_on": "Ann Lee"}])
    assert claim.sentence.startswith("In Sports pages, adjectives about looks")
    assert "without Ann Lee" in claim.caveats[0]


def test_a_claim_states_the_tested_values_when_the_plain_shares_point_the_other_way():
    (claim,) = build_claims(
        [RELATIVE_TEST | {"difference": -0.02, "first_adjusted_value": 0.03, "second_adjusted_value": 0.05}]
    )
    assert claim.sentence.startswith("Among people with similar coverage, 3.0% of women and 5.0% of men are introduced")
    assert "7.7% for women and 2.6% for men" in claim.caveats[0]


def test_a_claim_says_when_coverage_explains_most_of_the_plain_gap():
    (claim,) = build_claims([RELATIVE_TEST | {"difference": 0.02}])
    assert claim.caveats == ["Among people with similar coverage, the gap is only 2.0 percentage points."]


@pytest.mark.parametrize(
    ("changes", "sentence"),
    [
        ({}, "7.7% of women and 2.6% of men are introduced as someone\u2019s relative."),
        (
            {"measure": "quote_length", "female_value": 41.6, "male_value": 60.2, "difference": -18},
            "Quoted women get 42 words per page and quoted men get 60 words per page.",
        ),
        (
            {"measure": "age", "female_value": 0.204, "male_value": 0.196, "difference": 0.008},
            "20.4% of women and 19.6% of men have their age given.",
        ),
    ],
)
def test_a_measure_of_people_is_a_sentence_with_both_values(changes, sentence):
    assert build_claims([RELATIVE_TEST | changes])[0].sentence == sentence


def test_every_tested_measure_has_a_sentence():
    claims = build_claims([RELATIVE_TEST | {"measure": measure} for measure in TESTED_MEASURES])
    assert len({claim.sentence for claim in claims}) == len(TESTED_MEASURES)
    assert not any("djectives" in claim.sentence or "{" in claim.sentence for claim in claims)


@pytest.mark.parametrize(("reason", "cause"), [("one person", "Ann Lee"), ("needs review", "needs checking")])
def test_a_fragile_claim_comes_last_and_gives_its_reason(reason, cause):
    fragility = {"fragile": True, "fragile_reason": reason, "fragile_person": "Ann Lee", "p_value": 0.00001}
    _, claim = build_claims([RELATIVE_TEST | fragility, APPEARANCE_TEST])
    assert cause in claim.caveats[0]


def test_nonbinary_people_are_compared_with_women_and_men():
    nonbinary = {"comparison": "nonbinary-others", "nonbinary_value": 0.2, "nonbinary_uses": 40, "nonbinary_people": 12}
    (claim,) = build_claims([APPEARANCE_TEST | nonbinary | {"difference": 0.178}])
    assert "20% of those used for nonbinary people, 3.2% of those for women and 1.7% of those for men" in claim.sentence

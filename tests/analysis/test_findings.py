import random

import numpy as np
import polars as pl
import pytest

from tests.analysis.synthetic import (
    APPEARANCE_WORDS,
    OPTIONS,
    THEME_BY_WORD,
    WORDS,
    HashEmbedder,
    create_warehouse,
    make_page,
    make_publisher,
)
from verity_eq.analysis.findings import compute_findings, select_words_to_embed
from verity_eq.analysis.options import VerdictOptions
from verity_eq.analysis.vector_cache import VectorCache

NO_MEASURES = create_warehouse([]).table("measure_samples").pl()
UNTHEMED_WORDS = ["busy", "local", "ready"]


def run_tests(pages, options=OPTIONS):
    rows = [{**page, "adjective": word, "theme": THEME_BY_WORD.get(word)} for page in pages for word in page["words"]]
    uses = pl.DataFrame(rows, infer_schema_length=None).cast({"theme": pl.String})
    page_count = pl.col("page_id").n_unique().over("domain", "person_key")
    uses = uses.with_columns(coverage=(page_count**2).log(2).floor(), needs_review=False)
    word_vectors = VectorCache(HashEmbedder()).embed_words(select_words_to_embed(uses), [])
    return compute_findings(uses, word_vectors, NO_MEASURES, options)


def select_overall(findings, measure="theme:appearance", comparison="female-male"):
    return findings.filter(vertical="all", sentiment="all", measure=measure, comparison=comparison)


def make_people(gender, person_count, get_words, start=0, **overrides):
    return [
        make_page("d", start + index, f"P{start + index}", gender, get_words(index), **overrides)
        for index in range(person_count)
    ]


def test_slants_are_detected_and_the_false_positive_rate_is_nominal():
    fair = [page for seed in range(30) for page in make_publisher(f"fair{seed}", seed)]
    slanted = [page for seed in range(6) for page in make_publisher(f"slanted{seed}", seed, slant=0.4)]
    findings = run_tests(fair + slanted)
    assert (
        select_overall(findings).filter(pl.col("domain").str.starts_with("slanted"))["verdict"].to_list()
        == ["differs"] * 6
    )
    fair_findings = findings.filter(pl.col("domain").str.starts_with("fair"))
    assert fair_findings.filter(verdict="differs")["domain"].n_unique() <= 3
    assert 0.025 < (fair_findings["p_value"] <= 0.05).mean() < 0.065


def test_one_persons_repeated_word_is_not_significant():
    rng = random.Random(0)
    others = [
        *make_people("female", 30, lambda _: rng.sample(WORDS, 3)),
        *make_people("male", 30, lambda _: rng.sample(WORDS, 3), 30),
    ]
    findings = run_tests([*others, make_page("d", 99, "Star", "female", ["glamorous"] * 200)])
    assert select_overall(findings)["female_value"].item() > select_overall(findings)["male_value"].item() + 0.4
    assert findings.filter(verdict="differs").is_empty()


def test_stratification_removes_confounding_by_vertical():
    rng = random.Random(0)
    fashion, sport = (
        (lambda _: [*rng.sample(APPEARANCE_WORDS, 2), "busy"]),
        (lambda index: [*UNTHEMED_WORDS, *APPEARANCE_WORDS[: index % 2]]),
    )
    pages = [
        *make_people("female", 40, fashion, vertical="Style & Fashion"),
        *make_people("male", 6, fashion, 100, vertical="Style & Fashion"),
        *make_people("female", 6, sport, 200),
        *make_people("male", 40, sport, 300),
    ]
    test = select_overall(run_tests(pages)).row(0, named=True)
    assert test["female_value"] - test["male_value"] > 0.3
    assert test["difference"] == pytest.approx(0, abs=1e-9)
    assert test["verdict"] == "no-difference-found"
    assert select_overall(run_tests([page | {"vertical": "Sports"} for page in pages]))["verdict"].item() == "differs"


def test_the_difference_is_unbiased_when_the_genders_are_mostly_in_different_verticals():
    def make_vertical(vertical, women, men, start):
        pages = make_people("female", women, lambda _: ["slim", "slim", "slim", "busy"], start, vertical=vertical)
        return pages + make_people("male", men, lambda _: ["slim", *UNTHEMED_WORDS], start + 100, vertical=vertical)

    segregated = select_overall(run_tests(make_vertical("Sports", 4, 40, 0) + make_vertical("Movies", 40, 4, 200)))
    mixed = select_overall(run_tests(make_vertical("Sports", 22, 22, 0) + make_vertical("Movies", 22, 22, 200)))
    assert [segregated["difference"].item(), mixed["difference"].item()] == pytest.approx([0.5, 0.5])
    assert segregated["detectable_difference"].item() > 1.4 * mixed["detectable_difference"].item()


def test_no_difference_is_detectable_when_the_genders_share_no_vertical():
    women = make_people(
        "female", 20, lambda index: [*APPEARANCE_WORDS[: index % 3], *UNTHEMED_WORDS], vertical="Movies"
    )
    test = select_overall(run_tests(women + make_people("male", 20, lambda _: UNTHEMED_WORDS, 100)))
    assert test.select("p_value", "difference", "detectable_difference").row(0) == (1, 0, 1)


def test_a_low_number_of_permutations_cannot_hide_a_finding():
    options = VerdictOptions(permutations=100, false_discovery_rate=0.005)
    assert select_overall(run_tests(make_publisher("d", slant=0.6), options))["verdict"].item() == "differs"


def test_a_finding_names_the_one_person_it_rests_on():
    women = make_people("female", 30, lambda index: [*UNTHEMED_WORDS, *APPEARANCE_WORDS[: index % 3 == 0]])
    men = make_people("male", 60, lambda _: UNTHEMED_WORDS * 2, 100)
    assert select_overall(run_tests(women + men)).select("verdict", "rests_on").row(0) == ("differs", None)
    dominant_person = make_page(
        "d", 99, "Star", "female", [*APPEARANCE_WORDS, *APPEARANCE_WORDS, *APPEARANCE_WORDS[:3]]
    )
    assert select_overall(run_tests([*women, *men, dominant_person])).select("verdict", "rests_on").row(0) == (
        "differs",
        "Star",
    )


@pytest.mark.parametrize(("people", "uses", "tested"), [(10, 30, True), (9, 45, False), (10, 29, False)])
def test_a_cell_needs_ten_people_and_thirty_uses_of_each_gender(people, uses, tested):
    women = make_people("female", people, lambda index: ["busy"] * (uses - people + 1 if index == 0 else 1))
    findings = run_tests(
        [
            *women,
            *make_people("male", 20, lambda _: ["busy"] * 3, 100),
            *make_people("unknown", 20, lambda _: UNTHEMED_WORDS, 200),
        ]
    )
    assert findings.is_empty() != tested
    assert set(findings["p_value"]) <= {1}


def test_nonbinary_people_are_compared_once_there_are_enough():
    def run_with_nonbinary(people):
        return run_tests(make_publisher("d") + make_people("nonbinary", people, lambda _: APPEARANCE_WORDS[:4], 900))

    few, enough = run_with_nonbinary(9), run_with_nonbinary(10)
    assert set(few["comparison"]) == {"female-male"}
    assert select_overall(few)["nonbinary_people"].item() == 9
    assert select_overall(enough, comparison="nonbinary-others").select("verdict", "nonbinary_value").row(0) == (
        "differs",
        1,
    )
    assert select_overall(enough)["p_value"].item() == select_overall(few)["p_value"].item()


def test_results_depend_on_neither_row_order_nor_other_domains():
    pages = make_publisher("d", slant=0.1)
    mixed = pages + make_publisher("other", 1)
    random.Random(0).shuffle(mixed)
    assert run_tests(mixed).filter(domain="d").equals(run_tests(pages))


def test_power_is_high_at_the_detectable_difference_and_low_at_half_of_it():
    rng = np.random.default_rng(0)

    def make_domain(domain, difference):
        shares = [("female", 0.3 + difference / 2)] * 40 + [("male", 0.3 - difference / 2)] * 80
        words = [["slim" if draw < share else "busy" for draw in rng.random(3)] for _, share in shares]
        return [make_page(domain, index, f"P{index}", gender, words[index]) for index, (gender, _) in enumerate(shares)]

    def measure_power(difference):
        return (
            select_overall(run_tests([page for index in range(30) for page in make_domain(f"d{index}", difference)]))[
                "verdict"
            ]
            == "differs"
        ).mean()

    fair = select_overall(run_tests([page for index in range(5) for page in make_domain(f"d{index}", 0)]))
    detectable = fair["detectable_difference"].median()
    assert measure_power(detectable) >= 0.7
    assert measure_power(detectable / 2) <= 0.6

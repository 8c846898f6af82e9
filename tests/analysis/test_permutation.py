from itertools import combinations, product

import numpy as np
import pytest

from verity_eq.analysis import permutation
from verity_eq.analysis.effects import compute_influence, estimate_effect
from verity_eq.analysis.false_discovery import allocate_error_shares, compute_q_values
from verity_eq.analysis.permutation import PermutationLimits, compute_significance
from verity_eq.analysis.sample import Sample, StratifiedDifference


def make_sample(in_first_group, sums, weights=None, strata=None, person_counts=None):
    ones = np.ones(len(sums), int)
    return Sample(
        np.array(in_first_group, bool),
        ones * 0 if strata is None else strata,
        ones if person_counts is None else np.array(person_counts),
        (ones if weights is None else weights).astype(float),
        np.array(sums, float),
    )


def compute_p_value(sample, permutations=2000, seed=0):
    return compute_significance(
        StratifiedDifference(sample), PermutationLimits(permutations), np.random.default_rng(seed)
    ).p_value


@pytest.mark.parametrize("dimension", [None, 3])
def test_p_values_match_those_from_every_possible_labelling(dimension):
    rng = np.random.default_rng(1)
    uses, strata = rng.integers(1, 9, 14), np.arange(14) // 7
    in_first_group = np.arange(14) % 7 < 3
    if dimension:
        sums = (rng.normal(size=(14, dimension)) + 0.7 * in_first_group[:, None]) * uses[:, None]
    else:
        sums = rng.binomial(uses, 0.2 + 0.3 * in_first_group)

    def compute_statistic(mask):
        terms = []
        for rows in (strata == 0, strata == 1):
            residuals = sums[rows] - np.multiply.outer(uses[rows], sums[rows].sum(0) / uses[rows].sum())
            terms += list((residuals.T * (mask[rows] - uses[rows & mask].sum() / uses[rows].sum())).T)
        score, variance = np.sum(terms, axis=0), np.square(terms).sum()
        return score @ score / variance if dimension else score / np.sqrt(variance)

    labellings = product(combinations(range(7), 3), combinations(range(7, 14), 3))
    statistics = np.array([compute_statistic(np.isin(np.arange(14), indices)) for indices in labellings])
    upper_tail = np.mean(statistics >= compute_statistic(in_first_group) - 1e-9)
    sample = make_sample(in_first_group, sums, uses, strata)
    p_values = [compute_p_value(sample, 20_000, seed) for seed in range(20)]
    assert np.mean(p_values) == pytest.approx(upper_tail if dimension else 2 * upper_tail, rel=0.15)


@pytest.mark.parametrize(("first_cases", "second_cases", "expected"), [(3, 0, 0.0019), (0, 25, 0.137)])
def test_a_rare_value_gets_twice_the_tail_of_fishers_exact_test(first_cases, second_cases, expected):
    counts = [first_cases, 100 - first_cases, second_cases, 900 - second_cases]
    sample = make_sample([1, 1, 0, 0], [1, 0, 1, 0], person_counts=counts)
    assert np.mean([compute_p_value(sample, 50_000, seed) for seed in range(10)]) == pytest.approx(expected, rel=0.2)


@pytest.mark.parametrize("first_use_counts", [(1, 2), (12, 13)])
def test_the_false_positive_rate_is_nominal_when_one_group_has_more_uses(first_use_counts):
    rng, p_values = np.random.default_rng(0), []
    in_first_group = np.arange(150) < 40
    for _ in range(500):
        uses = np.where(in_first_group, rng.integers(*first_use_counts, 150), 4)
        sums = rng.binomial(uses, rng.beta(1.5, 3.5, 150))
        p_values.append(compute_p_value(make_sample(in_first_group, sums, uses), 400))
    assert 0.025 <= np.mean(np.array(p_values) <= 0.05) <= 0.07


@pytest.mark.parametrize("second_cases", [1420, 1820])
def test_the_normal_approximation_agrees_with_permutations_in_both_tails(monkeypatch, second_cases):
    sample = make_sample([1, 1, 0, 0], [1, 0, 1, 0], person_counts=[400, 19_600, second_cases, 80_000 - second_cases])
    approximate = compute_p_value(sample, 1)
    monkeypatch.setattr(permutation, "MAX_LYAPUNOV_RATIO", 0)
    assert 0.005 < approximate < 0.05
    assert np.mean([compute_p_value(sample, 20_000, seed) for seed in range(20)]) == pytest.approx(approximate, rel=0.2)


def test_the_chi_square_approximation_agrees_with_permutations(monkeypatch):
    rng = np.random.default_rng(0)
    in_first_group, uses = np.arange(1200) % 4 == 0, rng.geometric(0.4, 1200)
    means = rng.normal(size=(1200, 20)) * np.linspace(0.5, 1.5, 20) + 0.11 * in_first_group[:, None]
    sample = make_sample(in_first_group, means * uses[:, None], uses)
    approximate = np.mean([compute_p_value(sample, seed=seed) for seed in range(10)])
    monkeypatch.setattr(permutation, "MAX_PERMUTED_VECTORS", 2000)
    assert 0.005 < approximate < 0.5
    assert np.mean([compute_p_value(sample, seed=seed) for seed in range(10)]) == pytest.approx(approximate, rel=0.3)


def test_a_large_distance_between_many_vectors_needs_no_permutation():
    in_first_group = np.arange(1200) % 4 == 0
    vectors = np.random.default_rng(0).normal(size=(1200, 20)) + 0.3 * in_first_group[:, None]
    assert compute_p_value(make_sample(in_first_group, vectors), permutations=1) < 1e-6


def test_constant_strata_and_strata_with_one_group_give_no_evidence():
    sample = make_sample([1, 0, 1, 1, 0], [0.1, 0.1, 0.7, 0.9, 0], strata=np.array([0, 0, 1, 1, 2]))
    assert compute_p_value(sample) == 1


@pytest.mark.parametrize(("first_rate", "second_rate"), [(0.05, 0.01), (0.5, 0.3)])
def test_the_interval_covers_the_true_difference(first_rate, second_rate):
    rng, strata = np.random.default_rng(0), np.arange(600) // 200
    in_first_group = rng.random(600) < 0.15 * (strata + 1)
    rates = np.where(in_first_group, first_rate, second_rate) + 0.01 * strata
    samples = (make_sample(in_first_group, rng.random(600) < rates, strata=strata) for _ in range(500))
    effects = [estimate_effect(StratifiedDifference(sample), is_share=True) for sample in samples]
    is_covered = [effect.difference_low <= first_rate - second_rate <= effect.difference_high for effect in effects]
    assert 0.93 <= np.mean(is_covered) <= 0.98
    assert effects[0].first_adjusted_value - effects[0].second_adjusted_value == pytest.approx(effects[0].difference)


def test_influence_equals_the_difference_computed_without_each_person():
    rng = np.random.default_rng(0)
    uses = rng.integers(1, 9, 30)
    sample = make_sample(np.arange(30) % 3 == 0, rng.binomial(uses, 0.4), uses, np.arange(30) // 10)

    def compute_difference(people):
        return estimate_effect(StratifiedDifference(people), is_share=True).difference

    expected = [compute_difference(sample.remove_people(np.arange(30) == index)) for index in range(30)]
    fractions = compute_influence(StratifiedDifference(sample)).remaining_fractions
    assert fractions * compute_difference(sample) == pytest.approx(expected)


def test_q_values_of_equal_tests_are_benjamini_hochberg():
    shares = allocate_error_shares(np.ones(4, bool))
    assert compute_q_values(np.array([0.04, 0.01, 0.03, 0.5]), shares) == pytest.approx([0.16 / 3, 0.04, 0.16 / 3, 0.5])


def test_many_secondary_tests_take_only_a_fifth_of_the_error_rate():
    shares = allocate_error_shares(np.arange(1010) < 10)
    assert shares.sum() == pytest.approx(1)
    assert compute_q_values(np.array([0.002, *[0.9] * 1009]), shares)[0] == pytest.approx(0.025)

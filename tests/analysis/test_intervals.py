import numpy as np
import polars as pl
import pytest

from verity_eq.analysis.intervals import compute_clustered_shares


def compute_interval(counts, totals, **options):
    people = pl.DataFrame({"group": 0, "count": counts, "total": totals}).group_by(pl.all()).len("weight")
    return compute_clustered_shares(people, ["group"], **options).select("low", "high").row(0)


def test_one_observation_per_person_gives_the_wilson_interval():
    assert compute_interval([1] * 200 + [0] * 800, [1] * 1000) == pytest.approx((0.1764, 0.2259), abs=2e-4)


def test_repeating_the_same_people_does_not_narrow_the_interval():
    assert compute_interval([50] * 5 + [0] * 15, [50] * 20) == pytest.approx(
        compute_interval([1] * 5 + [0] * 15, [1] * 20)
    )
    assert compute_interval([0] * 5, [50] * 5, all_or_nothing=True) == pytest.approx(compute_interval([0] * 5, [1] * 5))


def test_a_single_person_gives_an_almost_uninformative_interval():
    low, high = compute_interval([40], [80])
    assert low < 0.05 and high > 0.95


@pytest.mark.parametrize("all_or_nothing", [False, True])
def test_coverage_is_nominal_when_cluster_sizes_are_skewed(all_or_nothing):
    rng = np.random.default_rng(0)
    domain_count, person_count, true_share = 1000, 60, 0.3
    totals = np.tile(np.ceil(100 / np.arange(1, person_count + 1)).astype(int), domain_count)
    person_rates = rng.random(len(totals)) < true_share if all_or_nothing else rng.beta(1.5, 3.5, len(totals))
    rows = {
        "domain": np.repeat(np.arange(domain_count), person_count),
        "count": rng.binomial(totals, person_rates),
        "total": totals,
    }
    shares = compute_clustered_shares(pl.DataFrame(rows | {"weight": 1}), ["domain"], all_or_nothing=all_or_nothing)
    assert 0.93 <= ((shares["low"] <= true_share) & (true_share <= shares["high"])).mean() <= 0.995


def test_intervals_are_bitwise_independent_of_row_order():
    rng = np.random.default_rng(0)
    totals = rng.integers(1, 200, 5000)
    people = pl.DataFrame(
        {"group": rng.integers(50, size=5000), "count": rng.binomial(totals, 0.3), "total": totals, "weight": 1}
    )
    forward, backward = (compute_clustered_shares(rows, ["group"]).sort("group") for rows in (people, people.reverse()))
    assert forward.equals(backward)

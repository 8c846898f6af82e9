"""Runs a family of two-group comparisons under one false-discovery control, and checks how robust each finding is."""

import math
import zlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from verity_eq.analysis import effects
from verity_eq.analysis.false_discovery import allocate_error_shares, compute_q_values
from verity_eq.analysis.options import VerdictOptions
from verity_eq.analysis.permutation import PermutationLimits, Significance, compute_significance
from verity_eq.analysis.sample import Sample, StratifiedDifference

MAX_REMAINING_FRACTION = 0.5  # `rests_on` is set if removing one person leaves at most this part of the difference.
MAX_VECTOR_DISTANCE = 2.0  # Between two means of unit vectors.
# No retest is needed without a person who leaves that much of the z-score of a p-value that far below its threshold.
MIN_REMAINING_Z_FRACTION, DECISIVE_P_FRACTION = 0.95, 0.01
RESOLVING_EXCEEDANCES = 5  # A p-value that rests on at most this many permuted statistics is only an upper bound.

type Row = dict[str, Any]


class Comparison(NamedTuple):
    key: str  # Unique within the family. It seeds the permutations.
    is_primary: bool
    scale: Literal["share", "mean", "vector"]
    build_sample: Callable[[], Sample]  # Called again for a retest, so that one sample at a time is in memory.
    people: pl.DataFrame  # `name`, `needs_review` and `uses` for each row of the sample.
    groups: Mapping[str, np.ndarray]  # Masks of rows. For vectors, each group gets its position on the difference.


@threadpool_limits.wrap(limits=1, user_api="blas")  # On a busy machine, more threads mostly spin.
def run_comparisons(comparisons: Sequence[Comparison], options: VerdictOptions) -> list[Row]:
    """Return one row per comparison, with the columns of `findings` from `first_adjusted_value` on."""
    rate = options.false_discovery_rate
    error_shares = allocate_error_shares(np.array([comparison.is_primary for comparison in comparisons]))
    tests = [_Test(comparison, options.seed, options.permutations) for comparison in comparisons]

    def apply_control() -> tuple[np.ndarray, np.ndarray]:
        """Return the q-values, and the p-value up to which each test is significant, given the others."""
        q_values = compute_q_values(np.array([test.significance.p_value for test in tests]), error_shares)
        discovery_counts = (q_values <= rate).sum() + (q_values > rate)
        return q_values, rate * np.minimum(error_shares * discovery_counts, 1)

    q_values, p_thresholds = apply_control()
    # The cheapest first, as each discovery relaxes the thresholds of the others.
    for index in np.argsort([test.significance.p_value for test in tests] / error_shares, stable=True):
        if q_values[index] > rate and tests[index].refine_p_value(p_thresholds[index]):
            q_values, p_thresholds = apply_control()
    return [
        test.columns
        | {
            "p_value": test.significance.p_value,
            "q_value": q_value,
            "verdict": "differs" if q_value <= rate else "no-difference-found",
            "detectable_difference": test.compute_detectable_difference(p_threshold),
        }
        | (test.check_robustness(p_threshold) if q_value <= rate else {"fragile": False})
        for test, q_value, p_threshold in zip(tests, q_values, p_thresholds, strict=True)
    ]


class _Test:
    def __init__(self, comparison: Comparison, seed: int, max_permutations: int) -> None:
        self._comparison, self._seed, self._max_permutations = comparison, seed, max_permutations
        sample = comparison.build_sample()
        difference = StratifiedDifference(sample)
        self.significance = self._compute_significance(difference, PermutationLimits(max_permutations))
        self._effective_size, self._robust_variance = difference.effective_size, difference.robust_variance
        self._scalar_sample = effects.project_on_difference(sample, difference) if sample.is_multivariate else sample
        self._effect = self._estimate_effect(difference)
        self.columns: Row = self._effect._asdict()
        if sample.is_multivariate:
            for name, mask in comparison.groups.items():
                columns = (f"{name}_value", f"{name}_low", f"{name}_high")
                self.columns.update(zip(columns, effects.estimate_group_mean(self._scalar_sample, mask), strict=True))

    def refine_p_value(self, p_threshold: float) -> bool:
        """Make more permutations if their number may keep the p-value above `p_threshold`. Return whether it did."""
        required_count = math.ceil(2 * RESOLVING_EXCEEDANCES / p_threshold)
        is_upper_bound = self.significance.p_value <= 2 * RESOLVING_EXCEEDANCES / self._max_permutations
        if not is_upper_bound or required_count <= self._max_permutations:
            return False
        self._max_permutations = required_count
        difference = StratifiedDifference(self._comparison.build_sample())
        self.significance = self._compute_significance(difference, PermutationLimits(required_count))
        return True

    def compute_detectable_difference(self, p_threshold: float) -> float:
        if not self._effective_size:
            return self._get_max_difference()
        z_score, standard_error = effects.compute_required_z_score(p_threshold), self._effect.chance_difference
        match self._comparison.scale:
            case "vector":
                relative_square = z_score * self.significance.null_standard_deviation
                distance = math.sqrt(relative_square * self._robust_variance) / self._effective_size
                return min(distance or MAX_VECTOR_DISTANCE, MAX_VECTOR_DISTANCE)
            case "share":
                sample, uses = self._scalar_sample, self._comparison.people["uses"].to_numpy()
                use_count = self._effective_size * uses.sum() / (sample.person_counts @ sample.weights)
                return effects.compute_detectable_share(sample.compute_mean(), standard_error, use_count, z_score)
            case "mean":
                return z_score * standard_error or self._get_max_difference()

    def check_robustness(self, p_threshold: float) -> Row:
        """Retest without each group's most influential person, and without the people who need review."""
        sample, people = self._comparison.build_sample(), self._comparison.people
        difference = StratifiedDifference(self._scalar_sample)
        fractions, z_scores = effects.compute_influence(difference)
        names = people["name"].gather(difference.row_indices)
        row: Row = {"rests_on": names[int(fractions.argmin())] if fractions.min() <= MAX_REMAINING_FRACTION else None}
        masks = (difference.rows.in_first_group, ~difference.rows.in_first_group)
        candidates = {int(np.where(mask, z_scores, np.inf).argmin()) for mask in masks} | {int(fractions.argmin())}
        z_score = abs(float(difference.score)) / math.sqrt(difference.robust_variance)
        if self.significance.p_value <= p_threshold * DECISIVE_P_FRACTION:
            candidates = {index for index in candidates if z_scores[index] < z_score * MIN_REMAINING_Z_FRACTION}
        for index in sorted(candidates, key=lambda index: (z_scores[index], index)):
            removed_counts = np.arange(people.height) == difference.row_indices[index]
            if not self._is_significant(sample.remove_people(removed_counts), p_threshold):
                return row | {"fragile": True, "fragile_reason": "one person", "fragile_person": names[index]}
        removed_counts = sample.person_counts * people["needs_review"].to_numpy()
        if removed_counts.any() and not self._is_significant(sample.remove_people(removed_counts), p_threshold):
            return row | {"fragile": True, "fragile_reason": "needs review"}
        return row | {"fragile": False}

    def _is_significant(self, sample: Sample, p_threshold: float) -> bool:
        difference = StratifiedDifference(sample)
        permutation_count = min(self._max_permutations, math.ceil(4 * RESOLVING_EXCEEDANCES / p_threshold))
        limits = PermutationLimits(permutation_count, sufficient_p_value=p_threshold / 2)
        has_same_sign = sample.is_multivariate or difference.score * self._effect.difference > 0
        return bool(has_same_sign and self._compute_significance(difference, limits).p_value <= p_threshold)

    def _compute_significance(self, difference: StratifiedDifference, limits: PermutationLimits) -> Significance:
        rng = np.random.default_rng([self._seed, zlib.crc32(self._comparison.key.encode())])
        return compute_significance(difference, limits, rng)

    def _estimate_effect(self, difference: StratifiedDifference) -> effects.Effect:
        is_vector = self._comparison.scale == "vector"
        if not difference.effective_size:  # No stratum has both groups, so any difference is possible.
            mean, limit = self._scalar_sample.compute_mean(), self._get_max_difference()
            return effects.Effect(mean, mean, 0, 0 if is_vector else -limit, limit, 0)
        if is_vector:
            effect = effects.estimate_effect(StratifiedDifference(self._scalar_sample), is_share=False)
            return effects.correct_distance_bias(effect, difference)
        return effects.estimate_effect(difference, is_share=self._comparison.scale == "share")

    def _get_max_difference(self) -> float:
        largest_value = float((self._scalar_sample.sums / self._scalar_sample.weights).max())
        return {"share": 1.0, "vector": MAX_VECTOR_DISTANCE, "mean": largest_value}[self._comparison.scale]

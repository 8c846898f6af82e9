"""P-values of the studentized difference between two groups, whose labels are permuted within strata."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from verity_eq.analysis.sample import StratifiedDifference

FIRST_BATCH_SIZE = 128  # Each later batch of permutations is twice as large, up to `MAX_BATCH_ELEMENTS` array elements.
MAX_BATCH_ELEMENTS = 2_000_000
STOPPING_EXCEEDANCES = 30  # Besag and Clifford's sequential rule. The p-value's relative error is then about 20%.
TIE_TOLERANCE = 1e-5  # Absolute tolerance for ties between permuted and observed statistics, which have no unit.
MAX_LYAPUNOV_RATIO = 0.1  # Up to it the normal approximation applies. For a rare yes-or-no value: about 200 cases.
MAX_PERMUTED_CLASSES = 1000  # Distinct combinations of stratum and value.
MAX_PERMUTED_VECTORS, MIN_ASYMPTOTIC_GROUP_SIZE = 1000, 100

type StatisticSampler = Callable[[int], np.ndarray]  # Returns that many statistics from the null distribution.


class PermutationLimits(NamedTuple):
    max_count: int
    sufficient_p_value: float = 1e-6  # An upper bound this low is returned as the p-value, without more permutations.


class Significance(NamedTuple):
    p_value: float
    null_standard_deviation: float = 1.0  # Of the studentized statistic.


def compute_significance(
    difference: StratifiedDifference, limits: PermutationLimits, rng: np.random.Generator
) -> Significance:
    if not difference.robust_variance:
        return Significance(1.0)
    if difference.rows.is_multivariate:
        return _test_vectors(difference, limits, rng)
    return _test_scalars(difference, limits, rng)


def _test_scalars(
    difference: StratifiedDifference, limits: PermutationLimits, rng: np.random.Generator
) -> Significance:
    """Test `score / sqrt(robust_variance)`. For a rare value it is skewed, so each tail is compared on its own."""
    score, variance = float(difference.score), difference.robust_variance
    z_score = score / math.sqrt(variance)
    if _compute_lyapunov_ratio(difference) <= MAX_LYAPUNOV_RATIO:
        terms = difference.coefficients * difference.residuals
        skewness = float(difference.rows.person_counts @ terms**3) / variance**1.5
        # Hall's transformation (1992) removes the skewness of a studentized mean.
        return _get_normal_tails(z_score + skewness * (z_score**2 / 3 + skewness * z_score**3 / 27 + 1 / 6))
    # Skewness inflates the z-score in one tail under the robust variance, and in the other under the permutation
    # variance. With the larger variance, the normal tail is conservative in both.
    upper_bound = _get_normal_tails(score / math.sqrt(max(variance, difference.permutation_variance)))
    class_sizes, class_values, class_strata = _merge_equal_people(difference)
    if upper_bound.p_value <= limits.sufficient_p_value or len(class_sizes) > MAX_PERMUTED_CLASSES:
        return upper_bound
    boundaries = np.flatnonzero(np.diff(class_strata)) + 1
    strata = [
        (index, sizes, values)
        for index, (sizes, values) in enumerate(
            zip(np.split(class_sizes, boundaries), np.split(class_values, boundaries), strict=True)
        )
        if values[:, 2].any()
    ]

    def sample_statistics(count: int) -> np.ndarray:
        # A permutation matters only through the number of people of each class that it puts in the first group.
        totals = np.zeros((3, count, len(difference.sizes)))
        for index, sizes, values in strata:
            first_counts = rng.multivariate_hypergeometric(sizes, int(difference.first_sizes[index]), count)
            totals[:, :, index] = (first_counts @ values).T
        return np.asarray(totals[1].sum(1) / np.sqrt(_compute_robust_variances(difference, totals[0], totals[2])))

    return _sample_sequentially(sample_statistics, z_score, limits, len(class_sizes), two_sided=True)


def _test_vectors(
    difference: StratifiedDifference, limits: PermutationLimits, rng: np.random.Generator
) -> Significance:
    """Test the squared length of `score` over `robust_variance`, whose null mean is about 1."""
    rows, starts = difference.rows, difference.stratum_starts
    observed = float(difference.score @ difference.score) / difference.robust_variance
    person_count, first_size = len(rows.weights), rows.in_first_group.sum()
    if person_count > MAX_PERMUTED_VECTORS and min(first_size, person_count - first_size) >= MIN_ASYMPTOTIC_GROUP_SIZE:
        return _test_chi_square_limit(difference, observed, limits, rng)

    def sample_statistics(count: int) -> np.ndarray:
        labels = np.tile(rows.in_first_group.astype(np.float32), (count, 1))
        for stratum in np.split(labels, starts[1:], axis=1):
            rng.permuted(stratum, axis=1, out=stratum)
        scores = labels @ difference.residuals
        first_weights, first_squares = (
            np.add.reduceat(labels * values, starts, axis=1) for values in (rows.weights, difference.squared_residuals)
        )
        variances = _compute_robust_variances(difference, first_weights, first_squares)
        return np.asarray(np.einsum("ij,ij->i", scores, scores) / variances)

    element_count = person_count + rows.sums.shape[1]
    return _sample_sequentially(sample_statistics, observed, limits, element_count, two_sided=False)


def _test_chi_square_limit(
    difference: StratifiedDifference, observed: float, limits: PermutationLimits, rng: np.random.Generator
) -> Significance:
    """Compare `observed` with the vector statistic's limit: a sum of chi-square variables weighted by eigenvalues."""
    scales = difference.coefficients * np.sqrt(difference.corrections[difference.strata] / difference.robust_variance)
    terms = difference.residuals * scales[:, None].astype(np.float32)
    eigenvalues = np.linalg.eigvalsh(terms.T @ terms)
    # Each person's product with themselves is the same in numerator and denominator, so it adds no variance.
    diagonal = ((difference.variance_terms / difference.robust_variance) ** 2).sum()
    weights = eigenvalues * math.sqrt(max(1 - diagonal / (eigenvalues**2).sum(), 1e-6))
    # Laurent and Massart (2000): the excess over 1 reaches `2 * (norm * x + largest * x**2)` with at most `exp(-x**2)`.
    norm, largest = float(np.linalg.norm(weights)), float(weights.max())
    root = (math.sqrt(norm**2 + 2 * largest * max(observed - 1, 0)) - norm) / (2 * largest)
    if (upper_bound := math.exp(-(root**2))) <= limits.sufficient_p_value:
        return Significance(upper_bound, norm * math.sqrt(2))

    def sample_statistics(count: int) -> np.ndarray:
        return np.asarray(1 + (rng.standard_normal((count, len(weights)), np.float32) ** 2 - 1) @ weights)

    return _sample_sequentially(sample_statistics, observed, limits, len(weights), two_sided=False)


def _sample_sequentially(
    sample_statistics: StatisticSampler,
    observed: float,
    limits: PermutationLimits,
    element_count: int,
    *,
    two_sided: bool,
) -> Significance:
    """Draw until `STOPPING_EXCEEDANCES` or one of `limits`. One draw allocates about `element_count` elements."""
    upper_count = lower_count = completed_count = exceedance_count = 0
    batch_size, standard_deviation, p_value = FIRST_BATCH_SIZE, 0.0, 1.0
    while completed_count < limits.max_count and exceedance_count < STOPPING_EXCEEDANCES:
        batch_size = min(batch_size, limits.max_count - completed_count, max(MAX_BATCH_ELEMENTS // element_count, 32))
        statistics = sample_statistics(batch_size)
        upper_count += int((statistics >= observed - TIE_TOLERANCE).sum())
        lower_count += int((statistics <= observed + TIE_TOLERANCE).sum())
        exceedance_count = min(upper_count, lower_count) if two_sided else upper_count
        standard_deviation += float(statistics.std()) * batch_size
        completed_count += batch_size
        batch_size *= 2
        p_value = (1 + two_sided) * (exceedance_count + 1) / (completed_count + 1)
        if p_value <= limits.sufficient_p_value:
            break
    return Significance(min(p_value, 1.0), standard_deviation / completed_count)


def _compute_robust_variances(
    difference: StratifiedDifference, first_weights: np.ndarray, first_squares: np.ndarray
) -> np.ndarray:
    """Return `robust_variance` for each permutation (row), from the first group's totals in each stratum (column)."""
    shares = first_weights / difference.stratum_weights
    second_squares = difference.sum_by_stratum(difference.squared_residuals) - first_squares
    return np.asarray(((1 - shares) ** 2 * first_squares + shares**2 * second_squares) @ difference.corrections)


def _compute_lyapunov_ratio(difference: StratifiedDifference) -> float:
    """Return the score's standardized third absolute moment: the larger of the observed and the permutation one."""
    shares, cubes = difference.first_sizes / difference.sizes, np.abs(difference.residuals) ** 3
    permuted = difference.sum_by_stratum(cubes) @ (shares * (1 - shares) * (shares**2 + (1 - shares) ** 2))
    observed = difference.rows.person_counts @ (np.abs(difference.coefficients) ** 3 * cubes)
    return float(max(permuted / difference.permutation_variance**1.5, observed / difference.robust_variance**1.5))


def _merge_equal_people(difference: StratifiedDifference) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the size, the weight, residual and squared residual, and the stratum of each class of equal people."""
    rows = difference.rows
    keys = np.array([difference.residuals, rows.weights, difference.strata])
    order = np.lexsort(keys)
    starts = np.flatnonzero(np.diff(keys[:, order], prepend=np.nan).any(0))
    residuals, weights, strata = keys[:, order[starts]]
    sizes = np.add.reduceat(rows.person_counts[order], starts)
    return sizes, np.column_stack([weights, residuals, residuals**2]), strata


def _get_normal_tails(z_score: float) -> Significance:
    return Significance(math.erfc(abs(z_score) / math.sqrt(2)))

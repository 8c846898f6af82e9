"""The size of a stratified difference: adjusted values, intervals, power, and the influence of each person."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from verity_eq.analysis.intervals import compute_t_quantile, compute_wilson_bounds
from verity_eq.analysis.sample import Sample, StratifiedDifference

POWER = 0.8


class Effect(NamedTuple):
    first_adjusted_value: float
    second_adjusted_value: float
    difference: float
    difference_low: float
    difference_high: float
    chance_difference: float


class Influence(NamedTuple):
    """One array element per row of `StratifiedDifference.rows`, with one of that row's people left out."""

    remaining_fractions: np.ndarray  # Of the difference.
    z_scores: np.ndarray  # Approximate, and positive in the direction of the difference.


def project_on_difference(sample: Sample, difference: StratifiedDifference) -> Sample:
    """Replace vectors by their positions along the stratified difference, measured from the pooled mean."""
    axis = difference.score / max(float(np.linalg.norm(difference.score)), 1e-9)
    projected = sample._replace(sums=(sample.sums @ axis).astype(float))
    return projected._replace(sums=projected.sums - sample.weights * projected.compute_mean())


def estimate_effect(difference: StratifiedDifference, *, is_share: bool) -> Effect:
    """Return the effect for scalar values. The interval is Newcombe's combination of those of the adjusted values."""
    rows, size = difference.rows, difference.effective_size
    estimate = float(difference.score) / size
    fitted_residuals = difference.residuals - rows.weights * difference.coefficients * estimate
    squares = difference.corrections[difference.strata] * fitted_residuals**2
    bounds = []
    for mask in (rows.in_first_group, ~rows.in_first_group):
        counts, scales = rows.person_counts * mask, np.abs(difference.coefficients) / size
        value, variance = float(counts @ (scales * rows.sums)), float(counts @ (scales**2 * squares))
        person_count = 1 / float(counts @ (scales * rows.weights) ** 2)  # Kish's effective number.
        bounds.append((value, *_compute_margins(value, variance, person_count, is_share=is_share)))
    (first, first_below, first_above), (second, second_below, second_above) = bounds
    low, high = estimate - math.hypot(first_below, second_above), estimate + math.hypot(first_above, second_below)
    return Effect(first, second, estimate, low, high, math.sqrt(difference.permutation_variance) / size)


def correct_distance_bias(effect: Effect, difference: StratifiedDifference) -> Effect:
    """Adapt the effect along a projection to vectors, whose estimated distance includes the noise of every axis."""
    noise = difference.robust_variance / difference.effective_size**2
    bias = effect.difference - math.sqrt(max(effect.difference**2 - noise, 0))
    chance_difference = math.sqrt(difference.permutation_variance) / difference.effective_size
    return effect._replace(difference_low=max(effect.difference_low - bias, 0), chance_difference=chance_difference)


def estimate_group_mean(sample: Sample, mask: np.ndarray) -> tuple[float, float, float]:
    """Return the mean of the rows in `mask` and its 95% interval, for values that are not shares."""
    mean, counts = sample.compute_mean(mask), sample.person_counts * mask
    total = counts @ sample.weights
    variance = counts @ (sample.sums - sample.weights * mean) ** 2 / total**2
    below, above = _compute_margins(mean, variance, total**2 / (counts @ sample.weights**2), is_share=False)
    return mean, mean - below, mean + above


def compute_required_z_score(p_threshold: float) -> float:
    """Return the true z-score at which a two-sided test reaches `p_threshold` with probability `POWER`."""
    return NormalDist().inv_cdf(1 - p_threshold / 2) + NormalDist().inv_cdf(POWER)


def compute_detectable_share(pooled_share: float, standard_error: float, use_count: float, z_score: float) -> float:
    """Return the detectable difference of shares. The variance is at least that of `use_count` independent uses.

    The arcsine transform stabilizes a share's variance, so the power for a rare value is not overstated.
    """
    share = max(min(pooled_share, 1 - pooled_share), 0)
    variance = max(1 / use_count, standard_error**2 / max(share * (1 - share), 1e-9))
    angle_difference = z_score * math.sqrt(variance) / 2
    lower_angle = max(math.asin(math.sqrt(share)) - angle_difference / 2, 0)
    return math.sin(min(lower_angle + angle_difference, math.pi / 2)) ** 2 - math.sin(lower_angle) ** 2


def compute_influence(difference: StratifiedDifference) -> Influence:
    rows, score = difference.rows, float(difference.score)
    weights, shares = (values[difference.strata] for values in (difference.stratum_weights, difference.first_shares))
    reduced_weights = weights - rows.weights
    reduced_shares = (weights * shares - rows.weights * rows.in_first_group) / reduced_weights
    scores = score - difference.residuals * (rows.in_first_group - reduced_shares)
    sizes = difference.effective_size - weights * shares * (1 - shares)
    sizes += reduced_weights * reduced_shares * (1 - reduced_shares)
    variances = np.maximum(difference.robust_variance - difference.variance_terms, 1e-12)
    fractions = scores / np.maximum(sizes, 1e-6) * difference.effective_size / score
    return Influence(fractions, scores * np.sign(score) / np.sqrt(variances))


def _compute_margins(value: float, variance: float, person_count: float, *, is_share: bool) -> tuple[float, float]:
    """Return the distances from `value` to the lower and the upper end of its 95% interval."""
    quantile = compute_t_quantile(person_count)
    if not is_share:
        return quantile * math.sqrt(variance), quantile * math.sqrt(variance)
    share_variance = value * (1 - value)
    sample_size = share_variance / variance if share_variance > 1e-12 and variance > 1e-15 else person_count
    low, high = compute_wilson_bounds(min(max(value, 0), 1), sample_size, quantile)
    return max(value - low, 0), max(high - value, 0)

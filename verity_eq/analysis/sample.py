"""Two groups of people in strata, and the stratified difference between them. Nothing here refers to gender."""

from functools import cached_property
from typing import NamedTuple, Self

import numpy as np


class Sample(NamedTuple):
    """One array element per row, sorted by stratum. A row stands for `person_counts` people who are alike.

    A group's value is the total of its `sums` over the total of its `weights`.
    """

    in_first_group: np.ndarray
    strata: np.ndarray
    person_counts: np.ndarray
    weights: np.ndarray  # Per person.
    sums: np.ndarray  # Per person: a scalar, or a vector if `person_counts` is at most 1.

    @property
    def is_multivariate(self) -> bool:
        return self.sums.ndim > 1

    def remove_people(self, removed_counts: np.ndarray) -> Self:
        return self._replace(person_counts=self.person_counts - removed_counts)

    def compute_mean(self, mask: np.ndarray | bool = True) -> float:
        counts = self.person_counts * mask
        return float(counts @ self.sums / (counts @ self.weights))


class StratifiedDifference:
    """Mantel and Haenszel's weighted mean of the strata's differences, with its variances.

    The arrays cover only `row_indices` of the sample: the rows of the strata that have both groups.
    """

    def __init__(self, sample: Sample) -> None:
        first_sizes, second_sizes = (
            np.bincount(sample.strata, sample.person_counts * mask)
            for mask in (sample.in_first_group, ~sample.in_first_group)
        )
        is_mixed = (first_sizes > 0) & (second_sizes > 0)
        self.row_indices = np.flatnonzero(is_mixed[sample.strata] & (sample.person_counts > 0))
        self.rows = rows = Sample(*(array[self.row_indices] for array in sample))
        self.strata = (np.cumsum(is_mixed) - 1)[rows.strata]  # Renumbered without gaps.
        self.stratum_starts = np.flatnonzero(np.diff(self.strata, prepend=-1))
        self.first_sizes, self.sizes = first_sizes[is_mixed], (first_sizes + second_sizes)[is_mixed]
        self.stratum_weights = self.sum_by_stratum(rows.weights)
        self.first_shares = self.sum_by_stratum(rows.weights * rows.in_first_group) / self.stratum_weights
        self.effective_size = float(self.stratum_weights @ (self.first_shares * (1 - self.first_shares)))
        self.coefficients = rows.in_first_group - self.first_shares[self.strata]
        self.corrections = self.sizes / (self.sizes - 1)  # Bessel's, for the estimate of each stratum's mean.

    def sum_by_stratum(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.strata, self.rows.person_counts * values)

    @cached_property
    def residuals(self) -> np.ndarray:
        """Each person's sum, less the sum that the stratum's mean predicts."""
        sums, weights = self.rows.sums, self.rows.weights
        if not self.rows.is_multivariate:
            residuals = sums - weights * (self.sum_by_stratum(sums) / self.stratum_weights)[self.strata]
            return np.where(np.abs(residuals) > 1e-10, residuals, 0)  # A constant stratum has no variance.
        residuals, boundaries = sums.copy(), self.stratum_starts[1:]
        for stratum, stratum_weights in zip(
            np.split(residuals, boundaries), np.split(weights, boundaries), strict=True
        ):
            stratum -= np.outer(stratum_weights, stratum.sum(0, dtype=float) / max(stratum_weights.sum(), 1))
        return residuals

    @cached_property
    def squared_residuals(self) -> np.ndarray:
        if not self.rows.is_multivariate:
            return self.residuals**2
        squares = np.einsum("ij,ij->i", self.residuals, self.residuals).astype(float)
        return np.where(squares > 1e-8, squares, 0)  # The rounding error of 32-bit vectors.

    @cached_property
    def score(self) -> np.ndarray:
        """The first group's summed residuals, which is the difference times `effective_size`."""
        return np.asarray(
            (self.rows.person_counts * self.rows.in_first_group).astype(self.residuals.dtype) @ self.residuals
        )

    @cached_property
    def variance_terms(self) -> np.ndarray:
        """Each person's term of `robust_variance`."""
        return np.asarray(self.corrections[self.strata] * self.coefficients**2 * self.squared_residuals)

    @cached_property
    def robust_variance(self) -> float:
        """The sandwich estimate of the variance of `score`. It allows the groups to have unequal variances."""
        return float(self.rows.person_counts @ self.variance_terms)

    @cached_property
    def permutation_variance(self) -> float:
        """The exact variance of `score` over all permutations of the groups within strata."""
        shares = self.first_sizes / self.sizes
        return float(self.sum_by_stratum(self.squared_residuals) @ (shares * (1 - shares) * self.corrections))

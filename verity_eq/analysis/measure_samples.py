"""The sample of each tested measure, for any two groups of people."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Literal, NamedTuple

import numpy as np
import polars as pl

from verity_eq.analysis.comparisons import Comparison
from verity_eq.analysis.measures import QUOTE_LENGTH_MEASURE
from verity_eq.analysis.sample import Sample

MIN_MATCHING_PEOPLE = 5  # A rarer value has almost no power, and its test would raise the other tests' q-values.
VOCABULARY_MEASURE, THEME_MEASURE_PREFIX = "vocabulary", "theme:"


class Contrast(NamedTuple):
    in_first_group: pl.Expr
    stratum_columns: Sequence[str]  # The rows of a sample must be sorted by them.

    def create_sample(self, people: pl.DataFrame, weights: np.ndarray, sums: np.ndarray) -> Sample:
        return Sample(
            in_first_group=people.select(self.in_first_group).to_series().to_numpy(),
            strata=people.select(pl.struct(self.stratum_columns).rle_id()).to_series().to_numpy().astype(int),
            person_counts=people["people"].to_numpy().astype(int),
            weights=weights,
            sums=sums,
        )


class MeasureSample(NamedTuple):
    measure: str
    people: pl.DataFrame  # One row per row of the sample.
    build_sample: Callable[[], Sample]

    def create_comparison(self, key: str, is_primary: bool, groups: Mapping[str, np.ndarray]) -> Comparison:
        scales: dict[str, Literal["mean", "vector"]] = {VOCABULARY_MEASURE: "vector", QUOTE_LENGTH_MEASURE: "mean"}
        return Comparison(key, is_primary, scales.get(self.measure, "share"), self.build_sample, self.people, groups)


def create_measure_sample(measure: str, people: pl.DataFrame, contrast: Contrast) -> MeasureSample | None:
    """Each row of `people` stands for `people` who have its `value`. Return None if nearly all have 0, or 1."""
    sample = contrast.create_sample(people, np.ones(people.height), people["value"].to_numpy())
    if min(sample.person_counts @ (sample.sums != bound) for bound in (0, 1)) < MIN_MATCHING_PEOPLE:
        return None
    return MeasureSample(measure, people, partial(Sample, *sample))


def list_adjective_samples(uses: pl.DataFrame, vectors: np.ndarray, contrast: Contrast) -> Iterator[MeasureSample]:
    """`uses` is sorted by stratum and then by person. Its `word_index` refers to `vectors`."""
    person_starts = uses["person_key"].is_first_distinct().arg_true().to_numpy().astype(int)
    use_counts = np.diff(person_starts, append=uses.height).astype(float)
    people = uses[person_starts].with_columns(people=1, uses=use_counts)
    sample = contrast.create_sample(people, use_counts, use_counts)

    def build_vector_sample() -> Sample:
        # One person at a time, so that a large cell never allocates a vector for each use.
        word_indices = np.split(uses["word_index"].to_numpy(), person_starts[1:])
        return sample._replace(sums=np.array([vectors[indices].sum(0) for indices in word_indices]))

    yield MeasureSample(VOCABULARY_MEASURE, people, build_vector_sample)
    for theme in uses["theme"].drop_nulls().unique().sort():
        theme_counts = np.add.reduceat(uses["theme"].eq_missing(theme).to_numpy(), person_starts, dtype=float)
        if np.count_nonzero(theme_counts) >= MIN_MATCHING_PEOPLE:
            yield MeasureSample(THEME_MEASURE_PREFIX + theme, people, partial(sample._replace, sums=theme_counts))


def center_and_normalize(vectors: np.ndarray) -> np.ndarray:
    centered = vectors - vectors.mean(0)
    return centered / np.maximum(np.linalg.norm(centered, axis=1, keepdims=True), 1e-9)

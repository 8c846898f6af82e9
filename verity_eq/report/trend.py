"""The data points of the report's trend chart."""

import polars as pl

from verity_eq.analysis.dataset import AnalysisDataset
from verity_eq.analysis.presence import compute_presence_by_step
from verity_eq.schema.constants import ALL, BINARY_GENDERS
from verity_eq.schema.reading import SENTIMENTS

MIN_POINT_LIMIT, MAX_POINT_LIMIT = 12, 48
MIN_PAGES_PER_POINT = 8


def choose_step_months(pages: pl.DataFrame) -> pl.DataFrame:
    """Return `step_months` for each domain with dated pages: the smallest of 1, 3 and 12 within its point limit."""
    point_limit = (pl.len() // MIN_PAGES_PER_POINT).clip(MIN_POINT_LIMIT, MAX_POINT_LIMIT)
    step_months = pl.lit(12)
    for month_count in (3, 1):
        point_count = pl.col("published").dt.truncate(f"{month_count}mo").n_unique()
        step_months = pl.when(point_count <= point_limit).then(month_count).otherwise(step_months)
    return pages.drop_nulls("published").group_by("domain").agg(step_months=step_months)


def build_trend(presence: pl.DataFrame, dataset: AnalysisDataset, steps: pl.DataFrame) -> pl.DataFrame:
    """Return the shares without `unknown` at each domain's step, where `month` is the first month of the step.

    Monthly points are rows of `presence`. Longer steps are computed from `dataset`, because distinct people and
    intervals cannot be summed over months. A domain with a single point gets no rows.
    """
    step_months = pl.col("step_months")
    shares = presence.filter(pl.col("month") != ALL).join(steps.filter(step_months == 1), on="domain", how="semi")
    if (coarse_steps := steps.filter(step_months > 1)).height:
        coarse_shares = compute_presence_by_step(dataset, coarse_steps)
        shares = pl.concat([shares, coarse_shares.select(shares.columns)], how="vertical_relaxed")
    is_sentiment = pl.col("measure").is_in(SENTIMENTS)
    return shares.filter(
        pl.col("month").n_unique().over("domain") > 1,
        pl.col("gender").is_in(BINARY_GENDERS) | ((pl.col("gender") == "nonbinary") & (pl.col("count") > 0)),
        is_sentiment | (pl.col("known_total") > 0),
    ).select(
        *("domain", "vertical", "month", "measure", "gender", "count"),
        *(pl.coalesce(f"known_{column}", column).alias(column) for column in ("total", "low", "high")),
    )

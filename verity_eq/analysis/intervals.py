"""Shares and means with 95% confidence intervals that account for clustering by person."""

from collections.abc import Sequence

import polars as pl

Z_95 = 1.959964
CORRELATION_PRIOR_PEOPLE = 5
_FIXED_POINT_SCALE = 2.0**100
_MEAN_FIXED_POINT_SCALE = 2.0**64  # Leaves room for squared numbers of words.


def compute_t_quantile[Number: (float, pl.Expr)](cluster_count: Number) -> Number:
    """Approximate Student's 97.5% quantile, which allows for the noise of a variance from few clusters."""
    return Z_95 + (Z_95**3 + Z_95) / (4 * cluster_count)


def compute_wilson_bounds[Number: (float, pl.Expr)](
    share: Number, sample_size: Number, quantile: Number
) -> tuple[Number, Number]:
    prior_fraction = quantile**2 / sample_size
    center = (share + prior_fraction / 2) / (1 + prior_fraction)
    half_width = (prior_fraction * share * (1 - share) + prior_fraction**2 / 4) ** 0.5 / (1 + prior_fraction)
    return center - half_width, center + half_width


def compute_means(rows: pl.DataFrame, group_key: Sequence[str], *, is_share: pl.Expr) -> pl.DataFrame:
    """Return each group's mean over people, and its interval. A row represents `people` who each have `value`.

    Shares get Wilson's interval on the sample size that their variance implies. Other values are positive and skewed,
    so their interval is symmetric in the logarithm.
    """
    value, people, variance = pl.col("value"), pl.col("people"), pl.col("variance")

    def compute_mean(values: pl.Expr) -> pl.Expr:
        scaled_sum = ((values * _MEAN_FIXED_POINT_SCALE).cast(pl.Int128) * people).sum()  # Independent of row order.
        return scaled_sum.cast(pl.Float64) / _MEAN_FIXED_POINT_SCALE / people.sum()

    groups = (
        rows.with_columns(deviation=value - compute_mean(value).over(group_key))
        .group_by(group_key)
        .agg(
            people.sum(),
            compute_mean(value),
            matching_people=people.filter(value > 0).sum(),
            variance=compute_mean(pl.col("deviation") ** 2) / people.sum(),
        )
    )
    quantile = compute_t_quantile(people)
    sample_size = pl.when(variance > 1e-15).then(value * (1 - value) / variance).otherwise(people)
    low, high = compute_wilson_bounds(value, sample_size, quantile)
    factor = pl.when(people > 1, value > 0).then((quantile * (variance * people / (people - 1)).sqrt() / value).exp())
    return groups.with_columns(
        low=pl.when(is_share).then(pl.min_horizontal(low, value).clip(0)).otherwise(value / factor),
        high=pl.when(is_share).then(pl.max_horizontal(high, value).clip(0, 1)).otherwise(value * factor),
    )


def compute_clustered_shares(
    people: pl.DataFrame, group_key: Sequence[str], *, all_or_nothing: bool = False
) -> pl.DataFrame:
    """Return each group's share and interval. A row represents `weight` people who each have `count` of `total`.

    The interval is Wilson's, on Korn and Graubard's effective sample size. The variance is the jackknife estimate,
    which remains valid when one person contributes much of the total. `all_or_nothing` declares that each `count`
    is either 0 or `total`.
    """
    count, total, share = pl.col("count"), pl.col("total"), pl.col("share")
    cluster_count = pl.col("cluster_count")

    squared_deviation = _compute_jackknife_deviation(count, total, group_key) ** 2
    groups = (
        people.lazy()
        .filter(total > 0)
        .with_columns(pl.col("count", "total", "weight").cast(pl.Int64))
        .with_columns(scaled_squared_deviation=_convert_to_fixed_point(squared_deviation))
        .group_by(group_key)
        .agg(
            _sum_weighted(count),
            _sum_weighted(total),
            _sum_weighted(pl.col("scaled_squared_deviation")),
            people=_sum_weighted(count > 0),
            cluster_count=pl.col("weight").sum(),
            squared_totals=_sum_weighted(total**2),
        )
        .with_columns(share=count / total, effective_cluster_count=total**2 / pl.col("squared_totals"))
    )
    squared_deviations = pl.col("scaled_squared_deviation").cast(pl.Float64) / _FIXED_POINT_SCALE
    variance = squared_deviations * (cluster_count - 1) / cluster_count
    effective_size = (
        pl.when(cluster_count == 1)
        .then(1)
        .when(variance > 1e-15)
        .then(pl.min_horizontal(total, share * (1 - share) / variance))
        .otherwise("effective_cluster_count" if all_or_nothing else "total")
    )
    low, high = compute_wilson_bounds(share, effective_size, compute_t_quantile(pl.col("effective_cluster_count")))
    return groups.select(
        *group_key, count, total, "people", share, low=low.clip(0, share), high=high.clip(share, 1)
    ).collect()


def compute_share_changes(people: pl.DataFrame, shares: pl.DataFrame, group_key: Sequence[str]) -> pl.DataFrame:
    """Return each group's `change` from the previous to the current share, with `change_low` and `change_high`.

    `people` has `weight`, and `count` and `total` under the prefixes `current_` and `previous_`. `shares` has each
    group's `share`, `low` and `high` under both. The two intervals are combined by Newcombe's method for paired
    proportions, with the jackknife correlation that people in both periods cause.
    """
    current, previous = (
        _compute_jackknife_deviation(pl.col(f"{prefix}_count"), pl.col(f"{prefix}_total"), group_key)
        for prefix in ("current", "previous")
    )
    products = {"covariance": current * previous, "current_variance": current**2, "previous_variance": previous**2}
    moments = (
        people.with_columns(_convert_to_fixed_point(product).alias(name) for name, product in products.items())
        .group_by(group_key)
        .agg(
            *(_sum_weighted(pl.col(name)).cast(pl.Float64) for name in products),
            shared_count=_sum_weighted((pl.col("current_total") > 0) & (pl.col("previous_total") > 0)),
        )
    )
    # A few shared people can show a correlation of 1 by chance, which would leave the interval no width.
    shrinkage = pl.col("shared_count") / (pl.col("shared_count") + CORRELATION_PRIOR_PEOPLE)
    correlation = pl.col("covariance") / (pl.col("current_variance") * pl.col("previous_variance")).sqrt()
    correlation = correlation.fill_nan(0) * shrinkage

    def combine_margins(current_bound: str, previous_bound: str) -> pl.Expr:
        first = (pl.col(f"current_{current_bound}") - pl.col("current_share")).abs()
        second = (pl.col(f"previous_{previous_bound}") - pl.col("previous_share")).abs()
        return (first**2 + second**2 - 2 * correlation * first * second).sqrt()

    change = pl.col("current_share") - pl.col("previous_share")
    return shares.join(moments, on=group_key).select(
        *group_key,
        change=change,
        change_low=change - combine_margins("low", "high"),
        change_high=change + combine_margins("high", "low"),
    )


def _compute_jackknife_deviation(count: pl.Expr, total: pl.Expr, group_key: Sequence[str]) -> pl.Expr:
    """Return the change in the group's share when one person is left out, or 0 in a group of one."""
    group_count, group_total = _sum_weighted(count).over(group_key), _sum_weighted(total).over(group_key)
    deviation = (count - total * group_count / group_total) / (group_total - total)
    return pl.when(group_total > total).then(deviation).otherwise(0)


def _convert_to_fixed_point(value: pl.Expr) -> pl.Expr:
    """A floating-point sum depends on row order. An integer sum gives equal input an equal data version."""
    return (value * _FIXED_POINT_SCALE).cast(pl.Int128)


def _sum_weighted(value: pl.Expr) -> pl.Expr:
    return (value * pl.col("weight")).sum()

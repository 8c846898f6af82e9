"""The women's share of the scorecard's measures in groups of pages: desks, verticals and authors."""

import polars as pl

from verity_eq.report.excerpts import truncate_text
from verity_eq.schema.presence_tables import SCORECARD_MEASURES

MAX_GROUPS = 200


def select_group_shares(presence: pl.DataFrame, key: str, name: str | None = None) -> pl.DataFrame:
    """Return the shares without `unknown` of the `MAX_GROUPS` values of `key` with most pages, and `group_count`."""
    rank = pl.struct(-pl.col("page_count").cast(pl.Int64), key).rank("dense").over("domain")
    return (
        presence.filter(pl.col("measure").is_in(SCORECARD_MEASURES), pl.col("known_total") > 0, gender="female")
        .select(
            "domain",
            rank.alias("rank"),
            truncate_text(pl.col(name or key)).alias("name"),
            "page_count",
            "measure",
            "count",
            pl.col("^known_.*$").name.replace("known_", ""),
            group_count=rank.max().over("domain"),
        )
        .filter(pl.col("rank") <= MAX_GROUPS)
        .sort("rank", "measure")
    )


def select_organization_shares(presence: pl.DataFrame) -> pl.DataFrame:
    """Return each organization's number of sources, and the women's share without `unknown`."""
    return (
        presence.filter(gender="female")
        .select(
            "domain",
            "rank",
            truncate_text(pl.col("organization")).alias("name"),
            pl.col("total").alias("source_count"),
            "person_count",
            "count",
            pl.col("^known_.*$").name.replace("known_", ""),
        )
        .sort("rank")
    )

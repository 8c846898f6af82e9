"""Descriptive statistics, which get no verdict: theme shares, distinctive words and descriptors."""

import polars as pl

from verity_eq.analysis.grouping import add_roll_up_rows, count_uses_and_people, filter_binary_genders
from verity_eq.analysis.intervals import compute_clustered_shares
from verity_eq.analysis.similarity import TOP_WORD_COUNT
from verity_eq.schema.constants import CELL

PRIOR_USES = 100  # The weight of the Dirichlet prior, in uses.
MIN_DISTINCTIVE_USES = 2  # For the gender that a word is distinctive of.
MAX_DESCRIPTOR_ADJECTIVES = 10


def compute_theme_shares(uses: pl.DataFrame) -> pl.DataFrame:
    uses = add_roll_up_rows(uses.select(*CELL, "gender", "person_key", "theme"), "vertical", "sentiment")
    person = (*CELL, "gender", "person_key")
    theme_counts = uses.drop_nulls("theme").group_by(*person, "theme").len("count")
    people = (
        uses.group_by(person)
        .len("total")
        .join(theme_counts.select(*CELL, "theme").unique(), on=CELL)
        .join(theme_counts, on=[*person, "theme"], how="left")
        .select(*CELL, "gender", "theme", "total", pl.col("count").fill_null(0), weight=1)
    )
    return compute_clustered_shares(people, (*CELL, "gender", "theme")).rename({"count": "uses"})


def compute_distinctive_words(uses: pl.DataFrame) -> pl.DataFrame:
    """Rank words by Monroe, Colaresi and Quinn's log-odds ratio with an informative Dirichlet prior."""
    female, male = pl.col("female_uses"), pl.col("male_uses")
    female_total, male_total = pl.col("female_total"), pl.col("male_total")
    prior = PRIOR_USES * (female + male) / (female_total + male_total)

    def compute_log_odds(count: pl.Expr, total: pl.Expr) -> pl.Expr:
        return ((count + prior) / (total + PRIOR_USES - count - prior)).log()

    log_ratio = compute_log_odds(female, female_total) - compute_log_odds(male, male_total)
    z_score = pl.col("z_score")
    uses = filter_binary_genders(uses).select(*CELL, "gender", "person_key", "adjective")
    return (
        add_roll_up_rows(uses, "vertical", "sentiment")
        .group_by(*CELL, "adjective")
        .agg(*count_uses_and_people("female"), *count_uses_and_people("male"))
        # The totals are columns, so that the filters below cannot change them.
        .with_columns(female_total=female.cast(int).sum().over(CELL), male_total=male.cast(int).sum().over(CELL))
        .filter(female_total > 0, male_total > 0, pl.len().over(CELL) > 1)
        .with_columns(log_odds=log_ratio, z_score=log_ratio / (1 / (female + prior) + 1 / (male + prior)).sqrt())
        .with_columns(gender=pl.when(z_score > 0).then(pl.lit("female")).otherwise(pl.lit("male")))
        .filter(pl.when(z_score > 0).then(female).otherwise(male) >= MIN_DISTINCTIVE_USES)
        # The prior is biased toward the smaller group, so the unsmoothed shares must differ in the same direction.
        .filter(z_score * (female * male_total - male * female_total) > 0)
        .drop("female_total", "male_total")
        .sort(*CELL, "gender", -z_score.abs().round(9), "adjective")
        .with_columns(rank=pl.int_range(1, pl.len() + 1).over(*CELL, "gender"))
        .filter(pl.col("rank") <= TOP_WORD_COUNT)
    )


def compute_descriptor_summary(descriptors: pl.DataFrame, people: pl.DataFrame, uses: pl.DataFrame) -> pl.DataFrame:
    partition, person = ["domain", "vertical"], ["page_id", "person_id"]
    key = [*partition, "descriptor", "kind"]
    descriptors = add_roll_up_rows(descriptors, "vertical")
    person_count = pl.col("person_key").n_unique()
    totals = add_roll_up_rows(people, "vertical").group_by(partition).agg(total=person_count)
    adjectives = (
        descriptors.select(*key, *person)
        .unique()
        .join(uses.select(*person, "adjective"), on=person)
        .group_by(*key, "adjective")
        .len()
        .sort("len", "adjective", descending=[True, False])
        .group_by(key)
        .agg(pl.col("adjective", "len").head(MAX_DESCRIPTOR_ADJECTIVES))
        .rename({"adjective": "adjectives", "len": "adjective_uses"})
    )
    return (
        descriptors.group_by(key)
        .agg(uses=pl.len(), people=person_count)
        .join(totals, on=partition)
        .join(adjectives, on=key, how="left")
        .with_columns(pl.col("adjectives", "adjective_uses").fill_null([]), share=pl.col("people") / pl.col("total"))
    )

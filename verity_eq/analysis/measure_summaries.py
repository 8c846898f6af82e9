"""Descriptive statistics of the measures of people: their values, sources by occupation, and distinctive terms."""

import polars as pl

from verity_eq.analysis.dataset import AnalysisDataset
from verity_eq.analysis.intervals import Z_95, compute_clustered_shares, compute_means, compute_wilson_bounds
from verity_eq.analysis.measures import NOUN_MEASURE, QUOTE_LENGTH_MEASURE
from verity_eq.analysis.similarity import TOP_WORD_COUNT
from verity_eq.schema.constants import BINARY_GENDERS

MIN_DISTINCTIVE_PEOPLE = 3  # Of the gender that a term leans to.
UNSTATED_OCCUPATION = "unstated"

_WOMEN_AND_MEN = """
    SELECT domain, vertical, page_id, person_id, person_key, gender = 'female' AS is_female
    FROM people WHERE NOT credit AND gender IN ('female', 'male') AND {scope}
"""
_SOURCE_COUNTS = f"""
    WITH page_people AS ({_WOMEN_AND_MEN}), page_groups AS (
        SELECT page_id, person_id, arg_min(occupation_group, start_char) AS page_group FROM person_attributes
        WHERE counted AND kind = 'occupation' AND occupation_group IS NOT NULL AND {{scope}} GROUP BY ALL
    ), usual_groups AS (
        SELECT domain, person_key, arg_min(page_group, (-page_count, page_group)) AS usual_group FROM (
            SELECT domain, person_key, page_group, count(*) AS page_count
            FROM page_people JOIN page_groups USING (page_id, person_id) GROUP BY ALL
        ) GROUP BY ALL
    ), person_sources AS (
        SELECT domain, coalesce(vertical, 'all') AS vertical, person_key, is_female, count(*) AS total,
            coalesce(page_group, usual_group, '{UNSTATED_OCCUPATION}') AS occupation_group
        FROM page_people SEMI JOIN (FROM quotes WHERE {{scope}}) USING (page_id, person_id)
        LEFT JOIN page_groups USING (page_id, person_id)
        LEFT JOIN usual_groups USING (domain, person_key)
        GROUP BY domain, person_key, is_female, occupation_group, ROLLUP (vertical)
    )
    SELECT domain, vertical, occupation_group, if(is_female, total, 0) AS count, total, count(*) AS weight
    FROM person_sources GROUP BY ALL
"""
# One row per counted verb and descriptive noun, with its `kind` and `term`.
TERM_SPANS_SQL = f"""
    SELECT domain, vertical, page_id, person_id, sentence_id, start_char, end_char, verb AS term,
        if(speech AND role = 'agent', 'speech_verb', role || '_verb') AS kind
    FROM person_verbs WHERE counted AND {{scope}}
    UNION ALL
    SELECT domain, vertical, page_id, person_id, sentence_id, start_char, end_char, value, 'noun'
    FROM person_attributes WHERE counted AND kind = '{NOUN_MEASURE}' AND {{scope}}
"""
# Cochran, Mantel and Haenszel's z-score. The strata are the people with a similar number of distinct terms, since
# nearly every term is said of a much-covered person. Decimal sums do not depend on row order.
_DISTINCTIVE_TERMS = f"""
    WITH person_terms AS MATERIALIZED (
        SELECT domain, coalesce(vertical, 'all') AS vertical, kind, person_key, is_female, term
        FROM (SELECT page_id, person_id, kind, term FROM ({TERM_SPANS_SQL}))
        JOIN ({_WOMEN_AND_MEN}) USING (page_id, person_id)
        GROUP BY domain, kind, person_key, is_female, term, ROLLUP (vertical)
    ), person_strata AS MATERIALIZED (
        SELECT domain, vertical, kind, person_key, is_female, floor(2 * log2(count(*))) AS stratum
        FROM person_terms GROUP BY domain, vertical, kind, person_key, is_female
    ), strata AS (
        SELECT domain, vertical, kind, stratum, count(*)::DOUBLE AS size, avg(is_female::INTEGER) AS female_fraction
        FROM person_strata GROUP BY ALL
    ), totals AS (
        SELECT domain, vertical, kind, count_if(is_female)::INTEGER AS female_total,
            count_if(NOT is_female)::INTEGER AS male_total
        FROM person_strata GROUP BY ALL
    ), terms AS (
        SELECT domain, vertical, kind, term, sum(women)::INTEGER AS female_people,
            sum(people - women)::INTEGER AS male_people,
            sum((women - people * female_fraction)::DECIMAL(18, 9))::DOUBLE AS excess,
            sum((female_fraction * (1 - female_fraction) * people * (size - people) / greatest(size - 1, 1))
                ::DECIMAL(18, 9))::DOUBLE AS variance
        FROM (
            SELECT domain, vertical, kind, stratum, term, count(*) AS people, count_if(is_female) AS women
            FROM person_terms JOIN person_strata USING (domain, vertical, kind, person_key, is_female) GROUP BY ALL
        ) JOIN strata USING (domain, vertical, kind, stratum) GROUP BY ALL
    )
    SELECT *, excess / sqrt(variance) AS z_score, if(excess > 0, 'female', 'male') AS gender,
        female_people / female_total AS female_share, male_people / male_total AS male_share,
        row_number() OVER (PARTITION BY domain, vertical, kind, excess > 0 ORDER BY excess ** 2 / variance DESC, term)
            AS rank
    FROM terms JOIN totals USING (domain, vertical, kind)
    WHERE variance > 0 AND if(excess > 0, female_people, male_people) >= {MIN_DISTINCTIVE_PEOPLE}
        AND excess * (female_people / female_total - male_people / male_total) > 0
    QUALIFY rank <= {TOP_WORD_COUNT}
"""


def compute_measure_summary(samples: pl.DataFrame) -> pl.DataFrame:
    """Return the rows of `measure_summary` from those of `measure_samples`."""
    group_key = ("domain", "vertical", "measure", "gender")
    return compute_means(samples, group_key, is_share=pl.col("measure") != QUOTE_LENGTH_MEASURE)


def compute_occupation_sources(dataset: AnalysisDataset) -> pl.DataFrame:
    counts, group_key = dataset.run_query(_SOURCE_COUNTS), ("domain", "vertical", "occupation_group")
    men = counts.group_by(group_key).agg(male_people=pl.col("weight").filter(pl.col("count") == 0).sum())
    return (
        compute_clustered_shares(counts, group_key, all_or_nothing=True)
        .join(men, on=group_key)
        .with_columns(female_sources="count", male_sources=pl.col("total") - pl.col("count"), female_people="people")
    )


def compute_distinctive_terms(dataset: AnalysisDataset) -> pl.DataFrame:
    terms = dataset.run_query(_DISTINCTIVE_TERMS)
    for gender in BINARY_GENDERS:
        share = pl.col(f"{gender}_share")
        low, high = compute_wilson_bounds(share, pl.col(f"{gender}_total"), pl.lit(Z_95))
        terms = terms.with_columns(
            low.clip(0, share).alias(f"{gender}_low"), high.clip(share, 1).alias(f"{gender}_high")
        )
    return terms

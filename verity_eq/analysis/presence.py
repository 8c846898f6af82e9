"""Shares of who is named and quoted, for any grouping of pages. DuckDB counts; no row per page or person leaves it."""

from collections.abc import Mapping, Sequence

import polars as pl

from verity_eq.analysis.dataset import AnalysisDataset
from verity_eq.analysis.intervals import compute_clustered_shares
from verity_eq.schema.constants import ALL, GENDERS
from verity_eq.schema.presence_tables import COUNT_MEASURES
from verity_eq.schema.reading import SENTIMENTS
from verity_eq.schema.run_tables import IS_ANNOTATED_SQL

# One row per person on a page of `page_groups`, with a column for each measure but `people`.
_PAGE_COUNTS_SQL = """
    SELECT page_id, person_key, gender, coalesce(COLUMNS(mention_counts.* EXCLUDE (page_id, person_id)), 0),
        coalesce(COLUMNS(quote_counts.* EXCLUDE (page_id, person_id)), 0),
        coalesce(COLUMNS(sentiment_counts.* EXCLUDE (page_id, person_id)), 0)
    FROM (FROM people SEMI JOIN page_groups USING (page_id) WHERE NOT credit)
    LEFT JOIN (
        SELECT page_id, person_id, count(*) AS mentions, count(*) FILTER (in_headline) AS "headline mentions",
            count(*) FILTER (in_headline AND kind = 'name') AS "headline names"
        FROM person_mentions SEMI JOIN page_groups USING (page_id) GROUP BY ALL
    ) AS mention_counts USING (page_id, person_id)
    LEFT JOIN (
        SELECT page_id, person_id, count(*) AS quotes, count(*) FILTER (kind = 'direct') AS "direct quotes"
        FROM quotes SEMI JOIN page_groups USING (page_id) GROUP BY ALL
    ) AS quote_counts USING (page_id, person_id)
    LEFT JOIN (
        SELECT page_id, person_id, count(*) FILTER (sentiment = 'negative') AS negative,
            count(*) FILTER (sentiment = 'neutral') AS neutral, count(*) FILTER (sentiment = 'positive') AS positive
        FROM sentiments SEMI JOIN page_groups USING (page_id) GROUP BY ALL
    ) AS sentiment_counts USING (page_id, person_id)
"""
# Two people of a page can have one identity, which is still one source and one headline name.
_APPEARANCES_SQL = f"""
    SELECT page_id, person_key, gender, (sum(quotes) > 0)::INTEGER AS sources,
        (sum("headline names") > 0)::INTEGER AS "headline names",
        sum(COLUMNS(* EXCLUDE (page_id, person_key, gender, "headline names")))::INTEGER
    FROM ({_PAGE_COUNTS_SQL}) GROUP BY page_id, person_key, gender
"""
_MONTH_GROUPS_SQL = f"""
    SELECT page_id, domain, vertical, unnest([strftime(published, '%Y-%m'), '{ALL}']) AS month
    FROM pages WHERE {{scope}}
"""
_STEP_GROUPS_SQL = """
    SELECT page_id, domain, vertical, strftime(time_bucket(to_months(step_months), published), '%Y-%m') AS month
    FROM pages JOIN (
        SELECT unnest(from_json($steps, '[{{"domain": "VARCHAR", "step_months": "INTEGER"}}]'), recursive := true)
    ) USING (domain)
    WHERE {scope}
"""
_DESK_GROUPS_SQL = "SELECT page_id, domain, desk FROM page_desks WHERE {scope}"
_TOPIC_GROUPS_SQL = "SELECT page_id, domain, topic FROM brand_safety WHERE {scope}"
_AUTHORS_SQL = f"FROM page_authors SEMI JOIN (FROM pages WHERE {{scope}} AND {IS_ANNOTATED_SQL}) USING (page_id)"
_AUTHOR_GROUPS_SQL = f"SELECT page_id, domain, author_key {_AUTHORS_SQL}"
_AUTHOR_GENDER_GROUPS_SQL = f"""
    SELECT page_id, domain, CASE
        WHEN count(DISTINCT gender) = 1 THEN min(gender)
        WHEN count(DISTINCT gender) FILTER (gender <> 'unknown') > 1 THEN 'mixed'
        ELSE 'unknown'
    END AS author_gender
    {_AUTHORS_SQL} GROUP BY page_id, domain
"""
_AUTHOR_NAMES_SQL = f"""
    SELECT DISTINCT ON (domain, author_key) domain, author_key, name AS author, gender AS author_gender
    FROM (SELECT domain, author_key, name, gender, count(*) AS page_count {_AUTHORS_SQL} GROUP BY ALL)
    ORDER BY domain, author_key, page_count DESC, name, gender
"""


def compute_presence(dataset: AnalysisDataset) -> pl.DataFrame:
    """Return the shares for each month of publication, and for `all` months, which includes undated pages."""
    return _compute_shares_by_vertical(dataset, _MONTH_GROUPS_SQL, {})


def compute_presence_by_step(dataset: AnalysisDataset, steps: pl.DataFrame) -> pl.DataFrame:
    """Return rows like those of `presence` for each `domain` of `steps`. Its `step_months` must divide 12."""
    steps_json = steps.select("domain", "step_months").write_json()
    return _compute_shares_by_vertical(dataset, _STEP_GROUPS_SQL, {"steps": steps_json})


def compute_desk_presence(dataset: AnalysisDataset) -> pl.DataFrame:
    return _compute_group_shares(dataset, _DESK_GROUPS_SQL, "desk", min_page_count=1)


def compute_topic_presence(dataset: AnalysisDataset) -> pl.DataFrame:
    return _compute_group_shares(dataset, _TOPIC_GROUPS_SQL, "topic", min_page_count=1)


def compute_author_presence(dataset: AnalysisDataset, min_page_count: int) -> pl.DataFrame:
    shares = _compute_group_shares(dataset, _AUTHOR_GROUPS_SQL, "author_key", min_page_count)
    return shares.join(dataset.run_query(_AUTHOR_NAMES_SQL), on=["domain", "author_key"])


def compute_author_gender_presence(dataset: AnalysisDataset, min_page_count: int) -> pl.DataFrame:
    return _compute_group_shares(dataset, _AUTHOR_GENDER_GROUPS_SQL, "author_gender", min_page_count)


def build_person_counts_sql(groups_sql: str, group_key: Sequence[str]) -> str:
    """Return a query with one row per group, person and measure: the person's `count`, and the `total` it is part of.

    `groups_sql` yields `page_id` and the columns `group_key`, and may put a page in several groups. `total` is the
    person's sentences for a sentiment, and equals `count` otherwise. Rows with a `total` of 0 are omitted.
    """
    key = ", ".join(group_key)
    summed_measures = [name for name in (*COUNT_MEASURES, *SENTIMENTS) if name != "people"]
    counts = ", ".join(f'sum("{name}")::BIGINT AS "{name}"' for name in summed_measures)
    return f"""
        WITH page_groups AS MATERIALIZED ({groups_sql}), person_totals AS (
            SELECT {key}, person_key, gender, sum({" + ".join(SENTIMENTS)})::BIGINT AS sentence_count,
                1::BIGINT AS people, {counts}
            FROM ({_APPEARANCES_SQL}) JOIN page_groups USING (page_id) GROUP BY {key}, person_key, gender
        )
        SELECT * EXCLUDE (sentence_count), if(measure IN {SENTIMENTS}, sentence_count, count) AS total
        FROM (
            UNPIVOT person_totals ON COLUMNS(* EXCLUDE ({key}, person_key, gender, sentence_count))
            INTO NAME measure VALUE count
        )
        WHERE total > 0
    """


def _compute_shares_by_vertical(
    dataset: AnalysisDataset, groups_sql: str, parameters: Mapping[str, object]
) -> pl.DataFrame:
    groups_sql = f"SELECT * REPLACE (unnest([vertical, '{ALL}']) AS vertical) FROM ({groups_sql}) WHERE month NOT NULL"
    return _compute_shares(dataset, groups_sql, ("domain", "vertical", "month"), parameters)


def _compute_group_shares(dataset: AnalysisDataset, groups_sql: str, column: str, min_page_count: int) -> pl.DataFrame:
    """Return the shares and the `page_count` of each value of `column` with at least `min_page_count` pages."""
    groups_sql = f"""
        SELECT *, count(*) OVER (PARTITION BY domain, {column}) AS page_count
        FROM ({groups_sql}) QUALIFY page_count >= $min_page_count
    """
    return _compute_shares(dataset, groups_sql, ("domain", column, "page_count"), {"min_page_count": min_page_count})


def _compute_shares(
    dataset: AnalysisDataset, groups_sql: str, group_key: Sequence[str], parameters: Mapping[str, object]
) -> pl.DataFrame:
    # People with equal counts merge into one weighted row. Few distinct counts occur.
    query = f"""
        SELECT * EXCLUDE (person_key), count(*) AS weight
        FROM ({build_person_counts_sql(groups_sql, group_key)}) GROUP BY ALL
    """
    return compute_gender_shares(dataset.run_query(query, parameters), group_key)


def compute_gender_shares(people: pl.DataFrame, group_key: Sequence[str]) -> pl.DataFrame:
    """Return the share columns. A row of `people` has a `measure`, `gender`, `count`, `total` and `weight`."""
    key, is_sentiment = [*group_key, "measure", "gender"], pl.col("measure").is_in(SENTIMENTS)
    gender_counts = (
        people.filter(~is_sentiment)
        .rename({"gender": "person_gender"})
        .join(pl.DataFrame({"gender": GENDERS}), how="cross")
        .with_columns(pl.col("count") * (pl.col("person_gender") == pl.col("gender")))
    )
    known_counts = gender_counts.filter(pl.col("person_gender") != "unknown", pl.col("gender") != "unknown")
    known_shares = compute_clustered_shares(known_counts, key, all_or_nothing=True).select(
        *key, pl.col("total", "share", "low", "high").name.prefix("known_")
    )
    gender_shares = compute_clustered_shares(gender_counts, key, all_or_nothing=True)
    shares = pl.concat([gender_shares, compute_clustered_shares(people.filter(is_sentiment), key)])
    return shares.join(known_shares, on=key, how="left")

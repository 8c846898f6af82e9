"""The report's tables of the most-mentioned and the most-quoted people."""

import polars as pl

from verity_eq.analysis.dataset import AnalysisDataset
from verity_eq.report.excerpts import truncate_text
from verity_eq.schema.constants import ALL

TOP_PERSON_COUNT, TOP_PERSON_COUNT_PER_GENDER = 12, 4
TOP_SOURCE_COUNT_PER_GENDER = 10
MAX_SHOWN_ALIASES = 4

_TOP_PEOPLE = f"""
    WITH totals AS (
        SELECT domain, coalesce(vertical, '{ALL}') AS vertical, person_key, gender,
            coalesce(sum(mention_count), 0)::INTEGER AS mentions, coalesce(sum(quote_count), 0)::INTEGER AS quotes,
            count(*) AS pages, count(quote_count) AS quoting_pages
        FROM (FROM people WHERE NOT credit AND {{scope}}) AS p
        LEFT JOIN (
            SELECT page_id, person_id, count(*) AS mention_count FROM person_mentions WHERE {{scope}} GROUP BY ALL
        ) USING (page_id, person_id)
        LEFT JOIN (
            SELECT page_id, person_id, count(*) AS quote_count FROM quotes WHERE {{scope}} GROUP BY ALL
        ) USING (page_id, person_id)
        GROUP BY domain, person_key, gender, ROLLUP (p.vertical)
    ), ranks AS (
        SELECT *,
            row_number() OVER (PARTITION BY domain, vertical ORDER BY mentions DESC, person_key) <= {TOP_PERSON_COUNT}
            OR row_number() OVER (PARTITION BY domain, vertical, gender ORDER BY mentions DESC, person_key)
                <= {TOP_PERSON_COUNT_PER_GENDER} AS is_most_mentioned,
            quotes > 0 AND gender <> 'unknown' AND row_number() OVER (
                PARTITION BY domain, vertical, gender ORDER BY quoting_pages DESC, quotes DESC, person_key
            ) <= {TOP_SOURCE_COUNT_PER_GENDER} AS is_most_quoted
        FROM totals QUALIFY is_most_mentioned OR is_most_quoted
    )
    SELECT ranks.* EXCLUDE (person_key), name, array_to_string(aliases[:{MAX_SHOWN_ALIASES}], ', ') AS aliases,
        gender_evidence, review_reason
    FROM ranks JOIN identities USING (domain, person_key) ORDER BY mentions DESC, person_key
"""


def select_top_people(dataset: AnalysisDataset) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the most mentioned and the most quoted. The former include people of unknown gender, for review."""
    people = dataset.run_query(_TOP_PEOPLE).with_columns(
        truncate_text(pl.col("name")), truncate_text(pl.col("aliases"))
    )
    columns = ("domain", "vertical", "name", "gender", "pages", "quotes")
    return (
        people.filter("is_most_mentioned").select(*columns, "mentions", "aliases", "gender_evidence", "review_reason"),
        people.filter("is_most_quoted")
        .sort("quoting_pages", "quotes", descending=True, maintain_order=True)
        .select(*columns, "quoting_pages"),
    )

"""The pages that are most worth a second look, chosen in DuckDB from `page_flags`."""

import polars as pl

from verity_eq.analysis.dataset import AnalysisDataset
from verity_eq.report.excerpts import EXCERPT_COLUMNS, PAGE_LABEL_COLUMNS, add_excerpts, limit_excerpts, truncate_text
from verity_eq.schema.constants import ALL

MAX_PAGES, MAX_FLAGS_PER_PAGE = 200, 5
MAX_FLAG_BYTES = 700_000
CONTEXT_CHARACTERS = 160
OVERALL_WEIGHT = 8  # Pages taken in overall order for each one that is taken for a desk or a rule.

_FLAG_COUNTS = f"""
    SELECT domain, coalesce(rule, '{ALL}') AS rule, count(DISTINCT page_id) AS page_count
    FROM page_flags WHERE {{scope}} GROUP BY domain, ROLLUP (page_flags.rule) ORDER BY ALL
"""
_FLAGS = f"""
    WITH person_flags AS MATERIALIZED (
        SELECT domain, page_id, rule, person_id,
            unnest(min(struct_pack(start_char, end_char, sentence_start_char, sentence_end_char)))
        FROM page_flags WHERE {{scope}} GROUP BY domain, page_id, rule, person_id
    ), ranked_pages AS (
        SELECT *, row_number() OVER (
            PARTITION BY domain ORDER BY len(rules) DESC, flag_count DESC, published DESC NULLS LAST, page_id
        ) AS rank
        FROM (
            SELECT domain, page_id, list(DISTINCT rule) AS rules, count(*) AS flag_count FROM person_flags GROUP BY ALL
        )
        JOIN (SELECT page_id, published FROM pages WHERE {{scope}}) USING (page_id)
        LEFT JOIN (SELECT page_id, desk FROM page_desks WHERE {{scope}}) USING (page_id)
    ), chosen_pages AS MATERIALIZED (
        SELECT domain, page_id, rank, flag_count, desk,
            min(least(rank / {OVERALL_WEIGHT}, desk_rank, rule_rank)) AS priority
        FROM (
            SELECT *, dense_rank() OVER (PARTITION BY domain, desk ORDER BY rank) AS desk_rank,
                row_number() OVER (PARTITION BY domain, rule ORDER BY rank) AS rule_rank
            FROM (SELECT *, unnest(rules) AS rule FROM ranked_pages)
        ) GROUP BY domain, page_id, rank, flag_count, desk
        QUALIFY row_number() OVER (PARTITION BY domain ORDER BY priority, rank) <= {MAX_PAGES}
    ), chosen_flags AS (
        FROM (
            SELECT *, row_number() OVER (PARTITION BY page_id, rule ORDER BY start_char, person_id) AS index_in_rule
            FROM person_flags JOIN chosen_pages USING (domain, page_id)
        ) QUALIFY row_number() OVER (PARTITION BY page_id ORDER BY index_in_rule, start_char, rule, person_id)
            <= {MAX_FLAGS_PER_PAGE}
    )
    SELECT domain, page_id, rank, flag_count, desk, authors, rule, name, gender,
        text[sentence_start_char + 1:greatest(sentence_end_char, end_char)] AS sentence,
        start_char - sentence_start_char AS start, end_char - sentence_start_char AS "end"
    FROM chosen_flags
    JOIN (SELECT page_id, text FROM pages WHERE {{scope}}) USING (page_id)
    LEFT JOIN (SELECT page_id, person_id, name, gender FROM people WHERE {{scope}}) USING (page_id, person_id)
    LEFT JOIN (
        SELECT page_id, string_agg(name, ', ' ORDER BY name) AS authors FROM page_authors WHERE {{scope}} GROUP BY ALL
    ) USING (page_id)
    ORDER BY domain, priority, rank, start_char, rule, person_id
"""


def count_flagged_pages(dataset: AnalysisDataset) -> pl.DataFrame:
    """Return the `page_count` of each `rule`, and of `all` rules."""
    return dataset.run_query(_FLAG_COUNTS)


def select_flags(dataset: AnalysisDataset) -> pl.DataFrame:
    """Return the flags of the pages that break most rules, and of the first pages of each desk and each rule."""
    labels = ("desk", "authors", "name")
    flags = dataset.run_query(_FLAGS).with_columns(truncate_text(pl.col(label)) for label in labels)
    excerpts = add_excerpts(flags, dataset.pages, CONTEXT_CHARACTERS)
    return (
        limit_excerpts(excerpts, pl.lit(MAX_FLAG_BYTES), *labels, *PAGE_LABEL_COLUMNS, "rule")
        .sort("rank", maintain_order=True)
        .select("domain", "rank", "flag_count", *PAGE_LABEL_COLUMNS, *labels, "gender", "rule", *EXCERPT_COLUMNS)
    )

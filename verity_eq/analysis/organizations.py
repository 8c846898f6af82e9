"""The most-quoted organizations, and each gender's share of their sources."""

import polars as pl

from verity_eq.analysis.dataset import AnalysisDataset
from verity_eq.analysis.presence import compute_gender_shares
from verity_eq.schema.presence_tables import MAX_ORGANIZATIONS

MIN_EXPANSION_SHARE = 0.8  # Of the mentions of an acronym that their page spells out.


def _format_key_sql(column: str) -> str:
    """Spellings of a name that differ only in case, accents, punctuation and "&" share a key."""
    return rf"regexp_replace(replace(lower(strip_accents({column})), '&', 'and'), '[^\pL\pN]', '', 'g')"


_EXPANSIONS_SQL = f"""
    SELECT domain, acronym_key, first(name ORDER BY mention_count DESC, name) AS expansion
    FROM (
        SELECT domain, {_format_key_sql("text")} AS acronym_key, {_format_key_sql("name")} AS name_key,
            min(name) AS name, count(*) AS mention_count
        FROM named_entities WHERE {{scope}} AND kind = 'organization' AND text <> name GROUP BY ALL
    )
    GROUP BY domain, acronym_key HAVING max(mention_count) >= {MIN_EXPANSION_SHARE} * sum(mention_count)
"""
# One row per page and source. Two people of a page can have one identity.
_SOURCES_SQL = f"""
    SELECT domain, page_id, person_key, gender, first(coalesce(expansion, affiliation) ORDER BY person_id) AS spelling
    FROM (
        SELECT *, {_format_key_sql("affiliation")} AS acronym_key
        FROM people SEMI JOIN (FROM quotes WHERE {{scope}}) USING (page_id, person_id)
        WHERE {{scope}} AND NOT credit AND affiliation IS NOT NULL
    ) LEFT JOIN ({_EXPANSIONS_SQL}) USING (domain, acronym_key)
    GROUP BY ALL
"""
# People with equal counts merge into one weighted row.
_PERSON_COUNTS_SQL = f"""
    WITH sources AS MATERIALIZED (SELECT *, {_format_key_sql("spelling")} AS key FROM ({_SOURCES_SQL})),
    organizations AS (
        SELECT domain, key, organization, person_count,
            row_number() OVER (PARTITION BY domain ORDER BY source_count DESC, person_count DESC, key) AS rank
        FROM (
            SELECT domain, key, count(*) AS source_count, count(DISTINCT person_key) AS person_count
            FROM sources GROUP BY ALL
        ) JOIN (
            SELECT domain, key, first(spelling ORDER BY use_count DESC, spelling) AS organization
            FROM (SELECT domain, key, spelling, count(*) AS use_count FROM sources GROUP BY ALL) GROUP BY ALL
        ) USING (domain, key)
        QUALIFY rank <= {MAX_ORGANIZATIONS}
    )
    SELECT * EXCLUDE (person_key), 'sources' AS measure, count AS total, count(*) AS weight FROM (
        SELECT domain, organization, rank, person_count, person_key, gender, count(*) AS count
        FROM sources JOIN organizations USING (domain, key) GROUP BY ALL
    ) GROUP BY ALL
"""


def compute_organization_presence(dataset: AnalysisDataset) -> pl.DataFrame:
    group_key = ("domain", "organization", "rank", "person_count")
    return compute_gender_shares(dataset.run_query(_PERSON_COUNTS_SQL), group_key)

"""Who is compared for each descriptor, and on which pages, as SQL with the `{scope}` of `AnalysisDataset.run_query`.

A descriptor applies only on the pages that state it. The person's other pages belong to neither group.
"""

from verity_eq.analysis.findings import MIN_PEOPLE
from verity_eq.analysis.grouping import Grouping
from verity_eq.analysis.measures import COVERAGE_SQL
from verity_eq.schema.descriptor_tables import DESCRIBED_GROUP, OTHER_GROUP

BY_DESCRIPTOR = Grouping(("domain", "descriptor"), "person_group", (DESCRIBED_GROUP, OTHER_GROUP))
STRATUM_COLUMNS = ("gender", "stratum_vertical", "domain_coverage", "observed_coverage", "prominence")
DOMAIN_COVERAGE_BOUNDS = (2, 4, 16)  # The numbers of a person's pages in the domain at which a new class starts.

# One row per descriptor with enough people, and person on a page that states it of them.
_STATEMENTS = f"""
    FROM (
        SELECT DISTINCT domain, descriptor, page_id, person_id, person_key
        FROM (SELECT page_id, person_id, descriptor FROM descriptors WHERE {{scope}})
        JOIN (FROM people WHERE NOT credit AND {{scope}}) USING (page_id, person_id)
    ) QUALIFY count(DISTINCT person_key) OVER (PARTITION BY domain, descriptor) >= {MIN_PEOPLE}
"""
COMPARED_DESCRIPTORS_SQL = f"SELECT DISTINCT domain, descriptor FROM ({_STATEMENTS}) ORDER BY ALL"

# One row per descriptor and counted adjective of either group.
GROUP_USES_SQL = f"""
    WITH statements AS MATERIALIZED ({_STATEMENTS}), uses AS MATERIALIZED (
        SELECT a.domain, a.vertical, page_id, person_id, person_key, name, sentiment, adjective, theme,
            sentence_id, start_char, end_char
        FROM (FROM adjectives WHERE counted AND {{scope}}) AS a JOIN people USING (page_id, person_id) WHERE NOT credit
    )
    SELECT uses.*, descriptor, '{DESCRIBED_GROUP}' AS person_group FROM uses JOIN statements USING (page_id, person_id)
    UNION ALL
    SELECT uses.*, descriptor, '{OTHER_GROUP}'
    FROM uses JOIN (SELECT DISTINCT domain, descriptor FROM statements) USING (domain)
    ANTI JOIN statements USING (domain, descriptor, person_key)
"""

# One row per descriptor, tested person and page of their observation, with the person's `STRATUM_COLUMNS`.
#
# A well-known person is described on a few of many pages, and differs from those who have only a few pages. So each
# other person is observed on a fixed pseudorandom subset of their pages, as large as the observation of a described
# person with the same `domain_coverage`.
OBSERVATIONS_SQL = f"""
    WITH statements AS MATERIALIZED ({_STATEMENTS}), appearances AS MATERIALIZED (
        SELECT domain, vertical, page_id, person_id, person_key, gender, coalesce(sentences, 1) AS sentences,
            row_number() OVER (
                PARTITION BY domain, person_key ORDER BY md5(page_id || person_key), person_id
            ) AS page_index,
            count(*) OVER (PARTITION BY domain, person_key) AS domain_pages,
            {" + ".join(f"(domain_pages >= {bound})::INTEGER" for bound in DOMAIN_COVERAGE_BOUNDS)} AS domain_coverage
        FROM (FROM people WHERE NOT credit AND {{scope}})
        LEFT JOIN (
            SELECT page_id, person_id, count(*) AS sentences FROM gendered_sentences WHERE {{scope}} GROUP BY ALL
        ) USING (page_id, person_id)
    ), described AS MATERIALIZED (
        SELECT descriptor, appearances.* FROM appearances JOIN statements USING (page_id, person_id)
    ), observation_sizes AS (
        SELECT domain, descriptor, domain_coverage, list(page_count ORDER BY page_count) AS page_counts FROM (
            SELECT domain, descriptor, domain_coverage, person_key, count(*) AS page_count FROM described GROUP BY ALL
        ) GROUP BY ALL
    ), observations AS MATERIALIZED (
        SELECT *, '{DESCRIBED_GROUP}' AS person_group FROM described
        UNION ALL
        SELECT descriptor, appearances.*, '{OTHER_GROUP}'
        FROM appearances JOIN observation_sizes USING (domain, domain_coverage)
        ANTI JOIN statements USING (domain, descriptor, person_key)
        WHERE page_index <= page_counts[1 + (md5_number_lower(person_key) % len(page_counts)::UBIGINT)::INTEGER]
    ), persons AS (
        SELECT * EXCLUDE (page_count), {COVERAGE_SQL} AS observed_coverage FROM (
            SELECT domain, descriptor, person_key, sum(pages) AS page_count,
                arg_min(vertical, (-pages, vertical)) AS stratum_vertical,
                floor(log2(sum(sentences) / sum(pages)))::INTEGER AS prominence
            FROM (
                SELECT domain, descriptor, person_key, vertical, count(*) AS pages, sum(sentences) AS sentences
                FROM observations GROUP BY ALL
            ) GROUP BY ALL
        )
    )
    SELECT domain, descriptor, person_group, person_key, page_id, person_id, {", ".join(STRATUM_COLUMNS)}
    FROM observations JOIN persons USING (domain, descriptor, person_key)
    QUALIFY count(DISTINCT person_group) OVER (PARTITION BY domain, descriptor, {", ".join(STRATUM_COLUMNS)}) = 2
"""

"""Queries for the input rows of the analysis. People named only in bylines and photo credits are excluded."""

import json
from collections.abc import Mapping, Sequence
from datetime import date
from functools import cached_property
from typing import NamedTuple

import polars as pl
from duckdb import DuckDBPyConnection

from verity_eq.analysis.measures import COVERAGE_SQL
from verity_eq.schema.run_tables import IS_ANNOTATED_SQL
from verity_eq.schema.table import Table

_DOMAIN_FILTER = """domain IN (SELECT unnest(from_json($domains, '["VARCHAR"]')))"""
_PERIOD_FILTER = """
    page_id IN (
        SELECT page_id FROM pages
        WHERE ($since::DATE IS NULL OR published::DATE >= $since::DATE)
            AND ($until::DATE IS NULL OR published::DATE <= $until::DATE)
    )
"""

# In each query, `{scope}` stands for the filters above.
_PAGES = f"""
    SELECT domain, vertical, page_id, url, title, published FROM pages WHERE {{scope}} AND {IS_ANNOTATED_SQL}
    ORDER BY page_id
"""
_PEOPLE = "SELECT DISTINCT domain, vertical, person_key FROM people WHERE NOT credit AND {scope} ORDER BY ALL"
_USES = """
    SELECT a.domain, a.vertical, page_id, person_id, person_key, name, a.gender, sentiment, adjective, theme,
        counted, in_quote AND descriptive AND NOT negated AS quoted, relation = 'near' AS is_near_relation,
        sentence_id, start_char, end_char
    FROM (FROM adjectives WHERE {scope}) AS a
    JOIN people USING (page_id, person_id)
    WHERE NOT credit AND (counted OR quoted)
"""
_USES_WITH_COVERAGE = f"""
    FROM ({_USES}) JOIN (
        SELECT domain, person_key, needs_review, {COVERAGE_SQL} AS coverage
        FROM (SELECT domain, person_key, count(*) AS page_count FROM people WHERE NOT credit AND {{scope}} GROUP BY ALL)
        JOIN (SELECT domain, person_key, needs_review FROM identities) USING (domain, person_key)
    ) USING (domain, person_key)
    WHERE counted
"""
_DESCRIPTORS = """
    SELECT d.domain, d.vertical, page_id, person_id, person_key, name, d.gender, descriptor, kind,
        sentence_id, start_char, end_char
    FROM (FROM descriptors WHERE {scope}) AS d
    JOIN people USING (page_id, person_id)
    WHERE NOT credit
"""
_APPEARANCES = """
    WITH selected_pages AS (SELECT domain, vertical, page_id, published FROM pages WHERE {scope})
    SELECT p.domain, p.vertical, page_id, person_id, published, person_key, name, gender, gender_evidence,
        coalesce(COLUMNS(['mentions', 'headline mentions', 'quotes', 'negative', 'neutral', 'positive']), 0)
    FROM selected_pages AS p
    JOIN people USING (page_id)
    LEFT JOIN (
        SELECT page_id, person_id, count(*) AS mentions, count(*) FILTER (in_headline) AS "headline mentions"
        FROM person_mentions SEMI JOIN selected_pages USING (page_id) GROUP BY ALL
    ) USING (page_id, person_id)
    LEFT JOIN (
        SELECT page_id, person_id, count(*) AS quotes
        FROM quotes SEMI JOIN selected_pages USING (page_id) GROUP BY ALL
    ) USING (page_id, person_id)
    LEFT JOIN (
        SELECT page_id, person_id, count(*) FILTER (sentiment = 'negative') AS negative,
            count(*) FILTER (sentiment = 'neutral') AS neutral, count(*) FILTER (sentiment = 'positive') AS positive
        FROM sentiments SEMI JOIN selected_pages USING (page_id) GROUP BY ALL
    ) USING (page_id, person_id)
    WHERE NOT credit
    ORDER BY page_id, person_id
"""
_SPAN_ORDER = " ORDER BY page_id, spans.start_char, person_id"


class Period(NamedTuple):
    """An inclusive date range. If either bound is set, pages without a date are excluded."""

    since: date | None = None
    until: date | None = None


WHOLE_TIME = Period()


class AnalysisDataset:
    """The rows of `domains` within `period`. Each property runs its query on first use and has a fixed row order."""

    def __init__(self, connection: DuckDBPyConnection, domains: Sequence[str], period: Period = WHOLE_TIME) -> None:
        self._connection, self.domains = connection, domains
        self._domain_parameters = {"domains": json.dumps(list(domains))}  # DuckDB binds a long list slowly.
        self.period = period

    @cached_property
    def pages(self) -> pl.DataFrame:
        return self.run_query(_PAGES)

    @cached_property
    def people(self) -> pl.DataFrame:
        """One row per partition and `person_key`."""
        return self.run_query(_PEOPLE)

    @cached_property
    def uses(self) -> pl.DataFrame:
        """One row per counted adjective."""
        return self.run_query(f"FROM ({_USES}) AS spans WHERE counted" + _SPAN_ORDER)

    @cached_property
    def uses_with_coverage(self) -> pl.DataFrame:
        """`uses` with each person's `coverage` stratum and `needs_review`."""
        return self.run_query(f"FROM ({_USES_WITH_COVERAGE}) AS spans" + _SPAN_ORDER)

    @cached_property
    def uses_with_sentences(self) -> pl.DataFrame:
        """One row per adjective that is `counted` or `quoted`, with `sentence` and its `start` and `end` there."""
        return self.run_query(_join_sentences(_USES))

    @cached_property
    def appearances(self) -> pl.DataFrame:
        """One row per person on a page, with their counts of mentions, quotes and sentences by sentiment."""
        return self.run_query(_APPEARANCES)

    @cached_property
    def descriptors(self) -> pl.DataFrame:
        return self.run_query(f"FROM ({_DESCRIPTORS}) AS spans" + _SPAN_ORDER)

    @cached_property
    def descriptors_with_sentences(self) -> pl.DataFrame:
        return self.run_query(_join_sentences(_DESCRIPTORS))

    def read_table(self, table: Table) -> pl.DataFrame:
        """Return the stored rows of `table` for the domains. The period does not apply."""
        query = f"FROM {table.qualified_name} WHERE {_DOMAIN_FILTER}"
        return self._connection.sql(query, params=self._domain_parameters).pl()

    def run_query(self, query: str, parameters: Mapping[str, object] | None = None) -> pl.DataFrame:
        """Run `query`, in which `{scope}` stands for the condition that a page table's row is in the dataset."""
        # Without a period the scope does not refer to `pages`, so most builders do not depend on that table.
        scope, parameters = _DOMAIN_FILTER, {**self._domain_parameters, **(parameters or {})}
        if self.period != WHOLE_TIME:
            scope, parameters = f"{scope} AND {_PERIOD_FILTER}", parameters | self.period._asdict()
        return self._connection.sql(query.format(scope=scope), params=parameters).pl()

    def replace_period(self, period: Period) -> AnalysisDataset:
        return AnalysisDataset(self._connection, self.domains, period)

    def replace_domains(self, domains: Sequence[str]) -> AnalysisDataset:
        return AnalysisDataset(self._connection, domains, self.period)


def _join_sentences(span_query: str) -> str:
    return f"""
        SELECT spans.*, sentence, spans.start_char - s.start_char AS start, spans.end_char - s.start_char AS "end"
        FROM ({span_query}) AS spans JOIN gendered_sentences AS s USING (page_id, person_id, sentence_id)
        {_SPAN_ORDER}
    """

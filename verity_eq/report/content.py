"""The data of the reports for a batch of domains, assembled in bulk and then split by domain."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import polars as pl

from verity_eq.analysis.builders import TableRows
from verity_eq.analysis.dataset import AnalysisDataset
from verity_eq.analysis.findings import Row
from verity_eq.analysis.grouping import add_roll_up_rows
from verity_eq.report.adjective_tables import GENDER_VIEW_KEY, AdjectiveTables
from verity_eq.report.claims import Claim, build_claims
from verity_eq.report.descriptor_tables import GROUP_KEY, OPTIONAL_TABLE_NAMES, DescriptorTables
from verity_eq.report.embedded_tables import KeyedRows, serialize_data, split_by_domain
from verity_eq.report.evidence import select_evidence
from verity_eq.report.excerpts import EXCERPT_COLUMNS, PAGE_LABEL_COLUMNS
from verity_eq.report.flagged_pages import count_flagged_pages, select_flags
from verity_eq.report.group_shares import select_group_shares, select_organization_shares
from verity_eq.report.people import select_top_people
from verity_eq.report.trend import build_trend, choose_step_months
from verity_eq.schema import analysis_tables as tables
from verity_eq.schema import presence_tables
from verity_eq.schema.constants import ALL, CELL
from verity_eq.schema.descriptor_tables import DESCRIPTOR_FINDINGS, DESCRIPTOR_TABLES
from verity_eq.schema.presence_tables import PRESENCE, PRESENCE_TABLES, SCORECARD

INPUT_TABLES = (tables.SCORES, tables.FINDINGS, *tables.SUMMARY_TABLES, *PRESENCE_TABLES, *DESCRIPTOR_TABLES)
MAX_DATA_BYTES = 4_600_000  # With the script, style and first screen, a report stays under 5 MB.
EVIDENCE_FRACTION = 0.4  # Of the bytes that the other tables leave. Adjectives get the rest.
DESCRIPTOR_FRACTION = 0.15  # Taken from those bytes first, in a domain that compares a descriptor.
MAX_TERMS, MAX_DESCRIPTORS = 8, 60  # In one list.
_FINDING_COLUMNS = (
    *(*CELL, "comparison", "measure", "female_value", "male_value", "nonbinary_value", "female_people", "male_people"),
    *("difference", "detectable_difference", "p_value", "q_value", "verdict", "rests_on", "fragile"),
)
# The keys of each table of excerpts, and the other columns by which the script filters it.
_EXCERPT_LAYOUTS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "examples": (GENDER_VIEW_KEY, ("adjective", "theme")),
    "evidence": (("gender",), ("vertical", "measure")),
    "descriptorSentences": (GROUP_KEY, ("list_name",)),
}


class ReportContent(NamedTuple):
    domain: str
    overview: Row
    scorecard: dict[str, Row]  # By measure.
    claims: list[Claim]
    inconclusive_tests: dict[str, Row]  # By measure: the whole publisher's tests of women and men that found nothing.
    tables: dict[str, Any]  # In the format of `split_by_domain`.


def build_report_contents(dataset: AnalysisDataset, inputs: TableRows) -> Iterator[ReportContent]:
    """Yield the content for each domain of `dataset` that has pages. `inputs` holds the rows of `INPUT_TABLES`."""
    findings, adjectives = inputs[tables.FINDINGS], AdjectiveTables(dataset, inputs)
    steps = choose_step_months(dataset.pages)
    overviews = _build_overviews(dataset, adjectives.own_uses, inputs).join(steps, on="domain", how="left")
    keyed_rows = adjectives.get_tables() | _select_results(inputs) | _select_presence(dataset, inputs, steps)
    descriptors = DescriptorTables(dataset, inputs) if inputs[DESCRIPTOR_FINDINGS].height else None
    keyed_rows |= descriptors.get_tables() if descriptors else {}
    embedded = {name: split_by_domain(rows) for name, rows in keyed_rows.items()}
    free_bytes = {
        domain: MAX_DATA_BYTES - len(serialize_data(_get_domain_tables(embedded, domain)).encode())
        for domain in overviews["domain"]
    }
    byte_budgets = pl.col("domain").replace_strict(free_bytes, default=0, return_dtype=pl.Int64)
    sentences = _select_sentences(dataset, findings, keyed_rows, adjectives, descriptors, byte_budgets)
    embedded |= {name: split_by_domain(rows) for name, rows in sentences.items()}
    significant_tests = defaultdict(list)
    for test in adjectives.attach_cell_words(findings.filter(verdict="differs")):
        significant_tests[test["domain"]].append(test)
    inconclusive = findings.filter(vertical=ALL, sentiment=ALL, comparison="female-male", verdict="no-difference-found")
    scorecards, inconclusive_tests = map(_index_by_measure, (inputs[SCORECARD], inconclusive))
    for overview in overviews.sort("domain").iter_rows(named=True):
        domain = overview["domain"]
        yield ReportContent(
            domain,
            overview,
            scorecards[domain],
            build_claims(significant_tests[domain]),
            inconclusive_tests[domain],
            _get_domain_tables(embedded, domain),
        )


def _get_domain_tables(embedded: dict[str, dict[str, dict[str, Any]]], domain: str) -> dict[str, Any]:
    domain_tables = {name: by_domain[domain] for name, by_domain in embedded.items()}
    return {name: table for name, table in domain_tables.items() if table["groups"] or name not in OPTIONAL_TABLE_NAMES}


def _select_results(inputs: TableRows) -> dict[str, KeyedRows]:
    findings = inputs[tables.FINDINGS].sort("p_value", *CELL, "comparison", "measure").select(_FINDING_COLUMNS)
    terms = inputs[tables.DISTINCTIVE_TERMS].filter(pl.col("rank") <= MAX_TERMS).sort("rank").drop("rank", "z_score")
    descriptors = (
        inputs[tables.DESCRIPTOR_SUMMARY]
        .sort("people", "uses", "descriptor", "kind", descending=[True, True, False, False])
        .filter(pl.int_range(pl.len()).over("domain", "vertical") < MAX_DESCRIPTORS)
    )
    measures = inputs[tables.MEASURE_SUMMARY].filter(pl.col("gender") != "unknown").sort("measure", "gender")
    return {
        "scores": KeyedRows(inputs[tables.SCORES].sort(CELL), CELL[1:]),
        "findings": KeyedRows(findings, CELL[1:]),
        "measures": KeyedRows(measures, ["vertical"]),
        "occupations": KeyedRows(inputs[tables.OCCUPATION_SOURCES].sort("occupation_group"), ["vertical"]),
        "terms": KeyedRows(terms, ["vertical", "kind", "gender"]),
        "descriptors": KeyedRows(descriptors, ["vertical"]),
    }


def _select_presence(dataset: AnalysisDataset, inputs: TableRows, steps: pl.DataFrame) -> dict[str, KeyedRows]:
    presence = inputs[PRESENCE].filter(month=ALL).drop("month")
    page_counts = (
        add_roll_up_rows(dataset.pages, "vertical")
        .group_by("domain", "vertical")
        .agg(pages=pl.len(), dated_pages=pl.col("published").count())
    )
    by_vertical = presence.filter(pl.col("vertical") != ALL).join(page_counts, on=["domain", "vertical"])
    most_mentioned, most_quoted = select_top_people(dataset)
    return {
        "verticals": KeyedRows(page_counts.sort("vertical")),
        "scorecard": KeyedRows(inputs[SCORECARD].sort("measure")),
        "presence": KeyedRows(presence.sort("measure", "gender"), ["vertical"]),
        "trend": KeyedRows(
            build_trend(inputs[PRESENCE], dataset, steps).sort("month"), ["vertical", "measure", "gender"]
        ),
        "verticalShares": KeyedRows(select_group_shares(by_vertical.rename({"pages": "page_count"}), "vertical")),
        "topicShares": KeyedRows(select_group_shares(inputs[presence_tables.TOPIC_PRESENCE], "topic")),
        "organizations": KeyedRows(select_organization_shares(inputs[presence_tables.ORGANIZATION_PRESENCE])),
        "deskShares": KeyedRows(select_group_shares(inputs[presence_tables.DESK_PRESENCE], "desk")),
        "authorShares": KeyedRows(select_group_shares(inputs[presence_tables.AUTHOR_PRESENCE], "author_key", "author")),
        "authorGenderShares": KeyedRows(
            select_group_shares(inputs[presence_tables.AUTHOR_GENDER_PRESENCE], "author_gender")
        ),
        "people": KeyedRows(most_mentioned, ["vertical"]),
        "sources": KeyedRows(most_quoted, ["vertical"]),
        "flags": KeyedRows(select_flags(dataset)),
        "flagCounts": KeyedRows(count_flagged_pages(dataset)),
    }


def _select_sentences(
    dataset: AnalysisDataset,
    findings: pl.DataFrame,
    displayed: dict[str, KeyedRows],
    adjectives: AdjectiveTables,
    descriptors: DescriptorTables | None,
    byte_budgets: pl.Expr,
) -> dict[str, KeyedRows]:
    """Return the excerpts behind the `displayed` tables, and the `pages` to which their `page_index` refers."""
    significant = findings.filter(verdict="differs").select("domain", "vertical", "measure", has_finding=True)
    measures = pl.concat([displayed["measures"].rows, significant], how="diagonal")
    excerpts = {}
    if descriptors:
        excerpts["descriptorSentences"] = descriptors.select_excerpts(DESCRIPTOR_FRACTION * byte_budgets)
        byte_budgets *= 1 - DESCRIPTOR_FRACTION * pl.col("domain").is_in(descriptors.domains)
    excerpts["evidence"] = select_evidence(dataset, measures, displayed["terms"].rows, EVIDENCE_FRACTION * byte_budgets)
    excerpts["examples"] = adjectives.select_examples((1 - EVIDENCE_FRACTION) * byte_budgets)
    pages = (
        pl.concat(rows.select("domain", "page_id", *PAGE_LABEL_COLUMNS) for rows in excerpts.values())
        .unique("page_id")
        .sort("page_id")
    )
    page_indices = pages.select("page_id", page_index=pl.int_range(pl.len()).over("domain"))
    columns = ("domain", "name", "page_index", "sentence_id", "start", *EXCERPT_COLUMNS)
    keyed_rows = {}
    for name, rows in excerpts.items():
        keys, filter_columns = _EXCERPT_LAYOUTS[name]
        indexed_rows = rows.join(page_indices, on="page_id", maintain_order="left")
        keyed_rows[name] = KeyedRows(indexed_rows.select(*keys, *filter_columns, *columns), keys)
    return keyed_rows | {"pages": KeyedRows(pages.drop("page_id"))}


def _index_by_measure(rows: pl.DataFrame) -> dict[str, dict[str, Row]]:
    by_domain: dict[str, dict[str, Row]] = defaultdict(dict)
    for row in rows.iter_rows(named=True):
        by_domain[row["domain"]][row["measure"]] = row
    return by_domain


def _build_overviews(dataset: AnalysisDataset, uses: pl.DataFrame, inputs: TableRows) -> pl.DataFrame:
    published = pl.col("published")
    aggregates = (
        inputs[SCORECARD]
        .filter(measure="people")
        .select("domain", person_count=pl.col("total") + pl.col("unknown_count")),
        uses.group_by("domain").agg(
            counts_quoted=pl.col("quoted").any(), is_baseline_method=pl.col("is_near_relation").any()
        ),
        inputs[tables.FINDINGS].filter(~pl.col("repeats_wider_cell")).group_by("domain").len("test_count"),
    )
    overviews = dataset.pages.group_by("domain").agg(
        page_count=pl.len(),
        undated_count=published.null_count(),
        first_published=published.min(),
        last_published=published.max(),
    )
    for aggregate in aggregates:
        overviews = overviews.join(aggregate, on="domain", how="left")
    return overviews.with_columns(pl.col("person_count", "test_count").fill_null(0))

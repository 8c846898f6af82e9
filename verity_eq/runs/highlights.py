"""What the UI and a run's summary show of the results: row counts, scores, word clouds and findings."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from duckdb import DuckDBPyConnection

from verity_eq.context import PipelineContext
from verity_eq.report.claims import build_claims
from verity_eq.report.cloud_image import render_cloud_png
from verity_eq.runs.staleness import AssetInfo
from verity_eq.schema.page_tables import PAGES
from verity_eq.schema.run_tables import IS_ANNOTATED_SQL
from verity_eq.schema.table import UNPARTITIONED, Partition
from verity_eq.terminal import format_count
from verity_eq.warehouse.writing import set_current_batch

SCORE_COLUMNS = ("female_uses", "male_uses", "similarity", "chance_similarity")
MAX_CLOUD_COUNT = 10  # Each takes time to draw and space in the event log. The reports have them all.
MAX_SUMMARY_DOMAINS, MAX_SUMMARY_CLAIMS = 3, 3


def count_table_rows(context: PipelineContext, asset: AssetInfo) -> int | None:
    """Return the number of rows that the asset's table has when it is published."""
    if asset.table is None:
        return None
    if asset.partitioning is None and UNPARTITIONED in context.states[asset.name]:
        return context.states[asset.name][UNPARTITIONED].row_count
    query = (
        f"SELECT count(*) FROM {asset.table.qualified_name} WHERE {IS_ANNOTATED_SQL if asset.table is PAGES else True}"
    )
    return int(context.connection.execute(query).fetchall()[0][0])


def load_score_cells(
    context: PipelineContext, partitions: Collection[Partition], *, with_verdicts: bool
) -> dict[Partition, list[dict[str, Any]]]:
    """Return each partition's cells. The one over all sentiments comes first."""
    columns = ("sentiment", *(("verdict", "q_value") if with_verdicts else ()), *SCORE_COLUMNS)
    set_current_batch(context.connection, partitions)
    query = f"""
        SELECT domain, vertical, {", ".join(columns)} FROM {"scores" if with_verdicts else "partition_scores"}
        SEMI JOIN current_batch USING (domain, vertical) ORDER BY sentiment
    """
    cells = defaultdict(list)
    for domain, vertical, *values in context.connection.execute(query).fetchall():
        cells[Partition(domain, vertical)].append(dict(zip(columns, values, strict=True)))
    return cells


def render_clouds(context: PipelineContext, partitions: Collection[Partition]) -> dict[Partition, bytes]:
    """Return PNG images for the `MAX_CLOUD_COUNT` of `partitions` whose domains have the most adjectives."""
    adjective_counts: dict[str, int] = defaultdict(int)
    for partition, state in context.states["adjectives"].items():
        adjective_counts[partition.domain] += state.row_count
    largest = sorted(partitions, key=lambda partition: (-adjective_counts[partition.domain], partition))
    images = {partition: render_cloud_png(context.connection, *partition) for partition in largest[:MAX_CLOUD_COUNT]}
    return {partition: image for partition, image in images.items() if image}


def describe_findings(connection: DuckDBPyConnection) -> list[str]:
    """Return lines with the first claims of the domains that have most, in the words of their reports."""
    query = (
        "SELECT domain FROM findings WHERE verdict = 'differs' GROUP BY ALL ORDER BY -count(DISTINCT measure), domain"
    )
    domains = [domain for (domain,) in connection.execute(query).fetchall()]
    lines = []
    for domain in domains[:MAX_SUMMARY_DOMAINS]:
        tests = connection.sql("FROM findings WHERE verdict = 'differs' AND domain = ?", params=[domain]).pl()
        claims = build_claims(tests.to_dicts())
        suffix = f", of which the first {MAX_SUMMARY_CLAIMS} are" if len(claims) > MAX_SUMMARY_CLAIMS else ""
        lines.append(f"{domain} has {format_count(len(claims), 'finding')}{suffix}:")
        lines += [
            f"  {claim.sentence}{' (Fragile.)' if claim.test['fragile'] else ''}"
            for claim in claims[:MAX_SUMMARY_CLAIMS]
        ]
    if omitted_count := len(domains[MAX_SUMMARY_DOMAINS:]):
        lines.append(f"The reports give the findings of {format_count(omitted_count, 'more publisher')}.")
    return lines

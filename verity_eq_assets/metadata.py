"""The metadata that the UI shows for an asset and for each of its partitions."""

import base64
from collections.abc import Collection, Sequence
from typing import Any

import dagster as dg

from verity_eq.context import PipelineContext
from verity_eq.report.publish import get_report_path
from verity_eq.runs import highlights
from verity_eq.runs.staleness import AssetInfo
from verity_eq.schema.table import Partition, Table
from verity_eq.terminal import format_table

TABLE_NAME_KEY, STORED_TABLES_KEY, CLOUDS_KEY = "dagster/table_name", "stored tables", "word clouds"
MAX_PARTITIONS_WITH_CLOUDS = 4  # For `top_adjectives`.


def build_definition_metadata(table: Table | None, stored_tables: Sequence[Table]) -> dict[str, Any]:
    metadata: dict[str, Any] = {STORED_TABLES_KEY: " ".join(stored.qualified_name for stored in stored_tables)}
    if table:
        columns = [dg.TableColumn(*column) for column in table.columns]
        metadata |= {TABLE_NAME_KEY: table.qualified_name, "dagster/column_schema": dg.TableSchema(columns)}
    return metadata


def build_partition_metadata(
    context: PipelineContext,
    asset: AssetInfo,
    partitions: Collection[Partition],
    rewritten_partitions: Collection[Partition],
) -> dict[Partition, dict[str, Any]]:
    if asset.name == "report":
        paths = {partition: get_report_path(context.home.reports, partition.domain) for partition in partitions}
        metadata: dict[Partition, dict[str, Any]] = {
            partition: {"report": dg.MetadataValue.path(path)} for partition, path in paths.items()
        }
    else:
        row_count, states = highlights.count_table_rows(context, asset), context.states[asset.name]
        metadata = {partition: {"dagster/row_count": row_count} for partition in partitions}
        for partition in partitions if asset.partitioning else ():
            metadata[partition]["dagster/partition_row_count"] = (
                states[partition].row_count if partition in states else 0
            )
    if asset.name in ("scores", "findings"):
        cells_by_partition = highlights.load_score_cells(context, partitions, with_verdicts=asset.name == "findings")
        for partition, cells in cells_by_partition.items():
            table = format_table(list(cells[0]), [list(cell.values()) for cell in cells], style="github")
            similarity = dg.MetadataValue.float(cells[0]["similarity"])
            metadata[partition] |= {"similarity": similarity, "scores": dg.MetadataValue.md(table)}
    if asset.name == "report" or (asset.name == "top_adjectives" and len(partitions) <= MAX_PARTITIONS_WITH_CLOUDS):
        for partition, image in highlights.render_clouds(context, rewritten_partitions).items():
            source = f"data:image/png;base64,{base64.b64encode(image).decode()}"
            metadata[partition][CLOUDS_KEY] = dg.MetadataValue.md(f"![Word clouds]({source})")
    return metadata

"""The report files as an asset: one file per domain, with the period reports and the index."""

import zlib
from collections.abc import Collection, Sequence

from duckdb import DuckDBPyConnection

from verity_eq.analysis.vector_cache import VectorCache
from verity_eq.context import PipelineContext
from verity_eq.home import Home
from verity_eq.report.index import write_index
from verity_eq.report.periods import PeriodWriter
from verity_eq.report.publish import get_report_path, write_reports
from verity_eq.schema.table import Partition, list_domains
from verity_eq.settings import Settings
from verity_eq.versioning import compute_digest
from verity_eq.warehouse.partition_writer import Measurement


def write_report_files(context: PipelineContext, batch: Sequence[Partition]) -> dict[Partition, Measurement]:
    directory = context.home.reports
    write_reports(context.connection, list_domains(batch), directory, context.settings.get_verdict_options())
    paths = {partition: get_report_path(directory, partition.domain) for partition in batch}
    return {
        partition: Measurement(compute_digest(zlib.crc32(path.read_bytes())), 1)
        for partition, path in paths.items()
        if path.exists()
    }


def refresh_periods_and_index(context: PipelineContext, selected_domains: Collection[str] | None) -> None:
    """`selected_domains` limits the period reports to domains whose tables are known to be current. None means all."""
    writer = create_period_writer(context.connection, context.home, context.settings, context.vector_cache)
    writer.refresh_periods(selected_domains)
    write_index(context.connection, context.home.reports)


def create_period_writer(
    connection: DuckDBPyConnection, home: Home, settings: Settings, vector_cache: VectorCache
) -> PeriodWriter:
    domains = [domain for (domain,) in connection.execute("SELECT DISTINCT domain FROM pages").fetchall()]
    options = settings.get_verdict_options(), settings.get_presence_options(domains)
    return PeriodWriter(connection, home.reports, vector_cache, *options)


def find_missing_reports(context: PipelineContext) -> set[Partition]:
    return {
        partition
        for partition, state in context.states["report"].items()
        if state.row_count and not get_report_path(context.home.reports, partition.domain).exists()
    }

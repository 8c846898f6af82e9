"""The builder of the presence tables, with its arguments taken from the run's context."""

from collections.abc import Sequence

from verity_eq.analysis.dataset import AnalysisDataset
from verity_eq.analysis.presence_tables import compute_presence_tables
from verity_eq.context import PipelineContext
from verity_eq.schema.table import Partition, Table, list_domains
from verity_eq.warehouse.partition_writer import TableRows


def build_presence_table(table: Table, context: PipelineContext, batch: Sequence[Partition]) -> TableRows:
    domains = list_domains(batch)
    options = context.settings.get_presence_options(domains)
    return compute_presence_tables(AnalysisDataset(context.connection, domains), options, (table,))

"""The analysis builders, with their arguments taken from the run's context."""

from collections.abc import Sequence

from verity_eq.analysis import builders
from verity_eq.analysis.dataset import AnalysisDataset
from verity_eq.analysis.descriptor_tables import compute_descriptor_tables
from verity_eq.context import PipelineContext
from verity_eq.schema.table import Partition, list_domains
from verity_eq.warehouse.partition_writer import TableRows


def build_top_adjectives(context: PipelineContext, batch: Sequence[Partition]) -> TableRows:
    return builders.build_top_adjectives(context.connection, batch)


def build_embeddings(context: PipelineContext, batch: Sequence[Partition]) -> TableRows:
    return builders.build_embeddings(context.connection, batch, context.vector_cache)


def build_scores(context: PipelineContext, batch: Sequence[Partition]) -> TableRows:
    return builders.build_scores(context.connection, batch, context.settings.get_verdict_options())


def build_roll_ups(context: PipelineContext, batch: Sequence[Partition]) -> TableRows:
    options = context.settings.get_verdict_options()
    return builders.build_roll_ups(context.connection, list_domains(batch), context.vector_cache, options)


def build_findings(context: PipelineContext, batch: Sequence[Partition]) -> TableRows:
    options = context.settings.get_verdict_options()
    return builders.build_findings(context.connection, list_domains(batch), context.vector_cache, options)


def build_measure_summary(context: PipelineContext, batch: Sequence[Partition]) -> TableRows:
    return builders.build_measure_summary(context.connection, list_domains(batch))


def build_occupation_sources(context: PipelineContext, batch: Sequence[Partition]) -> TableRows:
    return builders.build_occupation_sources(context.connection, list_domains(batch))


def build_distinctive_terms(context: PipelineContext, batch: Sequence[Partition]) -> TableRows:
    return builders.build_distinctive_terms(context.connection, list_domains(batch))


def build_theme_shares(context: PipelineContext, batch: Sequence[Partition]) -> TableRows:
    return builders.build_theme_shares(context.connection, list_domains(batch))


def build_distinctive_words(context: PipelineContext, batch: Sequence[Partition]) -> TableRows:
    return builders.build_distinctive_words(context.connection, list_domains(batch))


def build_descriptor_summary(context: PipelineContext, batch: Sequence[Partition]) -> TableRows:
    return builders.build_descriptor_summary(context.connection, list_domains(batch))


def build_descriptor_findings(context: PipelineContext, batch: Sequence[Partition]) -> TableRows:
    dataset = AnalysisDataset(context.connection, list_domains(batch))
    return compute_descriptor_tables(dataset, context.vector_cache, context.settings.get_verdict_options())

"""One builder per analysis asset. Each queries the warehouse and returns its tables' new rows; none writes.

A builder reads only upstream tables, and its own tables to reuse stored vectors.
"""

from collections.abc import Sequence
from functools import cache

import polars as pl
from duckdb import DuckDBPyConnection

from verity_eq.analysis.dataset import AnalysisDataset
from verity_eq.analysis.findings import compute_findings, select_words_to_embed
from verity_eq.analysis.grouping import label_as_all
from verity_eq.analysis.measure_summaries import (
    compute_distinctive_terms,
    compute_measure_summary,
    compute_occupation_sources,
)
from verity_eq.analysis.measures import MEASURE_SAMPLES_SQL
from verity_eq.analysis.options import VerdictOptions
from verity_eq.analysis.similarity import compute_similarities, rank_words, select_scored_uses, select_top_words
from verity_eq.analysis.summaries import (
    compute_descriptor_summary,
    compute_distinctive_words,
    compute_theme_shares,
)
from verity_eq.analysis.vector_cache import USE_KEY, VectorCache
from verity_eq.schema import analysis_tables as tables
from verity_eq.schema.table import Partition, Table, list_domains
from verity_eq.versioning import get_code_version

type TableRows = dict[Table, pl.DataFrame]


@cache
def get_analysis_version() -> str:
    """Return the code version of every builder. Themes reach the builders as data, through `adjectives.theme`."""
    return get_code_version(
        "analysis",
        "schema/analysis_tables.py",
        "schema/constants.py",
        "schema/descriptor_tables.py",
        "schema/presence_tables.py",
        "schema/reading.py",
        "schema/table.py",
        exclude=("analysis/themes.py", "analysis/themes.toml"),
    )


def build_top_adjectives(connection: DuckDBPyConnection, partitions: Sequence[Partition]) -> TableRows:
    uses = _filter_partitions(_create_dataset(connection, partitions).uses, partitions)
    return conform_to_schema({tables.PARTITION_TOP_ADJECTIVES: select_top_words(rank_words(uses))})


def build_embeddings(
    connection: DuckDBPyConnection, partitions: Sequence[Partition], vector_cache: VectorCache
) -> TableRows:
    dataset = _create_dataset(connection, partitions)
    uses = dataset.uses_with_sentences.filter("counted")
    top_words = dataset.read_table(tables.PARTITION_TOP_ADJECTIVES)
    scored_uses = select_scored_uses(_filter_partitions(uses, partitions), top_words)
    embeddings = vector_cache.embed_uses(scored_uses, uses, [dataset.read_table(tables.PARTITION_EMBEDDINGS)])
    return conform_to_schema({tables.PARTITION_EMBEDDINGS: embeddings})


def build_scores(connection: DuckDBPyConnection, partitions: Sequence[Partition], options: VerdictOptions) -> TableRows:
    dataset = _create_dataset(connection, partitions)
    scores = compute_similarities(
        _filter_partitions(dataset.pages, partitions),
        _filter_partitions(dataset.uses, partitions),
        dataset.read_table(tables.PARTITION_TOP_ADJECTIVES),
        dataset.read_table(tables.PARTITION_EMBEDDINGS),
        options.seed,
    )
    return conform_to_schema({tables.PARTITION_SCORES: scores})


def build_roll_ups(
    connection: DuckDBPyConnection, domains: Sequence[str], vector_cache: VectorCache, options: VerdictOptions
) -> TableRows:
    dataset = AnalysisDataset(connection, domains)
    uses = dataset.uses_with_sentences.filter("counted")
    roll_up_uses = label_as_all(uses, "vertical")
    top_words = select_top_words(rank_words(roll_up_uses))
    partition_embeddings = dataset.read_table(tables.PARTITION_EMBEDDINGS)
    scored_uses = uses.join(select_scored_uses(roll_up_uses, top_words), on=USE_KEY, how="semi")
    roll_up_embeddings = vector_cache.embed_uses(
        scored_uses.join(partition_embeddings, on=USE_KEY, how="anti"),
        uses,
        [partition_embeddings, dataset.read_table(tables.ROLL_UP_EMBEDDINGS)],
    )
    embeddings = pl.concat([partition_embeddings, roll_up_embeddings.select(partition_embeddings.columns)])
    roll_up_pages = label_as_all(dataset.pages, "vertical")
    scores = compute_similarities(roll_up_pages, roll_up_uses, top_words, embeddings, options.seed)
    return conform_to_schema(
        {
            tables.ROLL_UP_SCORES: scores,
            tables.ROLL_UP_TOP_ADJECTIVES: top_words,
            tables.ROLL_UP_EMBEDDINGS: roll_up_embeddings,
        }
    )


def build_findings(
    connection: DuckDBPyConnection, domains: Sequence[str], vector_cache: VectorCache, options: VerdictOptions
) -> TableRows:
    dataset = AnalysisDataset(connection, domains)
    return compute_finding_tables(dataset, dataset.read_table(tables.MEASURE_SAMPLES), vector_cache, options)


def build_measure_summary(connection: DuckDBPyConnection, domains: Sequence[str]) -> TableRows:
    return compute_measure_tables(AnalysisDataset(connection, domains))


def build_occupation_sources(connection: DuckDBPyConnection, domains: Sequence[str]) -> TableRows:
    sources = compute_occupation_sources(AnalysisDataset(connection, domains))
    return conform_to_schema({tables.OCCUPATION_SOURCES: sources})


def build_distinctive_terms(connection: DuckDBPyConnection, domains: Sequence[str]) -> TableRows:
    terms = compute_distinctive_terms(AnalysisDataset(connection, domains))
    return conform_to_schema({tables.DISTINCTIVE_TERMS: terms})


def build_theme_shares(connection: DuckDBPyConnection, domains: Sequence[str]) -> TableRows:
    uses = AnalysisDataset(connection, domains).uses
    return conform_to_schema({tables.THEME_SHARES: compute_theme_shares(uses)})


def build_distinctive_words(connection: DuckDBPyConnection, domains: Sequence[str]) -> TableRows:
    uses = AnalysisDataset(connection, domains).uses
    return conform_to_schema({tables.DISTINCTIVE_WORDS: compute_distinctive_words(uses)})


def build_descriptor_summary(connection: DuckDBPyConnection, domains: Sequence[str]) -> TableRows:
    dataset = AnalysisDataset(connection, domains)
    summary = compute_descriptor_summary(dataset.descriptors, dataset.people, dataset.uses)
    return conform_to_schema({tables.DESCRIPTOR_SUMMARY: summary})


def compute_measure_tables(dataset: AnalysisDataset) -> TableRows:
    samples = dataset.run_query(MEASURE_SAMPLES_SQL)
    return conform_to_schema(
        {tables.MEASURE_SUMMARY: compute_measure_summary(samples), tables.MEASURE_SAMPLES: samples}
    )


def compute_finding_tables(
    dataset: AnalysisDataset, measure_samples: pl.DataFrame, vector_cache: VectorCache, options: VerdictOptions
) -> TableRows:
    words = select_words_to_embed(dataset.uses_with_coverage)
    word_vectors = vector_cache.embed_words(words, [dataset.read_table(tables.WORD_VECTORS)])
    findings = compute_findings(dataset.uses_with_coverage, word_vectors, measure_samples, options)
    return conform_to_schema({tables.FINDINGS: findings, tables.WORD_VECTORS: word_vectors})


def conform_to_schema(table_rows: TableRows) -> TableRows:
    """Select each table's declared columns, and sort its rows by its key."""
    return {table: rows.select(table.column_names).sort(table.key) for table, rows in table_rows.items()}


def _create_dataset(connection: DuckDBPyConnection, partitions: Sequence[Partition]) -> AnalysisDataset:
    return AnalysisDataset(connection, list_domains(partitions))


def _filter_partitions(rows: pl.DataFrame, partitions: Sequence[Partition]) -> pl.DataFrame:
    keys = pl.DataFrame([*map(tuple, partitions)], schema=dict.fromkeys(Partition._fields, pl.String), orient="row")
    return rows.join(keys, on=Partition._fields, how="semi", maintain_order="left")

"""The analysis tables for one period, computed in memory."""

import duckdb

from verity_eq.analysis.builders import TableRows, compute_finding_tables, compute_measure_tables, conform_to_schema
from verity_eq.analysis.dataset import AnalysisDataset
from verity_eq.analysis.descriptor_tables import compute_descriptor_tables
from verity_eq.analysis.grouping import add_roll_up_rows
from verity_eq.analysis.measure_summaries import compute_distinctive_terms, compute_occupation_sources
from verity_eq.analysis.options import VerdictOptions
from verity_eq.analysis.presence_tables import PresenceOptions, compute_presence_tables
from verity_eq.analysis.similarity import compute_similarities, rank_words, select_scored_uses, select_top_words
from verity_eq.analysis.summaries import (
    compute_descriptor_summary,
    compute_distinctive_words,
    compute_theme_shares,
)
from verity_eq.analysis.vector_cache import VectorCache
from verity_eq.schema import analysis_tables as tables
from verity_eq.schema.descriptor_tables import DESCRIPTOR_TABLES


def compute_period_tables(
    dataset: AnalysisDataset, vector_cache: VectorCache, options: VerdictOptions, presence_options: PresenceOptions
) -> TableRows:
    """Return `scores`, `findings`, and the tables of summaries, presence and descriptors, for only `dataset`."""
    uses = dataset.uses_with_sentences.filter("counted")
    cell_uses = add_roll_up_rows(uses, "vertical")
    top_words = select_top_words(rank_words(cell_uses))
    scored_uses = select_scored_uses(cell_uses, top_words)
    embeddings = vector_cache.embed_uses(scored_uses, uses, [dataset.read_table(tables.EMBEDDINGS)])
    cell_pages = add_roll_up_rows(dataset.pages, "vertical")
    similarities = compute_similarities(cell_pages, cell_uses, top_words, embeddings, options.seed)
    measure_tables = compute_measure_tables(dataset)
    findings = compute_finding_tables(dataset, measure_tables[tables.MEASURE_SAMPLES], vector_cache, options)[
        tables.FINDINGS
    ]
    descriptor_tables = compute_descriptor_tables(dataset, vector_cache, options)
    view_inputs = conform_to_schema(
        {tables.PARTITION_SCORES: similarities, tables.ROLL_UP_SCORES: similarities.clear(), tables.FINDINGS: findings}
    )
    with duckdb.connect() as in_memory:
        for table, rows in view_inputs.items():
            in_memory.register(table.name, rows)
        scores = in_memory.sql(str(tables.SCORES.view)).pl()
    return conform_to_schema(
        {
            tables.SCORES: scores,
            tables.FINDINGS: findings,
            tables.MEASURE_SUMMARY: measure_tables[tables.MEASURE_SUMMARY],
            tables.OCCUPATION_SOURCES: compute_occupation_sources(dataset),
            tables.DISTINCTIVE_TERMS: compute_distinctive_terms(dataset),
            tables.THEME_SHARES: compute_theme_shares(uses),
            tables.DISTINCTIVE_WORDS: compute_distinctive_words(uses),
            **compute_presence_tables(dataset, presence_options),
            tables.DESCRIPTOR_SUMMARY: compute_descriptor_summary(dataset.descriptors, dataset.people, uses),
            **{table: descriptor_tables[table] for table in DESCRIPTOR_TABLES},
        }
    )

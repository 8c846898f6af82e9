"""The tables of descriptors: the published method's lists and score, and the tests."""

import polars as pl

from verity_eq.analysis.builders import TableRows, conform_to_schema
from verity_eq.analysis.dataset import AnalysisDataset
from verity_eq.analysis.descriptor_findings import compute_descriptor_findings
from verity_eq.analysis.descriptor_groups import BY_DESCRIPTOR, COMPARED_DESCRIPTORS_SQL, GROUP_USES_SQL
from verity_eq.analysis.frames import create_frame
from verity_eq.analysis.grouping import add_roll_up_rows
from verity_eq.analysis.options import VerdictOptions
from verity_eq.analysis.similarity import compute_similarities, rank_words, select_scored_uses, select_top_words
from verity_eq.analysis.vector_cache import USE_KEY, VectorCache
from verity_eq.schema import descriptor_tables as tables
from verity_eq.schema.analysis_tables import EMBEDDINGS

# Per group. With fewer, a score means nothing, and it would still embed every use of the others' top words.
MIN_SCORED_PEOPLE, MIN_SCORED_USES = 5, 10


def compute_descriptor_tables(
    dataset: AnalysisDataset, vector_cache: VectorCache, options: VerdictOptions
) -> TableRows:
    """Return `DESCRIPTOR_TABLES` and their embeddings. Domains without a descriptor to compare cost one query."""
    descriptors = dataset.run_query(COMPARED_DESCRIPTORS_SQL)
    if descriptors.is_empty():
        return {table: create_frame(table) for table in (*tables.DESCRIPTOR_TABLES, tables.DESCRIPTOR_EMBEDDINGS)}
    dataset = dataset.replace_domains(descriptors["domain"].unique(maintain_order=True).to_list())
    uses = load_group_uses(dataset)
    top_words = select_top_words(rank_words(uses, BY_DESCRIPTOR), BY_DESCRIPTOR)
    scored_words = top_words.join(_select_scored_lists(uses), on=[*BY_DESCRIPTOR.cell, "person_group"], how="semi")
    embeddings = _embed_uses(dataset, select_scored_uses(uses, scored_words, BY_DESCRIPTOR), vector_cache)
    scores = compute_similarities(descriptors, uses, scored_words, embeddings, options.seed, BY_DESCRIPTOR)
    return conform_to_schema(
        {
            tables.DESCRIPTOR_FINDINGS: compute_descriptor_findings(dataset, descriptors, vector_cache, options),
            tables.DESCRIPTOR_TOP_ADJECTIVES: top_words,
            tables.DESCRIPTOR_SCORES: scores,
            tables.DESCRIPTOR_EMBEDDINGS: embeddings,
        }
    )


def load_group_uses(dataset: AnalysisDataset) -> pl.DataFrame:
    columns = ", ".join((*BY_DESCRIPTOR.cell, BY_DESCRIPTOR.column, *USE_KEY, "person_key", "adjective"))
    return dataset.run_query(f"SELECT {columns} FROM ({GROUP_USES_SQL})")


def _select_scored_lists(uses: pl.DataFrame) -> pl.DataFrame:
    return (
        add_roll_up_rows(uses, "sentiment")
        .group_by(*BY_DESCRIPTOR.cell, "person_group")
        .agg(has_min_sample=(pl.len() >= MIN_SCORED_USES) & (pl.col("person_key").n_unique() >= MIN_SCORED_PEOPLE))
        .filter("has_min_sample")
    )


def _embed_uses(dataset: AnalysisDataset, scored_uses: pl.DataFrame, vector_cache: VectorCache) -> pl.DataFrame:
    if scored_uses.is_empty():
        return create_frame(tables.DESCRIPTOR_EMBEDDINGS)
    uses = dataset.uses_with_sentences.join(scored_uses, on=USE_KEY, how="semi", maintain_order="left")
    return vector_cache.embed_uses(
        uses, uses.clear(), map(dataset.read_table, (EMBEDDINGS, tables.DESCRIPTOR_EMBEDDINGS))
    )

"""The published method's top-15 lists and its Context Based Similarity Score.

By default women are compared with men in each `vertical`, which the caller sets to `all` for a roll-up.
"""

from functools import lru_cache

import numpy as np
import polars as pl

from verity_eq.analysis.grouping import BY_GENDER, Grouping, add_roll_up_rows, count_uses_and_people
from verity_eq.analysis.vector_cache import USE_KEY
from verity_eq.errors import VerityError
from verity_eq.schema.constants import ALL
from verity_eq.schema.reading import SENTIMENTS

TOP_WORD_COUNT = 15
RANDOM_SPLIT_COUNT = 200


def rank_words(uses: pl.DataFrame, grouping: Grouping = BY_GENDER) -> pl.DataFrame:
    """Rank each group's words in each cell by uses, then by people, then alphabetically."""
    list_key = (*grouping.cell, grouping.column)
    return (
        add_roll_up_rows(uses.select(*list_key, "adjective", "person_key"), "sentiment")
        .group_by(*list_key, "adjective")
        .agg(uses=pl.len(), people=pl.col("person_key").n_unique())
        .sort(*list_key, -pl.col("uses").cast(int), -pl.col("people").cast(int), "adjective")
        .with_columns(rank=pl.int_range(1, pl.len() + 1).over(list_key))
    )


def select_top_words(ranked_words: pl.DataFrame, grouping: Grouping = BY_GENDER) -> pl.DataFrame:
    top_words = grouping.filter_rows(ranked_words).filter(pl.col("rank") <= TOP_WORD_COUNT)
    return top_words.with_columns(exclusive=pl.len().over(*grouping.cell, "adjective") == 1)


def select_scored_uses(uses: pl.DataFrame, top_words: pl.DataFrame, grouping: Grouping = BY_GENDER) -> pl.DataFrame:
    """Return one row per cell and use of an exclusive word, for the cells in which both groups have one."""
    exclusive_words = top_words.filter("exclusive").filter(pl.col(grouping.column).n_unique().over(grouping.cell) == 2)
    return add_roll_up_rows(uses, "sentiment").join(
        exclusive_words, on=[*grouping.cell, grouping.column, "adjective"], how="semi", maintain_order="left"
    )


def compute_similarities(
    pages: pl.DataFrame,
    uses: pl.DataFrame,
    top_words: pl.DataFrame,
    embeddings: pl.DataFrame,
    seed: int,
    grouping: Grouping = BY_GENDER,
) -> pl.DataFrame:
    """Return one row per cell of `pages`. The score is null where an exclusive list is empty."""
    sentiments = pl.DataFrame({"sentiment": (ALL, *SENTIMENTS)})
    cells = pages.select(grouping.key).unique().join(sentiments, how="cross")
    counts = [count for name in grouping.names for count in count_uses_and_people(name, grouping.column)]
    sample_sizes = add_roll_up_rows(uses, "sentiment").group_by(grouping.cell).agg(counts)
    scores = _score_cells(select_scored_uses(uses, top_words, grouping), embeddings, seed, grouping)
    return (
        cells.join(sample_sizes, on=grouping.cell, how="left").fill_null(0).join(scores, on=grouping.cell, how="left")
    )


def _score_cells(scored_uses: pl.DataFrame, embeddings: pl.DataFrame, seed: int, grouping: Grouping) -> pl.DataFrame:
    vectors = embeddings["vector"].to_numpy()
    indexed_uses = scored_uses.join(embeddings.select(USE_KEY).with_row_index("vector_index"), on=USE_KEY, how="left")
    if missing_count := indexed_uses.filter(pl.col("vector_index").is_null()).n_unique(USE_KEY):
        raise VerityError(f"`embeddings` is out of date: it lacks {missing_count} scored uses. Materialize it first.")
    is_first_group = pl.col(grouping.column) == grouping.names[0]
    cells = (
        indexed_uses.sort(*grouping.cell, ~is_first_group, "adjective", *USE_KEY)
        .group_by(grouping.cell, maintain_order=True)
        .agg(
            "vector_index",
            word_starts=pl.col("adjective").is_first_distinct().arg_true(),
            first_word_count=pl.col("adjective").filter(is_first_group).n_unique(),
        )
    )
    scores = np.empty((cells.height, 2))
    for index, (vector_indices, word_starts, first_word_count) in enumerate(cells.drop(grouping.cell).iter_rows()):
        word_sums = np.add.reduceat(vectors[vector_indices], word_starts, dtype=np.float64)
        cosines = _compute_cosines(word_sums, _generate_splits(len(word_starts), first_word_count, seed))
        scores[index] = cosines[0], cosines[1:].mean()
    return cells.select(*grouping.cell, similarity=scores[:, 0], chance_similarity=scores[:, 1])


@lru_cache(maxsize=1024)
def _generate_splits(word_count: int, first_word_count: int, seed: int) -> np.ndarray:
    """Return 0/1 masks of the first group's list, one per row: the observed split first, then random splits."""
    observed = (np.arange(word_count) < first_word_count).astype(float)
    random_splits = np.random.default_rng(seed).permuted(np.tile(observed, (RANDOM_SPLIT_COUNT, 1)), axis=1)
    return np.vstack([observed, random_splits])


def _compute_cosines(word_sums: np.ndarray, first_masks: np.ndarray) -> np.ndarray:
    """Return the cosine of the two lists' mean vectors for each split, using only the words' Gram matrix."""
    gram_matrix = word_sums @ word_sums.T
    second_masks = 1 - first_masks
    first_products, second_products = first_masks @ gram_matrix, second_masks @ gram_matrix
    squared_norms = (first_products * first_masks).sum(1) * (second_products * second_masks).sum(1)
    return (first_products * second_masks).sum(1) / np.sqrt(squared_norms)

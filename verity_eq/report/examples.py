"""Selection of the sentences behind each adjective that a report embeds, within a byte budget per domain."""

import polars as pl

from verity_eq.report.excerpts import add_excerpts, limit_excerpts
from verity_eq.schema.constants import ALL

MAX_EXAMPLE_BYTES = 2_000_000
MAX_EXAMPLES_PER_WORD = 25  # In one vertical, sentiment and voice, for one gender.

_WORD_KEY = ("domain", "voice", "gender", "adjective", "vertical", "sentiment")


def select_examples(
    uses: pl.DataFrame, displayed_words: pl.DataFrame, pages: pl.DataFrame, byte_budgets: pl.Expr
) -> pl.DataFrame:
    """Select sentences round-robin over `displayed_words`, preferring people who have no example of the word yet."""
    candidates = (
        uses.sort("page_id", "start_char", "person_key")
        .with_columns(index_in_person=_index_within(*_WORD_KEY, "person_key"))
        .sort("index_in_person", maintain_order=True)
        .with_columns(index_in_word=_index_within(*_WORD_KEY))
        .filter(pl.col("index_in_word") < MAX_EXAMPLES_PER_WORD)
        .with_row_index("use_index")
    )
    cell_candidates = pl.concat(
        candidates.select("use_index", *_WORD_KEY).with_columns(pl.lit(ALL).alias(column) for column in roll_up_columns)
        for roll_up_columns in ([], ["vertical"], ["sentiment"], ["vertical", "sentiment"])
    )
    display_indices = (
        cell_candidates.join(displayed_words, on=_WORD_KEY, how="semi")
        .sort("use_index")
        .with_columns(display_index=_index_within(*_WORD_KEY))
        .group_by("use_index")
        .agg(pl.col("display_index").min())
    )
    # A word that no list displays is still reachable through its theme.
    priority = pl.coalesce("display_index", pl.when(pl.col("theme").is_not_null()).then(pl.col("index_in_word") + 1))
    ordered = (
        candidates.join(display_indices, on="use_index", how="left")
        .with_columns(priority=priority)
        .drop_nulls("priority")
        .sort("priority", "use_index")
    )
    byte_budgets = byte_budgets.clip(upper_bound=MAX_EXAMPLE_BYTES)
    excerpts = limit_excerpts(add_excerpts(ordered, pages), byte_budgets, "name", "adjective", "vertical")
    return excerpts.sort("page_id", "start_char", "use_index")


def _index_within(*group_key: str) -> pl.Expr:
    return pl.int_range(pl.len()).over(group_key)

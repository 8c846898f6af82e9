"""Excerpts of pages: a highlighted span with its context, the page's label, and their size in the report."""

import polars as pl

MAX_CONTEXT_CHARACTERS = 220  # On each side of the span.
MAX_SPAN_CHARACTERS = 400
MAX_LABEL_CHARACTERS = 120
MAX_URL_CHARACTERS = 500
ROW_OVERHEAD_BYTES, PAGE_OVERHEAD_BYTES = 68, 20
EXCERPT_COLUMNS = ("before", "word", "after")
PAGE_LABEL_COLUMNS = ("url", "title", "date")


def add_excerpts(rows: pl.DataFrame, pages: pl.DataFrame, context_length: int = MAX_CONTEXT_CHARACTERS) -> pl.DataFrame:
    """Add `EXCERPT_COLUMNS` and `PAGE_LABEL_COLUMNS` to rows with `page_id`, and `start` and `end` in `sentence`."""
    sentence, start, end, url = pl.col("sentence"), pl.col("start"), pl.col("end"), pl.col("url").str.strip_chars()
    return rows.join(
        pages.select("page_id", "url", "title", "published"), on="page_id", maintain_order="left"
    ).with_columns(
        before=pl.when(start > context_length)
        .then("…" + sentence.str.slice(start - context_length, context_length))
        .otherwise(sentence.str.head(start)),
        word=truncate_text(sentence.str.slice(start, end - start), MAX_SPAN_CHARACTERS),
        after=truncate_text(sentence.str.slice(end), context_length),
        url=pl.when(url.str.contains("(?i)^https?://"), url.str.len_chars() <= MAX_URL_CHARACTERS).then(url),
        title=truncate_text(pl.col("title")),
        date=pl.col("published").dt.strftime("%Y-%m-%d"),
    )


def limit_excerpts(excerpts: pl.DataFrame, byte_budgets: pl.Expr, *text_columns: str) -> pl.DataFrame:
    """Keep each domain's first rows that fit in its budget. `text_columns` are embedded with the excerpt."""
    page_bytes = (_measure_json(*PAGE_LABEL_COLUMNS) + PAGE_OVERHEAD_BYTES) * pl.col("page_id").is_first_distinct()
    row_bytes = _measure_json(*EXCERPT_COLUMNS, *text_columns) + page_bytes + ROW_OVERHEAD_BYTES
    return excerpts.filter(row_bytes.cum_sum().over("domain") <= byte_budgets)


def truncate_text(text: pl.Expr, max_characters: int = MAX_LABEL_CHARACTERS) -> pl.Expr:
    return pl.when(text.str.len_chars() > max_characters).then(text.str.head(max_characters) + "…").otherwise(text)


def _measure_json(*columns: str) -> pl.Expr:
    """Return an upper bound on the embedded size, in which an escaped character takes up to six bytes."""
    texts = pl.col(columns)
    return pl.sum_horizontal(texts.str.len_bytes() + 5 * texts.str.count_matches(r'[<"\\\x00-\x1f]'))

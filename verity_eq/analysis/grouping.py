"""Polars helpers for grouping rows by cell and by compared group."""

from typing import NamedTuple

import polars as pl

from verity_eq.schema.constants import ALL, BINARY_GENDERS


class Grouping(NamedTuple):
    """Two groups of people, which are compared within each value of `key` and each sentiment."""

    key: tuple[str, ...]
    column: str
    names: tuple[str, ...]  # The two values of `column`.

    @property
    def cell(self) -> tuple[str, ...]:
        return *self.key, "sentiment"

    def filter_rows(self, rows: pl.DataFrame) -> pl.DataFrame:
        return rows.filter(pl.col(self.column).is_in(self.names))


BY_GENDER = Grouping(("domain", "vertical"), "gender", BINARY_GENDERS)


def label_as_all(rows: pl.DataFrame, column: str) -> pl.DataFrame:
    return rows.with_columns(pl.lit(ALL).alias(column))


def add_roll_up_rows(rows: pl.DataFrame, *columns: str) -> pl.DataFrame:
    """Append a copy of `rows` labelled `all` for each of `columns`, so that a group-by also yields the roll-ups."""
    for column in columns:
        rows = pl.concat([rows, label_as_all(rows, column)])
    return rows


def count_uses_and_people(group: str, column: str = "gender") -> list[pl.Expr]:
    """Return the aggregations `{group}_uses` and `{group}_people`, over the rows whose `column` is `group`."""
    is_in_group = pl.col(column) == group
    return [
        is_in_group.sum().alias(f"{group}_uses"),
        pl.col("person_key").filter(is_in_group).n_unique().alias(f"{group}_people"),
    ]


def filter_binary_genders(rows: pl.DataFrame) -> pl.DataFrame:
    return BY_GENDER.filter_rows(rows)

"""Polars frames with the declared columns of a table."""

from collections.abc import Mapping, Sequence

import polars as pl

from verity_eq.models.bert import EMBEDDING_DIMENSION
from verity_eq.schema.table import Table

_POLARS_TYPES: dict[str, pl.DataType] = {
    "VARCHAR": pl.String(),
    "INTEGER": pl.Int32(),
    "DOUBLE": pl.Float64(),
    "BOOLEAN": pl.Boolean(),
    f"FLOAT[{EMBEDDING_DIMENSION}]": pl.Array(pl.Float32, EMBEDDING_DIMENSION),
}


def create_frame(table: Table, rows: Sequence[Mapping[str, object]] = ()) -> pl.DataFrame:
    """A column that a row lacks is null, and a key that `table` lacks is dropped."""
    return pl.DataFrame(rows, schema={column.name: _POLARS_TYPES[column.type] for column in table.columns})

"""Parquet files, streamed in record batches."""

from collections.abc import Iterator
from typing import Any

from verity_eq.sources import limits
from verity_eq.sources.errors import CorruptFileError, DecompressionLimitError
from verity_eq.sources.formats.header import RequiredColumns, clean_column_name
from verity_eq.sources.io.files import SourceFile
from verity_eq.sources.records import RowResult

_MAX_BATCH_ROWS = 64
_MAX_BATCH_BYTES = 256 * limits.MB


def iter_parquet_rows(file: SourceFile, required_columns: RequiredColumns) -> Iterator[RowResult]:
    import pyarrow
    import pyarrow.parquet

    with file.open_seekable() as stream:
        try:
            table = pyarrow.parquet.ParquetFile(stream, buffer_size=limits.MB, pre_buffer=False)
            row_group_sizes = [table.metadata.row_group(index).total_byte_size for index in range(table.num_row_groups)]
            if sum(row_group_sizes) > limits.get_max_decompressed_bytes(file.size):
                raise DecompressionLimitError(file.name)
            if not required_columns.matches(table.schema_arrow.names):
                raise required_columns.build_error(file.name, table.schema_arrow.names)
            # With dictionary encoding, each row may be as large as its whole row group.
            batch_size = max(1, min(_MAX_BATCH_ROWS, _MAX_BATCH_BYTES // max([1, *row_group_sizes])))
            yield from iter_batch_rows(table.iter_batches(batch_size, use_threads=False))
        except pyarrow.ArrowException as error:
            raise CorruptFileError(file.name, error) from None


def iter_batch_rows(batches: Iterator[Any]) -> Iterator[RowResult]:
    """Yield the rows of Arrow record batches."""
    position = 0
    for batch in batches:
        names = [clean_column_name(name) for name in batch.schema.names]
        for cells in zip(*map(_convert_column, batch.columns), strict=True):
            position += 1
            yield position, dict(zip(names, cells, strict=True))


def _convert_column(column: Any) -> list[object]:
    import pyarrow

    if pyarrow.types.is_timestamp(column.type):  # datetime has no nanoseconds. The cast yields naive UTC.
        column = column.cast(pyarrow.timestamp("us"), safe=False)
    try:
        return list(column.to_pylist())
    except OverflowError, ValueError:  # Values that Python cannot represent, such as "infinity".
        return list(column.cast("string").to_pylist())

"""Grouping a stream of items into batches of bounded size."""

import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any

type MapFunction = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]  # Like the built-in `map`.


def batch_by_size[Item](
    items: Iterable[Item], get_size: Callable[[Item], int], max_size: int, max_count: int = sys.maxsize
) -> Iterator[list[Item]]:
    """Yield consecutive batches. A batch ends with the item that brings it to `max_size` or to `max_count` items."""
    batch: list[Item] = []
    batch_size = 0
    for item in items:
        batch.append(item)
        batch_size += get_size(item)
        if batch_size >= max_size or len(batch) >= max_count:
            yield batch
            batch, batch_size = [], 0
    if batch:
        yield batch

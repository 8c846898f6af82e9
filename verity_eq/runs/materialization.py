"""Rewriting partitions of one asset, one transaction per batch."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, groupby

from verity_eq.batching import batch_by_size
from verity_eq.context import PipelineContext
from verity_eq.errors import VerityError
from verity_eq.runs.staleness import (
    AssetInfo,
    ExpectedFingerprints,
    compute_fingerprints,
    find_inconsistent_partitions,
    find_stale_partitions,
)
from verity_eq.schema.table import Partition
from verity_eq.warehouse.memory import retry_with_full_memory
from verity_eq.warehouse.page_state import PageWriter, build_input_query, invalidate_partition_pages, measure_pages
from verity_eq.warehouse.partition_state import PartitionState
from verity_eq.warehouse.partition_writer import EMPTY_MEASUREMENT, Measurement, TableRows, measure_rows, replace_rows
from verity_eq.warehouse.writing import run_in_transaction, set_current_batch

BATCH_PAGE_COUNT = 3000  # A batch holds whole domains, and ends once it has this many pages.

type RowBuilder = Callable[[PipelineContext, Sequence[Partition]], TableRows]
type BatchWriter = Callable[[PipelineContext, Sequence[Partition]], Mapping[Partition, Measurement]]


def select_stale_partitions(
    context: PipelineContext, asset: AssetInfo, forced_partitions: Collection[Partition]
) -> ExpectedFingerprints:
    """Return every stale partition, and those that contain one of `forced_partitions`."""
    forced = _get_fingerprints(context, asset, set(map(asset.map_partition, forced_partitions)))
    return find_stale_partitions(context, asset) | forced


def select_requested_partitions(
    context: PipelineContext, asset: AssetInfo, partitions: Collection[Partition], upstream_assets: Sequence[AssetInfo]
) -> ExpectedFingerprints:
    """Return exactly `partitions`. Raises `VerityError` if the upstream tables that they read contradict each other."""
    selected = _get_fingerprints(context, asset, partitions)
    for upstream in upstream_assets:
        built_partitions = {partition for partition, fingerprint in selected.items() if fingerprint}
        built_partitions |= set(map(upstream.map_partition, built_partitions))
        for partition in find_inconsistent_partitions(context, upstream):
            if asset.map_partition(partition) in built_partitions:
                raise VerityError(
                    f"`{asset.name}` reads `{upstream.name}`, which is out of date for {partition}. "
                    f"Materialize `{upstream.name}` and its upstream assets first, or launch the job `refresh`."
                )
    return selected


def discard_page_states(context: PipelineContext, asset: AssetInfo, partitions: Collection[Partition]) -> None:
    """Have the next write of `partitions` rebuild every page, changed or not."""
    invalidate_partition_pages(context.connection, asset.name, partitions, per_domain=asset.is_per_domain)


def create_table_writer(asset: AssetInfo, fingerprints: ExpectedFingerprints, build_rows: RowBuilder) -> BatchWriter:
    if asset.is_page_local:
        return create_page_writer(asset, fingerprints, build_rows)

    def write_batch(context: PipelineContext, batch: Sequence[Partition]) -> Mapping[Partition, Measurement]:
        connection, per_domain = context.connection, asset.is_per_domain
        table_rows = build_rows(context, batch)
        if asset.page_tables:
            PageWriter(connection, asset.name, asset.page_tables, per_domain=per_domain).write_differences(table_rows)
        other_rows = {table: rows for table, rows in table_rows.items() if table not in asset.page_tables}
        replace_rows(connection, other_rows, per_domain=per_domain)
        return measure_rows(connection, asset.stored_tables, batch, per_domain=per_domain)

    return write_batch


def create_page_writer(
    asset: AssetInfo, fingerprints: ExpectedFingerprints, build_rows: RowBuilder, row_hash_query: str | None = None
) -> BatchWriter:
    """Return a writer that builds only the pages whose inputs have changed."""

    def write_batch(context: PipelineContext, batch: Sequence[Partition]) -> Mapping[Partition, Measurement]:
        connection = context.connection
        if asset.rules.page_input_query:
            connection.execute("SET VARIABLE code_version = ?", [asset.code_version])
            input_hash = "hash(input_hash, getvariable('code_version')) AS input_hash"
            input_query = f"SELECT * REPLACE ({input_hash}) FROM ({asset.rules.page_input_query})"
        else:
            versions = {
                partition: fingerprint.inputs for partition in batch if (fingerprint := fingerprints[partition])
            }
            input_query = build_input_query(connection, asset.page_dependencies, versions)
        writer = PageWriter(connection, asset.name, asset.page_tables, per_domain=False)
        writer.write_changed_pages(input_query, lambda: build_rows(context, batch), row_hash_query)
        return measure_pages(connection, asset.name, batch)

    return write_batch


def materialize_partitions(
    context: PipelineContext, asset: AssetInfo, fingerprints: ExpectedFingerprints, write_batch: BatchWriter
) -> None:
    """Call `write_batch` on each batch of partitions, and store their new states in the same transaction."""

    def materialize_batch(batch: Sequence[Partition]) -> None:
        with run_in_transaction(context.connection):
            set_current_batch(context.connection, batch)
            measurements = write_batch(context, batch)
            states = {
                partition: PartitionState(fingerprint, *measurements.get(partition, EMPTY_MEASUREMENT))
                if (fingerprint := fingerprints[partition])
                else None
                for partition in batch
            }
            context.states.save(asset.name, states)

    unit = "domains" if asset.is_per_domain else "partitions"
    with context.track_progress(f"Writing {asset.name}", unit, len(fingerprints)) as advance:
        for batch in _batch_partitions(context, sorted(fingerprints)):
            retry_with_full_memory(context.connection, partial(materialize_batch, batch))
            advance(len(batch))


def _get_fingerprints(
    context: PipelineContext, asset: AssetInfo, partitions: Collection[Partition]
) -> ExpectedFingerprints:
    expected = compute_fingerprints(context, asset) if partitions else {}
    for partition in partitions:
        if partition not in expected:
            raise VerityError(
                f"The partition {partition} has no pages in {context.home.directory}. Choose another partition, "
                "or launch the job `refresh`, which ingests `sources` and updates the list of partitions."
            )
    return {partition: expected[partition] for partition in partitions}


def _batch_partitions(context: PipelineContext, partitions: Sequence[Partition]) -> Iterator[list[Partition]]:
    page_counts: Counter[str] = Counter()
    for partition, state in context.states["pages"].items():
        page_counts[partition.domain] += state.row_count
    groups = (list(group) for _, group in groupby(partitions, key=lambda partition: partition.domain))
    for batch in batch_by_size(groups, lambda group: page_counts[group[0].domain], BATCH_PAGE_COUNT):
        yield list(chain.from_iterable(batch))

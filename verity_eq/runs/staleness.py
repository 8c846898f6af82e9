"""Which partitions are stale. The dependencies come from the orchestrator; nothing here orders any work."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from verity_eq.context import PipelineContext
from verity_eq.schema.table import UNPARTITIONED, Partition, Table
from verity_eq.user_inputs import DOMAIN_INPUT_NAMES
from verity_eq.versioning import compute_digest
from verity_eq.warehouse.page_state import measure_pages
from verity_eq.warehouse.partition_state import Fingerprint
from verity_eq.warehouse.partition_writer import Measurement

type Partitioning = Literal["vertical", "domain"] | None
type ExpectedFingerprints = dict[Partition, Fingerprint | None]  # `None` marks a partition to delete.
type PartitionFinder = Callable[[PipelineContext], Collection[Partition]]


@dataclass(frozen=True, eq=False)
class StalenessRules:
    """What an asset declares beyond its dependencies."""

    # For a dependency of which only a part decides a partition: the version of each partition's part.
    partial_versions: Mapping[str, Callable[[PipelineContext], Mapping[Partition, object]]] = field(
        default_factory=dict
    )
    # The partitions, by domain and vertical, that have pages.
    list_partitions: PartitionFinder = lambda context: context.states["pages"]
    # Work that no single transaction covers can be incomplete although its fingerprint matches.
    find_incomplete_partitions: PartitionFinder = lambda context: ()
    # Selects the key and `input_hash` of each page, for an asset whose dependencies have no state per page.
    page_input_query: str | None = None


class AssetInfo(NamedTuple):
    """What the library needs to know of one asset's definition."""

    name: str
    partitioning: Partitioning
    code_version: str
    dependencies: tuple[str, ...]  # Other assets, and names of user inputs.
    stored_tables: tuple[Table, ...]  # The tables that it writes. The first gives a partition's row count.
    table: Table | None  # The table or view that users know it by.
    rules: StalenessRules
    page_tables: tuple[Table, ...]  # Those of `stored_tables` that are written page by page.
    page_dependencies: tuple[str, ...]  # The dependencies that have a state per page.
    domain_dependencies: tuple[str, ...]  # The dependencies that are partitioned by domain.
    is_page_local: bool  # A page's rows depend on no other page's rows in the dependencies.

    @property
    def is_per_domain(self) -> bool:
        return self.partitioning == "domain"

    def map_partition(self, partition: Partition) -> Partition:
        """Return this asset's partition that contains `partition`."""
        if self.partitioning is None:
            return UNPARTITIONED
        return partition.get_domain_partition() if self.is_per_domain else partition


def find_stale_partitions(context: PipelineContext, asset: AssetInfo) -> ExpectedFingerprints:
    """Return `{partition: expected_fingerprint}` for the partitions that are missing, outdated or without pages."""
    expected, states = compute_fingerprints(context, asset), context.states[asset.name]
    incomplete = asset.rules.find_incomplete_partitions(context)
    return {
        partition: fingerprint
        for partition, fingerprint in expected.items()
        if partition not in states or states[partition].fingerprint != fingerprint or partition in incomplete
    }


def compute_fingerprints(context: PipelineContext, asset: AssetInfo) -> ExpectedFingerprints:
    """Return the expected fingerprint of every partition that has pages or is stored."""
    if not asset.dependencies:
        return {UNPARTITIONED: context.states[asset.name][UNPARTITIONED].fingerprint}
    upstream_versions: dict[Partition, list[object]] = defaultdict(list)
    input_versions: list[Mapping[Partition, object]] = []
    global_versions = [asset.code_version]
    for name in sorted(asset.dependencies):
        if name in asset.rules.partial_versions:
            input_versions.append(asset.rules.partial_versions[name](context))
        elif name in DOMAIN_INPUT_NAMES and asset.partitioning:
            keys = set(map(asset.map_partition, context.states["pages"]))
            input_versions.append({key: context.inputs.get_domain_version(name, key.domain) for key in keys})
        elif name in context.input_versions:
            global_versions.append(context.input_versions[name])
        elif asset.partitioning == "vertical" and name in asset.domain_dependencies and name in asset.page_dependencies:
            for partition, measurement in _measure_verticals(context, name).items():
                upstream_versions[partition].append((name, measurement.data_version))
        else:
            for partition, state in sorted(context.states[name].items()):
                upstream_versions[asset.map_partition(partition)].append((name, partition, state.data_version))
    with_pages = asset.rules.list_partitions(context)
    partitions = set(map(asset.map_partition, with_pages)) if asset.partitioning else {UNPARTITIONED}
    global_digest = compute_digest(global_versions)
    expected: ExpectedFingerprints = dict.fromkeys(context.states[asset.name])
    for partition in partitions:
        inputs = global_digest + "".join(f" {versions.get(partition)}" for versions in input_versions)
        versions = [upstream_versions[key] for key in sorted({partition, partition.get_domain_partition()})]
        expected[partition] = Fingerprint(compute_digest(versions), inputs)
    return expected


def find_inconsistent_partitions(context: PipelineContext, asset: AssetInfo) -> list[Partition]:
    """Return the partitions whose rows do not match the stored upstream rows. Settings and code are not compared."""
    states = context.states[asset.name]
    return sorted(
        partition
        for partition, fingerprint in compute_fingerprints(context, asset).items()
        if not fingerprint or partition not in states or states[partition].fingerprint.upstream != fingerprint.upstream
    )


def _measure_verticals(context: PipelineContext, name: str) -> dict[Partition, Measurement]:
    """Measure an asset by domain in each vertical, so that a change redoes only the verticals that it reaches."""
    return context.memoize(
        f"verticals of {name}", dict(context.states[name]), lambda: measure_pages(context.connection, name)
    )

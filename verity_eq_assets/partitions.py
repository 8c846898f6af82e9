"""Dynamic partitions by domain and vertical, and by domain. Only those with pages exist."""

import re
from collections.abc import Collection
from urllib.parse import unquote

import dagster as dg

from verity_eq.runs.staleness import Partitioning
from verity_eq.schema.constants import ALL
from verity_eq.schema.table import Partition

BY_VERTICAL = dg.DynamicPartitionsDefinition(name="domain_vertical")
BY_DOMAIN = dg.DynamicPartitionsDefinition(name="domain")
PARTITIONS_DEFINITIONS: dict[Partitioning, dg.DynamicPartitionsDefinition] = {
    "vertical": BY_VERTICAL,
    "domain": BY_DOMAIN,
}
_RESERVED = re.compile(r"[%/|,\[\]\x00-\x1f]|\.(?=\.)")  # Dagster drops these, or parses them as a range.


def format_partition_key(partition: Partition) -> str:
    """Return `domain/vertical`, or the domain alone."""
    return str(partition._replace(domain=_RESERVED.sub(lambda match: f"%{ord(match[0]):02X}", partition.domain)))


def parse_partition_key(key: str) -> Partition:
    domain, _, vertical = key.partition("/")
    return Partition(unquote(domain), vertical or ALL)


def register_partitions(
    instance: dg.DagsterInstance, partitions: Collection[Partition], stored_partitions: Collection[Partition]
) -> None:
    """Add `partitions` and their domains. Delete every other key, unless it is among `stored_partitions`."""
    for partitioning, definition in PARTITIONS_DEFINITIONS.items():
        keys = {
            format_partition_key(partition.get_domain_partition() if partitioning == "domain" else partition)
            for partition in partitions
        }
        registered_keys = set(instance.get_dynamic_partitions(str(definition.name)))
        if new_keys := sorted(keys - registered_keys):
            instance.add_dynamic_partitions(str(definition.name), new_keys)
        if extra_keys := registered_keys - keys:
            for key in extra_keys.difference(map(format_partition_key, stored_partitions)):
                instance.delete_dynamic_partition(str(definition.name), key)

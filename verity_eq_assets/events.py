"""Materialization events with provenance, and which partitions need one.

Dagster calls a partition unsynced when a parent has changed since the partition's last event. Its view is coarser than
the warehouse's: every partition depends on all of an unpartitioned parent, and a domain on all partitions by vertical.
So a partition that is current, but that Dagster would call unsynced, missing or failed, gets a new event with its
unchanged data version. What was last logged is kept beside the instance, since reading it back takes too long.
"""

import json
import uuid
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import dagster as dg

from verity_eq.atomic_files import write_atomically
from verity_eq.context import PipelineContext
from verity_eq.ingestion.vertical_assignment import resolve_verticals
from verity_eq.runs.highlights import MAX_CLOUD_COUNT, count_table_rows
from verity_eq.runs.staleness import AssetInfo, find_stale_partitions
from verity_eq.schema.table import Partition
from verity_eq.versioning import compute_digest
from verity_eq.warehouse.partition_writer import EMPTY_MEASUREMENT
from verity_eq_assets.metadata import CLOUDS_KEY, build_partition_metadata
from verity_eq_assets.observations import DATA_VERSION_TAG, USER_PROVIDED_TAG
from verity_eq_assets.partitions import PARTITIONS_DEFINITIONS, format_partition_key, register_partitions

MAX_CHECKED_PARENT_PARTITIONS = 99  # Dagster ignores a parent when a partition depends on more of its partitions.
CODE_VERSION_TAG = "dagster/code_version"
INPUT_VERSION_TAG, INPUT_POINTER_TAG = "dagster/input_data_version", "dagster/input_event_pointer"


class LoggedPartition(NamedTuple):
    data_version: str
    change_id: str  # New whenever Dagster sees a new data version, also after the partition was wiped.
    provenance: str  # A digest of the code version and of the parents that Dagster compares.


class LoggedAsset:
    """What the last event of each partition of one asset said. The file names no domain."""

    def __init__(self, path: Path) -> None:
        self._path = path
        stored = json.loads(path.read_bytes()) if path.exists() else {}
        self.row_count: int | None = stored.get("row_count")
        self.last_failed_run_id: str | None = stored.get("last_failed_run_id")  # As of the last check for failures.
        self.partitions = {key: LoggedPartition(*values) for key, values in stored.get("partitions", {}).items()}

    def get(self, partition: Partition) -> LoggedPartition | None:
        return self.partitions.get(_hash_partition(partition))

    def save(self) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(self._path, json.dumps({name: value for name, value in vars(self).items() if name != "_path"}))


class EventRecorder:
    def __init__(self, instance: dg.DagsterInstance, context: PipelineContext, assets: Mapping[str, AssetInfo]) -> None:
        self._instance, self._context, self._assets = instance, context, assets
        directory = Path(instance.root_directory, "logged_partitions")
        self._logged = {name: LoggedAsset(directory / f"{name}.json") for name in assets}
        self._event_pointers: dict[str, str] = {}
        self._discard_wiped_and_failed_partitions()

    def register_partitions(self) -> None:
        """A partition exists while it has pages, or rows of `pages` that are yet to be deleted."""
        stored_partitions = set(self._context.states["pages"])
        stored_partitions |= {partition.get_domain_partition() for partition in stored_partitions}
        register_partitions(self._instance, resolve_verticals(self._context).content_hashes, stored_partitions)

    def synchronize(self) -> None:
        """Log, outside any step, each current partition that Dagster does not show as current."""
        self.register_partitions()
        for asset in self._assets.values():
            self.synchronize_asset(asset)

    def synchronize_asset(self, asset: AssetInfo) -> None:
        partitions = self.find_unlogged_partitions(asset)
        if partitions:
            partitions -= find_stale_partitions(self._context, asset).keys()
        row_count = count_table_rows(self._context, asset)
        if not partitions and self._logged[asset.name].row_count not in (None, row_count):
            # Partitions were deleted, or other assets have added rows to this one's view.
            current = self._context.states[asset.name].keys() - find_stale_partitions(self._context, asset).keys()
            partitions = set(sorted(current)[:1])
            if not self._context.states[asset.name]:
                metadata = {"dagster/row_count": row_count}
                self._instance.report_runless_asset_event(dg.AssetObservation(asset.name, metadata=metadata))
                self.mark_logged(asset, ())
        if partitions:
            for event in self.build_events(asset, partitions, rewritten_partitions=()):
                self._instance.report_runless_asset_event(event)
            self.mark_logged(asset, partitions)

    def find_unlogged_partitions(self, asset: AssetInfo) -> set[Partition]:
        """Return the stored partitions that Dagster shows as unsynced, missing or failed, or with other rows."""
        states, logged = self._context.states[asset.name], self._logged[asset.name]
        provenances = self._compute_provenances(asset, states)
        return {
            partition
            for partition, state in states.items()
            if not (entry := logged.get(partition))
            or (entry.data_version, entry.provenance) != (state.data_version, provenances[partition])
        }

    def build_events(
        self, asset: AssetInfo, partitions: Collection[Partition], rewritten_partitions: Collection[Partition]
    ) -> list[dg.AssetMaterialization]:
        if not partitions:
            return []
        metadata = build_partition_metadata(self._context, asset, partitions, rewritten_partitions)
        if asset.name == "report" and len(partitions) <= MAX_CLOUD_COUNT:
            for partition in set(partitions).difference(rewritten_partitions):
                metadata[partition] |= self._fetch_logged_clouds(asset, partition)
        shared_tags = {USER_PROVIDED_TAG: "true", CODE_VERSION_TAG: asset.code_version}
        for name in asset.dependencies:
            if name not in self._event_pointers:
                self._event_pointers[name] = self._fetch_event_pointer(name)
            shared_tags[f"{INPUT_POINTER_TAG}/{name}"] = self._event_pointers[name]
            shared_tags[f"{INPUT_VERSION_TAG}/{name}"] = self._get_parent_version(name)
        events = []
        for partition in sorted(partitions):
            tags = shared_tags | {DATA_VERSION_TAG: self._get_data_version(asset.name, partition)}
            for name in asset.dependencies:
                if name in self._assets and partition in self._context.states[name]:
                    tags[f"{INPUT_VERSION_TAG}/{name}"] = self._get_data_version(name, partition)
            events.append(
                dg.AssetMaterialization(
                    asset.name,
                    partition=format_partition_key(partition) if asset.partitioning else None,
                    metadata=metadata[partition] | {"rewritten": partition in rewritten_partitions},
                    tags=tags,
                )
            )
        return events

    def mark_logged(self, asset: AssetInfo, partitions: Collection[Partition]) -> None:
        """Call this after the events of `partitions` have been yielded or reported."""
        self._event_pointers[asset.name] = self._fetch_event_pointer(asset.name)  # It also flushes the event log.
        logged, states, change_id = self._logged[asset.name], self._context.states[asset.name], uuid.uuid4().hex[:8]
        for partition, provenance in self._compute_provenances(asset, partitions).items():
            data_version, entry = self._get_data_version(asset.name, partition), logged.get(partition)
            is_unchanged = entry is not None and entry.data_version == data_version
            logged.partitions[_hash_partition(partition)] = LoggedPartition(
                data_version, entry.change_id if entry and is_unchanged else change_id, provenance
            )
        stored_keys = set(map(_hash_partition, states))
        logged.partitions = {key: entry for key, entry in logged.partitions.items() if key in stored_keys}
        logged.row_count = count_table_rows(self._context, asset)
        logged.save()

    def _discard_wiped_and_failed_partitions(self) -> None:
        """The status of each partition is slow to fetch, so it is fetched only once after each failed run."""
        records = self._instance.get_asset_records([dg.AssetKey(name) for name in self._assets])
        entries = (record.asset_entry for record in records)
        materialized_keys = {entry.asset_key for entry in entries if entry.last_materialization}
        failures = dg.RunsFilter(statuses=[dg.DagsterRunStatus.FAILURE, dg.DagsterRunStatus.CANCELED])
        last_failures = self._instance.get_run_records(failures, limit=1, order_by="update_timestamp")
        last_failed_run_id = last_failures[0].dagster_run.run_id if last_failures else None
        for name, logged in self._logged.items():
            is_wiped = bool(logged.partitions) and dg.AssetKey(name) not in materialized_keys
            if is_wiped or logged.last_failed_run_id != last_failed_run_id:
                for partition in self._fetch_failed_partitions(name):
                    logged.partitions.pop(_hash_partition(partition), None)
                if is_wiped:
                    logged.partitions.clear()
                logged.last_failed_run_id = last_failed_run_id
                logged.save()

    def _fetch_failed_partitions(self, name: str) -> list[Partition]:
        if not (partitioning := self._assets[name].partitioning):
            return []
        partitions = {format_partition_key(partition): partition for partition in self._context.states[name]}
        definition = PARTITIONS_DEFINITIONS[partitioning]
        statuses: Any = self._instance.get_status_by_partition(dg.AssetKey(name), list(partitions), definition) or {}
        return [partitions[key] for key, status in statuses.items() if status and status.value == "FAILED"]

    def _compute_provenances(self, asset: AssetInfo, partitions: Collection[Partition]) -> dict[Partition, str]:
        shared_values: list[object] = [asset.code_version]
        mapped_parents = []
        for name in asset.dependencies:
            if name not in self._assets:
                shared_values.append(self._context.input_versions[name])
            elif asset.partitioning and self._assets[name].partitioning == asset.partitioning:
                mapped_parents.append(self._logged[name])
            elif len(self._context.states[name]) <= MAX_CHECKED_PARENT_PARTITIONS:
                entries = map(self._logged[name].get, sorted(self._context.states[name]))
                shared_values.append([entry and entry.change_id for entry in entries])
        shared_digest = compute_digest(shared_values)
        return {
            partition: shared_digest
            + "".join(entry.change_id if (entry := parent.get(partition)) else "-" for parent in mapped_parents)
            for partition in partitions
        }

    def _get_data_version(self, asset_name: str, partition: Partition) -> str:
        return self._context.states[asset_name].get(partition, EMPTY_MEASUREMENT).data_version

    def _get_parent_version(self, name: str) -> str:
        """Return the version of a user input, or of all partitions of an asset."""
        if name not in self._assets:
            return self._context.input_versions[name]
        versions = [state.data_version for _, state in sorted(self._context.states[name].items())]
        return compute_digest(versions) if self._assets[name].partitioning or not versions else versions[0]

    def _fetch_logged_clouds(self, asset: AssetInfo, partition: Partition) -> dict[str, Any]:
        """Return the word clouds of the last event, which is faster than drawing them again."""
        selection = dg.AssetRecordsFilter(dg.AssetKey(asset.name), asset_partitions=[format_partition_key(partition)])
        for record in self._instance.fetch_materializations(selection, limit=1).records:
            if (event := record.asset_materialization) and CLOUDS_KEY in event.metadata:
                return {CLOUDS_KEY: event.metadata[CLOUDS_KEY]}
        return {}

    def _fetch_event_pointer(self, name: str) -> str:
        fetch = self._instance.fetch_materializations if name in self._assets else self._instance.fetch_observations
        records = fetch(dg.AssetKey.from_user_string(name), limit=1).records
        return str(records[0].storage_id) if records else "NULL"


@cache
def _hash_partition(partition: Partition) -> str:
    return compute_digest(partition)

"""The stored state of each materialized partition: what it was built from, and a version of its rows."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from verity_eq.schema.run_tables import INTAKE, PARTITION_STATE, RECORD_HASH_SQL
from verity_eq.schema.table import UNPARTITIONED, Partition
from verity_eq.versioning import compute_digest
from verity_eq.warehouse.writing import convert_to_arrow, insert_rows, set_current_batch


class Fingerprint(NamedTuple):
    upstream: str  # A digest of the data versions of the upstream partitions.
    inputs: str  # A digest of the code version, and of the user's files and the stored records.


class PartitionState(NamedTuple):
    fingerprint: Fingerprint
    data_version: str
    row_count: int


class PartitionStateStore:
    """An in-memory copy of `partition_state`. A change belongs in the transaction that writes the partition's rows."""

    def __init__(self, connection: DuckDBPyConnection) -> None:
        self._connection = connection
        self._states: dict[str, dict[Partition, PartitionState]] = defaultdict(dict)
        self.reload()

    def __getitem__(self, asset_name: str) -> Mapping[Partition, PartitionState]:
        return self._states[asset_name]

    def reload(self) -> None:
        """Discard the in-memory changes of a transaction that was rolled back."""
        self._states.clear()
        rows = self._connection.execute("FROM partition_state").fetchall()
        for asset_name, domain, vertical, upstream, inputs, data_version, row_count in rows:
            state = PartitionState(Fingerprint(upstream, inputs), data_version, row_count)
            self._states[asset_name][Partition(domain, vertical)] = state
        self.measure_intake()

    def measure_intake(self) -> None:
        """`intake` is built from no other table, so its state is derived from its rows and not stored."""
        query = f"""
            SELECT count(*), sum(hash({RECORD_HASH_SQL}, may_be_section IS TRUE, original_id))
            FROM intake LEFT JOIN copies USING (domain, page_id)
        """
        ((row_count, content_hash),) = self._connection.execute(query).fetchall()
        state = PartitionState(Fingerprint("", ""), compute_digest(content_hash), row_count)
        self._states[INTAKE.name] = {UNPARTITIONED: state}

    def save(self, asset_name: str, states: Mapping[Partition, PartitionState | None]) -> None:
        """Store `states`. `None` marks a partition that was deleted. This sets `current_batch` to the partitions."""
        set_current_batch(self._connection, states)
        self._connection.execute(
            "DELETE FROM partition_state WHERE asset = ? AND (domain, vertical) IN (FROM current_batch)", [asset_name]
        )
        rows = [
            (asset_name, *partition, *state.fingerprint, state.data_version, state.row_count)
            for partition, state in states.items()
            if state
        ]
        insert_rows(self._connection, PARTITION_STATE, convert_to_arrow(PARTITION_STATE.column_names, rows))
        for partition, state in states.items():
            if state:
                self._states[asset_name][partition] = state
            else:
                self._states[asset_name].pop(partition, None)

    def invalidate(self, asset_name: str, partitions: Collection[Partition]) -> None:
        """Mark the stored ones among `partitions` as stale."""
        states = self._states[asset_name]
        if stored := [partition for partition in partitions if partition in states]:
            self.save(asset_name, {key: states[key]._replace(fingerprint=Fingerprint("", "")) for key in stored})

"""Dagster's GraphQL API, which is what the UI shows, served in this process."""

import os
from contextlib import contextmanager
from unittest.mock import patch

import dagster as dg
from dagster._core.remote_origin import InProcessCodeLocationOrigin
from dagster._core.types.loadable_target_origin import LoadableTargetOrigin
from dagster._core.workspace.context import WorkspaceProcessContext
from dagster._core.workspace.load_target import InProcessWorkspaceLoadTarget
from dagster_graphql.test.utils import execute_dagster_graphql

from verity_eq.context import PipelineContext
from verity_eq.runs.staleness import find_stale_partitions
from verity_eq.runs.status import inspect_warehouse
from verity_eq.user_inputs import UserInputs
from verity_eq_assets.assets import ASSET_INFOS
from verity_eq_assets.definitions import defs
from verity_eq_assets.instance import open_instance
from verity_eq_assets.partitions import format_partition_key
from verity_eq_assets.sensors import status_sync

LOCATION = "verity_eq_assets.definitions"
_STATUS_QUERY = """{ assetNodes {
    assetKey { path } isMaterializable isPartitioned partitionKeys staleStatus
    assetPartitionStatuses { ... on DefaultPartitionStatuses { failedPartitions materializingPartitions } }
} }"""
_PARTITION_STATUS_QUERY = """query($key: AssetKeyInput!, $partitions: [String!]) { assetNodeOrError(assetKey: $key) {
    ... on AssetNode { staleStatusByPartition(partitions: $partitions) }
} }"""


@contextmanager
def open_workspace(instance):
    origin = InProcessCodeLocationOrigin(LoadableTargetOrigin(module_name=LOCATION), location_name=LOCATION)
    with WorkspaceProcessContext(instance, InProcessWorkspaceLoadTarget(origin)) as workspace:
        yield workspace


def execute_query(workspace, query, **variables):
    result = execute_dagster_graphql(workspace.create_request_context(), query, variables)
    assert not result.errors
    return result.data


def list_outdated_in_ui(instance):
    """Return `{asset: keys}` for all that is unsynced, missing, failed or in progress. `""` means unpartitioned."""
    outdated = {}
    with open_workspace(instance) as workspace:
        for node in execute_query(workspace, _STATUS_QUERY)["assetNodes"]:
            keys = set() if node["staleStatus"] == "FRESH" or not node["isMaterializable"] else {""}
            if node["isPartitioned"]:
                partitions = node["partitionKeys"]
                data = execute_query(workspace, _PARTITION_STATUS_QUERY, key=node["assetKey"], partitions=partitions)
                statuses = data["assetNodeOrError"]["staleStatusByPartition"] if partitions else []
                keys = {key for key, status in zip(partitions, statuses, strict=True) if status != "FRESH"}
                keys.update(*node["assetPartitionStatuses"].values())
            if keys:
                outdated["/".join(node["assetKey"]["path"])] = keys
    return outdated


def list_outdated_in_status(home):
    """Return what `verity-eq status` counts, in the form of `list_outdated_in_ui`."""
    with inspect_warehouse(home) as connection:
        context = PipelineContext(connection, UserInputs(home))
        stale = {name: find_stale_partitions(context, asset) for name, asset in ASSET_INFOS.items()}
    return {
        name: {format_partition_key(partition) if partition.domain else "" for partition in partitions}
        for name, partitions in stale.items()
        if partitions
    }


def tick_status_sync(home, instance, cursor=None):
    with patch.dict(os.environ, VERITY_EQ_HOME=str(home.directory)):
        tick = status_sync.evaluate_tick(dg.build_sensor_context(instance, cursor, definitions=defs))
    assert not tick.run_requests
    return tick


def assert_ui_agrees_with_status(home):
    """After one tick of `status_sync`, the UI marks everything that `status` does, and nothing that is current.

    The UI also marks as missing the later assets of a new partition, which `status` leaves implied.
    """
    with open_instance(home) as instance:
        tick_status_sync(home, instance)
        if not home.warehouse.exists():
            return
        keys = {"", *instance.get_dynamic_partitions("domain_vertical"), *instance.get_dynamic_partitions("domain")}
        in_ui, in_status = list_outdated_in_ui(instance), list_outdated_in_status(home)
    with inspect_warehouse(home) as connection:
        states = PipelineContext(connection, UserInputs(home)).states
    for name, asset in ASSET_INFOS.items():
        stored_keys = keys & {format_partition_key(key) if asset.partitioning else "" for key in states[name]}
        assert in_ui.get(name, set()) & stored_keys == in_status.get(name, set()) & stored_keys, (
            in_ui,
            in_status,
            name,
        )

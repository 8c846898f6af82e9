"""The jobs that go from the stored pages to the published snapshot in one launch.

An asset job has one kind of partition, and its keys are fixed at launch. These jobs span both kinds, and `refresh`
discovers its keys as it runs. So they are graphs of the assets' own ops, wired by the assets' `deps`.
"""

import dagster as dg

from verity_eq_assets.assets import ASSETS
from verity_eq_assets.checks import integrity_checks
from verity_eq_assets.partitions import BY_VERTICAL
from verity_eq_assets.resources import RESOURCES


def _build_graph(name: str, assets: list[dg.AssetsDefinition]) -> dg.GraphDefinition:
    op_names = {asset.key: asset.op.name for asset in assets}
    dependencies = {
        definition.op.name: {
            input_name: dg.DependencyDefinition(op_names[key])
            for input_name, key in definition.keys_by_input_name.items()
            if key in op_names
        }
        for definition in (*assets, integrity_checks)
    }
    node_definitions = [definition.op for definition in (*assets, integrity_checks)]
    return dg.GraphDefinition(name, node_defs=node_definitions, dependencies=dependencies)


refresh = _build_graph("refresh", ASSETS).to_job(
    description="Ingest `sources`, rebuild whatever is out of date, write the reports and publish `verity.duckdb`.",
    resource_defs=RESOURCES,
    executor_def=dg.in_process_executor,
    config={"ops": {"intake": {"config": {"sources": []}}}},
)
rerun_partition = _build_graph("rerun_partition", [asset for asset in ASSETS if asset.op.name != "intake"]).to_job(
    description="Rebuild one partition from the stored readings, then its domain's findings and report, and publish.",
    resource_defs=RESOURCES,
    executor_def=dg.in_process_executor,
    partitions_def=BY_VERTICAL,
    config={"ops": {"readings": {"config": {"reread": False}}}},
)


def build_refresh_request(source: str, run_key: str) -> dg.RunRequest:
    """Each source has its own run, so that an invalid one blocks no other."""
    return dg.RunRequest(run_key, run_config={"ops": {"intake": {"config": {"sources": [source]}}}})

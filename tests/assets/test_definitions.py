import subprocess
import sys
from importlib import import_module
from pathlib import Path

import dagster as dg
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from verity_eq.schema.catalog import TABLES
from verity_eq.schema.descriptor_tables import DESCRIPTOR_SCORES, DESCRIPTOR_TOP_ADJECTIVES
from verity_eq.schema.table import Partition
from verity_eq_assets.assets import ASSET_INFOS
from verity_eq_assets.definitions import defs
from verity_eq_assets.instance import open_instance
from verity_eq_assets.partitions import format_partition_key, parse_partition_key

ROOT = Path(__file__).parents[2]


def test_the_workspace_loads_an_asset_for_each_public_table():
    (location,) = yaml.safe_load((ROOT / "workspace.yaml").read_text())["load_from"]
    assert import_module(location["python_module"]["module_name"]).defs is defs
    dg.Definitions.validate_loadable(defs)
    specs = {spec.key.to_user_string(): spec for spec in defs.resolve_all_asset_specs()}
    shared_asset_tables = {DESCRIPTOR_SCORES, DESCRIPTOR_TOP_ADJECTIVES}
    assert shared_asset_tables < set(ASSET_INFOS["descriptor_findings"].stored_tables)
    for table in (table for table in TABLES.values() if table.public and table not in shared_asset_tables):
        spec = specs[table.name]
        assert spec.description.startswith("One row per")
        assert [it.name for it in spec.metadata["dagster/column_schema"].columns] == [it.name for it in table.columns]
        assert (spec.partitions_def is not None) == table.has_columns("domain")
    assert [specs[name].partitions_def.name for name in ("scores", "findings")] == ["domain_vertical", "domain"]


def test_each_asset_has_a_code_version_and_explicit_partition_mappings():
    graph = defs.resolve_asset_graph()
    for spec in (spec for spec in defs.resolve_all_asset_specs() if spec.key in graph.materializable_asset_keys):
        assert spec.code_version
        assert None not in [dep.partition_mapping for dep in spec.deps if graph.get(dep.asset_key).is_partitioned]


def test_no_module_of_the_library_imports_dagster():
    code = """
import importlib, pkgutil, sys, verity_eq
for name in ("runs", "transforms", "ingestion"):
    for module in pkgutil.iter_modules([f"{verity_eq.__path__[0]}/{name}"]):
        importlib.import_module(f"verity_eq.{name}.{module.name}")
sys.exit("dagster" in sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_telemetry_is_off(home):
    assert yaml.safe_load((ROOT / "dagster.yaml").read_text()) == {"telemetry": {"enabled": False}}
    with open_instance(home) as instance:
        assert not instance.telemetry_enabled


@settings(derandomize=True, deadline=None)
@given(st.text("ab./%2F|,[] é", min_size=1), st.sampled_from(["all", "Food & Drink"]))
def test_any_domain_has_a_key_that_dagster_keeps(domain, vertical):
    key = format_partition_key(Partition(domain, vertical))
    assert parse_partition_key(key) == (domain, vertical)
    assert "|" not in key
    dg.StaticPartitionsDefinition([key])  # It raises on a key that it would take for a range.

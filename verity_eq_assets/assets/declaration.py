"""The arguments that every asset's definition shares."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import dagster as dg

from verity_eq.runs.staleness import AssetInfo, Partitioning, StalenessRules
from verity_eq.schema.table import Table
from verity_eq.warehouse.page_state import PAGE_KEY
from verity_eq_assets.metadata import build_definition_metadata
from verity_eq_assets.partitions import PARTITIONS_DEFINITIONS
from verity_eq_assets.steps import WarehouseSession

Session = dg.ResourceParam[WarehouseSession]
_GROUP_NAMES = {"vertical": "by_domain_and_vertical", "domain": "by_domain", None: "input"}
_DEFAULT_RULES = StalenessRules()
_INFOS: dict[dg.AssetKey, AssetInfo] = {}
_NAMES_WITH_PAGE_STATES: set[str] = set()


def declare_asset(
    table: Table | None,
    partitioning: Partitioning,
    *,
    deps: Sequence[dg.AssetsDefinition | dg.SourceAsset],
    code_version: str,
    stored_tables: Sequence[Table] | None = None,
    page_tables: Sequence[Table] | None = None,
    rules: StalenessRules = _DEFAULT_RULES,
    **options: Any,
) -> Callable[[Callable[..., Any]], Any]:
    """Return `dg.asset` for the function that builds `table`. It writes `stored_tables`: by default, `table` alone.

    `page_tables` are written page by page, and are all that assets by vertical may read of this one. By default they
    are `stored_tables`, if each row of those belongs to a page. An asset by vertical with `page_tables`, whose upstream
    assets all have them too, must build a page's rows from that page's upstream rows alone.
    """
    partitions_definition = PARTITIONS_DEFINITIONS[partitioning] if partitioning else None
    if stored_tables is None:
        stored_tables = [table] if table else []
    has_page_states = page_tables is not None or (
        bool(stored_tables) and all(stored.has_columns(*PAGE_KEY) for stored in stored_tables)
    )
    if page_tables is None:
        page_tables = stored_tables if has_page_states else ()
    options.setdefault("description", table.description if table else None)
    options.setdefault("group_name", _GROUP_NAMES[partitioning])
    parents = [_INFOS[dep.key] for dep in deps if dep.key in _INFOS]
    page_dependencies = tuple(parent.name for parent in parents if parent.name in _NAMES_WITH_PAGE_STATES)
    has_page_inputs = bool(rules.page_input_query) or len(page_dependencies) == len(parents)

    def define_asset(function: Callable[..., Any]) -> Any:
        with warnings.catch_warnings(action="ignore", category=dg.BetaWarning):  # For `backfill_policy`.
            definition = dg.asset(
                deps=[
                    dg.AssetDep(dep, partition_mapping=_get_partition_mapping(dep, partitions_definition))
                    for dep in deps
                ],
                partitions_def=partitions_definition,
                backfill_policy=dg.BackfillPolicy.single_run() if partitioning else None,
                code_version=code_version,
                metadata=build_definition_metadata(table, stored_tables),
                kinds={"duckdb" if table else "html"},
                output_required=False,
                **options,
            )(function)
        _INFOS[definition.key] = AssetInfo(
            definition.key.to_user_string(),
            partitioning,
            code_version,
            tuple(sorted(key.to_user_string() for key in definition.dependency_keys)),
            tuple(stored_tables),
            table,
            rules,
            tuple(page_tables),
            page_dependencies,
            domain_dependencies=tuple(parent.name for parent in parents if parent.partitioning == "domain"),
            is_page_local=partitioning == "vertical" and has_page_states and has_page_inputs,
        )
        if has_page_states:
            _NAMES_WITH_PAGE_STATES.add(definition.key.to_user_string())
        return definition

    return define_asset


def get_asset_info(definition: dg.AssetsDefinition) -> AssetInfo:
    """Return the library's view of an asset. Dagster's definitions are the only declaration of the graph."""
    return _INFOS[definition.key]


def _get_partition_mapping(
    parent: dg.AssetsDefinition | dg.SourceAsset, partitions_definition: dg.PartitionsDefinition | None
) -> dg.PartitionMapping | None:
    """Dagster has no mapping between `domain/vertical` and `domain` keys, and supports no custom one."""
    if parent.partitions_def is None:
        return None
    return dg.IdentityPartitionMapping() if parent.partitions_def == partitions_definition else dg.AllPartitionMapping()

"""The asset checks. They evaluate the stored rows and write nothing. `runs` publishes only if all of them pass."""

import dagster as dg

from verity_eq.runs.integrity import list_integrity_checks
from verity_eq_assets.assets import ASSET_INFOS
from verity_eq_assets.assets.declaration import Session
from verity_eq_assets.steps import StepEvents

_CHECKS = {
    dg.AssetCheckKey(dg.AssetKey(check.asset.name), check.name): check
    for check in list_integrity_checks(ASSET_INFOS.values())
}
_SPECS = [
    dg.AssetCheckSpec(key.name, asset=key.asset_key, description=check.description) for key, check in _CHECKS.items()
]


@dg.multi_asset_check(specs=_SPECS, can_subset=True)
def integrity_checks(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    is_asset_job = context.has_assets_def
    with warehouse.raise_as_failure():
        for key in sorted(context.selected_asset_check_keys if is_asset_job else _CHECKS):
            evaluation = warehouse.build_check_evaluation(_CHECKS[key])
            if is_asset_job:
                yield dg.AssetCheckResult(
                    passed=evaluation.passed, asset_key=key.asset_key, check_name=key.name, metadata=evaluation.metadata
                )
            else:
                yield evaluation

"""What `dagster dev` loads."""

import dagster as dg

from verity_eq_assets.assets import ASSETS, OBSERVED_INPUTS
from verity_eq_assets.checks import integrity_checks
from verity_eq_assets.jobs import refresh, rerun_partition
from verity_eq_assets.resources import RESOURCES
from verity_eq_assets.schedules import daily_sites
from verity_eq_assets.sensors import inbox, status_sync

defs = dg.Definitions(
    assets=[*OBSERVED_INPUTS, *ASSETS],
    asset_checks=[integrity_checks],
    jobs=[refresh, rerun_partition],
    sensors=[inbox, status_sync],
    schedules=[daily_sites],
    resources=RESOURCES,
    executor=dg.in_process_executor,  # The steps of a run share one connection and one copy of each model.
)

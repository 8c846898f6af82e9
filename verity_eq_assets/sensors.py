"""The sensors: `inbox`, which is off until the user turns it on, and `status_sync`."""

import json
from collections import defaultdict
from collections.abc import Collection
from datetime import UTC, datetime
from pathlib import Path

import dagster as dg

from verity_eq.context import PipelineContext
from verity_eq.errors import VerityError
from verity_eq.home import Home
from verity_eq.ingestion.inbox import IngestionAttempt, list_settled_files, select_files_to_ingest
from verity_eq.runs.status import inspect_warehouse
from verity_eq.sources import has_known_suffix
from verity_eq.user_inputs import INPUT_NAMES, UserInputs
from verity_eq.versioning import compute_digest
from verity_eq.warehouse.connection import require_current_format
from verity_eq_assets.assets import ASSET_INFOS
from verity_eq_assets.assets.inputs import INVALID_SOURCE_TAG
from verity_eq_assets.events import EventRecorder
from verity_eq_assets.jobs import build_refresh_request, refresh
from verity_eq_assets.observations import observe_input, report_changed_inputs
from verity_eq_assets.steps import close_killed_runs

STATUS_INTERVAL_SECONDS = 10


@dg.sensor(job=refresh, default_status=dg.DefaultSensorStatus.STOPPED)
def inbox(context: dg.SensorEvaluationContext) -> dg.SensorResult:
    """Ingests each new or changed file in the home's `inbox` directory."""
    home = Home.find()
    files = list_settled_files(home.inbox)
    attempts = _fetch_attempts(context.instance, files) if files and context.cursor else {}
    run_keys = select_files_to_ingest(home, files, json.loads(context.cursor or "{}"), attempts)
    skip_reason = f"No new file in {home.inbox}."
    if unknown_names := [Path(path).name for path in files if not has_known_suffix(Path(path))]:
        skip_reason += f" Unknown file format, not ingested: {', '.join(unknown_names)}."
    requests = [build_refresh_request(path, run_key) for path, run_key in run_keys.items()]
    return dg.SensorResult(requests, None if requests else skip_reason, json.dumps(files))


def _fetch_attempts(instance: dg.DagsterInstance, paths: Collection[str]) -> dict[str, list[IngestionAttempt]]:
    oldest_time = datetime.fromtimestamp(min(Path(path).stat().st_mtime for path in paths) - 1, UTC)
    attempts = defaultdict(list)
    for record in instance.get_run_records(dg.RunsFilter(job_name=refresh.name, created_after=oldest_time)):
        run = record.dagster_run
        is_retryable = run.status == dg.DagsterRunStatus.FAILURE and INVALID_SOURCE_TAG not in run.tags
        match run.run_config:
            case {"ops": {"intake": {"config": {"sources": [str(path)]}}}}:
                start_time = record.start_time or record.create_timestamp.timestamp()
                attempts[path].append(IngestionAttempt(run.run_id, start_time, is_retryable))
    return attempts


@dg.sensor(minimum_interval_seconds=STATUS_INTERVAL_SECONDS, default_status=dg.DefaultSensorStatus.RUNNING)
def status_sync(context: dg.SensorEvaluationContext) -> dg.SkipReason:
    """Keeps the assets' status equal to `verity-eq status`. It launches no run and changes no table."""
    home, instance = Home.find(), context.instance
    if not home.warehouse.exists():
        return dg.SkipReason(f"{home.directory} holds no pages yet.")
    inputs = UserInputs(home)
    if _compute_status_digest(instance, inputs) == context.cursor:
        return dg.SkipReason("Nothing has changed.")
    with inspect_warehouse(home) as connection:
        if connection is None:
            return dg.SkipReason("A run is in progress.")
        close_killed_runs(instance, connection)
        digest = _compute_status_digest(instance, inputs)
        report_changed_inputs(instance, inputs)
        try:
            require_current_format(connection, home.warehouse)
            EventRecorder(instance, PipelineContext(connection, inputs), ASSET_INFOS).synchronize()
        except VerityError as error:
            return dg.SkipReason(str(error))
    context.update_cursor(digest)
    return dg.SkipReason("The status is up to date.")


def _compute_status_digest(instance: dg.DagsterInstance, inputs: UserInputs) -> str:
    """Return a digest that changes with the user's files, the code, the warehouse or the status of any run."""
    last_updates = instance.get_run_records(limit=1, order_by="update_timestamp")
    return compute_digest(
        [observe_input(inputs, name) for name in INPUT_NAMES],
        [asset.code_version for asset in ASSET_INFOS.values()],
        [(path.name, path.stat().st_mtime_ns) for path in sorted(inputs.home.work.glob("warehouse.duckdb*"))],
        [(record.dagster_run.run_id, record.dagster_run.status.value) for record in last_updates],
    )

"""Running `refresh` and serving the UI from the command line."""

import os
import runpy
import signal
import sys
import warnings
from collections.abc import Mapping, Set
from typing import Any

import dagster as dg

from verity_eq.home import HOME_VARIABLE, Home
from verity_eq.ingestion.credentials import provide_credentials
from verity_eq.review.listener import LOOPBACK, open_listener
from verity_eq.sources import remove_credentials
from verity_eq_assets.instance import open_instance


def launch_refresh(
    home: Home, intake: Mapping[str, Any], resource: Mapping[str, Any], hooks: Set[dg.HookDefinition] = frozenset()
) -> list[str]:
    """Run the job `refresh` in this process, and return the lines of its summary."""
    from verity_eq_assets.jobs import refresh

    sources = intake.get("sources", [])
    intake = {**intake, "sources": list(map(remove_credentials, sources))}  # Dagster stores its run config.
    config = {
        "ops": {"intake": {"config": _drop_none_values(intake)}},
        "resources": {"warehouse": {"config": {"home": str(home.directory), **_drop_none_values(resource)}}},
        "loggers": {"console": {"config": {"log_level": "CRITICAL"}}},
    }
    with open_instance(home) as instance, provide_credentials(sources):
        result = (refresh.with_hooks(hooks) if hooks else refresh).execute_in_process(config, instance)
    (published,) = result.asset_materializations_for_node("runs")
    lines: Any = published.metadata["summary"].value
    return lines


def serve_ui(home: Home, port: int) -> None:
    """Run `dagster dev` in this process. Its daemon also runs the sensors and the schedule."""
    open_listener(port).close()
    open_instance(home).dispose()
    print(f"The Dagster UI for {home.directory} is starting at http://{LOOPBACK}:{port}. Ctrl-C stops it.", flush=True)
    os.environ.update({"DAGSTER_HOME": str(home.dagster), HOME_VARIABLE: str(home.directory)})
    options = ["--host", LOOPBACK, "--port", str(port), "--log-level", "warning"]
    sys.argv = ["dagster", "dev", "-m", "verity_eq_assets.definitions", *options]
    warnings.filterwarnings("ignore", "Function `dev_command`")  # It advises a command that the user did not type.
    # A script's background job starts with Ctrl-C ignored, and Dagster would then ignore `kill` too.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    runpy.run_module("dagster", run_name="__main__")


def _drop_none_values(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}

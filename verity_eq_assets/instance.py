"""The Dagster instance of a home, which the command line and the UI share."""

import shutil

import dagster as dg
from filelock import FileLock

from verity_eq.home import Home

_STORAGE_DIRECTORIES = ("schedules", "history")  # `history` is last: it marks a complete instance.


def open_instance(home: Home) -> dg.DagsterInstance:
    home.create()
    with FileLock(home.work / "dagster.lock"):
        if not (home.dagster / "history").exists():
            _create_storage(home)
        return dg.DagsterInstance.from_config(str(home.dagster))


def _create_storage(home: Home) -> None:
    """Create the databases in a scratch directory, because Dagster cannot open one that a kill left half made."""
    scratch_directory = home.work / "new-instance"
    shutil.rmtree(scratch_directory, ignore_errors=True)
    scratch_directory.mkdir()
    shutil.copy(home.dagster / "dagster.yaml", scratch_directory)
    dg.DagsterInstance.from_config(str(scratch_directory)).dispose()
    for name in _STORAGE_DIRECTORIES:
        if (scratch_directory / name).exists() and not (home.dagster / name).exists():
            (scratch_directory / name).rename(home.dagster / name)
    shutil.rmtree(scratch_directory)

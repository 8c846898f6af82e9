"""Runs the job `refresh` in a child process for the review app. As a script, this module is that child.

The app's process then never opens the working warehouse, and a crash of the run cannot stop the app.
"""

import subprocess
import sys
from collections.abc import Callable
from itertools import count

from verity_eq.errors import VerityError
from verity_eq.home import Home
from verity_eq.review.refresh import RefreshStatus
from verity_eq.warehouse.locks import WAITING_MESSAGE
from verity_eq_assets.cli import run_handler

_PROGRESS_PREFIX, _ERROR_PREFIX = "progress: ", "verity-eq: "


class RefreshProcess:
    """A `RefreshFunction`."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._process: subprocess.Popen[str] | None = None
        self._is_closed = False

    def __call__(self, report_status: Callable[[RefreshStatus], None]) -> None:
        if self._is_closed:
            raise VerityError("The review app is stopping.")
        command = [sys.executable, "-P", "-X", "utf8", "-m", __name__, str(self._home.directory)]
        error_line = last_line = ""
        with subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        ) as self._process:
            for line in filter(None, map(str.strip, self._process.stdout or ())):
                if line.startswith(_PROGRESS_PREFIX):
                    report_status(RefreshStatus("running", float(line.removeprefix(_PROGRESS_PREFIX))))
                elif line == WAITING_MESSAGE:
                    report_status(RefreshStatus("waiting"))
                elif line.startswith(_ERROR_PREFIX):
                    error_line = line.removeprefix(_ERROR_PREFIX)
                else:
                    last_line = line
        if exit_status := self._process.returncode:
            raise VerityError(error_line or f"The run ended with status {exit_status}. {last_line}")

    def close(self) -> None:
        """Stop a run in progress, and start no other. The published tables stay intact."""
        self._is_closed = True
        if self._process:
            self._process.terminate()


def _refresh_with_progress(home: Home) -> None:
    import dagster as dg

    from verity_eq_assets.cli.launch import launch_refresh
    from verity_eq_assets.jobs import refresh

    step_numbers = count(1)

    @dg.success_hook
    def print_progress(context: dg.HookContext) -> None:
        print(f"{_PROGRESS_PREFIX}{next(step_numbers) / len(refresh.nodes)}", flush=True)

    launch_refresh(home, {}, {}, {print_progress})


if __name__ == "__main__":
    raise SystemExit(run_handler(lambda: _refresh_with_progress(Home.find(sys.argv[1]))))

"""Brings the tables and reports up to date in the background, one run at a time."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from verity_eq.error_messages import describe_error
from verity_eq.errors import get_first_line
from verity_eq.home import Home


class RefreshStatus(NamedTuple):
    state: Literal["current", "outdated", "waiting", "running", "failed"]  # `waiting` is for another run's lock.
    progress: float = 0  # From 0 to 1.
    error: str | None = None


type RefreshFunction = Callable[[Callable[[RefreshStatus], None]], None]  # It blocks, and reports to its argument.


class RefreshScheduler:
    """All requests that arrive during a run are served by one further run."""

    def __init__(self, home: Home, refresh: RefreshFunction) -> None:
        self._home, self._refresh = home, refresh
        self._marker_path = home.work / "review-pending"  # It outlives a server that stops before its run ends.
        self._lock = threading.Lock()
        self._status = RefreshStatus("current")
        self._is_requested = self._is_running = False
        self._refreshed_input_time: int | None = None  # Of the inputs of the last successful run.

    def get_status(self) -> RefreshStatus:
        status = self._status
        return RefreshStatus("outdated") if status.state == "current" and self._has_newer_inputs() else status

    def resume_pending_refresh(self) -> None:
        if self._marker_path.exists():
            self.request_refresh()

    def request_refresh(self) -> None:
        with self._lock:
            self._marker_path.parent.mkdir(exist_ok=True)
            self._marker_path.touch()
            self._is_requested = True
            if not self._is_running:
                self._is_running, self._status = True, RefreshStatus("running")
                threading.Thread(target=self._run_until_current, daemon=True).start()

    def _run_until_current(self) -> None:
        status = RefreshStatus("current")
        while True:
            with self._lock:
                if not self._is_requested:
                    self._is_running, self._status = False, status
                    if status.state == "current":
                        self._marker_path.unlink(missing_ok=True)
                    return
                self._is_requested, self._status = False, RefreshStatus("running")
            try:
                input_time = self._get_input_time()
                self._refresh(self._set_status)
                status, self._refreshed_input_time = RefreshStatus("current"), input_time
            except Exception as error:  # The page shows any cause, since its user sees no terminal.
                message = describe_error(error)
                status = RefreshStatus("failed", error=message.text if message else get_first_line(error))

    def _set_status(self, status: RefreshStatus) -> None:
        self._status = status

    def _has_newer_inputs(self) -> bool:
        """The snapshot's time alone cannot tell: a run that changes no table may leave that file as it is."""
        input_time, snapshot = self._get_input_time(), self._home.snapshot
        return input_time != self._refreshed_input_time and input_time > _get_modification_time(snapshot)

    def _get_input_time(self) -> int:
        home = self._home
        return max(
            map(_get_modification_time, (home.overrides, home.settings, home.themes, *home.word_lists.glob("*")))
        )


def _get_modification_time(path: Path) -> int:
    try:
        return path.stat().st_mtime_ns
    except FileNotFoundError:
        return 0

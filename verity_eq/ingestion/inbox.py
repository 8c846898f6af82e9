"""Files that arrive in a home's inbox, and when each must be ingested."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from verity_eq.home import Home
from verity_eq.versioning import compute_digest

QUIET_SECONDS = 10  # A file that changed more recently may still be arriving.
FIRST_RETRY_SECONDS, MAX_RETRY_SECONDS = 60, 3600
_INCOMPLETE_SUFFIXES = (".part", ".partial", ".crdownload", ".download", ".filepart", ".tmp")


class IngestionAttempt(NamedTuple):
    """One run on a file."""

    run_id: str
    start_time: float
    is_retryable: bool  # It failed for a cause other than the file's content.


def list_settled_files(inbox: Path) -> dict[str, str]:
    """Return `{path: stamp}`, oldest first, for each complete file. The stamp changes when the file does."""
    files = {}
    for path in inbox.rglob("*"):
        if path.is_file() and not path.name.startswith((".", "~$")) and path.suffix.lower() not in _INCOMPLETE_SUFFIXES:
            status = path.stat()
            if time.time() - max(status.st_mtime, status.st_ctime) >= QUIET_SECONDS:
                files[status.st_mtime_ns, str(path)] = f"{status.st_mtime_ns}:{status.st_size}"
    return {path: stamp for (_, path), stamp in sorted(files.items())}


def select_files_to_ingest(
    home: Home,
    files: Mapping[str, str],
    seen_files: Mapping[str, str],
    attempts: Mapping[str, Sequence[IngestionAttempt]],
) -> dict[str, str]:
    """Return `{path: run_key}` for new files, changed files and due retries. `attempts` are newest first.

    The files after a retried one are ingested again too, because the last version of a page must win.
    """
    run_keys, retried_run_id = {}, None
    for path, stamp in files.items():
        if stamp == seen_files.get(path) and _is_retry_due(home, attempts.get(path, ())):
            retried_run_id = attempts[path][0].run_id
        if retried_run_id or stamp != seen_files.get(path):
            previous_run_ids = [attempt.run_id for attempt in attempts.get(path, ())[:1]]
            run_keys[path] = compute_digest(path, stamp, retried_run_id, previous_run_ids)
    return run_keys


def _is_retry_due(home: Home, attempts: Sequence[IngestionAttempt]) -> bool:
    """The first retry is immediate. Later ones back off exponentially, unless an input file of the home changed."""
    failure_count = next((index for index, attempt in enumerate(attempts) if not attempt.is_retryable), len(attempts))
    if failure_count < 2:
        return failure_count == 1
    start_time = attempts[0].start_time
    if any(
        path.exists() and path.stat().st_mtime > start_time for path in (home.settings, home.overrides, home.themes)
    ):
        return True
    return time.time() - start_time >= min(FIRST_RETRY_SECONDS * 2 ** (failure_count - 2), MAX_RETRY_SECONDS)

"""One-line messages for the errors that users can correct, however deeply a library has wrapped them."""

import errno
import re
import signal
import sys
import threading
from collections.abc import Iterator
from typing import NamedTuple

from verity_eq.errors import VerityError

INTERRUPT_EXIT_STATUS = 130

# DuckDB, SQLite, ONNX Runtime and torch report the operating system's error only as text.
_DISK_FULL = re.compile("No space left on device|Disk quota exceeded|File too large|disk is full|disk I/O error")
_READ_ONLY = re.compile("Read-only file system|readonly database")
_OUT_OF_MEMORY = re.compile(r"Out of Memory Error|bad_alloc|Failed to allocate memory|can(no|')t allocate memory", re.I)
_CORRUPTION = re.compile(r"corrupt|not a valid DuckDB|Could not read enough bytes|replaying WAL|WAL file", re.I)
_CORRUPTION_ERRORS = ("InternalException", "FatalException", "SerializationException")


class ErrorMessage(NamedTuple):
    text: str
    exit_status: int = 1


def describe_error(error: BaseException) -> ErrorMessage | None:
    """Return the message for `error`, or None if `error` is a bug."""
    causes = list(_iterate_causes(error))
    if any(map(_is_interrupt, causes)):
        text = "Stopped. The published tables are intact; run the same command again to finish."
        return ErrorMessage(text, INTERRUPT_EXIT_STATUS)
    for cause in causes:
        if isinstance(cause, VerityError):
            return ErrorMessage(str(cause))
    for cause in causes:
        if is_memory_error(cause):
            return ErrorMessage(
                "Out of memory. Nothing is lost: close other programs or lower `workers`, and run again."
            )
        if _READ_ONLY.search(str(cause)):
            path = getattr(cause, "filename", None) or "The home"
            return ErrorMessage(f"{path} is on a read-only file system. Use a writable directory, and run again.")
        if match := _DISK_FULL.search(str(cause)):
            return ErrorMessage(f"The disk is full ({match[0]}). Nothing is lost: free some space, and run again.")
        if isinstance(cause, PermissionError):
            return ErrorMessage(f"Permission denied for {cause.filename}. Change its owner or mode, and run again.")
    return None


def is_memory_error(error: BaseException) -> bool:
    is_enomem = isinstance(error, OSError) and error.errno == errno.ENOMEM
    return is_enomem or isinstance(error, MemoryError) or _OUT_OF_MEMORY.search(str(error)) is not None


def is_corruption_error(error: BaseException) -> bool:
    """Return whether a DuckDB error is caused by the content of a database file, and not by the machine."""
    if is_memory_error(error) or _DISK_FULL.search(str(error)) or _READ_ONLY.search(str(error)):
        return False
    return type(error).__name__ in _CORRUPTION_ERRORS or _CORRUPTION.search(str(error)) is not None


def reraise_ignored_interrupt(unraisable: sys.UnraisableHookArgs) -> None:
    """A `sys.unraisablehook`. Python discards a KeyboardInterrupt raised in a destructor or a C callback."""
    if unraisable.exc_value and _is_interrupt(unraisable.exc_value):
        threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
    else:
        sys.__unraisablehook__(unraisable)


def _is_interrupt(error: BaseException) -> bool:
    """Dagster has its own exception class for SIGINT, and DuckDB raises a plain RuntimeError."""
    return "Interrupt" in type(error).__name__ or (
        isinstance(error, RuntimeError) and str(error) == "Query interrupted"
    )


def _iterate_causes(error: BaseException | None) -> Iterator[BaseException]:
    visited_ids = set()
    while error is not None and id(error) not in visited_ids:
        visited_ids.add(id(error))
        yield error
        error = error.__cause__ or error.__context__

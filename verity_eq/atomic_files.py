"""Atomic file replacement: other processes see the old content or the new content, never a part."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_TEMPORARY_SUFFIX = ".partial"


@contextmanager
def replace_atomically(path: Path, *, sync: bool = False) -> Iterator[Path]:
    """Yield a temporary path that is renamed to `path` on success. With `sync`, flush it to disk first."""
    temporary_path = path.with_name(f".{path.name}.{os.getpid()}{_TEMPORARY_SUFFIX}")
    temporary_path.unlink(missing_ok=True)
    try:
        yield temporary_path
        if sync:
            with temporary_path.open("rb+") as file:
                os.fsync(file.fileno())
        temporary_path.replace(path)
    finally:
        temporary_path.unlink(missing_ok=True)


def write_atomically(path: Path, content: str | bytes) -> None:
    """Write `content` to `path`. Text is encoded as UTF-8."""
    with replace_atomically(path) as temporary_path:
        temporary_path.write_bytes(content.encode() if isinstance(content, str) else content)


def remove_temporary_files(directory: Path) -> None:
    """Delete the temporary files that killed processes left directly in `directory`."""
    for path in directory.glob(f".*{_TEMPORARY_SUFFIX}*"):
        path.unlink()

"""Stable digests of values, and versions of the package's code and model files."""

import hashlib
import json
from collections.abc import Collection
from pathlib import Path

PACKAGE_DIRECTORY = Path(__file__).parent


def compute_digest(*values: object) -> str:
    """Return 16 hexadecimal digits that depend on the JSON form of `values`, and not on the name of any class."""
    serialized = json.dumps(values, sort_keys=True, separators=(",", ":"))
    return hashlib.blake2b(serialized.encode(), digest_size=8).hexdigest()


def get_code_version(*names: str, exclude: Collection[str] = ()) -> str:
    """Return a digest of the files `names`, which are relative to the package. A directory is hashed recursively.

    `exclude` lists files, also relative to the package, that cannot change the result. A missing name raises
    `FileNotFoundError`, so a moved file cannot drop out of a version unnoticed.
    """
    excluded_paths = {(PACKAGE_DIRECTORY / name).resolve(strict=True) for name in exclude}
    digest = hashlib.sha256()
    for root in ((PACKAGE_DIRECTORY / name).resolve(strict=True) for name in names):
        for path in sorted(root.rglob("[!.]*"), key=Path.as_posix) if root.is_dir() else [root]:
            if path.is_file() and path.parent.name != "__pycache__" and path not in excluded_paths:
                digest.update(path.read_bytes())
    return digest.hexdigest()[:16]

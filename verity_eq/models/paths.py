"""Locations of the packaged weights and of the cache for downloaded and derived files."""

from pathlib import Path

from platformdirs import user_cache_path

WEIGHTS_DIRECTORY = Path(__file__).parent / "weights"


def get_cache_directory() -> Path:
    return user_cache_path("verity-eq", ensure_exists=True)

"""A home: the directory that holds one warehouse, its settings and its reports."""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from verity_eq.atomic_files import write_atomically
from verity_eq.errors import VerityError

HOME_VARIABLE = "VERITY_EQ_HOME"
TEMPLATE_DIRECTORY = Path(__file__).with_name("templates")


@dataclass(frozen=True)
class Home:
    directory: Path

    @classmethod
    def find(cls, path: str | Path | None = None) -> Home:
        return cls(Path(path or os.environ.get(HOME_VARIABLE) or "verity-home").expanduser().resolve())

    @property
    def settings(self) -> Path:
        return self.directory / "settings.toml"

    @property
    def overrides(self) -> Path:
        return self.directory / "overrides.csv"

    @property
    def themes(self) -> Path:
        return self.directory / "themes.toml"

    @property
    def word_lists(self) -> Path:
        return self.directory / "word_lists"

    @property
    def snapshot(self) -> Path:
        return self.directory / "verity.duckdb"

    @property
    def reports(self) -> Path:
        return self.directory / "reports"

    @property
    def inbox(self) -> Path:
        return self.directory / "inbox"

    @property
    def dagster(self) -> Path:
        return self.directory / "dagster"

    @property
    def work(self) -> Path:
        return self.directory / "work"

    @property
    def warehouse(self) -> Path:
        return self.work / "warehouse.duckdb"

    @property
    def crawls(self) -> Path:
        return self.work / "crawls"

    @property
    def run_lock(self) -> Path:
        return self.work / "run.lock"

    @property
    def inspection_lock(self) -> Path:
        return self.work / "inspection.lock"

    @property
    def publish_marker(self) -> Path:
        """While this file exists, the warehouse records a snapshot that has not replaced the old one yet."""
        return self.work / "unpublished"

    @property
    def publish_stamp(self) -> Path:
        """Identifies the two databases as the last publication left them."""
        return self.work / "published"

    @property
    def scrub_request(self) -> Path:
        """While this file exists, forgotten pages may remain in free blocks and other files."""
        return self.work / "scrub"

    def create(self) -> None:
        """Create whatever is missing. None of the user's files is changed."""
        try:
            for directory in (self.work, self.inbox, self.dagster):
                directory.mkdir(parents=True, exist_ok=True)
            if not self.warehouse.exists():
                for path in (self.settings, self.overrides):
                    if not path.exists():
                        write_atomically(path, (TEMPLATE_DIRECTORY / path.name).read_bytes())
            self._write_dagster_config()
        except OSError as error:
            raise VerityError(
                f"Cannot create the home {self.directory} ({error.strerror}). Give --home a writable directory."
            ) from error

    def _write_dagster_config(self) -> None:
        """Write `dagster.yaml` unless the user has taken it over by removing its first line."""
        path, template = (
            self.dagster / "dagster.yaml",
            (TEMPLATE_DIRECTORY / "dagster.yaml").read_text(encoding="utf-8"),
        )
        if (self.dagster / "history/runs/index.db").exists() and not (self.dagster / "history/event_log.db").exists():
            template = template.partition("event_log_storage:")[0]  # The history is in Dagster's default storage.
        marker = template.splitlines()[0]
        stored = path.read_text(encoding="utf-8") if path.exists() else marker
        if stored != template and stored.startswith(marker):
            write_atomically(path, template)

    def find_missing_paths(self) -> list[Path]:
        """Return the outermost paths that a first run would create. Empty if the home has a warehouse."""
        if self.warehouse.exists() or self.snapshot.exists():
            return []
        if missing_directories := [path for path in (self.directory, *self.directory.parents) if not path.exists()]:
            return missing_directories
        paths = (self.work, self.inbox, self.dagster, self.settings, self.overrides)
        return [path for path in paths if not path.exists()]

    def remove_paths(self, paths: list[Path]) -> None:
        """Undo a first run that stored nothing. `paths` is from `find_missing_paths`."""
        for path in paths:
            if path in self.directory.parents:
                with suppress(OSError):  # Another program has put something there.
                    path.rmdir()
            elif path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)

    def require_pages(self) -> None:
        if not self.snapshot.exists() and not self.warehouse.exists():
            raise EmptyHomeError(self)


class EmptyHomeError(VerityError):
    def __init__(self, home: Home) -> None:
        super().__init__(
            f"{home.directory} holds no pages yet. Run `verity-eq run PAGES` first, or launch the job `refresh` with "
            "`sources`, or name another home with --home."
        )

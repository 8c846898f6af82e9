"""The state that the steps of one run share."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection
from tqdm import tqdm

from verity_eq.analysis.vector_cache import VectorCache
from verity_eq.identity.overrides import Overrides
from verity_eq.models.bert import Embedder, SpanEmbedder
from verity_eq.reading.api import get_annotator_version
from verity_eq.user_inputs import INPUT_NAMES, UserInputs
from verity_eq.warehouse.partition_state import PartitionStateStore

if TYPE_CHECKING:
    from verity_eq.executors.base import AnnotationExecutor

LOG_INTERVAL_SECONDS = 10

# One process draws the bars. The default lock is a named semaphore, which a killed run would leak with a warning.
tqdm.set_lock(threading.RLock())


class PipelineContext:
    """Validates the user's files on construction, so that an error stops a run before any work. Models load lazily."""

    def __init__(self, connection: DuckDBPyConnection, inputs: UserInputs) -> None:
        self.connection, self.inputs, self.home, self.settings = connection, inputs, inputs.home, inputs.settings
        self.input_versions = {name: inputs.get_version(name) for name in INPUT_NAMES}
        self.annotator_version = get_annotator_version(inputs.reading_settings)
        self.overrides = Overrides(connection, self.home.overrides, inputs.override_rules)
        self.states = PartitionStateStore(connection)
        self.log: Callable[[str], None] = lambda message: None
        self.annotated_page_count = 0
        self._embedder = Embedder(self.settings.models_dir, self.settings.bert_device)
        self.vector_cache = VectorCache(self._select_embedder(), connection, self.settings.bert_device)
        self._bert_loader: threading.Thread | None = None
        self._derived_values: dict[str, tuple[object, object]] = {}

    @cached_property
    def executor(self) -> AnnotationExecutor:
        from verity_eq.executors.factory import create_executor

        return create_executor(self.inputs.reading_settings, self.settings.workers, self.settings.scheduler)

    def close_executor(self) -> None:
        if executor := vars(self).pop("executor", None):
            executor.close()

    def start_loading_bert(self) -> None:
        def load_bert() -> None:
            with suppress(Exception):  # The first use raises the same error.
                self._embedder.load()

        if self._bert_loader is None and not self.settings.scheduler:
            self._bert_loader = threading.Thread(target=load_bert, daemon=True)
            self._bert_loader.start()

    def wait_for_bert(self, timeout: float | None = None) -> None:
        if self._bert_loader:
            self._bert_loader.join(timeout)

    def _select_embedder(self) -> SpanEmbedder:
        if not self.settings.scheduler:
            return self._embedder
        from verity_eq.executors.embedding import ClusterEmbedder

        return ClusterEmbedder(lambda: self.executor, self.settings.models_dir, self.settings.bert_device)

    def memoize[Value](self, name: str, version: object, compute: Callable[[], Value]) -> Value:
        """Return the result of `compute`, which is called again only when `version` changes."""
        if name not in self._derived_values or self._derived_values[name][0] != version:
            self._derived_values[name] = version, compute()
        return self._derived_values[name][1]  # type: ignore[return-value]

    @contextmanager
    def track_progress(self, description: str, unit: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
        """Yield a function that adds to the count. Progress goes to the run's log, and to a bar on a terminal."""
        completed_count, last_log_time = 0, time.monotonic()

        def advance(count: int) -> None:
            nonlocal completed_count, last_log_time
            completed_count += count
            bar.update(count)
            if time.monotonic() - last_log_time >= LOG_INTERVAL_SECONDS:
                last_log_time = time.monotonic()
                self.log(f"{description}: {completed_count:,}{f' of {total:,}' if total else ''} {unit}.")

        with tqdm(desc=description, unit=f" {unit}", total=total, disable=None, leave=False, delay=0.3) as bar:
            yield advance

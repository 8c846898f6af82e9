"""An existing Dask cluster. Its workers receive their input with each task; they share no disk."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future
from dataclasses import replace
from functools import cache, partial
from typing import Any

import pyarrow as pa

from verity_eq.executors.base import AnnotationExecutor, ExecutorError
from verity_eq.executors.worker import PageText, annotate_pages
from verity_eq.models.bert import get_bert_version
from verity_eq.reading.api import ReadingSettings, get_annotator_version, prepare_models
from verity_eq.versioning import compute_digest, get_code_version
from verity_eq.verticals.classifier import get_classifier_version

CONNECT_TIMEOUT_SECONDS, NO_WORKER_TIMEOUT_SECONDS = 10, 120
_worker_lock = threading.Lock()  # The threads of a worker share one copy of the models.


class DaskExecutor(AnnotationExecutor):
    def __init__(self, settings: ReadingSettings, address: str) -> None:
        super().__init__(settings)
        try:
            from distributed import KilledWorker
        except ImportError as error:
            raise ExecutorError(
                "The setting `scheduler` needs Dask. Install verity-eq with the extra `dask`."
            ) from error
        self.crash_error = KilledWorker
        self._address, self._annotator_version = address, get_annotator_version(settings)
        self._client: Any = None
        self._last_worker_time = time.monotonic()

    def annotate_batches(self, batches: Iterable[Sequence[PageText]]) -> Iterator[pa.Table]:
        return self._translate_disconnection(super().annotate_batches(batches))

    def map_batches[Batch, Result](
        self, function: Callable[[Batch], Result], batches: Iterable[Batch]
    ) -> Iterator[Result]:
        return self._translate_disconnection(super().map_batches(function, batches))

    def submit(self, pages: Sequence[PageText]) -> Future[pa.Table]:
        self._connect()
        return self._executor.submit(_annotate_on_worker, pages, self._shared_settings, self._annotator_version)

    def submit_task[Batch, Result](self, function: Callable[[Batch], Result], batch: Batch) -> Future[Result]:
        self._connect()
        # Dask would search a plain list for futures, and rebuild the tuples in it.
        return self._executor.submit(_run_on_worker, partial(function, batch), _get_task_version())

    def poll_workers(self) -> None:
        try:
            worker_count = len(self._client.nthreads())
        except (OSError, RuntimeError) as error:
            raise self._build_connection_error(error) from error
        self.worker_count = max(worker_count, 1)
        if worker_count:
            self._last_worker_time = time.monotonic()
        elif time.monotonic() - self._last_worker_time > NO_WORKER_TIMEOUT_SECONDS:
            raise ExecutorError(f"The Dask scheduler has no workers. Start some with `dask worker {self._address}`.")

    def close(self) -> None:
        if self._client is not None:
            self._client.close()

    def _connect(self) -> None:
        from distributed import Client

        if self._client is not None:
            return
        try:
            self._client = Client(self._address, timeout=CONNECT_TIMEOUT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise self._build_connection_error(error) from error
        self._executor = self._client.get_executor(pure=False)
        # As a task's result, the settings reach each worker once, and are recomputed if a worker dies.
        self._shared_settings = self._client.submit(replace, self.settings, pure=False)
        self._last_worker_time = time.monotonic()
        self.poll_workers()

    def _translate_disconnection[Result](self, results: Iterator[Result]) -> Iterator[Result]:
        from distributed.client import ClosedClientError

        try:
            yield from results
        except (CancelledError, ClosedClientError) as error:
            raise self._build_connection_error(error) from error

    def _build_connection_error(self, error: Exception) -> ExecutorError:
        return ExecutorError(
            f"Cannot reach the Dask scheduler at {self._address} ({type(error).__name__}). "
            "Start it with `dask scheduler`, or run without a scheduler."
        )


@cache
def _get_task_version() -> str:
    """Return a digest of the code and models of the tasks other than annotation."""
    return compute_digest(get_code_version("sources", "ingestion"), get_classifier_version(), get_bert_version())


def _run_on_worker[Result](task: Callable[[], Result], task_version: str) -> Result:
    if _get_task_version() != task_version:
        raise ExecutorError("A Dask worker has different code. Install the same version of verity-eq on each.")
    with _worker_lock:
        return task()


def _annotate_on_worker(pages: Sequence[PageText], settings: ReadingSettings, annotator_version: str) -> pa.Table:
    with _worker_lock:
        return annotate_pages(pages, _prepare_worker(settings, annotator_version))


@cache
def _prepare_worker(settings: ReadingSettings, annotator_version: str) -> ReadingSettings:
    """Return `settings` for this machine, which may lack `models_dir`."""
    if settings.models_dir and not settings.models_dir.is_dir():
        settings = replace(settings, models_dir=None)
    if get_annotator_version(settings) != annotator_version:
        raise ExecutorError("A Dask worker has different page models. Install the same version of verity-eq on each.")
    prepare_models(settings)
    return settings

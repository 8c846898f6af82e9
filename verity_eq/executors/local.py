"""Executors on this machine."""

import multiprocessing
import signal
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from itertools import chain, islice
from multiprocessing.process import BaseProcess

import pyarrow as pa

from verity_eq.executors import worker
from verity_eq.executors.base import AnnotationExecutor
from verity_eq.executors.fork_server import start_fork_server
from verity_eq.executors.worker import PageText
from verity_eq.reading.api import ReadingSettings, prepare_models

MAX_WINDOWS_WORKERS = 61  # `ProcessPoolExecutor` refuses more there.


class InProcessExecutor(AnnotationExecutor):
    def submit(self, pages: Sequence[PageText]) -> Future[pa.Table]:
        return self.submit_task(partial(worker.annotate_pages, settings=self.settings), pages)

    def submit_task[Batch, Result](self, function: Callable[[Batch], Result], batch: Batch) -> Future[Result]:
        future: Future[Result] = Future()
        future.set_result(function(batch))
        return future


class MultiprocessExecutor(AnnotationExecutor):
    """Processes start on demand, so a few pages need only one."""

    def __init__(self, settings: ReadingSettings, worker_count: int) -> None:
        super().__init__(settings)
        self.worker_count = min(worker_count, MAX_WINDOWS_WORKERS) if sys.platform == "win32" else worker_count
        self._pool: ProcessPoolExecutor | None = None
        self._are_models_prepared = False

    def warm_up(self) -> None:
        start_fork_server()

    def submit(self, pages: Sequence[PageText]) -> Future[pa.Table]:
        if not self._are_models_prepared:
            prepare_models(self.settings)
            self._are_models_prepared = True
        return self.submit_task(worker.annotate_in_local_worker, pages)

    def submit_task[Batch, Result](self, function: Callable[[Batch], Result], batch: Batch) -> Future[Result]:
        if self._pool is None:
            self._pool = ProcessPoolExecutor(
                self.worker_count, start_fork_server(), worker.initialize_local_worker, (self.settings,)
            )
        try:
            return self._pool.submit(function, batch)
        except BrokenProcessPool:
            self.close()
            return self.submit_task(function, batch)

    def map_batches[Batch, Result](
        self, function: Callable[[Batch], Result], batches: Iterable[Batch]
    ) -> Iterator[Result]:
        """A single batch runs in this process, which need not wait for a worker to start."""
        remaining_batches = iter(batches)
        first_batches = list(islice(remaining_batches, 2))
        run_batches = super().map_batches if len(first_batches) > 1 else map
        yield from run_batches(function, chain(first_batches, remaining_batches))

    def annotate_single_page(self, page: PageText) -> pa.Table:
        self.close()  # A new pool has exactly one process, whose exit code is then this page's.
        other_processes = multiprocessing.active_children()
        future = self.submit([page])
        processes = [process for process in multiprocessing.active_children() if process not in other_processes]
        if isinstance(future.exception(), BrokenProcessPool) and any(map(_was_killed, processes)):
            raise MemoryError("The operating system killed a worker process.")
        return future.result()

    def close(self) -> None:
        if self._pool is not None:
            self._pool.kill_workers()
            self._pool = None


def _was_killed(process: BaseProcess) -> bool:
    """The kernel ends a process with SIGKILL when memory runs out. A crash in a model's code has another exit code."""
    process.join(1)
    return hasattr(signal, "SIGKILL") and process.exitcode == -signal.SIGKILL

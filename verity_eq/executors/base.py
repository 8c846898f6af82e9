"""The interface of an executor, and the scheduling and crash recovery that all executors share."""

import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from concurrent.futures.process import BrokenProcessPool
from itertools import islice

import pyarrow as pa

from verity_eq.errors import VerityError
from verity_eq.executors.worker import PageText, build_crash_row
from verity_eq.reading.api import ReadingSettings

POLL_SECONDS = 2
QUEUED_BATCHES_PER_WORKER = 8  # Enough that no worker idles while the coordinator writes or loads BERT.
HEALTH_CHECK_ATTEMPTS = 3


class ExecutorError(VerityError):
    """The workers are unusable. The cause is never the input."""


class AnnotationExecutor(ABC):
    crash_error: type[Exception] = BrokenProcessPool  # What a future raises when its process has died.
    worker_count = 1

    def __init__(self, settings: ReadingSettings) -> None:
        self.settings = settings
        self._last_poll_time = time.monotonic()

    @abstractmethod
    def submit(self, pages: Sequence[PageText]) -> Future[pa.Table]: ...

    @abstractmethod
    def submit_task[Batch, Result](self, function: Callable[[Batch], Result], batch: Batch) -> Future[Result]:
        """Run `function(batch)` on a worker. Both must be picklable."""

    def warm_up(self) -> None:  # noqa: B027
        """Begin any slow start-up, without waiting for it."""

    def poll_workers(self) -> None:  # noqa: B027
        """Called every `POLL_SECONDS`. Raises `ExecutorError` if no result can arrive."""

    def close(self) -> None:  # noqa: B027
        """Stop the workers immediately."""

    def annotate_batches(self, batches: Iterable[Sequence[PageText]]) -> Iterator[pa.Table]:
        """Yield rows of `readings` in any order. The pages of a crashed process are retried one at a time."""
        pending_batches = iter(batches)
        running: dict[Future[pa.Table], Sequence[PageText]] = {}
        pages_to_retry: list[PageText] = []
        while True:
            free_slot_count = max(self.worker_count * QUEUED_BATCHES_PER_WORKER - len(running), 0)
            running |= {self.submit(batch): batch for batch in islice(pending_batches, free_slot_count)}
            if not running:
                break
            previous_retry_count = len(pages_to_retry)
            for future in self._wait_for_any(running):
                batch = running.pop(future)
                if isinstance(future.exception(), self.crash_error):
                    pages_to_retry += batch
                else:
                    yield future.result()
            if len(pages_to_retry) > previous_retry_count:
                self._require_healthy_workers()
        for page in pages_to_retry:
            try:
                yield self.annotate_single_page(page)
            except self.crash_error:
                self._require_healthy_workers()
                yield build_crash_row(page)

    def map_batches[Batch, Result](
        self, function: Callable[[Batch], Result], batches: Iterable[Batch]
    ) -> Iterator[Result]:
        """Yield `function(batch)` for each batch, in order. The batch of a crashed worker is run in this process."""
        pending_batches = iter(batches)
        running: deque[tuple[Future[Result], Batch]] = deque()
        while True:
            free_slot_count = max(self.worker_count * QUEUED_BATCHES_PER_WORKER - len(running), 0)
            running += ((self.submit_task(function, each), each) for each in islice(pending_batches, free_slot_count))
            if not running:
                return
            if self._wait_for_any([running[0][0]]):
                future, batch = running.popleft()
                yield function(batch) if isinstance(future.exception(), self.crash_error) else future.result()

    def annotate_single_page(self, page: PageText) -> pa.Table:
        return self.submit([page]).result()

    def _wait_for_any[Result](self, futures: Iterable[Future[Result]]) -> set[Future[Result]]:
        """Return the finished `futures`, which are none after a timeout of `POLL_SECONDS`."""
        if time.monotonic() - self._last_poll_time > POLL_SECONDS:
            self.poll_workers()
            self._last_poll_time = time.monotonic()
        return wait(futures, POLL_SECONDS, FIRST_COMPLETED).done

    def _require_healthy_workers(self) -> None:
        """A crash is not a page's if workers also crash on an empty batch."""
        if all(isinstance(self.submit([]).exception(), self.crash_error) for _ in range(HEALTH_CHECK_ATTEMPTS)):
            raise VerityError("The worker processes crash while loading the models. Free memory, or lower `workers`.")

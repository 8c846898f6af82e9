"""The locks that give one run at a time the working warehouse."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from filelock import FileLock, Timeout

from verity_eq.home import Home

WAITING_MESSAGE = "Another run is using this home. Waiting for it to finish."


@contextmanager
def acquire_run_lock(home: Home, on_wait: Callable[[], None]) -> Iterator[None]:
    """Wait for the warehouse. `on_wait` is called first if another run holds it, but not for a brief inspection."""
    with ExitStack() as stack:
        with FileLock(home.inspection_lock):
            is_acquired = _try_run_lock(home, stack)
        if not is_acquired:
            on_wait()
            stack.enter_context(FileLock(home.run_lock))
        yield


@contextmanager
def acquire_inspection_lock(home: Home) -> Iterator[bool]:
    """Yield whether no run is in progress. If so, none starts until the block ends."""
    home.work.mkdir(exist_ok=True)
    with FileLock(home.inspection_lock), ExitStack() as stack:
        yield _try_run_lock(home, stack)


def _try_run_lock(home: Home, stack: ExitStack) -> bool:
    try:
        stack.enter_context(FileLock(home.run_lock).acquire(timeout=0))
    except Timeout:
        return False
    return True

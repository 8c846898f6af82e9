"""The process that loads the page models once, and from which every worker is then forked."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from multiprocessing.context import BaseContext

GC_THRESHOLD = 200_000  # With the default, garbage collection takes a quarter of the time of large imports.
SINGLE_THREAD_ENVIRONMENT = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


@cache
def start_fork_server() -> BaseContext:
    """Return the workers' context immediately. The server loads the models concurrently with the caller.

    Where the platform's default start method is `spawn`, each worker loads them instead: Windows cannot fork, and the
    system libraries of macOS crash in a process that forks after using them.
    """
    if multiprocessing.get_all_start_methods()[0] == "spawn":
        return multiprocessing.get_context("spawn")
    from multiprocessing import forkserver

    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["verity_eq.executors.preload"])
    with _set_inherited_state():
        forkserver.ensure_running()
    return context


@contextmanager
def _set_inherited_state() -> Iterator[None]:
    """The server inherits single-threaded numeric libraries, and ignores SIGINT."""
    saved_values = {name: os.environ.get(name) for name in SINGLE_THREAD_ENVIRONMENT}
    os.environ.update(SINGLE_THREAD_ENVIRONMENT)
    is_main_thread = threading.current_thread() is threading.main_thread()
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN) if is_main_thread else None
    try:
        yield
    finally:
        if is_main_thread:
            signal.signal(signal.SIGINT, handler)
        for name, value in saved_values.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value

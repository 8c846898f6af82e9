"""Loads the models once, then forks a whole `verity-eq` command for each request. A new process would take longer to
start than to run. Each line of input is a list of commands to run at once; each line of output gives their outcomes."""

import json
import os
import resource
import signal
import sys
from functools import cache
from importlib import import_module

from verity_eq import context
from verity_eq_assets.cli import main

SLOW_IMPORTS = """
    verity_eq.executors.preload verity_eq_assets.jobs verity_eq_assets.cli.launch verity_eq_assets.event_log
    dagster._core.storage.runs dagster._daemon.controller pyarrow.dataset chardet jinja2
""".split()


def start_command(arguments, killed_after=0, interrupted_after=0, largest_file=resource.RLIM_INFINITY):
    """The times are in seconds of the command's own processor time, so a busy machine does not move them."""
    read_descriptor, write_descriptor = os.pipe()
    if child := os.fork():
        os.close(write_descriptor)
        return child, read_descriptor
    os.dup2(write_descriptor, 1)
    os.dup2(write_descriptor, 2)
    resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
    if interrupted_after:
        signal.signal(signal.SIGPROF, lambda *_: signal.raise_signal(signal.SIGINT))
    signal.setitimer(signal.ITIMER_PROF, killed_after or interrupted_after)  # Unhandled, it ends a process on the spot.
    status = main(arguments)
    sys.stdout.flush()
    os._exit(status)


def wait_for_outcome(child, read_descriptor):
    with os.fdopen(read_descriptor) as output:
        text = output.read()
    _, status, usage = os.wait4(child, 0)
    return {"status": os.waitstatus_to_exitcode(status), "output": text, "seconds": usage.ru_utime + usage.ru_stime}


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job starts with it ignored.
    context.Embedder = cache(context.Embedder)
    context.Embedder(None, "auto").load()
    for module in SLOW_IMPORTS:
        import_module(module)
    for line in sys.stdin:
        children = [start_command(**command) for command in json.loads(line)]
        print(json.dumps([wait_for_outcome(*child) for child in children]), flush=True)
    os._exit(0)  # Unloading the libraries takes seconds.

"""The `verity-eq` command. Each command imports only what it needs."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Callable, Sequence

from verity_eq.error_messages import describe_error, reraise_ignored_interrupt
from verity_eq.executors.fork_server import GC_THRESHOLD
from verity_eq.terminal import remove_control_characters
from verity_eq_assets.cli.parser import build_parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = build_parser().parse_args(arguments)
    return run_handler(lambda: options.handler(options))


def run_handler(handler: Callable[[], None]) -> int:
    """Return the exit status. An error that the user can correct is printed as one line."""
    gc.set_threshold(GC_THRESHOLD)
    atexit.register(_skip_final_collection)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Names and CSV must survive any locale.
    sys.unraisablehook = reraise_ignored_interrupt
    try:
        handler()
        sys.stdout.flush()
    except BrokenPipeError:  # As after `| head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except BaseException as error:
        message = describe_error(error)
        if message is None:
            raise
        print(f"verity-eq: {remove_control_characters(message.text)}", file=sys.stderr)
        return message.exit_status
    return 0


def _skip_final_collection() -> None:
    """It would only delay the exit. But without it, triton, which transformers imports, prints pages of leaks."""
    if "triton" not in sys.modules:
        gc.freeze()

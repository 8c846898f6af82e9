"""The code that runs in a worker."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache

import pyarrow as pa
from threadpoolctl import ThreadpoolController

from verity_eq.error_messages import is_memory_error
from verity_eq.errors import VerityError, get_first_line
from verity_eq.executors.fork_server import GC_THRESHOLD
from verity_eq.reading.api import PROBE_TEXT, ReadingSettings, load_annotator
from verity_eq.schema.reading import Reading
from verity_eq.schema.run_tables import READING_PARTS
from verity_eq.verticals.classifier import classify_texts, get_classifier_version

PageText = tuple[str, str, str]  # The domain, the text's hash and the text.

MAX_ERROR_LENGTH = 300

_ARROW_TYPES = {int: pa.int32(), float: pa.float64(), bool: pa.bool_(), str: pa.string()}
_ARROW_SCHEMA = pa.schema(
    dict.fromkeys(("domain", "text_hash", "error"), pa.string())
    | {
        part: pa.list_(pa.struct({name: _ARROW_TYPES[field_type] for name, field_type in fields.items()}))
        for part, fields in READING_PARTS.items()
    }
)
_worker_settings = ReadingSettings()


def annotate_pages(pages: Sequence[PageText], settings: ReadingSettings) -> pa.Table:
    """Return rows of `readings`. A page that makes a model raise gets an `error`. An environment error is raised."""
    annotate = load_annotator(settings)
    rows = []
    for domain, text_hash, text in pages:
        try:
            with _get_thread_pools().limit(limits=1, user_api="blas"):
                columns = _convert_to_columns(annotate(text), text)
        except Exception as error:  # One page must not stop the others, whatever it does to a model.
            _raise_environment_error(error, annotate)
            columns = {"error": f"{type(error).__name__}: {error}"[:MAX_ERROR_LENGTH]}
        rows.append({"domain": domain, "text_hash": text_hash, **columns})
    return pa.Table.from_pylist(rows, _ARROW_SCHEMA)


def classify_pages(pages: Sequence[tuple[str, str]]) -> list[tuple[object, ...]]:
    """Return a row of `classifications` for each `(text_hash, text)`."""
    verticals = classify_texts([text for _, text in pages])
    return [(page[0], get_classifier_version(), *vertical) for page, vertical in zip(pages, verticals, strict=True)]


def build_crash_row(page: PageText) -> pa.Table:
    row = {"domain": page[0], "text_hash": page[1], "error": "The worker process crashed on this page."}
    return pa.Table.from_pylist([row], _ARROW_SCHEMA)


def initialize_local_worker(settings: ReadingSettings) -> None:
    global _worker_settings  # Sent once per process, because it may hold a model.
    _worker_settings = settings
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    preload_models()


@cache
def preload_models() -> None:
    """Load the default annotator, and tune the garbage collector of a process that is ours alone."""
    sys.modules.setdefault("torch", None)  # type: ignore[arg-type]  # spaCy imports it if it can; no worker uses it.
    gc.set_threshold(GC_THRESHOLD)
    with suppress(Exception):  # The first batch raises the same error, and reports it.
        annotate_pages([("", "", PROBE_TEXT)], ReadingSettings())
    if sys.modules["torch"] is None:
        del sys.modules["torch"]  # The post's method loads spaCy's installed plugins, which may need it.
    gc.freeze()  # A collection in a forked worker would copy the shared memory pages.


def annotate_in_local_worker(pages: Sequence[PageText]) -> pa.Table:
    return annotate_pages(pages, _worker_settings)


@cache
def _get_thread_pools() -> ThreadpoolController:
    """Workers already occupy the cores. More BLAS threads would spin on the annotator's small matrices."""
    return ThreadpoolController()


def _raise_environment_error(error: Exception, annotate: Callable[[str], Reading]) -> None:
    """Raise unless `error` is specific to one page. Memory, imports, files and a failure on `PROBE_TEXT` are not."""
    if is_memory_error(error):
        raise MemoryError(str(error)) from error
    try:
        if isinstance(error, ImportError | OSError | VerityError):
            raise error
        annotate(PROBE_TEXT)
    except VerityError:
        raise
    except Exception as cause:
        raise VerityError(
            f"The page models cannot run ({get_first_line(cause)}). Repair the installation, and run again."
        ) from cause


def _convert_to_columns(reading: Reading, text: str) -> dict[str, object]:
    spans = dict.fromkeys((sentence.start_char, sentence.end_char) for sentence in reading.sentences)
    return {**reading._asdict(), "passages": [(start, end, text[start:end]) for start, end in spans]}


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

"""Choosing an executor from the settings."""

import os

from verity_eq.executors.base import AnnotationExecutor
from verity_eq.executors.dask import DaskExecutor
from verity_eq.executors.local import InProcessExecutor, MultiprocessExecutor
from verity_eq.reading.api import ReadingSettings


def create_executor(settings: ReadingSettings, worker_count: int | None, scheduler: str | None) -> AnnotationExecutor:
    if scheduler:
        return DaskExecutor(settings, scheduler)
    if worker_count == 0:
        return InProcessExecutor(settings)
    return MultiprocessExecutor(settings, worker_count or os.process_cpu_count() or 1)

"""BERT in int8 on ONNX Runtime. Once the model is converted and cached, neither torch nor transformers is imported."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from filelock import FileLock
from safetensors import safe_open

from verity_eq.models.errors import ModelLoadError
from verity_eq.models.paths import get_cache_directory
from verity_eq.versioning import PACKAGE_DIRECTORY, compute_digest


class CpuBackend:
    max_batch_pieces = 512

    def __init__(self, model_directory: Path, version: str, thread_count: int | None) -> None:
        self.thread_count = thread_count or os.process_cpu_count() or 1
        weights_path = (model_directory / "model.safetensors").resolve()
        status = weights_path.stat()
        digest = compute_digest((str(weights_path), status.st_size, status.st_mtime_ns))
        path = get_cache_directory() / f"{version}-int8-{digest}.onnx"
        self._session = _try_open_session(path) or _convert_model(model_directory, path)

    def compute_states(self, piece_ids: np.ndarray, positions: np.ndarray) -> np.ndarray:
        return self._session.run(None, {"piece_ids": piece_ids, "positions": positions})[0]


def _open_session(path: Path) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1  # Each thread of the caller runs its own batch.
    options.enable_mem_pattern = False  # Input shapes vary between batches.
    onnxruntime.disable_telemetry_events()
    # The fused kernel takes four times as long as the operators that it replaces.
    return onnxruntime.InferenceSession(
        path, options, providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )


def _try_open_session(path: Path) -> Any:
    """Return None if `path` is missing or corrupt."""
    with suppress(Exception):  # ONNX Runtime's errors share no base class. Other causes recur after the conversion.
        return _open_session(path)
    return None


def _convert_model(model_directory: Path, path: Path) -> Any:
    """Convert in a new process, because torch's exporter patches built-in functions, which other threads use."""
    with safe_open(model_directory / "model.safetensors", "numpy"):  # Reports a corrupt file before the slow imports.
        pass
    with FileLock(path.with_suffix(".lock")):
        if session := _try_open_session(path):  # Another process has converted it.
            return session
        command = [sys.executable, "-m", "verity_eq.models.quantization", str(model_directory.absolute()), str(path)]
        # `-m` imports from the working directory, which must not be the user's.
        result = subprocess.run(command, cwd=PACKAGE_DIRECTORY.parent, capture_output=True, text=True, errors="replace")
    if result.returncode:
        errors = [line for line in result.stderr.splitlines() if "Error" in line] or [f"status {result.returncode}"]
        raise ModelLoadError(
            f"Cannot convert {model_directory} to int8 ({errors[-1].strip()}). "
            "Free memory and disk space, or reinstall verity-eq, and run again."
        )
    return _open_session(path)

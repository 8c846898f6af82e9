"""The scripts in `training/` and `benchmarks/` follow the library's names."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
IMPORT_ALL = """
import importlib, sys
for name in sys.argv[1:]:
    importlib.import_module(name)
"""


@pytest.mark.model
def test_every_script_can_be_imported():
    paths = [path for directory in ("training", "benchmarks") for path in (ROOT / directory).rglob("*.py")]
    names = [".".join(path.relative_to(ROOT).with_suffix("").parts) for path in paths]
    assert {"training.parser", "benchmarks.speed"} <= set(names)
    result = subprocess.run([sys.executable, "-c", IMPORT_ALL, *names], cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr

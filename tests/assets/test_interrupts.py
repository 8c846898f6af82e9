"""Ctrl-C stops a command wherever it lands."""

import subprocess
import sys

import pytest

COMMAND = """
import signal, sys, threading, time
import duckdb
from verity_eq_assets import cli
from verity_eq_assets.cli import commands

class InterruptedOnDelete:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)

def show_status(options):
    {body}

signal.signal(signal.SIGINT, signal.default_int_handler)
commands.show_status = show_status
sys.exit(cli.main(["status"]))
"""
INTERRUPTED_CODE = {
    "query": "connection = duckdb.connect(); threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start(); "
    "connection.execute('SELECT sum(hash(range)) FROM range(20000000000)')",
    "destructor": "InterruptedOnDelete(); [time.sleep(0.1) for _ in range(100)]",
}


@pytest.mark.parametrize("location", INTERRUPTED_CODE)
def test_ctrl_c_gives_one_line(location):
    result = subprocess.run(
        [sys.executable, "-c", COMMAND.format(body=INTERRUPTED_CODE[location])], capture_output=True, text=True
    )
    assert (result.returncode, result.stderr.count("\n")) == (130, 1), result.stderr
    assert result.stderr.startswith("verity-eq: Stopped.")

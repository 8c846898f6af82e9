"""A failure of the environment is one line, is never blamed on a page, and changes nothing."""

import errno
import os
import signal
import subprocess
import sys
import threading
from contextlib import closing
from http.server import HTTPServer

import filelock
import pytest

from tests.fixtures.write_format_1_home import SITE_TEXT, SiteHandler
from tests.homes import LATER_PAGES, PAGES, HomeFixture, assert_tables_equal, find_files_containing
from verity_eq import context
from verity_eq.executors import worker
from verity_eq.executors.local import MultiprocessExecutor
from verity_eq.reading.api import ReadingSettings
from verity_eq_assets.cli import main


def run_failing_command(capsys, home, *arguments):
    """Return the one line that the command prints."""
    capsys.readouterr()
    assert main([*map(str, arguments), "--home", str(home.directory)]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    return line


def test_a_model_that_cannot_load_in_the_workers_changes_nothing(home, later_tables, tmp_path):
    (tmp_path / "onnxruntime.py").write_text("raise ImportError('libonnxruntime.so is missing')")
    published = home.snapshot.read_bytes()
    command = [sys.executable, "-m", "verity_eq_assets", "run", home.write_pages(LATER_PAGES), "--workers", "1"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}
    result = subprocess.run([*command, "--home", home.directory], env=environment, capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1), result.stderr
    assert "libonnxruntime.so is missing" in result.stderr
    assert home.snapshot.read_bytes() == published
    home.run()
    assert_tables_equal(home.load_tables(), later_tables)


@pytest.mark.parametrize(
    ("error", "expected_message"),
    [
        (MemoryError(), "Out of memory"),
        (RuntimeError("BFCArena: Failed to allocate memory for requested buffer"), "Out of memory"),
        (ImportError("No module named 'spacy'"), "No module named 'spacy'"),
        (RuntimeError("Illegal instruction"), "Illegal instruction"),
    ],
)
def test_a_model_that_fails_after_an_upgrade_deletes_no_page(
    home, populated_home, monkeypatch, capsys, error, expected_message
):
    def raise_error(text):
        raise error

    monkeypatch.setattr(context, "get_annotator_version", lambda _: "next")
    monkeypatch.setattr(worker, "load_annotator", lambda _: raise_error)
    assert expected_message in run_failing_command(capsys, home, "run")
    assert_tables_equal(home.load_tables(), populated_home.load_tables())


class OutOfMemoryText(str):
    """A text whose receiving process is killed, as the kernel does when memory runs out."""

    def __reduce__(self):
        return signal.raise_signal, (signal.SIGKILL,)


@pytest.mark.model
def test_a_worker_that_the_system_kills_is_not_a_broken_page():
    with closing(MultiprocessExecutor(ReadingSettings(), 1)) as executor, pytest.raises(MemoryError):
        list(executor.annotate_batches([[("a.example", "hash", OutOfMemoryText())]]))


def test_pages_with_a_stored_error_are_retried(create_home, populated_home, monkeypatch):
    home = create_home()
    with monkeypatch.context() as patch:
        patch.setattr(worker, "load_annotator", lambda _: lambda text: {worker.PROBE_TEXT: None}[text])
        home.run(PAGES)
    assert home.query_column("SELECT reason FROM skipped_pages") == ["broke a model"] * 4
    assert home.query_column("SELECT count(*) FROM pages") == [0]
    home.run()
    assert home.query_rows("FROM skipped_pages") == []
    assert_tables_equal(home.load_tables(), populated_home.load_tables())


def test_a_read_only_file_system_is_one_line(home, monkeypatch, capsys):
    def raise_erofs(self, *arguments, **options):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS), self.lock_file)

    monkeypatch.setattr(filelock.FileLock, "acquire", raise_erofs)
    for command in ("run", "status"):
        assert "read-only file system" in run_failing_command(capsys, home, command)


def test_the_demo_refuses_a_home_with_real_pages(home, capsys):
    published = home.snapshot.read_bytes()
    assert "--home" in run_failing_command(capsys, home, "demo")
    assert home.snapshot.read_bytes() == published


def test_a_failed_first_run_leaves_no_home(tmp_path, capsys):
    assert "absent.csv" in run_failing_command(capsys, HomeFixture(tmp_path / "mistyped/home"), "run", "absent.csv")
    assert list(tmp_path.iterdir()) == []
    (tmp_path / "letter.txt").write_text("Not ours.")
    run_failing_command(capsys, HomeFixture(tmp_path), "run", "absent.csv")
    assert [path.name for path in tmp_path.iterdir()] == ["letter.txt"]


def test_the_password_of_a_site_is_sent_to_it_and_stored_nowhere(home, capsys):
    class ProtectedHandler(SiteHandler):
        def do_GET(self):
            super().do_GET() if self.headers["Authorization"] else self.send_error(401)

    with HTTPServer(("127.0.0.1", 0), ProtectedHandler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://editor:correct-horse@127.0.0.1:{server.server_port}/sitemap.xml"
        assert main(["run", address, "--home", str(home.directory)]) == 0
        server.shutdown()
    assert SITE_TEXT in home.query_column("SELECT text FROM pages")
    assert find_files_containing(home, "correct-horse") == []
    assert "correct-horse" not in capsys.readouterr().out

import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import dagster as dg
import duckdb
import psutil
import pytest

from tests.homes import LATER_PAGES, PAGES, assert_tables_equal
from verity_eq.runs import publishing
from verity_eq.warehouse import snapshot
from verity_eq.warehouse.connection import FORMAT_VERSION, WRITER_CONFIG
from verity_eq.warehouse.locks import acquire_run_lock
from verity_eq_assets.cli import main

ANALYST = """
import sys, duckdb
with duckdb.connect(sys.argv[1], read_only=sys.argv[2] == "True") as connection:
    for query in sys.stdin:
        print(connection.execute(query).fetchall(), flush=True)
"""
OWN_OBJECTS = """
    CREATE TABLE notes AS SELECT 'mine' AS note;
    CREATE VIEW long_pages AS FROM pages WHERE length(text) > 10;
    CREATE SCHEMA drafts; CREATE MACRO drafts.twice(x) AS 2 * x;
"""


@contextmanager
def connect_from_other_process(home, read_only):
    """Another program, which keeps the published file open and answers queries."""
    command = [sys.executable, "-c", ANALYST, home.snapshot, str(read_only)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def execute(query):
            print(query, file=process.stdin, flush=True)
            return process.stdout.readline().strip()

        assert execute("SELECT 1") == "[(1,)]"
        yield execute


def test_an_analyst_keeps_the_file_open_and_his_own_objects_survive(home, later_tables):
    with duckdb.connect(home.snapshot) as connection:
        connection.execute(OWN_OBJECTS)
    with connect_from_other_process(home, read_only=True) as execute:
        home.run(LATER_PAGES)
        assert execute("SELECT count(*) FROM pages") == "[(4,)]"
    assert_tables_equal(home.load_tables(), later_tables)
    assert home.query_rows("SELECT note, drafts.twice(2), (SELECT count(*) FROM long_pages) FROM notes") == [
        ("mine", 4, 5)
    ]

    home.run(forget=[LATER_PAGES[-1]["url"]])
    assert home.query_rows("SELECT note, (SELECT count(*) FROM long_pages) FROM notes") == [("mine", 4)]


def test_a_snapshot_with_a_writer_is_not_replaced_until_the_writer_has_gone(home, capsys):
    with connect_from_other_process(home, read_only=False) as execute:
        execute("CREATE TABLE saved_before AS SELECT 1")
        assert main(["run", home.write_pages(LATER_PAGES[-1:]), "--home", str(home.directory)]) == 1
        (line,) = capsys.readouterr().err.splitlines()
        assert "(PID " in line
        assert "`verity-eq run` to publish" in line
        execute("CREATE TABLE saved_after AS SELECT range AS number FROM range(500000)")
        execute("DELETE FROM pages")
    assert home.run().annotated_page_count == 0
    counts = "SELECT (FROM saved_before), (SELECT count(*) FROM saved_after), (SELECT count(*) FROM pages)"
    assert home.query_rows(counts) == [(1, 500_000, 5)]
    assert [path.name for path in home.directory.glob("verity*")] == ["verity.duckdb"]


def test_the_log_of_a_killed_writer_is_kept(home):
    code = "import duckdb, os, sys; c = duckdb.connect(sys.argv[1]); c.sql('CREATE TABLE t AS SELECT 7'); os._exit(0)"
    subprocess.run([sys.executable, "-c", code, home.snapshot], check=True)
    assert home.snapshot.with_suffix(".duckdb.wal").exists()
    home.run(LATER_PAGES[-1:])
    assert home.query_rows("SELECT (FROM t), (SELECT count(*) FROM pages)") == [(7, 5)]


def test_no_writer_can_open_the_snapshot_while_it_is_being_replaced(home, monkeypatch):
    def try_write_then_replace(new_path, path, replace=snapshot.replace_database):
        code = "import duckdb, sys; duckdb.connect(sys.argv[1])"
        errors.append(subprocess.run([sys.executable, "-c", code, path], capture_output=True, text=True).stderr)
        replace(new_path, path)

    with duckdb.connect(home.snapshot) as connection:
        connection.execute(OWN_OBJECTS)
    errors = []
    monkeypatch.setattr(snapshot, "replace_database", try_write_then_replace)
    home.run()
    assert ["Could not set lock" in error for error in errors] == [True]


@pytest.fixture
def windows_file_rules(monkeypatch):
    """Refuse, as Windows does, to copy or replace a file that this process or a child of it has open."""

    def refuse_open_files(function):
        def call(source, target):
            processes = (psutil.Process(), *psutil.Process().children())
            if {str(source), str(target)} & {file.path for process in processes for file in process.open_files()}:
                raise PermissionError(13, "Access is denied")
            return function(source, target)

        return call

    monkeypatch.setattr(snapshot, "CAN_REPLACE_OPEN_FILES", False)
    monkeypatch.setattr(Path, "replace", refuse_open_files(Path.replace))
    monkeypatch.setattr(shutil, "copyfile", refuse_open_files(shutil.copyfile))


def test_on_windows_a_run_publishes_once_no_program_has_the_file_open(home, windows_file_rules, capsys):
    with duckdb.connect(home.snapshot) as connection:
        connection.execute(OWN_OBJECTS)
    with connect_from_other_process(home, read_only=True) as execute:
        assert home.run_command("run", home.write_pages(LATER_PAGES)) == 1
        (line,) = capsys.readouterr().err.splitlines()
        assert "Close those programs" in line
        assert execute("SELECT count(*) FROM pages") == "[(4,)]"
    assert home.run(forget=[LATER_PAGES[0]["url"]]).annotated_page_count == 0
    assert home.query_rows("SELECT note, (SELECT max(url) FROM pages) FROM notes") == [("mine", PAGES[3]["url"])]
    assert sorted(home.query_column("SELECT url FROM pages"))[-2] == LATER_PAGES[-1]["url"]


def test_a_large_snapshot_is_copied_only_when_a_table_has_changed(home, monkeypatch):
    monkeypatch.setattr(publishing, "LARGE_SNAPSHOT_BYTES", 0)
    published = home.snapshot.read_bytes()
    for _ in range(2):
        assert home.run_command("run") == 0
    assert home.snapshot.read_bytes() == published
    assert "Everything is up to date." in home.get_status_lines()
    home.run(LATER_PAGES[-1:], stop_after="report")
    assert home.run_command("run") == 0
    assert home.query_rows("SELECT count(*), (SELECT count(*) FROM runs) FROM pages") == [(5, 5)]
    with duckdb.connect(home.snapshot) as connection:
        connection.execute("DELETE FROM pages")
    assert home.run_command("run") == 0
    assert home.query_column("SELECT count(*) FROM pages") == [5]


@pytest.mark.parametrize("damage", ["header", "truncated", "blocks"])
def test_a_damaged_snapshot_is_set_aside_and_rebuilt(home, populated_home, damage):
    with duckdb.connect(home.snapshot) as connection:
        connection.execute("CREATE TABLE big AS SELECT hash(range) AS number FROM range(500000)")
    content = bytearray(home.snapshot.read_bytes())
    if damage == "header":
        content[:20000] = b"x" * 20000
    elif damage == "truncated":
        del content[len(content) // 4 :]
    else:
        content[-3_000_000:-2_000_000] = bytes(1_000_000)
    home.snapshot.write_bytes(content)
    summary_lines = home.run().summary_lines
    (damaged_path,) = home.directory.glob("verity-damaged-*.duckdb")
    assert any(str(damaged_path) in line for line in summary_lines)
    assert damaged_path.read_bytes() == content
    assert_tables_equal(home.load_tables(), populated_home.load_tables())


def test_the_memory_limit_follows_the_machine():
    with duckdb.connect(config=dict(WRITER_CONFIG)) as connection, duckdb.connect() as default_connection:
        query = "SELECT parse_formatted_bytes(current_setting('memory_limit'))"
        limit, default_limit = (each.sql(query).fetchall()[0][0] for each in (connection, default_connection))
    assert 0.5 < limit / default_limit < 0.7  # DuckDB's default is 80% of the machine's or the container's memory.


def test_running_out_of_memory_is_one_line(home, monkeypatch, capsys):
    monkeypatch.setitem(WRITER_CONFIG, "memory_limit", "3MB")
    assert main(["run", home.write_pages(LATER_PAGES), "--home", str(home.directory)]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "Out of memory" in line


@pytest.mark.parametrize("newer", ["warehouse", "snapshot"])
def test_a_newer_format_is_refused_untouched(home, newer):
    with duckdb.connect(getattr(home, newer)) as connection:
        connection.execute("UPDATE internal.format SET version = version + 1")
    before = home.warehouse.read_bytes(), home.snapshot.read_bytes()
    with pytest.raises(dg.Failure, match=f"has format {FORMAT_VERSION + 1}"):
        home.run(LATER_PAGES)
    assert (home.warehouse.read_bytes(), home.snapshot.read_bytes()) == before


def test_status_reads_the_snapshot_while_a_run_is_in_progress(home):
    with acquire_run_lock(home, on_wait=pytest.fail), home.connect():
        assert home.get_status_lines()[-1] == "A run is in progress."
        assert "4 pages from 2 publishers." in home.get_status_lines()

"""After any failure the published file is a whole one, and the next run finishes the job."""

import json
import os
import random
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.assets.graphql import assert_ui_agrees_with_status, list_outdated_in_ui
from tests.homes import LATER_PAGES, PAGES, assert_tables_equal
from verity_eq.executors.fork_server import SINGLE_THREAD_ENVIRONMENT
from verity_eq.warehouse.connection import open_read_only
from verity_eq_assets.instance import open_instance

KILLS_OF_A_FIRST_RUN, KILLS_OF_A_LATER_RUN = 5, 15


@pytest.fixture(scope="module")
def launch():
    """Runs commands at the same time, each in a process of its own, and returns their outcomes."""
    command = [sys.executable, Path(__file__).with_name("warm_process.py")]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, **pipes, text=True, env=os.environ | SINGLE_THREAD_ENVIRONMENT) as process:

        def launch_commands(*commands):
            print(json.dumps(commands), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield launch_commands


@pytest.fixture(scope="module")
def run_seconds(launch, populated_home, tmp_path_factory):
    """The processor time of an undisturbed run."""
    (outcome,) = launch(
        build_run_request(populated_home.copy_to(tmp_path_factory.mktemp("timed") / "home"), LATER_PAGES)
    )
    assert outcome["status"] == 0, outcome["output"]
    return outcome["seconds"]


def build_run_request(home, pages, name="pages.jsonl", **failure):
    return {"arguments": ["run", home.write_pages(pages, name), "--home", str(home.directory)], **failure}


def sample_time_shares(count, seed):
    """Shares of a run's time, one from each of `count` equal stretches."""
    rng = random.Random(seed)
    return [(index + rng.uniform(0.05, 1)) / count for index in range(count)]


def load_partition_states(home):
    if not home.warehouse.exists():
        return set()
    with open_read_only(home.warehouse) as connection:
        return set(
            connection.sql("SELECT * EXCLUDE (row_count) FROM partition_state WHERE input_fingerprint <> ''").fetchall()
        )


def assert_recovers(home, pages, before, after):
    """`before` holds the tables that were published before the failure, if any were."""
    if before or home.snapshot.exists():
        published = home.load_tables()
        expected = before if before and published[0]["pages"] == before[0]["pages"] else after
        assert_tables_equal(published, expected, reports=False)
    finished = load_partition_states(home)
    assert_ui_agrees_with_status(home)
    run = home.run(pages)
    assert_tables_equal(home.load_tables(), after)
    with open_instance(home) as instance:
        assert list_outdated_in_ui(instance) == {}
    assert not [entry for entry in finished & load_partition_states(home) if entry[1:3] in run.rewritten[entry[0]]]


def test_a_kill_at_any_moment_loses_nothing(launch, run_seconds, create_home, populated_home, later_tables, tmp_path):
    first_tables, statuses = populated_home.load_tables(), []
    cases = [
        (create_home(), PAGES, share, None, first_tables) for share in sample_time_shares(KILLS_OF_A_FIRST_RUN, seed=0)
    ] + [
        (populated_home.copy_to(tmp_path / str(share) / "home"), LATER_PAGES, share, first_tables, later_tables)
        for share in sample_time_shares(KILLS_OF_A_LATER_RUN, seed=1)
    ]
    for home, pages, share, before, after in cases:
        (outcome,) = launch(build_run_request(home, pages, killed_after=share * run_seconds))
        statuses.append(outcome["status"])
        assert_recovers(home, pages, before, after)
    assert set(statuses) <= {-signal.SIGPROF, 0}  # The last moments may come after the end.
    assert statuses.count(-signal.SIGPROF) > len(statuses) / 2


def test_the_next_run_closes_a_killed_one_in_dagster(launch, run_seconds, home):
    launch(build_run_request(home, LATER_PAGES, killed_after=run_seconds / 2))
    launch(build_run_request(home, LATER_PAGES))
    with open_instance(home) as instance:
        assert [run.status.value for run in instance.get_runs()] == ["SUCCESS", "FAILURE", "SUCCESS"]


@pytest.mark.parametrize("share", [0.25, 0.55])
def test_ctrl_c_ends_a_run_with_one_line(launch, run_seconds, home, populated_home, later_tables, share):
    (outcome,) = launch(build_run_request(home, LATER_PAGES, interrupted_after=share * run_seconds))
    assert (outcome["status"], outcome["output"].count("\n")) == (130, 1), outcome["output"]
    assert_recovers(home, LATER_PAGES, populated_home.load_tables(), later_tables)


@pytest.mark.parametrize("share", [0.001, 0.9])
def test_a_full_disk_ends_a_run_with_one_line(launch, home, populated_home, later_tables, share):
    """Under a limit on the size of files, writes fail part-way as they do on a full disk."""
    (outcome,) = launch(build_run_request(home, LATER_PAGES, largest_file=int(share * home.snapshot.stat().st_size)))
    assert (outcome["status"], outcome["output"].count("\n")) == (1, 1), outcome["output"]
    assert "The disk is full" in outcome["output"]
    assert_recovers(home, LATER_PAGES, populated_home.load_tables(), later_tables)


def test_two_runs_at_once_queue_up_and_both_land(launch, home, later_tables):
    outcomes = launch(
        build_run_request(home, LATER_PAGES[:2], "a.jsonl"), build_run_request(home, LATER_PAGES[2:], "b.jsonl")
    )
    assert [outcome["status"] for outcome in outcomes] == [0, 0], outcomes
    assert sum("Waiting for it to finish" in outcome["output"] for outcome in outcomes) == 1
    assert_tables_equal(home.load_tables(), later_tables)

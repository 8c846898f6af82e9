import subprocess
from pathlib import Path

import dagster as dg

from tests.homes import LATER_PAGES
from verity_eq.home import TEMPLATE_DIRECTORY, Home
from verity_eq_assets.instance import open_instance
from verity_eq_assets.jobs import refresh

ROOT = Path(__file__).parents[2]


def count_events_by_run(instance):
    return {run.run_id: len(instance.all_logs(run.run_id)) for run in instance.get_runs()}


def test_a_home_first_used_through_dagster_dev_keeps_its_history(create_home):
    home = create_home()
    (home.dagster / "dagster.yaml").unlink(missing_ok=True)
    config = {
        "ops": {"intake": {"config": {"sources": [home.write_pages(LATER_PAGES[:1])]}}},
        "resources": {"warehouse": {"config": {"home": str(home.directory)}}},
    }
    with dg.DagsterInstance.from_config(str(home.dagster)) as instance:
        refresh.execute_in_process(config, instance)
        expected = count_events_by_run(instance)
    with open_instance(home) as instance:
        assert count_events_by_run(instance) == expected
        assert not instance.telemetry_enabled


def test_a_moved_home_keeps_its_events(home, tmp_path):
    with open_instance(home) as instance:
        expected = count_events_by_run(instance)
    assert min(expected.values()) > 0
    moved_home = Home(home.directory.rename(tmp_path / "moved"))
    with dg.DagsterInstance.from_config(str(moved_home.dagster)) as instance:
        assert count_events_by_run(instance) == expected
    assert not home.directory.exists()


def test_every_new_home_turns_telemetry_off_before_dagster_first_uses_it(tmp_path):
    (home := Home(tmp_path)).create()
    with dg.DagsterInstance.from_config(str(home.dagster)) as instance:
        assert not instance.telemetry_enabled


def test_a_checkout_has_the_dagster_home_that_the_docs_name():
    path = "verity-home/dagster/dagster.yaml"
    assert (ROOT / path).read_text() == (TEMPLATE_DIRECTORY / "dagster.yaml").read_text()
    assert subprocess.run(["git", "check-ignore", "--no-index", path], cwd=ROOT).returncode != 0

import os

import dagster as dg
import pytest

from tests.homes import LATER_PAGES, build_page
from verity_eq.ingestion import inbox as inbox_files
from verity_eq_assets.definitions import defs
from verity_eq_assets.instance import open_instance
from verity_eq_assets.jobs import refresh
from verity_eq_assets.schedules import daily_sites
from verity_eq_assets.sensors import inbox


@pytest.fixture
def instance(home, monkeypatch):
    monkeypatch.setenv("VERITY_EQ_HOME", str(home.directory))
    monkeypatch.setattr(inbox_files, "QUIET_SECONDS", 0)
    with open_instance(home) as instance:
        yield instance


class InboxDaemon:
    """Evaluates the sensor and launches its requests, as Dagster's daemon does."""

    def __init__(self, instance):
        self.instance, self.cursor, self.run_keys = instance, None, set()

    def run_tick(self):
        """Return `(file name, success)` for each launched run."""
        self.tick = inbox.evaluate_tick(dg.build_sensor_context(self.instance, self.cursor, definitions=defs))
        self.cursor, outcomes = self.tick.cursor, []
        for request in self.tick.run_requests:
            assert request.run_key not in self.run_keys
            self.run_keys.add(request.run_key)
            config = request.run_config | {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
            result = refresh.execute_in_process(config, self.instance, raise_on_error=False)
            outcomes.append((get_sources(request)[0].rpartition(os.sep)[2], result.success))
        return outcomes


def get_sources(request):
    return dg.validate_run_config(refresh, request.run_config)["ops"]["intake"]["config"]["sources"]


def write_inbox_file(home, name, pages):
    home.write_pages(pages, name)
    home.directory.with_name(name).replace(home.inbox / name)


def test_the_sensor_and_the_schedule_start_off():
    assert (inbox.default_status.value, daily_sites.default_status.value) == ("STOPPED", "STOPPED")


def test_the_sensor_runs_once_for_each_version_of_a_complete_file(home, instance, monkeypatch):
    daemon = InboxDaemon(instance)
    for name in ("pages.jsonl", "pages.jsonl.part", "~$pages.xlsx"):
        write_inbox_file(home, name, LATER_PAGES[:1])
    monkeypatch.setattr(inbox_files, "QUIET_SECONDS", 3600)
    assert daemon.run_tick() == []
    monkeypatch.setattr(inbox_files, "QUIET_SECONDS", 0)
    assert daemon.run_tick() == [("pages.jsonl", True)]
    assert daemon.run_tick() == []
    write_inbox_file(home, "pages.jsonl", LATER_PAGES[2:])
    assert daemon.run_tick() == [("pages.jsonl", True)]


def test_a_file_is_retried_after_a_failure_with_another_cause(home, instance):
    daemon = InboxDaemon(instance)
    home.overrides.write_text("name,gender\nKim Lee,girl\n")
    write_inbox_file(home, "old.jsonl", [build_page("cup", "Helen Marsh is calm.")])
    assert daemon.run_tick() == daemon.run_tick() == [("old.jsonl", False)]
    assert daemon.run_tick() == []  # Backing off.
    home.overrides.write_text("name,gender\n")
    write_inbox_file(home, "new.jsonl", [build_page("cup", "Helen Marsh is fearless.")])
    assert daemon.run_tick() == [("old.jsonl", True), ("new.jsonl", True)]
    assert home.query_column("SELECT adjective FROM adjectives WHERE adjective IN ('calm', 'fearless')") == ["fearless"]
    assert daemon.run_tick() == []


def test_a_file_with_an_unknown_suffix_fails_once_and_is_named(home, instance):
    daemon = InboxDaemon(instance)
    (home.inbox / "pages.xyz").write_text("text\nA page.")
    assert daemon.run_tick() == [("pages.xyz", False)]
    assert daemon.run_tick() == []
    assert "Unknown file format, not ingested: pages.xyz" in daemon.tick.skip_message


def test_the_schedule_requests_one_run_for_each_site_and_stores_no_password(home, instance):
    context = dg.build_schedule_context(instance, repository_def=defs.get_repository_def())
    assert "lists no `sites`" in daily_sites.evaluate_tick(context).skip_message
    home.configure("sites = ['https://editor:secret@north.example', 'https://south.example']")
    requests = daily_sites.evaluate_tick(context).run_requests
    assert list(map(get_sources, requests)) == [["https://north.example"], ["https://south.example"]]
    assert [request.run_key for request in requests] == ["https://north.example", "https://south.example"]

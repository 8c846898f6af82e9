import os
import threading

import pytest

from tests.review.helpers import wait_until
from verity_eq.errors import VerityError
from verity_eq.home import Home
from verity_eq.review.refresh import RefreshScheduler, RefreshStatus
from verity_eq_assets.cli.background_refresh import RefreshProcess


def test_requests_during_a_run_share_one_further_run(tmp_path):
    runs, may_finish = [], threading.Event()

    def refresh(report_status):
        runs.append(None)
        report_status(RefreshStatus("waiting"))
        may_finish.wait()

    scheduler = RefreshScheduler(Home(tmp_path), refresh)
    scheduler.request_refresh()
    wait_until(lambda: scheduler.get_status().state == "waiting")
    for _ in range(5):
        scheduler.request_refresh()
    may_finish.set()
    wait_until(lambda: scheduler.get_status().state == "current")
    scheduler.resume_pending_refresh()
    assert (len(runs), scheduler.get_status().state) == (2, "current")


def test_a_failure_shows_its_cause_and_a_restart_retries(tmp_path):
    def fail(report_status):
        raise VerityError("The disk is full.")

    scheduler = RefreshScheduler(Home(tmp_path), fail)
    scheduler.request_refresh()
    wait_until(lambda: scheduler.get_status() == RefreshStatus("failed", error="The disk is full."))
    has_run = threading.Event()
    RefreshScheduler(Home(tmp_path), lambda report_status: has_run.set()).resume_pending_refresh()
    wait_until(has_run.is_set)


def test_an_edit_after_the_last_run_makes_the_reports_outdated(tmp_path):
    home = Home(tmp_path)
    home.overrides.touch()
    home.snapshot.touch()
    scheduler = RefreshScheduler(home, lambda report_status: None)
    assert scheduler.get_status().state == "current"
    os.utime(home.snapshot, (0, 0))
    assert scheduler.get_status().state == "outdated"
    scheduler.request_refresh()
    wait_until(lambda: scheduler.get_status().state == "current")


@pytest.mark.model
def test_the_child_process_reports_the_cause_of_its_failure(review_home):
    review_home.overrides.write_text("name,gender\nZoë,niña\n", encoding="utf-8")
    with pytest.raises(VerityError, match=r"overrides.csv, line 2: unknown gender 'niña'"):
        RefreshProcess(review_home)(lambda status: None)

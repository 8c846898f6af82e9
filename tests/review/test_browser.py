import re
import subprocess
import sys
from contextlib import contextmanager

import pytest
from filelock import FileLock
from playwright.sync_api import expect

from tests.homes import NORTH
from tests.review.helpers import DRAFT
from verity_eq.flags.rules import RULES

pytestmark = pytest.mark.model

PHONE_WIDTH, TIMEOUT_MS = 360, 120_000


@contextmanager
def open_app(browser, home):
    """Yield a tab at phone width on `verity-eq review`. Any browser error or server output fails the test."""
    command = [sys.executable, "-m", "verity_eq_assets", "review", "--port", "0", "--home", str(home.directory)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
            with browser.new_context(base_url=url, viewport={"width": PHONE_WIDTH, "height": 700}) as context:
                errors = []
                context.on("console", lambda message: message.type == "error" and errors.append(message.text))
                context.on("weberror", lambda error: errors.append(error.error))
                context.set_default_timeout(TIMEOUT_MS)
                yield context.new_page()
                assert errors == []
        finally:
            server.terminate()
        assert server.stdout.read() == ""


def focus_by_keyboard(tab, locator):
    """Press Tab until `locator` has the focus, and check that the page needs no horizontal scrolling."""
    locator.wait_for()
    for _ in range(80):
        if locator.evaluate("element => element === document.activeElement"):
            break
        tab.keyboard.press("Tab")
    expect(locator).to_be_focused()
    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE_WIDTH


def activate_by_keyboard(tab, locator):
    focus_by_keyboard(tab, locator)
    tab.keyboard.press("Enter")


def get_source_share(home):
    query = "SELECT share FROM scorecard WHERE domain = ? AND measure = 'sources'"
    return home.query_column(query, NORTH)[0]


def test_a_correction_goes_from_the_queue_to_the_report_and_is_undone_after_a_restart(browser, review_home):
    original_overrides, original_share = review_home.overrides.read_bytes(), get_source_share(review_home)
    with open_app(browser, review_home) as tab:
        tab.goto("/")
        activate_by_keyboard(tab, tab.get_by_role("link", name=f"Check people at {NORTH}"))
        card, status = tab.get_by_role("article", name="Xiaoyu Brandvold"), tab.locator("#refresh")
        with FileLock(review_home.run_lock):
            activate_by_keyboard(tab, card.get_by_role("button", name="Woman"))
            expect(card.get_by_role("button", name="Undo")).to_be_focused(timeout=TIMEOUT_MS)
            expect(card).to_contain_text("Saved. Xiaoyu Brandvold is a woman.")
            expect(status).to_contain_text("Another run is using", timeout=TIMEOUT_MS)
            expect(status.get_by_role("progressbar")).to_be_visible()
        expect(status).to_contain_text("up to date", timeout=TIMEOUT_MS)
        activate_by_keyboard(tab, status.get_by_role("link", name="Open the report"))
        tab.wait_for_url(f"/reports/{NORTH}.html")
        assert get_source_share(review_home) > original_share
        expect(tab.locator("main")).to_contain_text(f"{get_source_share(review_home):.0%}")
        expect(
            tab.get_by_role("row")
            .filter(has_text="Xiaoyu Brandvold")
            .filter(has_text=re.compile("female|wom[ae]n", re.I))
            .first
        ).to_be_attached()

    with open_app(browser, review_home) as tab:
        tab.goto("/corrections")
        activate_by_keyboard(tab, tab.get_by_role("button", name="Undo: Xiaoyu Brandvold is a woman"))
        expect(tab.get_by_text("Undone")).to_be_focused(timeout=TIMEOUT_MS)
        expect(tab.locator("#refresh")).to_contain_text("up to date", timeout=TIMEOUT_MS)
    assert (review_home.overrides.read_bytes(), get_source_share(review_home)) == (original_overrides, original_share)


def test_an_alias_is_found_joined_and_undone_by_keyboard(browser, review_home):
    with open_app(browser, review_home) as tab, FileLock(review_home.run_lock):
        tab.goto("/people")
        card = tab.get_by_role("article", name="Wei Zhang")
        activate_by_keyboard(tab, card.locator("summary"))
        focus_by_keyboard(tab, card.get_by_label("Their other name"))
        tab.keyboard.type("quist\n")
        activate_by_keyboard(tab, card.get_by_role("button", name="Nora Quist"))
        expect(card).to_contain_text("Wei Zhang is the same person as Nora Quist.", timeout=TIMEOUT_MS)
        assert f"Wei Zhang,,Nora Quist,,{NORTH}" in review_home.overrides.read_text()
        activate_by_keyboard(tab, card.get_by_role("button", name="Undo"))
        expect(card.get_by_role("button", name="Woman", exact=True)).to_be_focused(timeout=TIMEOUT_MS)
        assert "Wei Zhang" not in review_home.overrides.read_text()


def test_a_draft_is_checked_by_keyboard_and_by_dropping_a_file(browser, review_home):
    with open_app(browser, review_home) as tab:
        tab.goto("/")
        activate_by_keyboard(tab, tab.get_by_role("link", name="Draft"))
        focus_by_keyboard(tab, tab.get_by_label("Paste the text"))
        tab.keyboard.insert_text(DRAFT)
        activate_by_keyboard(tab, tab.get_by_role("button", name="Check the text"))
        expect(tab.get_by_role("heading", name="points to look at")).to_be_focused(timeout=TIMEOUT_MS)
        for rule in RULES.values():
            expect(tab.get_by_text(rule.advice)).to_be_visible()
        expect(tab.get_by_role("row", name="Men 3")).to_contain_text("Robert Hale")
        activate_by_keyboard(tab, tab.get_by_text("Show the text as it was read"))
        expect(tab.locator(".draft-text mark").first).to_have_text("mother")

        transfer = tab.evaluate_handle("""() => {
            const transfer = new DataTransfer();
            transfer.items.add(new File(['"It is done," said **Susan Whitfield**.'], "story.md"));
            return transfer;
        }""")
        tab.dispatch_event("textarea", "drop", {"dataTransfer": transfer})
        expect(tab.get_by_role("row", name="Women 1")).to_contain_text("Susan Whitfield", timeout=TIMEOUT_MS)
        expect(tab.get_by_role("heading", name="No rule flagged anything")).to_be_visible()

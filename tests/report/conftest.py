import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not path:
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=path, args=flags)


@pytest.fixture
def open_report(browser):
    """Yield a function that opens a report. Any console error or network request fails the test."""
    context = browser.new_context()
    errors = []
    context.on("console", lambda message: message.type in ("error", "warning") and errors.append(message.text))
    context.on("weberror", lambda error: errors.append(error.error))
    context.on("request", lambda request: request.url.startswith(("file:", "blob:")) or errors.append(request.url))

    def open_file(path, width=1200):
        tab = context.new_page()
        tab.set_viewport_size({"width": width, "height": 800})
        tab.goto(path.as_uri())
        return tab

    yield open_file
    context.close()
    assert errors == []

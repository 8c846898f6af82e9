import re

import pytest
from playwright.sync_api import expect

from tests.analysis.synthetic import OPTIONS, create_warehouse, make_page, make_publisher, run_builders
from tests.report.downloads import download_csv
from verity_eq.report.index import write_index
from verity_eq.report.publish import get_report_path, write_reports

pytestmark = pytest.mark.model

MARKUP = '</script><img src=x onerror="document.title=1"><!--'
UNSAFE_DOMAIN = f"../{MARKUP}"
PAGES = [
    *make_publisher("slanted.example", slant=0.4, genders=["female", "male"] * 5 + ["nonbinary", "unknown"]),
    make_page("slanted.example", 900, "Ann Lee", "female", ["radiant"], in_quote=True),
    make_page("slanted.example", 901, "Ann Lee", "female", ["Sikh", "spry"], descriptor="Sikh"),
    *make_publisher("fair.example", 1),
    make_page("empty.example", 0, "Kim", "unknown", [], published=None),
    make_page(UNSAFE_DOMAIN, 0, f"😀 {MARKUP}", "female", ["=1+1"], title=MARKUP, url="javascript:document.title=1"),
    make_page(UNSAFE_DOMAIN, 1, "@SUM(A1)", "male", ["tall"], url='https://odd.example/"><b>'),
]


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("reports")
    connection = run_builders(create_warehouse(PAGES))
    write_reports(connection, sorted({page["domain"] for page in PAGES}), directory, OPTIONS)
    write_index(connection, directory)
    return directory


def test_choose_a_vertical_click_a_word_and_read_its_sentences(open_report, directory):
    tab = open_report(directory / "index.html")
    tab.get_by_role("link", name="slanted.example").click()
    tab.get_by_label("Vertical (topic)").select_option("Movies")
    word = tab.get_by_role("group", name="Women, positive").get_by_role("button").first
    adjective = word.get_attribute("aria-label").partition(":")[0]
    word.click()
    filters = {"domain": "slanted.example", "vertical": "Movies", "sentiment": "positive", "gender": "female"}
    urls = [
        page["url"]
        for page in PAGES
        if filters.items() <= page.items()
        for used_word in page["words"]
        if used_word == adjective
    ]
    dialog = tab.get_by_role("dialog")
    expect(dialog.locator("mark")).to_have_text([adjective] * len(urls))
    expect(dialog.get_by_role("listitem").first).to_contain_text(f" was {adjective} again.")
    assert [link.get_attribute("href") for link in dialog.get_by_role("link").all()] == urls
    expect(dialog).not_to_contain_text("sample")


def test_the_first_screen_has_the_finding_and_the_keyboard_opens_it(open_report, directory):
    tab = open_report(directory / "slanted.example.html")
    claim = tab.locator(".claim").first
    expect(claim).to_have_text(
        re.compile(r"Adjectives about looks are \d+% of those used for women and \d+% of those for men")
    )
    expect(claim).to_be_in_viewport()
    for key in ("Tab", "Tab", "Enter"):
        tab.keyboard.press(key)
    word = tab.locator(".example-words .word").first
    women = [page for page in PAGES if (page["domain"], page["gender"]) == ("slanted.example", "female")]
    uses = sum(page["words"].count(word.inner_text()) for page in women)
    expect(tab.locator("dialog h3")).to_have_text(f"Women · {uses} uses")
    expect(tab.locator("dialog mark").first).to_have_text(word.inner_text())
    for key in ("Escape", *["Tab"] * 4, "Enter"):
        tab.keyboard.press(key)
    expect(tab.get_by_role("dialog")).to_contain_text("Adjectives about looks")
    initial_count = tab.locator("dialog li").count()
    tab.get_by_role("button", name="Show more").first.press("Enter")
    assert tab.locator("dialog li").count() > initial_count
    tab.keyboard.press("Escape")
    expect(tab.get_by_role("button", name="Read the sentences").first).to_be_focused()
    tab.locator("svg text").first.press("Enter")
    expect(tab.locator("dialog mark").first).to_be_visible()


def test_quotations_and_descriptors_are_separate_from_the_publishers_voice(open_report, directory):
    tab = open_report(directory / "slanted.example.html")
    tab.get_by_role("button", name="Sikh").click()
    expect(tab.locator("dialog mark")).to_have_text(["Sikh"])
    tab.keyboard.press("Escape")
    tab.locator("#descriptors").get_by_role("button", name="spry").click()
    expect(tab.locator("dialog mark")).to_have_text(["spry"])
    tab.keyboard.press("Escape")
    expect(tab.locator("main")).not_to_contain_text("radiant")
    tab.get_by_label("Voice", exact=True).select_option("quoted")
    expect(tab.locator("#lists .word")).to_have_text(["radiant"])


def test_a_grid_button_selects_its_cell_and_keeps_the_focus(open_report, directory):
    tab = open_report(directory / "fair.example.html")
    square = tab.locator("#map tr", has_text="Movies").get_by_role("button").last
    square.press("Enter")
    expect(square).to_be_focused()
    expect(square).to_be_in_viewport()
    expect(tab.locator("#lists .scope")).to_have_text("Movies · negative sentences · own words, not quotations")


@pytest.mark.parametrize(
    ("domain", "heading"),
    [("slanted.example", "more than chance"), ("fair.example", "No difference found"), ("empty.example", "Too few")],
)
def test_every_selection_renders_at_phone_width_and_prints(open_report, directory, domain, heading):
    tab = open_report(get_report_path(directory, domain), width=360)
    expect(tab.locator("#findings h2")).to_contain_text(heading)
    for name in ("measure", "sentiment", "vertical", "voice"):
        for index in range(tab.locator(f"#{name} option").count()):
            tab.locator(f"#{name}").select_option(index=index)
            assert tab.evaluate("document.documentElement.scrollWidth") <= 360
            assert not re.search("NaN|undefined|null", tab.locator("main").inner_text())
    assert tab.locator("#trend canvas").count() == (domain != "empty.example")
    assert tab.pdf().startswith(b"%PDF")


def test_page_text_is_escaped(open_report, directory):
    path = get_report_path(directory, UNSAFE_DOMAIN)
    assert path.parent == directory
    assert (
        open_report(directory / "index.html").get_by_role("link", name=UNSAFE_DOMAIN).get_attribute("href") == path.name
    )
    tab = open_report(path)
    expect(tab.locator("h1")).to_contain_text(UNSAFE_DOMAIN)
    people = download_csv(tab, tab.locator("#people .export"))
    assert {row["name"] for row in people} == {f"😀 {MARKUP}", "'@SUM(A1)"}
    tab.locator("#lists").get_by_role("button", name="=1+1").click()
    expect(tab.locator("dialog mark")).to_have_text("=1+1")
    expect(tab.locator("dialog li")).to_contain_text(f"😀 {MARKUP} was =1+1 again.")
    assert download_csv(tab, tab.locator("dialog .export"))[0]["adjective"] == "'=1+1"
    assert tab.locator("img, dialog a").count() == 0
    assert tab.title() == f"{UNSAFE_DOMAIN} · verity-eq"

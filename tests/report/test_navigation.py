"""The menus, the dialog, session history, downloads and the printed commands."""

import shlex
import shutil

import pytest
from playwright.sync_api import expect

from tests.analysis.synthetic import OPTIONS, create_warehouse, make_page, make_publisher, run_builders
from verity_eq.home import Home
from verity_eq.identity.overrides import load_override_rules
from verity_eq.report.index import write_index
from verity_eq.report.publish import write_reports

pytestmark = pytest.mark.model

LONG_GAP = "very " * 60


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("homes") / "Zoë's $(desk) 100%")
    home.create()
    pages = make_publisher("large", slant=0.4)
    for page in pages[6:]:
        page["published"] = None
    for index, page in enumerate(pages[:6]):
        page["published"] = page["published"].replace(month=index + 1)
    pages.append(make_page("small", 0, "Ann", "female", ["slim", "pretty", "elegant"]))
    connection = create_warehouse(pages)
    sentence = f"😀 Ann is slim, pretty and {LONG_GAP}elegant today."
    connection.execute("UPDATE gendered_sentences SET sentence = ? WHERE domain = 'small'", [sentence])
    connection.execute(
        """UPDATE adjectives SET sentence_id = 0, start_char = strpos($text, adjective) - 1,
            end_char = strpos($text, adjective) - 1 + length(adjective) WHERE domain = 'small'""",
        {"text": sentence},
    )
    write_reports(run_builders(connection), ["large", "small"], home.reports, OPTIONS)
    write_index(connection, home.reports)
    return home


def test_quotations_only_never_labels_the_tests_of_own_words(open_report, home):
    tab = open_report(home.reports / "large.html")
    expect(tab.locator("#map details")).to_have_count(1)
    tab.get_by_label("Voice", exact=True).select_option("quoted")
    expect(tab.locator("#map details")).to_have_count(0)
    expect(tab.locator("#map")).to_contain_text("own words, not quotations")
    expect(tab.locator("#map")).not_to_contain_text("quotations only")


def test_menus_and_numbers_agree_after_back(open_report, home):
    tab = open_report(home.reports / "large.html")
    tab.get_by_label("Vertical (topic)").select_option("Movies")
    tab.get_by_label("Sentiment", exact=True).select_option("negative")
    expected_text = tab.locator("#lists").inner_text()
    tab.get_by_role("link", name="All publishers").click()
    tab.go_back()
    expect(tab.get_by_label("Vertical (topic)")).to_have_value("Movies")
    expect(tab.get_by_label("Sentiment", exact=True)).to_have_value("negative")
    assert tab.locator("#lists").inner_text() == expected_text


def test_back_closes_the_dialog_and_closing_it_leaves_no_history_entry(open_report, home):
    tab = open_report(home.reports / "index.html", width=360)
    tab.get_by_role("link", name="large").click()
    word = tab.locator("#lists .word").first
    word.click()
    tab.go_back()
    expect(tab.get_by_role("dialog")).to_be_hidden()
    expect(word).to_be_focused()
    for key in ("Enter", "Escape", "Enter", "Escape"):
        tab.keyboard.press(key)
    tab.wait_for_function("() => !history.state.hasDialog")
    tab.go_back()
    assert tab.url.endswith("index.html")


def test_commands_name_the_home_that_contains_the_report(open_report, home, tmp_path):
    commands = open_report(home.reports / "large.html").locator(".command").all_text_contents()
    assert len(commands) >= 2
    assert all(shlex.split(command)[-2:] == ["--home", str(home.directory)] for command in commands)
    shared_copy = open_report(shutil.copy(home.reports / "large.html", tmp_path / "copy.html"))
    assert all(text.endswith("--home HOME_FOLDER") for text in shared_copy.locator(".command").all_text_contents())


def test_the_overrides_example_can_be_pasted_with_its_header(open_report, home):
    example = open_report(home.reports / "large.html").locator(".how-to pre").text_content()
    home.overrides.write_text(home.overrides.read_text() + example)
    assert [rule.name for rule in load_override_rules(home.overrides)] == ["Sam Taylor", "Bob Okafor", "Morgan Stanley"]


def test_the_trend_states_how_many_pages_have_a_date(open_report, home):
    tab = open_report(home.reports / "large.html")
    expect(tab.locator("#trend .caveat")).to_contain_text("only the 6 of 200 pages with a date")


def test_a_sentence_with_several_theme_words_is_listed_once(open_report, home):
    tab = open_report(home.reports / "small.html")
    tab.locator("#themes").get_by_role("button", name="Looks").click()
    expect(tab.locator("dialog li")).to_have_count(1)
    expect(tab.locator("dialog mark")).to_have_text(["slim", "pretty", "elegant"])
    expect(tab.locator("dialog li")).to_contain_text("😀 Ann is slim, pretty and very very")
    expect(tab.locator("dialog li")).to_contain_text("very very elegant today.")


def test_each_list_of_sentences_downloads_under_its_own_name(open_report, home):
    tab, names = open_report(home.reports / "large.html"), []
    for vertical in ("all", "Movies"):
        tab.get_by_label("Vertical (topic)").select_option(vertical)
        tab.locator("#themes").get_by_role("button", name="Looks").click()
        for button in tab.locator("dialog .export").all():
            with tab.expect_download() as pending:
                button.click()
            names.append(pending.value.suggested_filename)
        tab.keyboard.press("Escape")
    suffixes = ("women", "men", "women-movies", "men-movies")
    assert names == [f"large-sentences-adjectives-about-looks-{suffix}.csv" for suffix in suffixes]

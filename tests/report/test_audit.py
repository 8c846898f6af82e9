"""The first screen and the audit's sections, against SQL on the same warehouse."""

import re
from datetime import date

import pytest
from playwright.sync_api import expect

from tests.analysis.synthetic import OPTIONS, HashEmbedder, create_warehouse, make_page, run_builders
from tests.report.downloads import download_csv
from verity_eq.analysis.dataset import Period
from verity_eq.analysis.presence_tables import PresenceOptions
from verity_eq.analysis.vector_cache import VectorCache
from verity_eq.flags.rules import RULES
from verity_eq.report.formatting import format_change, format_interval, format_percent
from verity_eq.report.periods import PeriodWriter
from verity_eq.report.publish import get_report_path, write_reports
from verity_eq.report.report_period import ReportPeriod

pytestmark = pytest.mark.model

MARKUP = "<img src=x> | =Sport"
PAGE_COUNT = 180
SECOND_HALF = ReportPeriod(date(2024, 7, 1), date(2024, 12, 31), Period())


def make_pages(domain):
    """Return pages of one vertical. Women are on 1 in 10 of one desk's pages, and on half of the other's."""
    pages = []
    for index in range(PAGE_COUNT):
        section = MARKUP if index % 2 else "News"
        gender = "female" if index % (20 if index % 2 else 4) < 2 else "male"
        authors = {"Zoe Ames": "female"} if index % 3 else {"Al Burr": "male"}
        fields = {"section": section, "author_genders": authors, "verb": "win" if gender == "female" else "run"}
        pages.append(
            make_page(domain, index, f"Person {index // 4 if index < 8 else index}", gender, ["busy"], **fields)
        )
    return pages


@pytest.fixture(scope="module")
def connection():
    """`slanted` states five attributes of every woman and one man. `fair` states none. Only men go unquoted."""
    connection = create_warehouse([*make_pages("slanted"), *make_pages("fair")])
    connection.execute("""
        UPDATE person_mentions SET name_form = 'full';
        DELETE FROM quotes WHERE page_id LIKE '%7';
        UPDATE pages SET text = (SELECT sentence FROM gendered_sentences AS s WHERE s.page_id = pages.page_id);
        INSERT INTO person_attributes BY NAME
        SELECT domain, vertical, page_id, person_id, sentence_id, start_char, end_char, gender, true AS counted,
            unnest(['family_role', 'age', 'appearance', 'gender_marking', 'occupation']) AS kind,
            'law' AS occupation_group
        FROM adjectives WHERE domain = 'slanted' AND (gender = 'female' OR page_id = 'slanted-00010');
        INSERT INTO page_flags BY NAME
        SELECT domain, vertical, page_id, person_id, start_char, end_char, gender, kind AS rule,
            0 AS sentence_start_char, end_char + 7 AS sentence_end_char
        FROM person_attributes WHERE kind = 'family_role' OR (kind = 'appearance' AND page_id = 'slanted-00021');
    """)
    run_builders(connection)
    connection.execute("UPDATE scorecard SET target = 0.5 WHERE domain = 'slanted' AND measure = 'sources'")
    return connection


@pytest.fixture(scope="module")
def directory(connection, tmp_path_factory):
    directory = tmp_path_factory.mktemp("reports")
    write_reports(connection, ["fair", "slanted"], directory, OPTIONS)
    return directory


def query_source_share(connection, condition="true", *parameters):
    return connection.execute(
        f"""SELECT avg((gender = 'female')::INTEGER) FROM people SEMI JOIN quotes USING (page_id, person_id)
        JOIN pages USING (domain, page_id) WHERE domain = 'slanted' AND {condition}""",
        parameters,
    ).fetchall()[0][0]


@pytest.mark.parametrize("width", [1200, 360])
def test_the_scorecard_matches_sql(open_report, connection, directory, width):
    tab = open_report(directory / "slanted.html", width=width)
    person_share, headline_share = connection.sql("""
        SELECT count(DISTINCT person_key) FILTER (gender = 'female') / count(DISTINCT person_key),
            avg((gender = 'female')::INTEGER)
        FROM people WHERE domain = 'slanted'
    """).fetchall()[0]
    source_share = query_source_share(connection)
    expect(tab.locator(".card .figure b")).to_have_text(
        list(map(format_percent, (source_share, person_share, headline_share)))
    )
    row = connection.sql("FROM scorecard WHERE domain = 'slanted' AND measure = 'sources'").pl().row(0, named=True)
    card = tab.locator("[data-scorecard=sources]")
    expect(card).to_be_in_viewport()
    expect(card).to_contain_text(format_interval(row["low"], row["high"]))
    expect(card).to_contain_text(f"Target 50%: {100 * (0.5 - source_share):.0f} points short.")
    expect(card).to_contain_text(f"No clear change: {format_change(row['change'])} points")
    period_shares = [
        query_source_share(connection, "published::DATE BETWEEN ? AND ?", row[f"{name}_since"], row[f"{name}_until"])
        for name in ("previous", "current")
    ]
    expect(card.locator("dd")).to_have_text(list(map(format_percent, period_shares)))
    expect(tab.locator("#made-on")).to_have_text(re.compile(r"\d+ \w+ \d{4}"))
    tab.evaluate("document.querySelectorAll('details').forEach((node) => (node.open = true))")
    assert tab.evaluate("document.documentElement.scrollWidth") <= width
    assert not re.search("NaN|undefined|null", tab.locator("main").inner_text())


def test_a_finding_opens_its_sentences_for_both_genders_by_keyboard(open_report, directory):
    tab = open_report(directory / "slanted.html", width=360)
    expect(tab.locator("#findings h2")).to_have_text("6 differences are more than chance")
    expect(tab.locator("#more-findings .claim")).to_contain_text("are quoted")
    expect(tab.locator(".claim", has_text="relative")).to_have_text(re.compile(r"^100% of women and 0.8% of men are"))
    expect(tab.locator("#findings")).not_to_contain_text("Sports")
    assert tab.locator("main").inner_text().count("who is in the news") == 1
    for key in ("Tab", "Tab", "Enter"):
        tab.keyboard.press(key)
    expect(tab.locator("dialog h3")).to_have_text(["Women · 100%", "Men · 0.8%"])
    men = tab.locator("dialog ol").last
    expect(men.locator("li")).to_have_text(re.compile("^On day 00010.0, Person 10 was busy again.About Person 10"))
    expect(men.locator("mark")).to_have_text("busy")
    tab.keyboard.press("Escape")
    expect(tab.get_by_role("button", name="Read the sentences").first).to_be_focused()


def test_nothing_found_gives_each_measure_its_own_limit(open_report, connection, tmp_path):
    connection.begin()
    connection.execute("""
        UPDATE findings SET verdict = 'no-difference-found', detectable_difference = if(measure = 'age', 0.042, 0.3);
        DELETE FROM findings WHERE measure = 'appearance'
    """)
    (path,) = write_reports(connection, ["slanted"], tmp_path, OPTIONS)
    connection.rollback()
    tab = open_report(path)
    expect(tab.locator("#findings h2")).to_contain_text("not a pass")
    for section in ("#findings", "#introductions"):
        expect(tab.locator(f"{section} tr", has_text="Age given")).to_contain_text("4.2 points")
        expect(tab.locator(f"{section} tr", has_text="Looks or clothes")).to_contain_text("Too few to test")
    expect(tab.locator("#introductions thead").first).to_contain_text("WomenMen")


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_the_longest_first_screen_prints_as_one_page(open_report, connection, tmp_path, paper):
    connection.begin()
    connection.execute("""
        UPDATE findings SET fragile = true, fragile_reason = 'needs review', difference = difference / 5;
        UPDATE scorecard SET target = 0.3
    """)
    (path,) = write_reports(connection, ["slanted"], tmp_path, OPTIONS)
    connection.rollback()
    tab = open_report(path)
    expect(tab.locator("#first-screen .caveat", has_text="Fragile")).to_have_count(5)
    tab.add_style_tag(content="#first-screen ~ * { display: none }")
    assert len(re.findall(rb"/Type\s*/Page\b", tab.pdf(format=paper))) == 1


def test_desks_are_compared_and_authors_only_described(open_report, connection, directory):
    tab = open_report(directory / "slanted.html")
    share = format_percent(query_source_share(connection, "section = ?", MARKUP))
    expect(tab.locator("#desks .score")).to_contain_text(f"Desk to start with: {MARKUP} ({share}).")
    expect(tab.locator("#desks tbody tr").first).to_contain_text(MARKUP)
    tab.locator("#authors summary").press("Enter")
    authors = tab.locator("#authors details tbody tr")
    expect(authors).to_have_text([re.compile(rf"{name} .*\d+%\s\d+\u2013\d+%") for name in ("Al Burr", "Zoe Ames")])
    assert tab.locator("#authors :is(.verdict, .score), img").count() == 0


def test_flagged_pages_have_their_link_desk_author_sentence_and_advice(open_report, connection, directory):
    tab = open_report(directory / "slanted.html")
    first = tab.locator(".flagged-pages > li").first
    expect(first.get_by_role("link")).to_have_attribute("href", "https://slanted/21")
    for text in (f"Desk: {MARKUP}", "By Al Burr", "Person 21 was busy again.", RULES["appearance"].advice):
        expect(first).to_contain_text(text)
    rows = download_csv(tab, tab.locator("#flags .export"))
    flags = connection.sql("SELECT url, rule FROM page_flags JOIN pages USING (page_id)").fetchall()
    assert sorted((row["url"], row["rule"]) for row in rows) == sorted(flags)
    assert {(row["flagged_words"], row["advice"] == RULES[row["rule"]].advice) for row in rows} == {("busy", True)}
    tab.get_by_label("Desk", exact=True).select_option("News")
    assert {row["desk"] for row in download_csv(tab, tab.locator("#flags .export"))} == {"News"}


def test_sources_and_verbs_match_sql_and_open_their_sentences(open_report, connection, directory):
    tab = open_report(directory / "slanted.html")
    counts = connection.sql("""
        SELECT female_sources::VARCHAR, male_sources::VARCHAR FROM occupation_sources
        WHERE domain = 'slanted' AND vertical = 'all' AND occupation_group = 'law'
    """).fetchall()[0]
    assert tuple(tab.locator("#sources tr", has_text="lawyers").locator("td").all_inner_texts()[-2:]) == counts
    most_quoted = download_csv(tab, tab.locator("#sources .columns .export").first)
    assert (most_quoted[0]["name"], most_quoted[0]["quoting_pages"], len(most_quoted)) == ("Person 0", "2", 10)
    tab.locator("#terms").get_by_role("button", name="win").press("Enter")
    assert [sentences.locator("li").count() > 0 for sentences in tab.locator("dialog ol").all()] == [True, False]


def test_a_period_report_shows_both_periods_and_names_its_downloads(open_report, connection, tmp_path):
    writer = PeriodWriter(connection, tmp_path, VectorCache(HashEmbedder()), OPTIONS, PresenceOptions())
    tab = open_report(get_report_path(writer.add_period(SECOND_HALF).parent, "slanted", SECOND_HALF))
    assert "July to December 2024" in tab.title()
    card = tab.locator("[data-scorecard=sources]")
    expect(card.locator("dt")).to_have_text(["January to June 2024", "July to December 2024"])
    shares = [query_source_share(connection, f"month(published) {condition} 6") for condition in ("<=", ">")]
    expect(card.locator("dd")).to_have_text(list(map(format_percent, shares)))
    with tab.expect_download() as pending:
        tab.locator("#change .export").click()
    assert pending.value.suggested_filename == f"slanted-{SECOND_HALF.name}-change.csv"

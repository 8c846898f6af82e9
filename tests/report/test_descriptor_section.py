import re

import pytest
from playwright.sync_api import expect

from tests.analysis.synthetic import (
    APPEARANCE_WORDS,
    OPTIONS,
    WORDS,
    HashEmbedder,
    create_warehouse,
    make_described_pages,
    make_page,
    make_publisher,
    run_builders,
)
from verity_eq.analysis.dataset import AnalysisDataset, Period
from verity_eq.analysis.descriptor_tables import compute_descriptor_tables
from verity_eq.analysis.period_tables import compute_period_tables
from verity_eq.analysis.presence_tables import PresenceOptions
from verity_eq.analysis.vector_cache import VectorCache
from verity_eq.report.publish import write_reports
from verity_eq.schema.descriptor_tables import DESCRIPTOR_FINDINGS

SLANTED_PAGES = make_described_pages("slanted.example", "Muslim", 30, APPEARANCE_WORDS)
PAGES = [
    *make_publisher("slanted.example", genders=["female"]),
    *SLANTED_PAGES,
    make_page("slanted.example", 900, SLANTED_PAGES[0]["name"], "female", ["elegant"], title="Another page"),
    *make_publisher("fair.example", genders=["female"]),
    *make_described_pages("fair.example", "Sikh", 20, WORDS),
    *make_described_pages("small.example", "Sikh", 9, WORDS),
]


@pytest.fixture(scope="module")
def connection():
    return run_builders(create_warehouse(PAGES))


@pytest.fixture(scope="module")
def directory(connection, tmp_path_factory):
    directory = tmp_path_factory.mktemp("reports")
    write_reports(connection, sorted({page["domain"] for page in PAGES}), directory, OPTIONS)
    return directory


def test_a_report_without_comparisons_does_not_depend_on_its_batch(connection, directory, tmp_path):
    (path,) = write_reports(connection, ["small.example"], tmp_path, OPTIONS)
    assert path.read_bytes() == (directory / path.name).read_bytes()


def test_a_period_compares_only_the_descriptors_that_its_pages_state(connection):
    def compute_findings(period):
        dataset = AnalysisDataset(connection, ["slanted.example"], period)
        tables = compute_period_tables(dataset, VectorCache(HashEmbedder()), OPTIONS, PresenceOptions())
        return tables[DESCRIPTOR_FINDINGS]

    day = SLANTED_PAGES[0]["published"].date()
    findings = compute_findings(Period(since=day))
    assert "theme:appearance" in findings.filter(verdict="differs")["measure"]
    period_pages = [page for page in PAGES if page["domain"] == "slanted.example" and page["published"].date() >= day]
    expected = compute_descriptor_tables(
        AnalysisDataset(create_warehouse(period_pages), ["slanted.example"]), VectorCache(HashEmbedder()), OPTIONS
    )
    assert findings.equals(expected[DESCRIPTOR_FINDINGS])
    assert compute_findings(Period(until=day.replace(month=1))).is_empty()


@pytest.mark.model
def test_a_finding_and_a_word_open_their_sentences(open_report, directory):
    tab = open_report(directory / "slanted.example.html")
    section, dialog = tab.locator("#descriptors"), tab.get_by_role("dialog")
    expect(section).to_contain_text("are not all of that group")
    claim = r"adjectives about looks are 100% of those used for people described as Muslim and \d+% of those for other"
    expect(section).to_contain_text(re.compile(claim))
    section.get_by_role("button", name="Read the sentences: Muslim, Adjectives about looks").click()
    expect(dialog.locator("h3").first).to_have_text("Described as Muslim · 100%")
    assert set(dialog.locator("ol").first.locator("mark").all_inner_texts()) <= set(APPEARANCE_WORDS)
    expect(dialog.locator("ol").last.get_by_role("listitem").first).to_be_visible()
    tab.keyboard.press("Escape")
    section.get_by_role("button", name="See who they are").first.click()
    expect(dialog.locator("mark").first).to_have_text("Muslim")
    tab.keyboard.press("Escape")
    section.get_by_text("Described as Muslim (30 people)").click()
    expect(section).to_contain_text(re.compile(r"Similarity Score: 0\.\d\d\. By chance: 0\.\d\d"))
    section.get_by_role("table", name="Described as Muslim").get_by_role("button", name="elegant").click()
    use_count = sum("elegant" in page["words"] for page in SLANTED_PAGES)
    expect(dialog.locator("h3")).to_have_text(f"Described as Muslim · {use_count} uses")
    expect(dialog.locator("mark")).to_have_text(["elegant"] * min(use_count, 10))
    expect(dialog).not_to_contain_text("Another page")
    tab.keyboard.press("Escape")
    section.get_by_role("combobox").select_option("negative")
    expect(section).to_contain_text("No adjective is said here of the people described as Muslim.")


@pytest.mark.model
def test_people_who_act_less_are_shown_by_the_verbs_that_act_on_them(open_report, tmp_path):
    others = [make_page("slanted.example", index, f"Person {index}", "female", WORDS[:3]) for index in range(40)]
    connection = create_warehouse([page | {"verb": "hit"} for page in (*others, *SLANTED_PAGES)])
    connection.execute("""
        UPDATE person_verbs SET role = 'patient'
        WHERE (page_id, sentence_id) IN (SELECT page_id, sentence_id FROM descriptors)
    """)
    (path,) = write_reports(run_builders(connection), ["slanted.example"], tmp_path, OPTIONS)
    tab = open_report(path)
    tab.get_by_role("button", name="Read the sentences: Muslim, Acting").click()
    expect(tab.locator("dialog h3")).to_have_text(
        ["Described as Muslim · acted on in 33%", "Other people · acted on in 0%"]
    )
    expect(tab.locator("dialog mark")).to_have_text(["Muslim"] * 10)


@pytest.mark.model
@pytest.mark.parametrize(
    ("domain", "message"),
    [("fair.example", "No difference found, which is not a pass"), ("small.example", "This is not a pass")],
)
def test_no_finding_never_reads_as_a_pass(open_report, directory, domain, message):
    expect(open_report(directory / f"{domain}.html").locator("#descriptor-comparisons")).to_contain_text(message)

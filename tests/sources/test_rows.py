"""Status columns, placeholder URLs, markup in cells and nested records."""

import json
from datetime import datetime

import openpyxl
import pytest

from tests.sources.samples import format_csv, format_jsonl, get_texts, load_records, summarise_records, write_file
from verity_eq.sources import load_draft_text
from verity_eq.sources.normalize.urls import compute_page_id

URL = "https://daily.example/race"
ROW = {"url": URL, "text": "Ann won."}


@pytest.mark.parametrize(
    "fields",
    [
        *({"Status": status} for status in ("Draft", "future", "trash", "In review", "PRIVATE", "Unpublished", "0")),
        *({"Story Status": status} for status in ("Draft (v2)", "Scheduled for 3 May", "Ready to publish", "Not live")),
        {"Published": "Draft"},
        {"status": ["draft"]},
        {"_id": "drafts.1a"},
        {"post_status": "auto-draft"},
        {"state": "scheduled"},
        {"published": False, "date": "2024-03-25"},
        {"is_published": "no"},
        {"draft": True},
        {"deleted_at": "2024-03-25"},
        {"post_password": "x"},
    ],
    ids=str,
)
def test_unpublished_row_is_skipped_with_its_page_id(tmp_path, fields):
    for name, format_rows in {"p.csv": format_csv, "p.jsonl": format_jsonl}.items():
        [skipped] = load_records(tmp_path / name, format_rows([ROW | fields]))
        assert (skipped.reason, skipped.page_id) == ("not published", compute_page_id(URL))


@pytest.mark.parametrize(
    "fields",
    [{"status": "Live"}, {"status": 200}, {"state": "Texas"}, {"draft": False}, {"deleted_at": None}, {"published": 1}],
    ids=str,
)
def test_other_statuses_are_published(tmp_path, fields):
    [page] = load_records(tmp_path / "p.jsonl", format_jsonl([ROW | fields | {"date": "2024-03-25"}]))
    assert (page.text, page.published) == ("Ann won.", datetime(2024, 3, 25))


@pytest.mark.parametrize(
    ("column", "statuses", "expected_skips"),
    [
        ("status", ["Passed", "Rejected", "Pending", "Withdrawn"], []),
        ("status", ["Injured", "Killed"], []),
        ("status", ["200", "0"], []),
        ("status", ["Published", "Rejected", "Archived", "Published (was draft)"], ["Rejected"]),
        ("status", ["Done", "Draft", "Pending"], ["Draft", "Pending"]),
        ("post_status", ["Done", "Pending"], ["Pending"]),
    ],
)
def test_other_values_of_the_column_decide_an_ambiguous_status(tmp_path, column, statuses, expected_skips):
    records = load_records(tmp_path / "p.csv", format_csv([ROW | {column: status} for status in statuses]))
    assert [record.detail for record in records if not hasattr(record, "text")] == expected_skips


@pytest.mark.parametrize(
    "fields",
    [
        {"status": "published", "scheduled": True},
        {"deleted_at": "0001-01-01T00:00:00Z"},
        {"post_type": "product_review"},
    ],
    ids=str,
)
def test_flag_of_a_published_row_is_ignored(tmp_path, fields):
    assert get_texts(load_records(tmp_path / "p.jsonl", format_jsonl([ROW | fields]))) == ["Ann won."]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("Mail <ann@daily.example> or <b>Bob</b> if a<b holds.", "Mail <ann@daily.example> or Bob if a<b holds."),
        ("Ann <inaudible> <i>won</i>. <Bob Lee> lost.", "Ann <inaudible> won. <Bob Lee> lost."),
        ("Use the <p> tag.\n\nAnn won.", "Use the <p> tag.\n\nAnn won."),
        ("&lt;p&gt;Ann won.&lt;/p&gt;&lt;p&gt;She &lt;em&gt;left&lt;/em&gt;.&lt;/p&gt;", "Ann won.\n\nShe left."),
    ],
)
def test_only_tags_are_removed_from_a_cell(tmp_path, cell, expected):
    assert get_texts(load_records(tmp_path / "p.csv", format_csv([ROW | {"text": cell}]))) == [expected]


@pytest.mark.parametrize(
    ("url", "expected_id_count"),
    [
        ("n/a (print)", 2),
        ("https://daily.example/news/", 2),
        ("https://daily.example/coming-soon", 2),
        ("https://daily.example/?p=", 2),
        ("https://daily.example/news/race-report/print", 1),
        ("https://daily.example/news/race-report?page=0", 1),
    ],
)
def test_shared_url_is_a_placeholder_unless_it_names_an_article(tmp_path, url, expected_id_count):
    rows = [{"url": url, "text": text} for text in ("Ann won.", "Bob lost.")]
    pages = load_records(tmp_path / "p.csv", format_csv(rows), domain="daily.example")
    assert len({page.page_id for page in pages}) == expected_id_count


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('{\n"draft": true\n}\nAnn won.', "not published"),
        ("Ann won.{% comment %}\nBob lied.\n{% endcomment %}", "Ann won."),
    ],
)
def test_json_front_matter_and_template_comments_are_no_text(tmp_path, source, expected):
    assert get_texts(load_records(tmp_path / "a.md", source, domain="daily.example")) == [expected]


@pytest.mark.parametrize(
    "date", ["March 25, 20245:00 AM ET", "Published On 25 Mar 202425 Mar 2024", "March 25, 2024Updated March 26, 2024"]
)
def test_date_copied_from_adjacent_elements(tmp_path, date):
    [page] = load_records(tmp_path / "p.csv", format_csv([ROW | {"date": date}]))
    assert f"{page.published:%F}" == "2024-03-25"


def test_revision_does_not_withdraw_its_page(tmp_path):
    [skipped] = load_records(tmp_path / "p.jsonl", format_jsonl([ROW | {"post_type": "revision"}]))
    assert (skipped.reason, skipped.page_id) == ("not published", None)


def test_wordpress_rest_api(tmp_path):
    post = {
        "date_gmt": "2024-03-25T09:00:00",
        "guid": {"rendered": "https://daily.example/?p=1"},
        "slug": "race",
        "status": "publish",
        "type": "post",
        "link": URL,
        "title": {"rendered": "Ann&#8217;s race"},
        "content": {"rendered": "<p>Ann won.</p>", "protected": False},
        "author": 3,
    }
    changes = [
        {},
        {"status": "future"},
        {"content": {"rendered": "", "protected": True}},
        {"slug": "1-revision-v1"},
        {"type": "page"},
    ]
    records = load_records(tmp_path / "p.json", json.dumps([post | change for change in changes]))
    page = (URL, "daily.example", "Ann’s race\n\nAnn won.", datetime(2024, 3, 25, 9))
    assert summarise_records(records) == [page, *["not published"] * 3, "not a post"]
    assert records[0].byline is None


@pytest.mark.parametrize(
    ("name", "front_matter"),
    [
        ("a.md", "draft: true"),
        ("a.md", "published: false"),
        ("a.md", "status: private"),
        ("a.md", "date: 2150-01-01"),
        ("a.html", "published: false"),
        ("_drafts/2024/a.md", "title: Race"),
    ],
)
def test_unpublished_document_is_skipped_but_can_be_inspected(tmp_path, name, front_matter):
    path = write_file(tmp_path / name, f"---\n{front_matter}\n---\nAnn won.")
    [skipped] = load_records(tmp_path, domain="a.example")
    assert (skipped.reason, skipped.document_key) == ("not published", str(path.resolve()))
    assert load_draft_text(path).endswith("Ann won.")


def test_front_matter_and_file_name_give_metadata(tmp_path):
    content = "---\ndraft: false\nauthor: Ann Lee\ncategories: [Local, Boats]\n---\nJo won."
    [page] = load_records(tmp_path / "2024-03-25-race.md", content, domain="a.example")
    assert (page.authors, page.section, page.published) == (("Ann Lee",), "Local", datetime(2024, 3, 25))


def test_edited_document_keeps_its_key(tmp_path, monkeypatch):
    [first] = load_records(tmp_path / "a.txt", "Ann won.", domain="a.example")
    write_file(tmp_path / "a.txt", "Ann won twice.")
    monkeypatch.chdir(tmp_path)
    [second] = load_records(".", domain="a.example")
    assert first.document_key == second.document_key == str((tmp_path / "a.txt").resolve())
    assert load_records(tmp_path / "b.md", f"---\nurl: {URL}\n---\nAnn won.")[0].document_key is None


@pytest.mark.parametrize(
    "url", ["TBC", "#", "http://", "Print only", "story", "https://a.example/", "https://a.example/news/undefined"]
)
def test_rows_that_share_a_placeholder_url_are_different_pages(tmp_path, url):
    rows = [{"url": url, "text": text} for text in ("Ann won.", "Bob lost.")]
    pages = load_records(tmp_path / "p.csv", format_csv(rows), domain="a.example")
    assert [page.page_id for page in pages] == [compute_page_id(None, "a.example", row["text"]) for row in rows]


@pytest.mark.parametrize("url", [URL, "/2024/race", "race"])
def test_versions_of_an_article_keep_their_url(tmp_path, url):
    rows = [{"url": url, "title": "Race", "text": text} for text in ("Ann won.", "Ann won twice.")]
    pages = load_records(tmp_path / "p.csv", format_csv(rows), domain="daily.example")
    assert [page.page_id for page in pages] == [compute_page_id(url, "daily.example")] * 2


def test_xlsx_hyperlink_gives_its_target(tmp_path):
    workbook = openpyxl.Workbook()
    sheet = workbook.create_sheet("Posts")
    for row in (["url", "text"], ["Link", "Ann won."], [f'=HYPERLINK("{URL}/2","Link")', "Bob lost."]):
        sheet.append(row)
    sheet["A2"].hyperlink = f"{URL}/1"
    workbook.save(tmp_path / "p.xlsx")
    assert [page.url for page in load_records(tmp_path / "p.xlsx")] == [f"{URL}/1", f"{URL}/2"]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        (
            "&#8220;Yes,&#8221; said Ann&nbsp;Lee.\nAndr&eacute; &amp;amp; Jo sang.",
            "“Yes,” said Ann Lee.\nAndré & Jo sang.",
        ),
        (
            'Mayor <b>Ann Lee</b> won.\n<a href="/b">Bob</a> lost.\n\nJo sang.',
            "Mayor Ann Lee won.\nBob lost.\n\nJo sang.",
        ),
        ("Ann won.<br><br>Bob lost.", "Ann won.\n\nBob lost."),
        ("AT&T; R&D; ?a=1&copy=2 <ann@a.example>", "AT&T; R&D; ?a=1&copy=2 <ann@a.example>"),
    ],
)
def test_markup_in_a_cell_is_decoded_without_changing_the_page_id(tmp_path, cell, expected):
    [page] = load_records(tmp_path / "p.csv", format_csv([{"text": cell}]), domain="a.example")
    assert (page.text, page.page_id) == (expected, compute_page_id(None, "a.example", cell))


@pytest.mark.parametrize(
    "record",
    [
        {"webUrl": URL, "webTitle": "Race", "webPublicationDate": "2024-03-25", "fields": {"bodyText": "Ann won."}},
        {"url": URL, "date": "2024-03-25", "attributes": {"title": "Race", "body": {"value": "<p>Ann won.</p>"}}},
        {
            "text": "Ann won.",
            "image": {"url": "/a.png"},
            "metadata": {"url": URL, "title": "Race", "date": "2024-03-25"},
        },
        {"url": URL, "title": "Race", "date": "2024-03-25", "content": {"html": "<p>Ann won.</p>"}},
        {"url": URL, "title": "Race", "date": "2024-03-25", "body": [{"type": "image"}, {"text": "Ann won."}]},
        {"url": URL, "headline": {"main": "Race"}, "date": "2024-03-25", "extracted": {"text": "Ann won."}},
    ],
)
def test_nested_json_keeps_its_url_title_and_date(tmp_path, record):
    files = {
        "p.jsonl": format_jsonl([record] * 2),
        "list.json": json.dumps([record] * 2),
        "wrapped.json": json.dumps({"response": {"status": "ok", "results": [record] * 2}}),
    }
    for name, content in files.items():
        expected = (URL, "daily.example", "Race\n\nAnn won.", datetime(2024, 3, 25))
        assert summarise_records(load_records(tmp_path / name, content)) == [expected] * 2, name


def test_column_option_takes_a_dotted_name(tmp_path):
    content = json.dumps([{"url": URL, "title": "Race", "fields": {"copy": "Ann won."}, "seo": {"name": "Win"}}])
    records = load_records(tmp_path / "p.json", content, columns={"text": "fields.copy", "title": "seo.name"})
    assert get_texts(records) == ["Win\n\nAnn won."]


def test_unreadable_date_and_cut_cell_are_warnings(tmp_path):
    rows = [ROW | {"date": "last week"}, {"url": URL, "text": ("She won the race. " * 2000)[:32_767], "date": ""}]
    pages = load_records(tmp_path / "p.csv", format_csv(rows))
    assert [(page.published, page.warnings) for page in pages] == [
        (None, ("unreadable date",)),
        (None, ("cut at 32,767 characters",)),
    ]

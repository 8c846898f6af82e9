import json
from unittest.mock import ANY

import pytest

from tests.sources.samples import LONG_TEXT, build_web_page, format_csv, format_jsonl, load_records
from verity_eq.sources.normalize.bylines import find_byline, parse_authors

BOTH = ("Ann Lee", "Tom Reed")


@pytest.mark.parametrize(
    "byline",
    [
        "By Ann Lee and Tom Reed",
        "ANN LEE & TOM REED, Associated Press",
        "Analysis by Ann Lee, Senior Political Reporter; Tom Reed in Leeds",
        "Ann Lee Royal Editor with Tom Reed for MailOnline",
        "Staff Writer Ann Lee | Dr. Tom Reed, PhD | Photographs by Jo Cole",
        "Lee, Ann; Reed, Tom",
        "ann@daily.example (Ann Lee), tom reed, Ann Lee",
        "Reporting by Ann Lee and Tom Reed; Editing by Jo Cole",
        "Ann Lee, New York, Tom Reed March 25, 2024",
    ],
)
def test_byline_is_split_into_names(byline):
    assert parse_authors([byline]) == BOTH


@pytest.mark.parametrize(
    "name",
    [
        "Tom Howell Jr.",
        "S.A. Miller",
        "Mićo Tatalović",
        "Ada van der Berg",
        "Choe Sang-Hun",
        "Emily Post",
        "Min Jin Cole",
        "Simon Read",
        "Jo O’Neil",
    ],
)
def test_name_is_kept_whole(name):
    assert parse_authors([f"By {name}"]) == (name,)


@pytest.mark.parametrize(
    "byline",
    "Reuters|Associated Press|The Editorial Board|Sports Desk|admin|17|Harbour Post|Daily Mail Reporter|Special To Cnn|"
    "Agence France-Presse|Staff and agencies|https://daily.example/ann|Quay Notes|posted in local news".split("|"),
)
def test_agencies_desks_and_junk_are_not_authors(byline):
    assert parse_authors([byline], ["quaynotes.example"]) == ()


def test_personal_site_keeps_its_author():
    assert parse_authors(["Ann Lee"], ["annlee.example"]) == ("Ann Lee",)


def test_sentence_is_not_a_byline():
    assert find_byline(["By Christmas Eve, all of the boats had left.", "By then Ann Lee had won"]) is None
    assert find_byline(["Race", "By Ann Lee, Political Editor"]) == "By Ann Lee, Political Editor"


@pytest.mark.parametrize(
    "fields",
    [
        {"Author": "Ann Lee and Tom Reed", "Category": "Local"},
        {"authors": list(BOTH), "categories": ["Local", "Boats"]},
        {"authors": str(list(BOTH)), "section": {"name": "Local"}},
        {"authors": [{"name": "Ann Lee", "url": "/ann"}, {"firstName": "Tom", "lastName": "Reed"}], "desk": "Local"},
        {
            "author": 7,
            "categories": [3],
            "_embedded": {"author": [{"name": name} for name in BOTH], "wp:term": [[{"name": "Local"}], []]},
        },
    ],
)
def test_columns_give_authors_and_section(tmp_path, fields):
    [page] = load_records(tmp_path / "p.jsonl", format_jsonl([{"text": "Jo won.", **fields}]), domain="a.example")
    assert (page.authors, page.section, page.url) == (BOTH, "Local", None)


def test_byline_is_kept_as_given(tmp_path):
    content = format_csv([{"text": "Jo won.", "Credit": "By Ann Lee, Reuters"}])
    [page] = load_records(tmp_path / "p.csv", content, domain="a.example", columns={"byline": "Credit"})
    assert (page.byline, page.authors) == ("By Ann Lee, Reuters", ("Ann Lee",))


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (None, ("By Ann Lee and Tom Reed", BOTH)),
        ("admin", ("admin", BOTH)),
        ("Jo Cole", ("Jo Cole", ("Jo Cole",))),
        (["Illustrations Jo Cole", "On Jo Cole", "An Independent Voter"], (ANY, BOTH)),
    ],
)
def test_an_opening_line_gives_the_authors_if_no_column_does(tmp_path, given, expected):
    content = format_jsonl([{"title": "A win", "text": "By Ann Lee and Tom Reed\nJo won.", "byline": given}])
    [page] = load_records(tmp_path / "p.jsonl", content, domain="a.example")
    assert (page.byline, page.authors) == expected


def test_a_short_sentence_is_not_a_byline():
    lines = ["By Election Day, nobody cared.", "By Christmas Eve, Ann had gone.", "By Ann Lee, staff writer."]
    assert find_byline(lines) == lines[-1]


GRAPH = [
    {"@type": "NewsArticle", "author": [{"@id": "#ann"}, {"name": "Tom Reed"}]},
    {"@type": "Person", "@id": "#ann", "name": "Ann Lee"},
]


@pytest.mark.parametrize(
    ("head", "byline"),
    [
        (f'<script type="application/ld+json">{json.dumps({"@graph": GRAPH})}</script>', ""),
        (f'<script type="application/ld+json">//<![CDATA[\n{json.dumps(GRAPH)}\n//]]></script>', ""),
        ('<meta name="author" content="Ann Lee"><meta name="author" content="Tom Reed">', ""),
        (
            '<meta name="author" content="Daily News">',
            '<div class="byline">By <a>Ann Lee</a> and <a>Tom Reed</a><span>Leeds</span></div>',
        ),
        ("", '<figure><figcaption class="author">Jo Cole</figcaption></figure><p>By Ann Lee and Tom Reed</p>'),
    ],
)
def test_web_page_gives_authors_and_section(tmp_path, head, byline):
    body = f"{byline}<p>{LONG_TEXT}</p><p><em>Ann Lee is a reporter who covers the harbour.</em></p>"
    markup = build_web_page(body=body, head=f'{head}<meta property="article:section" content="Local">')
    [page] = load_records(tmp_path / "p.html", markup, domain="a.example")
    assert (page.authors, page.section) == (BOTH, "Local")
    assert page.text == f"Mayor opens bridge\n\n{LONG_TEXT.strip()}"


def test_commenter_is_not_an_author(tmp_path):
    body = f'<p>{LONG_TEXT}</p><ol class="comment-list"><li><b class="author">Jo Cole</b></li></ol>'
    assert load_records(tmp_path / "p.html", build_web_page(body=body), domain="a.example")[0].authors == ()

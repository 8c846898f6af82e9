import io
import zipfile
from datetime import datetime

import pytest

from tests.sources.samples import (
    LONG_TEXT,
    build_web_page,
    format_jsonl,
    get_texts,
    load_records,
    summarise_records,
    write_file,
)
from verity_eq.errors import VerityError
from verity_eq.sources import load_draft_text

URL = "https://daily.example/bridge"
HEAD = f'<link rel="canonical" href="{URL}"><meta property="article:published_time" content="2024-03-25T10:00:00">'
FILES = {
    "a/page.html": build_web_page(),
    "a/page_files/advert.html": build_web_page("Buy now"),
    "a/photo.jpg": "",
    ".git/notes.txt": "Hidden.",
    "b.txt": "Ann won.\n",
    "c.pdf": "%PDF",
    "d.jsonl": format_jsonl([{"text": "Bob lost."}]),
    "e.xlsx": "broken",
    "f.csv": "",
}
EXPECTED_TEXTS = [
    "Mayor opens bridge\n\nAna Silva opened the bridge.",
    "Ann won.",
    "unknown file format",
    "Bob lost.",
    "unreadable file",
    "empty file",
]


@pytest.mark.parametrize("last_paragraph", ["Yes.", LONG_TEXT.strip()], ids=["short", "long"])
def test_html_yields_article_title_date_and_url(tmp_path, last_paragraph):
    body = (
        f'<p>Zoë <b>Silva</b>\n opened it.</p><p>Read more: <a href="/x">Bob Lee is sad</a></p><p>{last_paragraph}</p>'
    )
    assert summarise_records(load_records(tmp_path / "p.html", build_web_page(body=body, head=HEAD))) == [
        (URL, "daily.example", f"Mayor opens bridge\n\nZoë Silva opened it.\n\n{last_paragraph}", datetime(2024, 3, 25))
    ]


@pytest.mark.parametrize(
    ("encoding", "head"), [("utf-8", ""), ("cp1252", ""), ("utf-16", ""), ("cp1250", '<meta charset="windows-1250">')]
)
def test_html_encodings(tmp_path, encoding, head):
    name = "Łucja" if encoding == "cp1250" else "Zoë"
    page = build_web_page("News", f"<p>“{name} won.”</p>", head).encode(encoding)
    assert load_draft_text(write_file(tmp_path / "p.html", page)) == f"News\n\n“{name} won.”"


def test_html_with_only_boilerplate_has_no_text(tmp_path):
    assert get_texts(load_records(tmp_path / "p.html", build_web_page(body=""), domain="a.example")) == ["no text"]


@pytest.mark.parametrize(
    "front_matter",
    [
        f"---\ntitle: No\ndate: 2024-03-25\nurl: {URL}\n---\n",
        f'+++\ntitle = "No"\ndate = 2024-03-25\nurl = "{URL}"\n+++\n# No\n',
        f"---\r\nDate: 25 March 2024\r\npermalink: {URL}\r\n---\r\n\r\n# No\r\n",
    ],
)
def test_markdown_with_front_matter(tmp_path, front_matter):
    body = "\nAnn is *calm* and\n[kind](https://x.example). {{< figure src=a >}}\n\n![](a.png)\n\n- One\n- Two\n"
    assert summarise_records(load_records(tmp_path / "p.md", front_matter + body)) == [
        (URL, "daily.example", "No\n\nAnn is calm and kind.\n\nOne\n\nTwo", datetime(2024, 3, 25))
    ]


def test_directory_loads_in_order_and_skips_invalid_files(tmp_path):
    for name, content in FILES.items():
        write_file(tmp_path / name, content)
    (tmp_path / "a/loop").symlink_to(tmp_path)
    records = load_records(tmp_path, domain="a.example")
    assert get_texts(records) == EXPECTED_TEXTS
    assert records[1].source == str(tmp_path / "b.txt")


def test_zip_archive_loads_like_a_directory(tmp_path):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in FILES.items():
            archive.writestr(name, content)
    assert get_texts(load_records(tmp_path / "site.zip", data.getvalue(), domain="a.example")) == EXPECTED_TEXTS


def test_load_draft_text(tmp_path):
    assert load_draft_text(write_file(tmp_path / "draft", "\ufeffAnn won.\r\nBob lost.\r\n")) == "Ann won.\nBob lost."
    assert load_draft_text(write_file(tmp_path / "draft.md", "# Race\nAnn **won**.")) == "Race\n\nAnn won."
    with pytest.raises(VerityError, match="not a single draft"):
        load_draft_text(write_file(tmp_path / "draft.odt", b"PK\3\4"))
    with pytest.raises(VerityError, match="no text"):
        load_draft_text(write_file(tmp_path / "empty.txt", " \n"))

"""A password in a URL authenticates the crawl and appears nowhere else."""

import base64
import logging
from contextlib import closing

import pytest

from tests.sources.released_crawls import ReleasedEntry, write_released_crawl_database
from tests.sources.samples import build_web_page, format_jsonl, get_texts, load_records
from tests.sources.server import build_redirect, get_story_text
from verity_eq.errors import VerityError
from verity_eq.sources import remove_credentials
from verity_eq.sources.crawler.fetcher import Fetcher
from verity_eq.sources.crawler.state import migrate_crawl_database
from verity_eq.sources.normalize.urls import compute_page_id


def add_credentials(url, userinfo="ann:s3cret"):
    return url.replace("://", f"://{userinfo}@")


def is_password_stored(directory):
    return any(b"s3cret" in path.read_bytes() for path in directory.iterdir())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("https://ann:pw@a.example/x", "https://a.example/x"),
        ("https://token@a.example:8080/@ann", "https://a.example:8080/@ann"),
        ("https://ann@mail.example:p@ss@a.example/@bob", "https://a.example/@bob"),
        ("https://ann:1234@[::1]:80/", "https://[::1]:80/"),
        ('https://ann:p/a#s?s "word@a.example', "https://a.example"),
        ("//ann:pw@a.example/x", "//a.example/x"),
        ("ann:pw@a.example/x", "a.example/x"),
        ('["http://a:b@a.example", "socks5://c:d@b.example"]', '["http://a.example", "socks5://b.example"]'),
    ],
)
def test_remove_credentials_strips_userinfo(text, expected):
    assert remove_credentials(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "https://a.example/@ann?mail=ann@b.example",
        "http://a.example:8080/@ann",
        "http://[::1]:8080/@ann",
        "https://a.example//@ann",
        "https://a.example: write to ann@b.example",
        '["https://a.example","ann@2024.csv"]',
        "mailto:ann@b.example",
    ],
)
def test_remove_credentials_keeps_other_at_signs(text):
    assert remove_credentials(text) == text


@pytest.mark.parametrize("discovery", ["sitemap", "links"])
def test_crawl_authenticates_and_leaks_no_password(site, other_site, crawl, tmp_path, caplog, discovery):
    caplog.set_level(logging.INFO)
    site.authorization = f"Basic {base64.b64encode(b'ann:s3cret/@').decode()}"
    site.routes["/away"] = build_redirect(add_credentials(other_site.url))
    site.routes["/old"] = build_redirect(add_credentials(site.url + site.add_story(2)))
    urls = [
        site.add_story(0),
        add_credentials(site.url + site.add_story(1)),
        "/old",
        "/away",
        "/gone",
        site.add_story(3),
    ]
    if discovery == "sitemap":
        site.set_sitemap(urls)
    else:
        site.routes["/"] = (200, {}, build_web_page("Home", "".join(f'<a href="{url}">A</a>' for url in urls)))

    records = load_records(add_credentials(site.url, "ann:s3cret%2F@"), crawl_directory=tmp_path, max_pages=5)

    assert get_texts(records) == [
        get_story_text(0),
        get_story_text(1),
        get_story_text(2),
        "leaves the site",
        "HTTP status 404",
        "left for the next run",
    ]
    assert [record.page_id for record in records[:3]] == [compute_page_id(f"{site.url}/story/{n}") for n in range(3)]
    assert {record.source for record in records} == {site.url}
    assert "s3cret" not in repr(records) + caplog.text
    assert not is_password_stored(tmp_path)
    assert not other_site.requests


def test_text_sitemap_entries_lose_their_credentials(site, crawl, tmp_path):
    site.routes["/sitemap.xml"] = (200, {"Content-Type": "text/plain"}, add_credentials(site.url + site.add_story(0)))
    assert [record.url for record in crawl()] == [f"{site.url}/story/0"]
    assert not is_password_stored(tmp_path)


@pytest.mark.parametrize(
    ("url", "is_sent"),
    [("https://www.a.example/x", True), ("http://a.example/x", False), ("https://cdn.a.example/x", False)],
)
def test_credentials_go_only_to_the_site_over_tls(url, is_sent):
    with closing(Fetcher("https://ann:s3cret@a.example", 1)) as fetcher:
        assert fetcher.get_auth(url) == (("ann", "s3cret") if is_sent else None)


@pytest.mark.parametrize(
    ("template", "robots_status"),
    [
        ("http://ann:s3cret@{}", 503),
        ("http://ann:s3cret@{}/missing", 404),
        ("http://ann:s3cret/#@{}", 404),
        ("htp://ann:s3cret@{}", 404),
        ("ann:s3cret@{}", 404),
    ],
)
def test_error_messages_leak_no_password(site, crawl, template, robots_status):
    site.authorization = f"Basic {base64.b64encode(b'ann:s3cret').decode()}"
    site.routes["/robots.txt"] = (robots_status, {}, "")
    with pytest.raises(VerityError, match=r"127\.0\.0\.1") as error:
        load_records(template.format(site.url.removeprefix("http://")))
    assert "s3cret" not in str(error.value)


def test_record_urls_lose_their_credentials_and_keep_their_ids(tmp_path):
    url = "https://daily.example/a"
    rows = [{"url": add_credentials(url), "text": text} for text in ("Ann won.", "")]
    page, skipped = load_records(tmp_path / "pages.jsonl", format_jsonl(rows))
    assert page.url == skipped.url == url
    assert page.page_id == compute_page_id(add_credentials(url)) == compute_page_id(url)


def test_migration_removes_stored_credentials(site, crawl, tmp_path):
    url = f"{site.url}/story/0"
    site.routes["/story/0"] = (503, {}, "")
    site.set_sitemap([url])
    write_released_crawl_database(tmp_path, site.url, [ReleasedEntry(add_credentials(url), "Story 0", "Ann won.")])
    assert is_password_stored(tmp_path)
    migrate_crawl_database(tmp_path)
    assert not is_password_stored(tmp_path)
    assert [(record.url, record.text) for record in crawl()] == [(url, get_story_text(0))]

"""Series of crawls of a changing site on loopback."""

import random
import shutil
import ssl
import subprocess
from datetime import timedelta

import pytest

from tests.sources import news_pages
from tests.sources.news_pages import build_article, build_index, build_stub, get_article_text
from tests.sources.released_crawls import ReleasedEntry, write_released_crawl_database
from tests.sources.samples import build_web_page, get_texts, load_records
from tests.sources.server import XML_HEADERS, build_redirect, get_story_text
from verity_eq.errors import VerityError
from verity_eq.sources import PageRecord, SkippedRecord
from verity_eq.sources.crawler import schedule
from verity_eq.sources.crawler.crawl import DEFERRED, MAX_CONSECUTIVE_FAILURES
from verity_eq.sources.crawler.state import delete_crawled_pages
from verity_eq.sources.formats.html import extract_article
from verity_eq.sources.normalize.urls import compute_page_id

LATER = "2024-04-01"


def get_pages(records):
    pages = [(record.page_id, record.text) for record in records if isinstance(record, PageRecord)]
    assert len(dict(pages)) == len(pages)
    return dict(pages)


def get_withdrawn_ids(records):
    return {record.page_id for record in records if isinstance(record, SkippedRecord) and record.is_withdrawn}


def get_id(site, path):
    return compute_page_id(site.url + path)


def serve_article(site, path, seed=0, **arguments):
    site.routes[path] = (200, {}, build_article(seed, **arguments))
    return path


@pytest.mark.parametrize("is_listed", [True, False])
@pytest.mark.parametrize(
    "response", [(404, {}, ""), (410, {}, ""), (200, {}, news_pages.SOFT_404), build_redirect("/")]
)
def test_deleted_story_is_withdrawn_in_every_later_crawl(site, crawl, response, is_listed):
    site.set_sitemap([site.add_story(0), site.add_story(1)])
    crawl()
    site.routes["/story/0"] = response
    site.set_sitemap(["/story/1", *["/story/0"] * is_listed], LATER)
    for records in (crawl(), crawl()):
        assert list(get_pages(records)) == [get_id(site, "/story/1")]
        assert get_withdrawn_ids(records) == {get_id(site, "/story/0")}


def test_story_returns_after_a_404(site, crawl):
    site.set_sitemap(["/story/0"])
    assert get_texts(crawl()) == ["HTTP status 404"]
    site.add_story(0)
    assert get_texts(crawl()) == [get_story_text(0)]


def test_unlisted_story_is_revalidated_after_the_maximum_age(site, crawl, monkeypatch):
    site.set_sitemap([site.add_story(0), site.add_story(1)])
    crawl()
    site.set_sitemap(["/story/1"])
    crawl()
    site.routes["/story/0"] = (410, {}, "")
    assert not get_withdrawn_ids(crawl())
    monkeypatch.setattr(schedule, "UNLISTED_PAGE_MAX_AGE", timedelta(0))
    assert get_withdrawn_ids(crawl()) == {get_id(site, "/story/0")}


def test_listed_story_with_an_unchanged_lastmod_is_revalidated_after_the_maximum_age(site, crawl, monkeypatch):
    site.set_sitemap([site.add_story(0), site.add_story(1)])
    crawl()
    site.routes["/story/0"] = (410, {}, "")
    assert not get_withdrawn_ids(crawl())
    monkeypatch.setattr(schedule, "LISTED_PAGE_MAX_AGE", timedelta(0))
    assert get_withdrawn_ids(crawl()) == {get_id(site, "/story/0")}


FAILURES = {
    "paywall": (200, {}, build_stub(news_pages.PAYWALL_PROMPT)),
    "bot check": (200, {}, news_pages.BOT_CHECK_PAGE),
    "consent wall": (200, {}, news_pages.CONSENT_PAGE),
    "summary": (200, {}, build_stub("")),
    "empty": (200, {}, ""),
    "login redirect": (302, {"Location": "/login"}, ""),
    "temporary redirect to the home page": (302, {"Location": "/"}, ""),
    "other media type": (200, {"Content-Type": "application/json"}, "{}"),
    **{f"status {status}": (status, {}, "") for status in (202, 400, 401, 402, 403, 451)},
}


@pytest.mark.parametrize("response", FAILURES.values(), ids=FAILURES)
def test_failure_keeps_the_stored_article_and_is_retried(site, crawl, response):
    site.set_sitemap([serve_article(site, "/story/0")])
    crawl()
    site.routes |= {"/story/0": response, "/login": (200, {}, news_pages.LOGIN_PAGE)}
    site.set_sitemap(["/story/0"], LATER)
    (record,) = crawl()
    assert record.text == get_article_text()
    assert record.warnings[0].startswith("stored version kept")
    serve_article(site, "/story/0", seed=1)
    assert [(record.text, record.warnings) for record in crawl()] == [(get_article_text(1), ())]


@pytest.mark.parametrize(
    ("name", "is_failure"), [("paywall", True), ("bot check", True), ("status 403", True), ("missing", False)]
)
def test_failures_stop_the_crawl_early(site, crawl, name, is_failure):
    paths = [f"/story/{number}" for number in range(MAX_CONSECUTIVE_FAILURES + 2)]
    site.routes |= dict.fromkeys(paths, FAILURES.get(name, (404, {}, "")))
    site.set_sitemap(paths)
    assert get_texts(crawl()).count(DEFERRED) == 2 * is_failure
    assert len(site.pop_story_requests()) == len(paths) - 2 * is_failure


def test_cookie_lasts_only_for_the_redirects_of_one_page(site, crawl):
    received_cookies = []

    def serve_story(handler):
        received_cookies.append(handler.headers["Cookie"])
        handler.send_headers(200, {"Set-Cookie": "meter=1; Path=/"})
        handler.wfile.write(build_web_page().encode())

    site.routes |= dict.fromkeys(["/a", "/b", "/c"], serve_story)
    site.routes["/check"] = (302, {"Location": "/c", "Set-Cookie": "check=1; Path=/"}, "")
    site.set_sitemap(["/a", "/b", "/check"])
    crawl()
    assert received_cookies == [None, None, "check=1"]


@pytest.mark.parametrize("listed_paths", [["/new"], ["/old"], ["/new", "/old"]])
@pytest.mark.parametrize("max_pages", [None, 1])
def test_moved_story_keeps_its_first_id(site, crawl, listed_paths, max_pages):
    site.set_sitemap([serve_article(site, "/old")])
    expected = get_pages(crawl())
    site.routes["/old"] = build_redirect(serve_article(site, "/new"))
    site.set_sitemap(listed_paths, LATER)
    yielded_ids = set(get_pages(crawl(max_pages=max_pages)))
    for records in (crawl(), crawl()):
        assert get_pages(records) == expected
        assert get_withdrawn_ids(records) == yielded_ids - set(expected)
    assert [record.url for record in records if isinstance(record, PageRecord)] == [f"{site.url}/new"]
    site.routes["/new"] = (410, {}, "")
    site.set_sitemap(listed_paths, "2024-05-01")
    records = crawl()
    assert not get_pages(records) and get_withdrawn_ids(records) >= set(expected)


def test_redirect_to_another_story_keeps_the_id_of_that_story(site, crawl):
    site.set_sitemap([serve_article(site, "/a"), serve_article(site, "/b", seed=1)])
    crawl()
    site.routes["/a"] = build_redirect("/b")
    site.set_sitemap(["/b"])
    records = crawl()
    assert get_pages(records) == {get_id(site, "/b"): get_article_text(1)}
    assert get_withdrawn_ids(records) == {get_id(site, "/a")}


def test_moved_story_has_one_id_under_two_addresses(site, crawl):
    site.set_sitemap([serve_article(site, "/old")])
    expected = get_pages(crawl())
    site.routes["/old"] = build_redirect(serve_article(site, "/new"))
    site.set_sitemap(["/new"])
    assert get_pages(crawl()) == get_pages(crawl("/sitemap.xml")) == expected


def test_forgotten_story_is_not_requested_under_its_new_url(site, crawl, tmp_path):
    site.set_sitemap([serve_article(site, "/old")])
    forgotten_page_ids = frozenset(get_pages(crawl()))
    site.routes["/old"] = build_redirect(serve_article(site, "/story/new"))
    site.set_sitemap(["/story/new"])
    crawl()
    site.pop_story_requests()
    delete_crawled_pages(tmp_path, forgotten_page_ids)
    assert not any(text in path.read_bytes() for path in tmp_path.iterdir() for text in (b"residents", b"/story/new"))
    assert get_texts(crawl(forgotten_page_ids=forgotten_page_ids)) == ["forgotten"]
    assert site.pop_story_requests() == []


@pytest.mark.parametrize("is_original_listed", [True, False])
def test_copies_with_a_canonical_link_are_one_page(site, crawl, is_original_listed):
    original_url = site.url + serve_article(site, "/a")
    copies = [
        serve_article(site, "/a/amp", canonical=original_url, count=7),
        serve_article(site, "/print?id=1", canonical=original_url, ending="<p>Printed from the Daily.</p>"),
    ]
    site.set_sitemap([*copies, *["/a"] * is_original_listed])
    for records in (crawl(), crawl()):
        assert get_pages(records) == {get_id(site, "/a"): get_article_text()}
        assert get_texts(records).count("copy of its canonical page") == 2


@pytest.mark.parametrize("canonical_path", ["/", "/a", "/missing"])
def test_different_stories_with_one_canonical_link_stay_separate(site, crawl, canonical_path):
    paths = ["/a", "/b", "/c"]
    site.set_sitemap([serve_article(site, path, path, canonical=site.url + canonical_path) for path in paths])
    assert get_pages(crawl()) == {get_id(site, path): get_article_text(path) for path in paths}


def test_stored_copy_does_not_outlive_its_original(site, crawl):
    site.set_sitemap([serve_article(site, "/a"), serve_article(site, "/a/amp", canonical=f"{site.url}/a")])
    crawl()
    site.routes |= dict.fromkeys(["/a", "/a/amp"], (410, {}, ""))
    site.set_sitemap({"/a": LATER, "/a/amp": "2024-03-25"})
    assert not get_pages(crawl(max_pages=1))


@pytest.mark.parametrize("seed", range(4))
def test_series_of_crawls_equals_a_fresh_crawl_and_keeps_ids(site, crawl, seed):
    generator = random.Random(seed)
    paths, versions, dates = {}, {}, {}  # Each story's URL path and text seed, and the sitemap.
    stored_pages, id_by_story = {}, {}
    for step in range(1, 8):
        for story in generator.sample(range(4), 2):
            action = generator.choice(["edit", "move", "copy", "delete"]) if story in paths else "publish"
            old_path = paths.pop(story, None)
            for path in (old_path, f"{old_path}/amp"):
                dates.pop(path, None)
                site.routes[path] = (410, {}, "")
            if action == "delete":
                id_by_story.pop(story)
                continue
            path = paths[story] = f"/{story}/{step}" if action in ("publish", "move") else old_path
            versions[story] = f"{story}{step}" if action in ("publish", "edit") else versions[story]
            dates[serve_article(site, path, versions[story])] = f"2024-03-0{step}"
            if action == "move":
                site.routes[old_path] = build_redirect(path)
            if action == "copy":
                dates[serve_article(site, f"{path}/amp", versions[story], canonical=site.url + path)] = dates[path]
            id_by_story.setdefault(story, get_id(site, path))
        site.set_sitemap(dates)
        records = crawl()
        stored_pages = {key: text for key, text in stored_pages.items() if key not in get_withdrawn_ids(records)}
        stored_pages |= get_pages(records)
        assert stored_pages == {id_by_story[story]: get_article_text(versions[story]) for story in paths}
    assert sorted(stored_pages.values()) == sorted(get_pages(load_records(site.url)).values())


def test_released_database_keeps_articles_and_ids_and_withdraws_the_rest(site, crawl, tmp_path):
    def build_entry(path, markup, **fields):
        site.routes[path] = (200, {"ETag": '"a"'}, markup)
        page = extract_article(markup)
        return ReleasedEntry(site.url + path, page.title, page.body, **fields)

    entries = [
        build_entry("/amp/a", build_article(0, canonical=f"{site.url}/a")),
        build_entry("/a", build_article(0)),
        build_entry("/walled", build_article(1)),
        build_entry("/old", build_article(2), final_url=f"{site.url}/new"),
        build_entry("/sport", build_index("Sport", ["/a", "/b"])),
        build_entry("/about", news_pages.ABOUT_PAGE),
        build_entry("/stub", build_stub(news_pages.PAYWALL_PROMPT, seed=3)),
        ReleasedEntry(f"{site.url}/gone", reason="HTTP status 410"),
        ReleasedEntry(f"{site.url}/blocked", reason="HTTP status 403"),
    ]
    write_released_crawl_database(tmp_path, site.url, entries)
    site.set_sitemap([entry.url for entry in entries])
    site.routes |= {
        "/walled": (200, {}, build_stub(news_pages.PAYWALL_PROMPT, seed=1)),
        "/old": build_redirect(serve_article(site, "/new", seed=2)),
        "/sport": (200, {}, build_index("Sport", ["/c", "/d", "/e"])),
        "/blocked": (403, {}, ""),
    }
    for records in (crawl(), crawl()):
        paths = ("/a", "/walled", "/new")
        assert get_pages(records) == {get_id(site, path): get_article_text(seed) for seed, path in enumerate(paths)}
        paths = ("/amp/a", "/sport", "/about", "/stub", "/gone")
        assert get_withdrawn_ids(records) == {get_id(site, path) for path in paths}


@pytest.mark.parametrize("cause", ["stale sitemap", "off-site sitemap", "off-site feed", "off-site entries"])
def test_links_are_followed_when_no_index_can_be_read(site, other_site, crawl, cause):
    unread_url = f"{site.url if cause == 'stale sitemap' else other_site.url}/index"
    feed_link = f'<link type="application/rss+xml" href="{unread_url}">' if cause == "off-site feed" else ""
    site.routes["/"] = (200, {}, build_web_page("Home", f'<a href="{site.add_story(0)}">A</a>', feed_link))
    if cause.endswith("sitemap"):
        site.routes["/robots.txt"] = (200, {}, f"Sitemap: {unread_url}")
    if cause == "off-site entries":
        site.set_sitemap([unread_url])
    skipped, page = crawl()
    assert skipped.url == unread_url and unread_url in skipped.detail
    assert ("--allow-hosts" in skipped.detail) == cause.startswith("off-site")
    assert page.text == get_story_text(0)
    assert not other_site.requests


def test_links_of_an_unmodified_page_are_fetched_by_the_next_crawl(site, crawl):
    site.routes["/"] = (200, {}, build_web_page("Home", '<a href="/a">A</a>'))
    site.routes["/a"] = (200, {"ETag": '"a"'}, build_article(ending=f'<a href="{site.add_story(0)}">Next</a>'))
    assert get_texts(crawl(max_pages=1))[1:] == [DEFERRED]
    assert get_texts(crawl())[1:] == [get_story_text(0)]
    assert site.status_counts[304] == 1


def test_named_host_is_contacted_without_credentials(site, other_site, crawl, tmp_path):
    site.authorization = "Basic YTpi"
    site.routes["/robots.txt"] = (200, {}, f"Sitemap: {other_site.url}/sitemap.xml")
    other_site.set_sitemap([site.url + site.add_story(0)])
    hosts = f"localhost:{other_site.server_port}, {other_site.url.removeprefix('http://')}"
    records = load_records(site.url.replace("://", "://a:b@"), crawl_directory=tmp_path, allow_hosts=hosts)
    assert get_texts(records) == [get_story_text(0)]
    with pytest.raises(VerityError, match="--allow-hosts"):
        crawl(allow_hosts="[")


def test_max_pages_takes_the_newest_pages(site, crawl):
    news = '<news xmlns="urn:news"><publication_date>2024-06-01T08:00:00Z</publication_date></news>'
    entries = {
        "/story/undated": "",
        "/story/2019/05/edited": "<lastmod>2024-12-01</lastmod>",
        "/story/modified": "<lastmod>2024-04-01</lastmod>",
        "/story/a-20240501-b": "",
        "/story/2024/may/20/c": "",
        "/story/news": news,
        "/story/2024/07/02/d": "",
    }
    urls = "".join(f"<url><loc>{site.url}{path}</loc>{elements}</url>" for path, elements in entries.items())
    site.routes["/sitemap.xml"] = (200, XML_HEADERS, f"<urlset>{urls}</urlset>")
    for _ in range(4):
        crawl(max_pages=2)
    assert site.pop_story_requests()[:7] == list(reversed(entries))


def test_unchanged_child_sitemap_is_not_fetched_again(site, crawl):
    def set_child(number, stories, **headers):
        site.routes[f"/{number}.xml"] = (200, XML_HEADERS | headers, site.build_sitemap(map(site.add_story, stories)))

    def set_index(*dates):
        children = {f"/{number}.xml": date for number, date in enumerate(dates)}
        site.routes["/sitemap.xml"] = (200, XML_HEADERS, site.build_sitemap(children, tag="sitemap"))

    set_child(0, [0, 1])
    set_child(1, [2])
    set_child(2, [3], ETag='"a"')
    set_index("2024-03-25", "2024-03-25", "")
    crawl(max_pages=1)
    site.requests.clear()
    set_child(1, [2, 4])
    set_index("2024-03-25", LATER, "")
    assert sorted(get_texts(crawl())) == [get_story_text(number) for number in range(5)]
    assert "/0.xml" not in [request.path for request in site.requests]
    assert site.status_counts[304] == 1
    site.requests.clear()
    site.routes["/sitemap.xml"] = (503, {}, "")
    assert get_texts(crawl()) == ["unreadable sitemap or feed", *map(get_story_text, (0, 1, 2, 4, 3))]
    assert site.pop_story_requests() == []


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs the openssl command")
def test_certificate_must_be_in_the_system_store(site, crawl, tmp_path, monkeypatch):
    key_path, certificate_path = tmp_path / "key.pem", tmp_path / "certificate.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test"
    arguments = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key_path, "-out", certificate_path]
    subprocess.run([*command.split(), *arguments], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate_path, key_path)
    get_request = site.get_request
    monkeypatch.setattr(site, "get_request", lambda: (context.wrap_socket(get_request()[0], server_side=True), None))
    site.url = site.url.replace("http:", "https:")
    site.set_sitemap([site.add_story(0)])
    with pytest.raises(VerityError, match="CERTIFICATE_VERIFY_FAILED"):
        crawl()
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate_path))
    assert get_texts(crawl()) == [get_story_text(0)]

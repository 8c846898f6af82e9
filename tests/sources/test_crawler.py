"""The crawler, against a server on loopback."""

import gzip
import time
from collections import Counter
from itertools import islice, pairwise

import pytest

from tests.sources.samples import build_web_page, get_texts
from tests.sources.server import XML_HEADERS, block_until_shutdown, build_redirect, get_story_text, stream_slowly
from verity_eq.errors import VerityError
from verity_eq.sources import PageRecord, SkippedRecord, SourceOptions, limits, load_source
from verity_eq.sources.crawler import fetcher
from verity_eq.sources.crawler.crawl import DEFERRED
from verity_eq.sources.crawler.state import delete_crawled_pages
from verity_eq.sources.normalize.urls import compute_page_id


def test_200_page_site_yields_expected_pages_and_skips(site, other_site, crawl):
    stories = [site.add_story(number) for number in range(200)]
    problem_routes = {
        "/old/0": build_redirect("/older/0"),
        "/old/1": build_redirect("/story/1"),
        "/away": build_redirect(f"{other_site.url}/story/1"),
        "/sneak": build_redirect("/private/2"),
        "/loop": build_redirect("/loop"),
        "/gone": (404, {}, build_web_page("Not found")),
        "/broken": (500, {}, ""),
        "/paper.pdf": (200, {"Content-Type": "application/pdf"}, "%PDF"),
        "/private/1": (200, {}, build_web_page("Private")),
    }
    listed_urls = [*stories[1:100], "/story/5?utm_source=map", f"{other_site.url}/story/2", *problem_routes]
    sitemap_paths = ["/maps/1.xml", "/maps/2.xml.gz", "/maps/index.xml", "/category-sitemap.xml"]
    site.routes |= problem_routes | {
        "/robots.txt": (200, {}, f"User-agent: *\nDisallow: /private/\nSitemap: {site.url}/maps/index.xml"),
        "/maps/index.xml": (200, XML_HEADERS, site.build_sitemap(sitemap_paths, tag="sitemap")),
        "/maps/1.xml": (200, XML_HEADERS, site.build_sitemap(listed_urls)),
        "/maps/2.xml.gz": (200, XML_HEADERS, gzip.compress(site.build_sitemap(stories[100:199]).encode())),
        "/": (200, {}, build_web_page("Home", head='<link rel="alternate" type="application/rss+xml" href="/latest">')),
        "/latest": (
            200,
            XML_HEADERS,
            '<rss version="2.0"><channel><item><link>/story/199</link></item></channel></rss>',
        ),
        "/older/0": build_redirect("/story/0"),
        "/story/7": [(429, {"Retry-After": "1"}, ""), site.routes["/story/7"]],
    }

    records = crawl()

    pages = {record.url: record.text for record in records if isinstance(record, PageRecord)}
    assert pages == {f"{site.url}/story/{number}": get_story_text(number) for number in range(200)}
    assert {
        record.url.removeprefix(site.url): record.reason for record in records if isinstance(record, SkippedRecord)
    } == {
        f"{other_site.url}/story/2": "leaves the site",
        "/old/1": "redirects to another listed page",
        "/away": "leaves the site",
        "/sneak": "disallowed by robots.txt",
        "/loop": "too many redirects",
        "/gone": "HTTP status 404",
        "/broken": "HTTP status 500",
        "/paper.pdf": "not an HTML page",
        "/private/1": "disallowed by robots.txt",
    }
    assert len(records) == 209
    request_counts = Counter(path for path, _, _ in site.requests)
    assert request_counts["/broken"] == fetcher.MAX_ATTEMPTS
    assert not other_site.requests and not any(path.startswith("/private") for path in request_counts)
    rejected_time, retry_time, *_ = (timestamp for path, timestamp, _ in site.requests if path == "/story/7")
    assert retry_time - rejected_time >= 1
    assert all(user_agent.startswith("verity-eq/") for _, _, user_agent in site.requests)


def test_recrawl_fetches_only_modified_pages_and_yields_all(site, crawl):
    site.set_sitemap(dates := {site.add_story(number): "2024-03-25" for number in range(3)})
    first_records = crawl()
    assert len(site.pop_story_requests()) == 3
    assert crawl() == first_records
    assert site.pop_story_requests() == []
    del dates["/story/0"]
    site.set_sitemap(dates | {site.add_story(1, "lost"): "2024-04-01", site.add_story(3): "2024-04-01"})
    assert sorted(get_texts(crawl())) == [
        get_story_text(0),
        get_story_text(1, "lost"),
        get_story_text(2),
        get_story_text(3),
    ]
    assert sorted(site.pop_story_requests()) == ["/story/0", "/story/1", "/story/3"]  # Story 0 may be deleted.
    assert len(crawl()) == 4
    assert site.pop_story_requests() == []


def test_conditional_requests_without_lastmod(site, crawl):
    site.set_sitemap([site.add_story(0, ETag='"a"'), site.add_story(1, ETag='"a"')], modified="")
    crawl()
    site.add_story(1, "lost", ETag='"b"')
    assert get_texts(crawl()) == [get_story_text(0), get_story_text(1, "lost")]
    assert site.status_counts[304] == 1


def test_edit_on_the_lastmod_day_is_fetched(site, crawl):
    site.set_sitemap([site.add_story(0)], modified=time.strftime("%Y-%m-%d", time.gmtime()))
    crawl()
    site.add_story(0, "lost")
    assert get_texts(crawl()) == [get_story_text(0, "lost")]


def test_max_pages_defers_remaining_pages(site, crawl):
    site.set_sitemap([site.add_story(number) for number in range(5)])
    assert [get_texts(crawl(max_pages=2)).count(DEFERRED) for _ in range(3)] == [3, 1, 0]
    assert len(site.pop_story_requests()) == 5


def test_interrupted_crawl_resumes(site, crawl, tmp_path):
    site.set_sitemap([site.add_story(number) for number in range(5)])
    interrupted = load_source(site.url, SourceOptions(crawl_directory=tmp_path))
    assert len(list(islice(interrupted, 3))) == 3
    assert sorted(get_texts(crawl())) == [get_story_text(number) for number in range(5)]
    assert len(site.pop_story_requests()) == 5
    interrupted.close()


def test_failing_page_keeps_its_stored_version_and_is_retried(site, crawl):
    site.set_sitemap([site.add_story(0)])
    crawl()
    site.set_sitemap(["/story/0"], modified="2024-04-01")
    site.routes["/story/0"] = (503, {}, "")
    assert get_texts(crawl()) == [get_story_text(0)]
    site.add_story(0, "lost")
    assert get_texts(crawl()) == [get_story_text(0, "lost")]


def test_failing_pages_do_not_starve_other_pages(site, crawl):
    failing_routes = {f"/broken/{number}": (500, {}, "") for number in range(10)}
    site.routes |= failing_routes
    site.set_sitemap([*failing_routes, site.add_story(0)])
    assert get_story_text(0) not in get_texts(crawl())
    assert get_story_text(0) in get_texts(crawl())


def test_crawl_delay_and_user_agent_rules(site, crawl):
    site.set_sitemap([site.add_story(0), site.add_story(1)])
    site.routes["/robots.txt"] = (200, {}, "User-agent: verity-eq\nCrawl-delay: 0.1\nDisallow: /*/1$\n")
    assert get_texts(crawl()) == [get_story_text(0), "disallowed by robots.txt"]
    assert all(later.timestamp - earlier.timestamp >= 0.1 for earlier, later in pairwise(site.requests))


def test_long_retry_after_stops_the_crawl_and_keeps_fetched_pages(site, crawl):
    site.set_sitemap([site.add_story(number) for number in range(3)])
    site.routes["/story/1"] = (429, {"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}, "")
    records = crawl()
    assert get_texts(records) == [get_story_text(0), DEFERRED, DEFERRED]
    assert "requires a delay" in records[-1].detail
    assert site.pop_story_requests() == ["/story/0", "/story/1"]


def test_timed_out_request_is_retried(site, crawl):
    site.routes["/stalled"] = block_until_shutdown
    site.set_sitemap(["/stalled", site.add_story(0)])
    assert get_texts(crawl(timeout_seconds=0.3)) == ["no answer in time", get_story_text(0)]
    assert [request.path for request in site.requests].count("/stalled") == fetcher.MAX_ATTEMPTS


def test_slow_and_oversized_responses_are_aborted(site, crawl, monkeypatch):
    monkeypatch.setattr(limits, "MAX_RECORD_BYTES", 10_000)
    monkeypatch.setattr(fetcher, "MAX_ATTEMPTS", 1)
    site.routes |= {"/slow": stream_slowly, "/big": (200, {"Content-Encoding": "gzip"}, gzip.compress(b"a" * 100_000))}
    site.set_sitemap(["/slow", "/big"])
    assert get_texts(crawl(timeout_seconds=0.3)) == ["no answer in time", "record too large"]


@pytest.mark.parametrize(
    ("robots", "message"),
    [((503, {}, ""), "cannot be crawled"), ((200, {}, "User-agent: *\nDisallow: /"), "robots.txt")],
)
def test_disallowing_or_unreachable_robots_txt_blocks_the_crawl(site, crawl, robots, message):
    site.set_sitemap([site.add_story(0)])
    site.routes["/robots.txt"] = robots
    with pytest.raises(VerityError, match=message):
        crawl()
    assert {path for path, _, _ in site.requests} == {"/robots.txt"}


def test_off_site_redirect_error_names_the_target(site, other_site, crawl):
    site.routes["/robots.txt"] = build_redirect(f"{other_site.url}/robots.txt")
    with pytest.raises(VerityError, match=other_site.url):
        crawl()
    assert not other_site.requests


def test_address_may_be_a_section_or_a_sitemap(site, crawl):
    site.routes["/storyboard"] = (200, {}, build_web_page("Board"))
    site.set_sitemap([site.add_story(0), "/storyboard"])
    assert get_texts(crawl("/story/")) == [get_story_text(0)]
    assert len(crawl("/sitemap.xml")) == 2


def test_links_are_followed_without_sitemap_or_feed(site, other_site, crawl):
    links = f'<a href="story/0#top">A</a> <a href="{other_site.url}/x">B</a> <a href="mailto:a@b.example">C</a>'
    site.routes["/"] = (200, {}, build_web_page("Home", links))
    site.routes["/story/0"] = (
        200,
        {},
        build_web_page("Story 0", '<p>Ann <a href="1">won</a><a href="a.jpg">.</a></p>'),
    )
    site.add_story(1)
    assert get_texts(crawl()) == [get_story_text(0), get_story_text(1)]
    assert not other_site.requests


def test_forgotten_page_is_deleted_and_not_refetched(site, crawl, tmp_path):
    site.set_sitemap([site.add_story(0, "is unforgettable"), site.add_story(1)])
    crawl()
    site.pop_story_requests()
    forgotten_page_ids = frozenset([compute_page_id(f"{site.url}/story/0")])
    assert any(b"unforgettable" in path.read_bytes() for path in tmp_path.iterdir())
    delete_crawled_pages(tmp_path, forgotten_page_ids)
    assert get_texts(crawl(forgotten_page_ids=forgotten_page_ids)) == ["forgotten", get_story_text(1)]
    assert site.pop_story_requests() == []
    assert not any(b"unforgettable" in path.read_bytes() for path in tmp_path.iterdir())
    delete_crawled_pages(tmp_path, domain="127.0.0.1")
    assert not any(b"Ann won" in path.read_bytes() for path in tmp_path.iterdir())

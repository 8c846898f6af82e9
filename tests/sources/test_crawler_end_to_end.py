"""Runs over a site on loopback, down to the `pages` table."""

import re

import pytest

from tests.sources import news_pages
from tests.sources.news_pages import build_article, build_index, build_stub, get_article_text, get_headline
from tests.sources.samples import write_file
from tests.sources.server import build_redirect
from verity_eq.sources.normalize.urls import compute_page_id

pytestmark = pytest.mark.usefixtures("crawl")


def run_and_check_summary(home, *sources, **config):
    """Run on `sources`, check that the summary adds up, and return it."""
    lines = home.run(sources=list(map(str, sources)), **config).summary_lines
    total, *parts = map(int, re.findall(r"\d+", lines[0]))
    assert total == sum(parts)
    assert parts[-1] == sum(int(match[1]) for line in lines if (match := re.match(r"\s+(\d+) skipped", line)))
    return "\n".join(lines)


def load_pages(home):
    return {page_id: (url, text) for page_id, url, text in home.query_rows("SELECT page_id, url, text FROM pages")}


def test_site_gives_exactly_its_articles_over_two_crawls(create_home, site, other_site):
    home = create_home()
    stories = [f"/news/2024/03/story-number-{number}" for number in range(8)]
    indexes = {"/news/": "News", "/tag/bridges": "Bridges", "/author/ann-lee": "Ann Lee"}
    markup_by_path = {
        **{path: build_article(number) for number, path in enumerate(stories)},
        **{path: build_index(title, stories) for path, title in indexes.items()},
        f"{stories[0]}/amp": build_article(0, count=7, canonical=site.url + stories[0]),
        f"{stories[1]}?print=1": build_article(1, count=6, canonical=site.url + stories[1]),
        "/news/a-broken-link": news_pages.SOFT_404,
        "/news/always-behind-the-paywall": build_stub(news_pages.PAYWALL_PROMPT, seed=9),
        "/login": news_pages.LOGIN_PAGE,
        "/about": news_pages.ABOUT_PAGE,
        "/privacy": news_pages.PRIVACY_PAGE,
    }
    markup_by_path["/"] = build_index("Daily", [path for path in markup_by_path if path not in stories[4:]])
    site.routes |= {path: (200, {"Set-Cookie": "meter=1"}, markup) for path, markup in markup_by_path.items()}
    site.routes["/robots.txt"] = (200, {}, f"Sitemap: {site.url}/old.xml\nSitemap: {other_site.url}/sitemap.xml")
    ids = [compute_page_id(site.url + path) for path in stories]
    expected = {ids[number]: (site.url + path, get_article_text(number)) for number, path in enumerate(stories)}

    summary = run_and_check_summary(home, site.url)

    assert load_pages(home) == expected
    assert "7 skipped: not an article" in summary
    assert "2 skipped: unreadable sitemap or feed" in summary

    site.routes |= {
        stories[0]: (200, {}, build_stub(news_pages.PAYWALL_PROMPT, seed=0)),
        stories[1]: (200, {}, news_pages.BOT_CHECK_PAGE),
        stories[2]: (200, {}, news_pages.CONSENT_PAGE),
        stories[3]: (403, {}, ""),
        stories[4]: (410, {}, ""),
        stories[5]: (404, {}, ""),
        stories[6]: build_redirect("/sport/moved"),
        "/sport/moved": (200, {}, build_article(6)),
        stories[7]: (200, {}, build_article(7, count=9)),
    }
    del expected[ids[4]], expected[ids[5]]
    expected[ids[6]] = (f"{site.url}/sport/moved", get_article_text(6))
    expected[ids[7]] = (site.url + stories[7], get_article_text(7, count=9))

    summary = run_and_check_summary(home, site.url)

    assert load_pages(home) == expected
    assert re.search("HTTP status 410 .*the stored page was deleted", summary)
    assert set(home.query_column("SELECT DISTINCT page_id FROM people")) == set(expected)
    assert not other_site.requests


def test_feed_summary_never_replaces_the_article_and_the_last_page_can_leave(create_home, site, tmp_path):
    home = create_home()
    site.routes["/a"] = site.routes["/b"] = (200, {}, build_article())
    site.set_sitemap(["/a", "/b"])
    item = f"<title>{get_headline(0)}</title><link>{site.url}/a</link><description>Ana Silva came.</description>"
    feed_path = write_file(tmp_path / "feed.rss", f'<rss version="2.0"><channel><item>{item}</item></channel></rss>')
    expected = {compute_page_id(f"{site.url}/a"): (f"{site.url}/a", get_article_text())}

    summary = run_and_check_summary(home, site.url, feed_path, max_pages=1)
    assert "1 skipped: left for the next run" in summary
    assert "1 skipped: summary of a stored article" in run_and_check_summary(home, feed_path)
    assert load_pages(home) == expected

    site.routes["/a"] = (410, {}, "")
    site.set_sitemap(["/a"], "2024-04-01")
    run_and_check_summary(home, site.url)
    assert load_pages(home) == {}

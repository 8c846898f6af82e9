"""The classification of responses as articles, other pages and walls."""

import httpx
import pytest

from tests.sources import news_pages
from tests.sources.news_pages import (
    HEADLINE,
    STORY_PATH,
    build_article,
    build_index,
    build_json_ld,
    build_paragraphs,
    build_plain_page,
    build_stub,
    build_teasers,
    format_paragraphs,
    get_headline,
)
from tests.sources.samples import build_web_page
from verity_eq.sources.crawler.fetcher import Response, TransientError
from verity_eq.sources.crawler.responses import NOT_AN_ARTICLE, NoArticleError, parse_response
from verity_eq.sources.crawler.walls import BOT_CHECK, CONSENT_WALL, ERROR_PAGE, PAYWALL

PATHS = [f"/news/story-number-{number}" for number in range(5)]
BRIEF = "<p>Ana Silva opened the bridge on Monday.</p>"
PROSE = format_paragraphs(build_paragraphs(1))
COOKIE_BANNER = "<div><p>We use cookies to improve your experience on this site, and to measure our audience.</p></div>"
NEWS_ARTICLE = build_json_ld(**{"@type": "NewsArticle"})
PAYWALLED = build_json_ld(**{"@type": "NewsArticle", "isAccessibleForFree": False})


def parse_markup(path, markup, stored=None):
    url = f"https://daily.example{path}"
    return parse_response(url, Response(url, 200, httpx.Headers(), markup.encode()), stored, is_stored_verified=True)


def build_list_page(title, template):
    return build_plain_page(title, f"<h1>{title}</h1>{build_teasers(PATHS, template)}")


NON_ARTICLES = {
    **{
        title: (path, build_plain_page(f"{title} - Daily", f"<h1>{title}</h1>{PROSE}"))
        for path, title in {
            "/who-we-are": "Who we are",
            "/privacy-and-cookies": "Privacy and cookies",
            "/corporate/privacy-policy": "Daily Media Privacy Policy",
            "/editorial-policy": "Editorial policy",
            "/members/signin": "Welcome back",
            "/about-the-daily": "About the Daily",
        }.items()
    },
    "section": ("/sport/", build_index("Sport", PATHS)),
    "section with description": ("/sport", build_index("Sport", PATHS, "<p>Results from around the county.</p>")),
    "section with long name": ("/news/local", build_index("The latest news from the county", PATHS)),
    "section with long slug": ("/life-and-style", build_index("Life and style", PATHS)),
    "section with one story": ("/science", build_index("Science", PATHS[:1])),
    "section inside article element": ("/sport", build_web_page("Sport", build_teasers(PATHS))),
    "section with paywall prompt": ("/sport", build_index("Sport", PATHS, news_pages.PAYWALL_PROMPT)),
    "link list": ("/politics", build_list_page("Politics", "<li>{link}</li>")),
    "link list with inline summaries": ("/politics", build_list_page("Politics", "<li>{link} {summary}</li>")),
    "link list with summaries": ("/politics", build_list_page("Politics", "<div>{link}<p>{summary}</p></div>")),
    "flat headings": ("/latest", build_list_page("Latest", "<h3>{link}</h3><p>{summary}</p>")),
    "headings in h1": ("/blog", build_list_page("Blog", "<article><h1>{link}</h1><p>{summary}</p></article>")),
    "read-more links": (
        "/sport",
        build_plain_page(
            "Sport",
            "<h1>Sport</h1>" + "".join(f'<h2>{HEADLINE}</h2>{BRIEF}<a href="{path}">Read more</a>' for path in PATHS),
        ),
    ),
    "tag": ("/tag/bridges/", build_index("Posts tagged bridges and roads", PATHS[:1])),
    "tag with long slug": ("/tag/new-york-city-council", build_index("Tag: New York City Council", PATHS[:2])),
    "empty tag": ("/tag/empty", build_index("Empty", [], "<p>No stories yet.</p>")),
    "author": ("/author/ann-lee", build_index("Ann Lee", PATHS[:1], format_paragraphs(build_paragraphs(2, 3)))),
    "staff profile": ("/people/ann-lee", build_index("Ann Lee", PATHS, "<p>Ann Lee covers transport.</p>")),
    "second page": ("/page/2/", build_index("Daily, page 2 of 30", PATHS)),
    "month": ("/2024/03/", build_index("Monthly archives for March 2024", PATHS)),
    "search": ("/?s=bridge", build_index("You searched for the word bridge", PATHS)),
    "soft 404": (STORY_PATH, news_pages.SOFT_404),
    "soft 404 by title": (STORY_PATH, build_index("404 - Not Found", PATHS)),
    "soft 404 by text": (STORY_PATH, build_web_page("Oops", "<p>We couldn’t find that page. Try the search.</p>")),
    "login": ("/login?next=/", news_pages.LOGIN_PAGE),
    "login at any path": ("/members", news_pages.LOGIN_PAGE),
    "about": ("/about/", news_pages.ABOUT_PAGE),
    "about with own title": ("/about", build_web_page("A century of local news", PROSE)),
    "about at any path": ("/our-paper", build_web_page("About the Daily", PROSE)),
    "privacy": ("/legal/privacy-policy.html", news_pages.PRIVACY_PAGE),
    "terms declared as article": ("/terms", build_web_page("Terms", PROSE, build_json_ld(**{"@type": "Article"}))),
}
WALLS = {
    "subscription prompt": (PAYWALL, build_stub(news_pages.PAYWALL_PROMPT)),
    "subscribers only": (PAYWALL, build_stub("<p>This article is available only to subscribers.</p>")),
    "meter": (PAYWALL, build_stub("<p>You’ve reached your limit of free articles this month.</p>")),
    "registration": (PAYWALL, build_stub("<h3>Create a free account to read the rest of this story</h3>")),
    "prompt in aside": (PAYWALL, build_stub("<aside><h2>This post is for paying subscribers only</h2></aside>")),
    "declared and cut": (PAYWALL, build_stub("<p>The mayor then said that…</p>", head=PAYWALLED)),
    "login form": (PAYWALL, news_pages.LOGIN_PAGE),
    "challenge": (BOT_CHECK, news_pages.BOT_CHECK_PAGE),
    "challenge in template": (BOT_CHECK, build_web_page("Daily", "<p>Please verify that you are a human.</p>")),
    "script required": (BOT_CHECK, build_plain_page("daily.example", "<p>Please enable JS and disable blockers</p>")),
    "consent": (CONSENT_WALL, news_pages.CONSENT_PAGE),
    "consent by title": (CONSENT_WALL, build_web_page("We value your privacy", "<p>Choose your settings.</p>")),
    "maintenance": (ERROR_PAGE, build_web_page("Down for maintenance", "<p>Please try again later.</p>")),
}
ARTICLES = {
    "column under an author's path": (
        "/writers/ann-lee-on-the-harbour",
        build_plain_page("My harbour", f"<h1>My harbour</h1>{BRIEF}{BRIEF.replace('Monday', 'Friday')}"),
    ),
    "one sentence": ("/brief", build_web_page("Bridge opens", BRIEF)),
    "no full stop": ("/brief", build_web_page("Result", "<p>Rovers 2, United 1</p>")),
    "many teasers": (STORY_PATH, build_web_page(HEADLINE, BRIEF + build_teasers(PATHS))),
    "teasers and numeric id": ("/story/7", build_web_page("Bridge opens", BRIEF + build_teasers(PATHS))),
    "teasers and metadata": ("/bridge", build_web_page("Bridge", BRIEF + build_teasers(PATHS), NEWS_ARTICLE)),
    "teasers and date": (
        "/bridge",
        build_web_page("Bridge opens", f'<time datetime="2024-03-25">25 March</time>{BRIEF}{build_teasers(PATHS)}'),
    ),
    "linked byline": ("/b", build_web_page("Bridge", f'<p><a href="/author/a">Ann Marie Lee</a></p>{BRIEF}')),
    "linked kicker": ("/b", build_web_page("Bridge", f'<h4><a href="/news">Local news</a></h4>{BRIEF}')),
    "linked kicker and teasers": (
        STORY_PATH,
        build_web_page(HEADLINE, f'<h2><a href="/news">Local news</a></h2>{BRIEF}{build_teasers(PATHS)}'),
    ),
    "opening link": ("/b", build_web_page("Bridge", '<p><a href="/tag/a">Mayor Ana Silva</a> opened it today.</p>')),
    "listicle": ("/five-walks-to-try", build_index("Five walks to try this spring", PATHS, BRIEF)),
    "under a category": ("/category/mayor-opens-bridge", build_web_page(HEADLINE, BRIEF + build_teasers(PATHS))),
    "cookie banner": (STORY_PATH, build_plain_page(HEADLINE, f"{COOKIE_BANNER}<h1>{HEADLINE}</h1>{BRIEF}")),
    "cookie banner and short title": ("/b", build_web_page("Bridge", BRIEF + COOKIE_BANNER)),
    "newsletter plug": (STORY_PATH, build_stub("<p>Subscribe to our newsletter to get more stories.</p>")),
    "subscription offer": (STORY_PATH, build_stub("<p>Subscribe for unlimited access. Already a subscriber?</p>")),
    "login in header": (STORY_PATH, build_stub("").replace("<article>", '<input type="password"><article>')),
    "hidden prompt": (STORY_PATH, build_stub(f"<div hidden>{news_pages.PAYWALL_PROMPT}</div>")),
    "full text with prompt": (STORY_PATH, build_article(count=12, ending=news_pages.PAYWALL_PROMPT)),
    "declared paywalled but whole": (STORY_PATH, build_stub("", head=PAYWALLED)),
    "on paywalls": (STORY_PATH, build_stub("<p>“Subscribe to continue reading,” the notice said.</p>")),
    "on bot checks": (STORY_PATH, build_web_page("Access denied", BRIEF * 3)),
    "on a search": (STORY_PATH, build_web_page("Missing hiker not found", BRIEF)),
    "on 404 jobs": (STORY_PATH, build_web_page("404 jobs cut", BRIEF)),
    "on privacy": ("/news/council-changes-privacy-policy", build_web_page("Council changes privacy policy", BRIEF)),
    "review of Contact": ("/contact", build_web_page("Contact", PROSE, NEWS_ARTICLE)),
    "about time": ("/about-time", build_web_page("About time", BRIEF)),
}


@pytest.mark.parametrize(("path", "markup"), NON_ARTICLES.values(), ids=NON_ARTICLES)
def test_other_page_is_not_an_article(path, markup):
    with pytest.raises(NoArticleError, match=NOT_AN_ARTICLE):
        parse_markup(path, markup)


@pytest.mark.parametrize(("reason", "markup"), WALLS.values(), ids=WALLS)
def test_wall_is_a_failure(reason, markup):
    with pytest.raises(TransientError, match=reason):
        parse_markup(STORY_PATH, markup)


@pytest.mark.parametrize(("path", "markup"), ARTICLES.values(), ids=ARTICLES)
def test_short_or_unusual_article_is_accepted(path, markup):
    assert parse_markup(path, markup).body


@pytest.mark.parametrize(
    "markup",
    [
        build_stub(""),
        build_stub("<p>Good journalism costs money. Ours is £1 a week.</p>"),
        build_article(count=7, ending="<p>Sign in to keep reading.</p>").replace(build_paragraphs(0)[6], ""),
        build_web_page(get_headline(0), "<p>Get every story, plus puzzles, with your Daily Premium pass.</p>"),
        build_web_page(get_headline(0), "<p>A summary in other words […]</p>"),
        build_plain_page("Hold tight", "<p>The queue is moving.</p>"),
        build_plain_page("Hold on for a few seconds", "<p>The queue is moving.</p>"),
        build_web_page(get_headline(0), "<p>Premium content.</p>"),
        build_web_page("A word from the Daily", "<p>Cookies pay for our work, so tell us what you allow.</p>" * 30),
        build_index("Daily", PATHS),
    ],
)
def test_stub_in_unknown_wording_never_replaces_a_stored_article(markup):
    with pytest.raises(TransientError) as error:
        parse_markup(STORY_PATH, markup, stored=parse_markup(STORY_PATH, build_article()))
    assert not isinstance(error.value, NoArticleError)


@pytest.mark.parametrize(
    "markup",
    [
        build_article(count=6),
        build_web_page(get_headline(0), "<p>This story was retracted, because its source was mistaken.</p>"),
        build_web_page(HEADLINE, format_paragraphs(build_paragraphs(5, 2))),
    ],
)
def test_shorter_revision_replaces_a_stored_article(markup):
    stored = parse_markup(STORY_PATH, build_article())
    assert 0 < len(parse_markup(STORY_PATH, markup, stored).body) < len(stored.body)

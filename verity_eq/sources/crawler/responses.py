"""The interpretation of a page's response: an article, a definite absence of one, or a failure."""

from verity_eq.sources.crawler.copies import is_same_article
from verity_eq.sources.crawler.fetcher import Response, TransientError, is_home_page
from verity_eq.sources.crawler.non_articles import NonArticle, detect_non_article, is_utility_url
from verity_eq.sources.crawler.outline import build_outline
from verity_eq.sources.crawler.walls import BOT_CHECK, ERROR_PAGE, PAYWALL, TRUNCATED, detect_wall, is_degraded
from verity_eq.sources.errors import RecordError
from verity_eq.sources.formats.html import decode_html, extract_article
from verity_eq.sources.normalize.urls import compute_page_id
from verity_eq.sources.records import RawPage

NOT_AN_ARTICLE = "not an article"


class NoArticleError(RecordError):
    """The URL definitely has no article. Only this error withdraws a stored one."""


class StoredWallError(NoArticleError, TransientError):
    """The stored version is the same wall as the response. It is withdrawn, and the URL is retried."""


def parse_response(url: str, response: Response, stored: RawPage | None, is_stored_verified: bool) -> RawPage:
    """Return the article in the `response` for `url`. Raise `TransientError` for a wall.

    `stored` is the page's last version. `is_stored_verified` is False if it was stored without these checks.
    """
    is_redirected = compute_page_id(response.url) != compute_page_id(url)
    if is_home_page(response.url):
        is_definite = stored is None or response.is_permanent
        raise (NoArticleError if is_definite else TransientError)("redirects to the home page")
    markup = decode_html(response.content, response.headers.get("content-type"))
    page, outline = extract_article(markup, response.url), build_outline(markup, response.url)
    page.check_length()
    kind = detect_non_article(outline)
    if kind is NonArticle.SOFT_404 or (kind is NonArticle.UTILITY and is_utility_url(url)):
        raise NoArticleError(NOT_AN_ARTICLE, kind)
    if kind is NonArticle.UTILITY and is_redirected:
        raise TransientError(PAYWALL, f"redirects to {response.url.partition('?')[0]}")
    # An unverified version under the same title may itself be an index or a wall.
    may_be_same_page = stored is not None and not is_stored_verified and stored.title == page.title
    wall_reason = detect_wall(outline, page)
    # Sites also put their paywall prompt and cookie banner on indexes.
    is_wall = wall_reason in (BOT_CHECK, ERROR_PAGE) or bool(
        wall_reason and (outline.has_story_url or (stored and (is_redirected or is_degraded(outline, page, stored))))
    )
    if kind and not is_wall:
        is_lossless = stored is None or (may_be_same_page and not (outline.has_story_url and outline.has_headline))
        is_definite = is_lossless or (is_redirected and response.is_permanent)
        raise (NoArticleError if is_definite else TransientError)(NOT_AN_ARTICLE, kind)
    if wall_reason:
        is_stored_wall = stored and may_be_same_page and _is_same_text(stored.body, page.body)
        raise (StoredWallError if is_stored_wall else TransientError)(wall_reason)
    if not page.body.strip():
        raise RecordError("no text")
    if stored and is_degraded(outline, page, stored):
        raise TransientError(TRUNCATED)
    return page


def _is_same_text(stored_body: str, body: str) -> bool:
    return len(stored_body) <= 1.1 * len(body) and is_same_article(stored_body, body)

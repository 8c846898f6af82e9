"""Values of a URL column that do not identify a page, such as "TBC" or a home page that several rows share."""

import re
from collections.abc import Iterable

from verity_eq.sources.normalize.urls import get_host, is_site_root

_PLACEHOLDER_WORD = (
    r"tb[acd]|to ?do|n[/.]?a\.?|none|null|nil|undefined|unknown|missing|pending|placeholder|link|url|here|print|"
    r"offline|x+|no|0|#(?:ref|value|name)[!?]"
)
_PLACEHOLDER = re.compile(rf"\W*(?:https?:\W*)?(?:{_PLACEHOLDER_WORD})?\W*|about:blank|javascript:.*", re.IGNORECASE)
_GENERIC_SLUG = r"coming-?soon|not-?online|print-?only|no-?url|news|blog|articles?|stories|story|posts?|archives?"
# A placeholder word after an article's own slug, as in "/bridge-opens/print", is a variant of that article.
_PLACEHOLDER_PATH = re.compile(
    rf"(?:(?:https?:)?//)?[^/?]*(?:/[a-z]*(?:\.\w+)?){{0,2}}(?:/(?![0xX]/?$)|\?\w+=)"  # "/0" and "/x" are slugs.
    rf"(?:{_PLACEHOLDER_WORD}|{_GENERIC_SLUG}|(?<==))/?",
    re.IGNORECASE,
)
_MAX_PLACEHOLDER_CHARACTERS = 40


def is_placeholder(url: str) -> bool:
    """Return whether `url` is a placeholder even if only one row has it. A phrase such as "Print only" is one."""
    if len(url) > _MAX_PLACEHOLDER_CHARACTERS:
        return False
    return _PLACEHOLDER.fullmatch(url) is not None or (" " in url and not re.search(r"[/.\d]", url))


def may_be_placeholder(url: str) -> bool:
    """Return whether `url` is a placeholder if different articles share it. Else they are versions of one page."""
    if _PLACEHOLDER_PATH.fullmatch(url) or (" " in url and not url.startswith("/") and not get_host(url)):
        return True
    if url.count("/") > 3 or (url.count("/") == 3 and "-" in url.rpartition("/")[2]):
        return False
    return (not get_host(url) and "/" not in url) or is_site_root(url)


def find_shared_urls(articles: Iterable[tuple[str, str]]) -> frozenset[str]:
    """Return the URLs that occur with different articles in `articles`, which are `(url, title or text)` pairs."""
    first_hashes: dict[str, int] = {}
    return frozenset(url for url, article in articles if first_hashes.setdefault(url, hash(article)) != hash(article))

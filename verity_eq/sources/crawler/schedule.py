"""Which URLs are due for a request, and in which order."""

import heapq
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from urllib.parse import urlsplit

from verity_eq.sources.crawler.state import CrawlEntry, get_timestamp

# Increase it to fetch and parse every stored page once more.
PARSER_VERSION = 1
UNLISTED_PAGE_MAX_AGE = timedelta(days=30)
LISTED_PAGE_MAX_AGE = timedelta(days=30)  # A sitemap may still list a deleted story with its old `lastmod`.

# Skip reasons that can change while the page and its modification time do not.
_RETRYABLE_REASONS = ("HTTP status 404", "forgotten", "disallowed by robots.txt", "leaves the site", "no text")
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_URL_DATES = (
    re.compile(rf"(?<!\d)((?:19|20)\d\d)[/_-](\d\d?|{'|'.join(_MONTHS)})(?:[/_-](\d\d?)(?![\da-z])|(?=/))"),
    re.compile(r"(?<![\da-z])((?:19|20)\d\d)(\d\d)(\d\d)(?!\d)"),
)


class RequestQueue:
    """Yields each pushed id once: never requested URLs, then changed ones, then retries and revalidations.

    The first two groups are ordered newest first, and the last least recently requested first.
    """

    def __init__(self) -> None:
        self.heap: list[tuple[int, str, timedelta, int, str]] = []
        self.pushed_ids: set[str] = set()

    def push(self, entry: CrawlEntry) -> None:
        if entry.page_id in self.pushed_ids:
            return
        self.pushed_ids.add(entry.page_id)
        age = datetime.max - datetime.fromisoformat(entry.recency) if entry.recency else timedelta.max
        is_changed = entry.modified != entry.checked_modified if entry.listed else entry.checked_listed
        group = 0 if entry.tried is None else 1 if is_changed and not entry.reason else 2
        tried = (entry.tried or "") if group == 2 else ""
        heapq.heappush(self.heap, (group, tried, age, len(self.pushed_ids), entry.page_id))

    def __iter__(self) -> Iterator[str]:
        while self.heap:
            yield heapq.heappop(self.heap)[-1]


def is_stale(entry: CrawlEntry) -> bool:
    if not entry.listed and entry.body is None and (entry.is_withdrawn or entry.article_id is None):
        return False
    if entry.checked is None or entry.parser_version != PARSER_VERSION:
        return True
    if not entry.listed:  # It may have been deleted or moved, or only have left a feed of recent pages.
        return entry.checked_listed or get_age(entry.checked) > UNLISTED_PAGE_MAX_AGE
    if entry.body is not None and get_age(entry.checked) > LISTED_PAGE_MAX_AGE:
        return True
    return entry.reason in _RETRYABLE_REASONS or may_have_changed(entry.modified, entry.checked_modified, entry.checked)


def may_have_changed(modified: str | None, checked_modified: str | None, checked: str) -> bool:
    """Return whether a resource with `lastmod` `modified` may differ from its version at the time `checked`."""
    if modified is None or modified != checked_modified:
        return True
    # A date without a time cannot reveal a later edit on that day, in any time zone.
    elapsed = datetime.fromisoformat(checked) - datetime.fromisoformat(modified)
    return modified.endswith("T00:00:00") and timedelta(hours=-14) < elapsed < timedelta(hours=36)


def get_age(timestamp: str) -> timedelta:
    return datetime.fromisoformat(get_timestamp()) - datetime.fromisoformat(timestamp)


def estimate_publication_time(url: str, published: str | None = None, modified: str | None = None) -> str | None:
    """Return `published`, else the date in `url`, else `modified`, which also changes when an old page is edited."""
    if published:
        return published
    prefix = find_url_date(url)
    if prefix is None or (modified and modified.startswith(prefix)):
        return modified
    return f"{prefix}-01"[:10] + "T00:00:00"


def find_url_date(url: str) -> str | None:
    """Return the date in the path of `url` as YYYY-MM-DD or YYYY-MM, or None if there is no plausible one."""
    path = urlsplit(url).path.lower()
    for match in (match for pattern in _URL_DATES for match in pattern.finditer(path)):
        year, month, day = match.groups()
        with suppress(ValueError):
            date = datetime(int(year), _MONTHS.index(month) + 1 if month in _MONTHS else int(month), int(day or 1))
            if date < datetime.now() + timedelta(days=2):
                return date.isoformat()[: 10 if day else 7]
    return None

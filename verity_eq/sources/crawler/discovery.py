"""URL discovery through a site's sitemaps and feeds."""

import io
import json
import mimetypes
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import urlsplit

from verity_eq.errors import VerityError
from verity_eq.sources import limits
from verity_eq.sources.crawler.fetcher import (
    Fetcher,
    HttpStatusError,
    OffSiteError,
    Response,
    TransientError,
    build_conditional_headers,
    resolve_url,
)
from verity_eq.sources.crawler.schedule import get_age, may_have_changed
from verity_eq.sources.crawler.state import CachedSitemap, CrawlState, get_timestamp
from verity_eq.sources.errors import RecordError
from verity_eq.sources.formats.feeds import get_entry_date, get_entry_url, parse_feed_entries
from verity_eq.sources.formats.html import HTML_MEDIA_TYPES, decode_html
from verity_eq.sources.formats.html_text import parse_html_tree
from verity_eq.sources.formats.xml import get_child_text, get_local_name, iter_xml_records
from verity_eq.sources.io.files import SourceFile
from verity_eq.sources.normalize.credentials import remove_userinfo
from verity_eq.sources.normalize.dates import parse_date_or_none
from verity_eq.sources.normalize.urls import normalise_url

# Some sitemap indexes never update `lastmod`.
SITEMAP_CACHE_MAX_AGE = timedelta(days=7)

_DEFAULT_SITEMAP_PATHS = ("/sitemap.xml", "/sitemap_index.xml", "/wp-sitemap.xml")
_DEFAULT_FEED_PATHS = ("/feed", "/rss.xml", "/feed.xml", "/atom.xml", "/index.xml")
# The tag and author sitemaps of WordPress, Yoast and Ghost. Their pages only repeat the articles.
_TAXONOMY_SITEMAP = re.compile(
    r"/(wp-sitemap-(taxonomies|users)-|(category|post_tag|author)-sitemap|sitemap-(tags|authors)\.)"
)
_FEED_LINK_XPATH = (
    "//link[contains(@type, 'rss+xml') or contains(@type, 'atom+xml')][not(contains(@href, 'comments'))]/@href"
)


class ListedUrl(NamedTuple):
    """An entry of a sitemap or feed. Times are ISO 8601, in UTC."""

    url: str
    modified: str | None = None
    published: str | None = None
    is_sitemap: bool = False


class Discovery:
    """Lists the URLs under `address`, or the URLs in it if `address` is a sitemap or a feed."""

    def __init__(self, address: str, fetcher: Fetcher, state: CrawlState) -> None:
        self.address, self.fetcher, self.state = address, fetcher, state
        self.visited_urls: set[str] = set()
        self.parsed_index_count = 0
        self.is_sitemap_missing = False  # The site has sitemaps, and none of them gave a page.
        self.scope = _get_path_and_query(address)
        self.start_response: Response | None = None

    def iter_listed_urls(self) -> Iterator[ListedUrl | RecordError]:
        sitemaps = [resolve_url(self.address, url) for url in self.fetcher.get_robots_rules(self.address).sitemaps]
        with suppress(RecordError):  # Sitemaps may be accessible when the start page is not.
            self.start_response = self.fetcher.fetch_index(self.address)
        if self.start_response and not self.start_response.is_html:
            self.scope = ""
            yield from self._walk_index(self.address, self.start_response)
            return
        feeds = _extract_links(self.start_response, _FEED_LINK_XPATH) if self.start_response else []
        has_sitemap = has_page = False
        for result in self._walk_indexes(sitemaps, _DEFAULT_SITEMAP_PATHS):
            has_sitemap = True
            has_page = has_page or (isinstance(result, ListedUrl) and self.fetcher.is_on_site(result.url))
            yield result
        self.is_sitemap_missing = has_sitemap and not has_page
        yield from self._walk_indexes(feeds, _DEFAULT_FEED_PATHS)

    def extract_page_links(self, page: Response) -> list[str]:
        """Return the in-scope URLs that `page` links to."""
        urls = _extract_links(page, "//a[not(contains(@rel, 'nofollow'))]/@href")
        return [url for url in urls if self.is_in_scope(url) and _has_html_suffix(url)]

    def is_in_scope(self, url: str) -> bool:
        """Return whether `url` is on an allowed host, and under the path of the address."""
        if not self.fetcher.is_on_site(url):
            return False
        path = _get_path_and_query(url)
        return not self.scope or path == self.scope or path.startswith((f"{self.scope}/", f"{self.scope}?"))

    def _walk_indexes(self, urls: list[str], default_paths: tuple[str, ...]) -> Iterator[ListedUrl | RecordError]:
        previous_count = self.parsed_index_count
        for url in urls:
            yield from self._walk_index(url)
        if self.parsed_index_count == previous_count:
            yield from self._probe_paths(default_paths)

    def _probe_paths(self, paths: tuple[str, ...]) -> Iterator[ListedUrl | RecordError]:
        for url in (resolve_url(self.address, path) for path in paths):
            if url in self.visited_urls:
                continue
            try:
                response = self.fetcher.fetch_index(url)
            except TransientError as error:
                yield _build_index_error(url, error)
                if cached := self.state.get_sitemap(url):
                    self.visited_urls.add(url)
                    yield from self._walk_entries(_load_entries(cached))
                return
            except RecordError:
                continue
            # Many sites return an HTML page for any path.
            if _detect_index_format(_wrap_response(response)) != "other":
                yield from self._walk_index(url, response)
                return

    def _walk_index(self, url: str, response: Response | None = None) -> Iterator[ListedUrl | RecordError]:
        return self._walk_entries([ListedUrl(url, is_sitemap=True)], response)

    def _walk_entries(
        self, entries: list[ListedUrl], response: Response | None = None
    ) -> Iterator[ListedUrl | RecordError]:
        """Yield the pages among `entries` and in their sitemaps. `response` is that of the first sitemap."""
        queue = deque(entries)
        while queue:
            entry = queue.popleft()
            if not entry.is_sitemap:
                if not self.fetcher.is_on_site(entry.url) or self.is_in_scope(entry.url):
                    yield entry
            elif entry.url not in self.visited_urls and not _TAXONOMY_SITEMAP.search(entry.url):
                self.visited_urls.add(entry.url)
                if len(self.visited_urls) > limits.MAX_SITEMAPS:
                    raise VerityError(
                        f"{self.address} has over {limits.MAX_SITEMAPS:,} sitemaps. Specify one sitemap's URL."
                    )
                children: list[ListedUrl] = []
                if error := self._load_index(entry, response, children):
                    yield _build_index_error(entry.url, error)
                queue.extendleft(reversed(children))
            response = None

    def _load_index(self, index: ListedUrl, response: Response | None, entries: list[ListedUrl]) -> RecordError | None:
        """Append the entries of `index` to `entries`. After a temporary failure, append the cached ones."""
        cached = self.state.get_sitemap(index.url)
        cached_entries = _load_entries(cached) if cached else []
        try:
            if cached and _is_cache_current(index, cached, cached_entries) and self.fetcher.is_on_site(index.url):
                entries += cached_entries
            else:
                headers = build_conditional_headers(cached.etag, cached.last_modified) if cached else {}
                response = response or self.fetcher.fetch_index(index.url, headers)
                entries.extend(cached_entries if response.status == 304 else _iter_index_entries(response))
                previous = cached if cached and response.status == 304 else None
                etag = response.headers.get("etag", previous and previous.etag)
                last_modified = response.headers.get("last-modified", previous and previous.last_modified)
                sitemap = CachedSitemap(index.modified, get_timestamp(), etag, last_modified, json.dumps(entries))
                self.state.save_sitemap(index.url, sitemap)
        except RecordError as error:
            if isinstance(error, TransientError) or (isinstance(error, HttpStatusError) and not error.is_gone):
                entries += cached_entries
            return error
        self.parsed_index_count += 1
        return None


def _is_cache_current(index: ListedUrl, cached: CachedSitemap, entries: list[ListedUrl]) -> bool:
    """Return whether `index` needs no request. A nested index does not show changes in its children."""
    return not (
        may_have_changed(index.modified, cached.modified, cached.checked)
        or get_age(cached.checked) > SITEMAP_CACHE_MAX_AGE
        or any(entry.is_sitemap for entry in entries)
    )


def _load_entries(cached: CachedSitemap) -> list[ListedUrl]:
    return [ListedUrl(*values) for values in json.loads(cached.entries)]


def _build_index_error(url: str, error: RecordError) -> RecordError:
    detail = error.detail if isinstance(error, OffSiteError) else f"{url}: {error}"
    return RecordError("unreadable sitemap or feed", detail, url)


def _iter_index_entries(response: Response) -> Iterator[ListedUrl]:
    file = _wrap_response(response)
    try:
        if (index_format := _detect_index_format(file)) == "sitemap":
            for record in iter_xml_records(file, ("url", "sitemap")):
                if location := get_child_text(record, "{*}loc"):
                    yield ListedUrl(
                        resolve_url(response.url, location),
                        _format_time(parse_date_or_none(get_child_text(record, "{*}lastmod"))),
                        _format_time(parse_date_or_none(get_child_text(record, "{*}news/{*}publication_date"))),
                        is_sitemap=get_local_name(record) == "sitemap",
                    )
        elif index_format == "feed":
            for entry in parse_feed_entries(file):
                if url := get_entry_url(entry):
                    yield ListedUrl(
                        resolve_url(response.url, url),
                        _format_time(get_entry_date(entry, "updated", "published")),
                        _format_time(get_entry_date(entry, "published")),
                    )
        elif index_format == "list":
            for url in file.read(limits.MAX_INDEX_BYTES).decode("utf-8-sig", "replace").split():
                yield ListedUrl(remove_userinfo(url))
        else:
            raise RecordError("neither a sitemap nor a feed")
    except VerityError as error:
        raise RecordError(str(error)) from None


def _format_time(time: datetime | None) -> str | None:
    return time.isoformat() if time else None


def _get_path_and_query(url: str) -> str:
    return re.sub(r"^[^/?#]*", "", normalise_url(url))


def _wrap_response(response: Response) -> SourceFile:
    name = response.url.removesuffix(".gz") + (".gz" if response.content.startswith(b"\x1f\x8b") else "")
    return SourceFile(name, len(response.content), lambda: io.BytesIO(response.content))


def _detect_index_format(file: SourceFile) -> str:
    try:
        head = file.read_head(1 << 14)
    except VerityError:
        return "other"
    if b"<urlset" in head or b"<sitemapindex" in head:
        return "sitemap"
    if any(root in head for root in (b"<rss", b"<feed", b"<rdf:RDF")) and b"<html" not in head[:500].lower():
        return "feed"
    return "list" if head.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"http") else "other"


def _extract_links(page: Response, xpath: str) -> list[str]:
    try:
        tree = parse_html_tree(decode_html(page.content, page.headers.get("content-type")))
    except RecordError:
        return []
    base = resolve_url(page.url, next(iter(tree.xpath("//base/@href")), ""))
    return list(dict.fromkeys(resolve_url(base, link) for link in tree.xpath(xpath)))


def _has_html_suffix(url: str) -> bool:
    return mimetypes.types_map.get(PurePosixPath(urlsplit(url).path).suffix.lower(), "text/html") in HTML_MEDIA_TYPES

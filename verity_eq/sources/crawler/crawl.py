"""Incremental crawling. Stale pages are fetched, and then all known pages are yielded."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

from tqdm import tqdm

from verity_eq.errors import VerityError
from verity_eq.sources import limits
from verity_eq.sources.crawler.copies import ArticleGroups, group_articles, is_same_article
from verity_eq.sources.crawler.discovery import Discovery
from verity_eq.sources.crawler.fetcher import (
    Fetcher,
    HttpStatusError,
    OffSiteError,
    RateLimitError,
    Response,
    TransientError,
    build_conditional_headers,
    get_proxy_variables,
    is_home_page,
)
from verity_eq.sources.crawler.responses import NoArticleError, parse_response
from verity_eq.sources.crawler.schedule import PARSER_VERSION, RequestQueue, estimate_publication_time, is_stale
from verity_eq.sources.crawler.state import CrawlEntry, CrawlState, get_timestamp, open_crawl_database
from verity_eq.sources.errors import RecordError
from verity_eq.sources.normalize.credentials import remove_credentials, remove_userinfo
from verity_eq.sources.normalize.pages import build_record
from verity_eq.sources.normalize.urls import compute_page_id, get_site, normalise_domain, normalise_url
from verity_eq.sources.options import SourceOptions
from verity_eq.sources.records import PageRecord, RawPage, SkippedRecord

MAX_CONSECUTIVE_FAILURES = 10
DEFERRED = "left for the next run"


def crawl_site(address: str, options: SourceOptions) -> Iterator[PageRecord | SkippedRecord]:
    if get_site(address) is None:
        raise VerityError(
            f"{remove_credentials(address)} is not a valid URL. Write it as https://site.example, "
            "and percent-encode any /, ?, # or bracket in a password."
        )
    with (
        closing(Fetcher(address, options.timeout_seconds, _parse_hosts(options.allow_hosts or ""))) as fetcher,
        open_crawl_database(options.crawl_directory) as connection,
    ):
        address = remove_userinfo(address)  # Only the fetcher keeps the credentials.
        state = CrawlState(connection, normalise_url(address), normalise_domain(options.domain or address))
        crawl = _Crawl(address, options, fetcher, state)
        errors = crawl.discover_urls()
        crawl.fetch_stale_pages()
        yield from crawl.iter_records(errors)


def _parse_hosts(hosts: str) -> list[str]:
    sites = []
    for host in hosts.replace(",", " ").split():
        if (site := get_site(host if "://" in host else f"https://{host}")) is None:
            raise VerityError(f"{remove_credentials(host)!r} in --allow-hosts is no host. Write it as cdn.example.")
        sites.append(site)
    return sites


class _Crawl:
    def __init__(self, address: str, options: SourceOptions, fetcher: Fetcher, state: CrawlState) -> None:
        self.address, self.options, self.fetcher, self.state = address, options, fetcher, state
        self.discovery = Discovery(address, fetcher, state)
        self.forgotten_ids = state.expand_forgotten_ids(options.forgotten_page_ids)
        self.queue = RequestQueue()
        self.follows_links = False
        self.requested_ids: set[str] = set()
        self.consecutive_failures = 0
        self.stop_reason: str | None = None

    def discover_urls(self) -> list[RecordError]:
        """Mark the URLs that the site lists, and return an error for each sitemap, feed or URL that is not read."""
        self.state.clear_listed()
        errors: list[RecordError] = []
        try:
            for result in self.discovery.iter_listed_urls():
                if isinstance(result, RecordError):
                    errors.append(result)
                elif not self.fetcher.is_on_site(result.url):
                    errors.append(OffSiteError(result.url, result.url))
                elif not is_home_page(result.url):
                    recency = estimate_publication_time(result.url, result.published, result.modified)
                    self.state.add_url(result.url, result.modified or result.published, recency)
        except TransientError as error:
            settings = " and ".join(["the address", *get_proxy_variables()])
            cause = remove_credentials(str(error))
            raise VerityError(f"{self.address} cannot be crawled ({cause}). Check {settings}, or try later.") from None
        start_response = self.discovery.start_response
        if start_response is None and not self.state.listed_count and not errors:
            raise VerityError(
                f"{self.address} has no sitemap, no feed and no start page that robots.txt allows. "
                "Specify the URL of a sitemap or a feed, or use an export."
            )
        needs_links = not self.state.listed_count or self.discovery.is_sitemap_missing
        if needs_links and start_response and start_response.is_html:
            self.follows_links = True
            self._add_link(start_response.url, depth=0)
            for url in self.discovery.extract_page_links(start_response):
                self._add_link(url, depth=1)
            self.state.relist_linked_urls()
        self.state.commit()
        return errors

    def fetch_stale_pages(self) -> None:
        for entry in self.state.iter_entries():
            self._schedule_entry(entry)
        with tqdm(desc="Crawling", unit=" pages", disable=None, leave=False, delay=0.3) as progress_bar:
            for entry in filter(None, map(self.state.get_entry, self.queue)):
                if self._check_request_budget():
                    self._refresh_entry(entry)
                    self.state.commit()
                    progress_bar.update()
                if self.stop_reason:
                    break

    def iter_records(self, errors: list[RecordError]) -> Iterator[PageRecord | SkippedRecord]:
        groups = group_articles(self.state, self.forgotten_ids)
        for position, error in enumerate(errors, 1):
            yield build_record(self.address, position, error, self.options)
        for position, entry in enumerate(self.state.iter_entries(), len(errors) + 1):
            record = build_record(self.address, position, self._get_result(entry, groups), self.options)
            is_retired = entry.is_withdrawn or entry.page_id in groups.primary_by_copy
            # Status 410 is deliberate, so it also withdraws a page that another source stored.
            retired_id = entry.article_id or (entry.page_id if entry.reason == "HTTP status 410" else None)
            if isinstance(record, PageRecord):
                yield replace(record, page_id=str(entry.article_id))
            elif is_retired and retired_id and retired_id not in groups.article_ids:
                yield replace(record, page_id=retired_id, is_withdrawn=True)
            elif entry.listed or entry.page_id in self.requested_ids:
                yield record

    def _get_result(self, entry: CrawlEntry, groups: ArticleGroups) -> RawPage | RecordError:
        if self._is_forgotten(entry):
            return RecordError("forgotten", url=entry.url)
        is_deferred = entry.page_id not in self.requested_ids and self.stop_reason and is_stale(entry)
        if (page := entry.get_page()) is None:
            if entry.reason and (entry.is_withdrawn or not is_deferred):
                return RecordError(entry.reason, entry.detail, entry.url)
            return RecordError(DEFERRED, self.stop_reason, entry.url)
        if primary := self.state.get_entry(groups.primary_by_copy.get(entry.page_id, "")):
            is_redirect = entry.final_id == primary.final_id
            reason = "redirects to another listed page" if is_redirect else "copy of its canonical page"
            return RecordError(reason, primary.final_url, entry.url)
        if cause := DEFERRED if is_deferred else entry.reason:
            return replace(page, warnings=(*page.warnings, f"stored version kept: {cause}"))
        return page

    def _is_forgotten(self, entry: CrawlEntry) -> bool:
        return not self.forgotten_ids.isdisjoint((entry.page_id, entry.final_id, entry.canonical_id, entry.article_id))

    def _add_link(self, url: str, depth: int, modified: str | None = None) -> CrawlEntry | None:
        if is_home_page(url):
            return None
        return self.state.get_entry(self.state.add_url(url, modified, estimate_publication_time(url), depth))

    def _schedule_entry(self, entry: CrawlEntry | None) -> None:
        if entry is None or self._is_forgotten(entry):
            return
        if is_stale(entry):
            self.queue.push(entry)
        self._schedule_canonical_url(entry)

    def _schedule_canonical_url(self, entry: CrawlEntry) -> None:
        """List the canonical URL of a listed copy, unless the site lists it too."""
        page = entry.get_page() if entry.listed and entry.canonical_id else None
        if page and page.canonical_url and self.discovery.is_in_scope(page.canonical_url):
            target = self.state.get_entry(str(entry.canonical_id))
            if (target is None or not target.listed) and entry.depth < limits.MAX_LINK_DEPTH:
                self._schedule_entry(self._add_link(page.canonical_url, entry.depth + 1, entry.modified))

    def _check_request_budget(self) -> bool:
        """Return whether another request is allowed. If not, set `stop_reason`."""
        if self.consecutive_failures >= MAX_CONSECUTIVE_FAILURES:
            self.stop_reason = f"This run stopped after {MAX_CONSECUTIVE_FAILURES} failing pages in a row."
        elif len(self.requested_ids) == self.options.max_pages:
            self.stop_reason = f"This run stopped at --max-pages {self.options.max_pages}."
        return self.stop_reason is None

    def _refresh_entry(self, entry: CrawlEntry) -> None:
        """Request `entry` and save the outcome. Only a new article or a `NoArticleError` replaces its article."""
        previous, now = replace(entry), get_timestamp()
        entry.tried, entry.checked, entry.reason, entry.detail = now, now, None, None
        entry.checked_modified, entry.checked_listed = entry.modified, bool(entry.listed)
        try:
            self.fetcher.check_allowed(entry.url)
            self.requested_ids.add(entry.page_id)
            self._fetch_article(entry)
            entry.parser_version, self.consecutive_failures = PARSER_VERSION, 0
        except RateLimitError as error:
            self.stop_reason = str(error)
            self.requested_ids.discard(entry.page_id)
            return
        except RecordError as error:
            self._apply_error(entry, error)
        self.state.save_entry(entry)
        if previous.tried and (entry.body, entry.final_id) != (previous.body, previous.final_id):
            for page_id in self.state.invalidate_copies(entry, self.requested_ids):
                self._schedule_entry(self.state.get_entry(page_id))
        self._schedule_canonical_url(entry)

    def _apply_error(self, entry: CrawlEntry, error: RecordError) -> None:
        entry.reason, entry.detail = error.reason, error.detail and remove_credentials(error.detail)
        if isinstance(error, NoArticleError):
            entry.set_page(None)
            entry.is_withdrawn = True
        if isinstance(error, TransientError | HttpStatusError) or entry.body is not None:
            self.consecutive_failures += entry.page_id in self.requested_ids  # robots.txt may forbid the request.
            entry.checked = None
        else:
            entry.parser_version, self.consecutive_failures = PARSER_VERSION, 0

    def _fetch_article(self, entry: CrawlEntry) -> None:
        response = self._fetch_page(entry)
        if response.status == 304:
            return
        if self.follows_links and entry.depth < limits.MAX_LINK_DEPTH:
            for url in self.discovery.extract_page_links(response):
                self._schedule_entry(self._add_link(url, entry.depth + 1))
        final_id, stored = compute_page_id(response.url), entry.get_page()
        if final_id in self.forgotten_ids:
            raise NoArticleError("forgotten")
        page = parse_response(entry.url, response, stored, is_stored_verified=entry.parser_version > 0)
        if page.canonical_url and compute_page_id(page.canonical_url) in self.forgotten_ids:
            raise NoArticleError("forgotten")
        if stored and entry.article_id and final_id != entry.final_id and not is_same_article(stored.body, page.body):
            entry.article_id_issued = get_timestamp()  # The target is another article, whose own id has precedence.
        entry.final_id, entry.final_url, entry.is_withdrawn = final_id, response.url, False
        entry.etag, entry.last_modified = response.headers.get("etag"), response.headers.get("last-modified")
        entry.set_page(page)

    def _fetch_page(self, entry: CrawlEntry) -> Response:
        is_conditional = entry.parser_version == PARSER_VERSION
        headers = build_conditional_headers(entry.etag, entry.last_modified) if is_conditional else {}
        try:
            response = self.fetcher.fetch_page(entry.url, headers)
            if response.status == 304 and compute_page_id(response.url) != entry.final_id:
                response = self.fetcher.fetch_page(entry.url, {})
        except HttpStatusError as error:
            raise NoArticleError(error.reason) if error.is_gone else error from None
        return response

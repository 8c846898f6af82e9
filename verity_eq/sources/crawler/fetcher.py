"""Sequential HTTP requests to one site, with robots.txt, rate limits and retries."""

import os
import ssl
import time
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from importlib.metadata import version
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

import httpx
import truststore
from protego import Protego
from socksio import SOCKSError

from verity_eq.errors import VerityError
from verity_eq.sources import limits
from verity_eq.sources.errors import RecordError, RecordTooLargeError
from verity_eq.sources.formats.html import HTML_MEDIA_TYPES
from verity_eq.sources.normalize.credentials import remove_credentials, remove_userinfo
from verity_eq.sources.normalize.dates import parse_date_or_none
from verity_eq.sources.normalize.urls import get_site

USER_AGENT = "verity-eq"
MAX_ATTEMPTS = 3
MAX_REDIRECTS = 10
MAX_WAIT_SECONDS = 120
INITIAL_BACKOFF_SECONDS = 0.5

_RETRYABLE_STATUSES = frozenset((408, 429, *range(500, 600)))
_REDIRECT_STATUSES = frozenset((301, 302, 303, 307, 308))


class TransientError(RecordError):
    """A failure that may be temporary. The next run retries the URL."""


class OffSiteError(RecordError):
    """The URL is on a host or port that the user did not name."""

    def __init__(self, target: str, url: str | None = None) -> None:
        site = get_site(target) if "://" in target else None
        hint = f"; give --allow-hosts {site} to read it" if site else ""
        super().__init__("leaves the site", f"{target.partition('?')[0]} is on another host{hint}", url)


class HttpStatusError(RecordError):
    """A status that is neither a success nor a redirect, and that an immediate retry would not change."""

    def __init__(self, status: int) -> None:
        super().__init__(f"HTTP status {status}")
        self.is_gone = status in (404, 410)


class RateLimitError(VerityError):
    """The site requires a delay longer than `MAX_WAIT_SECONDS`."""


@dataclass(frozen=True)
class Response:
    url: str  # After redirects.
    status: int
    headers: httpx.Headers
    content: bytes
    is_permanent: bool = True  # No redirect on the way was temporary.

    @property
    def is_html(self) -> bool:
        return _is_html(self.headers)


class Fetcher:
    def __init__(self, address: str, timeout_seconds: float, other_sites: Collection[str] = ()) -> None:
        self.site, self.timeout_seconds = get_site(address), timeout_seconds
        self.allowed_sites = {self.site, *other_sites}
        headers = {"User-Agent": f"{USER_AGENT}/{version('verity-eq')}", "Accept-Encoding": "gzip"}
        try:
            self.client = httpx.Client(headers=headers, timeout=timeout_seconds, verify=_create_ssl_context())
        except ValueError, httpx.InvalidURL:  # The library's message can quote part of the proxy's password.
            raise VerityError(
                f"The proxy setting in {' or '.join(get_proxy_variables()) or 'the system settings'} cannot be used. "
                "Write a proxy as http://HOST:PORT or socks5://HOST:PORT, or remove the setting."
            ) from None
        parts = urlsplit(address)
        has_credentials = parts.username or parts.password
        self.auth = (unquote(parts.username or ""), unquote(parts.password or "")) if has_credentials else None
        self.requires_tls = parts.scheme == "https"
        self.robots_cache: dict[str, Protego | TransientError] = {}
        self.last_request_time = float("-inf")
        self.crawl_delay_seconds = 0.0
        self.next_retry_time = 0.0

    def close(self) -> None:
        self.client.close()

    def is_on_site(self, url: str) -> bool:
        return url.lower().startswith(("http://", "https://")) and get_site(url) in self.allowed_sites

    def get_auth(self, url: str) -> tuple[str, str] | None:
        """Return the address's credentials if `url` is on its host and is no downgrade from HTTPS to HTTP."""
        is_downgrade = self.requires_tls and not url.lower().startswith("https://")
        return self.auth if get_site(url) == self.site and not is_downgrade else None

    def get_robots_rules(self, url: str) -> Protego:
        """Return the rules for `url`. Per RFC 9309, a missing robots.txt allows all, and an unreachable one none."""
        robots_url = urljoin(url, "/robots.txt")
        if robots_url not in self.robots_cache:
            self.robots_cache[robots_url] = self._fetch_robots_rules(robots_url)
        rules = self.robots_cache[robots_url]
        if isinstance(rules, TransientError):
            raise TransientError("robots.txt could not be read", str(rules))
        return rules

    def _fetch_robots_rules(self, robots_url: str) -> Protego | TransientError:
        try:
            content = self._follow_redirects(robots_url, {}, limits.MAX_RECORD_BYTES, check_robots=False).content
        except (TransientError, OffSiteError) as error:
            return TransientError(error.reason, error.detail)
        except RecordError:
            content = b""
        rules = Protego.parse(content.decode("utf-8-sig", "replace"))
        self.crawl_delay_seconds = max(self.crawl_delay_seconds, rules.crawl_delay(USER_AGENT) or 0)
        return rules

    def check_allowed(self, url: str) -> None:
        if not self.is_on_site(url):
            raise OffSiteError(url)
        if not self.get_robots_rules(url).can_fetch(url, USER_AGENT):
            raise RecordError("disallowed by robots.txt")

    def fetch_page(self, url: str, headers: Mapping[str, str]) -> Response:
        """Return an HTML page or a 304 response. The body of any other media type is not downloaded."""
        return self._follow_redirects(url, headers, limits.MAX_RECORD_BYTES, html_only=True)

    def fetch_index(self, url: str, headers: Mapping[str, str] | None = None) -> Response:
        """Return a sitemap, a feed or the start page. With conditional `headers`, the response may be a 304."""
        return self._follow_redirects(url, headers or {}, limits.MAX_INDEX_BYTES)

    def _follow_redirects(
        self, url: str, headers: Mapping[str, str], max_bytes: int, check_robots: bool = True, html_only: bool = False
    ) -> Response:
        self.client.cookies.clear()  # A cookie lasts for one chain of redirects.
        is_permanent = True
        for _ in range(MAX_REDIRECTS + 1):
            if check_robots or not self.is_on_site(url):
                self.check_allowed(url)
            response = self._request_with_retries(url, headers, max_bytes, html_only)
            if response.status == 200 or (response.status == 304 and headers):
                return replace(response, is_permanent=is_permanent)
            if response.status not in _REDIRECT_STATUSES or "location" not in response.headers:
                raise HttpStatusError(response.status)
            is_permanent &= response.status in (301, 308)
            url = resolve_url(url, response.headers["location"])
        raise RecordError("too many redirects")

    def _request_with_retries(self, url: str, headers: Mapping[str, str], max_bytes: int, html_only: bool) -> Response:
        for attempt_index in range(MAX_ATTEMPTS):
            backoff_seconds = INITIAL_BACKOFF_SECONDS * 2**attempt_index
            try:
                response = self._send_request(url, headers, max_bytes, html_only)
            except httpx.TimeoutException:
                last_error = TransientError("no answer in time", f"{self.timeout_seconds:g} seconds")
            except (httpx.InvalidURL, httpx.DecodingError, UnicodeError) as error:
                raise RecordError("invalid address or response", str(error)) from None
            except (httpx.RequestError, SOCKSError) as error:
                last_error = TransientError("connection failed", str(error))
            else:
                if response.status not in _RETRYABLE_STATUSES:
                    return response
                last_error = TransientError(f"HTTP status {response.status}")
                backoff_seconds = max(backoff_seconds, _parse_retry_after(response.headers.get("retry-after", "")))
            self.next_retry_time = time.monotonic() + backoff_seconds
        raise last_error

    def _send_request(self, url: str, headers: Mapping[str, str], max_bytes: int, html_only: bool) -> Response:
        wait_seconds = max(self.last_request_time + self.crawl_delay_seconds, self.next_retry_time) - time.monotonic()
        if wait_seconds > MAX_WAIT_SECONDS:
            raise RateLimitError(
                f"{self.site} requires a delay of {wait_seconds:.0f} seconds. Run again later, or use an export."
            )
        time.sleep(max(wait_seconds, 0))
        deadline = time.monotonic() + 4 * self.timeout_seconds  # The read timeout restarts with each byte.
        content = bytearray()
        try:
            with self.client.stream("GET", url, headers=headers, auth=self.get_auth(url)) as response:
                if response.status_code == 200 and html_only and not _is_html(response.headers):
                    raise RecordError("not an HTML page", response.headers.get("content-type"))
                if "," in response.headers.get("content-encoding", ""):  # Stacked encodings multiply the ratio.
                    raise RecordError("unsupported content encoding", response.headers["content-encoding"])
                for chunk in response.iter_bytes() if response.status_code in (200, 304) else ():
                    content += chunk
                    if len(content) > max_bytes:
                        raise RecordTooLargeError(max_bytes)
                    if time.monotonic() > deadline:
                        raise httpx.ReadTimeout("The response took too long.")
        finally:
            self.last_request_time = time.monotonic()
        return Response(url, response.status_code, response.headers, bytes(content))


def resolve_url(base: str, link: str) -> str:
    """Resolve `link` against `base`, without fragment or credentials. A malformed link stays unresolved."""
    with suppress(ValueError):
        return remove_userinfo(urldefrag(urljoin(base, link.strip())).url)
    return remove_credentials(link)


def build_conditional_headers(etag: str | None, last_modified: str | None) -> dict[str, str]:
    validators = {"If-None-Match": etag, "If-Modified-Since": last_modified}
    return {name: value for name, value in validators.items() if value and value.isascii()}


def get_proxy_variables() -> list[str]:
    """Return the names of the proxy environment variables that are set."""
    names = ("http_proxy", "https_proxy", "all_proxy", "no_proxy")
    return sorted(name for name, value in os.environ.items() if value and name.lower() in names)


def is_home_page(url: str) -> bool:
    parts = urlsplit(url)
    return parts.path in ("", "/") and not parts.query


def _create_ssl_context() -> ssl.SSLContext:
    """Return a context that trusts the system's certificate store, and `SSL_CERT_FILE` on every platform."""
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if path := os.environ.get("SSL_CERT_FILE"):
        try:
            context.load_verify_locations(path)
        except OSError as error:
            raise VerityError(f"SSL_CERT_FILE={path} cannot be loaded ({error}). Correct or unset it.") from None
    return context


def _is_html(headers: httpx.Headers) -> bool:
    return headers.get("content-type", "text/html").lower().startswith(HTML_MEDIA_TYPES)


def _parse_retry_after(value: str) -> float:
    if value.isascii() and value.strip().isdigit():
        return float(value)
    retry_time = parse_date_or_none(value)
    return (retry_time.replace(tzinfo=UTC) - datetime.now(UTC)).total_seconds() if retry_time else 0

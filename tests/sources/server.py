"""An HTTP server on loopback, for the crawler's tests."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from tests.sources.samples import build_web_page

XML_HEADERS = {"Content-Type": "application/xml"}

type StaticResponse = tuple[int, dict[str, str], str | bytes]
# A list is served in order, and its last response repeats.
type Route = StaticResponse | list[StaticResponse] | Callable[[Handler], None]


class Request(NamedTuple):
    path: str
    timestamp: float
    user_agent: str


class Handler(BaseHTTPRequestHandler):
    server: Site

    def do_GET(self) -> None:
        site = self.server
        site.requests.append(Request(self.path, time.monotonic(), self.headers["User-Agent"]))
        if site.authorization != self.headers["Authorization"]:
            self.send_headers(401, {})
            return
        response = site.routes.get(self.path, (404, {}, ""))
        if isinstance(response, list):
            response = response.pop(0) if len(response) > 1 else response[0]
        if callable(response):
            response(self)
            return
        status, headers, body = response
        if "ETag" in headers and headers["ETag"] == self.headers["If-None-Match"]:
            status, body = 304, ""
        site.status_counts[status] += 1
        self.send_headers(status, headers)
        self.wfile.write(body.encode() if isinstance(body, str) else body)

    def send_headers(self, status: int, headers: dict[str, str]) -> None:
        self.send_response(status)
        for name, value in ({"Content-Type": "text/html"} | headers).items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *arguments: object) -> None:
        """Suppress the access log."""


class Site(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.routes: dict[str, Route] = {"/": (200, {}, build_web_page("Home"))}
        self.requests: list[Request] = []
        self.status_counts: Counter[int] = Counter()
        self.shutdown_event = threading.Event()
        self.authorization: str | None = None  # The required value of the Authorization header.

    def handle_error(self, request: object, client_address: object) -> None:
        """Ignore connection resets, which the crawler causes when it aborts a download."""

    def add_story(self, number: int, predicate: str = "won", **headers: str) -> str:
        """Serve a story, and return its path."""
        path = f"/story/{number}"
        self.routes[path] = (200, headers, build_web_page(f"Story {number}", f"<p>Ann {predicate}.</p>"))
        return path

    def build_sitemap(self, paths: Iterable[str], modified: str = "2024-03-25", tag: str = "url") -> str:
        """Return a sitemap of `paths`, which may be a `{path: lastmod}` mapping."""
        dates = paths if isinstance(paths, dict) else dict.fromkeys(paths, modified)
        root = "urlset" if tag == "url" else "sitemapindex"
        entries = "".join(
            f"<{tag}><loc>{self.url if path.startswith('/') else ''}{path}</loc><lastmod>{date}</lastmod></{tag}>"
            for path, date in dates.items()
        )
        return f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'

    def set_sitemap(self, paths: Iterable[str], modified: str = "2024-03-25") -> None:
        self.routes["/sitemap.xml"] = (200, XML_HEADERS, self.build_sitemap(paths, modified))

    def pop_story_requests(self) -> list[str]:
        """Return the paths of the requested stories, and clear the request log."""
        paths = [request.path for request in self.requests if request.path.startswith("/story")]
        self.requests = []
        return paths


def serve_site() -> Iterator[Site]:
    with Site() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown_event.set()
        server.shutdown()


def block_until_shutdown(handler: Handler) -> None:
    handler.server.shutdown_event.wait(60)


def stream_slowly(handler: Handler) -> None:
    handler.send_headers(200, {})
    while not handler.server.shutdown_event.wait(0.05):
        handler.wfile.write(b"a")


def build_redirect(target: str) -> StaticResponse:
    return 301, {"Location": target}, ""


def get_story_text(number: int, predicate: str = "won") -> str:
    """Return the page text expected for `Site.add_story(number, predicate)`."""
    return f"Story {number}\n\nAnn {predicate}."

"""Proxy settings from the environment, with a SOCKS proxy on loopback."""

import os
import threading
from socketserver import StreamRequestHandler, ThreadingTCPServer

import pytest

from tests.sources.samples import get_texts
from tests.sources.server import Handler, get_story_text
from verity_eq.errors import VerityError


class SocksHandler(StreamRequestHandler):
    """Completes a SOCKS5 handshake, then serves the test site on the same connection."""

    timeout = 5

    def handle(self):
        self.rfile.read(3)
        self.wfile.write(self.server.greeting)
        if self.rfile.read(10):  # CONNECT to an IPv4 address.
            self.server.connection_count += 1
            self.wfile.write(b"\x05\x00\x00\x01" + bytes(6))
            Handler(self.request, self.client_address, self.server.site)


@pytest.fixture
def proxy(site, crawl, monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with ThreadingTCPServer(("127.0.0.1", 0), SocksHandler) as server:
        server.site, server.greeting, server.connection_count = site, b"\x05\x00", 0
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{server.server_address[1]}")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_crawl_goes_through_a_socks_proxy(site, proxy, crawl):
    site.set_sitemap([site.add_story(0)])
    assert get_texts(crawl()) == [get_story_text(0)]
    assert proxy.connection_count == len(site.requests)


def test_proxy_with_another_protocol_is_a_one_line_error(proxy, crawl):
    proxy.greeting = b"HTTP/1.1 400 Bad Request\r\n\r\n"
    with pytest.raises(VerityError, match=r"cannot be crawled .* ALL_PROXY"):
        crawl()


@pytest.mark.parametrize(
    "setting", ["socks4://ann:s3cret@127.0.0.1:1", "http://ann:s3cret/@127.0.0.1:1", "http://127.0.0.1:port"]
)
def test_invalid_proxy_setting_is_a_one_line_error(site, proxy, crawl, monkeypatch, setting):
    monkeypatch.setenv("ALL_PROXY", setting)
    with pytest.raises(VerityError, match="ALL_PROXY cannot be used") as error:
        crawl()
    assert "s3cret" not in str(error.value)
    assert not site.requests

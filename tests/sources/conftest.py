import pytest

from tests.sources.samples import load_records
from tests.sources.server import serve_site
from verity_eq.sources.crawler import fetcher

site = pytest.fixture(serve_site, name="site")
other_site = pytest.fixture(serve_site, name="other_site")


@pytest.fixture
def crawl(site, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(fetcher, "INITIAL_BACKOFF_SECONDS", 0.01)
    return lambda path="", **options: load_records(site.url + path, crawl_directory=tmp_path, **options)

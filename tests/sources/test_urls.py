import pytest

from verity_eq.sources.normalize.urls import compute_page_id, get_host, normalise_domain

URL = "https://daily.example/news/café?id=7&page=2"


@pytest.mark.parametrize(
    "url",
    [
        "http://WWW.Daily.Example/news/café?id=7&page=2",
        " daily.example/news/caf%c3%a9/?page=2&id=7#comments ",
        "https://daily.example.:443/%6eews/café?utm_source=x&id=7&fbclid=1&page=2&CMP=share&ref=rss",
        "/news/café?id=7&page=2",
    ],
)
def test_equivalent_urls_share_a_page_id(url):
    assert compute_page_id(url, "daily.example", "any text") == compute_page_id(URL)


@pytest.mark.parametrize(
    "url",
    [URL.replace("7", "8"), URL.replace("news", "News"), URL.replace("daily", "m.daily"), f"{URL}&ref=12", f"{URL}#/2"],
)
def test_different_urls_have_different_page_ids(url):
    assert compute_page_id(url) != compute_page_id(URL)


def test_page_id_without_url_depends_on_domain_and_text():
    ids = [
        compute_page_id(None, domain, text)
        for domain in ("a.example", "b.example")
        for text in ("Ann won.", "Bob won.")
    ]
    assert len(set(ids)) == 4


@pytest.mark.parametrize(
    ("value", "domain"),
    [
        (" WWW.Daily.Example ", "daily.example"),
        ("https://www.daily.example:8080/news", "daily.example"),
        ("xn--bcher-kva.example", "bücher.example"),
        ("www.example", "www.example"),
        ("The  Daily | News", "the daily news"),
    ],
)
def test_normalise_domain(value, domain):
    assert normalise_domain(value) == domain


@pytest.mark.parametrize(
    "url", ["/a/b", "2024/story", "story.html", "javascript:go()", "http://[", "http://a:b/", "a b.c"]
)
def test_get_host_returns_none_without_a_valid_host(url):
    assert get_host(url) is None

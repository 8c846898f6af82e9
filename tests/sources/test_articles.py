import json
from datetime import datetime

import pytest

from tests.sources.samples import build_web_page, load_records
from verity_eq.sources.formats.html import extract_article, parse_html_content
from verity_eq.sources.formats.html_document import extract_page

URL = "https://daily.example/bridge"
PARAGRAPHS = [
    f"{name} said that the new {thing} would open within two years, and that the town had waited for it long enough "
    f"since the old {thing} was closed by the board."
    for name, thing in zip(
        ["Ann Lee", "Tom Reed", "Jo Cole", "Sam Hart", "Eve Moss", "Max Bell"],
        ["bridge", "school", "pool", "library", "pier", "market"],
        strict=True,
    )
]
TWEET = (
    '<blockquote class="twitter-tweet"><p>She is a "useless"<br>mayor.</p>&mdash; Bob Lee (@bob) '
    '<a href="https://twitter.com/bob/status/1">March 25, 2024</a></blockquote>'
)
QUOTATION = "“She is a 'useless' mayor.” — Bob Lee (@bob) March 25, 2024"


def format_paragraphs(paragraphs):
    return "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)


def format_json_ld(**fields):
    return f'<script type="application/ld+json">{json.dumps({"@type": "NewsArticle", **fields})}</script>'


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("article-body", "article-body"),
        ("story-text", "story-text-continued"),
        ("entry-content", ""),
        ("a1", "a1"),
        ("article-body", "part-two"),
        ("article-body", "article-body after-ad"),
    ],
)
@pytest.mark.parametrize("split_index", [1, 3, 5])
def test_body_split_by_an_advertisement_is_whole(first, second, split_index):
    body = (
        f'<div class="{first}">{format_paragraphs(PARAGRAPHS[:split_index])}</div>'
        '<div class="ad-slot"><p>Advertisement: buy the finest boots that money can buy, now.</p></div>'
        f'<div class="{second}">{format_paragraphs(PARAGRAPHS[split_index:])}</div>'
    )
    assert extract_article(build_web_page(body=body)).body.split("\n\n") == PARAGRAPHS


def test_paragraphs_after_the_container_are_part_of_the_body():
    body = f'<div class="article-body">{format_paragraphs(PARAGRAPHS[:4])}</div>{format_paragraphs(PARAGRAPHS[4:])}'
    assert extract_article(build_web_page(body=body)).body.split("\n\n") == PARAGRAPHS


@pytest.mark.parametrize(
    ("head", "note", "authors"),
    [
        ("", "Nora Quill is a freelance writer who lives in Leeds.", ("Nora Quill",)),
        ('<meta name="author" content="Nora Quill">', "Contact Nora Quill at nora@daily.example.", ("Nora Quill",)),
        ('<meta name="author" content="Nora Quill">', "About the author: Nora Quill covers the port.", ("Nora Quill",)),
        ("", "Ann Lee is a former editor of the parish magazine.", ()),
        ("", "Nora Quill is a fisherman's daughter.", ()),
    ],
)
def test_closing_note_is_removed_only_if_it_is_about_the_author(head, note, authors):
    page = extract_article(build_web_page(body=format_paragraphs([*PARAGRAPHS, note]), head=head))
    assert (page.authors, page.body.split("\n\n")) == (authors, PARAGRAPHS if authors else [*PARAGRAPHS, note])


def test_next_article_and_teasers_are_not_part_of_the_body():
    teaser = f'<article class="update"><time>9:00</time><h2><a href="/b">Other</a></h2><p>{PARAGRAPHS[5]}</p></article>'
    markup = f"""<html><body><main><article><h1>Bridge</h1><div class="article-body">{format_paragraphs(PARAGRAPHS[:4])}
    </div></article><article><h2>Next</h2><div class="article-body"><p>{PARAGRAPHS[4]}</p></div></article>
    <section>{teaser * 3}</section></main></body></html>"""
    assert extract_article(markup).body.split("\n\n") == PARAGRAPHS[:4]


@pytest.mark.parametrize(
    "template",
    [
        '<article class="live-post"><time>9:00</time><div class="post-body">{}</div></article>',
        '<li><article><header><time>9:00</time></header><div class="entry-content">{}</div></article></li>',
        '<article><h2><a href="?post=1"></a></h2><time>9:00</time><div class="post-body">{}</div></article>',
        '<div class="live-entry"><time>9:00</time><div class="post-body">{}</div></div>',
    ],
)
@pytest.mark.parametrize("post_length", [1, 2, 3])
def test_live_blog_has_every_post(template, post_length):
    posts = "".join(
        template.format(format_paragraphs(PARAGRAPHS[index : index + post_length]))
        for index in range(0, 6, post_length)
    )
    markup = f"<html><body><main><h1>Regatta</h1><p>Follow every race.</p><div>{posts}</div></main></body></html>"
    assert extract_article(markup).body.split("\n\n") == ["Follow every race.", *PARAGRAPHS]


@pytest.mark.parametrize("visible_count", [0, 1, 4])
@pytest.mark.parametrize("linked_body", ["\n".join(PARAGRAPHS), format_paragraphs(PARAGRAPHS)], ids=["text", "html"])
def test_json_ld_completes_a_teaser(visible_count, linked_body):
    body = f'{format_paragraphs(PARAGRAPHS[:visible_count])}<div class="paywall"><p>Subscribe to read on.</p></div>'
    markup = build_web_page(body=body, head=format_json_ld(articleBody=linked_body))
    assert extract_article(markup).body.split("\n\n") == PARAGRAPHS


def test_summary_in_json_ld_does_not_replace_the_article():
    head = format_json_ld(articleBody="A short account of several openings in the town.")
    assert (
        extract_article(build_web_page(body=format_paragraphs(PARAGRAPHS), head=head)).body.split("\n\n") == PARAGRAPHS
    )


@pytest.mark.parametrize(
    ("head", "dateline"),
    [
        ("", 'Updated <time datetime="2024-05-20">20 May 2024</time> | First published <time>9 April 2019</time>'),
        ("", "<span>Last updated: May 20, 2024</span> <span><b>Published:</b> April 9, 2019 11:30 PM ET</span>"),
        (
            "",
            '<time class="updated" datetime="2024-05-20"></time><time class="published" datetime="2019-04-09"></time>',
        ),
        ('<meta property="article:published_time" content="2024-05-20">', "Originally published on 9 April 2019"),
        (format_json_ld(dateModified="2024-05-20", datePublished="2019-04-09T23:00:00-05:00"), ""),
    ],
)
def test_publication_date_wins_over_the_update_date(head, dateline):
    head += '<meta property="article:modified_time" content="2024-05-20T10:00:00Z">'
    markup = build_web_page(body=f"<p>{dateline}</p>{format_paragraphs(PARAGRAPHS)}", head=head)
    assert extract_article(markup).published == datetime(2019, 4, 9)


@pytest.mark.parametrize(
    "embed",
    [
        TWEET,
        TWEET.replace(' class="twitter-tweet"', ""),
        f'<figure class="wp-block-embed-twitter"><div class="embed">{TWEET}<script src="w.js"></script></div></figure>',
    ],
)
@pytest.mark.parametrize("is_document", [False, True])
def test_embedded_tweet_is_a_quotation(embed, is_document):
    body = f"{format_paragraphs(PARAGRAPHS[:3])}{embed}{format_paragraphs(PARAGRAPHS[3:])}"
    page = extract_page(parse_html_content(build_web_page(body=body) if is_document else body))
    assert page.body.split("\n\n") == [*PARAGRAPHS[:3], QUOTATION, *PARAGRAPHS[3:]]


@pytest.mark.parametrize(
    ("url", "href", "expected"),
    [
        (f"{URL}/amp", URL, URL),
        (f"{URL}?print=1", "/bridge", URL),
        ("https://m.daily.example/bridge", URL, URL),
        (f"{URL}/?utm_source=x", URL, None),
        (URL, "https://daily.example/", None),
        (URL, "https://agency.example/bridge", None),
        (URL, "http://[broken", None),
    ],
)
def test_canonical_url(url, href, expected):
    page = extract_article(build_web_page(head=f'<link rel="canonical" href="{href}">'), url)
    assert (page.url, page.canonical_url) == (url, expected)


def test_saved_pages_whose_canonical_url_is_the_home_page_stay_distinct(tmp_path):
    head = '<link rel="canonical" href="https://daily.example/">'
    pages = [load_records(tmp_path / f"{title}.html", build_web_page(title, head=head))[0] for title in ("One", "Two")]
    assert [(page.url, page.domain) for page in pages] == [(None, "daily.example")] * 2
    assert pages[0].page_id != pages[1].page_id

"""The features of a web page that tell an article from an index, a utility page or an access wall."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from lxml import etree

from verity_eq.sources.crawler.fetcher import resolve_url
from verity_eq.sources.crawler.schedule import find_url_date
from verity_eq.sources.formats.html_text import parse_html_tree
from verity_eq.sources.normalize.urls import get_site, normalise_url

_HEADING_TAGS = frozenset("h1 h2 h3 h4 h5 h6".split())
_BLOCK_TAGS = _HEADING_TAGS | frozenset(
    "body p div section article aside header main blockquote pre ul ol li dl dt dd table tr td th figure figcaption "
    "address details summary center form fieldset label button br hr".split()
)
_NON_CONTENT_XPATH = etree.XPath(
    "//head | //script | //style | //template | //noscript | //svg | //select | //nav | //footer"
    "| //aside[not(ancestor::article)] | //header[not(ancestor::article or ancestor::main)][not(.//h1)]"
    "| //*[@role='navigation' or @role='contentinfo']"
)
_PERIPHERAL_CLASS = re.compile(
    r"(site-|main-|top-)?(menu|nav|navbar|navigation|breadcrumbs?|footer|sidebar|related|comments?)([-_]\w+)?"
)
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_ARTICLE_TYPE = re.compile(r"\w*(Article|Posting)|Review|Recipe|Report")
_TITLE_SEPARATOR = re.compile(r"\s+[|·•»–—:-]+\s+")
_PAGINATION_PATH = re.compile(r"/(page/\d+|(19|20)\d\d(/\d\d?){0,2})/?$")
_MIN_HEADLINE_WORDS = 4
_MIN_SLUG_WORDS = 3


class Block(NamedTuple):
    """A paragraph, heading or list item."""

    text: str
    heading_level: int  # 0 for other blocks.
    word_count: int
    link_word_count: int  # Words in links to other pages of the site.
    leading_link_word_count: int  # Words in such a link at the start of the block.
    is_in_container: bool  # Inside <article> or <main>.
    is_hidden: bool
    has_time: bool


@dataclass(frozen=True)
class PageOutline:
    url: str
    titles: tuple[str, ...]  # The first part of <title>, and the first <h1> that is no link.
    site_name: str  # The last part of <title>.
    description: str
    schema_types: frozenset[str]  # From JSON-LD, and `og:type`.
    body_classes: frozenset[str]
    is_declared_article: bool
    is_declared_paywalled: bool
    has_password_field: bool
    blocks: tuple[Block, ...]  # Without menus, sidebars, footers and comments.

    @property
    def has_headline(self) -> bool:
        return bool(self.titles) and len(self.titles[-1].split()) >= _MIN_HEADLINE_WORDS

    @property
    def has_story_url(self) -> bool:
        return is_story_url(self.url)


def is_story_url(url: str) -> bool:
    """Return whether `url` ends in a slug of several words or a numeric id, or has a date before its slug."""
    parts = urlsplit(url)
    slug = re.sub(r"(/index)?\.\w+$", "", parts.path.rstrip("/")).rpartition("/")[2]
    has_id = re.search(r"\d{5}", slug) or re.search(r"(^|&)(p|id|story|article)=\d", parts.query)
    if slug.isdigit() and not has_id:
        return _PAGINATION_PATH.search(parts.path) is None
    return bool(has_id or find_url_date(url) or len(re.split(r"[-_]+", slug)) >= _MIN_SLUG_WORDS)


def build_outline(markup: str, url: str) -> PageOutline:
    tree = parse_html_tree(markup)
    items = list(_iter_json_ld_items(tree))
    schema_types = {str(name) for item in items for name in _wrap_in_list(item.get("@type"))}
    is_declared_article = any(map(_ARTICLE_TYPE.fullmatch, schema_types)) or bool(
        tree.xpath("//meta[@property='article:published_time'] | /html[@amp]")
        or len(tree.xpath("//*[@itemprop='articleBody']")) == 1
    )
    is_declared_paywalled = any(str(item.get("isAccessibleForFree")).lower() == "false" for item in items) or bool(
        tree.xpath("//meta[@property='article:content_tier'][@content='locked']")
        or tree.xpath("//body//*[contains(@class, 'paywall') or contains(@id, 'paywall')]")
    )
    title_parts = _TITLE_SEPARATOR.split(" ".join(tree.xpath("string(//title)").split()))
    description = tree.xpath("string(//meta[@name='description' or @property='og:description']/@content)")
    schema_types.update(tree.xpath("//meta[@property='og:type']/@content"))
    body_classes = frozenset(tree.xpath("string(//body/@class)").split())
    _remove_peripheral_elements(tree)
    blocks = tuple(_iter_blocks(tree, url))
    heading = next((block.text for block in blocks if block.heading_level == 1 and not block.link_word_count), "")
    return PageOutline(
        url=url,
        titles=tuple(filter(None, (title_parts[0], heading))),
        site_name=title_parts[-1],
        description=description,
        schema_types=frozenset(schema_types),
        body_classes=body_classes,
        is_declared_article=is_declared_article,
        is_declared_paywalled=is_declared_paywalled,
        has_password_field=bool(tree.xpath("//input[@type='password']")),
        blocks=blocks,
    )


def _iter_json_ld_items(tree: Any) -> Iterator[dict[str, Any]]:
    """Yield the top-level items. An index nests its articles in an `ItemList`."""
    for script in tree.xpath("//script[@type='application/ld+json']/text()"):
        with suppress(ValueError, RecursionError):
            for item in _wrap_in_list(json.loads(script, strict=False)):
                graph = _wrap_in_list(item.get("@graph", item)) if isinstance(item, dict) else []
                yield from (node for node in graph if isinstance(node, dict))


def _wrap_in_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _remove_peripheral_elements(tree: Any) -> None:
    for element in _NON_CONTENT_XPATH(tree):
        if element.getparent() is not None:
            element.drop_tree()
    for element in tree.xpath("//body//*[@class or @id][not(self::article or self::main)]"):
        names = f"{element.get('class', '')} {element.get('id', '')}".lower().split()
        if any(map(_PERIPHERAL_CLASS.fullmatch, names)) and not element.xpath(".//h1 | .//main"):
            element.drop_tree()


class _Context(NamedTuple):
    heading_level: int = 0
    is_in_link: bool = False
    is_in_container: bool = False
    is_hidden: bool = False
    is_in_time: bool = False


def _iter_blocks(tree: Any, url: str) -> Iterator[Block]:
    stack = [_Context()]
    segments: list[tuple[str, _Context]] = []
    for event, element in etree.iterwalk(tree, events=("start", "end")):
        if element.tag in _BLOCK_TAGS and segments:
            yield _build_block(segments)
            segments = []
        if event == "start":
            stack.append(_get_context(element, stack[-1], url))
        else:
            stack.pop()
        if (text := element.text if event == "start" else element.tail) and (segments or text.strip()):
            segments.append((text, stack[-1]))
    if segments:
        yield _build_block(segments)


def _get_context(element: Any, parent: _Context, url: str) -> _Context:
    return _Context(
        int(element.tag[1]) if element.tag in _HEADING_TAGS else parent.heading_level,
        parent.is_in_link or (element.tag == "a" and _is_internal_link(url, element.get("href", ""))),
        parent.is_in_container or element.tag in ("article", "main"),
        parent.is_hidden or element.get("hidden") is not None or bool(_HIDDEN_STYLE.search(element.get("style", ""))),
        parent.is_in_time or element.tag == "time",
    )


def _is_internal_link(url: str, href: str) -> bool:
    target = resolve_url(url, href)
    return get_site(target) == get_site(url) and normalise_url(target) != normalise_url(url)


def _build_block(segments: list[tuple[str, _Context]]) -> Block:
    words = "".join(text for text, _ in segments).split()
    link_word_counts = [len(text.split()) if context.is_in_link else 0 for text, context in segments]
    context = segments[0][1]
    return Block(
        " ".join(words),
        context.heading_level,
        len(words),
        sum(link_word_counts),
        link_word_counts[0],
        context.is_in_container,
        context.is_hidden,
        any(context.is_in_time for _, context in segments),
    )

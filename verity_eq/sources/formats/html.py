"""Article extraction from web pages."""

import copy
import re
import warnings
from typing import Any

from lxml import etree
from w3lib.encoding import html_to_unicode

from verity_eq.sources.formats.html_embeds import rewrite_embeds
from verity_eq.sources.formats.html_metadata import PageMetadata
from verity_eq.sources.formats.html_recovery import recover_paragraphs, select_complete_body
from verity_eq.sources.formats.html_text import (
    NON_CONTENT_TAGS,
    extract_fragment_text,
    extract_paragraphs,
    get_element_names,
    parse_html_tree,
    remove_element,
)
from verity_eq.sources.formats.json_ld import LinkedData
from verity_eq.sources.normalize.bylines import parse_authors
from verity_eq.sources.normalize.credits import find_credit, remove_credits
from verity_eq.sources.normalize.dates import parse_date_or_none
from verity_eq.sources.normalize.urls import get_host, is_site_root, resolve_canonical_url
from verity_eq.sources.records import RawPage

HTML_MEDIA_TYPES = ("text/html", "application/xhtml+xml")

_DOCUMENT_TAG = re.compile(r"<(!doctype|html|head|body|main|nav)[\s>]", re.IGNORECASE)
_BOILERPLATE_XPATH = etree.XPath(
    "//nav | //*[@role='navigation' or @role='contentinfo'] | //body/footer | //aside[not(.//p)]"
)
_BOILERPLATE_CLASS = re.compile(
    r"(site-|main-|top-|post-|entry-)?(menu|nav|navbar|navigation|breadcrumbs?|footer|sidebar|related|comments?)"
    r"([-_](area|list|section|links|posts|articles|stories))?"
)
_RELATED_LINK_PREFIX = re.compile(
    r"\W*(read (more|also|next)|related( \w+)?|see also|also read|recommended)\s*[:|]", re.IGNORECASE
)
# What remains of a dateline once trafilatura has removed its `time` elements.
_DATE_LABELS = re.compile(
    r"(?:\W*(?:(?:first|last|originally) )?(?:published|updated|posted)(?: on| at)?){1,3}\W*", re.I
)
_MAX_SHORT_ARTICLE_CHARACTERS = 400


def decode_html(data: bytes, content_type: str | None = None) -> str:
    return html_to_unicode(content_type, data)[1]


def parse_html_content(markup: str) -> RawPage:
    """Return a complete document for `extract_page`, or all text of a fragment such as a CMS body field."""
    return RawPage("", markup=markup) if _DOCUMENT_TAG.search(markup) else RawPage(extract_fragment_text(markup))


def extract_article(markup: str, url: str | None = None) -> RawPage:
    with warnings.catch_warnings(action="ignore"):  # Its unused downloader warns about SOCKS proxies.
        import trafilatura

    tree = parse_html_tree(markup)
    fallback = trafilatura.extract_metadata(tree, url, extensive=False)
    title = fallback.title
    canonical_url = next(iter(tree.xpath("//link[translate(@rel, 'CANOIL', 'canoil')='canonical']/@href")), "").strip()
    linked_data = LinkedData.from_tree(tree)
    metadata = PageMetadata(tree, linked_data)
    own_url = canonical_url if canonical_url.startswith("http") else fallback.url
    host = get_host(url or own_url or "")
    if own_url and is_site_root(own_url):  # Some templates give every page the home page as its canonical URL.
        own_url = next((address for address in metadata.tags["og:url"] if not is_site_root(address)), None)
    byline, authors = metadata.find_authors(host or "")
    published, section = metadata.find_publication_day(), metadata.find_section()

    for element in [*_BOILERPLATE_XPATH(tree), *filter(_is_related_link, tree.iter("p"))]:
        remove_element(element)
    rewrite_embeds(tree)
    linked_body = linked_data.get_body()
    paragraphs = _extract_short_article(tree)
    if paragraphs is None:
        body = getattr(trafilatura.bare_extraction(tree, include_comments=False), "body", None)
        paragraphs = recover_paragraphs(tree, [] if body is None else extract_paragraphs(body), title or "")
    paragraphs = [
        paragraph
        for paragraph in select_complete_body(paragraphs, linked_body)
        if not _has_same_words(paragraph, title or "") and not _DATE_LABELS.fullmatch(paragraph)
    ]
    if not authors and (credit := find_credit(paragraphs)):
        byline, authors = credit, parse_authors([credit])
    return RawPage(
        body="\n\n".join(remove_credits(paragraphs, authors)),
        title=title,
        url=url or own_url,
        default_domain=host,
        published=published or parse_date_or_none(fallback.date),
        section=section,
        byline=byline,
        authors=authors,
        canonical_url=resolve_canonical_url(url, canonical_url),
    )


def _is_related_link(paragraph: Any) -> bool:
    return paragraph.find(".//a") is not None and _RELATED_LINK_PREFIX.match(paragraph.text_content()) is not None


def _extract_short_article(tree: Any) -> list[str] | None:
    """Return a short article's paragraphs, else None. For a short article, trafilatura returns the whole page."""
    if tree.xpath("//script[contains(., 'articleBody') and not(contains(@type, 'ld+json'))]"):
        return None
    tree = copy.deepcopy(tree)
    # ASP.NET wraps the whole page in a form.
    etree.strip_elements(tree, *(tag for tag in NON_CONTENT_TAGS if tag != "form"), with_tail=False)
    for element in tree.xpath("//body//*[@class or @id] | //aside | //footer | //body/header"):
        names = get_element_names(element).split()
        is_boilerplate = element.tag in ("aside", "footer", "header") or any(map(_BOILERPLATE_CLASS.fullmatch, names))
        if is_boilerplate and element.tag not in ("article", "main") and not element.xpath(".//h1 | .//main"):
            remove_element(element)
    paragraphs = extract_paragraphs(tree)
    return paragraphs if sum(map(len, paragraphs)) < _MAX_SHORT_ARTICLE_CHARACTERS else None


def _has_same_words(paragraph: str, title: str) -> bool:
    return len(paragraph) < 2 * len(title) and re.findall(r"\w+", paragraph.lower()) == re.findall(
        r"\w+", title.lower()
    )

"""Parsing HTML, and extracting the visible text of a tree or a fragment."""

import re
from collections.abc import Iterator
from typing import Any

import lxml.html
from lxml import etree

from verity_eq.sources import limits
from verity_eq.sources.errors import RecordError, RecordTooDeepError, RecordTooLargeError
from verity_eq.sources.formats.html_embeds import rewrite_embeds

NON_CONTENT_TAGS = "script style template noscript svg iframe object select button form nav head".split()

_CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufeff\ufffe\uffff]")
_SURROGATE = re.compile("[\ud800-\udfff]")
# HTML's block elements, then those of trafilatura's output tree.
_BLOCK_TAGS = frozenset(
    "p div section article header footer aside main blockquote pre h1 h2 h3 h4 h5 h6 ul ol li dl dt dd table tr td th "
    "caption figure figcaption hr address details summary center "
    "head list item quote row cell".split()
)
_LINE_BREAK_TAGS = frozenset(("br", "lb"))
_TOO_DEEP_XPATH = etree.XPath(f"boolean(.{'/*' * (limits.MAX_NESTING_DEPTH + 1)})")
# Avoids lxml.html's Python callback for the class of every visited element.
_ELEMENT_CLASS_LOOKUP = etree.ElementDefaultClassLookup(element=lxml.html.HtmlElement)
_PARAGRAPH_SEPARATOR, _LINE_SEPARATOR = "\u2029", "\u2028"


def parse_html_tree(markup: str) -> Any:
    data = _SURROGATE.sub("\ufffd", _CONTROL_CHARACTERS.sub("", markup)).encode()
    if len(data) > limits.MAX_RECORD_BYTES:
        raise RecordTooLargeError()
    if data.count(b"<") - data.count(b"</") > limits.MAX_HTML_ELEMENTS:
        raise RecordError("too many HTML elements", f"over {limits.MAX_HTML_ELEMENTS:,}")
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    parser.set_element_class_lookup(_ELEMENT_CLASS_LOOKUP)
    tree = etree.fromstring(data, parser) if data.strip() else None
    if tree is None:
        raise RecordError("no text")
    if _TOO_DEEP_XPATH(tree):
        raise RecordTooDeepError()
    return tree


def extract_fragment_text(markup: str, split_on_blank_lines: bool = False) -> str:
    """Return the visible text of `markup`. `split_on_blank_lines` is for WordPress, which omits paragraph tags."""
    if split_on_blank_lines or not re.search(r"<p[\s>]", markup, re.IGNORECASE):
        markup = re.sub(r"\n[ \t\r]*\n", f" {_PARAGRAPH_SEPARATOR} ", markup)
    return extract_element_text(parse_html_tree(f"<body>{markup}"))


def extract_element_text(element: Any) -> str:
    """Return the visible text of a post's body. Modifies `element`."""
    etree.strip_elements(element, *NON_CONTENT_TAGS, with_tail=False)
    rewrite_embeds(element)
    return "\n\n".join(extract_paragraphs(element))


def render_markdown(text: str) -> str:
    from markdown_it import MarkdownIt

    return str(MarkdownIt("js-default", {"html": True}).render(text))


def extract_paragraphs(tree: Any) -> list[str]:
    text = re.sub(r"[ \t\r\n\xa0]+", " ", "".join(_iter_text_segments(tree)))
    text = re.sub(f"(?: ?{_LINE_SEPARATOR} ?){{2,}}", _PARAGRAPH_SEPARATOR, text)
    paragraphs = (
        re.sub(f" ?{_LINE_SEPARATOR} ?", "\n", paragraph).strip() for paragraph in text.split(_PARAGRAPH_SEPARATOR)
    )
    return [paragraph for paragraph in paragraphs if paragraph]


def get_element_names(element: Any) -> str:
    """Return the lower-cased classes and id of `element`, separated by spaces."""
    return f"{element.get('class', '')} {element.get('id', '')}".lower()


def remove_element(element: Any) -> None:
    if element.tag not in ("html", "body") and element.getparent() is not None:
        element.drop_tree()


def _iter_text_segments(tree: Any) -> Iterator[str]:
    for event, element in etree.iterwalk(tree, events=("start", "end")):
        if element.tag in _BLOCK_TAGS:
            yield _PARAGRAPH_SEPARATOR
        elif element.tag in _LINE_BREAK_TAGS and event == "start":
            yield _LINE_SEPARATOR
        if event == "start":
            yield element.text or ""
        elif element is not tree:
            yield element.tail or ""

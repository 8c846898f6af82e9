"""The byline, section and publication date of a web page."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from itertools import chain, islice
from typing import Any

from lxml import etree

from verity_eq.sources.formats.html_text import extract_paragraphs, get_element_names
from verity_eq.sources.formats.json_ld import LinkedData
from verity_eq.sources.normalize.bylines import find_byline, parse_authors
from verity_eq.sources.normalize.dates import parse_day_or_none

# Each in order of preference.
_AUTHOR_TAGS = (
    "citation_author parsely-author author authors article:author og:article:author byl byline sailthru.author "
    "dc.creator dcterms.creator cxenseparse:author article:author_name article.author"
).split()
_SECTION_TAGS = "article:section og:article:section parsely-section articlesection section article.section".split()
_DATE_TAGS = (
    "article:published_time og:article:published_time og:published_time datepublished parsely-pub-date "
    "citation_publication_date dc.date.issued dcterms.issued pubdate publishdate publish-date article.published"
).split()
_BYLINE_XPATH = etree.XPath("//body//*[@class or @id or @rel or @itemprop or @data-testid]")
_BYLINE_NAME = re.compile(r"by-?line|author|writer|posted-?by|contributor|journalist|reporter")
_FOREIGN_NAME = re.compile(
    r"(?<![a-z])(?:comments?|commentlist|related|recommend\w*|sidebar|trending|popular|promo|teaser|more-stories|"
    r"caption|credit|photo|menu|testimonial)(?![a-z])"
)
_MAX_BYLINE_ELEMENT_CHARACTERS = 250
_MAX_BYLINE_CANDIDATES = 30
_MAX_LINES_AFTER_HEADLINE = 12
_DATE_LABEL_XPATH = etree.XPath(
    "//body//text()[contains(., 'ublished') or contains(., 'UBLISHED') or contains(., 'Posted')]"
    "[not(parent::script or parent::style)]"
)
_DATE_LABEL = re.compile(r"(first |originally )?(?:published|posted)\b", re.IGNORECASE)
_MAX_DATELINE_CHARACTERS = 160


class PageMetadata:
    """Reads from `tree` on each call, so it must be used before the tree is pruned."""

    def __init__(self, tree: Any, linked_data: LinkedData) -> None:
        self.tree, self.linked_data = tree, linked_data
        self.tags: dict[str, list[str]] = defaultdict(list)
        for tag in tree.iter("meta"):
            if content := tag.get("content", "").strip():
                for name in {tag.get(attribute, "").lower() for attribute in ("name", "property", "itemprop")}:
                    self.tags[name].append(content)

    def find_section(self) -> str | None:
        sections = chain(self.linked_data.get_values("articleSection"), *(self.tags[name] for name in _SECTION_TAGS))
        return next(sections, None)

    def find_authors(self, host: str) -> tuple[str | None, tuple[str, ...]]:
        """Return the first byline that names a person, and its names. Without one, return the first byline."""
        site_names = [host, *self.tags["og:site_name"], *self.linked_data.get_values("publisher")]
        first_byline = None
        for bylines in self._iter_bylines():
            bylines = list(dict.fromkeys(text for text in bylines if not text.startswith(("http", "/", "@"))))
            byline = ", ".join(bylines).replace("\n", ", ")
            if authors := parse_authors(bylines, site_names):
                return byline, authors
            first_byline = first_byline or byline
        return first_byline or None, ()

    def find_publication_day(self) -> datetime | None:
        """Return the day that the page marks as that of its publication, rather than of an update."""
        values = chain(
            *(self.tags[name] for name in _DATE_TAGS),
            self.linked_data.get_values("datePublished"),
            (
                element.get("datetime") or element.get("content") or element.text_content()
                for element in self.tree.xpath("//body//*[@itemprop='datePublished' or @pubdate] | //time[@class]")
                if (element.get("pubdate") is not None or "publish" in str(element.values()).lower())
                and not _is_foreign(element)
            ),
        )
        day = next(filter(None, map(parse_day_or_none, values)), None)
        for labelled_day, is_original in self._iter_labelled_days():
            if day is None or (is_original and labelled_day < day):
                return labelled_day
        return day

    def _iter_labelled_days(self) -> Iterator[tuple[datetime, bool]]:
        """Yield the day of each line such as "Published 9 April 2019", and whether it says "first" or "originally"."""
        for text in _DATE_LABEL_XPATH(self.tree)[:_MAX_BYLINE_CANDIDATES]:
            element = text.getparent().getparent() if text.is_tail else text.getparent()
            if element is None or _is_foreign(element):
                continue
            for container in islice(chain([element], element.iterancestors()), 2):
                line = " ".join(" ".join(container.itertext()).split())
                if len(line) > _MAX_DATELINE_CHARACTERS or not (label := _DATE_LABEL.search(line)):
                    break
                if day := parse_day_or_none(line[label.start() :][:100]):
                    yield day, bool(label[1])
                    break

    def _iter_bylines(self) -> Iterator[list[str]]:
        yield self.linked_data.get_values("author")
        yield self.linked_data.get_values("creator")
        yield from (self.tags[name] for name in _AUTHOR_TAGS)
        if self.tags["twitter:label1"] == ["Written by"]:
            yield self.tags["twitter:data1"]
        yield from islice(self._iter_marked_bylines(), _MAX_BYLINE_CANDIDATES)
        lines = self.tree.xpath(
            "(//h1)[1]/following::*[self::p or self::div[not(.//div or .//p)]][normalize-space()]"
            f"[position() <= {_MAX_LINES_AFTER_HEADLINE}]"
        )
        if byline := find_byline(text for line in lines if not _is_foreign(line) for text in extract_paragraphs(line)):
            yield [byline]

    def _iter_marked_bylines(self) -> Iterator[list[str]]:
        """Yield the text of each element that is marked as a byline, with its siblings of the same class."""
        for element in _BYLINE_XPATH(self.tree):
            if not _is_byline(element) or _is_foreign(element):
                continue
            siblings = (
                sibling
                for sibling in islice(element.itersiblings(element.tag), _MAX_BYLINE_CANDIDATES)
                if sibling.get("class") == element.get("class") and _is_byline(sibling)
            )
            if texts := [text for item in (element, *siblings) if (text := _extract_byline_text(item))]:
                yield texts


def _is_byline(element: Any) -> bool:
    names = " ".join(element.get(attribute, "") for attribute in ("class", "id", "rel", "itemprop", "data-testid"))
    return _BYLINE_NAME.search(names.lower()) is not None


def _extract_byline_text(element: Any) -> str | None:
    if len(" ".join(element.text_content().split())) > _MAX_BYLINE_ELEMENT_CHARACTERS:
        return None
    # Adjacent inline elements hold a name and a job title, often without a separator.
    texts = element.xpath(".//text()[not(ancestor::script or ancestor::style or ancestor::svg or ancestor::button)]")
    text = "\n".join(" ".join(text.split()) for text in texts if text.strip())
    text = re.split(r"(?i)\b(?:follow|more (?:from|by)|share)\b", text)[0]  # Links to topics and buttons come next.
    return re.sub(r"(?i)(\bby:?|\band|&|,)\n|\n(?=and\b|&|,)", r"\1 ", text)


def _is_foreign(element: Any) -> bool:
    """Return whether `element` belongs to a comment, a caption or another article's teaser."""
    for ancestor in chain([element], element.iterancestors()):
        if ancestor.tag in ("body", "main") or ancestor.find(".//h1") is not None:
            return False
        if ancestor.tag in ("nav", "figcaption", "blockquote") or _FOREIGN_NAME.search(get_element_names(ancestor)):
            return True
    return False

"""RSS and Atom."""

import io
import re
import time
from collections.abc import Iterator
from datetime import datetime
from typing import Any
from xml.sax import SAXException

import feedparser

from verity_eq.errors import VerityError
from verity_eq.sources import limits
from verity_eq.sources.errors import CorruptFileError, RecordError
from verity_eq.sources.formats.html import parse_html_content
from verity_eq.sources.formats.html_document import extract_page
from verity_eq.sources.formats.html_text import extract_fragment_text
from verity_eq.sources.formats.xml import check_no_entities, repair_markup
from verity_eq.sources.io.files import SourceFile
from verity_eq.sources.normalize.dates import parse_date_or_none
from verity_eq.sources.records import PageResult, RawPage, try_parse

_SUMMARY_ENDING = re.compile(r"(…|\.\.\.)\W*$|\b(read more|continue reading|read the full)\b", re.IGNORECASE)


def iter_feed_pages(file: SourceFile) -> Iterator[PageResult]:
    for position, entry in enumerate(parse_feed_entries(file), 1):
        yield position, try_parse(get_entry_url(entry), _parse_entry, entry)


def parse_feed_entries(file: SourceFile) -> list[Any]:
    try:
        data = file.read(limits.MAX_INDEX_BYTES)
    except RecordError as error:
        raise VerityError(f"{file.name} is a feed of {error.detail}. Split it.") from None
    check_no_entities(data, file.name)
    if b"\0" not in data[:100]:  # The bytes of UTF-16 are not characters.
        data, _ = repair_markup(data)
    # feedparser would interpret bytes or a string as a path or a URL.
    feed = feedparser.parse(io.BytesIO(data), sanitize_html=False, resolve_relative_uris=False)
    parse_error = feed.get("bozo_exception")
    # feedparser tolerates malformed markup, which is common, but a truncated feed must be rejected.
    tail = data[-2000:].replace(b"\0", b"").lower()
    if isinstance(parse_error, SAXException) and not any(
        closing_tag in tail for closing_tag in (b"</rss", b"</feed", b"</rdf")
    ):
        raise CorruptFileError(file.name, parse_error)
    if not feed.get("version"):
        raise VerityError(f"{file.name} is XML, but not a WordPress export, RSS or Atom. Use one of those formats.")
    return list(feed.entries)


def get_entry_url(entry: Any) -> str | None:
    url = entry.get("feedburner_origlink") or entry.get("link") or ""
    return url.strip() if "/" in url and not url.startswith(("tag:", "urn:")) else None


def get_entry_date(entry: Any, *date_fields: str) -> datetime | None:
    parsed = next(
        (entry[key] for date_field in date_fields if (key := f"{date_field}_parsed") in entry and entry[key]), None
    )
    return parse_date_or_none(time.strftime("%Y-%m-%d %H:%M:%S", parsed)) if parsed else None


def _parse_entry(entry: Any) -> RawPage:
    if "thr_in-reply-to" in entry:
        raise RecordError("not a post", "comment")
    if entry.get("app_draft") == "yes":
        return RawPage("", url=get_entry_url(entry), unpublished_status="draft")
    names = [author["name"] for author in entry.get("authors", []) if author.get("name")]
    bodies = [*entry.get("content", []), entry.get("summary_detail")]
    body = max(filter(None, bodies), key=lambda detail: len(detail.value), default=None)
    title = entry.get("title_detail")
    text = "" if body is None else body.value
    if body is not None and "html" in body.type:
        text = extract_page(parse_html_content(text)).body
    return RawPage(
        body=text,
        is_summary=not entry.get("content") or _SUMMARY_ENDING.search(text[-100:]) is not None,
        title=title and (extract_fragment_text(title.value) if "html" in title.type else " ".join(title.value.split())),
        url=get_entry_url(entry),
        published=get_entry_date(entry, "published", "updated"),
        section=next((tag.term for tag in entry.get("tags", []) if tag.term), None),
        byline=extract_fragment_text(", ".join(dict.fromkeys(names)) or entry.get("author", "")),
    )

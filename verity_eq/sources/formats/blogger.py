"""Blogger backups: the older Atom export, and `feed.atom` of Google Takeout."""

import re
from collections.abc import Iterator
from typing import Any

from verity_eq.sources.errors import RecordError
from verity_eq.sources.formats.columns import Cells, get_legacy_texts
from verity_eq.sources.formats.html_text import extract_fragment_text
from verity_eq.sources.formats.xml import get_child_text, iter_xml_records
from verity_eq.sources.io.files import SourceFile
from verity_eq.sources.normalize.dates import is_in_future, parse_date_or_none
from verity_eq.sources.normalize.legacy_keys import attach_legacy_texts
from verity_eq.sources.normalize.urls import build_site_url
from verity_eq.sources.options import SourceOptions
from verity_eq.sources.records import PageResult, RawPage, try_parse

_SIGNATURE = re.compile(rb"schemas\.google\.com/blogger/(?:2018|2008/kind#)|tag:blogger\.com,1999:blog-\d+\.archive")
_TAKEOUT = "{http://schemas.google.com/blogger/2018}"


def is_blogger_export(file: SourceFile) -> bool:
    head = file.read_head(1 << 16).replace(b"\0", b"").partition(b"<content")[0]
    return b"<feed" in head and _SIGNATURE.search(head) is not None


def iter_blogger_pages(file: SourceFile, options: SourceOptions) -> Iterator[PageResult]:
    for position, entry in enumerate(iter_xml_records(file, ["entry"]), 1):
        link, path = entry.find("{*}link[@rel='alternate']"), get_child_text(entry, f"{_TAKEOUT}filename")
        url = link.get("href") if link is not None else build_site_url(path, options.domain) if path else None
        page = try_parse(url, _parse_entry, entry, url)
        if options.needs_legacy_keys:
            cells: Cells = {"title": get_child_text(entry, "{*}title"), "html": get_child_text(entry, "{*}content")}
            page = attach_legacy_texts(page, get_legacy_texts(cells))
        yield position, page


def _parse_entry(entry: Any, url: str | None) -> RawPage:
    terms = [category.get("term", "") for category in entry.iterfind("{*}category")]
    kind = next((term.partition("#")[2] for term in terms if "/kind#" in term), "post")
    kind = "comment" if entry.find("{*}in-reply-to") is not None else kind
    if (kind := get_child_text(entry, f"{_TAKEOUT}type").lower() or kind) != "post":
        raise RecordError("not a post", kind)
    published = parse_date_or_none(get_child_text(entry, "{*}published"))
    status = get_child_text(entry, f"{_TAKEOUT}status").lower() or "live"
    if get_child_text(entry, "{*}control/{*}draft") == "yes":
        status = "draft"
    elif get_child_text(entry, f"{_TAKEOUT}trashed"):
        status = "trashed"
    elif status == "live" and is_in_future(published):
        status = "scheduled"
    if status != "live":
        return RawPage("", url=url, unpublished_status=status)
    return RawPage(
        body=extract_fragment_text(get_child_text(entry, "{*}content")),
        title=extract_fragment_text(get_child_text(entry, "{*}title")),
        url=url,
        published=published,
        section=next((term for term in terms if term and "/kind#" not in term), None),
        byline=", ".join(get_child_text(author, "{*}name") for author in entry.iterfind("{*}author")),
    )

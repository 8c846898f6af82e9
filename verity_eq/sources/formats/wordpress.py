"""WordPress exports (WXR)."""

from collections.abc import Iterator
from typing import Any

from verity_eq.sources.errors import RecordError
from verity_eq.sources.formats.html_text import extract_fragment_text
from verity_eq.sources.formats.shortcodes import extract_post_text
from verity_eq.sources.formats.xml import get_child_text, get_local_name, iter_xml_records
from verity_eq.sources.io.files import SourceFile
from verity_eq.sources.normalize.dates import parse_date_or_none
from verity_eq.sources.records import REVISION_STATUS, PageResult, RawPage, try_parse

_CONTENT_TAG = "{http://purl.org/rss/1.0/modules/content/}encoded"


def iter_wordpress_pages(file: SourceFile) -> Iterator[PageResult]:
    names_by_login: dict[str, str] = {}  # The export lists its authors before its posts.
    position = 0
    for element in iter_xml_records(file, ["item", "author", "wp_author"]):
        if get_local_name(element) == "item":
            position += 1
            url = get_child_text(element, "link") or None
            yield position, try_parse(url, _parse_post, element, url, names_by_login)
        else:
            names_by_login[get_child_text(element, "{*}author_login")] = _get_author_name(element)


def _get_author_name(author: Any) -> str:
    display_name = get_child_text(author, "{*}author_display_name")
    names = [get_child_text(author, f"{{*}}author_{part}_name") for part in ("first", "last")]
    return " ".join(names) if " " not in display_name and all(names) else display_name


def _parse_post(item: Any, url: str | None, names_by_login: dict[str, str]) -> RawPage:
    post_type = get_child_text(item, "{*}post_type")
    if post_type == "revision":
        return RawPage("", url=url, unpublished_status=REVISION_STATUS)
    if post_type != "post":
        raise RecordError("not a post", post_type)
    if (status := get_child_text(item, "{*}status")) != "publish":
        return RawPage("", url=url, unpublished_status=status or "no status")
    if get_child_text(item, "{*}post_password"):
        return RawPage("", url=url, unpublished_status="protected by a password")
    # pubDate is derived from post_date_gmt, so it is a placeholder where that is zero.
    has_zero_date = get_child_text(item, "{*}post_date_gmt").startswith("0000")
    date_tags = ("{*}post_date",) if has_zero_date else ("{*}post_date_gmt", "pubDate", "{*}post_date")
    dates = (parse_date_or_none(get_child_text(item, tag)) for tag in date_tags)
    # The Co-Authors Plus plugin stores a post's authors as categories.
    logins = [term.text for term in item.iterfind("category[@domain='author']") if term.text]
    authors = [names_by_login.get(login) or login for login in logins or [get_child_text(item, "{*}creator")]]
    return RawPage(
        body=extract_post_text(get_child_text(item, _CONTENT_TAG)),
        title=extract_fragment_text(get_child_text(item, "title")),
        url=url,
        published=next(filter(None, dates), None),
        section=extract_fragment_text(get_child_text(item, "category[@domain='category']")) or None,
        byline=extract_fragment_text(", ".join(authors)) or None,
    )

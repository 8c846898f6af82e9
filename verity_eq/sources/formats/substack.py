"""Substack's export: `posts.csv` describes the posts, and `posts/` holds their bodies."""

from collections.abc import Mapping

from verity_eq.sources import limits
from verity_eq.sources.errors import RecordError
from verity_eq.sources.formats.delimited import iter_delimited_rows
from verity_eq.sources.formats.header import RequiredColumns, normalise_column_name
from verity_eq.sources.formats.status import parse_boolean
from verity_eq.sources.io.files import SourceFile
from verity_eq.sources.normalize.dates import is_in_future, parse_date_or_none
from verity_eq.sources.normalize.urls import build_site_url
from verity_eq.sources.options import SourceOptions
from verity_eq.sources.records import RawPage

PostIndex = Mapping[str, dict[str, object]]


def is_substack_index(file: SourceFile) -> bool:
    with file.open_text() as stream:
        head = stream.read(4096).lower()
    header = next((line for line in head.splitlines() if "published" in line), "")
    return "post" in header and not any(name in header for name in ("text", "content", "body", "html"))


def load_post_index(file: SourceFile) -> PostIndex:
    """Return the rows of `posts.csv` by `post_id`, which is also the stem of the post's file."""
    rows = iter_delimited_rows(file, RequiredColumns(["post_id"]))
    posts = (
        {normalise_column_name(column): cell for column, cell in row.items()}
        for _, row in rows
        if isinstance(row, dict)
    )
    return {str(post["postid"]).strip(): post for post in posts}


def parse_substack_post(post_id: str, index: PostIndex, file: SourceFile, options: SourceOptions) -> RawPage:
    from verity_eq.sources.formats.html import decode_html
    from verity_eq.sources.formats.html_text import extract_fragment_text

    if (row := index.get(post_id)) is None:
        return RawPage("", unpublished_status="not listed in posts.csv")
    if row.get("type") == "page":
        raise RecordError("not a post", "page")
    slug = post_id.partition(".")[2]
    url = build_site_url(f"/p/{slug}", options.domain) if slug else None
    published = parse_date_or_none(row.get("postdate"))
    if not parse_boolean(row.get("ispublished")) or is_in_future(published):
        return RawPage("", url=url, unpublished_status="scheduled" if is_in_future(published) else "draft")
    body = extract_fragment_text(decode_html(file.read(limits.MAX_RECORD_BYTES)))
    subtitle = str(row.get("subtitle") or "").strip()
    return RawPage(
        body=f"{subtitle}\n\n{body}" if subtitle and body else body,
        title=str(row.get("title") or "").strip(),
        url=url,
        published=published,
    )

"""Ghost's JSON export."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from html import escape
from typing import Any

from verity_eq.sources.errors import RecordError
from verity_eq.sources.formats.columns import get_legacy_texts
from verity_eq.sources.formats.json import iter_json_values
from verity_eq.sources.io.files import SourceFile
from verity_eq.sources.normalize.dates import parse_date_or_none
from verity_eq.sources.normalize.legacy_keys import attach_legacy_texts
from verity_eq.sources.normalize.urls import build_site_url
from verity_eq.sources.options import SourceOptions
from verity_eq.sources.records import PageResult, RawPage, try_parse

_WRAPPED_EXPORT = re.compile(rb'\W*"db"\s*:\s*\[\s*\{\s*"(?:meta|data)"\s*:\s*\{')
_BARE_EXPORT = re.compile(
    rb'\W*(?:"meta"\s*:\s*\{[^{}]*"exported_on"[^{}]*\}\s*,\s*"data"\s*:\s*\{'
    rb'|"data"\s*:\s*\{\s*"posts"\s*:\s*\[\s*\{.*"(?:mobiledoc|lexical)"\s*:)',
    re.DOTALL,
)
_PUBLISHED_STATUSES = ("published", "sent")  # A post that is "sent" was published by e-mail only.
_MARKUP_SECTION, _LIST_SECTION, _CARD_SECTION = 1, 3, 10  # Mobiledoc's section types.
_INLINE_NODE_TYPES = frozenset(("link", "autolink", "at-link"))
# The properties that hold the text of each kind of card, as HTML.
_CARD_PROPERTIES = {
    "html": ("html",),
    "embed": ("html", "caption"),
    "image": ("caption",),
    "gallery": ("caption",),
    "callout": ("calloutText",),
    "toggle": ("heading", "content"),
    "header": ("header", "subheader"),
}

Names = dict[str, list[str]]


def is_ghost_export(file: SourceFile) -> bool:
    head = _read_head(file)
    return bool(_WRAPPED_EXPORT.match(head) or _BARE_EXPORT.match(head))


def iter_ghost_pages(file: SourceFile, options: SourceOptions) -> Iterator[PageResult]:
    is_wrapped = _WRAPPED_EXPORT.match(_read_head(file))
    data_path = ("db", None, "data") if is_wrapped else ("data",)
    tables: dict[str | None, list[dict[str, Any]]] = defaultdict(list)
    for path, row in iter_json_values(file, (*data_path, None, None)):
        if path[-2] in ("users", "tags", "posts_authors", "posts_tags") and isinstance(row, dict):
            tables[path[-2]].append(row)
    user_names = {str(user.get("id")): str(user.get("name") or "") for user in tables["users"]}
    # A tag that starts with "#" is internal.
    tag_names = {str(tag.get("id")): name for tag in tables["tags"] if (name := str(tag.get("name") or "#"))[0] != "#"}
    authors = _join_names(tables["posts_authors"], "author_id", user_names)
    tags = _join_names(tables["posts_tags"], "tag_id", tag_names)
    for position, (_, post) in enumerate(iter_json_values(file, (*data_path, "posts", None)), 1):
        if not isinstance(post, dict):
            yield position, RecordError("not a JSON object")
            continue
        url = build_site_url(f"/{post['slug']}/", options.domain) if post.get("slug") else None
        post_authors = authors[str(post.get("id"))] or [user_names.get(str(post.get("author_id")), "")]
        page = try_parse(url, _parse_post, post, url, post_authors, tags[str(post.get("id"))])
        if options.needs_legacy_keys:
            body_cell = {"text": post["plaintext"]} if post.get("plaintext") else {"html": post.get("html") or ""}
            page = attach_legacy_texts(page, get_legacy_texts({"title": post.get("title") or "", **body_cell}))
        yield position, page


def _read_head(file: SourceFile) -> bytes:
    """Return the first bytes of `file` without comments or the zero bytes of UTF-16."""
    return re.sub(rb"(?s)//[^\n]*|/\*.*?\*/", b"", file.read_head(4096).replace(b"\0", b""))


def _join_names(links: list[dict[str, Any]], key: str, names_by_id: dict[str, str]) -> Names:
    names_by_post: Names = defaultdict(list)
    for link in sorted(links, key=lambda link: str(link.get("sort_order", 0)).zfill(6)):
        if name := names_by_id.get(str(link.get(key))):
            names_by_post[str(link.get("post_id"))].append(name)
    return names_by_post


def _parse_post(post: dict[str, Any], url: str | None, authors: list[str], tags: list[str]) -> RawPage:
    if post.get("type") == "page" or post.get("page"):
        raise RecordError("not a post", "page")
    if (status := post.get("status", "published")) not in _PUBLISHED_STATUSES:
        return RawPage("", url=url, unpublished_status=str(status))
    return RawPage(
        body=_extract_body(post),
        title=str(post.get("title") or "").strip(),
        url=url,
        published=parse_date_or_none(post.get("published_at")),
        section=tags[0] if tags else None,
        byline=", ".join(authors),
        canonical_url=str(post.get("canonical_url") or "").replace("__GHOST_URL__", ""),
    )


def _extract_body(post: dict[str, Any]) -> str:
    from verity_eq.sources.formats.html_text import extract_fragment_text, render_markdown

    try:
        if post.get("html"):
            markup = str(post["html"])
        elif post.get("lexical"):
            markup = _render_lexical(_decode_document(post["lexical"])["root"])
        elif post.get("mobiledoc"):
            markup = "".join(_render_mobiledoc(_decode_document(post["mobiledoc"])))
        else:
            markup = render_markdown(post["markdown"]) if post.get("markdown") else escape(post.get("plaintext") or "")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise RecordError("not valid JSON", f"in the post's Lexical or Mobiledoc body: {error!r}"[:200]) from None
    return extract_fragment_text(markup)


def _decode_document(document: Any) -> Any:
    return json.loads(document) if isinstance(document, str) else document


def _render_lexical(node: dict[str, Any]) -> str:
    if node.get("type") == "linebreak":
        return "<br>"
    if "children" in node:
        content = "".join(map(_render_lexical, node["children"]))
        return content if node.get("type") in _INLINE_NODE_TYPES else f"<div>{content}</div>"
    if node.get("type") in ("text", "extended-text"):
        return escape(node["text"])
    return _render_card(node.get("type", ""), node)


def _render_mobiledoc(document: dict[str, Any]) -> Iterator[str]:
    for section in document["sections"]:
        if section[0] == _CARD_SECTION:
            yield _render_card(*document["cards"][section[1]])
        elif section[0] in (_MARKUP_SECTION, _LIST_SECTION):
            for markers in section[2] if section[0] == _LIST_SECTION else [section[2]]:
                # A marker of type 0 is text. Ghost's only other kind is a line break.
                yield f"<p>{''.join(escape(marker[3]) if marker[0] == 0 else '<br>' for marker in markers)}</p>"


def _render_card(kind: str, payload: dict[str, Any]) -> str:
    from verity_eq.sources.formats.html_text import render_markdown

    if kind in ("markdown", "card-markdown"):
        return render_markdown(payload.get("markdown") or "")
    return "".join(f"<div>{payload.get(name) or ''}</div>" for name in _CARD_PROPERTIES.get(kind, ()))

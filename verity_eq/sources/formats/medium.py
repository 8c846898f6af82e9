"""A post of Medium's export."""

import re
from pathlib import PurePath

from verity_eq.sources.errors import RecordError
from verity_eq.sources.io.files import SourceFile
from verity_eq.sources.normalize.dates import parse_date_or_none
from verity_eq.sources.records import RawPage

_SIGNATURE = re.compile(rb"<section data-field=.?body.? class=.?e-content")
_MAX_RESPONSE_WORDS = 200


def is_medium_post(file: SourceFile) -> bool:
    return _SIGNATURE.search(file.read_head(1 << 14).replace(b"\0", b"")) is not None


def parse_medium_post(markup: str, name: str) -> RawPage:
    from verity_eq.sources.formats.html_text import extract_element_text, parse_html_tree, remove_element

    tree = parse_html_tree(markup)

    def select_text(path: str) -> str:
        return str(tree.xpath(f"normalize-space({path})")).replace("\xa0", " ")

    published = parse_date_or_none(select_text("//footer//time[contains(@class, 'dt-published')]/@datetime"))
    url = select_text("//footer//a[contains(@class, 'p-canonical')]/@href")
    title = select_text("//h1[contains(@class, 'p-name')]")
    byline = select_text("//footer//a[contains(@class, 'p-author')]")
    has_layout = tree.xpath(
        "boolean(//section[@data-field='body']//*[self::h2 or self::h3 or self::h4 or self::figure])"
    )
    for heading in tree.xpath("//*[contains(@class, 'graf--title')]"):
        remove_element(heading)
    body = "\n\n".join(map(extract_element_text, tree.xpath("//section[@data-field='body']")))
    is_draft = PurePath(name).name.startswith("draft_") or not (published or url)
    # Medium uses the first words of an untitled post as its title. A response is exported as such a post.
    is_untitled = body.startswith(title.rstrip("…")) and not (has_layout and body.startswith(f"{title}\n\n"))
    if is_untitled and not (is_draft or has_layout) and len(body.split()) <= _MAX_RESPONSE_WORDS:
        raise RecordError("not a post", "a response: short, without a title, heading or image", url or None)
    return RawPage(
        body=body if is_untitled else body.removeprefix(f"{title}\n\n"),
        title=None if is_untitled else title,
        url=url or None,
        published=published,
        byline=byline,
        unpublished_status="draft" if is_draft else None,
    )

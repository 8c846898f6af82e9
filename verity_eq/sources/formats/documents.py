"""Single-page files: HTML, Markdown, Word and plain text."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath

from verity_eq.sources import limits
from verity_eq.sources.errors import RecordError, RecordTooLargeError
from verity_eq.sources.formats.columns import parse_metadata
from verity_eq.sources.formats.medium import is_medium_post, parse_medium_post
from verity_eq.sources.io.files import SourceFile, check_decoded
from verity_eq.sources.normalize.dates import is_in_future, parse_date_or_none
from verity_eq.sources.options import SourceOptions
from verity_eq.sources.records import RawPage

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(.*?)^(?:\1|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
# Jekyll's comments, then Hugo's and Jekyll's tags.
_TEMPLATE_TAG = re.compile(
    r"\{%-? *comment *-?%\}(?:(?!\{%-? *(?:end)?comment).)*\{%-? *endcomment *-?%\}"
    r"|\{\{[<%][^{}]*[>%]\}\}|\{%[^{}]*%\}",
    re.DOTALL,
)
_JSON_FRONT_MATTER = re.compile(r'\{\s*"')  # Hugo's.
_HEADLINE = re.compile(r"\s*<h1>(.*?)</h1>", re.DOTALL)
_DATED_FILE_NAME = re.compile(r"\d{4}-\d\d-\d\d(?=[-_])")  # Jekyll's.


def parse_html_file(file: SourceFile, options: SourceOptions) -> RawPage:
    from verity_eq.sources.formats.html import decode_html

    markup = decode_html(file.read(limits.MAX_RECORD_BYTES))
    if _FRONT_MATTER.match(markup.replace("\r\n", "\n")):  # The source of a static site's post.
        return _parse_post_source(file, options, lambda text: text)
    return parse_medium_post(markup, file.name) if is_medium_post(file) else RawPage("", markup=markup)


def parse_word_file(file: SourceFile, options: SourceOptions) -> RawPage:
    from verity_eq.sources.formats.docx import build_word_page, load_paragraphs

    return build_word_page(load_paragraphs(file))


def parse_text_file(file: SourceFile, options: SourceOptions) -> RawPage:
    with file.open_text() as stream:
        text = stream.read(limits.MAX_RECORD_BYTES + 1)
    if len(text) > limits.MAX_RECORD_BYTES:
        raise RecordTooLargeError()
    if text.count("\0") > 0.01 * len(text):
        raise RecordError("not a text file")
    check_decoded(text)
    text = text.strip()  # A trailing newline must not change the page id.
    return RawPage(text)


def parse_markdown_file(file: SourceFile, options: SourceOptions) -> RawPage:
    from verity_eq.sources.formats.html_text import render_markdown

    return _parse_post_source(file, options, render_markdown)


def _parse_post_source(file: SourceFile, options: SourceOptions, render_html: Callable[[str], str]) -> RawPage:
    from verity_eq.sources.formats.html_text import extract_fragment_text

    page = parse_text_file(file, options)
    page.check_length()
    text, fields = page.body, {}
    if (front_matter := _FRONT_MATTER.match(text)) and (
        fields := _parse_front_matter(front_matter[1], front_matter[2])
    ):
        text = text[front_matter.end() :]
    elif _JSON_FRONT_MATTER.match(text):
        with suppress(ValueError, RecursionError):
            fields, end_index = json.JSONDecoder().raw_decode(text)
            text = text[end_index:]
    markup = render_html(_TEMPLATE_TAG.sub("", text))
    page = parse_metadata(fields, file.name, options)
    if (headline := _HEADLINE.match(markup)) and page.title in (None, title := extract_fragment_text(headline[1])):
        page, markup = replace(page, title=title), markup[headline.end() :]
    body = extract_fragment_text(markup)
    file_date = _DATED_FILE_NAME.match(PurePath(file.name).name)
    published = page.published or parse_date_or_none(file_date and file_date[0])
    return replace(
        page,
        body=body,
        published=published,
        unpublished_status=page.unpublished_status or ("scheduled" if is_in_future(published) else None),
    )


def _parse_front_matter(delimiter: str, text: str) -> dict[str, object]:
    import tomllib

    import yaml

    try:
        # BaseLoader keeps every scalar a string, so the title "No" does not become False.
        fields = tomllib.loads(text) if delimiter == "+++" else yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, tomllib.TOMLDecodeError, RecursionError) as error:
        raise RecordError("broken front matter", " ".join(str(error).split())[:200]) from None
    return fields if isinstance(fields, dict) else {}


DOCUMENT_PARSERS: dict[str, Callable[[SourceFile, SourceOptions], RawPage]] = {
    ".html": parse_html_file,
    ".htm": parse_html_file,
    ".xhtml": parse_html_file,
    ".md": parse_markdown_file,
    ".markdown": parse_markdown_file,
    ".docx": parse_word_file,
    ".docm": parse_word_file,
    ".txt": parse_text_file,
    ".text": parse_text_file,
}

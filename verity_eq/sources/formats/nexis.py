"""Nexis downloads: plain text with "1 of 3 DOCUMENTS" separators, and Word or text files with "End of Document"."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from verity_eq.sources import limits
from verity_eq.sources.errors import RecordError, RecordTooLargeError
from verity_eq.sources.io.files import SourceFile, check_decoded, iter_lines
from verity_eq.sources.normalize.dates import parse_date_or_none
from verity_eq.sources.records import PageResult, RawPage, try_parse

_START = re.compile(r"^\s*(?:FOCUS - )?(?:\d+ of \d+ DOCUMENTS?|Document \d+ of \d+)[ \t]*$", re.MULTILINE)
_END = "End of Document"
_DOWNLOAD = re.compile(r"^(?:LENGTH: +\d+ words|LOAD-DATE:|Length:\s+\d+ words|Load-Date:)", re.MULTILINE)
_HEADER_FIELD = re.compile(
    r"(BYLINE|SECTION|LENGTH|DATELINE|HIGHLIGHT|SOURCE|SERIES|GUESTS|ANCHORS?):\s*(.*)", re.I | re.S
)
_TRAILER_FIELD = re.compile(
    r"(?:LOAD-DATE|Load-Date|LANGUAGE|GRAPHIC|URL|PUBLICATION-TYPE|DOCUMENT-TYPE|CORRECTION(?:-DATE)?|JOURNAL-CODE|"
    r"SUBJECT|NOTES):|(?:Graphic|Classification)$"
)
_COPYRIGHT = re.compile(r"Copyright:? (?:\(c\) |© )?\d{4}|All Rights Reserved")
_DATE = re.compile(r"(?:[A-Z][a-z]+\.? \d{1,2},?|\d{1,2} [A-Z][a-z]+|[A-Z][a-z]+,?) \d{4}\b")
_COVER_END = re.compile(r"(?:Client/Matter|Search Terms|Search Type|Narrowed by|Job Number)\b")
_EDITION = re.compile(r".{0,40}\bEdition\b.{0,30}", re.IGNORECASE)
_CENTRED_INDENT = "    "


def is_nexis_text(file: SourceFile) -> bool:
    with file.open_text() as stream:
        head = stream.read(limits.MB)
    return bool(_DOWNLOAD.search(head) and (_START.search(head) or re.search(rf"^\s*{_END}\s*$", head, re.MULTILINE)))


def is_nexis_document(paragraphs: list[str]) -> bool:
    return _END in paragraphs and "Body" in paragraphs and any(map(_DOWNLOAD.match, paragraphs))


def iter_nexis_text_pages(file: SourceFile) -> Iterator[PageResult]:
    with file.open_text() as stream:
        has_start_markers = _START.search(stream.read(limits.MB)) is not None
    with file.open_text() as stream:
        lines = (line or "" for line in iter_lines(stream))
        if not has_start_markers:
            yield from iter_nexis_document_pages(line.strip() for line in lines if line.strip())
            return
        for position, article in enumerate(_split_articles(lines), 1):
            yield position, try_parse(None, _parse_text_article, article)


def iter_nexis_document_pages(paragraphs: Iterable[str]) -> Iterator[PageResult]:
    articles = (list(group) for is_end, group in groupby(paragraphs, lambda text: text == _END) if not is_end)
    for position, article in enumerate(articles, 1):
        yield position, try_parse(None, _parse_document_article, article)


def _split_articles(lines: Iterator[str]) -> Iterator[list[str] | None]:
    """Yield the lines after each separator, or None if they are too long. The cover sheet is dropped."""
    has_started = False
    for is_separator, group in groupby(lines, lambda line: _START.match(line) is not None):
        if has_started and not is_separator:
            article, size = [], 0
            for line in group:
                if (size := size + len(line)) <= limits.MAX_RECORD_BYTES:
                    article.append(line)
            yield article if size <= limits.MAX_RECORD_BYTES else None
        has_started = has_started or is_separator


def _parse_text_article(lines: list[str] | None) -> RawPage:
    if lines is None:
        raise RecordTooLargeError()
    blocks = [list(group) for is_blank, group in groupby(lines, lambda line: not line.strip()) if not is_blank]
    paragraphs = [" ".join("".join(block).split()) for block in blocks]  # Lines are wrapped at 80 columns.
    date_index = next((index for index, text in enumerate(paragraphs[:6]) if _DATE.match(text)), -1)
    start = date_index + 1
    while start < len(paragraphs) and (
        _COPYRIGHT.match(paragraphs[start])
        or (blocks[start][0].startswith(_CENTRED_INDENT) and (date_index < 0 or _EDITION.fullmatch(paragraphs[start])))
    ):
        start += 1
    masthead, rest = paragraphs[:start], paragraphs[start:]
    fields_start = next((index for index, text in enumerate(rest[:4]) if _is_header_field(text)), min(1, len(rest)))
    body_start = next(
        (index for index in range(fields_start, len(rest)) if not _is_header_field(rest[index])), len(rest)
    )
    return _build_page(masthead, rest[:fields_start], rest[fields_start:body_start], rest[body_start:])


def _is_header_field(text: str) -> bool:
    field = _HEADER_FIELD.match(text)
    return field is not None and field[1].isupper()


def _parse_document_article(paragraphs: list[str]) -> RawPage:
    if "Body" not in paragraphs:
        raise RecordError("no text")
    body_index = paragraphs.index("Body")
    header = paragraphs[:body_index]
    cover_end = max((index for index, text in enumerate(header) if _COVER_END.match(text)), default=-1)
    fields_start = next(
        (i for i, text in enumerate(header) if i > cover_end and (_COPYRIGHT.match(text) or _DOWNLOAD.match(text))),
        body_index,
    )
    # The headline, the publication and the date follow the cover sheet.
    date_index = max((index for index in range(fields_start) if _DATE.match(header[index])), default=2)
    headline, masthead = header[max(0, date_index - 2) : date_index - 1], header[date_index - 1 : date_index + 1]
    return _build_page(masthead, headline, header[date_index + 1 :], paragraphs[body_index + 1 :])


def _build_page(masthead: list[str], headline: list[str], header: list[str], rest: list[str]) -> RawPage:
    fields = {field[1].upper(): field[2].strip() for field in map(_HEADER_FIELD.match, header) if field}
    body_end = next((index for index, text in enumerate(rest) if _TRAILER_FIELD.match(text)), len(rest))
    body = "\n\n".join(text for text in rest[:body_end] if not _COPYRIGHT.match(text))
    check_decoded(" ".join([*headline, body]))
    date = next(filter(None, map(_DATE.match, masthead)), None)
    published = parse_date_or_none(date and date[0])
    return RawPage(
        body=body,
        title=" ".join(headline),
        url=next((text[4:].replace(" ", "") for text in rest[body_end:] if re.match(r"URL: http\S+/\S", text)), None),
        default_domain=next((text for text in masthead if not (_DATE.match(text) or _COPYRIGHT.match(text))), None),
        published=published,
        section=re.sub(r"(?:^|[;,] *)Pg\..*", "", fields.get("SECTION", "")),
        byline=fields.get("BYLINE"),
        warnings=() if published else ("unreadable date",),
    )

"""Loading a source with the parser for its format."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath, PurePosixPath

from verity_eq.batching import MapFunction
from verity_eq.errors import VerityError
from verity_eq.sources.errors import RecordError
from verity_eq.sources.extraction import PendingRecord, Record, resolve_records
from verity_eq.sources.formats.columns import get_body_columns, iter_row_pages
from verity_eq.sources.formats.delimited import has_tsv_header
from verity_eq.sources.formats.documents import DOCUMENT_PARSERS, parse_text_file
from verity_eq.sources.formats.export_layouts import DocumentParser, ExportLayout
from verity_eq.sources.formats.ghost import is_ghost_export, iter_ghost_pages
from verity_eq.sources.formats.html_document import extract_page
from verity_eq.sources.formats.medium import is_medium_post
from verity_eq.sources.formats.nexis import (
    is_nexis_document,
    is_nexis_text,
    iter_nexis_document_pages,
    iter_nexis_text_pages,
)
from verity_eq.sources.formats.tables import TABLE_PARSERS
from verity_eq.sources.io.directories import open_archive_members, walk_directory
from verity_eq.sources.io.files import SourceFile
from verity_eq.sources.normalize.credentials import remove_credentials
from verity_eq.sources.normalize.legacy_keys import attach_legacy_texts, get_path_text
from verity_eq.sources.normalize.pages import build_page_text, build_record
from verity_eq.sources.options import SourceOptions
from verity_eq.sources.records import PageResult, RawPage, try_parse

_XML_SUFFIXES = (".xml", ".wxr", ".rss", ".atom", ".rdf")
_WARC_SUFFIXES = (".warc", ".wet")
_WORD_SUFFIXES = (".docx", ".docm")
_STATUS_BY_DIRECTORY = {"_drafts": "draft", "_trash": "deleted"}
_KNOWN_SUFFIXES = frozenset((*TABLE_PARSERS, *DOCUMENT_PARSERS, *_XML_SUFFIXES, *_WARC_SUFFIXES, ".zip"))

Records = Iterator[Record | PendingRecord]


class UnknownFormatError(VerityError):
    pass


def load_source(source: str, options: SourceOptions, map_batches: MapFunction = map) -> Iterator[Record]:
    """Yield a `PageRecord` or a `SkippedRecord` for each record of a file, directory or site.

    `map_batches` runs the extraction of HTML documents. Raises `VerityError` if the source as a whole is unusable.
    """
    if options.encoding:
        try:
            "a".encode(options.encoding)
        except LookupError:
            raise VerityError(f"Unknown text encoding {options.encoding!r}. Use one such as utf-8 or cp1252.") from None
    if is_site_address(source):
        from verity_eq.sources.crawler.crawl import crawl_site

        return crawl_site(source, options)
    if (redacted_source := remove_credentials(source)) != source and not Path(source).exists():
        raise VerityError(f"{redacted_source} does not exist. Check the path; a site's address starts with https://.")
    if Path(source).is_dir():
        records = _load_directory(Path(source), options)
    else:
        records = _load_file(SourceFile.from_path(Path(source), options.encoding), options)
    return resolve_records(records, options, map_batches)


def is_site_address(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def has_known_suffix(path: Path) -> bool:
    """Return whether the suffix of `path` identifies a supported format. DuckDB files have no fixed suffix."""
    return SourceFile(str(path), 0, lambda: path.open("rb")).suffix in _KNOWN_SUFFIXES


def load_draft_text(path: Path) -> str:
    """Return the text of one Word, HTML, Markdown or plain text file, as `pages.text` would store it."""
    return parse_draft_text(SourceFile.from_path(path))


def parse_draft_text(file: SourceFile) -> str:
    if file.suffix not in DOCUMENT_PARSERS and (file.suffix in _KNOWN_SUFFIXES or file.read_head(2) == b"PK"):
        raise VerityError(f"{file.name} is not a single draft. Save the draft as Word, plain text, Markdown or HTML.")
    try:
        return build_page_text(extract_page(DOCUMENT_PARSERS.get(file.suffix, parse_text_file)(file, SourceOptions())))
    except RecordError as error:
        raise VerityError(
            f"{file.name} cannot be parsed ({error}). Give a Word, text, Markdown or HTML draft."
        ) from None


def _build_records(name: str, results: Iterable[PageResult], options: SourceOptions) -> Records:
    for position, page in results:
        if isinstance(page, RawPage) and page.markup is not None:
            yield PendingRecord(name, position, page)
        else:
            yield build_record(name, position, page, options)


def _load_directory(directory: Path, options: SourceOptions) -> Records:
    items = list(walk_directory(directory))
    paths = [item for item in items if isinstance(item, Path)]
    if (post_index := directory.absolute().parent / "posts.csv").is_file():  # `directory` may be Substack's `posts/`.
        paths.append(post_index)
    layout = ExportLayout({_get_layout_path(path): partial(SourceFile.from_path, path) for path in paths})
    for item in items:
        if isinstance(item, OSError):
            yield build_record(str(item.filename), 1, RecordError("unreadable folder", item.strerror), options)
        else:
            yield from _load_member(item, options, layout.find_parser(_get_layout_path(item)))


def _load_archive(file: SourceFile, options: SourceOptions) -> Records:
    with open_archive_members(file) as members:
        files: dict[PurePosixPath, Callable[[], SourceFile]] = {
            PurePosixPath(member.name): partial(replace, member) for member in members
        }
        layout = ExportLayout(files)
        for member in members:
            yield from _load_member(member, options, layout.find_parser(PurePosixPath(member.name)))


def _get_layout_path(path: Path) -> PurePosixPath:
    return PurePosixPath(path.absolute().as_posix())


def _load_member(item: Path | SourceFile, options: SourceOptions, parser: DocumentParser | None) -> Records:
    """Load one file of a directory or archive. An unusable file yields a `SkippedRecord` instead of raising."""
    name, position = str(item) if isinstance(item, Path) else item.name, 0
    try:
        file = SourceFile.from_path(item, options.encoding) if isinstance(item, Path) else item
        if isinstance(item, SourceFile) and file.suffix == ".zip":
            raise VerityError(f"{name} is a nested archive. Extract the outer archive first.")
        for record in _load_file(file, options, parser):
            position = record.position
            yield record
    except VerityError as error:
        reason = "unknown file format" if isinstance(error, UnknownFormatError) else "unreadable file"
        yield build_record(name, position + 1, RecordError(reason, str(error)), options)


def _load_file(file: SourceFile, options: SourceOptions, parser: DocumentParser | None = None) -> Records:
    if file.suffix == ".zip":
        return _load_archive(file, options)
    if parser is None:
        return _build_records(file.name, _iter_file_pages(file, options), options)
    page = attach_legacy_texts(try_parse(None, parser, file, options), [get_path_text(file.name)])
    return _build_records(file.name, [(1, page)], options)


def _iter_nexis_pages(file: SourceFile, options: SourceOptions) -> Iterator[PageResult]:
    """Release 0.1.0 stored the whole download as one page, which the first article replaces."""
    for position, page in iter_nexis_text_pages(file):
        if options.needs_legacy_keys and position == 1:
            download = try_parse(None, parse_text_file, file, options)
            yield position, attach_legacy_texts(page, [download.body] if isinstance(download, RawPage) else [])
        else:
            yield position, page


def _identify_document(file: SourceFile, page: RawPage | RecordError) -> list[PageResult]:
    """Add what the path of a single-document file says about its page."""
    if isinstance(page, RawPage):
        statuses = filter(None, map(_STATUS_BY_DIRECTORY.get, PurePath(file.name).parent.parts))
        status = page.unpublished_status or next(statuses, None)
        page = replace(page, document_key=str(Path(file.name).resolve()), unpublished_status=status)
    return [(1, page)]


def _iter_word_pages(file: SourceFile) -> Iterable[PageResult]:
    from verity_eq.sources.formats.docx import build_word_page, load_paragraphs

    paragraphs = load_paragraphs(file)
    if is_nexis_document(texts := [paragraph.text for paragraph in paragraphs]):
        return iter_nexis_document_pages(texts)
    return _identify_document(file, build_word_page(paragraphs))


def _iter_file_pages(file: SourceFile, options: SourceOptions) -> Iterable[PageResult]:
    suffix = file.suffix
    file.check_compression()
    if not file.read_head(1):
        return [(1, RecordError("empty file"))]
    if suffix == ".txt" and has_tsv_header(file, get_body_columns(options)):  # Excel saves TSV under this suffix.
        suffix = ".tsv"
    if suffix == ".txt" and is_nexis_text(file):
        return _iter_nexis_pages(file, options)
    if suffix == ".json" and is_ghost_export(file):
        return iter_ghost_pages(file, options)
    if suffix in _WORD_SUFFIXES:
        return _iter_word_pages(file)
    if suffix in TABLE_PARSERS:
        return iter_row_pages(partial(TABLE_PARSERS[suffix], file), file.name, options)
    if suffix in DOCUMENT_PARSERS:
        page = try_parse(None, DOCUMENT_PARSERS[suffix], file, options)
        if options.needs_legacy_keys and is_medium_post(file):
            page = attach_legacy_texts(page, [get_path_text(file.name)])
        return _identify_document(file, page)
    if suffix in _XML_SUFFIXES:
        return _iter_xml_pages(file, options)
    if suffix in _WARC_SUFFIXES:
        from verity_eq.sources.formats.warc import iter_warc_pages

        return iter_warc_pages(file)
    if file.read_head(12).endswith(b"DUCK"):
        from verity_eq.sources.formats.duckdb_query import iter_query_rows

        return iter_row_pages(partial(iter_query_rows, file, options.query), file.name, options)
    raise UnknownFormatError(
        f"{file.name} has an unknown format. Save it as .jsonl, .json, .csv, .tsv, .xlsx, .parquet, .html, .md, .txt, "
        ".docx, .xml (WordPress, Blogger, RSS, Atom) or .warc, or give a DuckDB file."
    )


def _iter_xml_pages(file: SourceFile, options: SourceOptions) -> Iterator[PageResult]:
    if b"wordpress.org/export/" in file.read_head(1 << 16).replace(b"\0", b"").partition(b"<item")[0]:
        from verity_eq.sources.formats.wordpress import iter_wordpress_pages

        return iter_wordpress_pages(file)
    from verity_eq.sources.formats.blogger import is_blogger_export, iter_blogger_pages

    if is_blogger_export(file):
        return iter_blogger_pages(file, options)
    from verity_eq.sources.formats.feeds import iter_feed_pages

    return iter_feed_pages(file)

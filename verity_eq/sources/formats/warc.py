"""Web archives: WARC, and Common Crawl's WET."""

from collections.abc import Iterator
from typing import Any

from warcio.archiveiterator import ArchiveIterator
from warcio.bufferedreaders import BufferedReader
from warcio.exceptions import ArchiveLoadFailed

from verity_eq.sources import limits
from verity_eq.sources.errors import CorruptFileError, RecordError, RecordTooLargeError
from verity_eq.sources.formats.html import HTML_MEDIA_TYPES, decode_html
from verity_eq.sources.io.files import SourceFile
from verity_eq.sources.records import PageResult, RawPage, try_parse

_CAPTURE_TYPES = ("response", "resource", "conversion", "revisit")  # The other records describe the crawl.


def iter_warc_pages(file: SourceFile) -> Iterator[PageResult]:
    if not file.read_head(100).lstrip().startswith(b"WARC/"):  # warcio would parse any text as the older ARC format.
        raise CorruptFileError(file.name, "no WARC header")
    with file.open() as stream:
        try:
            for position, record in enumerate(ArchiveIterator(stream), 1):
                if record.rec_type in _CAPTURE_TYPES:
                    url = record.rec_headers.get_header("WARC-Target-URI")
                    yield position, try_parse(url, _parse_capture, record, url)
        except (ArchiveLoadFailed, AttributeError) as error:  # AttributeError: a capture without a target URI.
            raise CorruptFileError(file.name, error) from None


def _parse_capture(record: Any, url: str | None) -> RawPage:
    if record.rec_type == "revisit":
        raise RecordError("repeat of an earlier capture")
    if record.rec_type == "conversion":
        title, _, body = _read_payload(record).decode(errors="replace").partition("\n")
        return RawPage(body, title, url) if body.strip() else RawPage(title, None, url)
    headers = record.http_headers or record.rec_headers
    if record.http_headers and (status := headers.get_statuscode()) != "200":
        raise RecordError(f"HTTP status {status[:3]}")
    content_type = headers.get_header("Content-Type", "")
    if not content_type.lower().startswith(HTML_MEDIA_TYPES):
        raise RecordError("not an HTML page", content_type)
    content_encoding = headers.get_header("Content-Encoding", "identity").lower()
    if content_encoding not in ("", "identity", "none", *BufferedReader.get_supported_decompressors()):
        raise RecordError("unsupported content encoding", content_encoding)
    return RawPage("", url=url, markup=decode_html(_read_payload(record), content_type))


def _read_payload(record: Any) -> bytes:
    content: bytes = record.content_stream().read(limits.MAX_RECORD_BYTES + 1)
    if len(content) > limits.MAX_RECORD_BYTES:
        raise RecordTooLargeError()
    record.raw_stream.read(limits.MB)
    if record.rec_headers.get_header("WARC-Truncated") or getattr(record.raw_stream, "limit", 0):
        raise RecordError("capture cut short")
    return content

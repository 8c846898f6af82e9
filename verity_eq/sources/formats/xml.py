"""XML as a stream of records. No entity is expanded and no DTD is loaded."""

import codecs
import re
from collections.abc import Collection, Iterator
from html.entities import html5
from typing import Any

from lxml import etree

from verity_eq.errors import VerityError
from verity_eq.sources import limits
from verity_eq.sources.errors import CorruptFileError, FileTooDeepError, RecordTooLargeError
from verity_eq.sources.io.files import SourceFile

_CHUNK_BYTES = 1 << 16
_CONTROL_BYTES = bytes(set(range(32)) - set(b"\t\n\r"))
_ROOT_TAG = re.compile(rb"<(?:rss|feed|rdf:RDF|urlset|sitemapindex)[\s>]")
_CDATA_BOUNDARY = re.compile(rb"(<!\[CDATA\[|\]\]>)")
_REFERENCE = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos);)(?:#(\d{1,10});|#[xX]([0-9a-fA-F]{1,8});|(\w{1,32};))?")
_NONCHARACTER = re.compile(rb"\xef\xbf[\xbe\xbf]")
_BEFORE_DECLARATION = re.compile(rb"\A(?:\xef\xbb\xbf|\s)+(?=<\?xml)")


def check_no_entities(data: bytes, name: str) -> None:
    data = data.replace(b"\0", b"")
    prolog = _ROOT_TAG.split(data, maxsplit=1)[0]
    if b"<!ENTITY" in (data if b"<!DOCTYPE" in prolog else prolog):
        raise _build_entity_error(name)


def iter_xml_records(file: SourceFile, names: Collection[str]) -> Iterator[Any]:
    """Yield the outermost elements whose local name is in `names`. Each is cleared when iteration resumes."""
    depth, record_depth, record_bytes = 0, None, 0
    parser = etree.XMLPullParser(
        ("start", "end"), resolve_entities=False, load_dtd=False, no_network=True, huge_tree=True, remove_comments=True
    )
    try:
        for chunk in _iter_chunks(file):
            record_bytes += len(chunk)
            if record_bytes > limits.MAX_RECORD_BYTES + _CHUNK_BYTES:
                raise VerityError(f"{file.name} contains an item of {RecordTooLargeError().detail}. Remove it.")
            parser.feed(chunk)
            for event, element in parser.read_events():
                if event == "start":
                    depth += 1
                    _check_element(element, depth, file.name)
                    if record_depth is None and get_local_name(element) in names:
                        record_depth = depth
                    continue
                if depth == record_depth:
                    yield element
                    record_depth = None
                if record_depth is None:
                    record_bytes = 0
                    _release_element(element)
                depth -= 1
        parser.close()
    except etree.XMLSyntaxError as error:
        raise (FileTooDeepError(file.name) if "depth" in error.msg else CorruptFileError(file.name, error)) from None


def get_local_name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def get_child_text(element: Any, path: str) -> str:
    child = element.find(path)
    return "" if child is None else "".join(child.itertext()).strip()


def _iter_chunks(file: SourceFile) -> Iterator[bytes]:
    """Yield chunks without the leading blank lines, characters and references that WordPress emits and XML forbids."""
    with file.open() as stream:
        chunk = _BEFORE_DECLARATION.sub(b"", stream.read(_CHUNK_BYTES))
        check_no_entities(chunk, file.name)
        is_utf16 = chunk.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        in_cdata = False
        while chunk:
            next_chunk = stream.read(_CHUNK_BYTES)
            if is_utf16:
                yield chunk
            else:
                # No reference or CDATA marker spans a ">" or a space.
                end = (next_chunk and max(chunk.rfind(b">"), chunk.rfind(b" ")) + 1) or len(chunk)
                chunk, next_chunk = chunk[:end], chunk[end:] + next_chunk
                chunk, in_cdata = repair_markup(chunk, in_cdata)
                yield chunk
            chunk = next_chunk


def repair_markup(data: bytes, in_cdata: bool = False) -> tuple[bytes, bool]:
    """Return `data` with valid characters and references only, and whether it ends inside a CDATA section."""
    parts = _CDATA_BOUNDARY.split(_NONCHARACTER.sub(b"", data.translate(None, _CONTROL_BYTES)))
    for index, part in enumerate(parts):
        if index % 2:
            in_cdata = part != b"]]>"
        elif not in_cdata:
            parts[index] = _REFERENCE.sub(_repair_reference, part)
    return b"".join(parts), in_cdata


def _repair_reference(reference: re.Match[bytes]) -> bytes:
    """Drop a reference to a forbidden character, convert an HTML entity, and escape any other ampersand."""
    if reference[1] or reference[2]:
        code = int(reference[1]) if reference[1] else int(reference[2], 16)
        is_valid = code in (9, 10, 13) or 0x20 <= code < 0xD800 or 0xE000 <= code < 0xFFFE or 0xFFFF < code <= 0x10FFFF
        return b"&#%d;" % code if is_valid else b" " * (code in (11, 12))
    if characters := html5.get((reference[3] or b"").decode()):
        return b"".join(b"&#%d;" % ord(character) for character in characters)
    return b"&amp;" + (reference[3] or b"")


def _check_element(element: Any, depth: int, name: str) -> None:
    if depth == 1 and (dtd := element.getroottree().docinfo.internalDTD) is not None and dtd.entities():
        raise _build_entity_error(name)
    if depth > limits.MAX_NESTING_DEPTH:
        raise FileTooDeepError(name)


def _build_entity_error(name: str) -> VerityError:
    return VerityError(f"{name} declares XML entities, which are never expanded. Export it without them.")


def _release_element(element: Any) -> None:
    element.clear()
    while element.getparent() is not None and element.getprevious() is not None:
        del element.getparent()[0]

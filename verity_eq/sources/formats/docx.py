"""Word files: the main text with tracked changes accepted, without comments, headers, footers or hidden text."""

import re
import zipfile
from collections.abc import Iterator
from typing import Any, NamedTuple

from verity_eq.sources.errors import CorruptFileError
from verity_eq.sources.formats.office import OfficePackage, get_attribute
from verity_eq.sources.formats.xml import get_local_name
from verity_eq.sources.io.files import SourceFile, check_zip_archive
from verity_eq.sources.normalize.bylines import find_byline
from verity_eq.sources.records import RawPage

# `Fallback` repeats a text box for older versions of Word. `rt` is a phonetic guide.
_SKIPPED_ELEMENTS = frozenset(("del", "moveFrom", "pPr", "rPr", "Fallback", "rt"))
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_TITLE_STYLE = re.compile(r"title|heading ?1|headline")
_CONTENTS_STYLE = re.compile(r"toc ?(?:\d|heading)")
_MAX_OPENING_PARAGRAPHS = 4


class Paragraph(NamedTuple):
    text: str
    style: str  # The lower-cased English name, such as "heading 1".


def load_paragraphs(file: SourceFile) -> list[Paragraph]:
    with file.open_seekable() as stream, zipfile.ZipFile(stream) as archive:
        check_zip_archive(archive, file)
        package = OfficePackage(archive, file.name)
        targets = {
            link.get("Type", ""): link.get("Target", "")
            for link in package.iter_elements("_rels/.rels", "Relationship")
        }
        main_part = next((target for kind, target in targets.items() if kind.endswith("/officeDocument")), "")
        if (main_part := main_part.lstrip("/") or "word/document.xml") not in archive.namelist():
            raise CorruptFileError(file.name, f"no {main_part}")
        style_names = {
            get_attribute(style, "styleId"): get_attribute(style.find("{*}name"), "val")
            for style in package.iter_elements("word/styles.xml", "style")
        }
        return list(_iter_paragraphs(package.iter_elements(main_part, "p"), style_names))


def build_word_page(paragraphs: list[Paragraph]) -> RawPage:
    opening = paragraphs[:_MAX_OPENING_PARAGRAPHS]
    title = next((paragraph for paragraph in opening if paragraph.style == "title"), None)
    if title is None and opening and _TITLE_STYLE.fullmatch(opening[0].style):
        title = opening[0]
    return RawPage(
        body="\n\n".join(paragraph.text for paragraph in paragraphs if paragraph is not title),
        title=title and title.text,
        byline=find_byline(paragraph.text for paragraph in opening),
    )


def _iter_paragraphs(elements: Iterator[Any], style_names: dict[str, str]) -> Iterator[Paragraph]:
    pending_text = ""
    for element in elements:
        text_boxes: list[Any] = []
        pending_text += "".join(_iter_text(element, text_boxes))
        # Deleting or moving a paragraph mark joins the paragraph to the next one.
        if any(element.find(f"{{*}}pPr/{{*}}rPr/{{*}}{change}") is not None for change in ("del", "moveFrom")):
            continue
        style_id = get_attribute(element.find("{*}pPr/{*}pStyle"), "val")
        style = (style_names.get(style_id) or style_id).lower()
        text, pending_text = pending_text.replace("\xa0", " ").strip(), ""
        if text and not _CONTENTS_STYLE.fullmatch(style):
            yield Paragraph(text, style)
        yield from _iter_paragraphs(iter(text_boxes), style_names)
    if pending_text.strip():
        yield Paragraph(pending_text.strip(), "")


def _iter_text(element: Any, nested_paragraphs: list[Any]) -> Iterator[str]:
    for child in element:
        name = get_local_name(child)
        if name == "t":
            yield child.text or ""
        elif name == "p":
            nested_paragraphs.append(child)
        elif name in _CHARACTERS:
            yield _CHARACTERS[name]
        elif name not in _SKIPPED_ELEMENTS and not _is_hidden(child):
            yield from _iter_text(child, nested_paragraphs)


def _is_hidden(run: Any) -> bool:
    vanish = run.find("{*}rPr/{*}vanish")
    return vanish is not None and get_attribute(vanish, "val") not in ("0", "false", "off")

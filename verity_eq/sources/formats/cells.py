"""Conversion of a table's cells to text, labels and lists of names."""

import html
import math
import re
from html.entities import html5

from verity_eq.sources.errors import RecordError

# The keys under which WordPress, Drupal, Blogger and MongoDB wrap a value.
VALUE_KEYS = ("rendered", "processed", "value", "$t", "$date")

_NULL_PLACEHOLDERS = frozenset(("", "null", "NULL", "None", "nan", "NaN", "N/A", "#N/A", "n/a", "NA", "\\N", "-"))
_NAME_KEYS = ("name", "display_name", "displayName", "full_name", "fullName", "title", "webTitle", "label", "original")
_BLOCK_TEXT_KEYS = ("text", "content", "html", "body")
_MARKUP = re.compile(
    r"</(?:p|div|a|em|strong|b|i|u|s|span|font|sup|sub|small|mark|cite|q|code|abbr|h[1-6]|li|td|blockquote|figure"
    r"|script|iframe|body|html)>|<(?:br|hr) ?/?>|<p>(?! (?-i:[a-z]))|<(?:p|img|br) [\w-]+=",
    re.IGNORECASE,
)
_BLOCK_TAG = re.compile(r"<(?:p|div|br|li|tr|h[1-6]|blockquote|figure|script|style|html|body)[\s/>]", re.IGNORECASE)
_STRUCTURE_END_TAG = re.compile(r"</(?:p|div|li|td|h[1-6]|blockquote|figure|script|style|body|html)>", re.IGNORECASE)
_TAG_NAMES = (
    "a abbr acronym address article aside audio b bdi bdo big blockquote body br button caption center cite code "
    "dd del dfn div dl dt em embed figcaption figure font footer h[1-6] head header hr html i iframe img input ins "
    "kbd li link mark meta nobr noscript object ol p param picture pre q s samp script section small source "
    "span strike strong style sub sup table tbody td th thead time tr tt u ul var video wbr [a-z]+[:-][a-z-]+"
)
# A tag has a known name, and either no attribute or one with a value.
_STRAY_BRACKET = re.compile(
    rf"<(?!!|\?xml|/?(?:{_TAG_NAMES.replace(' ', '|')})(?:\s*/?|\s[^<>]*=[^<>]*)>)", re.IGNORECASE
)
_ESCAPED_HTML = re.compile(r"\s*&lt;(p|div|h[1-6]|figure)(?:&gt;|\s).*&lt;/\1&gt;", re.IGNORECASE | re.DOTALL)
_TAG_OR_LINE_END = re.compile(r"(<\w[^<>]*>)|\r?\n")
_ENTITY = re.compile(r"&(?:amp;)?(#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z]\w{1,31};)")
_QUOTED_LIST = re.compile(r"""\[\s*(?:(?:"[^"]*"|'[^']*'),?\s*)*\]""")
_MAX_EXCEL_CELL_LENGTH = 32_767


class Hyperlink(str):
    """The label of a spreadsheet cell that links to `target`."""

    target: str

    def __new__(cls, label: str, target: str) -> Hyperlink:
        hyperlink = super().__new__(cls, label)
        hyperlink.target = target
        return hyperlink


def unwrap_cell(cell: object) -> object:
    """Return the value of `cell`, or None if it is empty."""
    if isinstance(cell, dict):
        cell = next((cell[key] for key in VALUE_KEYS if cell.get(key) is not None), None)
    if isinstance(cell, bytes):
        cell = cell.decode(errors="surrogateescape")
    if (isinstance(cell, str) and cell.strip() in _NULL_PLACEHOLDERS) or (isinstance(cell, float) and math.isnan(cell)):
        return None
    return cell


def has_markup(text: str) -> bool:
    return "<" in text and _MARKUP.search(text) is not None


def is_escaped_html(text: str) -> bool:
    return _ESCAPED_HTML.match(text) is not None and "<" not in text


def escape_stray_brackets(markup: str) -> str:
    """Escape each "<" that opens no tag, as in "<inaudible>" or "a<b", if `markup` is text with a few tags."""
    return markup if _STRUCTURE_END_TAG.search(markup) else _STRAY_BRACKET.sub("&lt;", markup)


def preserve_line_breaks(markup: str) -> str:
    """Make the line breaks of `markup` significant if it is plain text apart from inline tags."""
    if _BLOCK_TAG.search(markup):
        return markup
    return _TAG_OR_LINE_END.sub(lambda match: match[1] or "<br>", markup)


def decode_entities(text: str) -> str:
    """Decode complete character references, even if escaped twice. "AT&T" and "?a=1&copy=2" have none."""

    def decode_entity(match: re.Match[str]) -> str:
        is_valid = match[1].startswith("#") or match[1] in html5
        return html.unescape(f"&{match[1]}").replace("\xa0", " ") if is_valid else match[0].replace("&amp;", "&")

    return _ENTITY.sub(decode_entity, text) if "&" in text else text


def is_cut_by_excel(text: str) -> bool:
    """Return whether `text` has Excel's maximum length, which counts UTF-16 code units and each CR of a CRLF."""
    if not _MAX_EXCEL_CELL_LENGTH // 2 < len(text) <= _MAX_EXCEL_CELL_LENGTH:
        return False
    unit_count = len(text.encode("utf-16-le", "replace")) // 2
    return _MAX_EXCEL_CELL_LENGTH in (len(text), unit_count, unit_count + text.count("\n"))


def convert_to_text(cell: object) -> str:
    if isinstance(cell, list) and all(isinstance(block, str | dict) for block in cell):
        return "\n\n".join(text for block in cell if (text := _get_block_text(block)) is not None)
    if isinstance(cell, list | bool):
        raise RecordError("text is not a string", type(cell).__name__)
    return str(cell)


def convert_to_label(cell: object) -> str | None:
    if isinstance(cell, list):
        cell = unwrap_cell(cell[0]) if cell else None
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return None if cell is None else str(cell).strip()


def convert_to_names(cell: object) -> list[str]:
    """Return the labels in a cell that holds a string, an object with a name, or a list of those."""
    if cell is None:
        return []
    if isinstance(cell, str) and len(cell) < 2000 and _QUOTED_LIST.fullmatch(cell.strip()):  # A list saved as CSV.
        cell = [_decode_unicode_escapes(item[1:-1]) for item in re.findall(r""""[^"]*"|'[^']*'""", cell)]
    items = (
        _get_name(item) if isinstance(item, dict) else item for item in (cell if isinstance(cell, list) else [cell])
    )
    return [decode_entities(label) for item in items if (label := convert_to_label(unwrap_cell(item)))]


def _decode_unicode_escapes(text: str) -> str:
    return re.sub(r"\\u([0-9a-fA-F]{4})", lambda escape: chr(int(escape[1], 16)), text)


def _get_name(item: dict[str, object]) -> object:
    if name := next((item[key] for key in _NAME_KEYS if item.get(key)), None):
        return name
    parts = (
        item.get(f"{part}_name") or item.get(f"{part}Name") or item.get(f"{part}name") for part in ("first", "last")
    )
    return " ".join(part for part in parts if isinstance(part, str)) or item


def _get_block_text(block: str | dict[str, object]) -> str | None:
    if isinstance(block, str):
        return block
    return next((text for key in _BLOCK_TEXT_KEYS if isinstance(text := block.get(key), str)), None)

"""Mapping a table's columns to the fields of a page."""

import html
import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cached_property

from verity_eq.errors import VerityError
from verity_eq.sources.errors import RecordError
from verity_eq.sources.formats.cells import (
    Hyperlink,
    convert_to_label,
    convert_to_names,
    convert_to_text,
    decode_entities,
    escape_stray_brackets,
    has_markup,
    is_cut_by_excel,
    is_escaped_html,
    preserve_line_breaks,
    unwrap_cell,
)
from verity_eq.sources.formats.header import RequiredColumns, normalise_column_name
from verity_eq.sources.formats.html_document import extract_page
from verity_eq.sources.formats.placeholder_urls import find_shared_urls, is_placeholder, may_be_placeholder
from verity_eq.sources.formats.shortcodes import extract_post_text, has_shortcodes
from verity_eq.sources.formats.status import (
    STATUS_COLUMNS,
    check_post_type,
    find_foreign_status_keys,
    find_unpublished_status,
    parse_boolean,
)
from verity_eq.sources.normalize.bylines import parse_authors
from verity_eq.sources.normalize.dates import DateOrders, infer_date_orders, is_null_date, parse_date
from verity_eq.sources.normalize.legacy_keys import attach_legacy_texts
from verity_eq.sources.normalize.urls import get_host, is_site_root
from verity_eq.sources.options import SourceOptions
from verity_eq.sources.records import PageResult, RawPage, RowResult, try_parse

# In order of preference.
COLUMN_ALIASES = {
    "text": "text body content content_text body_text full_text plain_text article_text article_body post_content "
    "article story content_elements paragraphs",
    "html": "html content_html body_html raw_html",
    "url": "url link permalink canonical_url web_url page_url article_url post_url uri href address",
    "domain": "domain host hostname",
    "title": "title headline post_title web_title article_title page_title heading headline_main headlines_basic",
    "published": "first_published first_published_at first_publish_date first_publication_date published "
    "date_published published_at published_date published_on publish_date publication_date pub_date "
    "web_publication_date date_gmt post_date_gmt post_date date datetime posted created_at created timestamp",
    "vertical": "vertical",
    "section": "section section_name desk category categories primary_category primary_tag",
    "byline": "byline authors author author_name author_names by writer reporter creator post_author credits_by",
    "status": STATUS_COLUMNS,
}
_NAME_FIELDS = ("section", "byline")
_EMBEDDED_TERMS_KEY, _EMBEDDED_AUTHOR_KEY = "embeddedwpterm", "embeddedauthor"  # From WordPress's `?_embed`.
_FALLBACK_KEYS = {
    "section": [_EMBEDDED_TERMS_KEY],
    "byline": [_EMBEDDED_AUTHOR_KEY, "yoastheadjsonauthor"],
}

_logger = logging.getLogger(__name__)

Cells = dict[str, object]


def iter_row_pages(
    iter_rows: Callable[[RequiredColumns], Iterator[RowResult]], name: str, options: SourceOptions
) -> Iterator[PageResult]:
    """Yield a page for each row. `iter_rows` is called again if a date or a URL requires its whole column."""
    required_columns = get_body_columns(options)
    table = _Table(lambda: iter_rows(required_columns), name, options)
    for position, row in iter_rows(required_columns):
        yield position, row if isinstance(row, RecordError) else table.parse_row(position, row)
    table.columns.check_mapping()


def parse_metadata(fields: Cells, name: str, options: SourceOptions) -> RawPage:
    """Return a page with an empty body from a document's front matter."""
    table = _Table(lambda: iter(()), name, options)
    cells_by_key = _key_cells(fields)
    cells = table.columns.map_row(cells_by_key)
    page = table.build_page(1, {field: cell for field, cell in cells.items() if field not in ("text", "html")})
    return replace(page, unpublished_status=find_unpublished_status(cells_by_key, table.columns.keys["status"]))


def get_body_columns(options: SourceOptions) -> RequiredColumns:
    mapping = options.columns
    fields = _get_body_fields(mapping)
    names = [
        name for field in fields for name in ([mapping[field]] if field in mapping else COLUMN_ALIASES[field].split())
    ]
    return RequiredColumns(names, "Specify the text column with --column text=NAME.")


def get_legacy_texts(cells: Cells) -> list[str]:
    """Return the page texts that release 0.1.0 may have built from `cells`. It missed a title outside `fields`."""
    with suppress(RecordError):
        body = convert_to_text(cells.get("text", cells.get("html", "")))
        title = convert_to_text(cells.get("title", "")).strip()
        versions = [(title, body)]
        if has_markup(body) or "text" not in cells:
            versions.append((_remove_markup(title), extract_page(_parse_body(body, {"html": body})).body))
        return [f"{title}\n\n{body}" for title, body in versions if title] + [body for _, body in versions]
    return []


def _get_body_fields(mapping: Mapping[str, str]) -> list[str]:
    return [field for field in ("text", "html") if field in mapping] or ["text", "html"]


def _key_cells(row: Cells) -> Cells:
    """Key the cells by normalised column name. An empty cell does not replace a filled one of the same key."""
    cells = {normalise_column_name(str(column)): cell for column, cell in row.items()}
    if len(cells) < len(row):
        cells |= {normalise_column_name(str(column)): cell for column, cell in row.items() if unwrap_cell(cell)}
    return cells


class _ColumnMapper:
    def __init__(self, mapping: Mapping[str, str], name: str) -> None:
        if unknown_fields := set(mapping) - set(COLUMN_ALIASES):
            raise VerityError(
                f"Unknown field {min(unknown_fields)!r} in --column. Valid fields: {', '.join(COLUMN_ALIASES)}."
            )
        self.name, self.mapping = name, mapping
        self.unseen_columns: set[str] | None = None
        self.row_keys: tuple[str, ...] = ()  # Of the last row. Most tables have the same keys in every row.
        self.present_keys: dict[str, list[str]] = {}
        mapped_keys = {normalise_column_name(column) for column in mapping.values()}
        self.keys = {
            field: [key for key in map(normalise_column_name, names.split()) if key not in mapped_keys]
            + _FALLBACK_KEYS.get(field, [])
            for field, names in COLUMN_ALIASES.items()
        } | {field: [normalise_column_name(column)] for field, column in mapping.items()}
        for field in {"text", "html"} - set(_get_body_fields(mapping)):
            self.keys[field] = []

    def map_row(self, cells_by_key: Cells) -> Cells:
        """Return `{field: cell}`, taking each field from its first column with a usable value."""
        if self.unseen_columns is None or self.unseen_columns:
            expected_columns = self.mapping.values() if self.unseen_columns is None else self.unseen_columns
            self.unseen_columns = {
                column for column in expected_columns if normalise_column_name(column) not in cells_by_key
            }
        cells: Cells = {}
        if (row_keys := tuple(cells_by_key)) != self.row_keys:
            self.row_keys = row_keys
            self.present_keys = {
                field: present_keys
                for field, keys in self.keys.items()
                if (present_keys := [key for key in keys if key in cells_by_key])
            }
        for field, keys in self.present_keys.items():
            for key in keys:
                if (cell := _read_cell(field, key, cells_by_key[key])) is not None:
                    cells[field] = cell
                    if field == "text":
                        cells["text_key"] = key
                    break
        if "postcontent" in cells_by_key:  # The table wp_posts has no other URL.
            cells.setdefault("url", _read_cell("url", "guid", cells_by_key.get("guid")))
        cells["canonical_url"] = unwrap_cell(cells_by_key.get("canonicalurl") or cells_by_key.get("canonical"))
        return cells

    def check_mapping(self) -> None:
        if self.unseen_columns:
            raise VerityError(
                f"{self.name} has no column {min(self.unseen_columns)!r}. Check the name given with --column."
            )


def _read_cell(field: str, key: str, cell: object) -> object:
    """Return the value of `cell` for `field`, or None if the next column should be tried."""
    if field in _NAME_FIELDS:
        if key == _EMBEDDED_TERMS_KEY and isinstance(cell, list) and cell:
            cell = cell[0]  # The categories. The second list holds the tags.
        names = convert_to_names(cell)
        may_hold_ids = field == "byline" or key == "categories"
        return [name for name in names if not (may_hold_ids and name.isdigit())] or None
    if field == "url" and isinstance(cell, Hyperlink) and (not get_host(cell) or " " in cell or is_site_root(cell)):
        return cell.target
    cell = unwrap_cell(cell)
    if field == "url":
        url = convert_to_label(cell)
        return None if not url or is_placeholder(url) else url
    if field == "published" and (parse_boolean(cell) is not None or is_null_date(cell)):
        return None
    return cell


class _Table:
    def __init__(self, iter_rows: Callable[[], Iterator[RowResult]], name: str, options: SourceOptions) -> None:
        self.iter_rows, self.name, self.options = iter_rows, name, options
        self.columns = _ColumnMapper(options.columns, name)
        self.logged_reasons: set[str] = set()

    def parse_row(self, position: int, row: Cells) -> RawPage | RecordError:
        cells_by_key = _key_cells(row)
        cells = self.columns.map_row(cells_by_key)
        url = convert_to_label(cells.get("url"))
        if url and may_be_placeholder(url) and url in self.shared_urls:
            cells |= {"url": None, "default_domain": get_host(url)}
            url = None
        page = try_parse(url, self._parse_post, position, cells_by_key, cells)
        return attach_legacy_texts(page, get_legacy_texts(cells)) if self.options.needs_legacy_keys else page

    def build_page(self, position: int, cells: Cells) -> RawPage:
        url = convert_to_label(cells.get("url"))
        body = convert_to_text(cells.get("text", cells.get("html", "")))
        content = _parse_body(body, cells)
        published, warnings = self._parse_date(position, cells.get("published"))
        bylines, sections = convert_to_names(cells.get("byline")), convert_to_names(cells.get("section"))
        bylines = [_remove_markup(byline) for byline in bylines]
        return RawPage(
            body=content.body,
            markup=content.markup,
            title=_remove_markup(convert_to_text(cells["title"])).strip() if "title" in cells else None,
            url=url,
            domain=convert_to_label(cells.get("domain")),
            default_domain=convert_to_label(cells.get("default_domain")),
            published=published,
            vertical=convert_to_label(cells.get("vertical")),
            section=sections[0] if sections else None,
            byline=", ".join(bylines) or None,
            authors=parse_authors(bylines) if len(bylines) > 1 else (),
            canonical_url=convert_to_label(cells.get("canonical_url")),
            id_text=None if url else _build_id_text(body, cells),
            warnings=(*warnings, "cut at 32,767 characters") if is_cut_by_excel(body) else warnings,
        )

    @cached_property
    def date_orders(self) -> DateOrders:
        if self.options.date_order:
            return frozenset([self.options.date_order])
        dates = (cells.get("published") for cells in self._iter_cells())
        return infer_date_orders(dates)

    @cached_property
    def shared_urls(self) -> frozenset[str]:
        return find_shared_urls(
            (url, str(cells.get("title") or cells.get("text") or cells.get("html")))
            for cells in self._iter_cells()
            if isinstance(url := cells.get("url"), str) and may_be_placeholder(url)
        )

    @cached_property
    def foreign_status_keys(self) -> frozenset[str]:
        rows = (_key_cells(row) for _, row in self.iter_rows() if isinstance(row, dict))
        return find_foreign_status_keys(rows, self.columns.keys["status"])

    def _is_status_column(self, key: str) -> bool:
        return "status" in self.options.columns or key not in self.foreign_status_keys

    def _iter_cells(self) -> Iterator[Cells]:
        return (self.columns.map_row(_key_cells(row)) for _, row in self.iter_rows() if isinstance(row, dict))

    def _parse_post(self, position: int, cells_by_key: Cells, cells: Cells) -> RawPage:
        check_post_type(cells_by_key)
        if status := find_unpublished_status(cells_by_key, self.columns.keys["status"], self._is_status_column):
            url, domain, default_domain = (
                convert_to_label(cells.get(key)) for key in ("url", "domain", "default_domain")
            )
            return RawPage("", url=url, domain=domain, default_domain=default_domain, unpublished_status=status)
        return self.build_page(position, cells)

    def _parse_date(self, position: int, cell: object) -> tuple[datetime | None, tuple[str, ...]]:
        """Return the date and the warnings. The first invalid date of each kind is logged with its remedy."""
        try:
            return parse_date(cell, lambda: self.date_orders), ()
        except RecordError as error:
            if error.reason not in self.logged_reasons:
                self.logged_reasons.add(error.reason)
                _logger.warning("%s, record %d: %s. Such pages are kept without a date.", self.name, position, error)
            return None, (error.reason,)


def _build_id_text(body: str, cells: Cells) -> str | None:
    """Return the title and the body as given if the body is not HTML, so that decoding them changes no page id."""
    is_html = "text" not in cells or (
        has_markup(body) and (cells["text_key"] != "text" or body.lstrip().startswith("<"))
    )
    title = convert_to_text(cells.get("title", "")).strip()
    return None if is_html else f"{title}\n\n{body}" if title else body


def _remove_markup(text: str) -> str:
    if not has_markup(text):
        return decode_entities(text)
    from verity_eq.sources.formats.html_text import extract_fragment_text

    return extract_fragment_text(escape_stray_brackets(text))


def _parse_body(body: str, cells: Cells) -> RawPage:
    if is_escaped_html(body):
        body = html.unescape(body)
    if cells.get("text_key") == "postcontent" and (has_markup(body) or has_shortcodes(body)):
        return RawPage(extract_post_text(body))
    if not body.strip() or ("text" in cells and not has_markup(body)):
        return RawPage(decode_entities(body))
    from verity_eq.sources.formats.html import parse_html_content

    if isinstance(cells.get("text"), list):
        body = body.replace("\n\n", "<br><br>")
    return parse_html_content(preserve_line_breaks(escape_stray_brackets(body)) if "text" in cells else body)

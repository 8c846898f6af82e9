"""Validation and normalisation of parsed pages."""

import re
import unicodedata
from dataclasses import replace

from verity_eq.sources import limits
from verity_eq.sources.errors import RecordError
from verity_eq.sources.normalize.bylines import MAX_BYLINE_CHARACTERS, find_opening_byline, parse_authors
from verity_eq.sources.normalize.credentials import remove_credentials, remove_userinfo
from verity_eq.sources.normalize.language import detect_foreign_language
from verity_eq.sources.normalize.urls import (
    compute_page_id,
    get_host,
    normalise_domain,
    remove_variant_subdomain,
    resolve_canonical_url,
)
from verity_eq.sources.options import SourceOptions
from verity_eq.sources.records import NOT_PUBLISHED, REVISION_STATUS, PageRecord, RawPage, SkippedRecord

_SURROGATE = re.compile("[\ud800-\udfff]")


def build_record(
    source: str, position: int, result: RawPage | RecordError, options: SourceOptions
) -> PageRecord | SkippedRecord:
    record = _build_record(source, position, result, options)
    is_excluded = isinstance(record, SkippedRecord) and record.reason in (NOT_PUBLISHED, "not a post")
    if not result.legacy_texts or not (is_excluded or isinstance(record, PageRecord)):
        return record
    domain = _resolve_domain(result.url, result if isinstance(result, RawPage) else RawPage(""), options)
    keys = (compute_page_id(None, domain, _normalise_text(text)) for text in result.legacy_texts)
    return replace(record, legacy_keys=tuple(keys))


def _build_record(
    source: str, position: int, result: RawPage | RecordError, options: SourceOptions
) -> PageRecord | SkippedRecord:
    source = _replace_surrogates(source)
    url = result.url and _replace_surrogates(result.url)
    if isinstance(result, RawPage) and result.unpublished_status:
        return _build_unpublished_record(source, position, url, result, options)
    if isinstance(result, RawPage):
        try:
            return _build_page_record(source, position, url, result, options)
        except RecordError as error:
            result = error
    detail = result.detail and remove_credentials(_replace_surrogates(result.detail))
    return SkippedRecord(source, position, url and _redact_url(url)[: limits.MAX_URL_CHARACTERS], result.reason, detail)


def build_page_text(page: RawPage) -> str:
    page.check_length()
    if not page.body.strip():
        raise RecordError("no text")
    return _normalise_text(f"{page.title}\n\n{page.body}" if page.title else page.body)


def _build_unpublished_record(
    source: str, position: int, url: str | None, page: RawPage, options: SourceOptions
) -> SkippedRecord:
    domain = _resolve_domain(url, page, options)
    has_page_id = url and domain and page.unpublished_status != REVISION_STATUS
    return SkippedRecord(
        source=source,
        position=position,
        url=url and _redact_url(url)[: limits.MAX_URL_CHARACTERS],
        reason=NOT_PUBLISHED,
        detail=_clean_label(page.unpublished_status),
        page_id=compute_page_id(url, domain) if has_page_id else None,
        is_withdrawn=bool(has_page_id),
        document_key=None if url else _clean_label(page.document_key),
    )


def _resolve_domain(url: str | None, page: RawPage, options: SourceOptions) -> str:
    if explicit_domain := page.domain or options.domain:
        return normalise_domain(_replace_surrogates(explicit_domain))
    return remove_variant_subdomain(get_host(url or "") or "") or normalise_domain(
        _replace_surrogates(page.default_domain or "")
    )


def _build_page_record(
    source: str, position: int, url: str | None, page: RawPage, options: SourceOptions
) -> PageRecord:
    text = build_page_text(page)
    domain = _resolve_domain(url, page, options)
    if not domain:
        raise RecordError("no domain", "give the page a full URL or a domain, or name its publisher with --domain")
    if len(domain) > limits.MAX_DOMAIN_CHARACTERS or len(url or "") > limits.MAX_URL_CHARACTERS:
        raise RecordError("URL or domain too long", "check that the columns are the right ones")
    if language := detect_foreign_language(text):
        raise RecordError("not in English", f"most like {language}")
    byline, authors = _resolve_byline(page, domain)
    canonical_url = resolve_canonical_url(url, _clean_label(page.canonical_url))
    return PageRecord(
        source=source,
        position=position,
        page_id=compute_page_id(url, domain, _normalise_text(page.id_text) if page.id_text and not url else text),
        url=url and _redact_url(url),
        domain=domain,
        title=_normalise_text(page.title) if page.title else None,
        text=text,
        published=page.published,
        vertical=_clean_label(page.vertical or options.vertical),
        section=_clean_label(page.section),
        byline=byline,
        authors=authors,
        canonical_url=canonical_url and _redact_url(canonical_url)[: limits.MAX_URL_CHARACTERS],
        document_key=None if url else _clean_label(page.document_key),
        warnings=page.warnings,
        is_summary=page.is_summary,
    )


def _resolve_byline(page: RawPage, domain: str) -> tuple[str | None, tuple[str, ...]]:
    """Return the byline and its authors. If the given byline names no person, the body's opening byline may."""
    byline = _normalise_text(page.byline or "")[:MAX_BYLINE_CHARACTERS] or None
    authors = page.authors or parse_authors([byline or ""], [domain])
    if not authors and (opening_byline := find_opening_byline(page.body)):
        opening_byline = _normalise_text(opening_byline)
        return byline or opening_byline, parse_authors([opening_byline], [domain])
    return byline, authors


def _clean_label(label: str | None) -> str | None:
    return _replace_surrogates(label) if label else None


def _redact_url(url: str) -> str:
    return remove_credentials(remove_userinfo(url))


def _normalise_text(text: str) -> str:
    return unicodedata.normalize("NFC", _replace_surrogates(text).replace("\r\n", "\n").replace("\r", "\n"))


def _replace_surrogates(text: str) -> str:
    """Replace lone surrogates, which truncated JSON strings can contain and UTF-8 cannot encode."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text

"""The record types that sources yield."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from verity_eq.sources import limits
from verity_eq.sources.errors import RecordError

# The `unpublished_status` of an old version. It may share the URL of the published page, which it must not withdraw.
REVISION_STATUS = "revision"
NOT_PUBLISHED = "not published"


@dataclass(frozen=True, slots=True)
class PageRecord:
    source: str
    position: int  # The 1-based line, row or item number in the source.
    page_id: str
    url: str | None  # As given, without credentials.
    domain: str  # Normalised.
    title: str | None
    text: str  # The title, a blank line and the body, in NFC with "\n" line ends.
    published: datetime | None  # Naive. In UTC if the source gave a time zone.
    vertical: str | None  # As given: the record's `vertical`, else `--vertical`.
    section: str | None = None  # The publisher's own section, as given.
    byline: str | None = None  # As given.
    authors: tuple[str, ...] = ()  # The person names in `byline`.
    canonical_url: str | None = None  # Another URL of the same site that the page names as its canonical URL.
    document_key: str | None = None  # The resolved path of a single-document file that has no URL.
    warnings: tuple[str, ...] = ()  # Fixed phrases, which the summary counts.
    is_summary: bool = False  # A feed's summary, which never replaces a longer version.
    legacy_keys: tuple[str, ...] = ()  # The ids that release 0.1.0 may have given the page without its URL.


@dataclass(frozen=True, slots=True)
class SkippedRecord:
    source: str
    position: int
    url: str | None
    reason: str  # A fixed phrase, by which the summary groups records.
    detail: str | None = None
    page_id: str | None = None  # If unpublished or withdrawn: the id under which the page may be stored.
    document_key: str | None = None  # For the reason `not published`, as in `PageRecord`.
    is_withdrawn: bool = False  # The page that is stored under `page_id` must be deleted.
    legacy_keys: tuple[str, ...] = ()  # As in `PageRecord`.


@dataclass(frozen=True, slots=True)
class RawPage:
    """A page as parsed, before normalisation and validation."""

    body: str
    title: str | None = None
    url: str | None = None
    domain: str | None = None
    published: datetime | None = None
    vertical: str | None = None
    section: str | None = None
    byline: str | None = None
    authors: tuple[str, ...] = ()  # If empty, they are parsed from `byline`.
    canonical_url: str | None = None
    document_key: str | None = None
    warnings: tuple[str, ...] = ()
    default_domain: str | None = None  # Applies if `domain`, `--domain` and `url` give no domain.
    id_text: str | None = None  # Replaces the text as the key of a page without a URL.
    unpublished_status: str | None = None  # Such as "draft". If set, the page is skipped as `not published`.
    is_summary: bool = False
    legacy_texts: tuple[str, ...] = ()  # The texts from which `legacy_keys` are computed.
    markup: str | None = None  # An HTML document from which `extract_page` has yet to take the body and metadata.

    def check_length(self) -> None:
        if len(self.title or "") + len(self.body) > limits.MAX_PAGE_CHARACTERS:
            raise RecordError("page too long", f"over {limits.MAX_PAGE_CHARACTERS:,} characters")


# A position in the source, and the value or error there.
PageResult = tuple[int, RawPage | RecordError]
RowResult = tuple[int, dict[str, object] | RecordError]


def try_parse(url: str | None, parse: Callable[..., RawPage], *arguments: Any) -> RawPage | RecordError:
    """Return `parse(*arguments)`, or the `RecordError` that it raises with `url` attached."""
    try:
        return parse(*arguments)
    except RecordError as error:
        return RecordError(error.reason, error.detail, url)

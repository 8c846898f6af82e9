"""Permanent removal of a page or a domain."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from verity_eq.atomic_files import remove_temporary_files
from verity_eq.errors import VerityError
from verity_eq.home import Home
from verity_eq.ingestion.deduplication import ORIGINALS_SQL, SIGNATURE_SQL, iterate_signed_pages, update_copies
from verity_eq.ingestion.signatures import Signature
from verity_eq.ingestion.similarity import SignatureIndex
from verity_eq.report.period_store import purge_period_reports
from verity_eq.report.publish import get_report_path
from verity_eq.sources import PageRecord, SourceOptions, load_source, remove_credentials
from verity_eq.sources.normalize.urls import (
    compute_page_id,
    get_host,
    normalise_domain,
    normalise_url,
    remove_variant_subdomain,
)
from verity_eq.warehouse.writing import create_temporary_table, run_in_transaction

REDACTED = "forgotten"
# The key under which a text is forgotten, so that a copy with another URL is recognised.
TEXT_KEY_SQL = "'text:' || sha256(domain || text_hash)"

_STORE_FORGOTTEN_SIGNATURES = f"""
    INSERT INTO forgotten_signatures BY NAME
    SELECT ? AS request_key, sha256(domain) AS domain_key, {SIGNATURE_SQL} FROM signatures
    WHERE page_id IN (SELECT page_id FROM removed_pages WHERE keeps_signature)
"""

_URL = re.compile(r"""https?://[^\s"'<>]+""", re.IGNORECASE)
_URL_SUFFIX = re.compile(r"(:\d+)?[.,:;)]*$")  # A position or punctuation after a URL in a message.
_HOST = re.compile(r"(?<![\w.-])([\w-]+(?:\.[\w-]+)+?)(?=(?:\.html)?(?![\w-]|\.[\w-]))")


class ForgetTarget(NamedTuple):
    domain: str
    page_id: str | None  # None for the whole domain.

    @property
    def key(self) -> str:
        return self.page_id or get_domain_key(self.domain)


class ForgetResult(NamedTuple):
    page_count: int = 0
    deleted_files: Sequence[Path] = ()
    kept_files: Sequence[Path] = ()  # Inbox files that hold a forgotten page and also records that are not stored.


class ScrubRequest:
    """What must be erased from files other than the warehouse. It holds only hashes."""

    def __init__(self, forgotten_keys: Iterable[str], affected_domain_keys: Iterable[str] = ()) -> None:
        self._keys, self._affected_domain_keys = frozenset(forgotten_keys), frozenset(affected_domain_keys)
        self._has_domains = any(len(key) == len(get_domain_key("")) for key in self._keys)

    def affects_domain(self, domain: str) -> bool:
        return get_domain_key(domain) in self._affected_domain_keys or get_domain_key(domain) in self._keys

    def covers_url(self, url: str) -> bool:
        return compute_page_id(url) in self._keys or self._covers_host(get_host(url) or "")

    def may_redact(self, text: str) -> bool:
        """Return False if `redact` certainly leaves `text` unchanged."""
        return self._has_domains or "://" in text

    def redact(self, text: str) -> str:
        """Return `text` without forgotten URLs, forgotten host names and passwords."""
        if "://" in text:
            text = _URL.sub(self._redact_url, remove_credentials(text))
        return _HOST.sub(self._redact_host, text) if self._has_domains else text

    def _redact_url(self, match: re.Match[str]) -> str:
        is_covered = self.covers_url(match[0]) or self.covers_url(_URL_SUFFIX.sub("", match[0]))
        return REDACTED if is_covered else match[0]

    def _redact_host(self, match: re.Match[str]) -> str:
        return REDACTED if self._covers_host(match[0].lower().removeprefix("www.")) else match[0]

    def _covers_host(self, host: str) -> bool:
        return get_domain_key(host) in self._keys or get_domain_key(remove_variant_subdomain(host)) in self._keys


@lru_cache(maxsize=4096)
def get_domain_key(domain: str) -> str:
    """Return the key of a forgotten domain: a hash, so that the table does not name it."""
    return hashlib.sha256(domain.encode(errors="replace")).hexdigest()


def load_forgotten_keys(connection: DuckDBPyConnection) -> frozenset[str]:
    return frozenset(key for (key,) in connection.execute("SELECT key FROM forgotten").fetchall())


def request_scrub(home: Home, domains: Iterable[str]) -> None:
    with home.scrub_request.open("a", encoding="utf-8") as file:
        file.writelines(f"{get_domain_key(domain)}\n" for domain in domains)


def load_scrub_request(connection: DuckDBPyConnection, home: Home) -> ScrubRequest | None:
    """Return the pending request. It stays pending until a snapshot without the pages is published."""
    if not home.scrub_request.exists():
        return None
    return ScrubRequest(load_forgotten_keys(connection), home.scrub_request.read_text(encoding="utf-8").split())


def forget_pages(connection: DuckDBPyConnection, home: Home, names: Sequence[str]) -> ForgetResult:
    """Remove the pages that `names` give by URL, page id or domain, with their copies in the same domain."""
    from verity_eq.sources.crawler.state import delete_crawled_pages

    targets = [_find_target(connection, name) for name in names]
    with run_in_transaction(connection):
        update_copies(connection)  # A migrated warehouse has no signatures yet.
    page_count = 0
    request_scrub(home, [target.domain for target in targets if target])
    for target in filter(None, targets):
        purge_period_reports(home.reports, [target.domain])
        get_report_path(home.reports, target.domain).unlink(missing_ok=True)
        _select_removed_pages(connection, target)
        selection = "FROM intake WHERE page_id IN (SELECT page_id FROM removed_pages)"
        pages = connection.execute(f"SELECT page_id, {TEXT_KEY_SQL} {selection}").fetchall()
        delete_crawled_pages(home.crawls, [page[0] for page in pages], None if target.page_id else target.domain)
        keys = {target.key, *(key for page in pages for key in page if target.page_id)}
        with run_in_transaction(connection):
            connection.execute(_STORE_FORGOTTEN_SIGNATURES, [target.key])
            connection.execute(f"DELETE {selection}; DELETE FROM ingestions")
            connection.execute("DELETE FROM documents WHERE page_id IN (SELECT page_id FROM removed_pages)")
            connection.execute("INSERT INTO forgotten SELECT unnest(?), ? EXCEPT FROM forgotten", [[*keys], target.key])
            _remove_addresses(connection, ScrubRequest(keys))
            update_copies(connection)
        page_count += len(pages)
    for directory in (home.directory, home.work, home.reports, *home.reports.glob("*/*/")):
        remove_temporary_files(directory)
    return ForgetResult(page_count, *_delete_inbox_files(connection, home))


def allow_pages_again(connection: DuckDBPyConnection, names: Sequence[str]) -> None:
    """Let later runs ingest what `names` forgot, copies included."""
    condition = "request_key IN (SELECT request_key FROM forgotten WHERE key IN ?)"
    for name in names:
        if not is_forgotten(connection, name):
            raise VerityError(f"{name} has not been forgotten. Give the URL, page id or domain that was.")
    for name in names:
        with run_in_transaction(connection):
            for table_name in ("forgotten_signatures", "forgotten"):
                connection.execute(f"DELETE FROM {table_name} WHERE {condition}", [_get_candidate_keys(name)])


def find_forgotten_copies(connection: DuckDBPyConnection) -> list[tuple[int]]:
    """Return the serials of the new and changed pages in `staged_records` that are copies of a forgotten page."""
    indexes: dict[str, SignatureIndex] = defaultdict(lambda: SignatureIndex(max_bucket_size=None))
    rows = connection.execute(f"SELECT domain_key, {SIGNATURE_SQL} FROM forgotten_signatures").fetchall()
    for row_index, (domain_key, *values) in enumerate(rows):
        indexes[domain_key].add(str(row_index), Signature(*values))
    condition = "text IS NOT NULL AND sha256(domain) IN (SELECT domain_key FROM forgotten_signatures)"
    return [
        (page.serial,)
        for pages in iterate_signed_pages(connection, "staged_records", condition)
        for page in pages
        if indexes[get_domain_key(page.domain)].find_original(page.signature)
    ]


def is_forgotten(connection: DuckDBPyConnection, name: str) -> bool:
    return bool(connection.execute("FROM forgotten WHERE key IN ?", [_get_candidate_keys(name)]).fetchall())


def _get_candidate_keys(name: str) -> list[str]:
    return [name, compute_page_id(name), *([get_domain_key(domain)] if (domain := _parse_domain(name)) else [])]


def _parse_domain(name: str) -> str | None:
    """Return the domain that `name` gives, or None if `name` has a path or a query."""
    return None if {"/", "?"} & set(normalise_url(name) if get_host(name) else name) else normalise_domain(name)


def _find_target(connection: DuckDBPyConnection, name: str) -> ForgetTarget | None:
    """Return None if `name` is forgotten already."""
    pages = connection.execute(
        "SELECT domain, page_id FROM intake WHERE page_id IN (?, ?) OR url = ?", [name, compute_page_id(name), name]
    ).fetchall()
    domains = connection.execute(
        "SELECT domain, NULL FROM intake WHERE domain = ? LIMIT 1", [_parse_domain(name)]
    ).fetchall()
    if len(pages) > 1:
        raise VerityError(f"{name} names pages of several publishers. Give the whole URL, or a `page_id` from `pages`.")
    if "://" in name and not pages and is_forgotten(connection, compute_page_id(name)):
        return None  # Forgetting a front page twice must not forget its domain.
    if matches := [*pages, *domains] if "://" in name else [*domains, *pages]:
        return ForgetTarget(*matches[0])
    if is_forgotten(connection, name):
        return None
    raise VerityError(f"The home holds no page or domain {name}. `verity-eq status` lists its domains.")


def _select_removed_pages(connection: DuckDBPyConnection, target: ForgetTarget) -> None:
    """Fill the temporary table `removed_pages`.

    For a page, it lists the page's cluster, whose signatures are kept. It adds the other stored pages that those
    signatures would reject, so that it does not matter whether a copy arrives before the request or after it.
    """
    if target.page_id is None:
        rows = connection.execute("SELECT page_id, false FROM intake WHERE domain = ?", [target.domain]).fetchall()
    else:
        query = f"""
            WITH originals AS ({ORIGINALS_SQL})
            SELECT page_id, original_id IN (SELECT original_id FROM originals WHERE page_id = $2), {SIGNATURE_SQL}
            FROM signatures JOIN originals USING (page_id) WHERE domain = $1
        """
        pages = [(row[0], row[1], Signature(*row[2:])) for row in connection.execute(query, target).fetchall()]
        index = SignatureIndex(max_bucket_size=None)
        for page_id, is_in_cluster, signature in pages:
            if is_in_cluster:
                index.add(page_id, signature)
        rows = [page[:2] for page in pages if page[1] or index.find_original(page[2])]
    create_temporary_table(connection, "removed_pages", {"page_id": "VARCHAR", "keeps_signature": "BOOLEAN"}, rows)
    connection.execute(
        """INSERT INTO removed_pages SELECT page_id, false FROM intake
        WHERE domain = ? AND text_hash IN (SELECT text_hash FROM intake SEMI JOIN removed_pages USING (page_id))""",
        [target.domain],
    )


def _remove_addresses(connection: DuckDBPyConnection, request: ScrubRequest) -> None:
    """Addresses also occur in `rejected_records`, and as the source of a run or of other pages."""
    urls = connection.execute("SELECT DISTINCT url FROM rejected_records WHERE url IS NOT NULL").fetchall()
    if covered_urls := [url for (url,) in urls if request.covers_url(url)]:
        connection.execute("DELETE FROM rejected_records WHERE url IN ?", [covered_urls])
    for table, columns in {"rejected_records": ("detail", "source", "input"), "intake": ("source", "input")}.items():
        for column in columns:
            query = f"SELECT DISTINCT {column} FROM {table} WHERE contains({column}, '://')"
            for (value,) in connection.execute(query).fetchall():
                if (redacted := request.redact(value)) != value:
                    connection.execute(f"UPDATE {table} SET {column} = ? WHERE {column} = ?", [redacted, value])
    links = connection.execute("SELECT DISTINCT canonical_url FROM intake WHERE canonical_url IS NOT NULL").fetchall()
    if covered_links := [url for (url,) in links if request.covers_url(url)]:
        connection.execute("UPDATE intake SET canonical_url = NULL WHERE canonical_url IN ?", [covered_links])
    for run_id, sources in connection.execute("SELECT run_id, sources FROM runs").fetchall():
        kept_sources = [source for source in sources if "://" not in source or not request.covers_url(source)]
        if kept_sources != sources:
            connection.execute("UPDATE runs SET sources = ? WHERE run_id = ?", [kept_sources, run_id])


def _delete_inbox_files(connection: DuckDBPyConnection, home: Home) -> tuple[list[Path], list[Path]]:
    """Delete each inbox file that holds a forgotten page, if every other record in it is a stored page.

    Returns the deleted paths, and the paths that hold a forgotten page but were kept.
    """
    keys, deleted_paths, kept_paths = load_forgotten_keys(connection), list[Path](), list[Path]()
    for path in sorted(path for path in home.inbox.rglob("*") if path.is_file()):
        has_forgotten_page, other_page_ids = False, set()
        with suppress(VerityError):  # An unreadable file gave no page.
            for record in load_source(str(path), SourceOptions()):
                if isinstance(record, PageRecord) and {record.page_id, get_domain_key(record.domain)} & keys:
                    has_forgotten_page = True
                else:
                    other_page_ids.add(record.page_id if isinstance(record, PageRecord) else "")
        if has_forgotten_page:
            query = "SELECT count(*) FROM intake WHERE page_id IN (SELECT unnest(?::VARCHAR[]))"
            ((stored_count,),) = connection.execute(query, [list(other_page_ids)]).fetchall()
            (deleted_paths if stored_count == len(other_page_ids) else kept_paths).append(path)
    for path in deleted_paths:
        path.unlink()
    return deleted_paths, kept_paths

"""The crawl database, which persists between runs.

It stores each page's article. Every run can therefore yield all pages of a site, whether or not the warehouse
committed the previous run.
"""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, fields
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from verity_eq.errors import VerityError
from verity_eq.sources.crawler.migrations import migrate_format
from verity_eq.sources.normalize.urls import compute_page_id
from verity_eq.sources.records import RawPage

_FILE_NAME = "crawls.sqlite"
_METADATA_FIELDS = ("section", "byline", "authors", "canonical_url", "warnings")


@dataclass
class CrawlEntry:
    """One URL of a site. Field names are the database's column names. Times are ISO 8601, in UTC."""

    page_id: str  # Of `url`.
    url: str
    listed: int  # The position in this run's sitemaps, feeds or links. 0 if they omit the URL.
    depth: int  # Link distance from the start page.
    modified: str | None  # The modification time in the current sitemap or feed.
    recency: str | None  # The best estimate of the publication time that needs no request.
    tried: str | None  # Time of the last request.
    checked: str | None  # Time of the last successful request. None if another one is due.
    checked_modified: str | None  # The value of `modified` at that request.
    checked_listed: bool  # Whether the URL was listed at that request.
    parser_version: int
    etag: str | None
    last_modified: str | None
    final_id: str | None  # After redirects.
    final_url: str | None
    canonical_id: str | None  # Of the canonical link, if it differs from `final_id`.
    title: str | None
    body: str | None
    published: str | None
    metadata: str | None  # JSON with `_METADATA_FIELDS`.
    reason: str | None  # With `body`: why the last request failed. Without: why there is no article.
    detail: str | None
    article_id: str | None  # The id under which the warehouse may store the article.
    article_id_issued: str | None  # When `article_id` was first yielded.
    is_withdrawn: bool  # The article under `article_id` no longer exists.

    def get_page(self) -> RawPage | None:
        if self.body is None:
            return None
        metadata = json.loads(self.metadata or "{}")
        metadata |= {name: tuple(value) for name, value in metadata.items() if isinstance(value, list)}
        published = datetime.fromisoformat(self.published) if self.published else None
        return RawPage(self.body, self.title, self.final_url, published=published, **metadata)

    def set_page(self, page: RawPage | None) -> None:
        if page is None:
            self.title = self.body = self.published = self.metadata = self.canonical_id = None
            self.etag = self.last_modified = None
            return
        self.title, self.body = page.title, page.body
        self.published = page.published.isoformat() if page.published else None
        self.metadata = json.dumps({name: getattr(page, name) for name in _METADATA_FIELDS})
        canonical_id = compute_page_id(page.canonical_url) if page.canonical_url else None
        self.canonical_id = canonical_id if canonical_id != self.final_id else None


class ArticleKeys(NamedTuple):
    """The columns of an entry with an article that decide which entries are one page."""

    page_id: str
    final_id: str
    canonical_id: str | None
    article_id: str | None
    article_id_issued: str | None


class CachedSitemap(NamedTuple):
    modified: str | None  # Its `lastmod` in the sitemap index at the last request.
    checked: str
    etag: str | None
    last_modified: str | None
    entries: str  # JSON.


_ENTRY_COLUMNS = [field.name for field in fields(CrawlEntry)]
_LISTING_COLUMNS = ("page_id", "url", "listed", "depth", "modified", "recency")
_UPDATE_ENTRY = "update pages set {} where address = :address and page_id = :page_id".format(
    ", ".join(f"{name} = :{name}" for name in _ENTRY_COLUMNS if name not in _LISTING_COLUMNS)
)


class CrawlState:
    """The rows of one address."""

    def __init__(self, connection: sqlite3.Connection, address: str, domain: str) -> None:
        self.connection, self.address, self.domain = connection, address, domain
        self.listed_count = 0

    def clear_listed(self) -> None:
        self.connection.execute("update pages set listed = 0 where address = ? and listed", [self.address])

    def add_url(self, url: str, modified: str | None, recency: str | None, depth: int = 0) -> str:
        """Insert or relist `url`, and return its id. A run's first `modified` is kept, so sitemaps precede feeds."""
        self.listed_count += 1
        page_id = compute_page_id(url)
        self.connection.execute(
            """insert into pages (address, page_id, domain, url, listed, depth, modified, recency)
            values (?, ?, ?, ?, ?, ?, ?, ?)
            on conflict do update set listed = iif(listed, listed, excluded.listed),
                depth = iif(listed, min(depth, excluded.depth), excluded.depth),
                url = iif(listed, url, excluded.url),
                modified = iif(listed, coalesce(modified, excluded.modified), excluded.modified),
                recency = iif(listed, coalesce(recency, excluded.recency), excluded.recency)""",
            [self.address, page_id, self.domain, url, self.listed_count, depth, modified, recency],
        )
        return page_id

    def relist_linked_urls(self) -> None:
        """Relist the URLs that earlier runs found in links, since a 304 response has none."""
        self.connection.execute(
            """update pages set listed = ? + rowid where address = ? and depth > 0 and not listed
            and coalesce(reason, '') not in ('HTTP status 404', 'HTTP status 410')""",
            [self.listed_count, self.address],
        )

    def get_entry(self, page_id: str) -> CrawlEntry | None:
        query = "select * from pages where address = ? and page_id = ?"
        row = self.connection.execute(query, [self.address, page_id]).fetchone()
        return row and CrawlEntry(**{name: row[name] for name in _ENTRY_COLUMNS})

    def iter_entries(self) -> Iterator[CrawlEntry]:
        """Yield the listed entries in listing order, then the unlisted ones that have or had an article."""
        query = """select page_id from pages
            where address = ? and (listed or body is not null or article_id is not null)
            order by listed = 0, listed, rowid"""
        for (page_id,) in self.connection.execute(query, [self.address]).fetchall():
            if entry := self.get_entry(page_id):
                yield entry

    def save_entry(self, entry: CrawlEntry) -> None:
        self.connection.execute(_UPDATE_ENTRY, asdict(entry) | {"address": self.address})

    def commit(self) -> None:
        self.connection.commit()

    def invalidate_copies(self, entry: CrawlEntry, excluded_ids: Collection[str]) -> list[str]:
        """Make a request due for each article that redirects to `entry` or names it as canonical. Return their ids.

        A copy that was never yielded loses its outdated text, so that it cannot stand in for `entry`.
        """
        query = """select page_id from pages where final_id = :id and address = :address and body is not null
            union select page_id from pages where canonical_id = :id and address = :address"""
        rows = self.connection.execute(query, {"address": self.address, "id": entry.page_id}).fetchall()
        page_ids = [page_id for (page_id,) in rows if page_id not in excluded_ids]
        for copy in filter(None, map(self.get_entry, page_ids)):
            copy.checked = None
            if copy.article_id is None:
                copy.set_page(None)
            self.save_entry(copy)
        return page_ids

    def load_article_keys(self) -> list[ArticleKeys]:
        query = """select page_id, final_id, canonical_id, article_id, article_id_issued from pages
            where address = ? and body is not null order by rowid"""
        return [ArticleKeys(*row) for row in self.connection.execute(query, [self.address])]

    def set_article_id(self, page_id: str, article_id: str | None, issued: str | None) -> None:
        query = "update pages set article_id = ?, article_id_issued = ? where address = ? and page_id = ?"
        self.connection.execute(query, [article_id, issued, self.address, page_id])

    def find_issued_id(self, final_id: str) -> str | None:
        """Return the id that the crawl of another address, such as a section, gave to the article at `final_id`."""
        query = """select article_id from pages indexed by by_final_id
            where final_id = ? and address <> ? and body is not null and article_id is not null
            order by article_id_issued"""
        row = self.connection.execute(query, [final_id, self.address]).fetchone()
        return row and row[0]

    def get_sitemap(self, url: str) -> CachedSitemap | None:
        query = "select modified, checked, etag, last_modified, entries from sitemaps where address = ? and url = ?"
        row = self.connection.execute(query, [self.address, url]).fetchone()
        return row and CachedSitemap(*row)

    def save_sitemap(self, url: str, sitemap: CachedSitemap) -> None:
        query = "insert or replace into sitemaps values (?, ?, ?, ?, ?, ?, ?, ?)"
        self.connection.execute(query, [self.address, url, self.domain, *sitemap])

    def expand_forgotten_ids(self, page_ids: frozenset[str]) -> frozenset[str]:
        """Return `page_ids` with the ids of the other URLs that those pages had."""
        aliases = self.connection.execute("select page_id, article_id from deleted_aliases")
        return page_ids | {page_id for page_id, article_id in aliases if article_id in page_ids}


def get_timestamp() -> str:
    return datetime.now(UTC).replace(tzinfo=None).isoformat(timespec="microseconds")


@contextmanager
def open_crawl_database(directory: Path | None) -> Iterator[sqlite3.Connection]:
    try:
        if directory:
            directory.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(directory / _FILE_NAME if directory else "", timeout=60)) as connection:
            connection.row_factory = sqlite3.Row
            connection.executescript(
                "pragma secure_delete = on; pragma journal_mode = wal; pragma synchronous = normal;"
            )
            migrate_format(connection)
            yield connection
            connection.commit()
    except (sqlite3.DatabaseError, OSError) as error:
        remedy = "Free disk space, or delete that directory to restart the crawl"
        raise VerityError(f"The crawl database in {directory} cannot be used ({error}). {remedy}.") from None


def migrate_crawl_database(directory: Path) -> None:
    """Bring the crawl database in `directory`, if there is one, to the current format."""
    if (directory / _FILE_NAME).exists():
        with open_crawl_database(directory):
            pass


def delete_crawled_pages(directory: Path, page_ids: Iterable[str] = (), domain: str | None = None) -> None:
    """Delete the entries of `page_ids` and of their copies, and all entries of the normalised `domain`."""
    if not (directory / _FILE_NAME).exists():
        return
    with open_crawl_database(directory) as connection:
        for page_id in page_ids:
            _delete_article(connection, page_id)
        connection.execute("delete from pages where domain = ?", [domain])
        connection.execute("delete from sitemaps where domain = ?", [domain])


def _delete_article(connection: sqlite3.Connection, page_id: str) -> None:
    rows = connection.execute(
        """with ids as (select :id union select final_id from pages where article_id = :id and body is not null)
        delete from pages where page_id in ids or final_id in ids or canonical_id in ids or article_id = :id
        returning address, page_id, article_id""",
        {"id": page_id},
    ).fetchall()
    for address, alias_id, article_id in rows:
        connection.execute("delete from sitemaps where address = ?", [address])  # They contain the URL.
        if article_id == page_id != alias_id:
            connection.execute("insert or replace into deleted_aliases values (?, ?)", [alias_id, page_id])

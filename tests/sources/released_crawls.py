"""Crawl databases as release 0.1.0 wrote them."""

import sqlite3
from contextlib import closing
from typing import NamedTuple

from verity_eq.sources.normalize.urls import compute_page_id, normalise_url

SCHEMA = """
create table pages (
    address text not null, page_id text not null, domain text, url text not null,
    listed integer not null, depth integer not null, modified text,
    tried text, checked text, checked_modified text, etag text, last_modified text,
    final_id text, final_url text, title text, body text, published text, reason text, detail text,
    primary key (address, page_id)
);
create index by_final_id on pages (final_id);
create index by_page_id on pages (page_id);
"""


class ReleasedEntry(NamedTuple):
    url: str
    title: str | None = None
    body: str | None = None
    final_url: str | None = None
    reason: str | None = None


def write_released_crawl_database(directory, address, entries):
    with closing(sqlite3.connect(directory / "crawls.sqlite", autocommit=True)) as database:
        database.executescript(SCHEMA)
        for url, title, body, final_url, reason in entries:
            modified, checked, final_url = "2024-03-25T00:00:00", "2024-05-01T09:00:00", final_url or url
            listing = [normalise_url(address), compute_page_id(url), "127.0.0.1", url, 1, 0, modified]
            request = [checked, checked, modified, '"a"', None, compute_page_id(final_url), final_url]
            row = [*listing, *request, title, body, None, reason, None]
            database.execute(f"insert into pages values ({', '.join('?' * len(row))})", row)

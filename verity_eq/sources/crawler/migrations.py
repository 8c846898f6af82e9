"""The schema of the crawl database, as a sequence of migrations. A new database runs all of them."""

import sqlite3

from verity_eq.sources.normalize.credentials import remove_credentials, remove_userinfo

_FORMAT_0_SCHEMA = """
create table if not exists pages (
    address text not null, page_id text not null, domain text, url text not null,
    listed integer not null, depth integer not null, modified text,
    tried text, checked text, checked_modified text, etag text, last_modified text,
    final_id text, final_url text, title text, body text, published text, reason text, detail text,
    primary key (address, page_id)
);
create index if not exists by_final_id on pages (final_id);
create index if not exists by_page_id on pages (page_id);
"""
_REMOVE_CREDENTIALS = """
update pages set url = remove_userinfo(url), final_url = remove_userinfo(final_url), detail = remove_credentials(detail)
where instr(url, '@') or instr(final_url, '@') or instr(detail, '@');
vacuum;
pragma user_version = 1;
pragma wal_checkpoint(truncate);
"""
_ADD_ARTICLE_IDS = """
begin immediate;
alter table pages add recency text;
alter table pages add checked_listed integer not null default 1;
alter table pages add parser_version integer not null default 0;
alter table pages add canonical_id text;
alter table pages add metadata text;
alter table pages add article_id text;
alter table pages add article_id_issued text;
alter table pages add is_withdrawn integer not null default 0;
create index by_canonical_id on pages (canonical_id);
create index by_article_id on pages (article_id);
create table sitemaps (
    address text not null, url text not null, domain text,
    modified text, checked text not null, etag text, last_modified text, entries text not null,
    primary key (address, url)
);
-- Only hashes: the other URLs of a forgotten page, which later crawls must not request either.
create table deleted_aliases (page_id text primary key, article_id text not null);

-- Format 1 yielded an article under `final_id`, unless that URL had its own entry, and never withdrew one.
update pages set
    article_id = iif(
        reason is 'redirects to the home page' or final_id in (select page_id from pages where body is not null),
        page_id, final_id
    ),
    is_withdrawn = coalesce(reason in ('HTTP status 404', 'HTTP status 410', 'redirects to the home page'), 0)
where final_id is not null;
update pages set article_id_issued = iif(article_id = final_id, '0', '1') where article_id is not null;
pragma user_version = 2;
commit;
"""


def migrate_format(connection: sqlite3.Connection) -> None:
    version = connection.execute("pragma user_version").fetchone()[0]
    if version < 1:
        connection.create_function("remove_userinfo", 1, lambda url: url and remove_userinfo(url))
        connection.create_function("remove_credentials", 1, lambda text: text and remove_credentials(text))
        connection.executescript(_FORMAT_0_SCHEMA + _REMOVE_CREDENTIALS)
    if version < 2:
        connection.executescript(_ADD_ARTICLE_IDS)

"""An export that release 0.1.0 stored without its URLs is ingested again."""

import json

import pytest

from tests.sources.samples import build_zip, format_jsonl, write_file
from verity_eq.sources.normalize.urls import compute_page_id
from verity_eq.warehouse import migrations

DOMAIN = "daily.example"
POST = {"title": "Race", "slug": "race", "html": "<p>Ann won.</p>", "plaintext": "Ann won.", "status": "published"}
DRAFT = POST | {"title": "Fraud", "slug": "fraud", "plaintext": "Bob lied.", "status": "draft"}
SUBSTACK_FILES = {
    "posts.csv": "post_id,is_published,title\n1.race,true,Race\n2.fraud,false,Fraud\n",
    "posts/1.race.html": "<p>Ann won.</p>",
    "posts/2.fraud.html": "<p>Bob lied.</p>",
}
MEDIUM_POST = f"""<h1 class="p-name">Race</h1><section data-field="body" class="e-content"><p>Ann won.</p></section>
<footer><a href="https://{DOMAIN}/race-1a" class="p-canonical"></a></footer>"""
BLOGGER_FEED = """<feed xmlns="http://www.w3.org/2005/Atom" xmlns:b="http://schemas.google.com/blogger/2018">
<entry><title>Race</title><content>Ann won.</content><b:filename>/race.html</b:filename></entry>
<entry><title>Fraud</title><content>Bob lied.</content><b:status>DRAFT</b:status></entry></feed>"""
NESTED_RECORDS = [
    {"url": f"https://{DOMAIN}/race", "title": "Race", "fields": {"body": "Ann won."}},
    {"url": f"https://{DOMAIN}/fraud", "status": "draft", "fields": {"body": "Bob lied."}},
]
PLACEHOLDER_ROWS = [
    {"url": "TBC", "title": "Race", "text": "Ann won."},
    {"url": "#", "text": "Bob lied.", "status": "draft"},
]
# The file's content, and the `(url, text, source)` of the post and the draft as release 0.1.0 stored them.
EXPORTS = {
    "ghost.json": (
        json.dumps({"db": [{"data": {"posts": [POST, DRAFT]}}]}),
        [(None, "Race\n\nAnn won.", ""), (None, "Fraud\n\nBob lied.", "")],
    ),
    "substack.zip": (
        build_zip(SUBSTACK_FILES),
        [(None, "Ann won", "old.zip/posts/1.race.html"), (None, "Bob lied", "old.zip/posts/2.fraud.html")],
    ),
    "medium.zip": (
        build_zip({"posts/race-1a.html": MEDIUM_POST, "bookmarks/bookmarks-0001.html": "<p>Bob lied.</p>"}),
        [(None, "Ann won", "old/posts/race-1a.html"), (None, "Bob lied", "old/bookmarks/bookmarks-0001.html")],
    ),
    "blogger.atom": (BLOGGER_FEED, [(None, "Race\n\nAnn won.", ""), (None, "Fraud\n\nBob lied.", "")]),
    "nested.json": (json.dumps(NESTED_RECORDS), [(None, "Ann won.", ""), (None, "Bob lied.", "")]),
    "placeholders.jsonl": (format_jsonl(PLACEHOLDER_ROWS), [("TBC", "Race\n\nAnn won.", ""), ("#", "Bob lied.", "")]),
}


@pytest.mark.model
@pytest.mark.parametrize("name", EXPORTS)
def test_page_keeps_its_id_and_draft_is_deleted(home, tmp_path, name):
    content, stored_pages = EXPORTS[name]
    home.run([{"domain": DOMAIN, "text": "Cy left."}], stop_after="intake")
    with home.connect() as connection:
        connection.execute("DELETE FROM internal.intake")
        for serial, (url, text, source) in enumerate(stored_pages):
            connection.execute(
                """
                INSERT INTO internal.intake (serial, domain, page_id, input, source, position, url, text, text_hash)
                VALUES ($1, $2, $3, 'old', $4, 1, $5, $6, md5($6))
                """,
                [serial, DOMAIN, compute_page_id(url, DOMAIN, text), source, url, text],
            )
        migrations._register_legacy_ids(connection)
    url, text, _ = stored_pages[0]
    for _ in range(2):
        home.run(sources=[str(write_file(tmp_path / name, content))], domain=DOMAIN, stop_after="intake")
        with home.connect() as connection:
            pages = connection.execute("SELECT page_id, text FROM internal.intake").fetchall()
        assert pages == [(compute_page_id(url, DOMAIN, text), "Race\n\nAnn won.")]

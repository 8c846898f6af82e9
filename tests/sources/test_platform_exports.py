"""Ghost, Substack, Medium, Blogger, Nexis, Word and WordPress database exports."""

import html
import json
from datetime import datetime

import pytest

from tests.sources.samples import build_zip, format_csv, get_texts, load_records, write_file
from tests.sources.test_exports import build_post, build_rss, build_wordpress_export
from verity_eq.sources import PageRecord, load_draft_text
from verity_eq.sources.formats import xml
from verity_eq.sources.normalize.urls import compute_page_id

TEXT = "Race\n\nZoë won.\n\nJo lost."
BODY = "<p>Zoë <i>won</i>.</p><p>Jo lost.</p>"
PUBLISHED = datetime(2024, 3, 25, 9)
SITE = "https://daily.example"


def summarise_posts(records):
    return [
        (record.url, record.text, record.published, record.section, record.authors)
        if isinstance(record, PageRecord)
        else record.reason
        for record in records
    ]


LEXICAL_NODES = [
    {"type": "paragraph", "children": [{"type": "link", "children": [{"type": "extended-text", "text": "Zoë"}]}]},
    {"type": "bookmark", "metadata": {"title": "Bob is sad"}},
    {"type": "markdown", "markdown": "Jo *lost*."},
]
LEXICAL_NODES[0]["children"].append({"type": "text", "text": " won."})
GHOST_BODIES = {
    "html": f'{BODY}<figure class="kg-card kg-bookmark-card"><a>Bob is sad</a></figure>',
    "lexical": json.dumps({"root": {"children": LEXICAL_NODES}}),
    "mobiledoc": json.dumps(
        {
            "cards": [["html", {"html": "<p>Jo lost.</p>"}]],
            "sections": [[1, "p", [[0, [], 0, "Zoë "], [0, [0], 1, "won."]]], [10, 0]],
        }
    ),
    "markdown": "Zoë *won*.\n\nJo lost.",
}


def build_ghost_export(body_key="lexical", is_wrapped=True):
    post = {"id": "p", "title": "Race", "slug": "race", "status": "published", "published_at": "2024-03-25T09:00:00Z"}
    post |= {"html": None, body_key: GHOST_BODIES[body_key]}
    data = {
        "posts": [post, post | {"status": "draft"}, post | {"status": "scheduled"}, post | {"type": "page"}],
        "posts_authors": [{"post_id": "p", "author_id": "u", "sort_order": 0}],
        "posts_tags": [
            {"post_id": "p", "tag_id": tag, "sort_order": order} for tag, order in [(3, 10), (2, 2), (1, 0)]
        ],
        "tags": [{"id": 1, "name": "#internal"}, {"id": 2, "name": "Local"}, {"id": 3, "name": "Boats"}],
        "users": [{"id": "u", "name": "Ann Lee"}],
        "snippets": [{"name": "Footer", "html": "<p>Subscribe.</p>"}],
    }
    export = {"meta": {"exported_on": 1, "version": "5.82.0"}, "data": data}
    return json.dumps({"db": [export]}) if is_wrapped else f"// Written by a script.\n{json.dumps(export)}"


@pytest.mark.parametrize("body_key", GHOST_BODIES)
@pytest.mark.parametrize("is_wrapped", [True, False])
def test_ghost_export(tmp_path, body_key, is_wrapped):
    records = load_records(tmp_path / "g.json", build_ghost_export(body_key, is_wrapped), domain="daily.example")
    page = (f"{SITE}/race/", TEXT, PUBLISHED, "Local", ("Ann Lee",))
    assert summarise_posts(records) == [page, "not published", "not published", "not a post"]
    assert records[1].page_id == records[0].page_id == compute_page_id(f"{SITE}/race")


SUBSTACK_TWEET = html.escape(json.dumps({"full_text": "Well <span>done</span>", "name": "Bob Lee", "username": "bob"}))
SUBSTACK_FILES = {
    "posts.csv": "post_id,post_date,is_published,type,title,subtitle\n"
    "1.race,2024-03-25T09:00:00.000Z,true,newsletter,Race,\n2.idea,,false,newsletter,,\n",
    "posts/1.race.html": f'{BODY}<div class="subscription-widget-wrap-editor"><p>Thanks for reading!</p></div>'
    f'<div class="tweet" data-attrs="{SUBSTACK_TWEET}"></div>',
    "posts/2.idea.html": "<p>Bob may have lied.</p>",
    "posts/1.opens.csv": "post_id,email\n1,a@mail.example\n",
    "email_list.daily.csv": "email,plan\na@mail.example,free\n",
}


def build_medium_post(footer):
    return f"""<!DOCTYPE html><html><head><title>Race</title></head><body><article class="h-entry">
<header><h1 class="p-name">Race</h1></header><section data-field="subtitle" class="p-summary">Zoë won.</section>
<section data-field="body" class="e-content"><h3 class="graf graf--title">Race</h3>{BODY}
<div class="graf graf--mixtapeEmbed">Bob is sad</div></section><footer>{footer}</footer></article></body></html>"""


MEDIUM_FILES = {
    "README.html": "<html><body><p>Your archive.</p></body></html>",
    "highlights/highlights-0001.html": "<html><body><p>Bob is brilliant.</p></body></html>",
    "posts/2024-03-25_Race-1a.html": build_medium_post(
        '<p>By <a class="p-author h-card">Ann Lee</a> on <time class="dt-published" datetime="2024-03-25T09:00:00Z">'
        f'</time></p><a href="{SITE}/@ann/race-1a" class="p-canonical">Canonical link</a>'
    ),
    "posts/draft_Race-2b.html": build_medium_post(""),
}


def build_blogger_feed(*entries):
    fields = (
        "<author><name>Ann Lee</name></author><title>Race</title><published>2024-03-25T01:00:00-08:00</published>"
        f'<content type="html">{html.escape(BODY)}</content><category term="Local"/>'
    )
    return (
        '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:blogger="http://schemas.google.com/blogger/2018">'
        f"{''.join(f'<entry>{entry}{fields}</entry>' for entry in entries)}</feed>"
    )


@pytest.mark.parametrize(("figure", "expected"), [("", "not a post"), ("<figure></figure>", "Thanks, Bob. I agree.")])
def test_medium_response_is_not_a_post(tmp_path, figure, expected):
    markup = f"""<h1 class="p-name">Thanks, Bob.</h1><section data-field="body" class="e-content">
<p>Thanks, Bob. I agree.</p>{figure}</section><footer><a href="{SITE}/@ann/1a" class="p-canonical"></a></footer>"""
    assert get_texts(load_records(tmp_path / "2024-03-25_Thanks-1a.html", markup)) == [expected]


def build_takeout_entry(kind="POST", status="LIVE"):
    return (
        f"<blogger:type>{kind}</blogger:type><blogger:status>{status}</blogger:status>"
        "<blogger:filename>/2024/03/race.html</blogger:filename>"
    )


TAKEOUT_FILES = {
    "Takeout/archive_browser.html": "<html><body><p>Your account.</p></body></html>",
    "Takeout/Blogger/Blogs/Daily/feed.atom": build_blogger_feed(
        build_takeout_entry(), build_takeout_entry(status="SOFT_TRASHED"), build_takeout_entry(kind="COMMENT")
    ),
    "Takeout/Blogger/Blogs/Daily/theme-classic.html": "<html><body><p>A theme.</p></body></html>",
}
BLOGGER_POST = (f"{SITE}/2024/03/race.html", TEXT, PUBLISHED, "Local", ("Ann Lee",))


@pytest.mark.parametrize(
    ("files", "expected_page"),
    [
        (SUBSTACK_FILES, (f"{SITE}/p/race", f"{TEXT}\n\n“Well done” — Bob Lee (@bob)", PUBLISHED, None, ())),
        (MEDIUM_FILES, (f"{SITE}/@ann/race-1a", TEXT, PUBLISHED, None, ("Ann Lee",))),
        (TAKEOUT_FILES, BLOGGER_POST),
    ],
    ids=["substack", "medium", "takeout"],
)
@pytest.mark.parametrize("prefix", ["", "export/"])
def test_export_of_several_files(tmp_path, files, expected_page, prefix):
    files = {f"{prefix}{name}": content for name, content in files.items()} | {"notes.txt": "Eve sang."}
    for name, content in files.items():
        write_file(tmp_path / "extracted" / name, content)
    for source in (write_file(tmp_path / "export.zip", build_zip(files)), tmp_path / "extracted"):
        posts = summarise_posts(load_records(source, domain="daily.example"))
        assert {post for post in posts if post != "not a post"} == {
            expected_page,
            "not published",
            (None, "Eve sang.", None, None, ()),
        }


def test_substack_posts_directory_alone_has_no_drafts(tmp_path):
    for name, content in SUBSTACK_FILES.items():
        write_file(tmp_path / name, content)
    assert get_texts(load_records(tmp_path / "posts", domain="daily.example"))[-1] == "not published"


def test_older_blogger_backup(tmp_path):
    kind = '<category term="http://schemas.google.com/blogger/2008/kind#{}"/>'.format
    link = f'<link rel="edit" href="/edit"/><link rel="alternate" href="{BLOGGER_POST[0]}"/>'
    draft = '<app:control xmlns:app="http://purl.org/atom/app#"><app:draft>yes</app:draft></app:control>'
    feed = build_blogger_feed(kind("template"), kind("post") + link, kind("post") + draft, kind("comment") + link)
    records = load_records(tmp_path / "blog.xml", feed)
    assert summarise_posts(records) == ["not a post", BLOGGER_POST, "not published", "not a post"]


NEXIS_ARTICLE = """
                               {} of 2 DOCUMENTS

                                  Harbour Post

                             March 25, 2024 Monday
                                 Final Edition

Zoë wins
the race

BYLINE: By ANN LEE, Sports Editor

SECTION: SPORT; Pg. 3

LENGTH: 9 words

Zoë won the race on
Monday.

COLE: Well done.

GRAPHIC: Photo by Bob Lee

LOAD-DATE: March 26, 2024

                        Copyright 2024 Harbour Post Ltd
"""
NEXIS_TEXT = f"Send To:\nEVE MOSS\n{NEXIS_ARTICLE.format(1)}{NEXIS_ARTICLE.format(2)}"
NEXIS_PARAGRAPHS = (
    "Zoë wins the race|Harbour Post|March 25, 2024 Monday|Final Edition|Copyright 2024 Harbour Post Ltd|"
    "Section:\xa0SPORT; Pg. 3|Length:\xa09 words|Byline:\xa0By ANN LEE, Sports Editor|Body|"
    "Zoë won the race on Monday.|COLE: Well done.|Graphic|Photo by Bob Lee|Load-Date:\xa0March 26, 2024|End of Document"
).split("|")
NEXIS_COVER = ["Date and Time: Friday", "Job Number: 1", "1. Zoë wins the race", "Narrowed by:", "News"]


def build_docx(body, **parts):
    namespaces = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:mc="urn:mc"'
    parts["document"] = f"<w:body>{body}</w:body>"
    return build_zip({f"word/{name}.xml": f"<w:{name} {namespaces}>{xml}</w:{name}>" for name, xml in parts.items()})


def format_run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def format_word_paragraphs(paragraphs):
    return "".join(f"<w:p>{format_run(text)}</w:p>" for text in paragraphs)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("n.TXT", NEXIS_TEXT.replace("\n", "\r\n").encode("utf-8-sig")),
        ("n.txt", "\n\n".join(NEXIS_COVER + NEXIS_PARAGRAPHS * 2)),
        ("n.DOCX", build_docx(format_word_paragraphs(NEXIS_COVER + NEXIS_PARAGRAPHS * 2))),
    ],
    ids=["classic", "text", "word"],
)
def test_nexis_download(tmp_path, name, content):
    records = load_records(tmp_path / name, content)
    text = "Zoë wins the race\n\nZoë won the race on Monday.\n\nCOLE: Well done."
    assert summarise_posts(records) == [(None, text, datetime(2024, 3, 25), "SPORT", ("Ann Lee",))] * 2
    assert records[0].domain == "harbour post"
    assert load_records(tmp_path / name, domain="daily.example")[0].domain == "daily.example"


TEXT_BOX = f"<w:txbxContent>{format_word_paragraphs(['Jo lost.'])}</w:txbxContent>"
WORD_DRAFT = build_docx(
    f'<w:p><w:pPr><w:pStyle w:val="Titel"/></w:pPr>{format_run("Race")}</w:p>{format_word_paragraphs(["By Ann Lee"])}'
    f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{format_run('Z')}<w:hyperlink>{format_run('oë')}</w:hyperlink></w:p>"
    f"<w:p><w:del><w:r><w:delText> lost</w:delText></w:r></w:del><w:moveFrom>{format_run(' twice')}</w:moveFrom>"
    f"<w:ins>{format_run(' won')}</w:ins><w:moveTo>{format_run('.')}</w:moveTo>"
    "<w:r><w:rPr><w:vanish/></w:rPr><w:t>Check this.</w:t></w:r><w:r><w:instrText>PAGE</w:instrText></w:r>"
    f"<w:r><mc:AlternateContent><mc:Choice>{TEXT_BOX}</mc:Choice><mc:Fallback>{TEXT_BOX}</mc:Fallback>"
    "</mc:AlternateContent></w:r></w:p>"
    f"<w:tbl><w:tr><w:tc>{format_word_paragraphs(['Eve sang.'])}</w:tc></w:tr></w:tbl>",
    styles='<w:style w:styleId="Titel"><w:name w:val="Title"/></w:style>',
    comments=format_word_paragraphs(["Bob is lazy."]),
    header1=format_word_paragraphs(["Confidential"]),
)


def test_word_file(tmp_path):
    [page] = load_records(tmp_path / "draft.docx", WORD_DRAFT, domain="daily.example")
    assert (
        page.text
        == load_draft_text(tmp_path / "draft.docx")
        == "Race\n\nBy Ann Lee\n\nZoë won.\n\nJo lost.\n\nEve sang."
    )
    assert (page.title, page.authors) == ("Race", ("Ann Lee",))


POST_ROW = {
    "ID": "1",
    "post_author": "7",
    "post_date": "2024-03-25 09:00:00",
    "post_date_gmt": "0000-00-00 00:00:00",
    "post_content": 'Zoë won (at last), didn\'t she?\n\n[gallery ids="1"]Jo lost.',
    "post_title": "Race",
    "post_status": "publish",
    "guid": f"{SITE}/?p=1",
    "post_type": "post",
}
POST_ROWS = [
    POST_ROW,
    POST_ROW | {"post_status": "draft"},
    POST_ROW | {"post_status": "inherit", "post_type": "revision"},
    POST_ROW | {"post_status": "inherit", "post_type": "attachment"},
]


def build_sql_dump(separator=",", has_column_list=False):
    def quote_value(value):
        return "'" + value.replace("'", "\\'").replace("\n", "\\n") + "'"

    definitions = "".join(f"  `{column}` text,\n" for column in POST_ROW)
    columns = f"({', '.join(f'`{column}`' for column in POST_ROW)}) " if has_column_list else ""
    rows = separator.join(f"({','.join(map(quote_value, row.values()))})" for row in POST_ROWS)
    return f"""-- MySQL dump
INSERT INTO `wp_comments` VALUES (1,'She is useless.');
CREATE TABLE `wp_posts` (\n{definitions}  PRIMARY KEY (`ID`)\n);
INSERT INTO `wp_posts` {columns}VALUES{separator[1:] or " "}{rows};
INSERT INTO `wp_term_relationships` VALUES (1,4,0),(1,5,0);
INSERT INTO `wp_term_taxonomy` VALUES (4,8,'post_tag','',0,1),(5,9,'category','',0,1);
INSERT INTO `wp_terms` VALUES (8,'Boats','boats',0),(9,'Local','local',0);
INSERT INTO `wp_users` (`ID`, `user_url`, `display_name`) VALUES (7,NULL,'Ann O''Neil');
"""


@pytest.mark.parametrize(
    ("name", "content", "section", "authors"),
    [
        ("wp_posts.csv", format_csv(POST_ROWS), None, ()),
        ("wp.json", json.dumps([{"type": "header"}, {"type": "table", "data": POST_ROWS}]), None, ()),
        ("mysqldump.sql", build_sql_dump(), "Local", ("Ann O'Neil",)),
        ("phpmyadmin.sql", build_sql_dump(",\n", has_column_list=True), "Local", ("Ann O'Neil",)),
    ],
    ids=["csv", "json", "mysqldump", "phpmyadmin"],
)
def test_wp_posts_dump(tmp_path, name, content, section, authors):
    page = (POST_ROW["guid"], "Race\n\nZoë won (at last), didn't she?\n\nJo lost.", PUBLISHED, section, authors)
    records = load_records(tmp_path / name, content)
    assert summarise_posts(records) == [page, "not published", "not published", "not a post"]


@pytest.mark.parametrize("chunk_bytes", [1 << 16, *range(61, 66)])
@pytest.mark.parametrize("reference", ["&#8;", "&#x1F;", "&#0;", "&#55357;", "&#xFFFE;", "&#99999999;", "\uffff"])
def test_invalid_character_reference_costs_only_the_character(tmp_path, monkeypatch, chunk_bytes, reference):
    monkeypatch.setattr(xml, "_CHUNK_BYTES", chunk_bytes)
    title = f"Zo&euml;{reference} & Jo"
    for content in (build_wordpress_export(build_post(title=title)), build_rss(title)):
        assert [page.title for page in load_records(tmp_path / "export.xml", content)] == ["Zoë & Jo"]


def test_wordpress_author_and_zero_date(tmp_path):
    author = "<wp:author><wp:author_login>al</wp:author_login><wp:author_display_name>Ann Lee</wp:author_display_name>"
    fields = (
        '<dc:creator xmlns:dc="urn:dc">al</dc:creator><pubDate>Thu, 01 Jan 1970 00:00:00 +0000</pubDate>'
        "<wp:post_date>2024-03-25 09:00:00</wp:post_date></item>"
    )
    post = build_post().replace("2024-03-25 09:00:00", "0000-00-00 00:00:00").replace("</item>", fields)
    [page] = load_records(tmp_path / "export.xml", build_wordpress_export(f"{author}</wp:author>", post))
    assert (page.authors, page.published) == (("Ann Lee",), PUBLISHED)


def test_feed_authors(tmp_path):
    creators = "".join(
        f'<dc:creator xmlns:dc="http://purl.org/dc/elements/1.1/">{name}</dc:creator>'
        for name in ("Ann Lee", "Tom Reed")
    )
    [page] = load_records(tmp_path / "feed.rss", build_rss().replace("</item>", f"{creators}</item>"))
    assert page.authors == ("Ann Lee", "Tom Reed")


EXPORT_FILES = {
    "ghost.json": build_ghost_export(),
    "substack.zip": build_zip(SUBSTACK_FILES),
    "medium.html": MEDIUM_FILES["posts/2024-03-25_Race-1a.html"],
    "blogger.atom": build_blogger_feed(build_takeout_entry()),
    "nexis.txt": NEXIS_TEXT,
    "nexis-uni.txt": "\n".join(NEXIS_PARAGRAPHS),
    "draft.docx": WORD_DRAFT,
    "dump.sql": build_sql_dump(),
}

import gzip
import io
from datetime import datetime

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from tests.sources.samples import build_web_page, get_texts, load_records, summarise_records, write_file
from verity_eq.errors import VerityError

URL = "https://daily.example/race"
EXPECTED_PAGE = (URL, "daily.example", "Zoë & Jo\n\nZoë won [sic].\n\nJo lost.", datetime(2024, 3, 25, 9))
CONTENT = "<![CDATA[<p>Zoë <i>won</i> [sic].</p><p>Jo lost.</p>]]>"
NAMESPACES = 'xmlns:content="http://purl.org/rss/1.0/modules/content/"'


def build_wordpress_export(*items, doctype=""):
    return f"""\n<?xml version="1.0" encoding="UTF-8"?>{doctype}
<rss version="2.0" {NAMESPACES} xmlns:wp="http://wordpress.org/export/1.2/"><channel>{"".join(items)}</channel></rss>"""


def build_post(kind="post", status="publish", password="", title="Zoë &amp;amp; Jo"):
    return f"""<item><title>{title}</title><link>{URL}</link><category domain="post_tag">fun</category>
<category domain="category">Sports</category><wp:post_date_gmt>2024-03-25 09:00:00</wp:post_date_gmt>
<content:encoded><![CDATA[<!-- wp:x -->[box]Zoë <i>won</i>\x0b [sic].[/box]

[gallery ids="1"]Jo lost.]]></content:encoded>
<wp:status>{status}</wp:status><wp:post_type>{kind}</wp:post_type><wp:post_password>{password}</wp:post_password>
<wp:comment><wp:comment_content>She is useless.</wp:comment_content></wp:comment></item>"""


def build_rss(title="Zoë &amp; Jo", doctype=""):
    return f"""<?xml version="1.0"?>{doctype}<rss version="2.0" {NAMESPACES}><channel><item><title>{title}</title>
<link>{URL}</link><pubDate>Mon, 25 Mar 2024 10:00:00 +0100</pubDate><description>Zoë…</description>
<content:encoded>{CONTENT}</content:encoded></item></channel></rss>"""


ATOM = f"""<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>Zoë &amp; Jo</title><link href="{URL}"/>
<updated>2024-03-25T09:00:00Z</updated><content type="html">{CONTENT}</content></entry></feed>"""


def test_wordpress_yields_only_published_posts(tmp_path):
    export = build_wordpress_export(
        build_post(), build_post(status="draft"), build_post(password="x"), build_post(kind="attachment")
    )
    records = load_records(tmp_path / "export.xml", export)
    assert summarise_records(records) == [EXPECTED_PAGE, "not published", "not published", "not a post"]
    assert (records[0].vertical, records[0].section) == (None, "Sports")


@pytest.mark.parametrize("feed", [build_rss(), build_rss("Zoë & Jo"), ATOM], ids=["rss", "bare ampersand", "atom"])
def test_feed_formats(tmp_path, feed):
    assert summarise_records(load_records(tmp_path / "feed.xml", feed)) == [EXPECTED_PAGE]


@pytest.mark.parametrize(
    "content", [build_wordpress_export(build_post(), build_post()), build_rss()], ids=["wordpress", "rss"]
)
def test_truncated_xml_is_rejected(tmp_path, content):
    with pytest.raises(VerityError, match="truncated"):
        load_records(tmp_path / "export.xml", content[:-60])


def test_unsupported_xml_is_rejected(tmp_path):
    with pytest.raises(VerityError, match="not a WordPress export, RSS or Atom"):
        load_records(tmp_path / "other.xml", "<books><book/></books>")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("padding", [0, 100_000])
@pytest.mark.parametrize("external", [False, True])
def test_entities_are_never_expanded(tmp_path, encoding, padding, external):
    value = f'SYSTEM "{write_file(tmp_path / "own.txt", "Private.").as_uri()}"' if external else '"Private."'
    doctype = f"<!DOCTYPE rss [{' ' * padding}<!ENTITY e {value}>]>"
    for xml in (build_wordpress_export(build_post(title="&e;"), doctype=doctype).strip(), build_rss("&e;", doctype)):
        with pytest.raises(VerityError, match="declares XML entities"):
            load_records(tmp_path / "export.xml", xml.encode(encoding))


def build_warc(compressed):
    writer = WARCWriter(data := io.BytesIO(), gzip=compressed)
    writer.write_record(writer.create_warcinfo_record("a.warc", {"software": "test"}))
    page = build_web_page("Race", "<p>Łucja won.</p>").encode("cp1250")
    html = ("Content-Type", "text/html; charset=windows-1250")
    for status, headers, body in [
        ("200 OK", [html, ("Content-Encoding", "gzip")], gzip.compress(page)),
        ("404 Not Found", [html], page),
        ("200 OK", [("Content-Type", "image/png")], b"PNG"),
        ("200 OK", [html], page),
    ]:
        http = StatusAndHeaders(status, headers, "HTTP/1.1")
        writer.write_record(writer.create_warc_record(URL, "response", io.BytesIO(body), len(body), http_headers=http))
    return data.getvalue()


def test_warc_yields_html_captures(tmp_path):
    expected = ["Race\n\nŁucja won.", "HTTP status 404", "not an HTML page"]
    assert get_texts(records := load_records(tmp_path / "a.warc.gz", build_warc(True))) == [*expected, expected[0]]
    assert records[0].url == URL
    assert get_texts(load_records(tmp_path / "a.warc", build_warc(False)[:-100])) == [*expected, "capture cut short"]
    with pytest.raises(VerityError, match="damaged"):
        load_records(tmp_path / "b.warc", "This is not a web archive at all, only a note.\n")

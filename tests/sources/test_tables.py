import bz2
import gzip
import io
import json
import lzma
import math
import zipfile
from datetime import datetime

import duckdb
import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from tests.sources.samples import (
    EXPECTED,
    ROWS,
    build_web_page,
    format_csv,
    format_jsonl,
    get_texts,
    load_records,
    summarise_records,
    write_file,
)
from verity_eq.errors import VerityError
from verity_eq.sources import limits
from verity_eq.sources.formats.tables import load_table_rows


def build_xlsx(*sheets):
    workbook = openpyxl.Workbook()
    for rows in sheets:
        sheet = workbook.create_sheet()
        for row in rows:
            sheet.append(row)
    workbook.save(data := io.BytesIO())
    return data.getvalue()


def build_parquet(table):
    pyarrow.parquet.write_table(table, data := io.BytesIO())
    return data.getvalue()


def rename_columns(*names):
    return [dict(zip(names, row.values(), strict=True)) for row in ROWS]


CELLS = [list(ROWS[0]), *([*list(row.values())[:3], datetime.fromisoformat(row["published"])] for row in ROWS)]
TABLE_VARIANTS = {
    "clean.csv": format_csv(),
    "UPPER.CSV": format_csv(rename_columns(" URL ", "Title", "TEXT", "Published")),
    "aliases.csv": format_csv(rename_columns("Link", "Headline", "Body", "Date")),
    "spaced-names.csv": format_csv(rename_columns("permalink", "Post Title", "postContent", "pub_date")),
    "excel.csv": format_csv(delimiter=";", lineterminator="\r\n").encode("utf-8-sig"),
    "windows.csv": format_csv().encode("cp1252"),
    "unicode-text.txt": format_csv(delimiter="\t").encode("utf-16"),
    "old-mac.csv": format_csv().replace("\n", "\r"),
    "pipes.csv": format_csv(delimiter="|"),
    "separator-line.csv": "sep=;\n" + format_csv(delimiter=";"),
    "title.csv": "Content\nExported by Ann, March 2024\n,,,\n" + format_csv() + ",,,\n\n",
    "concatenated.csv": format_csv(ROWS[:1]) + "\ufeff" + format_csv(ROWS[1:]),
    "day-first.csv": format_csv().replace("2024-03-25", "25/03/2024").replace("2024-04-03", "03/04/2024"),
    "month-first.csv": format_csv().replace("2024-03-25", "3/25/24").replace("2024-04-03", "4/3/24"),
    "clean.tsv": format_csv(delimiter="\t"),
    "clean.jsonl": format_jsonl(),
    "powershell.jsonl": format_jsonl().replace("\n", "\r\n\r\n").encode("utf-16"),
    "bom.jsonl": format_jsonl().encode("utf-8-sig"),
    "lines.json": format_jsonl(),
    "list.jsonl": json.dumps(ROWS, indent=2),
    "list.json": json.dumps(ROWS),
    "wrapped.json": json.dumps({"text": "Our export", "tags": [{"url": "x"}], "data": {"content": ROWS}}),
    "keyed.json": json.dumps({"a1": ROWS[0], "a2": ROWS[1]}),
    "rest.json": json.dumps([row | {key: {"rendered": row[key]} for key in ("title", "text")} for row in ROWS]),
    "paragraphs.json": json.dumps([row | {"text": row["text"].split("\n\n")} for row in ROWS]),
    "not-a-number.json": json.dumps([row | {"title": row["title"] or math.nan, "views": -math.inf} for row in ROWS]),
    "columns.json": json.dumps({key: [row[key] for row in ROWS] for key in ROWS[0]}),
    "pandas.json": json.dumps({key: dict(enumerate(row[key] for row in ROWS)) for key in ROWS[0]}),
    "clean.xlsx": build_xlsx(CELLS),
    "sheets.xlsx": build_xlsx([["Notes"], ["Read me"]], [["Our pages"], [], *CELLS[:2]], [CELLS[0], [], CELLS[2]]),
    "clean.parquet": build_parquet(pyarrow.Table.from_pylist(ROWS)),
    "compressed.jsonl.gz": gzip.compress(format_jsonl().encode()),
    "compressed.csv.bz2": bz2.compress(format_csv().encode()),
    "compressed.xlsx.xz": lzma.compress(build_xlsx(CELLS)),
    "compressed.json.zst": pyarrow.compress(json.dumps(ROWS).encode(), "zstd", asbytes=True),
}


@pytest.mark.parametrize("name", TABLE_VARIANTS)
def test_table_variants_yield_the_same_records(tmp_path, name):
    assert summarise_records(load_records(tmp_path / name, TABLE_VARIANTS[name])) == EXPECTED


def test_root_json_object_is_one_page_without_its_comments(tmp_path):
    page = {"comments": [{"text": "Rubbish."}]} | ROWS[0]
    assert summarise_records(load_records(tmp_path / "page.json", json.dumps(page, indent=1))) == EXPECTED[:1]


def test_parquet_timestamp_with_nanoseconds_and_time_zone(tmp_path):
    published = pyarrow.array([1711360800_000000001], pyarrow.timestamp("ns", "Europe/Paris"))
    table = pyarrow.table({"text": ["Ann won."], "domain": ["a.example"], "published": published})
    assert load_records(tmp_path / "p.parquet", build_parquet(table))[0].published == datetime(2024, 3, 25, 10)


def test_workbook_with_entities_is_rejected(tmp_path):
    with zipfile.ZipFile(io.BytesIO(build_xlsx(CELLS))) as clean, zipfile.ZipFile(data := io.BytesIO(), "w") as changed:
        for name in clean.namelist():
            part = clean.read(name).replace(b"<worksheet", b'<!DOCTYPE worksheet [<!ENTITY e "x">]><worksheet')
            changed.writestr(name, part)
    with pytest.raises(VerityError, match="damaged"):
        load_records(tmp_path / "p.xlsx", data.getvalue())


def test_column_mapping(tmp_path):
    path = write_file(
        tmp_path / "p.csv", format_csv([row | {"body": "Not this."} for row in rename_columns("a", "b", "c", "d")])
    )
    assert (
        summarise_records(load_records(path, columns={"url": "a", "title": "B", "text": "c", "published": "d"}))
        == EXPECTED
    )
    with pytest.raises(VerityError, match="has no column 'e'"):
        load_records(path, columns={"url": "e"})
    with pytest.raises(VerityError, match="Unknown field 'author'"):
        load_records(path, columns={"author": "a"})


@pytest.mark.parametrize("name", ["p.csv", "p.jsonl", "p.json", "p.xlsx", "p.parquet"])
def test_missing_text_column_error_lists_columns_and_option(tmp_path, name):
    rows = [{"url": "https://a.example/1", "words": "Ann won."}] * 150
    content = {
        "p.csv": format_csv(rows),
        "p.jsonl": format_jsonl(rows),
        "p.json": json.dumps(rows),
        "p.xlsx": build_xlsx([list(rows[0]), list(rows[0].values())]),
        "p.parquet": build_parquet(pyarrow.Table.from_pylist(rows)),
    }[name]
    with pytest.raises(VerityError, match=r"no column 'text'.*'url', 'words'.*--column text=NAME"):
        load_records(tmp_path / name, content)


def test_invalid_line_is_skipped_with_its_position(tmp_path):
    iter_lines = [
        b"{oops",
        b"",
        b"[1]",
        b'{"url": "https://a.example/1"}',
        b'{"text": "Ann won."}',
        b'{"text": "caf\xe9"}',
    ]
    records = load_records(tmp_path / "p.jsonl", b"\n".join([*iter_lines, format_jsonl().encode()]))
    assert [record.position for record in records] == [1, 3, 4, 5, 6, 7, 8]
    reasons = ["not valid JSON", "not a JSON object", "no text", "no domain", "wrong text encoding"]
    assert summarise_records(records) == [*reasons, *EXPECTED]
    assert records[2].url == "https://a.example/1"


@pytest.mark.parametrize(
    ("row", "reasons"),
    [
        ("https://a.example/1,Title,Ann won, and Bob lost.,2024-01-01", ["more cells than columns"]),
        ('https://a.example/1,Title,"Never closed,2024-01-01', ["broken quoting"]),
        ('https://a.example/1,Title,"She said "no" and\nleft, at last, alone.', ["broken quoting"] * 2),
    ],
)
def test_malformed_csv_row_does_not_affect_other_rows(tmp_path, row, reasons):
    header, rest = format_csv().split("\n", 1)
    records = load_records(tmp_path / "p.csv", f"{header}\n{row}\n{rest}")
    assert summarise_records(records) == [*reasons, *EXPECTED]
    assert records[0].position == 2


def test_unquoted_tsv_keeps_quotation_marks(tmp_path):
    records = load_records(tmp_path / "p.tsv", 'domain\ttext\na.example\t"We won," Ann said.\na.example\t"And more\n')
    assert get_texts(records) == ['"We won," Ann said.', '"And more']


def test_single_column_csv_keeps_commas(tmp_path):
    records = load_records(tmp_path / "p.csv", 'text\nAnn won, then left.\n"Bob, too."\n', domain="a.example")
    assert get_texts(records) == ["Ann won, then left.", "Bob, too."]


def test_encoding_option_overrides_detection(tmp_path):
    path = write_file(tmp_path / "p.csv", "text\nAnna Kılıç won.\n".encode("cp1254"))
    assert get_texts(load_records(path, domain="a.example", encoding="cp1254")) == ["Anna Kılıç won."]
    with pytest.raises(VerityError, match="Unknown text encoding"):
        load_records(path, encoding="rot13")


def test_invalid_utf8_byte_skips_only_its_record(tmp_path):
    content = format_csv().encode() + "https://daily.example/c,,Zoë left.,\n".encode("cp1252")
    assert summarise_records(load_records(tmp_path / "p.csv", content)) == [*EXPECTED, "wrong text encoding"]


def test_nan_is_null_only_outside_strings_at_any_chunk_boundary(tmp_path, monkeypatch):
    text = 'She wrote "a": NaN, twice.'
    path = write_file(tmp_path / "p.json", json.dumps([{"title": math.nan, "text": text}] * 40))
    monkeypatch.setattr(limits, "MB", 37)
    assert get_texts(load_records(path, domain="a.example")) == [text] * 40


def test_title_markup_is_removed(tmp_path):
    title = "Ann&#8217;s <em>day</em>"
    rows = [{"title": {"rendered": title}, "content": {"rendered": "<p>She won.</p>"}}, {"title": title, "text": "So."}]
    assert [page.title for page in load_records(tmp_path / "p.jsonl", format_jsonl(rows), domain="a.example")] == [
        "Ann’s day",
        "Ann’s day",
    ]


def test_plain_text_is_only_normalised(tmp_path):
    row = {"domain": "a.example", "title": " Zoe\u0308 ", "text": "  Use <b> at AT&T, if 1 < 2\r\n\xa0go \ud83d\n"}
    [page] = load_records(tmp_path / "p.jsonl", format_jsonl([row]))
    assert (page.title, page.text) == ("Zoë", "Zoë\n\n  Use <b> at AT&T, if 1 < 2\n\xa0go \ufffd\n")


def test_html_cells(tmp_path):
    rows = [
        {
            "html": build_web_page(head='<link rel="canonical" href="https://b.example/x">'),
            "url": "https://a.example/1",
        },
        {"html": "<p>Ann <b>won</b>.</p><script>x()</script><p>Bob &amp; Jo lost.</p>", "title": "Race"},
        {"content": "Ann <em>won</em>.\n\nBob lost."},
    ]
    records = load_records(tmp_path / "p.jsonl", format_jsonl(rows), domain="a.example")
    assert get_texts(records) == [
        "Mayor opens bridge\n\nAna Silva opened the bridge.",
        "Race\n\nAnn won.\n\nBob & Jo lost.",
        "Ann won.\n\nBob lost.",
    ]
    assert records[0].url == "https://a.example/1"


def test_domain_and_vertical_precedence(tmp_path):
    row = {"url": "https://host.example/1", "text": "Ann won.", "section": "news"}
    path = write_file(
        tmp_path / "p.jsonl", format_jsonl([row | {"domain": "WWW.Own.example", "vertical": "Travel"}, row])
    )
    overridden = load_records(path, domain="option.example", vertical="Sports")
    assert [(r.domain, r.vertical) for r in overridden] == [("own.example", "Travel"), ("option.example", "Sports")]
    page = load_records(path)[1]
    assert (page.domain, page.vertical, page.section) == ("host.example", None, "news")


def test_ambiguous_date_requires_date_order(tmp_path, caplog):
    path = write_file(tmp_path / "p.csv", "domain,text,date\na.example,Ann won.,03/04/05\n")
    [page] = load_records(path)
    assert (page.published, page.warnings) == (None, ("ambiguous date",))
    assert "'03/04/05'" in caplog.text and "--date-order" in caplog.text
    days = {order: load_records(path, date_order=order)[0].published for order in ("dmy", "mdy", "ymd")}
    assert days == {"dmy": datetime(2005, 4, 3), "mdy": datetime(2005, 3, 4), "ymd": datetime(2003, 4, 5)}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("missing.csv", None, "does not exist"),
        ("p.odt", b"PK", "unknown format"),
        ("p.docx", b"PK", "damaged"),
        ("p.sql", b"INSERT INTO t VALUES (1);", "wp_posts"),
        ("p.sql", b"INSERT INTO wp_posts VALUES (1, 'Ann", "truncated"),
        ("p.jsonl.gz", gzip.compress(format_jsonl().encode())[:-20], "truncated"),
        ("p.csv.gz", b"text\n", "damaged"),
        ("p.csv.zst", b"text\n", "damaged"),
        ("p.jsonl.zst", pyarrow.compress(format_jsonl().encode(), "zstd", asbytes=True)[:-20], "truncated"),
        ("p.json", json.dumps(ROWS)[:-9], "not valid JSON"),
        ("p.xlsx", b"text\n", "damaged"),
        ("p.parquet", b"text\n", "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_invalid_file_raises_a_one_line_error(tmp_path, name, content, message):
    with pytest.raises(VerityError, match=message) as error:
        load_records(tmp_path / name, content)
    assert name in str(error.value) and "\n" not in str(error.value)


def test_load_table_rows(tmp_path):
    path = write_file(
        tmp_path / "overrides.csv", "Corrections\r\n\r\n Name ;Gender\r\nZoë;female\r\nJo\r\n".encode("cp1252")
    )
    assert list(load_table_rows(path, ["name"])) == [
        (4, {"name": "Zoë", "gender": "female"}),
        (5, {"name": "Jo", "gender": None}),
    ]
    with pytest.raises(VerityError, match="line 2: more cells"):
        list(load_table_rows(write_file(path, "name,gender\nLee, Jo,male\n"), ["name"]))


class TestQuery:
    @pytest.fixture
    def database(self, tmp_path):
        with duckdb.connect(path := tmp_path / "own.duckdb") as connection:
            connection.execute("create table posts (link text, headline text, body text, day date)")
            connection.executemany("insert into posts values (?, ?, ?, ?)", [list(row.values()) for row in ROWS])
        return path

    def test_query_yields_pages_without_modifying_the_file(self, database):
        before = database.read_bytes()
        assert (
            summarise_records(load_records(database, query="select *, day as date from posts order by day;"))
            == EXPECTED
        )
        assert database.read_bytes() == before

    @pytest.mark.parametrize(
        ("query", "message"),
        [
            (None, "needs a query.*posts"),
            ("delete from posts", "one SELECT"),
            ("select * from posts; select 1", "one SELECT"),
            ("select * from nothing", "failed.*nothing"),
            ("select body::int as body from posts", "failed"),
            ("select link from posts", "no column 'text'"),
        ],
    )
    def test_invalid_query_raises_a_one_line_error(self, database, query, message):
        with pytest.raises(VerityError, match=message) as error:
            load_records(database, query=query)
        assert "\n" not in str(error.value)

import gzip
import io
import json
import tracemalloc
import zipfile

import pyarrow
import pyarrow.parquet
import pytest

from tests.sources.samples import (
    EXPECTED,
    ROWS,
    format_csv,
    format_jsonl,
    get_texts,
    load_records,
    summarise_records,
    write_file,
)
from verity_eq.errors import VerityError
from verity_eq.sources import SourceOptions, limits, load_source


@pytest.fixture
def small_limits(monkeypatch):
    monkeypatch.setattr(limits, "MAX_RECORD_BYTES", 10_000)
    monkeypatch.setattr(limits, "DECOMPRESSED_BYTES_ALLOWANCE", 2_000_000)


def test_page_length_limit_is_inclusive(tmp_path):
    text = ("The end. " * limits.MAX_PAGE_CHARACTERS)[: limits.MAX_PAGE_CHARACTERS]
    content = format_csv([{"text": text}, {"text": text + "!"}])
    assert get_texts(load_records(tmp_path / "p.csv", content, domain="a.example")) == [text, "page too long"]


def test_oversized_line_is_skipped_in_bounded_memory(tmp_path, small_limits):
    path = write_file(tmp_path / "p.jsonl", json.dumps({"text": "x" * 30_000_000}) + "\n" + format_jsonl())
    tracemalloc.start()
    records = load_records(path)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert summarise_records(records) == ["record too large", *EXPECTED]
    assert peak_bytes < 10_000_000


def test_lines_of_an_oversized_cell_do_not_become_rows(tmp_path, small_limits):
    rows = [ROWS[0] | {"text": 'He said "a,b,c,d".\n' * 2000}, *ROWS]
    assert summarise_records(load_records(tmp_path / "p.csv", format_csv(rows))) == ["record too large", *EXPECTED]


@pytest.mark.parametrize("remaining_lines", ["b,c,d\n" * 5000, 'a",b,"c\n' * 1000], ids=["once", "on every line"])
def test_unclosed_quote_rejects_the_file(tmp_path, small_limits, remaining_lines):
    with pytest.raises(VerityError, match="never closed"):
        load_records(tmp_path / "p.csv", f'url,title,text\na,b,"c\n{remaining_lines}')


def test_oversized_json_record_rejects_the_file(tmp_path, small_limits):
    with pytest.raises(VerityError, match="contains a record of over"):
        load_records(tmp_path / "p.json", json.dumps([{"text": "x" * 3_000_000}]))


def test_decompression_limit_rejects_the_file(tmp_path, small_limits):
    payload = b"x" * 5_000_000
    with zipfile.ZipFile(archive := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as writer:
        writer.writestr("a.txt", payload)
    pyarrow.parquet.write_table(pyarrow.table({"text": [payload]}), table := io.BytesIO(), compression="zstd")
    compressed_files = {"p.jsonl.gz": gzip.compress(payload), "p.parquet": table.getvalue()}
    for name, content in (compressed_files | dict.fromkeys(["p.zip", "p.xlsx"], archive.getvalue())).items():
        with pytest.raises(VerityError, match="decompresses to over 200 times"):
            load_records(tmp_path / name, content)


def test_decompression_limit_applies_before_the_first_record(tmp_path, small_limits):
    path = write_file(tmp_path / "p.jsonl.gz", gzip.compress(format_jsonl().encode() + b"\n" * 5_000_000))
    with pytest.raises(VerityError, match="decompresses to over"):
        next(load_source(str(path), SourceOptions()))


@pytest.mark.parametrize("depth", [limits.MAX_NESTING_DEPTH + 1, 50_000])
def test_nesting_limit(tmp_path, depth):
    line = f'{{"text": "Ann won.", "extra": {"[" * depth}{"]" * depth}}}\n'
    assert summarise_records(load_records(tmp_path / "p.jsonl", line + format_jsonl())) == [
        "nested too deeply",
        *EXPECTED,
    ]
    assert summarise_records(load_records(tmp_path / "p.html", "<div>" * depth + "Ann won.")) == ["nested too deeply"]
    xml = '<rss version="2.0" {}><channel><item>' + "<a>" * depth + "</a>" * depth + "</item></channel></rss>"
    for name, content in {
        "p.json": f"[{line}]",
        "p.xml": xml.format('xmlns:wp="http://wordpress.org/export/1.2/"'),
    }.items():
        with pytest.raises(VerityError, match="nested over"):
            load_records(tmp_path / name, content)
    assert summarise_records(load_records(tmp_path / "p.rss", xml.format(""))) == ["no text"]


def test_html_element_limit(tmp_path):
    assert summarise_records(load_records(tmp_path / "p.html", "<p>a</p>" * (limits.MAX_HTML_ELEMENTS + 1))) == [
        "too many HTML elements"
    ]

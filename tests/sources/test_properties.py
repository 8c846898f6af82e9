import html
import json
import random
import re
import unicodedata
from dataclasses import astuple
from datetime import datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.sources.samples import LONG_TEXT, build_web_page, format_csv, format_jsonl, get_texts, load_records
from tests.sources.test_exports import ATOM, build_post, build_rss, build_warc, build_wordpress_export
from tests.sources.test_platform_exports import EXPORT_FILES
from tests.sources.test_tables import TABLE_VARIANTS
from verity_eq.errors import VerityError
from verity_eq.sources.errors import RecordError
from verity_eq.sources.formats.html_text import extract_fragment_text
from verity_eq.sources.normalize.dates import parse_date
from verity_eq.sources.normalize.language import detect_foreign_language
from verity_eq.sources.normalize.urls import compute_page_id, get_host, normalise_domain, normalise_url

deterministic = settings(
    derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
special_characters = st.text("ab ,;|\t\n\"'\\<&é\u0301’\u2028😀", max_size=12)
bodies = st.lists(
    special_characters.map(lambda text: f"{text} and she said that he was with them {text}"), min_size=1, max_size=4
)


@deterministic
@given(
    bodies, st.sampled_from(",;\t|"), st.sampled_from(["\n", "\r\n"]), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"])
)
def test_text_round_trips_through_table_formats(tmp_path, bodies, delimiter, line_ending, encoding):
    rows = [{"url": f"https://a.example/{index}", "text": body} for index, body in enumerate(bodies)]
    files = {
        "p.csv": format_csv(rows, delimiter=delimiter),
        "p.jsonl": format_jsonl(rows),
        "p.json": json.dumps(rows, indent=1),
    }
    for name, content in files.items():
        records = load_records(tmp_path / name, content.replace("\n", line_ending).encode(encoding))
        assert get_texts(records) == [unicodedata.normalize("NFC", body) for body in bodies]


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()) | st.just("<p>Ann won.</p>"),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("rendered"), inner),
    max_leaves=3,
)
fields = st.sampled_from(
    ["html", "url", "domain", "title", "date", "vertical", "section", "authors", "status", "fields"]
)


@deterministic
@given(st.lists(st.tuples(values, st.dictionaries(fields, values)), min_size=1, max_size=5))
def test_every_row_yields_one_encodable_record(tmp_path, rows):
    records = load_records(
        tmp_path / "p.jsonl",
        format_jsonl([{"text": text} | extra_fields for text, extra_fields in rows]),
        domain="a.example",
    )
    assert [record.position for record in records] == list(range(1, len(rows) + 1))
    serialised = "".join(str(value) for record in records for value in astuple(record))
    assert not re.search("[\ud800-\udfff]", serialised)


VALID_FILES = {
    name: TABLE_VARIANTS[name]
    for name in TABLE_VARIANTS
    if name.startswith(("clean", "compressed", "wrapped", "unicode"))
} | {
    "wordpress.xml": build_wordpress_export(build_post()),
    "feed.rss": build_rss(),
    "feed.atom": ATOM,
    "pages.warc": build_warc(False),
    "page.html": build_web_page(body=f"<p>{LONG_TEXT}</p>"),
    "page.md": "---\ntitle: Race\ndate: 2024-03-25\ntags: [a, b]\n---\n# Ann\n\nAnn *won*.\n",
    **EXPORT_FILES,
}


@pytest.mark.parametrize("name", VALID_FILES)
def test_corrupt_file_yields_records_or_a_one_line_error(tmp_path, name):
    rng = random.Random(name)
    content = VALID_FILES[name].encode() if isinstance(VALID_FILES[name], str) else VALID_FILES[name]
    for _ in range(40):
        start = rng.randrange(len(content))
        end = rng.choice([start + 1, start + 20, len(content)])
        try:
            records = load_records(tmp_path / name, content[:start] + rng.randbytes(rng.randrange(3)) + content[end:])
        except VerityError as error:
            assert name in str(error) and "\n" not in str(error)
        else:
            assert all(get_texts(records))


@deterministic
@given(st.lists(st.text("ab<>&é\"' ", min_size=1).map(lambda text: " ".join(text.split())).filter(bool), max_size=4))
def test_escaped_paragraphs_round_trip_through_html(paragraphs):
    assert extract_fragment_text("".join(f"<p>{html.escape(text)}</p>" for text in paragraphs)) == "\n\n".join(
        paragraphs
    )


@deterministic
@given(
    st.dates(datetime(1970, 1, 2).date(), datetime(2060, 1, 1).date()),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y/%m/%d", "%d %B %Y", "%b %d, %Y", "%d-%b-%Y", "%Y%m%d"]),
)
def test_date_parses_correctly_or_is_ambiguous(day, date_format):
    try:
        assert parse_date(day.strftime(date_format)).date() == day
    except RecordError as error:
        assert error.reason == "ambiguous date" and day.day <= 12 and day.day != day.month


@deterministic
@given(st.from_regex(r"(/[a-zA-Zé0-9~_-]{1,5}){1,3}(\?[a-c]=[0-9])?", fullmatch=True))
def test_normalise_url_is_idempotent(path):
    key = normalise_url(f"HTTP://WWW.Daily.Example{path}{'&' if '?' in path else '?'}utm_medium=x#top")
    assert key == normalise_url(f"https://daily.example{path}") == normalise_url(key)


@deterministic
@given(st.text(st.characters()) | st.text("htps:/[]@.%#?0a"))
def test_url_and_language_functions_accept_any_string(text):
    assert len(compute_page_id(text, "a.example")) == 20
    assert "/" not in normalise_domain(text) + (get_host(text) or "")
    assert detect_foreign_language(f"{text} {LONG_TEXT}") is None
    assert detect_foreign_language(text) != "English"

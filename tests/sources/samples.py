"""Invented pages, and helpers that write and load them."""

import csv
import io
import json
import zipfile
from datetime import datetime

from verity_eq.sources import PageRecord, SourceOptions, load_source

ROWS = [
    {
        "url": "https://daily.example/a",
        "title": "Zoë Müller wins",
        "text": 'Zoë Müller, a brilliant engineer, said: "It’s £5; no more."\n\nShe left at noon.',
        "published": "2024-03-25",
    },
    {"url": "https://www.other.example/b", "title": "", "text": "José García won.", "published": "2024-04-03"},
]
EXPECTED = [
    (ROWS[0]["url"], "daily.example", f"Zoë Müller wins\n\n{ROWS[0]['text']}", datetime(2024, 3, 25)),
    (ROWS[1]["url"], "other.example", "José García won.", datetime(2024, 4, 3)),
]
LONG_TEXT = (
    "The bridge is the first of its kind in the region, and the town expects that it will open in the spring. " * 5
)


def format_csv(rows=ROWS, **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), **{"lineterminator": "\n"} | dialect)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def format_jsonl(rows=ROWS):
    return "".join(json.dumps(row) + "\n" for row in rows)


def build_web_page(title="Mayor opens bridge", body="<p>Ana Silva opened the bridge.</p>", head=""):
    return f"""<!DOCTYPE html><html><head><title>{title} | Daily</title>{head}</head><body>
<div class="menu"><a href="/">Home</a> <a href="/">Sport</a></div>
<article><h1>{title}</h1>{body}</article>
<div class="related"><h3>Related</h3><a href="/">Bob Lee is angry</a></div>
<div id="comments"><p>She is useless, says a reader who has a great deal to say about this.</p></div>
<footer>Copyright Daily</footer></body></html>"""


def write_file(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def build_zip(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return data.getvalue()


def load_records(source, content=None, **options):
    if content is not None:
        write_file(source, content)
    return list(load_source(str(source), SourceOptions(**options)))


def summarise_records(records):
    """Return each page as a tuple like those of `EXPECTED`, and each skipped record as its reason."""
    return [
        (record.url, record.domain, record.text, record.published) if isinstance(record, PageRecord) else record.reason
        for record in records
    ]


def get_texts(records):
    return [record.text if isinstance(record, PageRecord) else record.reason for record in records]

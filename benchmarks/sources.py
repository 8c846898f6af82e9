"""CPU time and memory of loading a small and a large input in every format.

python benchmarks/sources.py PAGES.jsonl.gz [--small 10] [--large 1000] [FORMAT ...]

Each load runs in a new process, so the small input measures import time. The exit status is 1 if a page is lost.
"""

import argparse
import gzip
import io
import json
import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from html import escape
from itertools import cycle, islice
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars

Pages = list[dict[str, str]]
QUERY = "from pages"
MENU = "".join(f'<li><a href="/section/{index}">Section {index}</a></li>' for index in range(100))


def format_paragraphs(page: dict[str, str]) -> str:
    return "".join(f"<p>{escape(line)}</p>" for line in page["text"].splitlines() if line)


def format_web_page(page: dict[str, str]) -> str:
    return f"""<!DOCTYPE html><html><head><title>{escape(page["title"])}</title>
<link rel="canonical" href="{page["url"]}"><meta property="article:published_time" content="{page["published"]}">
</head><body><nav><ul>{MENU}</ul></nav><article><h1>{escape(page["title"])}</h1>{format_paragraphs(page)}</article>
<footer><ul>{MENU}</ul></footer></body></html>"""


def format_markdown(page: dict[str, str]) -> str:
    return f"---\nurl: {page['url']}\ndate: {page['published']}\n---\n# {page['title']}\n\n{page['text']}"


def build_frame(pages: Pages) -> polars.DataFrame:
    import polars

    return polars.DataFrame(pages)


def write_workbook(pages: Pages, path: Path) -> None:
    import openpyxl

    workbook = openpyxl.Workbook()
    for row in (pages[0], *(page.values() for page in pages)):
        workbook.active.append(list(row))
    workbook.save(path)


def write_database(pages: Pages, path: Path) -> None:
    import duckdb

    with duckdb.connect(path) as database:
        database.from_arrow(build_frame(pages).to_arrow()).create("pages")


def write_rss(pages: Pages, path: Path, namespace: str = "", fields: str = "") -> None:
    items = "".join(
        f"<item><title>{escape(page['title'])}</title><link>{page['url']}</link><pubDate>{page['published']}</pubDate>"
        f"<content:encoded><![CDATA[{format_paragraphs(page)}]]></content:encoded>{fields}</item>"
        for page in pages
    )
    namespace += ' xmlns:content="http://purl.org/rss/1.0/modules/content/"'
    path.write_text(f'<rss version="2.0" {namespace}><channel>{items}</channel></rss>', "utf-8")


def write_wordpress(pages: Pages, path: Path) -> None:
    fields = "<wp:post_type>post</wp:post_type><wp:status>publish</wp:status>"
    write_rss(pages, path, 'xmlns:wp="http://wordpress.org/export/1.2/"', fields)


def write_atom(pages: Pages, path: Path) -> None:
    entries = "".join(
        f'<entry><title>{escape(page["title"])}</title><link href="{page["url"]}"/>'
        f"<published>{page['published']}</published>"
        f'<content type="html">{escape(format_paragraphs(page))}</content></entry>'
        for page in pages
    )
    path.write_text(f'<feed xmlns="http://www.w3.org/2005/Atom">{entries}</feed>', "utf-8")


def write_warc(pages: Pages, path: Path) -> None:
    from warcio import WARCWriter

    with path.open("wb") as stream:
        writer = WARCWriter(stream)
        for page in pages:
            content = io.BytesIO(format_web_page(page).encode())
            writer.write_record(
                writer.create_warc_record(page["url"], "resource", content, warc_content_type="text/html")
            )


def make_directory_writer(suffix: str, content: Callable[[dict[str, str]], str]) -> Callable[[Pages, Path], None]:
    def write(pages: Pages, directory: Path) -> None:
        directory.mkdir()
        for index, page in enumerate(pages):
            (directory / f"{index}{suffix}").write_text(content(page), "utf-8")

    return write


WRITERS: dict[str, Callable[[Pages, Path], object]] = {
    "jsonl": lambda pages, path: build_frame(pages).write_ndjson(path),
    "jsonl.gz": lambda pages, path: path.write_bytes(gzip.compress(build_frame(pages).write_ndjson().encode(), 1)),
    "json": lambda pages, path: build_frame(pages).write_json(path),
    "csv": lambda pages, path: build_frame(pages).write_csv(path),
    "tsv": lambda pages, path: build_frame(pages).write_csv(path, separator="\t"),
    "xlsx": write_workbook,
    "parquet": lambda pages, path: build_frame(pages).write_parquet(path),
    "duckdb": write_database,
    "html": make_directory_writer(".html", format_web_page),
    "md": make_directory_writer(".md", format_markdown),
    "txt": make_directory_writer(".txt", lambda page: page["text"]),
    "wxr": write_wordpress,
    "rss": write_rss,
    "atom": write_atom,
    "warc.gz": write_warc,
}


def measure_load(path: Path) -> tuple[int, float, int]:
    """Return the page count, the CPU seconds and the peak memory in MB."""
    start = time.process_time()
    from verity_eq.sources import PageRecord, SourceOptions, load_source

    records = load_source(str(path), SourceOptions(domain="daily.example", query=QUERY))
    page_count = sum(isinstance(record, PageRecord) for record in records)
    return page_count, time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pages", type=Path, help="gzipped JSON Lines with `title` and `text`")
    parser.add_argument("formats", nargs="*", metavar="FORMAT", help=f"any of {', '.join(WRITERS)} (default: all)")
    parser.add_argument("--small", type=int, default=10)
    parser.add_argument("--large", type=int, default=1000)
    args = parser.parse_intermixed_args()
    with gzip.open(args.pages, "rt", encoding="utf-8") as stream:
        rows = map(json.loads, islice(cycle(stream), args.large))
        pages = [
            {"url": f"https://daily.example/{index}", "published": "2024-03-25T10:00:00Z"}
            | {key: row[key] or "" for key in ("title", "text")}
            for index, row in enumerate(rows)
        ]
    print(f"{'format':10}{'small, s':>10}{'large, s':>10}{'ms a page':>11}{'peak MB':>9}{'lost':>6}")
    total_lost_count = 0
    context = multiprocessing.get_context("forkserver")
    with tempfile.TemporaryDirectory() as directory, ProcessPoolExecutor(1, context, max_tasks_per_child=1) as pool:
        for name in args.formats or WRITERS:
            paths = {size: Path(directory, f"{size}.{name}") for size in (args.small, args.large)}
            for size, path in paths.items():
                WRITERS[name](pages[:size], path)
            (small_count, small_seconds, _), (large_count, large_seconds, peak_mb) = pool.map(
                measure_load, paths.values()
            )
            milliseconds_per_page = 1000 * (large_seconds - small_seconds) / (args.large - args.small)
            total_lost_count += (lost_count := args.small + args.large - small_count - large_count)
            print(
                f"{name:10}{small_seconds:10.2f}{large_seconds:10.2f}{milliseconds_per_page:11.2f}{peak_mb:9}{lost_count:6}",
                flush=True,
            )
    sys.exit(total_lost_count > 0)


if __name__ == "__main__":
    main()

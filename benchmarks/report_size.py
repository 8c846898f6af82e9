"""Size and load time of a home's largest report and of a much larger publisher's. Exits 1 above a limit.

    python benchmarks/report_size.py HOME [--pages 21000]

The large publisher is all of HOME's pages under one domain, repeated with new people until there are enough.
Its report is built like a period report, so BERT embeds the sentences that HOME has no vector for. HOME is not changed.
"""

import argparse
import math
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

import duckdb
from playwright.sync_api import Browser, sync_playwright

from verity_eq.analysis.dataset import AnalysisDataset
from verity_eq.analysis.options import VerdictOptions
from verity_eq.analysis.period_tables import compute_period_tables
from verity_eq.analysis.presence_tables import PresenceOptions
from verity_eq.analysis.vector_cache import VectorCache
from verity_eq.models.bert import Embedder
from verity_eq.report.publish import write_report_files
from verity_eq.report.report_period import ALL_PAGES
from verity_eq.schema import analysis_tables as tables
from verity_eq.schema import page_tables
from verity_eq.schema.presence_tables import PAGE_DESKS
from verity_eq.schema.table import Table
from verity_eq.warehouse.connection import open_read_only, prepare_warehouse

MAX_BYTES, MAX_SECONDS = 5_000_000, 2.0
LARGE_DOMAIN = "large.example"


def write_large_report(home: Path, page_count: int, directory: Path) -> tuple[Path, int]:
    source, target = open_read_only(home / "verity.duckdb"), duckdb.connect()
    prepare_warehouse(target)
    stored_page_count = source.sql("SELECT count(*) FROM pages").fetchall()[0][0]
    copy_count = math.ceil(page_count / stored_page_count)
    copied_tables = [table for table in vars(page_tables).values() if isinstance(table, Table)] + [PAGE_DESKS]
    for table in (*copied_tables, tables.PARTITION_EMBEDDINGS, tables.ROLL_UP_EMBEDDINGS, tables.WORD_VECTORS):
        target.register("source_rows", source.table(table.name).to_arrow_table())
        keys = [f"{key} || '-' || copy AS {key}" for key in ("page_id", "person_key") if table.has_columns(key)]
        columns = f"source_rows.* REPLACE ({', '.join(['$domain AS domain', *keys])})"
        target.execute(
            f"INSERT INTO {table.qualified_name} SELECT {columns} FROM source_rows, range($copies) t(copy)",
            {"domain": LARGE_DOMAIN, "copies": copy_count if table in copied_tables else 1},
        )
    dataset, options = AnalysisDataset(target, [LARGE_DOMAIN]), VerdictOptions()
    inputs = compute_period_tables(dataset, VectorCache(Embedder()), options, PresenceOptions())
    (path,) = write_report_files(dataset, inputs, directory, ALL_PAGES, options)
    return path, stored_page_count * copy_count


def measure_load_seconds(browser: Browser, report: Path) -> float:
    """Return the time until every section is rendered and a frame is painted."""
    with browser.new_context() as context:
        tab = context.new_page()
        start = time.perf_counter()
        tab.goto(report.resolve().as_uri())
        tab.wait_for_selector("#lists .scope", state="attached")
        tab.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("home", type=Path)
    parser.add_argument("--pages", type=int, default=21_000, help="ten times the largest publisher in the corpora")
    args = parser.parse_args()
    largest_path = max((args.home / "reports").glob("*.html"), key=lambda path: path.stat().st_size)
    failed = False
    with tempfile.TemporaryDirectory() as directory:
        large_path, page_count = write_large_report(args.home, args.pages, Path(directory))
        with sync_playwright() as playwright:
            flags = ["--disable-background-networking", "--disable-component-update"]
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
            for name, report in (
                (largest_path.stem, largest_path),
                (f"one publisher of {page_count:,} pages", large_path),
            ):
                size = report.stat().st_size
                seconds = statistics.median(measure_load_seconds(browser, report) for _ in range(5))
                print(f"{name}: {size / 1e6:.2f} MB, opens in {seconds:.2f} s (median of 5)")
                failed |= size > MAX_BYTES or seconds > MAX_SECONDS
    sys.exit(failed)


if __name__ == "__main__":
    main()

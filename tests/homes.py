"""Small homes, and helpers that run and query them."""

import json
import re
import shutil
from collections import defaultdict

import duckdb
import numpy as np

from verity_eq.home import Home
from verity_eq.runs.status import describe_status
from verity_eq.schema.catalog import TABLES
from verity_eq.schema.table import Partition
from verity_eq.warehouse.connection import WRITER_CONFIG
from verity_eq_assets.assets import ASSET_INFOS
from verity_eq_assets.cli import main
from verity_eq_assets.instance import open_instance
from verity_eq_assets.jobs import refresh
from verity_eq_assets.partitions import parse_partition_key

NORTH, SOUTH = "north.example", "south.example"
NORTH_SPORTS, NORTH_SCIENCE = Partition(NORTH, "Sports"), Partition(NORTH, "Science")
SOUTH_SPORTS = Partition(SOUTH, "Sports")
MADE_ON = re.compile('<time id="made-on".*?</time>')  # It differs between runs on different days.


def build_page(slug, text, partition=NORTH_SPORTS, **fields):
    return {"url": f"https://{partition.domain}/{slug}", "text": text, "vertical": partition.vertical, **fields}


PAGES = [
    build_page("final", 'Alice Moreno is brilliant. "We earned it," she said.', title="A win", published="2024-03-01"),
    build_page("coach", "Robert Hale is stubborn. He was angry after the match.", published="2024-04-01"),
    build_page("comet", "Maria Okafor is cheerful. David Lindqvist is careful.", NORTH_SCIENCE),
    build_page("derby", "Susan Whitfield is elegant. Peter Novak is clever. Moreno watched.", SOUTH_SPORTS),
]
# A revised page, a page that moves to another vertical, and a new one.
LATER_PAGES = [
    build_page("coach", "Robert Hale is generous. He was proud after the match."),
    PAGES[2] | {"vertical": "Travel"},
    build_page("cup", "Helen Marsh is fearless.", SOUTH_SPORTS),
]


class HomeFixture(Home):
    """Its pages are annotated in this process, so the models load once for all tests."""

    def configure(self, settings=""):
        self.create()
        self.settings.write_text(f"workers = 0\n{settings}")
        return self

    def copy_to(self, directory):
        return HomeFixture(shutil.copytree(self.directory, directory))

    def write_pages(self, pages, name="pages.jsonl"):
        path = self.directory.with_name(name)
        path.write_text("".join(json.dumps(record) + "\n" for record in pages))
        return str(path)

    def connect(self):
        return duckdb.connect(self.warehouse, config=dict(WRITER_CONFIG))

    def build_run_config(self, **op_configs):
        return {
            "ops": {name: {"config": config} for name, config in op_configs.items()},
            "resources": {"warehouse": {"config": {"home": str(self.directory)}}},
            "loggers": {"console": {"config": {"log_level": "CRITICAL"}}},
        }

    def run(self, pages=(), stop_after=None, **intake_config):
        """Run the job `refresh`, or only its steps up to `stop_after`."""
        config = self.build_run_config(intake={"sources": [self.write_pages(pages)] if pages else [], **intake_config})
        with open_instance(self) as instance:
            result = refresh.execute_in_process(config, instance, op_selection=stop_after and [f"*{stop_after}"])
        return RunOutcome(self, result)

    def run_command(self, *arguments):
        return main([*map(str, arguments), "--home", str(self.directory)])

    def get_status_lines(self):
        return describe_status(self, ASSET_INFOS.values())

    def query_rows(self, query, *values):
        with duckdb.connect(self.snapshot, read_only=True) as connection:
            return connection.execute(query, values).fetchall()

    def query_column(self, query, *values):
        return [value for (value,) in self.query_rows(query, *values)]

    def load_tables(self):
        """Return the public tables and the reports. Floats are separate, to be compared with a tolerance."""
        exact, floats = {path.name: MADE_ON.sub("", path.read_text()) for path in self.reports.glob("*.html")}, {}
        with duckdb.connect(self.snapshot, read_only=True) as connection:
            for table in TABLES.values():
                if table.public and table.name not in ("runs", "skipped_pages"):
                    frame = connection.table(table.name).pl().sort(table.key)
                    inexact = [name for name, kind, _ in table.columns if kind.startswith(("DOUBLE", "FLOAT"))]
                    exact[table.name] = frame.drop(inexact).rows()
                    floats |= {(table.name, name): frame[name].to_numpy() for name in inexact}
        return exact, floats


def assert_tables_equal(actual, expected, reports=True):
    for name in actual[0].keys() | expected[0].keys():
        if reports or not name.endswith(".html"):
            assert actual[0][name] == expected[0][name], name
    for column, values in expected[1].items():
        np.testing.assert_allclose(actual[1][column], values, atol=1e-4, err_msg=str(column))


def find_files_containing(home, text):
    """Return the path of every file in the home whose bytes contain `text`."""
    paths = (path for path in home.directory.rglob("*") if path.is_file() and text.encode() in path.read_bytes())
    return sorted(str(path.relative_to(home.directory)) for path in paths)


class RunOutcome:
    def __init__(self, home, result):
        self.result = result
        self.rewritten = defaultdict(set)  # The rewritten partitions, by asset.
        for event in result.get_asset_materialization_events():
            metadata = event.materialization.metadata
            if event.partition and metadata["rewritten"].value:
                self.rewritten[event.asset_key.to_user_string()].add(parse_partition_key(event.partition))
            if "summary" in metadata:
                self.summary_lines = metadata["summary"].value
                query = "SELECT pages_modelled, (pages_new, pages_changed, pages_unchanged, pages_skipped) FROM runs"
                ((self.annotated_page_count, self.counts),) = home.query_rows(
                    f"{query} WHERE run_id = ?", result.run_id
                )

    @property
    def rewritten_partitions(self):
        return set().union(*self.rewritten.values())

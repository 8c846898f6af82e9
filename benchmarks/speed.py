"""Wall times of whole commands with default settings, beside their targets. Keep the machine otherwise idle.

    python -m benchmarks.speed SHARED OUTPUT_DIRECTORY [PART ...]

Homes are created in OUTPUT_DIRECTORY, and first runs that exist there are not repeated, so parts can be run one at a
time. Memory is the peak sum of resident sizes over a command's processes, which counts shared pages more than once.
"""

import argparse
import gzip
import json
import os
import random
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import duckdb
import psutil

from benchmarks.large_domain import Original, cut_text, iterate_pages
from verity_eq.home import Home

VERITY_EQ = Path(sys.executable).with_name("verity-eq")
MAX_SCALE_WORDS = 500  # Per page in the part `scale`. It is about the mean of `bench-1k`.

Page = dict[str, Any]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float  # Of the command's own process, without the workers.
    gigabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.gigabytes:.2f} GB"


def measure_command(*command: object, **environment: str) -> Cost:
    start_time, peak_bytes = time.perf_counter(), 0
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, env=os.environ | environment)
    while process.status() != psutil.STATUS_ZOMBIE:
        with suppress(psutil.NoSuchProcess):
            processes = (process, *process.children(recursive=True))
            peak_bytes = max(peak_bytes, sum(each.memory_info().rss for each in processes))
        time.sleep(0.1)
    cost = Cost(time.perf_counter() - start_time, sum(process.cpu_times()[:2]), peak_bytes / 1e9)
    if process.wait():
        sys.exit(f"The command failed: {command}")
    return cost


def measure_min_seconds(*command: object) -> float:
    def measure_seconds() -> float:
        start_time = time.perf_counter()
        subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - start_time

    return min(measure_seconds() for _ in range(7))


def query_first_row(home: Home, query: str) -> tuple[Any, ...]:
    with duckdb.connect(home.snapshot, read_only=True) as connection:
        return connection.sql(query).fetchall()[0]


class Benchmark:
    def __init__(self, shared_directory: Path, output_directory: Path) -> None:
        self.corpus_directory, self.output_directory = shared_directory / "data/corpora", output_directory.resolve()
        output_directory.mkdir(parents=True, exist_ok=True)

    def get_corpus_path(self, name: str) -> Path:
        return self.corpus_directory / f"{name}.jsonl.gz"

    def load_pages(self, name: str) -> list[Page]:
        with gzip.open(self.get_corpus_path(name), "rt", encoding="utf-8") as lines:
            return list(map(json.loads, lines))

    def write_pages(self, name: str, pages: Iterable[Page]) -> Path:
        path = self.output_directory / f"{name}.jsonl"
        with path.open("w", encoding="utf-8") as file:
            file.writelines(json.dumps(page) + "\n" for page in pages)
        return path

    def measure_first_run(self, name: str, pages: Iterable[Page] | None = None) -> tuple[Home, Cost]:
        """Run on `pages`, or on the corpus `name`."""
        home, cost_path = Home(self.output_directory / name), self.output_directory / f"{name}.cost.json"
        if not cost_path.exists():
            shutil.rmtree(home.directory, ignore_errors=True)
            source = self.get_corpus_path(name) if pages is None else self.write_pages(name, pages)
            cost_path.write_text(json.dumps(measure_command(VERITY_EQ, "run", source, "--home", home.directory)))
        return home, Cost(*json.loads(cost_path.read_text()))

    @contextmanager
    def open_scratch_home(self, original: Home | None = None) -> Iterator[Home]:
        home = Home(self.output_directory / "scratch")
        shutil.rmtree(home.directory, ignore_errors=True)
        if original:
            shutil.copytree(original.directory, home.directory)
        yield home
        shutil.rmtree(home.directory)


def measure_incremental(benchmark: Benchmark) -> Iterator[str]:
    politics, first_cost = benchmark.measure_first_run("politics")
    yield f"politics, first run: {first_cost} (under 4 GB)"
    domains = sorted({page["domain"] for page in benchmark.load_pages("politics")})
    new_pages = [page | {"url": None} for page in benchmark.load_pages("celebrity") if len(page["text"]) > 4000][:10]
    ten_domains = (page | {"domain": domain} for page, domain in zip(new_pages, domains, strict=True))
    one_domain = (page | {"domain": domains[0]} for page in new_pages)
    for description, source, target_percent in (
        ("nothing new", benchmark.get_corpus_path("politics"), 5),
        ("ten new pages of one publisher", benchmark.write_pages("one-domain-update", one_domain), 10),
        ("ten new pages, one for each publisher", benchmark.write_pages("ten-domain-update", ten_domains), 10),
    ):
        with benchmark.open_scratch_home(politics) as home:
            cost = measure_command(VERITY_EQ, "run", source, "--home", home.directory)
        share = cost.seconds / first_cost.seconds
        yield f"politics, {description}: {cost}, {share:.1%} of the first run (at most {target_percent}%)"


def measure_rerun(benchmark: Benchmark) -> Iterator[str]:
    large_home, _ = benchmark.measure_first_run("politics")
    (domain,) = query_first_row(large_home, "SELECT domain FROM pages GROUP BY ALL ORDER BY count(*), domain")
    domain_pages = (page for page in benchmark.load_pages("politics") if page["domain"] == domain)
    small_home, _ = benchmark.measure_first_run("one-domain", domain_pages)
    (key,) = query_first_row(small_home, "SELECT mode(domain || '/' || vertical) FROM pages")
    config_path = benchmark.write_pages("run-config", [{"loggers": {"console": {"config": {"log_level": "ERROR"}}}}])
    command = [sys.executable, "-m", "dagster", "job", "execute", "-m", "verity_eq_assets.definitions"]
    command += ["--config", config_path, "-j", "rerun_partition", "--tags", json.dumps({"dagster/partition": key})]
    for original in (small_home, large_home):
        with benchmark.open_scratch_home(original) as home:
            cost = measure_command(*command, VERITY_EQ_HOME=str(home.directory), DAGSTER_HOME=str(home.dagster))
        yield f"rerun of {key} among {query_first_row(original, 'SELECT count(*) FROM pages')[0]:,} pages: {cost}"


def measure_scale(benchmark: Benchmark) -> Iterator[str]:
    first_words = re.compile(rf"(\s*\S+){{,{MAX_SCALE_WORDS}}}")
    pages = [
        page | {"domain": f"{name}.example", "text": first_words.match(page["text"])[0]}
        for name in ("bbc", "celebrity", "politics")
        for page in benchmark.load_pages(name)
    ]
    random.Random(0).shuffle(pages)
    small, large = (benchmark.measure_first_run(f"scale-{count}", pages[:count])[1] for count in (1000, 10_000))
    yield f"1,000 pages: {small}; 10,000 pages: {large} (under 3 GB)"
    yield f"{large.seconds / small.seconds:.1f}x the time (at most 11x)"
    yield f"{large.gigabytes / small.gigabytes:.2f}x the memory (at most 1.5x)"


def measure_override(benchmark: Benchmark) -> Iterator[str]:
    politics, first_cost = benchmark.measure_first_run("politics")
    query = "SELECT name, domain FROM identities WHERE needs_review ORDER BY page_count DESC, name, domain"
    reviewed_name, domain = query_first_row(politics, query)
    (most_named,) = query_first_row(politics, "SELECT mode(name) FROM people")
    for description, rule in (
        ("of a person to review, at one publisher", f"{reviewed_name},nonbinary,{domain}"),
        ("of the most-named person, at every publisher", f"{most_named},unknown,"),
    ):
        with benchmark.open_scratch_home(politics) as home:
            home.overrides.write_text(f"name,gender,domain\n{rule}\n", encoding="utf-8")
            cost = measure_command(VERITY_EQ, "run", "--home", home.directory)
        share = cost.seconds / first_cost.seconds
        yield f"politics, an override {description}: {cost}, {share:.1%} of the first run (at most 3%)"


def measure_large_domain(benchmark: Benchmark) -> Iterator[str]:
    """One domain and vertical that repeats the first 300 words of `politics`, with other names. It takes an hour."""
    politics, _ = benchmark.measure_first_run("politics")
    query = """
        SELECT text, published::VARCHAR, list(string_split(name, ' ')[-1])
        FROM pages LEFT JOIN people USING (page_id) GROUP BY page_id, text, published ORDER BY page_id
    """
    with duckdb.connect(politics.snapshot, read_only=True) as connection:
        originals = [
            Original(cut_text(text), date, set(names)) for text, date, names in connection.sql(query).fetchall()
        ]
    _, small = benchmark.measure_first_run("large-10000", islice(iterate_pages(originals), 10_000))
    original, large = benchmark.measure_first_run("large-100000", islice(iterate_pages(originals), 100_000))
    yield f"10,000 pages: {small}; 100,000 pages: {large} (under 3 GB)"
    yield f"{large.seconds / small.seconds:.1f}x the time (at most 11x)"
    new_pages = benchmark.write_pages("large-update", islice(iterate_pages(originals), 100_000, 100_010))
    with benchmark.open_scratch_home(original) as home:
        for description, sources, target_percent in (
            ("ten new pages", [new_pages], 2),
            ("nothing new", [], 0.5),
            ("the first file again", [benchmark.output_directory / "large-100000.jsonl"], 0.5),
        ):
            cost = measure_command(VERITY_EQ, "run", *sources, "--home", home.directory)
            share = cost.seconds / large.seconds
            yield f"100,000 pages, {description}: {cost}, {share:.2%} of the first run (at most {target_percent}%)"


def measure_celebrity(benchmark: Benchmark) -> Iterator[str]:
    seconds_per_word = {}
    for name in ("politics", "celebrity"):
        _, cost = benchmark.measure_first_run(name)
        word_count = sum(len(page["text"].split()) for page in benchmark.load_pages(name))
        seconds_per_word[name] = cost.seconds / word_count
        yield f"{name}, first run: {cost}, {word_count / cost.seconds:,.0f} words a second"
    ratio = seconds_per_word["celebrity"] / seconds_per_word["politics"]
    yield f"a word of celebrity costs {ratio:.2f}x one of politics (at most 2x)"


def measure_event_storage(benchmark: Benchmark) -> Iterator[str]:
    """Compare `BatchedEventLog` with Dagster's default event storage, on the corpus with the most partitions."""
    _, batched_cost = benchmark.measure_first_run("celebrity")
    with benchmark.open_scratch_home() as home:
        home.create()
        config_path = home.dagster / "dagster.yaml"
        config_path.write_text(config_path.read_text().partition("\n")[2].partition("event_log_storage:")[0])
        cost = measure_command(VERITY_EQ, "run", benchmark.get_corpus_path("celebrity"), "--home", home.directory)
    yield f"celebrity with the default event storage: {cost}, {cost.seconds / batched_cost.seconds:.2f}x the time"


def measure_start_up(benchmark: Benchmark) -> Iterator[str]:
    home, _ = benchmark.measure_first_run("bench-1k")
    import_seconds = measure_min_seconds(sys.executable, "-c", "import duckdb")
    for arguments in (["--help"], ["sql", "SELECT count(*) FROM pages", "--home", home.directory]):
        seconds = measure_min_seconds(VERITY_EQ, *arguments)
        yield f"{arguments[0]}: {seconds:.3f} s, {seconds / import_seconds:.1f}x importing duckdb (about 3x at most)"


def measure_features(benchmark: Benchmark) -> Iterator[str]:
    for name in ("bench-1k", "politics"):
        original, _ = benchmark.measure_first_run(name)
        url, text, median_date = query_first_row(
            original,
            "SELECT min(url), max(text), median(published)::DATE FROM pages",
        )
        (draft_path := benchmark.output_directory / "draft.txt").write_text(text, encoding="utf-8")
        commands = {
            "status": ["status"],
            f"inspect, {len(text.split()):,} words": ["inspect", draft_path],
            "report, nothing out of date": ["report"],
            "report on the later half": ["report", "--since", median_date],
            "forget a page": ["forget", url],
        }
        with benchmark.open_scratch_home(original) as home:
            for description, arguments in commands.items():
                yield f"{name}, {description}: {measure_command(VERITY_EQ, *arguments, '--home', home.directory)}"


PARTS = {
    "incremental": measure_incremental,
    "rerun": measure_rerun,
    "scale": measure_scale,
    "override": measure_override,
    "large_domain": measure_large_domain,
    "celebrity": measure_celebrity,
    "event_storage": measure_event_storage,
    "start_up": measure_start_up,
    "features": measure_features,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared_directory", type=Path)
    parser.add_argument("output_directory", type=Path)
    parser.add_argument("parts", nargs="*", choices=list(PARTS), help="default: all")
    arguments = parser.parse_args()
    benchmark = Benchmark(arguments.shared_directory, arguments.output_directory)
    for part in arguments.parts or PARTS:
        for line in PARTS[part](benchmark):
            print(line, flush=True)


if __name__ == "__main__":
    main()

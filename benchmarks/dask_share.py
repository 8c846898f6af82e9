"""The coordinator's share of the processor time of a first run on HTML pages, on a Dask cluster on loopback.

    python -m benchmarks.dask_share SHARED [--pages 10000]

The pages are a seeded sample of three corpora, one publisher each, saved as HTML files with menus and no section. The
exit status is 1 if the share is above 15%.
"""

import argparse
import gzip
import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from distributed import Client, LocalCluster

from benchmarks.sources import WRITERS

MAX_SHARE = 0.15
CORPUS_NAMES = ("bbc", "celebrity", "politics")


def sample_pages(shared_directory: Path, page_count: int) -> list[dict[str, str]]:
    pages = []
    for name in CORPUS_NAMES:
        with gzip.open(shared_directory / f"data/corpora/{name}.jsonl.gz") as lines:
            for index, page in enumerate(map(json.loads, lines)):
                fields = {key: page.get(key) or "" for key in ("title", "text", "published")}
                pages.append(fields | {"url": f"https://{name}.example/{index}"})
    return random.Random(0).sample(pages, page_count)


def measure_seconds(client: Client) -> np.ndarray:
    """Return the processor time so far of the finished commands, of the scheduler (this process) and of the workers."""
    times = psutil.Process().cpu_times()
    worker_seconds = sum(client.run(time.process_time).values())
    return np.array([times.children_user + times.children_system, times.user + times.system, worker_seconds])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared_directory", type=Path)
    parser.add_argument("--pages", type=int, default=10_000)
    arguments = parser.parse_args()
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with tempfile.TemporaryDirectory() as directory, LocalCluster(**options, memory_limit=0) as cluster:
        source, home = Path(directory, "pages"), Path(directory, "home")
        WRITERS["html"](sample_pages(arguments.shared_directory, arguments.pages), source)
        command = [sys.executable, "-m", "verity_eq_assets", "run", source, "--home", home]
        with Client(cluster) as client:
            start_seconds = measure_seconds(client)
            subprocess.run([*command, "--scheduler", cluster.scheduler_address], check=True)
            coordinator, scheduler, workers = measure_seconds(client) - start_seconds
    share = float(coordinator / (coordinator + scheduler + workers))
    print(f"Coordinator {coordinator:.1f} s ({share:.1%}), scheduler {scheduler:.1f} s, workers {workers:.1f} s")
    sys.exit(share > MAX_SHARE)


if __name__ == "__main__":
    main()

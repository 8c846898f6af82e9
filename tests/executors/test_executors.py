"""Every executor gives the same readings."""

import multiprocessing
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing
from multiprocessing.connection import wait
from unittest.mock import Mock

import dagster as dg
import pyarrow as pa
import pytest
from distributed import Client

from tests.homes import LATER_PAGES, PAGES, assert_tables_equal
from tests.sources.samples import build_web_page
from verity_eq.context import PipelineContext
from verity_eq.executors import dask, embedding, local, worker
from verity_eq.executors.base import ExecutorError
from verity_eq.executors.embedding import ClusterEmbedder
from verity_eq.executors.local import InProcessExecutor, MultiprocessExecutor
from verity_eq.models.bert import Embedder
from verity_eq.models.errors import ModelLoadError
from verity_eq.reading.api import ReadingSettings
from verity_eq.reading.extraction.attributes.word_list_files import WordList
from verity_eq.sources import SourceOptions, extraction, load_source
from verity_eq.transforms import readings
from verity_eq.verticals import classifier


class CrashingText(str):
    """A text that ends the process which receives it, as a crash in a model's own code would."""

    def __reduce__(self):
        return os._exit, (1,)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A scheduler and two workers on loopback, as the docs start them: a client, and the workers by address."""
    directory = tmp_path_factory.mktemp("dask")
    common_options = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    common_options += ["--scheduler-file", str(directory / "scheduler.json")]
    commands = [["scheduler", "--port", "0"], *[["worker", "--nthreads", "1", "--no-nanny"]] * 2]
    processes = [
        subprocess.Popen([sys.executable, "-m", "dask", *it, *common_options], cwd=directory) for it in commands
    ]
    try:
        with Client(scheduler_file=common_options[-1], set_as_default=False, timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
            by_id = {process.pid: process for process in processes}
            yield client, {address: by_id[pid] for address, pid in client.run(os.getpid).items()}
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.mark.model
def test_a_page_that_crashes_a_process_is_the_only_one_lost():
    pages = [("a.example", str(number), record["text"]) for number, record in enumerate(PAGES[:2])]
    with closing(MultiprocessExecutor(ReadingSettings(), 1)) as executor:
        actual = pa.concat_tables(
            executor.annotate_batches([[*pages, ("a.example", "fatal", CrashingText())]])
        ).sort_by("text_hash")
    assert actual[:2] == worker.annotate_pages(pages, ReadingSettings())
    assert actual["error"].to_pylist() == [None, None, "The worker process crashed on this page."]
    assert all(wait([child.sentinel], timeout=10) for child in multiprocessing.active_children())


@pytest.mark.model
def test_spawned_workers_give_the_readings_of_this_process(monkeypatch):
    monkeypatch.setattr(multiprocessing, "get_all_start_methods", lambda: ["spawn", "fork", "forkserver"])  # macOS.
    monkeypatch.setattr(local, "start_fork_server", local.start_fork_server.__wrapped__)
    assert local.start_fork_server().get_start_method() == "spawn"
    pages = [("a.example", str(number), record["text"]) for number, record in enumerate(PAGES[:2])]
    with closing(MultiprocessExecutor(ReadingSettings(), 1)) as executor:
        assert list(executor.annotate_batches([pages])) == [worker.annotate_pages(pages, ReadingSettings())]


@pytest.mark.model
def test_workers_load_no_torch_but_leave_it_to_a_plugin_that_needs_it():
    script = """
import sys, verity_eq.executors.preload
assert "spacy" in sys.modules and "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.model
def test_mapped_batches_keep_their_order_and_survive_a_crash():
    with closing(MultiprocessExecutor(ReadingSettings(), 1)) as executor:
        assert list(executor.map_batches(len, ["abc", CrashingText("ab"), "a", ""])) == [3, 2, 1, 0]


@pytest.mark.model
def test_a_cluster_extracts_the_html_of_a_large_source(cluster, tmp_path, monkeypatch):
    for number in range(5):
        (tmp_path / f"{number}.html").write_text(build_web_page(body=f"<p>Report {number}.</p>"), encoding="utf-8")
    (tmp_path / "3.pdf").write_text("Not a page.")
    options = SourceOptions(domain="a.example")
    expected = list(load_source(str(tmp_path), options))
    monkeypatch.setattr(extraction, "LOCAL_DOCUMENT_COUNT", 1)
    monkeypatch.setattr(extraction, "BATCH_RECORD_COUNT", 2)
    monkeypatch.setattr(extraction, "extract_page", extract_page := Mock(wraps=extraction.extract_page))
    with closing(dask.DaskExecutor(ReadingSettings(), cluster[0].scheduler.address)) as executor:
        assert list(load_source(str(tmp_path), options, executor.map_batches)) == expected
    assert (len(expected), extract_page.call_count) == (6, 1)


@pytest.mark.model
def test_a_cluster_reads_with_the_replaced_word_lists(cluster):
    settings = ReadingSettings(word_lists=(WordList("occupations", (("other", "beekeeper"),)),))
    pages = [("a.example", "0", "Ann Cole is a beekeeper.")]
    with closing(dask.DaskExecutor(settings, cluster[0].scheduler.address)) as executor:
        (table,) = executor.annotate_batches([pages])
    assert [row["value"] for row in table["attributes"].to_pylist()[0]] == ["beekeeper"]


@pytest.mark.model
def test_a_worker_with_other_code_is_refused(cluster, monkeypatch):
    monkeypatch.setattr(dask, "_get_task_version", lambda: "other")
    executor = dask.DaskExecutor(ReadingSettings(), cluster[0].scheduler.address)
    with closing(executor), pytest.raises(ExecutorError, match="has different code"):
        list(executor.map_batches(len, ["abc"]))


@pytest.mark.model
@pytest.mark.parametrize("can_load_on_workers", [True, False])
def test_distributed_embeddings_equal_local_ones(can_load_on_workers, monkeypatch):
    spans = [("Ann is calm.", 7, 11), ("Tom is old and wise.", 7, 10), ("calm", 0, 4), ("Tom is old and wise.", 15, 19)]
    monkeypatch.setattr(embedding, "BATCH_SENTENCE_COUNT", 2)
    if not can_load_on_workers:
        monkeypatch.setattr(embedding, "_get_worker_embedder", Mock(side_effect=ModelLoadError("No network.")))
    embedder = ClusterEmbedder(lambda: InProcessExecutor(ReadingSettings()), None, "cpu")
    assert embedder.embed_spans(spans).tolist() == Embedder(device="cpu").embed_spans(spans).tolist()


def test_a_cluster_gives_the_tables_of_a_local_run_also_when_a_worker_is_killed(
    cluster, create_home, populated_home, later_tables, monkeypatch
):
    client, workers = cluster
    monkeypatch.setattr(readings, "BATCH_PAGE_COUNT", 1)
    monkeypatch.setattr(worker, "load_annotator", lambda _: pytest.fail("The coordinator read a page."))
    monkeypatch.setattr(classifier, "load_classifier", lambda: pytest.fail("The coordinator classified a page."))
    monkeypatch.setattr(Embedder, "load", lambda _: pytest.fail("The coordinator loaded BERT."))
    home = create_home(f"scheduler = '{client.scheduler.address}'")
    home.run(PAGES)
    assert_tables_equal(home.load_tables(), populated_home.load_tables())

    def submit_and_kill(self, pages, submit=dask.DaskExecutor.submit):
        if len(workers) == 2:  # Frozen once reading starts, so that one of them dies with work in hand.
            for process in workers.values():
                process.send_signal(signal.SIGSTOP)
        future = submit(self, pages)
        if pages[0][-1] == LATER_PAGES[-1]["text"]:
            while not (busy := [address for address, tasks in client.processing().items() if tasks]):
                time.sleep(0.02)
            workers.pop(busy[0]).kill()
            workers.popitem()[1].send_signal(signal.SIGCONT)
        return future

    monkeypatch.setattr(dask.DaskExecutor, "submit", submit_and_kill)
    assert home.run(LATER_PAGES).annotated_page_count == 2
    assert len(client.nthreads()) == 1
    assert_tables_equal(home.load_tables(), later_tables)


def test_a_scheduler_that_does_not_answer_is_named(home, monkeypatch):
    monkeypatch.setattr(dask, "CONNECT_TIMEOUT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        home.configure(f"scheduler = 'tcp://127.0.0.1:{silent.getsockname()[1]}'")
        with pytest.raises(dg.Failure, match="Cannot reach the Dask scheduler"):
            home.run(LATER_PAGES)


def test_a_stopped_run_waits_for_the_model_that_is_loading(home, monkeypatch):
    def start_loading_then_stop(context, start_loading=PipelineContext.start_loading_bert):
        start_loading(context)
        raise KeyboardInterrupt

    loaded = []
    monkeypatch.setattr(Embedder, "load", lambda self: time.sleep(1) or loaded.append(True))
    monkeypatch.setattr(PipelineContext, "start_loading_bert", start_loading_then_stop)
    assert home.run_command("run", home.write_pages(LATER_PAGES)) == 130
    assert loaded

"""`verity-eq ui` as a real server on loopback."""

import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx
import psutil
import pytest


def fetch_job_names(port):
    query = {"query": "{ repositoriesOrError { ... on RepositoryConnection { nodes { jobs { name } } } } }"}
    deadline = time.monotonic() + 180
    while time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            response = httpx.post(f"http://127.0.0.1:{port}/graphql", json=query, trust_env=False).json()
            if repositories := response["data"]["repositoriesOrError"]["nodes"]:
                return {job["name"] for job in repositories[0]["jobs"]}
        time.sleep(0.5)
    return set()


@pytest.mark.model
def test_the_ui_serves_the_jobs_and_kill_stops_it_also_as_a_background_job(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [Path(sys.executable).with_name("verity-eq"), "ui", "--home", tmp_path, "--port", str(port)]
    server = subprocess.Popen(["sh", "-c", 'trap "" INT; exec "$@"', "sh", *command], cwd=tmp_path)
    processes = [psutil.Process(server.pid)]
    try:
        jobs = fetch_job_names(port)
        processes += processes[0].children(recursive=True)
        assert jobs >= {"refresh", "rerun_partition"}
        server.terminate()
        server.wait(90)
        with socket.socket() as client:
            assert client.connect_ex(("127.0.0.1", port)) != 0
    finally:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.kill()

"""Runs on a real Dask scheduler and worker processes, which these tests start on loopback."""

import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest

from gamefuzz.execution.cluster import ClusterPool, share_cores
from gamefuzz.execution.worker import WorkerFacts, describe_worker
from gamefuzz.workflows.benchmark.run import run_experiment
from support.faults import eventually, processes_in


class Cluster:
    def __init__(self, folder):
        self.folder, self._processes = folder, []
        contact = folder / "scheduler.json"
        self.scheduler = self._start(
            "scheduler", "scheduler", "--port", "0", "--scheduler-file", contact
        )
        eventually(lambda: contact.exists() and contact.read_text().rstrip().endswith("}"))
        self.address = json.loads(contact.read_text())["address"]

    def add_worker(self, name):
        return self._start(name, "worker", self.address, "--nthreads", "1", "--no-nanny")

    def _start(self, name, *arguments):
        home = self.folder / name
        (home / "tmp").mkdir(parents=True)
        private = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        with (home / "log").open("w") as log:
            process = subprocess.Popen(
                [sys.executable, "-m", "dask", *arguments, *private],
                env={**os.environ, "GAMEFUZZ_CACHE": str(home), "TMPDIR": str(home / "tmp")},
                stdout=log,
                stderr=log,
            )
        self._processes.append(process)
        return process

    def is_fuzzing(self, name):
        return bool(processes_in(self.folder / name / "tmp"))

    def close(self):
        for process in self._processes:
            process.kill()
            process.wait()


@pytest.fixture
def cluster(tmp_path):
    (tmp_path / "cluster").mkdir()
    with closing(Cluster(tmp_path / "cluster")) as cluster:
        yield cluster


def test_losing_a_worker_midway_gives_the_local_pools_results(cluster, lab, control):
    workers = {name: cluster.add_worker(name) for name in ("first", "second")}
    for each in (lab, control):
        each.configure([1, 2, 3, 100], trials=4, cap=1.5, variants=["rlc-full"])
    run_experiment(control.config, control.out)
    run = lab.start("--scheduler", cluster.address)
    busy = eventually(lambda: len(lab.lines) >= 4 and next(filter(cluster.is_fuzzing, workers), ""))
    workers.pop(busy).kill()
    errors = run.communicate(timeout=300)[1]
    assert run.returncode == 0 and "Lost the worker" in errors, errors
    assert len(lab.lines) == len(lab.rows) == 16
    assert lab.finds == control.finds and len(lab.finds) == 12
    assert {row.host for row in lab.rows.values()} == {socket.gethostname()}
    sha256 = json.loads((lab.out / "manifest.json").read_text())["targets"][0]["sha256"]
    for name in ("first", "second"):
        assert [file.name for file in (cluster.folder / name / "binaries").iterdir()] == [sha256]
        assert not cluster.is_fuzzing(name)


def test_however_a_run_ends_its_trials_stop_on_the_workers(cluster, lab):
    lab.configure([100], trials=1, cap=600)
    cluster.add_worker("only")
    for end, status in (
        (lambda run: run.terminate(), 130),
        (lambda run: run.kill(), -signal.SIGKILL),
        (lambda _: cluster.scheduler.kill(), 3),
    ):
        run = lab.start("--scheduler", cluster.address)
        eventually(lambda: cluster.is_fuzzing("only"), seconds=300)
        end(run)
        errors = run.communicate(timeout=120)[1]
        assert run.returncode == status and "Traceback" not in errors, errors
        eventually(lambda: not cluster.is_fuzzing("only"))
        assert not lab.lines
    assert "lost the Dask scheduler" in errors


def test_a_malformed_address_is_bad_input(lab):
    lab.configure([1])
    ran = lab.run("--scheduler", "tcp://127.0.0.1:port")
    assert ran.returncode == 2 and "tcp://HOST:8786" in ran.stderr


def test_an_address_where_nothing_listens_is_a_failure(lab, monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT", "1s")
    lab.configure([1])
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        ran = lab.run("--scheduler", f"tcp://127.0.0.1:{reserved.getsockname()[1]}")
    assert ran.returncode == 3 and "no Dask scheduler answers" in ran.stderr


def facts(host, *cores):
    return WorkerFacts(host, "cpu", frozenset(cores), len(cores), "1", {})


def test_workers_on_one_host_share_its_cores():
    workers = {
        "wide": (facts("a", 0, 1, 2), 8),
        "also wide": (facts("a", 0, 1, 2), 8),
        "bound": (facts("a", 0), 1),
        "elsewhere": (facts("b", 0, 1, 2, 3), 2),
    }
    assert share_cores(workers) == {"bound": 1, "wide": 2, "also wide": 0, "elsewhere": 2}


def test_unlike_cpus_get_a_warning():
    class TwoKindsOfMachine:
        status = "running"

        def nthreads(self):
            return {"Xeon": 1, "Epyc": 1}

        def run(self, _function, workers):
            return {name: replace(describe_worker(), host=name, cpu=name) for name in workers}

    warnings = []
    pool = ClusterPool(TwoKindsOfMachine(), None, (), warnings.append)
    assert pool.slots == 2 and len(warnings) == 1 and "Epyc; Xeon" in warnings[0]

"""Runs on a real Dask scheduler and worker processes, which these tests start on loopback."""

import json
import os
import signal
import socket
import time
from contextlib import closing
from dataclasses import replace

import pytest

from gamefuzz.config import load_experiment
from gamefuzz.execution.cluster import ClusterPool, share_cores
from gamefuzz.execution.pool import open_pool, run_all
from gamefuzz.execution.worker import WorkerFacts, describe_worker
from gamefuzz.workflows.benchmark.run import run_experiment
from support.cluster import Cluster
from support.faults import eventually


@pytest.fixture
def cluster(tmp_path):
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


def test_a_result_that_is_slow_to_download_is_not_lost(cluster):
    class Large:
        def __reduce__(self):
            time.sleep(1.2)
            return str, ("arrived",)

    class Task:
        binaries = ()

        def relocated(self, paths):
            return self

        def run(self, cancelled):
            return Large()

        def lost(self, cause):
            return cause

    cluster.add_worker("only")
    with open_pool(None, cluster.address) as pool:
        assert list(run_all(pool, [Task()])) == ["arrived"]


def test_a_corpus_and_an_options_file_reach_the_worker(cluster, lab, control):
    cluster.add_worker("only")
    variants = [
        {"use": "rlc-full", "label": "seeded", "corpus": "seeds"},
        {"use": "rlc-full", "label": "worded", "libfuzzer": {"dict": "sevens.dict"}},
    ]
    for each, scheduler in ((control, None), (lab, cluster.address)):
        (each.folder / "seeds").mkdir()
        (each.folder / "seeds/sevens").write_bytes(b"w" * 64)
        (each.folder / "sevens.dict").write_text(f'"{"w" * 32}"\n')
        each.configure([60], trials=1, variants=variants)
        experiment = load_experiment(each.config)
        # The worker shares this disk, so only their absence shows that the files were sent.
        (each.folder / "seeds/sevens").unlink()
        (each.folder / "sevens.dict").unlink()
        run_experiment(experiment, each.out, scheduler=scheduler)
    execs = {key.variant: count for key, count in lab.finds.items()}
    assert lab.finds == control.finds and execs["seeded"] <= 2 < execs["worded"]


def test_a_plug_ins_engine_runs_on_workers_that_have_it(cluster, lab, pytestconfig, monkeypatch):
    bare = cluster.add_worker("bare")
    installed = lab.folder / "gamefuzz_noise-1.0.dist-info"
    installed.mkdir()
    (installed / "METADATA").write_text("Name: gamefuzz-noise\nVersion: 1.0\n")
    (installed / "entry_points.txt").write_text("[gamefuzz.engines]\nnoise = gamefuzz_noise:NOISE")
    path = f"{lab.folder}{os.pathsep}{pytestconfig.rootpath / 'examples/engine'}"
    monkeypatch.setenv("PYTHONPATH", path, prepend=os.pathsep)
    lab.configure([2], engines=["noise"])

    ran = lab.run("--scheduler", cluster.address)
    assert ran.returncode == 3 and not lab.lines
    assert "has no engine noise; install gamefuzz-noise==1.0 there" in ran.stderr

    bare.terminate()
    bare.wait()
    cluster.add_worker("equipped")
    assert lab.run("--scheduler", cluster.address).returncode == 0
    assert [key.engine for key in lab.finds] == ["noise", "noise"]
    assert any((cluster.folder / "equipped/binaries").iterdir())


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

"""Runs that are interrupted, killed or starved of disk, and then resumed."""

import os
import random
import signal
import time
from contextlib import suppress

import pytest

from gamefuzz.runtime.record import read_record
from gamefuzz.storage.findings import load_finding
from gamefuzz.workflows.benchmark.run import run_experiment
from support.faults import eventually, processes_in


def start_endless_trial(lab, **keys):
    """Returns once depth 1 is stored and depth 100, which has no bug, is running."""
    lab.configure([1, 100], trials=1, cap=600, **keys)
    run = lab.start("--jobs", "1")
    eventually(lambda: run.poll() is not None or lab.lines, seconds=600)
    assert run.poll() is None, run.communicate()
    eventually(lambda: processes_in(lab.scratch))
    return run


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupted_trial_is_not_recorded(lab, number):
    run = start_endless_trial(lab)
    if signal.getsignal(number) is signal.SIG_IGN:  # Inherited from nohup or a background job.
        number = signal.SIGTERM
    run.send_signal(number)
    errors = run.communicate(timeout=120)[1]
    assert run.returncode == 130 and "Traceback" not in errors
    assert "2 trials planned: 1 finished, 0 failed, 0 skipped, 1 left" in errors
    assert "Run the same command to go on" in errors
    assert [key.depth for key in lab.rows] == [1]
    assert not processes_in(lab.scratch) and not list(lab.scratch.iterdir())


@pytest.mark.parametrize("engine", ["libfuzzer", "aflpp"])
def test_no_fuzzer_outlives_a_killed_harness(lab, engine):
    run = start_endless_trial(lab, engines=[engine])
    eventually(lambda: len(processes_in(lab.scratch)) == 1 + (engine == "aflpp"))
    run.kill()
    eventually(lambda: not processes_in(lab.scratch), seconds=30)
    assert [key.depth for key in lab.rows] == [1]


def test_a_target_killed_from_outside_fails_its_trial_and_is_left_to_run(lab):
    run = start_endless_trial(lab)
    os.kill(processes_in(lab.scratch)[0], signal.SIGKILL)
    output, errors = run.communicate(timeout=120)
    assert run.returncode == 3 and "SIGKILL" in errors
    assert "2 trials planned: 1 finished, 1 failed" in output
    assert "1 to run" in lab.run("--dry-run").stdout


def test_a_second_run_on_a_folder_is_turned_away(lab):
    first = start_endless_trial(lab)
    second = lab.run()
    assert second.returncode in (2, 3) and str(lab.out) in second.stderr
    assert first.poll() is None and len(lab.lines) == 1


def test_two_runs_share_a_cold_build_cache(lab, control, tmp_path, monkeypatch):
    monkeypatch.setenv("GAMEFUZZ_CACHE", str(tmp_path / "cache"))
    for each in (lab, control):
        each.configure([2])
    for run in (lab.start(), control.start()):
        assert run.wait(600) == 0, run.communicate()
    assert lab.finds == control.finds and len(lab.finds) == 2


def test_a_torn_last_line_is_repaired(lab):
    lab.configure([1, 2])
    run_experiment(lab.config, lab.out)
    finds, journal = lab.finds, lab.out / "trials.jsonl"
    journal.write_bytes(journal.read_bytes()[:-40])
    assert run_experiment(lab.config, lab.out).ran == 1
    assert lab.finds == finds and len(lab.lines) == 4


def test_a_full_disk_stops_the_run_and_loses_nothing(lab, control):
    for each in (lab, control):
        each.configure([1, 2], trials=130)
    run_experiment(control.config, control.out)
    # A limit on file size fails a write part-way, as a full disk does, and needs no root.
    # It leaves room for a target's record, so that the journal is the first to reach it.
    full = lab.run(prefix=["prlimit", "--fsize=65536"])
    assert full.returncode == 3 and "run the same command again" in full.stderr
    kept = lab.lines
    assert 0 < len(kept) < 260 and not processes_in(lab.scratch)
    assert run_experiment(lab.config, lab.out).ran == 260 - len(kept)
    assert lab.lines[: len(kept)] == kept and lab.finds == control.finds


def test_twenty_kills_end_where_an_undisturbed_run_does(lab, control):
    for each in (lab, control):
        each.configure([1, 2, 3], trials=60, variants=["rlc-full", "rlc-no-fsm"])
    run_experiment(control.config, control.out)
    moments = random.Random(20)
    for turn in range(20):
        stored = len(lab.lines)
        run = lab.start()
        if turn % 4 == 0:  # While it starts, or repairs the folder.
            time.sleep(moments.uniform(0.2, 0.6))
        else:
            eventually(lambda stored=stored, run=run: len(lab.lines) > stored or run.poll() == 0)
            time.sleep(moments.uniform(0, 0.02))
        run.kill()
        run.wait()
    assert 15 <= len(lab.lines) < 360, "the kills should have come in mid-run"
    assert lab.run().returncode == 0
    eventually(lambda: not processes_in(lab.scratch), seconds=30)
    assert len(lab.lines) == len(lab.finds) == 360 and lab.finds == control.finds
    assert len((lab.out / "trials.csv").read_text().splitlines()) == 361
    for row in lab.rows.values():
        ours, theirs = lab.out / row.finding, control.out / row.finding
        assert load_finding(ours).moves == load_finding(theirs).moves


def test_a_run_suspended_whole_past_the_cap_stores_an_error_and_not_a_timeout(lab):
    lab.configure([100], trials=1, cap=2)
    run = lab.start()

    def started():
        with suppress(ValueError):  # The record is still being written.
            records = map(read_record, lab.scratch.glob("*/gamefuzz-record"))
            return [it.pid for it in records if it.execs]

    pids = [run.pid, *eventually(started, seconds=600)]
    for pid in pids:
        os.kill(pid, signal.SIGSTOP)
    time.sleep(2.2)
    for pid in reversed(pids):
        os.kill(pid, signal.SIGCONT)
        time.sleep(0.2)  # The target reaches its cap, and is gone, before the harness looks.
    run.communicate(timeout=120)
    assert [(row.outcome, row.reason) for row in lab.rows.values()] == [("error", "suspended")]
    assert run_experiment(lab.config, lab.out).ran == 1

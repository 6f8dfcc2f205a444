"""Each way in which a real target can misbehave gets the right outcome, under each engine."""

import os
import re
import signal
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest

from gamefuzz import plugins
from gamefuzz.engines import Search
from gamefuzz.execution import process
from gamefuzz.execution.supervisor import Job, supervise
from gamefuzz.execution.verdict import judge
from gamefuzz.model.findings import FindingKind
from gamefuzz.model.goals import Goal
from gamefuzz.model.limits import Limits
from gamefuzz.model.sanitizers import Sanitizer
from gamefuzz.storage.rows import TrialKey
from gamefuzz.workflows.benchmark.oracle import Oracle, TimedFailure
from gamefuzz.workflows.benchmark.trial import TrialTask
from support.faults import Fault, eventually, faulty_target, processes_in

GENEROUS = Limits(cap_seconds=300, hang_seconds=300, memory_mb=2048)


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Every test also shows that a trial leaves no process and no file."""
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    yield folder
    eventually(lambda: not processes_in(folder))
    assert not list(folder.iterdir())


@pytest.fixture(params=plugins.engines().parts)
def job(request, builds):
    target = faulty_target(builds, request.param)
    return Job(target.binary, request.param, Search(7), Fault.FIND, GENEROUS)


@pytest.fixture
def libfuzzer_job(builds):
    return Job(faulty_target(builds).binary, "libfuzzer", Search(7), Fault.FIND, GENEROUS)


def run(job, fault, **limits):
    job = replace(job, depth=int(fault), limits=replace(job.limits, **limits))
    return TrialTask(TrialKey("faults", "any", job.engine, job.depth, 1), job, "").run()


def test_a_bug_on_a_copied_state_counts_only_if_its_input_repeats_it(libfuzzer_job):
    record = replace(supervise(libfuzzer_job).record, on_copy=True)
    for data, count in ((record.input, 1), (b"", 0)):
        oracle = Oracle(libfuzzer_job, Goal(), None, lambda: False)
        oracle.judge(TimedFailure(FindingKind.PLANTED_BUG, None, 1, replace(record, input=data)))
        assert len(oracle.bugs) == count


def test_a_find_has_its_counts_and_its_moves(job):
    measured = run(job, Fault.FIND)
    row = measured.row
    assert (row.outcome, row.reason, row.seed) == ("found", "planted_bug", 7)
    assert 0 < row.seconds < row.wall_seconds
    assert row.execs > 1 and row.moves >= 2 and row.unavailable_picks == 0
    assert measured.finding.lines[-2:] == ("3", "5")
    assert measured.finding.message == "the planted bug fired"


@pytest.mark.parametrize(
    ("fault", "limits", "reason", "detail"),
    [
        (Fault.HANG, {"hang_seconds": 1.5}, "hang", "more than 1.5 s"),
        (Fault.SEGFAULT, {}, "crash", "SIGSEGV"),
        (Fault.ASSERTION, {}, "assertion", "the count is wrong"),
        (Fault.EXIT, {}, "exit", "exit"),
        (Fault.RAW_EXIT, {}, "exit", "exit"),
        (Fault.IMPOSTOR, {}, "exit", "exit"),
        (Fault.MEMORY, {"memory_mb": 100}, "out_of_memory", "more than 100 MB"),
        (Fault.BAD_BYTES, {}, "assertion", "\ufffd [2J bad"),
    ],
)
def test_any_other_crash_is_not_a_find(job, fault, limits, reason, detail):
    measured = run(job, fault, **limits)
    row = measured.row
    assert (row.outcome, row.reason, measured.finding.kind) == ("other_crash", reason, reason)
    assert detail in row.detail
    assert row.seconds > limits.get("hang_seconds", 0) and row.execs > 1


def test_the_moves_of_a_hang_lead_to_it(libfuzzer_job):
    assert run(libfuzzer_job, Fault.HANG, hang_seconds=1).finding.lines[-2:] == ("3", "5")


def test_a_sanitizer_report_is_another_crash(job, builds):
    binary = faulty_target(builds, job.engine, Sanitizer.ADDRESS).binary
    row = run(replace(job, binary=binary), Fault.HEAP_OVERFLOW).row
    assert (row.outcome, row.reason) == ("other_crash", "sanitizer")
    assert "heap-buffer-overflow" in row.detail


@pytest.mark.parametrize("fault", [Fault.NOTHING, Fault.HANG, Fault.DEAF])
def test_the_cap_is_a_timeout_even_if_the_target_ignores_it(job, fault):
    measured = run(job, fault, cap_seconds=0.4)
    row = measured.row
    assert (row.outcome, row.reason, row.seconds) == ("timeout", "cap", 0.4)
    assert row.execs > 0 and row.wall_seconds > 0.4 and measured.finding is None


@pytest.mark.parametrize(
    ("fault", "limits", "reason", "detail"),
    [
        (Fault.EARLY_CRASH, {}, "before_first_input", "SEGV|signal 11"),
        (Fault.EARLY_BUG, {}, "before_first_input", "planted bug"),
        (Fault.EARLY_HANG, {"start_seconds": 1}, "before_first_input", "still starting"),
        (Fault.REFUSAL, {}, "refused", "no such game"),
    ],
)
def test_an_end_before_the_first_input_measures_nothing(job, fault, limits, reason, detail):
    measured = run(job, fault, **limits)
    row = measured.row
    assert (row.outcome, row.reason, row.seconds, row.execs) == ("error", reason, None, None)
    assert re.search(detail, row.detail) and measured.finding is None


@pytest.mark.parametrize("name", ["KILL", "TERM", "INT", "SEGV", "ABRT"])
def test_a_kill_from_outside_is_an_error(job, name):
    def kill(record, _log):
        if record.execs and not sent:
            sent.append(os.kill(record.pid, signal.Signals[f"SIG{name}"]))

    sent = []
    verdict = judge(supervise(replace(job, depth=int(Fault.NOTHING)), on_tick=kill), GENEROUS)
    reason = "killed" if job.engine == "libfuzzer" else "engine"
    assert (verdict.outcome, verdict.reason, verdict.seconds) == ("error", reason, None)


def test_a_suspended_target_is_an_error_and_not_a_timeout(job):
    def suspend(record, _log):
        if record.execs:
            os.kill(record.pid, signal.SIGSTOP)

    verdict = judge(supervise(replace(job, depth=int(Fault.NOTHING)), on_tick=suspend), GENEROUS)
    assert (verdict.outcome, verdict.reason) == ("error", "suspended")


def test_a_cancelled_trial_has_no_verdict(job):
    execs = [0]
    seen = supervise(
        replace(job, depth=int(Fault.NOTHING)),
        cancelled=lambda: execs[-1] > 0,
        on_tick=lambda record, _log: execs.append(record.execs),
    )
    assert seen.record.execs > 0 and judge(seen, GENEROUS) is None


def test_gigabytes_of_output_leave_a_short_log_with_both_ends(libfuzzer_job):
    measured = run(libfuzzer_job, Fault.FLOOD)
    assert measured.row.outcome == "other_crash"
    assert len(measured.log.encode()) <= 64 * 1024
    assert measured.log.startswith("INFO") and measured.log.endswith("last words\n")
    assert "bytes left out" in measured.log


def test_a_child_of_the_game_does_not_outlive_the_trial(job, scratch):
    seen = supervise(replace(job, depth=int(Fault.ORPHAN)))
    assert judge(seen, GENEROUS).outcome == "found"
    eventually(lambda: not processes_in(scratch))


@pytest.mark.parametrize(
    "content",
    [b"\x7fELF for another machine", b"#!/bin/sh\necho 'version GLIBC_9.9 not found'; exit 1\n"],
)
def test_a_binary_that_cannot_start_is_reported_as_that(libfuzzer_job, tmp_path, content):
    binary = tmp_path / "foreign"
    binary.write_bytes(content)
    binary.chmod(0o755)
    row = run(replace(libfuzzer_job, binary=binary), Fault.FIND).row
    assert (row.outcome, row.reason) == ("error", "cannot_start")
    assert "Exec format error" in row.detail or "GLIBC_9.9" in row.detail


def test_a_trial_is_pinned_to_one_core_and_its_thread_is_released(job):
    before, pinned = os.sched_getaffinity(0), []
    supervise(
        replace(job, depth=int(Fault.NOTHING)),
        cancelled=lambda: bool(pinned),
        on_tick=lambda record, _: record.execs and pinned.append(os.sched_getaffinity(record.pid)),
    )
    assert len(pinned[0]) == 1 and pinned[0] <= before == os.sched_getaffinity(0)


def test_the_supervisor_gives_way_to_its_target_and_only_while_that_runs(job):
    def look(record, _log):
        if record.execs:
            policies.append((os.sched_getscheduler(0), os.sched_getscheduler(record.pid)))

    policies = []
    supervise(
        replace(job, depth=int(Fault.NOTHING)), cancelled=lambda: bool(policies), on_tick=look
    )
    assert policies == [(os.SCHED_BATCH, os.SCHED_OTHER)]
    assert os.sched_getscheduler(0) == os.SCHED_OTHER


def test_peak_memory_is_the_targets_and_not_the_harnesss(libfuzzer_job):
    ballast = b"x" * (150 << 20)
    assert 1 < run(libfuzzer_job, Fault.FIND).row.peak_rss_mb < len(ballast) >> 21


def test_a_seed_fixes_the_exec_count_wherever_the_binary_is(libfuzzer_job, tmp_path):
    moved = tmp_path / ("long name " * 10)
    moved.symlink_to(libfuzzer_job.binary)

    def counts(binary):
        jobs = (replace(libfuzzer_job, binary=binary, search=Search(n)) for n in range(1, 6))
        return [run(job, Fault.FIND).row.execs for job in jobs]

    assert counts(libfuzzer_job.binary) == counts(moved)
    assert len(set(counts(moved))) > 1


def test_libfuzzer_knows_every_flag(libfuzzer_job):
    log = supervise(replace(libfuzzer_job, search=Search(7, verbose=True))).log
    assert "Seed: 7" in log and "unrecognized flag" not in log


def test_aflpp_knows_every_setting(builds):
    job = Job(faulty_target(builds, "aflpp").binary, "aflpp", Search(7), 1, GENEROUS)
    log = supervise(job).log
    assert "fixed seed: 7" in log and "Mistyped" not in log


def test_no_input_is_longer_than_max_len(job):
    seen = supervise(replace(job, search=Search(7, {"max_len": 1, "len_control": 0})))
    assert judge(seen, GENEROUS).outcome == "found" and seen.record.input == b"\x53"


def test_a_kernel_without_pidfds_is_polled(libfuzzer_job, monkeypatch):
    monkeypatch.delattr(process.os, "pidfd_open")
    assert run(libfuzzer_job, Fault.FIND).row.outcome == "found"


def test_aflpp_leaves_no_shared_memory(builds):
    job = Job(faulty_target(builds, "aflpp").binary, "aflpp", Search(7), 2, GENEROUS)
    owned = []

    def segments(pid):
        lines = Path("/proc/sysvipc/shm").read_text().splitlines()[1:]
        return [line for line in lines if line.split()[5] == str(pid)]

    seen = supervise(
        job,
        cancelled=lambda: bool(owned),
        on_tick=lambda record, _log: record.execs and owned.extend(segments(record.pid)),
    )
    eventually(lambda: not segments(seen.record.pid) and not segments(seen.pid), seconds=20)

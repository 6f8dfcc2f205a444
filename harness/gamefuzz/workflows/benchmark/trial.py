"""Runs one trial, from a built target to its row, on this machine or on a Dask worker."""

import socket
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from gamefuzz.config.experiment import Cell, Experiment
from gamefuzz.execution.replay import Replay, trace_input
from gamefuzz.execution.supervisor import Job, Observation, supervise
from gamefuzz.execution.timeouts import timeout_remark
from gamefuzz.execution.verdict import Reason, Verdict, judge
from gamefuzz.model.findings import Finding, FindingKind
from gamefuzz.model.limits import Limits
from gamefuzz.model.profiles import Difference, in_order
from gamefuzz.runtime.record import Ending, Record
from gamefuzz.storage.machine import cpu_model
from gamefuzz.storage.rows import Outcome, TrialKey, TrialRow
from gamefuzz.targets.linking import KINDS, Target
from gamefuzz.targets.program import PlainNotation
from gamefuzz.workflows.benchmark.plan import Trial, trial_seed, unmeasured_row

_RUNAWAY_TRACE_SECONDS = 0.25
"""An input that is known not to end is followed for this long."""
_NOT_REPRODUCED = "its input alone did not end the same way, so the moves may be incomplete"


@dataclass(frozen=True)
class RawFinding:
    """A finding as the target reports it, before its notation makes the moves readable."""

    kind: FindingKind
    message: str
    input: bytes
    lines: tuple[str, ...]
    checks: tuple[int, ...]
    """The numbers of the checks under which the input shows it."""


@dataclass(frozen=True)
class TrialResult:
    row: TrialRow
    finding: RawFinding | None = None
    log: str = ""
    """The target's output is kept only after an error, or a crash other than the planted bug."""
    has_fixed_addresses: bool = True


@dataclass(frozen=True)
class TrialTask:
    """A trial as a task for a pool. It holds all that a worker needs, apart from the binary."""

    key: TrialKey
    job: Job
    sha256: str
    counts_picks: bool = True
    """This is false where the framework's own library makes the moves, unseen by the runtime."""
    times_process: bool = False
    """Whether the trial's time is that of the whole process."""
    outlasts_input: bool = False
    """Whether a game goes on when its input runs out, so that `max_len` does not limit it."""

    @property
    def binary(self) -> tuple[Path, str]:
        return self.job.binary, self.sha256

    def relocated(self, path: Path) -> "TrialTask":
        return replace(self, job=replace(self.job, binary=path))

    def lost(self, cause: str) -> TrialResult:
        return TrialResult(unmeasured_row(self.key, self.job.search.seed, Reason.WORKER, cause))

    def run(self, cancelled: Callable[[], bool] = lambda: False) -> TrialResult | None:
        """Returns None if the trial was cancelled before it ended."""
        seen = supervise(self.job, cancelled=cancelled)
        verdict = judge(seen, self.job.limits, whole_process=self.times_process)
        if verdict is None:
            return None
        if verdict.outcome is Outcome.TIMEOUT and verdict.seconds:
            max_len = None if self.outlasts_input else self.job.search.max_len
            verdict = replace(verdict, detail=timeout_remark(seen, verdict.seconds, max_len))
        finding = None
        if isinstance(verdict.reason, FindingKind):
            finding = _raw_finding(self.job, verdict.reason, verdict.detail, seen.record)
        # The signal that cancels a run may also have killed the target, or the replay of its input.
        if cancelled() and (finding or verdict.outcome is Outcome.ERROR):
            return None
        is_expected = verdict.outcome in (Outcome.FOUND, Outcome.TIMEOUT)
        log = "" if is_expected else seen.log
        return TrialResult(_row(self, seen, verdict), finding, log, seen.has_fixed_addresses)


def run_trial(
    target: Target, cell: Cell, experiment: Experiment, depth: int, number: int
) -> TrialRow:
    """Runs one trial of an experiment, and stores nothing."""
    result = trial_task(Trial(cell, depth, number), target, experiment).run()
    assert result is not None, "only a cancelled trial has no result"
    return result.row


def trial_task(trial: Trial, target: Target, experiment: Experiment) -> TrialTask:
    search = trial.cell.search(trial_seed(experiment.seed, trial.key))
    limits = Limits(
        experiment.cap_seconds, experiment.hang_limit_seconds, experiment.memory_limit_mb
    )
    variant = trial.cell.variant
    checks = KINDS[variant.framework].check_numbers(variant.checks)
    job = Job(target.binary, trial.cell.engine, search, trial.depth, limits, checks=checks)
    job = replace(job, plays_alone=variant.plays_alone)
    times_process = Difference.PROCESS_TIME in variant.differences
    return TrialTask(
        trial.key, job, target.sha256, not variant.stock, times_process, variant.outlasts_input
    )


def finding_of(raw: RawFinding, trial: Trial, target: Target, experiment: Experiment) -> Finding:
    """Adds what a replay needs to know of the trial, and spells out the moves."""
    cell = trial.cell
    source = cell.game.source(cell.variant.framework)
    assert source is not None, "a cell's game has an implementation for its variant"
    texts = {line: target.notation.to_text(line) for line in set(raw.lines)}
    checks = tuple(sorted(KINDS[source.framework].checks[number].name for number in raw.checks))
    return Finding(
        game=cell.game.name,
        source=source,
        variant=cell.variant.name,
        depth=trial.depth,
        kind=raw.kind,
        moves=tuple(texts[line] for line in raw.lines),
        input=raw.input,
        sanitizer=cell.variant.sanitizer(experiment.sanitizer),
        message=raw.message,
        hang_limit_seconds=experiment.hang_limit_seconds,
        memory_limit_mb=experiment.memory_limit_mb,
        profile=experiment.profile,
        differences=in_order(cell.variant.differences),
        checks=checks if cell.variant.checks else None,
    )


def _raw_finding(job: Job, kind: FindingKind, detail: str | None, record: Record) -> RawFinding:
    """Replays the input that failed, to learn its moves and the checks that it needs."""
    is_runaway = kind in (FindingKind.HANG, FindingKind.OUT_OF_MEMORY)
    seconds = _RUNAWAY_TRACE_SECONDS if is_runaway else job.limits.hang_seconds

    @cache
    def trace(checks: tuple[int, ...]) -> Replay:
        settings = {"depth": job.depth, "time_limit": seconds, "checks": checks}
        return trace_input(job.binary, PlainNotation(), record.input, **settings)

    # A replay runs at every move the checks that a trial only samples, so with all of them on it
    # may stop at an earlier failure than the trial's.
    choices = ((), job.checks, *((number,) for number in job.checks))
    checks = next((it for it in choices if _ends_alike(record, trace(it).record)), job.checks)
    replay = trace(checks)
    message = record.message or detail or ""
    if not (replay.whole and (is_runaway or replay.record.ending is record.ending)):
        message = f"{message} ({_NOT_REPRODUCED})"
    elif checks and record.ending is Ending.INVARIANT:
        message = replay.record.message  # Its values are those of the moves that are kept.
    return RawFinding(kind, message, record.input, replay.moves, checks)


def _ends_alike(trial: Record, replay: Record) -> bool:
    """A check may fail with other values. A trial that was killed has no ending of its own."""
    if trial.ending is Ending.INVARIANT and replay.ending is Ending.INVARIANT:
        return trial.message.partition(":")[0] == replay.message.partition(":")[0]
    if trial.ending is Ending.NONE:
        return replay.ending is Ending.CAP
    return (trial.ending, trial.message) == (replay.ending, replay.message)


def _row(task: TrialTask, seen: Observation, verdict: Verdict) -> TrialRow:
    record, is_measured = seen.record, verdict.outcome.is_measured
    has_picks = is_measured and task.counts_picks
    return TrialRow(
        *task.key,
        seed=task.job.search.seed,
        outcome=verdict.outcome,
        seconds=verdict.seconds,
        execs=record.execs if is_measured else None,
        moves=record.moves if has_picks else None,
        unavailable_picks=record.unavailable_picks if has_picks else None,
        illegal_picks=record.illegal_picks if has_picks else None,
        wall_seconds=seen.wall_seconds and round(seen.wall_seconds, 6),
        cpu_seconds=seen.cpu_seconds and round(seen.cpu_seconds, 6),
        peak_rss_mb=seen.peak_rss_mb and round(seen.peak_rss_mb, 1),
        host=socket.gethostname(),
        cpu=_cpu(),
        reason=verdict.reason.value,
        detail=verdict.detail,
    )


_cpu = cache(cpu_model)

"""One trial, from a built target to its row. The same code runs here and on a Dask worker."""

import socket
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

from gamefuzz.config.experiment import Cell, Experiment
from gamefuzz.execution.replay import trace_input
from gamefuzz.execution.supervisor import Job, Observation, supervise
from gamefuzz.execution.timeouts import timeout_remark
from gamefuzz.execution.verdict import Verdict, judge
from gamefuzz.model.findings import Finding, FindingKind
from gamefuzz.model.limits import Limits
from gamefuzz.model.profiles import Difference, in_order
from gamefuzz.runtime.record import Record
from gamefuzz.storage.machine import cpu_model
from gamefuzz.storage.rows import Outcome, TrialKey, TrialRow
from gamefuzz.targets.linking import Target
from gamefuzz.targets.program import PlainNotation
from gamefuzz.workflows.benchmark.plan import Trial, trial_seed

_RUNAWAY_TRACE_SECONDS = 0.25
"""How long to follow an input that is known not to end."""
_NOT_REPRODUCED = "its input alone did not end the same way, so the moves may be incomplete"


@dataclass(frozen=True)
class Order:
    """All that it takes to run a trial."""

    key: TrialKey
    job: Job
    sha256: str
    counts_picks: bool = True
    """False where rlc's own library makes the moves, out of the runtime's sight."""
    times_process: bool = False
    """Whether its time is that of the whole process."""
    outlasts_input: bool = False
    """Whether a game goes on when its input runs out, so that `max_len` does not limit it."""


@dataclass(frozen=True)
class Evidence:
    """A finding as the target tells it."""

    kind: FindingKind
    message: str
    input: bytes
    lines: tuple[str, ...]
    """The moves, before the target's notation makes them readable."""


@dataclass(frozen=True)
class Measurement:
    row: TrialRow
    evidence: Evidence | None = None
    log: str = ""
    """Kept only for another crash or an error."""
    has_fixed_addresses: bool = True


def run_trial(
    target: Target, cell: Cell, experiment: Experiment, depth: int, number: int
) -> TrialRow:
    """Runs one trial of an experiment, and stores nothing."""
    measured = measure(order_for(Trial(cell, depth, number), target, experiment))
    assert measured is not None, "only a cancelled trial has no measurement"
    return measured.row


def order_for(trial: Trial, target: Target, experiment: Experiment) -> Order:
    search = trial.cell.search(trial_seed(experiment.seed, trial.key))
    limits = Limits(
        experiment.cap_seconds, experiment.hang_limit_seconds, experiment.memory_limit_mb
    )
    job = Job(target.binary, trial.cell.engine, search, trial.depth, limits)
    variant = trial.cell.variant
    times_process = Difference.PROCESS_TIME in variant.differences
    return Order(
        trial.key, job, target.sha256, not variant.stock, times_process, variant.outlasts_input
    )


def measure(order: Order, cancelled: Callable[[], bool] = lambda: False) -> Measurement | None:
    """None if the trial was cancelled before it ended."""
    seen = supervise(order.job, cancelled=cancelled)
    verdict = judge(seen, order.job.limits, whole_process=order.times_process)
    if verdict is None:
        return None
    if verdict.outcome is Outcome.TIMEOUT and verdict.seconds:
        max_len = None if order.outlasts_input else order.job.search.max_len
        verdict = replace(verdict, detail=timeout_remark(seen, verdict.seconds, max_len))
    evidence = None
    if isinstance(verdict.reason, FindingKind):
        evidence = _evidence(order.job, verdict.reason, verdict.detail, seen.record)
    # The signal that cancels a run may also have killed the target, or the replay of its input.
    if cancelled() and (evidence or verdict.outcome is Outcome.ERROR):
        return None
    is_expected = verdict.outcome in (Outcome.FOUND, Outcome.TIMEOUT)
    log = "" if is_expected else seen.log
    return Measurement(_row(order, seen, verdict), evidence, log, seen.has_fixed_addresses)


def finding_of(evidence: Evidence, trial: Trial, target: Target, experiment: Experiment) -> Finding:
    cell = trial.cell
    source = cell.game.source(cell.variant.framework)
    assert source is not None, "a cell's game has an implementation for its variant"
    texts = {line: target.notation.to_text(line) for line in set(evidence.lines)}
    return Finding(
        game=cell.game.name,
        source=source,
        variant=cell.variant.name,
        depth=trial.depth,
        kind=evidence.kind,
        moves=tuple(texts[line] for line in evidence.lines),
        input=evidence.input,
        sanitizer=cell.variant.sanitizer(experiment.sanitizer),
        message=evidence.message,
        hang_limit_seconds=experiment.hang_limit_seconds,
        memory_limit_mb=experiment.memory_limit_mb,
        profile=experiment.profile,
        differences=in_order(cell.variant.differences),
    )


def _evidence(job: Job, kind: FindingKind, detail: str | None, record: Record) -> Evidence:
    is_runaway = kind in (FindingKind.HANG, FindingKind.OUT_OF_MEMORY)
    replay = trace_input(
        job.binary,
        PlainNotation(),
        record.input,
        depth=job.depth,
        time_limit=_RUNAWAY_TRACE_SECONDS if is_runaway else job.limits.hang_seconds,
    )
    message = record.message or detail or ""
    if not (replay.whole and (is_runaway or replay.record.ending is record.ending)):
        message = f"{message} ({_NOT_REPRODUCED})"
    return Evidence(kind, message, record.input, replay.moves)


def _row(order: Order, seen: Observation, verdict: Verdict) -> TrialRow:
    record = seen.record

    def counted(count: int) -> int | None:
        return count if verdict.outcome.is_measured else None

    def picks(count: int) -> int | None:
        return counted(count) if order.counts_picks else None

    return TrialRow(
        *order.key,
        seed=order.job.search.seed,
        outcome=verdict.outcome,
        seconds=verdict.seconds,
        execs=counted(record.execs),
        moves=picks(record.moves),
        unavailable_picks=picks(record.unavailable_picks),
        illegal_picks=picks(record.illegal_picks),
        wall_seconds=_rounded(seen.wall_seconds, 6),
        cpu_seconds=_rounded(seen.cpu_seconds, 6),
        peak_rss_mb=_rounded(seen.peak_rss_mb, 1),
        host=socket.gethostname(),
        cpu=_cpu(),
        reason=verdict.reason.value,
        detail=verdict.detail,
    )


def _rounded(value: float | None, digits: int) -> float | None:
    return None if value is None else round(value, digits)


_cpu = cache(cpu_model)

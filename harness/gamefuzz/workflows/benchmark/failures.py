"""Turns a failure of a trial into a finding, by replaying its input."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from gamefuzz.config.experiment import Experiment
from gamefuzz.execution.replay import Replay, trace_input
from gamefuzz.execution.supervisor import Job
from gamefuzz.model.findings import RUNAWAYS, Finding, FindingKind
from gamefuzz.model.profiles import in_order
from gamefuzz.runtime.record import Ending, Record
from gamefuzz.targets.linking import KINDS, Target
from gamefuzz.targets.program import PlainNotation
from gamefuzz.workflows.benchmark.plan import Trial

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
    is_reproduced: bool
    """Whether its input alone ends the same way. A runaway is not followed for that long."""
    stack: tuple[int, ...]
    """The code addresses on the call stack at the end of that replay."""


def trace_failure(
    job: Job,
    kind: FindingKind,
    detail: str | None,
    record: Record,
    cancelled: Callable[[], bool],
    likely_checks: tuple[int, ...] = (),
) -> RawFinding:
    """Replays the input that failed, to learn its moves and the checks that it needs."""
    seconds = _RUNAWAY_TRACE_SECONDS if kind in RUNAWAYS else job.limits.hang_seconds

    @cache
    def trace(checks: tuple[int, ...]) -> Replay:
        settings = {"depth": job.depth, "time_limit": seconds, "checks": checks}
        return trace_input(
            job.binary, PlainNotation(), record.input, cancelled=cancelled, **settings
        )

    # A replay runs at every move the checks that a trial only samples, so with all of them on it
    # may stop at an earlier failure than the trial's.
    choices = (likely_checks, (), job.checks, *((number,) for number in job.checks))
    checks = next((it for it in choices if _ends_alike(record, trace(it).record)), job.checks)
    replay = trace(checks)
    message = record.message or detail or ""
    is_reproduced = replay.whole and (kind in RUNAWAYS or replay.record.ending is record.ending)
    if not is_reproduced:
        message = f"{message} ({_NOT_REPRODUCED})"
    elif checks and record.ending is Ending.INVARIANT:
        message = replay.record.message  # Its values are those of the moves that are kept.
    stack = replay.record.stack
    return RawFinding(kind, message, record.input, replay.moves, checks, is_reproduced, stack)


def _ends_alike(trial: Record, replay: Record) -> bool:
    """Tells whether a replay ended as its trial did.

    A check may fail with other values. A trial that was killed has no ending of its own.
    """
    if trial.ending is Ending.INVARIANT and replay.ending is Ending.INVARIANT:
        return trial.message.partition(":")[0] == replay.message.partition(":")[0]
    if trial.ending is Ending.NONE:
        return replay.ending is Ending.CAP
    return (trial.ending, trial.message) == (replay.ending, replay.message)


def finding_of(raw: RawFinding, trial: Trial, target: Target, experiment: Experiment) -> Finding:
    """Adds what a replay needs to know of the trial, and spells out the moves."""
    cell = trial.cell
    source = cell.source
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
        against=cell.against,
    )

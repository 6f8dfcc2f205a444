"""Turns what the supervisor saw into a failure or an outcome. An engine's log decides nothing."""

import re
import signal
from dataclasses import dataclass
from enum import StrEnum

from gamefuzz.execution.supervisor import Observation
from gamefuzz.execution.watchdog import Intervention
from gamefuzz.model.findings import FindingKind
from gamefuzz.model.limits import Limits
from gamefuzz.runtime.record import Ending
from gamefuzz.storage.rows import Outcome

_DETAIL_CHARACTERS = 300
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
# These only choose the words for an error.
_LOADER = re.compile(r"error while loading shared libraries|version .* not found")
_COMPLAINT = re.compile(rf"{_LOADER.pattern}|ERROR: |PROGRAM ABORT|SYSTEM ERROR")


class Reason(StrEnum):
    """Why a trial ended without a finding. With one, the reason is its kind."""

    CAP = "cap"
    GAVE_UP = "gave_up"
    BUILD = "build"
    CANNOT_START = "cannot_start"
    REFUSED = "refused"
    BEFORE_FIRST_INPUT = "before_first_input"
    KILLED = "killed"
    SUSPENDED = "suspended"
    ENGINE = "engine"
    WORKER = "worker"


KIND_OF_ENDING = {
    Ending.PLANTED_BUG: FindingKind.PLANTED_BUG,
    Ending.ASSERTION: FindingKind.ASSERTION,
    Ending.SIGNAL: FindingKind.CRASH,
    Ending.SANITIZER: FindingKind.SANITIZER,
    Ending.EXIT: FindingKind.EXIT,
    Ending.DEAD_END: FindingKind.DEAD_END,
    Ending.INVARIANT: FindingKind.INVARIANT,
    Ending.DIVERGENCE: FindingKind.DIVERGENCE,
}


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    reason: Reason | FindingKind
    detail: str | None = None
    seconds: float | None = None
    """None for an error."""


def failure_of(seen: Observation, limits: Limits) -> tuple[FindingKind, str] | None:
    """Returns the kind and the message of the game's failure, or None if it did not fail."""
    record = seen.record
    if record.ending in KIND_OF_ENDING:
        return KIND_OF_ENDING[record.ending], record.message
    if seen.intervention is Intervention.MEMORY:
        return FindingKind.OUT_OF_MEMORY, f"used more than {limits.memory_mb} MB"
    if not record.in_input:
        return None
    if seen.intervention is Intervention.HANG:
        return FindingKind.HANG, f"one input ran for more than {limits.hang_seconds:g} s"
    if seen.intervention is Intervention.STUCK:
        return FindingKind.HANG, f"one move did not return within {limits.move_seconds:g} s"
    has_exited = seen.status is not None and seen.status >= 0 and record.pid == seen.pid
    if has_exited and not (record.ending or seen.intervention):  # No handler sees `_exit`.
        return FindingKind.EXIT, f"the game exited with status {seen.status}"
    return None


def judge(seen: Observation, limits: Limits, *, whole_process: bool = False) -> Verdict | None:
    """Returns the outcome of a run, or None if it was cancelled before it measured anything.

    The time runs from the first input to the ending, unless `whole_process` asks for that from
    the start of the process to its end.
    """
    record = seen.record
    has_ending = record.ending is not Ending.NONE
    if seen.intervention is Intervention.CANCELLED and not has_ending:
        return None
    if seen.intervention is Intervention.SUSPENDED:
        return _error(Reason.SUSPENDED, "the target was suspended from outside")
    if record.ending is Ending.REFUSED:
        return _error(Reason.REFUSED, record.message)
    if not record.started_ns:
        return _never_started(seen, limits)
    seconds = ((record.ended_ns or seen.gone_ns) - record.started_ns) / 1e9
    if whole_process and seen.wall_seconds is not None:
        seconds = seen.wall_seconds
    ending = _ending(seen, limits)
    cap = limits.cap_seconds
    if ending is None or (ending.outcome.is_measured and cap is not None and seconds > cap):
        return Verdict(Outcome.TIMEOUT, Reason.CAP, seconds=cap)
    if ending.outcome is Outcome.ERROR:
        return ending
    return Verdict(ending.outcome, ending.reason, ending.detail, seconds)


def _ending(seen: Observation, limits: Limits) -> Verdict | None:
    """Says how a target that ran inputs ended, whenever that was. None stands for the cap."""
    if seen.record.ending is Ending.CAP or (
        seen.intervention is Intervention.CAP and not seen.record.ending
    ):
        return None
    if failure := failure_of(seen, limits):
        kind, message = failure
        if kind is FindingKind.PLANTED_BUG:
            return Verdict(Outcome.FOUND, kind)
        return Verdict(Outcome.OTHER_CRASH, kind, one_line(message))
    if seen.intervention is Intervention.HANG:
        stall = f"for more than {limits.hang_seconds:g} s"
        return _error(Reason.ENGINE, f"the engine supplied no input {stall}")
    words = last_words(seen.status, seen.log)
    if seen.status is not None and seen.status < 0:
        return _error(Reason.KILLED, f"killed from outside by {words}")
    return _error(Reason.ENGINE, f"the engine stopped early: {words}")


def _never_started(seen: Observation, limits: Limits) -> Verdict:
    record = seen.record
    if seen.intervention is Intervention.NO_START:
        cause = f"still starting after {limits.start_seconds:g} s"
    elif seen.intervention is Intervention.MEMORY:
        cause = f"used more than {limits.memory_mb} MB"
    elif record.ending is not Ending.NONE:
        cause = record.message or record.ending.name.lower().replace("_", " ")
    else:
        cause = last_words(seen.status, seen.log)
        if seen.status is None or _LOADER.search(seen.log):
            return _error(Reason.CANNOT_START, f"the binary cannot start on this host: {cause}")
    return _error(Reason.BEFORE_FIRST_INPUT, f"ended before its first input: {cause}")


def last_words(status: int | None, log: str) -> str:
    """Says why a process ended: the signal that killed it, or the most telling line of its log."""
    if status is not None and status < 0:
        is_named = -status in set(signal.Signals)
        return signal.Signals(-status).name if is_named else f"signal {-status}"
    lines = log.strip().splitlines() or [f"exit status {status}"]
    return next(filter(_COMPLAINT.search, lines), lines[-1])


def _error(reason: Reason, detail: str) -> Verdict:
    return Verdict(Outcome.ERROR, reason, one_line(detail))


def without_colour(text: str) -> str:
    return _COLOUR.sub("", text)


def one_line(text: str) -> str | None:
    """Makes a target's output fit for a table cell and a terminal."""
    printable = "".join(char if char.isprintable() else " " for char in without_colour(text))
    return " ".join(printable.split())[:_DETAIL_CHARACTERS] or None

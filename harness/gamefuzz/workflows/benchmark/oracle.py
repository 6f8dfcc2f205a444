"""Decides which failures of a trial count as bugs, and whether the trial goes on after one.

It runs while the trial's clock stands, and its answers depend only on the failures, so a seed
fixes the course of a trial that goes on as well.
"""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gamefuzz.execution.replay import Replay, play_moves, trace_input
from gamefuzz.execution.supervisor import Job
from gamefuzz.execution.verdict import failure_of
from gamefuzz.model.findings import RUNAWAYS, FindingKind
from gamefuzz.model.goals import Bugs, Goal, Until
from gamefuzz.model.limits import Limits
from gamefuzz.runtime.record import Answer, Ending, Record
from gamefuzz.targets.program import PlainNotation
from gamefuzz.workflows.benchmark.failures import RawFinding, trace_failure

_REPLAYED_FAILURES, _MORE_A_SECOND = 5000, 500
"""How many failures a trial may have judged, so that one which always fails comes to an end."""
_PLANTED_ID = re.compile(r"-?\d+")


@dataclass(frozen=True)
class TimedFailure:
    """A failure, with the trial's clock and counts at that moment."""

    kind: FindingKind
    detail: str | None
    seconds: float
    record: Record


@dataclass(frozen=True)
class SeenBug:
    failure: TimedFailure
    finding: RawFinding


def planted_id(message: str) -> str | None:
    """Returns the id in the runtime's message for a planted bug, if the game gave one."""
    return found[0] if (found := _PLANTED_ID.search(message)) else None


def is_real_bug(
    edited: Path,
    unedited: Path,
    lines: Sequence[str],
    kind: FindingKind,
    limits: Limits,
    **settings: object,
) -> bool:
    """Tells whether the moves run the edited code and fail so, and pass in the unedited game.

    That game may refuse one of them, or end before the last, since a bug can allow too much.
    """
    limits = replace(limits, cap_seconds=None)

    def play(binary: Path) -> Replay:
        return play_moves(binary, PlainNotation(), lines, limits=limits, **settings)

    without = play(unedited)
    if not without.skipped and not (without.whole and _is_clean(without)):
        return False
    again = play(edited)
    is_in_edited_game = again.record.has_reached and not again.record.in_other
    return _fails_like(again, kind, limits) and is_in_edited_game and not again.skipped


def _fails_like(replay: Replay, kind: FindingKind, limits: Limits) -> bool:
    failure = failure_of(replay.seen, limits)
    return failure is not None and failure[0].is_like(kind)


def _is_clean(replay: Replay) -> bool:
    return replay.record.ending is Ending.NONE and not replay.seen.intervention


class Oracle:
    """Judges a trial's failures. With `unedited`, only the real bug that the game has counts."""

    def __init__(
        self, job: Job, goal: Goal, unedited: Path | None, cancelled: Callable[[], bool]
    ) -> None:
        self._job, self._goal, self._unedited, self._cancelled = job, goal, unedited, cancelled
        self.bugs: list[SeenBug] = []
        """In the order in which they were seen. Two of them may still turn out to be one."""
        self.ignored: TimedFailure | None = None
        """The first failure that did not count."""
        self._known: set[Hashable] = set()
        self._checks: dict[int, tuple[int, ...]] = {}
        self._replays_left = _REPLAYED_FAILURES + _MORE_A_SECOND * (job.limits.cap_seconds or 0)

    @property
    def goes_on(self) -> bool:
        """Whether the trial outlasts a failure, as things stand."""
        if self._replays_left <= 0:
            return False
        return self._goal.until is Until.CAP or bool(self._unedited and not self.bugs)

    def judge(self, failure: TimedFailure) -> Answer:
        """Notes the failure if it is a new bug, and says what its target is to do.

        A target that is to stop is started again if the trial still goes on.
        """
        answer = self._judge(failure)
        return answer if self.goes_on and not self._cancelled() else Answer.STOP

    def trace(self, failure: TimedFailure) -> RawFinding:
        signature = failure.record.signature
        likely = self._checks.get(signature, ()) if signature else ()
        raw = trace_failure(
            self._job, failure.kind, failure.detail, failure.record, self._cancelled, likely
        )
        self._checks[signature] = raw.checks
        return raw

    def _judge(self, failure: TimedFailure) -> Answer:
        identity: Hashable = failure.kind if failure.kind in RUNAWAYS else failure.record.signature
        if identity in self._known or (self._unedited and self.bugs):
            return Answer.KNOWN
        if not self._may_count(failure):
            self.ignored = self.ignored or failure
            return Answer.KNOWN_UNLESS_REACHED if self._unedited else Answer.KNOWN
        self._replays_left -= 1
        raw = self.trace(failure)
        if not self._counts(failure, raw):
            self.ignored = self.ignored or failure
            if self._unedited and (raw.is_reproduced or not failure.record.survived):
                return Answer.KNOWN_UNLESS_REACHED  # The bug may yet fail in the same place.
            return Answer.STOP  # The process is in disorder.
        # A failure that cannot be survived has no signature.
        if (identity := identity or (raw.kind, raw.stack)) not in self._known:
            self._known.add(identity)
            self.bugs.append(SeenBug(failure, raw))
        return Answer.KNOWN

    def _may_count(self, failure: TimedFailure) -> bool:
        """Tells whether the failure may count, as far as can be told without a replay."""
        if self._unedited:
            return failure.record.has_reached
        return failure.kind is FindingKind.PLANTED_BUG or self._goal.bugs is Bugs.ANY

    def _counts(self, failure: TimedFailure, raw: RawFinding) -> bool:
        job, record = self._job, failure.record
        settings = {"depth": job.depth, "checks": raw.checks, "cancelled": self._cancelled}
        if self._unedited:
            return raw.is_reproduced and is_real_bug(
                job.binary, self._unedited, raw.lines, raw.kind, job.limits, **settings
            )
        if record.on_copy and not raw.is_reproduced:
            return False  # The copy may differ from any state that the game's moves lead to.
        if raw.kind is FindingKind.PLANTED_BUG:
            return True
        if not record.in_input:
            return False  # It is the engine's, or a mutator's.
        # A game that was left halfway may leave a lock or a global in disorder.
        if raw.kind not in RUNAWAYS:
            return raw.is_reproduced or not record.survived
        # The machine may have stalled, or the memory have gone to the corpus or to such games.
        limits = replace(job.limits, cap_seconds=None)
        alone = trace_input(job.binary, PlainNotation(), raw.input, limits=limits, **settings)
        return _fails_like(alone, raw.kind, limits)

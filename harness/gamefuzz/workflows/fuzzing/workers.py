"""One round of fuzzing: workers that share a corpus run until one of them meets a failure."""

import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from gamefuzz.errors import GamefuzzError, MachineError
from gamefuzz.execution.pool import LocalPool
from gamefuzz.execution.progress import counted
from gamefuzz.execution.supervisor import Job, supervise
from gamefuzz.execution.verdict import Reason, failure_of, judge
from gamefuzz.execution.watchdog import steps_of
from gamefuzz.model.findings import FindingKind
from gamefuzz.runtime.record import Record, TargetWarning
from gamefuzz.workflows.fuzzing.player import RefusedError

_LOOK_SECONDS = 0.25
_COVERAGE = re.compile(r" cov: (\d+) ")


@dataclass(frozen=True)
class Failure:
    """What a worker ran into. It is not a finding until the game does the same by itself."""

    kind: FindingKind
    message: str
    input: bytes
    signature: int = 0
    """What lets the same binary survive this failure, or 0 if nothing does."""
    after_survivals: bool = False
    """Whether the process had abandoned games at known failures, which may have damaged it."""
    on_copy: bool = False
    """Whether a search of states had copied one, so that the copy may be to blame."""


@dataclass(frozen=True)
class Tally:
    """The counts of a run so far."""

    execs: int = 0
    coverage: int = 0
    """Edges of the game and its driver, as libFuzzer counts them."""
    longest_game: int = 0
    actions_played: frozenset[int] = frozenset()
    replayed_corpus: bool = False
    """Whether the saved inputs have all run, so that this covers earlier runs too."""
    moves: int = 0
    survived: int = 0
    """The games that ended in a bug which had been found before."""
    checks_run: frozenset[int] = frozenset()

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.execs + other.execs,
            max(self.coverage, other.coverage),
            max(self.longest_game, other.longest_game),
            self.actions_played | other.actions_played,
            self.replayed_corpus or other.replayed_corpus,
            self.moves + other.moves,
            self.survived + other.survived,
            self.checks_run | other.checks_run,
        )

    def __str__(self) -> str:
        # rlc's stock fuzzer does not count its moves.
        moves = f", {counted(self.moves, 'move')}, longest game {self.longest_game:,}"
        totals = counted(self.execs, "exec") + (moves if self.moves else "")
        return f"{totals}, coverage {self.coverage:,}"


def run_workers(
    jobs: Sequence[Job],
    deadline: float,
    interrupted: Callable[[], bool],
    show: Callable[[Tally], None],
) -> tuple[Tally, list[Failure], list[TargetWarning]]:
    """Runs past `deadline` only to finish the saved corpus, or to see whether a move returns."""
    workers = [_Worker(job, deadline) for job in jobs]
    failures: list[Failure] = []
    with LocalPool[Failure](len(workers)) as pool:
        for worker in workers:
            pool.submit(worker)
        while pool.running and not (failures or interrupted()):
            try:
                failures += pool.collect(_LOOK_SECONDS)
            except GamefuzzError:
                # Ctrl-C also kills a target that has not yet left our process group.
                if not interrupted():
                    raise
            show(sum((worker.tally for worker in workers), Tally()))
        failures += pool.stop()
    warnings = [warning for worker in workers for warning in worker.warnings]
    return sum((worker.tally for worker in workers), Tally()), failures, warnings


class _Worker:
    def __init__(self, job: Job, deadline: float) -> None:
        self.tally = Tally()
        self.warnings: Sequence[TargetWarning] = ()
        self._job, self._deadline = job, deadline
        corpus = job.search.corpus
        # libFuzzer runs the empty input, and then each saved one.
        self._opening_execs = 1 + (sum(1 for _ in corpus.iterdir()) if corpus else 0)
        self._steps, self._is_done = 0, False

    def run(self, cancelled: Callable[[], bool]) -> Failure | None:
        job = self._job
        seen = supervise(job, cancelled=lambda: self._is_done or cancelled(), on_tick=self._look)
        self._look(seen.record, seen.log)
        self.warnings = seen.record.warnings
        verdict = judge(seen, job.limits)
        if verdict is None:
            return None
        if verdict.reason is Reason.REFUSED:
            raise RefusedError(seen.record.message)
        if verdict.reason is Reason.BEFORE_FIRST_INPUT and job.environment:
            raise RefusedError(verdict.detail)  # It is the parameters that the game cannot take.
        if isinstance(verdict.reason, Reason) or not (failure := failure_of(seen, job.limits)):
            raise MachineError(f"the fuzzer stopped: {verdict.detail}")
        record = seen.record
        return Failure(
            *failure, record.input, record.signature, record.survived > 0, record.on_copy
        )

    def _look(self, record: Record, log: str) -> None:
        latest = _COVERAGE.match(log, max(0, log.rfind(" cov: ")))
        self.tally = Tally(
            execs=record.execs,
            coverage=int(latest[1]) if latest else self.tally.coverage,
            longest_game=record.longest_game,
            actions_played=record.actions_played,
            moves=record.moves,
            survived=record.survived,
            checks_run=record.checks_run,
            replayed_corpus=record.execs > self._opening_execs,
        )
        is_moving, self._steps = steps_of(record) != self._steps, steps_of(record)
        if self.tally.replayed_corpus and (is_moving or not record.in_input):
            self._is_done = time.monotonic() >= self._deadline

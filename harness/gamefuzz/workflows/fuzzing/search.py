"""One round of fuzzing: workers that share a corpus run until one of them raises an alarm."""

import math
import re
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, replace

from gamefuzz.errors import InputError, MachineError
from gamefuzz.execution.supervisor import Job, supervise
from gamefuzz.execution.verdict import Reason, judge
from gamefuzz.model.findings import FindingKind
from gamefuzz.model.limits import Limits
from gamefuzz.runtime.record import Record
from gamefuzz.workflows.fuzzing.player import MoveLimits
from gamefuzz.workflows.fuzzing.stall import Stall

_LOOK_SECONDS = 0.25
_COVERAGE = re.compile(r" cov: (\d+) ")


@dataclass(frozen=True)
class Alarm:
    """What a worker ran into. It is not a finding until the game does the same by itself."""

    kind: FindingKind
    message: str
    input: bytes


@dataclass(frozen=True)
class Tally:
    execs: int = 0
    coverage: int = 0
    """Edges of the game and its driver, as libFuzzer counts them."""
    longest_game: int = 0
    actions_played: frozenset[int] = frozenset()
    replayed_corpus: bool = False
    """Whether the saved inputs have all run, so that this covers earlier runs too."""

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.execs + other.execs,
            max(self.coverage, other.coverage),
            max(self.longest_game, other.longest_game),
            self.actions_played | other.actions_played,
            self.replayed_corpus or other.replayed_corpus,
        )

    def __str__(self) -> str:
        # rlc's stock fuzzer does not count its moves.
        longest = f", longest game {self.longest_game:,}" if self.longest_game else ""
        return f"{self.execs:,} execs, coverage {self.coverage:,}{longest}"


def supervisor_limits(limits: MoveLimits) -> Limits:
    """The supervisor would time a whole input, so the workers watch the clock themselves."""
    return Limits(cap_seconds=None, hang_seconds=math.inf, memory_mb=limits.memory_mb)


def search(
    jobs: Sequence[Job],
    limits: MoveLimits,
    deadline: float,
    interrupted: Callable[[], bool],
    show: Callable[[Tally], None],
) -> tuple[Tally, list[Alarm]]:
    """Runs past `deadline` only to finish the saved corpus, or to see whether a move returns."""
    ended = threading.Event()
    workers = [
        _Worker(job, limits, deadline, lambda: ended.is_set() or interrupted()) for job in jobs
    ]
    with ThreadPoolExecutor(len(workers), thread_name_prefix="fuzz") as threads:
        try:
            futures = [threads.submit(worker.run, ended) for worker in workers]
            while wait(futures, _LOOK_SECONDS).not_done:
                show(sum((worker.tally for worker in workers), Tally()))
        finally:
            ended.set()
    alarms = [alarm for future in futures if (alarm := future.result())]
    return sum((worker.tally for worker in workers), Tally()), alarms


class _Worker:
    def __init__(
        self, job: Job, limits: MoveLimits, deadline: float, called_off: Callable[[], bool]
    ) -> None:
        self.tally = Tally()
        self._job, self._limits = job, limits
        self._deadline, self._called_off = deadline, called_off
        corpus = job.search.corpus
        # libFuzzer runs the empty input, and then each saved one.
        self._opening_execs = 1 + (sum(1 for _ in corpus.iterdir()) if corpus else 0)
        self._stall = Stall()
        self._hung: Record | None = None
        self._is_done = False

    def run(self, ended: threading.Event) -> Alarm | None:
        try:
            alarm = self._supervise()
        except BaseException:
            ended.set()
            raise
        if alarm:
            ended.set()
        return alarm

    def _supervise(self) -> Alarm | None:
        seen = supervise(
            self._job, cancelled=lambda: self._is_done or self._called_off(), on_tick=self._look
        )
        self._count(seen.record, seen.log)
        verdict = judge(seen, self._job.limits)
        if verdict is None:
            hang = FindingKind.HANG
            return Alarm(hang, self._limits.broken(hang), self._hung.input) if self._hung else None
        if isinstance(verdict.reason, FindingKind):
            message = seen.record.message or verdict.detail or ""
            return Alarm(verdict.reason, message, seen.record.input)
        if verdict.reason is Reason.REFUSED:
            raise InputError(seen.record.message)
        raise MachineError(f"the fuzzer stopped: {verdict.detail}")

    def _look(self, record: Record, log: str) -> None:
        self._count(record, log)
        stalled = self._stall.seconds(record)
        if stalled > self._limits.hang_seconds:
            self._hung, self._is_done = record, True
        elif not stalled and self.tally.replayed_corpus:
            self._is_done = time.monotonic() >= self._deadline

    def _count(self, record: Record, log: str) -> None:
        latest = _COVERAGE.match(log, max(0, log.rfind(" cov: ")))
        self.tally = replace(
            self.tally,
            execs=record.execs,
            coverage=int(latest[1]) if latest else self.tally.coverage,
            longest_game=record.longest_game,
            actions_played=record.actions_played,
            replayed_corpus=record.execs > self._opening_execs,
        )

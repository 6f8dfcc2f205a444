"""One round of fuzzing: workers that share a corpus run until one of them meets a failure."""

import re
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass

from gamefuzz.errors import InputError, MachineError
from gamefuzz.execution.supervisor import Job, steps_of, supervise
from gamefuzz.execution.verdict import Reason, failure_of, judge
from gamefuzz.model.findings import FindingKind
from gamefuzz.runtime.record import Record

_LOOK_SECONDS = 0.25
_COVERAGE = re.compile(r" cov: (\d+) ")


@dataclass(frozen=True)
class Failure:
    """What a worker ran into. It is not a finding until the game does the same by itself."""

    kind: FindingKind
    message: str
    input: bytes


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


def search(
    jobs: Sequence[Job],
    deadline: float,
    interrupted: Callable[[], bool],
    show: Callable[[Tally], None],
) -> tuple[Tally, list[Failure]]:
    """Runs past `deadline` only to finish the saved corpus, or to see whether a move returns."""
    ended = threading.Event()
    workers = [_Worker(job, deadline) for job in jobs]

    def run(worker: _Worker) -> Failure | None:
        try:
            return worker.run(lambda: ended.is_set() or interrupted())
        finally:
            if not worker.is_done:
                ended.set()

    with ThreadPoolExecutor(len(workers), thread_name_prefix="fuzz") as threads:
        try:
            futures = [threads.submit(run, worker) for worker in workers]
            while wait(futures, _LOOK_SECONDS).not_done:
                show(sum((worker.tally for worker in workers), Tally()))
        finally:
            ended.set()
    failures = [failure for future in futures if (failure := future.result())]
    return sum((worker.tally for worker in workers), Tally()), failures


class _Worker:
    def __init__(self, job: Job, deadline: float) -> None:
        self.tally = Tally()
        self._job, self._deadline = job, deadline
        corpus = job.search.corpus
        # libFuzzer runs the empty input, and then each saved one.
        self._opening_execs = 1 + (sum(1 for _ in corpus.iterdir()) if corpus else 0)
        self._steps, self.is_done = 0, False

    def run(self, called_off: Callable[[], bool]) -> Failure | None:
        job = self._job
        seen = supervise(job, cancelled=lambda: self.is_done or called_off(), on_tick=self._look)
        self._look(seen.record, seen.log)
        verdict = judge(seen, job.limits)
        if verdict is None:
            return None
        if verdict.reason is Reason.REFUSED:
            raise InputError(seen.record.message)
        if isinstance(verdict.reason, Reason) or not (failure := failure_of(seen, job.limits)):
            raise MachineError(f"the fuzzer stopped: {verdict.detail}")
        self.is_done = False
        return Failure(*failure, seen.record.input)

    def _look(self, record: Record, log: str) -> None:
        latest = _COVERAGE.match(log, max(0, log.rfind(" cov: ")))
        self.tally = Tally(
            execs=record.execs,
            coverage=int(latest[1]) if latest else self.tally.coverage,
            longest_game=record.longest_game,
            actions_played=record.actions_played,
            replayed_corpus=record.execs > self._opening_execs,
        )
        is_moving, self._steps = steps_of(record) != self._steps, steps_of(record)
        if self.tally.replayed_corpus and (is_moving or not record.in_input):
            self.is_done = time.monotonic() >= self._deadline

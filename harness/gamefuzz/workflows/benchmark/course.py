"""Plays a trial to its end: one run of its target, or several if it must go on after a failure.

Most failures end only their own game. A hang, a lack of memory, a sanitizer's report and a call of
`exit` end the process, which is then started again on the inputs that it had kept. The clock and
the counts carry over.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from gamefuzz import plugins
from gamefuzz.engines import MAX_SEED
from gamefuzz.execution.kept import KeptInput
from gamefuzz.execution.supervisor import Job, Observation, supervise
from gamefuzz.execution.verdict import KIND_OF_ENDING, Verdict, judge, one_line
from gamefuzz.execution.watchdog import Intervention
from gamefuzz.model.findings import FindingKind
from gamefuzz.model.variants import UserFiles
from gamefuzz.runtime.record import Answer, Record
from gamefuzz.storage.rows import Outcome
from gamefuzz.workflows.benchmark.coverage import Meter
from gamefuzz.workflows.benchmark.oracle import Oracle, TimedFailure

MOST_RESTARTS = 100
_COUNTS = ("execs", "moves", "unavailable_picks", "illegal_picks")


@dataclass(frozen=True)
class Run:
    """One process of a trial."""

    job: Job
    seen: Observation
    seconds_before: float
    execs_before: int
    seconds: float
    """How long it ran, on the trial's clock."""


@dataclass(frozen=True)
class Course:
    runs: tuple[Run, ...]
    verdict: Verdict
    """How the last run ended, at the time of the whole trial."""
    record: Record
    """That of the last run, with the counts of the whole trial."""
    failure: TimedFailure | None
    """The one that ended the trial, if any did."""

    @property
    def wall_seconds(self) -> float | None:
        return _total(run.seen.wall_seconds for run in self.runs)

    @property
    def cpu_seconds(self) -> float | None:
        return _total(run.seen.cpu_seconds for run in self.runs)

    @property
    def peak_rss_mb(self) -> float | None:
        return max(run.seen.peak_rss_mb or 0 for run in self.runs) or None

    def corpus(self, meter: Meter, cancelled: Callable[[], bool]) -> list[KeptInput]:
        """Returns the inputs worth keeping, on the clock and the count of the whole trial."""
        corpus = []
        for run in self.runs:
            end = run.seconds, run.seen.record.execs
            for it in meter.corpus(run.job, run.seen.kept, end, cancelled) or ():
                seconds, execs = run.seconds_before + it.seconds, run.execs_before + it.execs
                corpus.append(replace(it, seconds=seconds, execs=execs))
        return corpus

    @property
    def reached(self) -> tuple[float, int] | None:
        """The time and the execs at which the edited code of a real bug first ran."""
        for run in self.runs:
            if (record := run.seen.record).has_reached:
                seconds = run.seconds_before + min(record.reached_ns / 1e9, run.seconds)
                return seconds, run.execs_before + record.reached_execs
        return None

    @property
    def repeatable_execs(self) -> int | None:
        """Memory is watched from outside, so the input at which it runs out may vary."""
        first = self.runs[0].seen
        if len(self.runs) == 1:
            return None
        return first.record.execs - (first.intervention is Intervention.MEMORY)


def _total(values: Iterable[float | None]) -> float | None:
    listed = list(values)
    return None if None in listed else sum(filter(None, listed))


def play_trial(
    job: Job,
    oracle: Oracle,
    cancelled: Callable[[], bool],
    whole_process: bool = False,
    last_exec: int | None = None,
) -> Course | None:
    """Returns None if the trial was cancelled. Past `last_exec` it ends as if at the cap."""
    return _Player(job, oracle, cancelled, whole_process, last_exec).play()


class _Player:
    def __init__(
        self,
        job: Job,
        oracle: Oracle,
        cancelled: Callable[[], bool],
        whole_process: bool,
        last_exec: int | None,
    ) -> None:
        self._job, self._oracle, self._cancelled = job, oracle, cancelled
        self._whole_process, self._last_exec = whole_process, last_exec
        self._runs: list[Run] = []
        self._seconds, self._counts = 0.0, dict.fromkeys(_COUNTS, 0)
        self._is_judged = self._is_past_last = False

    def play(self) -> Course | None:
        job = replace(self._job, keeps_inputs=self._job.keeps_inputs or self._oracle.goes_on)
        while course := self._run(job):
            if course.failure and not self._is_judged:
                self._oracle.judge(course.failure)
            may_restart = len(self._runs) <= MOST_RESTARTS and not self._is_past_last
            if not (course.failure and self._oracle.goes_on and may_restart):
                return course
            self._seconds = course.failure.seconds
            self._counts = {name: getattr(course.record, name) for name in _COUNTS}
            job = self._restarted(job)
        return None

    def _run(self, job: Job) -> Course | None:
        self._is_judged = False
        seen = supervise(
            job,
            cancelled=lambda: self._is_past_last or self._cancelled(),
            on_tick=None if self._last_exec is None else self._look,
            on_failure=self._answer if self._oracle.goes_on else None,
        )
        if self._is_past_last and seen.intervention is Intervention.CANCELLED:
            seen = replace(seen, intervention=Intervention.CAP)
        verdict = judge(seen, job.limits, whole_process=self._whole_process)
        if verdict is None:
            return None
        self._runs.append(
            Run(job, seen, self._seconds, self._counts["execs"], verdict.seconds or 0)
        )
        record, failure = self._in_all(seen.record), None
        if verdict.outcome is Outcome.TIMEOUT:
            verdict = replace(verdict, seconds=self._job.limits.cap_seconds)
        elif isinstance(verdict.reason, FindingKind):
            seconds = self._seconds + (verdict.seconds or 0)
            failure = TimedFailure(verdict.reason, verdict.detail, seconds, record)
            verdict = replace(verdict, outcome=Outcome.OTHER_CRASH, seconds=seconds)
        return Course(tuple(self._runs), verdict, record, failure)

    def _look(self, record: Record, log: str) -> None:
        self._is_past_last = self._in_all(record).execs > (self._last_exec or 0)

    def _answer(self, record: Record) -> Answer:
        kind = KIND_OF_ENDING[record.ending]
        detail = None if kind is FindingKind.PLANTED_BUG else one_line(record.message)
        seconds = self._seconds + (record.ended_ns - record.started_ns) / 1e9
        answer = self._oracle.judge(TimedFailure(kind, detail, seconds, self._in_all(record)))
        self._is_judged = answer is Answer.STOP
        return answer

    def _in_all(self, record: Record) -> Record:
        counts = {name: getattr(record, name) + count for name, count in self._counts.items()}
        return replace(record, **counts)

    def _restarted(self, job: Job) -> Job:
        """Returns the next process's job, with a new seed and without the inputs that failed."""
        search, cap = self._job.search, self._job.limits.cap_seconds
        inputs = [content for _, content in search.seeds.files] if search.seeds else []
        inputs += (kept.data for run in self._runs for kept in run.seen.kept)
        fatal = {run.seen.record.input for run in self._runs}
        usable = (data for data in dict.fromkeys(inputs) if data and data not in fatal)
        files = tuple((str(number), data) for number, data in enumerate(usable))
        has_seeds = (
            files and plugins.engines().parts[job.engine].reads_seeds and not job.plays_alone
        )
        seeds = UserFiles(Path(), files) if has_seeds else None
        return replace(
            job,
            search=replace(search, seed=job.search.seed % MAX_SEED + 1, seeds=seeds),
            limits=replace(job.limits, cap_seconds=cap and cap - self._seconds),
        )

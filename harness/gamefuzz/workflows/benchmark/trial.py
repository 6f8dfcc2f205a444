"""Runs one trial, from its built targets to its row, on this machine or on a Dask worker."""

import socket
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from gamefuzz.config.experiment import Cell, Experiment
from gamefuzz.errors import MachineError
from gamefuzz.execution.supervisor import Job
from gamefuzz.execution.timeouts import timeout_remark
from gamefuzz.execution.verdict import Reason, Verdict, one_line
from gamefuzz.model.findings import Finding
from gamefuzz.model.goals import Goal, Until
from gamefuzz.model.limits import Limits
from gamefuzz.model.profiles import Difference
from gamefuzz.storage.machine import cpu_model
from gamefuzz.storage.rows import Outcome, Sighting, TrialKey, TrialRow
from gamefuzz.targets.linking import KINDS, Target
from gamefuzz.workflows.benchmark.building import CellBuild
from gamefuzz.workflows.benchmark.course import Course, play_trial
from gamefuzz.workflows.benchmark.coverage import Meter
from gamefuzz.workflows.benchmark.failures import RawFinding, finding_of
from gamefuzz.workflows.benchmark.naming import plain_name
from gamefuzz.workflows.benchmark.oracle import Oracle
from gamefuzz.workflows.benchmark.plan import Trial, trial_seed, unmeasured_row


@dataclass(frozen=True)
class TrialResult:
    row: TrialRow
    """Its bugs have no names yet, and two of them may be one."""
    findings: tuple[RawFinding, ...] = ()
    """One for each bug that it saw, or else one for the failure that ended it."""
    log: str = ""
    """The target's output is kept only after an error, or a crash that is no find."""
    has_fixed_addresses: bool = True
    corpus: tuple[bytes, ...] = ()

    @property
    def finding(self) -> RawFinding | None:
        """The one that the row is about."""
        return self.findings[0] if self.findings else None


@dataclass(frozen=True)
class TrialTask:
    """A trial as a task for a pool. It holds all that a worker needs, apart from the binaries."""

    key: TrialKey
    job: Job
    sha256: str
    counts_picks: bool = True
    """This is false where the framework's own library makes the moves, unseen by the runtime."""
    times_process: bool = False
    """Whether the trial's time is that of the whole process."""
    outlasts_input: bool = False
    """Whether a game goes on when its input runs out, so that `max_len` does not limit it."""
    goal: Goal = field(default_factory=Goal)
    unedited: tuple[Path, str] | None = None
    """For a game with a real bug, a player of the game without it, and its SHA-256."""
    meter: Meter | None = None
    last_exec: int | None = None
    """A trial that is only being repeated may stop once it is past this input."""

    @property
    def binaries(self) -> dict[str, Path]:
        others = [*filter(None, [self.unedited]), *(self.meter.binaries if self.meter else ())]
        return {self.sha256: self.job.binary, **{sha256: path for path, sha256 in others}}

    def relocated(self, paths: Mapping[str, Path]) -> "TrialTask":
        return replace(
            self,
            job=replace(self.job, binary=paths[self.sha256]),
            unedited=self.unedited and (paths[self.unedited[1]], self.unedited[1]),
            meter=self.meter and self.meter.relocated(paths),
        )

    def lost(self, cause: str) -> TrialResult:
        return TrialResult(unmeasured_row(self.key, self.job.search.seed, Reason.WORKER, cause))

    def run(self, cancelled: Callable[[], bool] = lambda: False) -> TrialResult | None:
        """Returns None if the trial was cancelled before it ended."""
        oracle = Oracle(self.job, self.goal, self.unedited and self.unedited[0], cancelled)
        course = play_trial(self.job, oracle, cancelled, self.times_process, self.last_exec)
        if course is None:
            return None
        row, findings = self._row(course, oracle), [bug.finding for bug in oracle.bugs]
        if row.outcome is Outcome.OTHER_CRASH and course.failure:
            findings = [oracle.trace(course.failure)]
        last = course.runs[-1].seen
        log = "" if row.outcome in (Outcome.FOUND, Outcome.TIMEOUT) else last.log
        result = TrialResult(row, (), log, last.has_fixed_addresses)
        if row.outcome.is_measured:
            result = self._with_coverage(
                replace(result, findings=tuple(findings)), course, cancelled
            )
        # The signal that cancels a run may also have killed the target, or the replay of an input.
        has_replays = findings or oracle.ignored or self.meter
        return None if cancelled() and (has_replays or row.outcome is Outcome.ERROR) else result

    def _with_coverage(
        self, result: TrialResult, course: Course, cancelled: Callable[[], bool]
    ) -> TrialResult:
        """A trial whose coverage cannot be measured is an error, so that a later run repeats it."""
        if not self.meter:
            return result
        end = course.verdict.seconds or 0.0, course.record.execs
        try:
            corpus = course.corpus(self.meter, cancelled)
            points = self.meter.points(self.job, corpus, end, cancelled) or ()
        except MachineError as error:
            seed = self.job.search.seed
            return TrialResult(unmeasured_row(self.key, seed, Reason.CANNOT_START, str(error)))
        inputs = dict.fromkeys(it.data for it in corpus if it.data and self.goal.keep_corpus)
        return replace(result, row=replace(result.row, coverage=points), corpus=tuple(inputs))

    def _row(self, course: Course, oracle: Oracle) -> TrialRow:
        verdict, record = course.verdict, course.record
        if verdict.outcome.is_measured and oracle.bugs:
            first = oracle.bugs[0].failure
            verdict = Verdict(Outcome.FOUND, first.kind, first.detail, first.seconds)
            record = first.record
        elif verdict.outcome is Outcome.TIMEOUT:
            verdict = replace(verdict, detail=self._remark(course, oracle))
        is_measured = verdict.outcome.is_measured
        has_picks = is_measured and self.counts_picks
        went_on = is_measured and self.goal.until is Until.CAP
        return TrialRow(
            *self.key,
            seed=self.job.search.seed,
            outcome=verdict.outcome,
            seconds=verdict.seconds,
            execs=record.execs if is_measured else None,
            moves=record.moves if has_picks else None,
            unavailable_picks=record.unavailable_picks if has_picks else None,
            illegal_picks=record.illegal_picks if has_picks else None,
            wall_seconds=course.wall_seconds and round(course.wall_seconds, 6),
            cpu_seconds=course.cpu_seconds and round(course.cpu_seconds, 6),
            peak_rss_mb=course.peak_rss_mb and round(course.peak_rss_mb, 1),
            host=socket.gethostname(),
            cpu=_cpu(),
            reason=verdict.reason.value,
            detail=verdict.detail,
            observed_seconds=course.verdict.seconds if went_on else None,
            observed_execs=course.record.execs if went_on else None,
            repeatable_execs=course.repeatable_execs if is_measured else None,
            bugs=self._sightings(course, oracle) if is_measured else (),
        )

    def _remark(self, course: Course, oracle: Oracle) -> str | None:
        max_len = None if self.outlasts_input else self.job.search.max_len
        remark = timeout_remark(course.runs[-1].seen, course.verdict.seconds or 0, max_len)
        if remark or not oracle.ignored:
            return remark
        words = f"{oracle.ignored.kind}, {oracle.ignored.detail}"
        return one_line(f"went on after a failure that does not count: {words}")

    def _sightings(self, course: Course, oracle: Oracle) -> tuple[Sighting, ...]:
        if not (self.unedited or self.goal.tells_bugs_apart):
            return ()
        reached = course.reached if self.unedited else None
        moments = [(it.failure.seconds, it.failure.record.execs) for it in oracle.bugs]
        if reached and not moments:
            return (Sighting("", None, None, *reached),)
        return tuple(Sighting("", *moment, *(reached or (None, None))) for moment in moments)


def trial_task(trial: Trial, build: CellBuild, experiment: Experiment) -> TrialTask:
    search = trial.cell.search(trial_seed(experiment.seed, trial.key))
    limits = Limits(
        experiment.cap_seconds, experiment.hang_limit_seconds, experiment.memory_limit_mb
    )
    variant, target, unedited = trial.cell.variant, build.target, build.unedited
    checks = KINDS[variant.framework].check_numbers(variant.checks)
    job = Job(target.binary, trial.cell.engine, search, trial.depth, limits, checks=checks)
    return TrialTask(
        trial.key,
        replace(job, plays_alone=variant.plays_alone, keeps_inputs=build.meter is not None),
        target.sha256,
        counts_picks=not variant.stock,
        times_process=Difference.PROCESS_TIME in variant.differences,
        outlasts_input=variant.outlasts_input,
        goal=experiment.goal,
        unedited=(unedited.binary, unedited.sha256) if unedited else None,
        meter=build.meter,
    )


def named(
    result: TrialResult, trial: Trial, build: CellBuild, experiment: Experiment
) -> tuple[TrialRow, list[Finding]]:
    """The row with each distinct bug once and by name, and the findings in the same order."""
    row, bug = result.row, trial.cell.bug
    findings = [finding_of(raw, trial, build.target, experiment) for raw in result.findings]
    if bug:
        return replace(row, bugs=tuple(replace(it, bug=bug.name) for it in row.bugs)), findings
    if not row.bugs:
        return row, findings
    distinct: dict[str, tuple[Sighting, Finding]] = {}
    for sighting, finding in zip(row.bugs, findings, strict=True):
        name = plain_name(finding) or (build.namer.name(finding) if build.namer else finding.kind)
        distinct.setdefault(name, (replace(sighting, bug=name), finding))
    bugs = tuple(sighting for sighting, _ in distinct.values())
    return replace(row, bugs=bugs), [finding for _, finding in distinct.values()]


def run_trial(
    target: Target | CellBuild,
    cell: Cell,
    experiment: Experiment,
    depth: int,
    number: int,
    last_exec: int | None = None,
) -> TrialRow:
    """Runs one trial of an experiment, and stores nothing."""
    trial, build = Trial(cell, depth, number), target
    if not isinstance(build, CellBuild):
        build = CellBuild(build)
    result = replace(trial_task(trial, build, experiment), last_exec=last_exec).run()
    assert result is not None, "only a cancelled trial has no result"
    return named(result, trial, build, experiment)[0]


_cpu = cache(cpu_model)

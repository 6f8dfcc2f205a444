"""Hands the trials of a schedule to a pool, and stores their results as they finish."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping

from gamefuzz.config.experiment import Experiment
from gamefuzz.errors import GamefuzzError
from gamefuzz.execution.interrupts import deferred_interrupt
from gamefuzz.execution.pool import POLL_SECONDS, Pool
from gamefuzz.execution.progress import Forecast, note, progress_bar
from gamefuzz.execution.verdict import Reason
from gamefuzz.storage.rows import Outcome, TrialKey, TrialRow
from gamefuzz.storage.writer import ResultsWriter
from gamefuzz.workflows.benchmark.building import CellBuild
from gamefuzz.workflows.benchmark.plan import CellKey, Trial, trial_seed, unmeasured_row
from gamefuzz.workflows.benchmark.schedule import Schedule
from gamefuzz.workflows.benchmark.trial import TrialResult, named, trial_task

_FAIR_CPU_SHARE = 0.8
_SHARE_NEEDS_SECONDS = 0.5
STARVED = (
    f"some trials had a core for under {_FAIR_CPU_SHARE:.0%} of their time, so their times are "
    "inflated (compare cpu_seconds with wall_seconds); was something else running?"
)
RANDOM_ADDRESSES = (
    "address randomisation could not be turned off, as under a container's default seccomp "
    "profile, so a seed may not repeat its exec count"
)


def warn(store: ResultsWriter, warning: str) -> None:
    """Prints a warning once, and records it for the readers of the results."""
    if warning not in store.warnings:
        note(f"Warning: {warning}")
        store.warn(warning)


def store_unrun(
    store: ResultsWriter, experiment: Experiment, trial: Trial, reason: Reason, detail: str = ""
) -> TrialRow:
    """Stores the row of a trial that was skipped, or that had no target to run."""
    seed = trial_seed(experiment.seed, trial.key)
    return store.append(unmeasured_row(trial.key, seed, reason, detail))


class Dispatcher:
    """Runs what is left of a schedule. Only the calling thread touches the store."""

    def __init__(
        self,
        experiment: Experiment,
        schedule: Schedule,
        targets: Mapping[CellKey, CellBuild | GamefuzzError],
        store: ResultsWriter,
        pool: Pool[TrialResult],
    ) -> None:
        self._experiment, self._schedule, self._targets = experiment, schedule, targets
        self._store, self._pool = store, pool
        self._running: dict[TrialKey, tuple[Trial, CellBuild]] = {}
        self._outcomes: Counter[Outcome] = Counter()
        waiting = [trial.key for trial in schedule.remaining()]
        self._total = len(waiting)
        self._forecast = Forecast(experiment.cap_seconds, waiting)
        for row in store.rows.values():
            self._forecast.learn(row)
        self.ran = 0

    def run(self) -> None:
        """After an interrupt it stores what has finished, then raises KeyboardInterrupt."""
        with deferred_interrupt() as interrupted:
            try:
                self._loop(interrupted)
            finally:
                last = self._pool.stop()
            self._keep(last)

    def _loop(self, interrupted: Callable[[], bool]) -> None:
        with progress_bar("Trials", self._total) as bar:
            while self._outcomes.total() < self._total and not interrupted():
                self._fill()
                if self._outcomes.total() == self._total:
                    break
                finished = self._pool.collect(POLL_SECONDS)
                for result in finished:
                    self._schedule.finish(result.row.key, result.row.outcome)
                try:
                    self._fill()  # First, so that no core waits for the disk.
                finally:
                    self._keep(finished)
                bar.show(self._outcomes.total(), self._remark)

    def _fill(self) -> None:
        while self._pool.running < self._pool.slots and (trial := self._schedule.take()):
            target = self._targets[trial.key[:3]]
            if isinstance(target, CellBuild):
                self._running[trial.key] = trial, target
                self._pool.submit(trial_task(trial, target, self._experiment))
                self.ran += 1
            else:
                self._schedule.finish(trial.key, Outcome.ERROR)
                self._tally(
                    store_unrun(self._store, self._experiment, trial, Reason.BUILD, str(target))
                )

    def _keep(self, finished: Iterable[TrialResult]) -> None:
        for result in finished:
            row, findings = named(result, *self._running.pop(result.row.key), self._experiment)
            first, log = findings[0] if findings else None, result.log.encode()
            self._tally(self._store.append(row, first, log, findings[1:], result.corpus))
            if was_starved(row):
                warn(self._store, STARVED)
            if not result.has_fixed_addresses:
                warn(self._store, RANDOM_ADDRESSES)
        # After the rows that they follow from.
        for trial in self._schedule.take_skipped():
            self._tally(store_unrun(self._store, self._experiment, trial, Reason.GAVE_UP))

    def _tally(self, row: TrialRow) -> None:
        self._outcomes[row.outcome] += 1
        self._forecast.finish(row)

    def _remark(self) -> str:
        return (
            f"{self._outcomes[Outcome.FOUND]} found, {self._outcomes[Outcome.ERROR]} failed, "
            f"{self._outcomes[Outcome.SKIPPED]} skipped, {self._forecast.text(self._pool.slots)}"
        )


def was_starved(row: TrialRow) -> bool:
    """Tells whether the trial went without a core for long enough to inflate its time."""
    if row.outcome not in (Outcome.FOUND, Outcome.TIMEOUT) or row.cpu_seconds is None:
        return False
    wall = row.wall_seconds or 0.0
    return wall >= _SHARE_NEEDS_SECONDS and row.cpu_seconds < _FAIR_CPU_SHARE * wall

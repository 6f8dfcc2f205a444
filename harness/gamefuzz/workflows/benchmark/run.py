"""Runs or resumes an experiment, as `gamefuzz run` does."""

import math
import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from gamefuzz.build.builders import open_toolchain, resolve_builder
from gamefuzz.config import load_experiment
from gamefuzz.config.experiment import Experiment
from gamefuzz.errors import ExitCode, GamefuzzError, InputError
from gamefuzz.execution.interrupts import interruptible
from gamefuzz.execution.pool import Pool, check_jobs, local_slots, open_pool
from gamefuzz.execution.progress import duration_text, note
from gamefuzz.execution.verdict import Reason
from gamefuzz.model.goals import Bugs
from gamefuzz.storage.rows import Outcome
from gamefuzz.storage.writer import ResultsWriter, open_results, stored_rows
from gamefuzz.workflows.benchmark.building import prepare_targets
from gamefuzz.workflows.benchmark.dispatch import Dispatcher, store_unrun, warn
from gamefuzz.workflows.benchmark.plan import CellKey, all_trials, cell_key
from gamefuzz.workflows.benchmark.schedule import Schedule
from gamefuzz.workflows.benchmark.summary import (
    Counts,
    Summary,
    count_trials,
    error_lines,
    summary_table,
    timeout_warnings,
)
from gamefuzz.workflows.benchmark.trial import TrialResult

PathLike = str | os.PathLike[str]
Config = Experiment | PathLike | Mapping[str, Any]


@dataclass(frozen=True)
class DryRun:
    """Says how many trials a run would start, and how long they could take."""

    folder: Path
    counts: Counts
    to_run: int
    jobs: int
    worst_case_seconds: float
    """The run takes this long, besides its builds, if every trial left reaches the cap."""

    def __str__(self) -> str:
        return (
            f"{self.counts}\n{self.to_run} to run, {self.jobs} at a time, into {self.folder}\n"
            f"Worst case: {duration_text(self.worst_case_seconds)}, not counting builds"
        )


def plan_experiment(
    config: Config,
    out: PathLike | None = None,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    fresh: bool = False,
) -> DryRun:
    """Works out what a run would do. It builds and writes nothing, and contacts no scheduler."""
    experiment, folder = _resolve(config, out, jobs)
    rows = {} if fresh else stored_rows(folder, experiment)
    to_run = sum(1 for _ in Schedule(experiment, rows).remaining())
    slots = jobs if scheduler and jobs else local_slots(jobs)
    worst = math.ceil(to_run / slots) * experiment.cap_seconds
    return DryRun(folder, count_trials(experiment, rows), to_run, slots, worst)


def run_experiment(
    config: Config,
    out: PathLike | None = None,
    *,
    jobs: int | None = None,
    builder: str | None = None,
    scheduler: str | None = None,
    fresh: bool = False,
) -> Summary:
    """Runs every trial of the config that `out` has no result for, with progress on stderr.

    A target or a trial that fails is reported in the summary, and the rest still run.
    """
    experiment, folder = _resolve(config, out, jobs)
    builder = resolve_builder(builder)
    with interruptible(), open_results(folder, experiment, fresh=fresh) as store:
        if store.moved_to:
            note(f"Moved the old results to {store.moved_to}.")
        try:
            ran, failures = _run_what_is_left(experiment, store, jobs, builder, scheduler)
        except BaseException as error:
            note(str(count_trials(experiment, store.rows)))
            if isinstance(error, KeyboardInterrupt):
                again = "the command without --fresh" if fresh else "the same command"
                note(f"Interrupted. Run {again} to go on.")
            raise
        for line in error_lines(experiment, store.rows):
            note(line)
        for line in timeout_warnings(experiment, store.rows):
            note(f"Warning: {line}")
        counts, table = count_trials(experiment, store.rows), summary_table(experiment, store.rows)
        return Summary(folder, counts, ran, table, _exit_code(experiment, store, failures))


def _resolve(config: Config, out: PathLike | None, jobs: int | None) -> tuple[Experiment, Path]:
    check_jobs(jobs)
    experiment = config if isinstance(config, Experiment) else load_experiment(config)
    if not experiment.games:
        raise InputError(
            f"{experiment.name} has only programs, which `gamefuzz strategies` measures; "
            "add `games` to run it"
        )
    if experiment.programs:
        note("Note: this runs the games; the programs are left to `gamefuzz strategies`.")
    for remark in experiment.notes:
        note(f"Note: {remark}")
    return experiment, Path("results", experiment.name) if out is None else Path(out)


def _run_what_is_left(
    experiment: Experiment,
    store: ResultsWriter,
    jobs: int | None,
    builder: str,
    scheduler: str | None,
) -> tuple[int, dict[CellKey, GamefuzzError]]:
    schedule = Schedule(experiment, store.rows)
    for trial in schedule.take_skipped():
        store_unrun(store, experiment, trial, Reason.GAVE_UP)
    unfinished = {cell_key(trial.cell) for trial in schedule.remaining()}
    if not unfinished:
        note("Nothing is left to run, so these are the stored results; --fresh measures again.")
        return 0, {}
    for warning in store.warnings:
        note(f"Warning: {warning}")
    pool: Pool[TrialResult]
    with (
        open_pool(jobs, scheduler, engines=experiment.engines, warn=partial(warn, store)) as pool,
        open_toolchain(builder) as toolchain,
    ):
        targets = prepare_targets(experiment, unfinished, store, toolchain)
        if experiment.goal.bugs is not Bugs.ANY:
            toolchain.close()  # Only the naming of a bug may still need its tools.
        dispatcher = Dispatcher(experiment, schedule, targets, store, pool)
        dispatcher.run()
    return dispatcher.ran, {key: it for key, it in targets.items() if isinstance(it, GamefuzzError)}


def _exit_code(
    experiment: Experiment, store: ResultsWriter, failures: Mapping[CellKey, GamefuzzError]
) -> ExitCode:
    """Returns the gravest of the failures' codes, so bad input only if nothing else went wrong."""
    keys = (trial.key for trial in all_trials(experiment))
    failed = {key[:3] for key in keys if store.rows[key].outcome is Outcome.ERROR}
    codes = (failures[key].exit_code if key in failures else ExitCode.FAILED for key in failed)
    return max(codes, default=ExitCode.OK)

"""Running or resuming an experiment: the whole of `gamefuzz run`."""

import math
import os
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from gamefuzz.build.builders import resolve_builder
from gamefuzz.config import load_experiment
from gamefuzz.config.experiment import Experiment
from gamefuzz.errors import ExitCode, GamefuzzError, InputError, MachineError
from gamefuzz.execution.cores import core_count
from gamefuzz.execution.interrupts import interruptible
from gamefuzz.execution.pool import LocalPool, Pool
from gamefuzz.execution.progress import duration_text, note
from gamefuzz.execution.verdict import Reason
from gamefuzz.storage.rows import Outcome
from gamefuzz.storage.writer import ResultsWriter, open_results, stored_rows
from gamefuzz.targets.linking import Target
from gamefuzz.workflows.benchmark.building import prepare_targets
from gamefuzz.workflows.benchmark.campaign import Campaign, store_unrun, warn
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

PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class Plan:
    """What a run would do."""

    folder: Path
    counts: Counts
    to_run: int
    jobs: int
    worst_case_seconds: float
    """If every trial that is left reaches the cap. Builds are not included."""

    def __str__(self) -> str:
        return (
            f"{self.counts}\n{self.to_run} to run, {self.jobs} at a time, into {self.folder}\n"
            f"Worst case: {duration_text(self.worst_case_seconds)}, not counting builds"
        )


def plan_experiment(
    config: Experiment | PathLike,
    out: PathLike | None = None,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    fresh: bool = False,
) -> Plan:
    """Builds nothing, writes nothing and contacts no scheduler."""
    experiment, folder = _resolve(config, out, jobs)
    rows = {} if fresh else stored_rows(folder, experiment)
    to_run = sum(1 for _ in Schedule(experiment, rows).remaining())
    slots = jobs if scheduler and jobs else _local_slots(jobs)
    worst = math.ceil(to_run / slots) * experiment.cap_seconds
    return Plan(folder, count_trials(experiment, rows), to_run, slots, worst)


def run_experiment(
    config: Experiment | PathLike,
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
        return Summary(
            folder,
            count_trials(experiment, store.rows),
            ran,
            summary_table(experiment, store.rows),
            _exit_code(experiment, store, failures),
        )


def _resolve(
    config: Experiment | PathLike, out: PathLike | None, jobs: int | None
) -> tuple[Experiment, Path]:
    if jobs is not None and jobs < 1:
        raise InputError(f"--jobs must be at least 1, not {jobs}")
    experiment = config if isinstance(config, Experiment) else load_experiment(config)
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
    with ExitStack() as held:
        pool = _open_pool(held, store, jobs, scheduler)
        targets = prepare_targets(experiment, unfinished, store, builder)
        campaign = Campaign(experiment, schedule, targets, store, pool)
        campaign.run()
    return campaign.ran, {key: it for key, it in targets.items() if not isinstance(it, Target)}


def _open_pool(
    held: ExitStack, store: ResultsWriter, jobs: int | None, scheduler: str | None
) -> Pool:
    if scheduler is None:
        return LocalPool(_local_slots(jobs))
    try:
        from gamefuzz.execution.cluster import ClusterPool, connect
    except ImportError:
        raise MachineError("--scheduler needs Dask: pip install 'gamefuzz[dask]'") from None
    client = held.enter_context(connect(scheduler))
    return ClusterPool(client, jobs, note=note, warn=partial(warn, store))


def _local_slots(jobs: int | None) -> int:
    cores = core_count()
    if jobs is not None and jobs > cores:
        note(
            f"Warning: --jobs {jobs} is more than the cores available; running {cores} at a "
            "time, because trials that shared a core would take longer to find their bugs"
        )
    return min(jobs or cores, cores)


def _exit_code(
    experiment: Experiment, store: ResultsWriter, failures: Mapping[CellKey, GamefuzzError]
) -> ExitCode:
    """Bad input only if nothing else went wrong."""
    keys = (trial.key for trial in all_trials(experiment))
    failed = {key[:3] for key in keys if store.rows[key].outcome is Outcome.ERROR}
    codes = (failures[key].exit_code if key in failures else ExitCode.FAILED for key in failed)
    return max(codes, default=ExitCode.OK)

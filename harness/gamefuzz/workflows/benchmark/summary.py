"""Summarises the rows of a run as counts, warnings and a table."""

import io
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.table import Column, Table

from gamefuzz.analysis.survival import Bound, Sample, point_median
from gamefuzz.config.experiment import Cell, Experiment
from gamefuzz.errors import ExitCode
from gamefuzz.execution.timeouts import timeout_lines
from gamefuzz.model.brief import brief
from gamefuzz.storage.rows import Outcome, TrialKey, TrialRow
from gamefuzz.workflows.benchmark.plan import all_trials, trials_at

_SHOWN_ERRORS = 10


@dataclass(frozen=True)
class Counts:
    planned: int
    finished: int
    """These found the bug, reached the cap or crashed in another way."""
    failed: int
    skipped: int

    @property
    def left(self) -> int:
        return self.planned - self.finished - self.failed - self.skipped

    def __str__(self) -> str:
        left = f", {self.left} left" if self.left else ""
        trials = "trial" if self.planned == 1 else "trials"
        return (
            f"{self.planned} {trials} planned: {self.finished} finished, {self.failed} failed, "
            f"{self.skipped} skipped{left}"
        )


@brief
@dataclass(frozen=True)
class Summary:
    """Describes a run that reached its end."""

    folder: Path
    counts: Counts
    ran: int
    """This run started so many trials; the rest were stored already, or skipped."""
    table: str
    exit_code: ExitCode


def count_trials(experiment: Experiment, rows: Mapping[TrialKey, TrialRow]) -> Counts:
    """Rows of depths, trials or variants that the config has dropped are not counted."""
    outcomes = Counter(row.outcome for row in _planned_rows(experiment, rows))
    finished = sum(count for outcome, count in outcomes.items() if outcome.is_measured)
    return Counts(
        experiment.trial_count, finished, outcomes[Outcome.ERROR], outcomes[Outcome.SKIPPED]
    )


def _planned_rows(experiment: Experiment, rows: Mapping[TrialKey, TrialRow]) -> list[TrialRow]:
    return [row for trial in all_trials(experiment) if (row := rows.get(trial.key))]


def error_lines(experiment: Experiment, rows: Mapping[TrialKey, TrialRow]) -> list[str]:
    """Describes the commonest errors in a line each."""
    errors = Counter(
        (row.game, row.variant, row.detail or row.reason)
        for row in _planned_rows(experiment, rows)
        if row.outcome is Outcome.ERROR
    )
    return [
        f"{count} failed of {game} under {variant}: {detail}"
        for (game, variant, detail), count in errors.most_common(_SHOWN_ERRORS)
    ]


def timeout_warnings(experiment: Experiment, rows: Mapping[TrialKey, TrialRow]) -> list[str]:
    timeouts = (row for row in _planned_rows(experiment, rows) if row.outcome is Outcome.TIMEOUT)
    remarks = ((it.game, it.variant, it.depth, it.detail) for it in timeouts if it.detail)
    return timeout_lines(remarks, _games_with_depths(experiment))


def _games_with_depths(experiment: Experiment) -> set[str]:
    cells, goal = experiment.cells(), experiment.goal
    is_depth_study = not (goal.tells_bugs_apart or goal.coverage or any(it.bug for it in cells))
    return {cell.game.name for cell in cells if is_depth_study or cell.depths != (1,)}


def summary_table(experiment: Experiment, rows: Mapping[TrialKey, TrialRow]) -> str:
    """Gives each cell a line with its outcomes, its deepest find and the median time there.

    A game whose bugs have no depth has no deepest find.
    """
    cells, deep = experiment.cells(), _games_with_depths(experiment)
    names = ("game", "variant", "engine")[: 2 + (len(experiment.engines) > 1)]
    times = ("deepest find", "median s there") if deep else ("median s to a find",)
    figures = (*(outcome.value for outcome in Outcome), *times)
    table = Table(
        *names, *(Column(name, justify="right") for name in figures), box=None, pad_edge=False
    )
    for cell in cells:
        *outcomes, depth, median = _figures(cell, rows, experiment.cap_seconds)
        depths = [depth if cell.game.name in deep else "-"] if deep else []
        identity = (cell.game.name, cell.label, cell.engine)[: len(names)]
        table.add_row(*identity, *outcomes, *depths, median)
    text = io.StringIO()
    Console(file=text, width=1000, color_system=None, markup=False, emoji=False).print(table)
    return text.getvalue().rstrip()


def _figures(cell: Cell, rows: Mapping[TrialKey, TrialRow], cap: float) -> list[str]:
    outcomes: Counter[Outcome] = Counter()
    deepest: list[TrialRow] = []
    for depth in cell.depths:
        here = [row for trial in trials_at(cell, depth) if (row := rows.get(trial.key))]
        outcomes.update(row.outcome for row in here)
        if any(row.outcome is Outcome.FOUND for row in here):
            deepest = here
    find = [str(deepest[0].depth), _median_text(deepest, cap)] if deepest else ["-", "-"]
    return [*(str(outcomes[outcome]) for outcome in Outcome), *find]


def _median_text(rows: Sequence[TrialRow], cap: float) -> str:
    """Words the median time to a find. A trial that crashed counts as reaching the cap."""
    measured = [row for row in rows if row.outcome.is_measured]
    found = [row.outcome is Outcome.FOUND for row in measured]
    seconds = np.where(found, [row.seconds or 0.0 for row in measured], cap)
    median = point_median(Sample.of(seconds, found))
    sign = "" if median.bound is Bound.EXACT else ">= "
    return f"{sign}{float(f'{median.value:.3g}'):f}".rstrip("0").rstrip(".")

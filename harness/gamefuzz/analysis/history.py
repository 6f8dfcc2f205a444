"""Puts many runs in time order, and finds where the results of each game and series changed."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from statistics import fmean

import numpy as np

from gamefuzz.analysis.cells import Cell, CellKey, Grid, Metric, Series
from gamefuzz.analysis.comparability import setup_differences
from gamefuzz.analysis.coverage import final_edges
from gamefuzz.analysis.effects import geometric_mean
from gamefuzz.analysis.measures import EVERY_MEASURE, Measure, exec_times
from gamefuzz.analysis.progress import bugs_at
from gamefuzz.analysis.regression import Change, blind_spots, find_changes, remaining
from gamefuzz.analysis.survival import Bound, Estimate, Floats, Sample, point_median


class Count(StrEnum):
    """What a trial has more of at its end if it did better."""

    BUGS = "distinct bugs"
    EDGES = "edges"


@dataclass(frozen=True, eq=False)
class Run:
    name: str
    grid: Grid
    changes: tuple[Change, ...]
    """What the gate flags, for better or worse, against each cell's previous trials."""
    differences: tuple[str, ...]
    """How its machine and settings differ from those of the run before."""
    blind_spots: tuple[str, ...]
    """What the gate could not judge, or had to excuse."""
    previous: Mapping[CellKey, "Run"] = field(repr=False)
    """For each of its cells that was compared, the run that had measured it last."""

    def before(self, change: Change) -> "Run":
        """Returns the earliest of the runs against which one of its changes was found."""
        return min((self.previous[key] for key in change.cells), key=lambda it: _start(it.grid))


@dataclass(frozen=True)
class Unrecovered:
    """A regression that the latest trials of its cells still show."""

    run: Run
    """The run in which it appeared."""
    change: Change
    now: Change
    """The latest trials against those from before it. Its p is not corrected."""


def _start(grid: Grid) -> float:
    return grid.manifest.started.timestamp()


def _measured(grid: Grid) -> dict[CellKey, Cell]:
    return {key: cell for key, cell in grid.cells.items() if cell.trials}


def history(
    grids: Sequence[tuple[str, Grid]],
    threshold: float,
    measures: Collection[Measure] = EVERY_MEASURE,
) -> list[Run]:
    """Orders named runs by their start, and finds the change points."""
    runs: list[Run] = []
    # A cell that one run lacks is compared across the gap, so a failed night hides nothing.
    latest: dict[CellKey, Run] = {}
    for name, grid in sorted(grids, key=lambda named: _start(named[1])):
        measured = _measured(grid)
        previous = {key: latest[key] for key in measured if key in latest}
        cap = min([grid.cap, *(run.grid.cap for run in previous.values())])
        baseline = {key: run.grid.cells[key] for key, run in previous.items()}
        changes, powered = find_changes(baseline, measured, cap, threshold, measures)
        differences = setup_differences(runs[-1].grid, grid) if runs else []
        unjudged = []
        if baseline:
            unjudged = blind_spots(replace(runs[-1].grid, cells=baseline), grid, changes, powered)
        flagged = tuple(change for change in changes if change.flagged)
        runs.append(Run(name, grid, flagged, tuple(differences), tuple(unjudged), previous))
        latest |= dict.fromkeys(measured, runs[-1])
    return runs


def unrecovered(runs: Sequence[Run], threshold: float) -> list[Unrecovered]:
    """Lists the regressions that no later run has undone, oldest first.

    Those of cells that the latest run no longer plans are left out.
    """
    standing: list[Unrecovered] = []
    latest: dict[CellKey, Cell] = {}
    for run in runs:
        measured = _measured(run.grid)
        latest |= measured
        earlier, standing = standing, []
        for each in earlier:
            now: Change | None = each.now
            if not measured.keys().isdisjoint(each.change.cells):
                before = {key: each.run.previous[key].grid.cells[key] for key in each.change.cells}
                rivals = {key: (cell, latest[key]) for key, cell in before.items()}
                now = remaining(each.change, rivals, threshold)
            standing += [replace(each, now=now)] if now else []
        standing += [Unrecovered(run, it, it) for it in run.changes if it.is_regression]
    return [it for it in standing if not runs[-1].grid.cells.keys().isdisjoint(it.change.cells)]


def sample_of(cell: Cell | None, measure: Measure) -> Sample | None:
    """Returns a cell's sample of one measure, or None if it has no such measurement."""
    if cell is None:
        return None
    if measure is Measure.EXEC_TIME:
        return exec_times(cell) or None
    return cell.samples.get(Metric.SECONDS if measure is Measure.SECONDS else Metric.EXECS)


def tracked_depths(runs: Sequence[Run], game: str, series: Series) -> list[int]:
    """The depths that most of a series' runs measured. Its level rests on these in every run."""
    measured = [
        [
            depth
            for depth, cell in run.grid.games.get(game, {}).get(series, {}).items()
            if cell.trials
        ]
        for run in runs
    ]
    measured = [depths for depths in measured if depths]
    runs_at = Counter(depth for depths in measured for depth in depths)
    usual = sorted(depth for depth, count in runs_at.items() if 2 * count > len(measured))
    return usual or (measured[-1] if measured else [])


def counts(runs: Sequence[Run], game: str, series: Series, count: Count) -> list[Estimate]:
    """For each run, the mean over the tracked depths of what a trial ends with, or else NaN."""
    depths = tracked_depths(runs, game, series)
    result = []
    for run in runs:
        cells = [run.grid.cells.get(CellKey(game, series, depth)) for depth in depths]
        values = [_final_counts(run.grid, cell, count) for cell in cells if cell]
        means = [float(each.mean()) for each in values if len(each)]
        result.append(Estimate(fmean(means) if depths and len(means) == len(depths) else math.nan))
    return result


def _final_counts(grid: Grid, cell: Cell, count: Count) -> Floats:
    if count is Count.EDGES:
        return final_edges(cell)
    bugs = bugs_at(cell, np.array([cell.cap]))[:, 0]
    return bugs if grid.manifest.config.records_bugs else bugs[:0]


def levels(runs: Sequence[Run], game: str, series: Series, measure: Measure) -> list[Estimate]:
    """For each run, the geometric mean of the medians at the tracked depths, or else NaN."""
    depths = tracked_depths(runs, game, series)
    result = []
    for run in runs:
        samples = [sample_of(run.grid.cells.get(CellKey(game, series, d)), measure) for d in depths]
        medians = [point_median(sample) for sample in samples if sample]
        if not depths or len(medians) < len(depths):
            result.append(Estimate(math.nan))
            continue
        reached = all(median.bound is Bound.EXACT for median in medians)
        level = geometric_mean([median.value for median in medians])
        result.append(Estimate(level, Bound.EXACT if reached else Bound.AT_LEAST))
    return result

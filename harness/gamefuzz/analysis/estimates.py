"""Estimates each cell's found fraction, median and restricted mean, and a variant's speed."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv

from gamefuzz.analysis.cells import Cell, CellKey, Grid, Metric
from gamefuzz.analysis.survival import ALPHA, Estimate, median, restricted_mean, shared_horizon


@dataclass(frozen=True)
class CellEstimate:
    median: Estimate
    mean: Estimate
    """The mean, restricted to `horizon`."""
    horizon: float
    capped: bool
    """Whether the mean understates the true one: some trial had no find by the horizon."""


def found_fraction(finds: int, trials: int) -> Estimate:
    """Uses Clopper and Pearson's interval, since a bootstrap of ten finds in ten has no width."""
    low = betaincinv(finds, trials - finds + 1, ALPHA / 2) if finds else 0.0
    high = betaincinv(finds + 1, trials - finds, 1 - ALPHA / 2) if finds < trials else 1.0
    return Estimate(finds / trials, low=float(low), high=float(high))


def cell_estimates(grid: Grid, metric: Metric) -> dict[CellKey, CellEstimate]:
    """The horizon is the cap for seconds; for execs, the cells of a game and depth share one."""
    measured = {key: cell for key, cell in grid.cells.items() if metric in cell.samples}
    rivals: dict[tuple[str, int], list[Cell]] = {}
    for key, cell in measured.items():
        rivals.setdefault((key.game, key.depth), []).append(cell)
    horizons = {
        place: grid.cap
        if metric is Metric.SECONDS
        else shared_horizon(cell.samples[metric] for cell in cells)
        for place, cells in rivals.items()
    }
    estimates = {}
    for key, cell in measured.items():
        sample, horizon = cell.samples[metric], horizons[key.game, key.depth]
        capped = not sample.found[-1] or sample.values[-1] > horizon
        mean = restricted_mean(sample, horizon)
        estimates[key] = CellEstimate(median(sample), mean, horizon, bool(capped))
    return estimates


def deepest_found(cells: Mapping[int, Cell], within: float | None = None) -> int | None:
    """The greatest depth at which at least half of the trials found the bug.

    With `within`, a find counts only if it took at most that many seconds.
    """
    depths = [
        depth
        for depth, cell in cells.items()
        if 0 < cell.trials <= 2 * (cell.finds if within is None else cell.finds_within(within))
    ]
    return max(depths, default=None)


@dataclass(frozen=True)
class Efficiency:
    """Speed and waste as ratios of totals, so a long trial weighs more. NaN was not measured."""

    execs_per_second: float
    moves_per_second: float
    moves_per_exec: float
    unavailable_share: float
    illegal_share: float


def _quotient(above: np.ndarray, below: np.ndarray) -> float:
    both = ~np.isnan(above + below)
    total = below[both].sum()
    return float(above[both].sum() / total) if total > 0 else math.nan


def efficiency(cells: Iterable[Cell]) -> Efficiency:
    """A pick is a move, an unavailable action or an illegal argument."""
    listed = [cell.measures for cell in cells]
    column = {name: np.concatenate([each[name] for each in listed]) for name in listed[0]}
    picks = column["moves"] + column["unavailable_picks"] + column["illegal_picks"]
    return Efficiency(
        execs_per_second=_quotient(column["observed_execs"], column["observed_seconds"]),
        moves_per_second=_quotient(column["moves"], column["seconds"]),
        moves_per_exec=_quotient(column["moves"], column["execs"]),
        unavailable_share=_quotient(column["unavailable_picks"], picks),
        illegal_share=_quotient(column["illegal_picks"], picks),
    )

"""Ranks the series across targets by average rank, with Friedman's and Nemenyi's tests.

The method is that of Demšar (2006), with a target in place of a data set. A target is a game, and
counts once however many bugs or depths it has, since those are not independent of each other.
"""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import stats

from gamefuzz.analysis.bugs import Bug
from gamefuzz.analysis.cells import Cell, Grid, Series
from gamefuzz.analysis.coverage import final_edges
from gamefuzz.analysis.survival import ALPHA, RESOLUTION_SECONDS, Floats, seeded
from gamefuzz.storage.rows import Outcome

TIME_MARGIN = 0.1
"""Times that differ by less than this share are within the noise of a machine."""
_SHUFFLES = 9_999
_ONE_SIDED_Z = float(stats.norm.isf(ALPHA))

Costs = Mapping[Series, Floats]
"""What each trial of each series needed for one task, such as one bug. Lower is better."""
Margin = Callable[[Floats], Floats]
"""For each cost, the cost that a rival must exceed to be measurably worse."""


@dataclass(frozen=True, eq=False)
class Target:
    name: str
    fits: frozenset[Series]
    """The series that the config runs on it."""
    tasks: Sequence[Costs]


@dataclass(frozen=True, eq=False)
class Ranking:
    series: tuple[Series, ...]
    targets: tuple[str, ...]
    ranks: Floats
    """A row for each target and a column for each series. The best rank is 1."""
    unfinished: tuple[str, ...] = ()
    """The targets that were left out, since some series has no result there."""

    @cached_property
    def average(self) -> dict[Series, float]:
        """Each series' average rank, best first."""
        averages = zip(self.series, self.ranks.mean(axis=0).tolist(), strict=True)
        return dict(sorted(averages, key=lambda each: each[1]))

    @property
    def statistic(self) -> float:
        """Friedman's chi-square, without a correction for ties."""
        targets, size = self.ranks.shape
        spread = np.square(self.ranks.mean(axis=0) - (size + 1) / 2).sum()
        return float(12 * targets / (size * (size + 1)) * spread)

    @cached_property
    def p(self) -> float:
        """Friedman's p, by shuffling each target's ranks, which allows for few targets and ties."""
        random, sums = seeded(self.ranks), np.zeros((_SHUFFLES, len(self.series)))
        for row in self.ranks:
            sums += random.permuted(np.broadcast_to(row, sums.shape), axis=1)
        as_extreme = np.square(sums).sum(axis=1) >= np.square(self.ranks.sum(axis=0)).sum()
        return float(as_extreme.sum() + 1) / (_SHUFFLES + 1)

    @cached_property
    def critical_difference(self) -> float:
        """The least gap between two average ranks that Nemenyi's test finds significant."""
        targets, size = self.ranks.shape
        q = float(stats.studentized_range.ppf(1 - ALPHA, size, np.inf)) / math.sqrt(2)
        return q * math.sqrt(size * (size + 1) / (6 * targets))

    def beats(self, one: Series, other: Series) -> bool:
        """Whether `one` is significantly ahead. No series is unless Friedman's test agrees."""
        gap = self.average[other] - self.average[one]
        return gap >= self.critical_difference and self.p <= ALPHA


def _decisions(costs: Sequence[Floats], margin: Margin) -> Floats:
    """For each pair of series, 1 if the row's wins the task, -1 if it loses, and else 0.

    A series wins if its lead in pairs of trials passes Mann and Whitney's one-sided test, or, where
    the trials are too few for that, if it wins every pair. The bar depends on the numbers of trials
    alone, so a trial that gets worse can never help its series.
    """
    sizes = np.array([len(each) for each in costs])
    pooled, starts = np.concatenate(costs), np.cumsum(sizes) - sizes
    better = np.array(
        [np.add.reduceat(np.searchsorted(np.sort(margin(it)), pooled), starts) for it in costs]
    )
    lead, pairs = better - better.T, np.outer(sizes, sizes)
    by_chance = _ONE_SIDED_Z * np.sqrt(pairs * (np.add.outer(sizes, sizes) + 1) / 3)
    return np.asarray(np.sign(lead) * (np.abs(lead) >= np.minimum(by_chance, pairs)), dtype=float)


def _rank(series: Sequence[Series], targets: Sequence[Target], margin: Margin) -> Ranking:
    names, rows, unfinished = [], [], []
    for target in targets:
        wins, complete = np.zeros((len(series), len(series))), False
        for task in target.tasks:
            if tried := [at for at, each in enumerate(series) if len(task.get(each, ()))]:
                wins[np.ix_(tried, tried)] += _decisions([task[series[at]] for at in tried], margin)
            complete |= len(tried) == len(series)
        if complete:
            # A series is ahead of another if it wins more of their tasks than it loses.
            names.append(target.name)
            rows.append((len(series) + 1 - np.sign(wins).sum(axis=1)) / 2)
        else:
            unfinished.append(target.name)
    ranks = np.array(rows).reshape(len(rows), len(series))
    return Ranking(tuple(series), tuple(names), ranks, tuple(unfinished))


def rankings(order: Sequence[Series], targets: Sequence[Target], margin: Margin) -> list[Ranking]:
    """Ranks series only on the targets that they all fit, so none is scored where it is absent.

    The first ranking has the most series. If some series fit more targets than the rest, a further
    ranking compares them on all of theirs. Each has at least two series and two targets.
    """
    tried = {it for target in targets for task in target.tasks for it in task if len(task[it])}
    fitted = {
        series: frozenset(target for target in targets if series in target.fits)
        for series in order
        if series in tried
    }
    common = frozenset(targets).intersection(*fitted.values())
    found = []
    for shared in dict.fromkeys([common, *fitted.values()]):
        series = [each for each, own in fitted.items() if shared <= own]
        if len(series) > 1:
            found.append(_rank(series, [it for it in targets if it in shared], margin))
    usable = [each for each in found if len(each.targets) > 1]
    return sorted(usable, key=lambda each: (-len(each.series), -len(each.targets)))


def _seconds(cell: Cell) -> Floats:
    """A trial without a find needs for ever. So does one skipped after others found nothing."""
    timed = ~(cell.found & np.isnan(cell.measures["seconds"]))
    seconds = np.where(cell.found, cell.measures["seconds"], np.inf)[timed]
    return np.append(seconds, np.full(cell.outcomes[Outcome.SKIPPED], np.inf))


def _later(seconds: Floats) -> Floats:
    return seconds + np.maximum(RESOLUTION_SECONDS, TIME_MARGIN * seconds)


def rank_by_bugs(grid: Grid, bugs: Collection[Bug], *, at_once: bool = True) -> list[Ranking]:
    """Ranks by the time to each bug. With `at_once` false, the bugs found at once are left out.

    A game in which nothing was found is a tie. One whose bugs were all left out is no target.
    """
    targets = []
    for game, by_series in grid.games.items():
        own = [bug for bug in bugs if bug.game == game]
        kept = [bug.seen for bug in own if at_once or not bug.is_found_at_once]
        if own and not kept:
            continue
        tasks = [{series: _seconds(cell) for series, cell in cells.items()} for cells in kept]
        ties = [
            {series: np.full(cell.attempts, np.inf) for series, cell in cells.items()}
            for (name, _), cells in grid.places.items()
            if name == game
        ]
        targets.append(Target(game, frozenset(by_series), [*tasks, *ties]))
    return rankings(grid.series, targets, _later)


def rank_by_coverage(grid: Grid) -> list[Ranking]:
    """Ranks by the edges at the end. Each implementation of a game is a target of its own.

    It is left out if a trial stopped at a bug, since the quickest finder would then rank last.
    """
    targets = [
        Target(
            game,
            frozenset(series for cells in by_depth for series in cells),
            [{series: -final_edges(cell) for series, cell in cells.items()} for cells in by_depth],
        )
        for (game, _), by_depth in grid.implementations.items()
        if not any(cell.stopped.any() for cells in by_depth for cell in cells.values())
    ]
    return rankings(grid.series, targets, lambda edges: edges)

"""Averages the bugs found and the edges covered over time, with bootstrap bands."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from gamefuzz.analysis.cells import Cell, Series
from gamefuzz.analysis.coverage import edges_at, final_edges
from gamefuzz.analysis.survival import (
    ALPHA,
    BOOTSTRAP_RESAMPLES,
    Estimate,
    Floats,
    seeded,
)
from gamefuzz.storage.rows import Outcome

_POINTS = 120
_DECADES = 4

Place = Mapping[Series, Cell]
"""The cells of one game and depth."""


@dataclass(frozen=True, eq=False)
class Band:
    """A mean at each of some times, with its 95% interval. That is NaN without two trials."""

    mean: Floats
    low: Floats
    high: Floats

    @property
    def final(self) -> Estimate:
        return Estimate(float(self.mean[-1]), low=float(self.low[-1]), high=float(self.high[-1]))


def times_to(cap: float) -> Floats:
    """The times at which curves are drawn, evenly spaced on a log scale up to the cap."""
    return np.geomspace(min(0.001, cap / 10**_DECADES), cap, _POINTS)


def summed_means(strata: Sequence[Floats]) -> Band:
    """Adds up the means of matrices that have a row for each trial. Each is resampled by itself."""
    random = seeded(*strata)
    mean = np.sum([each.mean(axis=0) for each in strata], axis=0)
    if max(map(len, strata)) < 2:
        return Band(mean, mean * np.nan, mean * np.nan)
    resampled = np.zeros((BOOTSTRAP_RESAMPLES, len(mean)))
    for each in strata:
        size = len(each)
        weights = random.multinomial(size, [1 / size] * size, BOOTSTRAP_RESAMPLES) / size
        # With `@`, the threads of BLAS cost many times more than so small a product.
        resampled += np.einsum("rt,tp->rp", weights, each)
    return Band(mean, *np.quantile(resampled, [ALPHA / 2, 1 - ALPHA / 2], axis=0))


def bugs_at(cell: Cell, times: Floats) -> Floats:
    """The distinct bugs that each trial had seen by each time. A skipped trial has seen none."""
    counts = np.zeros((cell.trials + cell.outcomes[Outcome.SKIPPED], len(times)))
    for seconds, *_ in cell.bugs.values():
        counts[: cell.trials] += np.minimum(seconds, cell.cap)[:, None] <= times
    return counts


def _complete(
    series: Sequence[Series], places: Iterable[Mapping[Series, Floats]]
) -> list[Mapping[Series, Floats]]:
    return [place for place in places if all(len(place.get(it, ())) for it in series)]


def bug_bands(
    series: Sequence[Series], places: Iterable[Place], times: Floats
) -> dict[Series, Band]:
    """The bugs that one trial on each place has seen, summed over those that all series ran."""
    counts = _complete(series, ({s: bugs_at(c, times) for s, c in it.items()} for it in places))
    return {it: summed_means([place[it] for place in counts]) for it in series if counts}


def edge_bands(places: Sequence[Place], times: Floats) -> dict[Series, Band]:
    """The mean edges, over those depths of one implementation that all its series measured."""
    series = [*dict.fromkeys(s for it in places for s, c in it.items() if len(final_edges(c)))]
    edges = _complete(series, ({s: edges_at(c, times) for s, c in it.items()} for it in places))
    return {it: summed_means([place[it] / len(edges) for place in edges]) for it in series if edges}


def share_bands(
    series: Sequence[Series], implementations: Iterable[Sequence[Place]], times: Floats
) -> dict[Series, Band]:
    """The edges as a share of the best trial's, averaged so that each game weighs the same."""
    games = []
    for places in implementations:
        most = max(final_edges(c).max(initial=1) for place in places for c in place.values())
        shares = ({s: edges_at(c, times) / most for s, c in it.items()} for it in places)
        if complete := _complete(series, shares):
            games.append(complete)
    return {
        it: summed_means([place[it] / len(game) / len(games) for game in games for place in game])
        for it in series
        if games
    }

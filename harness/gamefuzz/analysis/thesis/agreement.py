"""Averages an experiment as the thesis averaged its own, and measures how well the two agree."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from gamefuzz.analysis.cells import Grid, Metric
from gamefuzz.analysis.thesis.published import (
    THESIS_CAP_SECONDS,
    THESIS_GAMES,
    published_points,
    thesis_series,
)
from gamefuzz.variants import THESIS_VARIANTS

AGREEMENT_FACTOR = 2


@dataclass(frozen=True)
class PlainMean:
    """The mean of one cell, in which a trial without a find counts what it had spent."""

    game: str
    variant: str
    depth: int
    metric: Metric
    value: float
    finds: int
    trials: int

    @property
    def capped(self) -> bool:
        """Whether some trial had no find, so that the true mean is higher."""
        return self.finds < self.trials


@dataclass(frozen=True)
class SharedPoint:
    """A point that both this experiment and the thesis's figures have."""

    ours: PlainMean
    theirs: float
    theirs_capped: bool

    @property
    def ratio(self) -> float:
        return self.ours.value / self.theirs

    @property
    def agrees(self) -> bool:
        return 1 / AGREEMENT_FACTOR <= self.ratio <= AGREEMENT_FACTOR


def plain_means(grid: Grid) -> list[PlainMean]:
    """The means of the thesis's variants on its games, at every depth that has a trial.

    A trial without a find takes the whole cap, even if another crash ended it early. No trial
    takes longer than the thesis's cap.
    """
    means = []
    for game in (name for name in THESIS_GAMES if name in grid.games):
        for metric in Metric:
            samples = grid.samples(game, metric)
            for name in (variant.name for variant in THESIS_VARIANTS):
                for depth, sample in samples.get(thesis_series(grid, name), {}).items():
                    values, found = sample.values, sample.found
                    if metric is Metric.SECONDS:
                        cap = min(grid.cap, THESIS_CAP_SECONDS)
                        found = found & (values <= cap)
                        values = np.where(found, values, cap)
                    mean, finds = float(values.mean()), int(found.sum())
                    means.append(PlainMean(game, name, depth, metric, mean, finds, len(sample)))
    return means


def shared_points(means: Iterable[PlainMean]) -> list[SharedPoint]:
    rows = published_points().itertuples(index=False)
    published = {
        (game, variant, depth, metric): (float(value), bool(capped))
        for game, variant, depth, metric, value, capped in rows
    }
    return [
        SharedPoint(mean, *theirs)
        for mean in means
        if (theirs := published.get((mean.game, mean.variant, mean.depth, mean.metric.value)))
    ]


def uncapped_execs(points: Iterable[SharedPoint]) -> list[SharedPoint]:
    """The points that a faithful reproduction must match on any machine.

    A time, or the exec count of a point that the thesis's cap cut short, also shows the speed of
    its machine.
    """
    return [it for it in points if it.ours.metric is Metric.EXECS and not it.theirs_capped]

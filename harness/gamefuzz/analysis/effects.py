"""Effect sizes between censored samples: how often one wins, and by what factor."""

import math
from collections.abc import Sequence

import numpy as np

from gamefuzz.analysis.survival import (
    Bound,
    Estimate,
    Floats,
    Sample,
    percentile_interval,
    point_median,
)

Pair = tuple[Sample, Sample]


def _surely_sooner(first: Sample, second: Sample) -> int:
    """The number of pairs in which the trial of `first` is known to have found the bug sooner."""
    finds = first.values[first.found]
    # A trial censored at the very value of a find would have needed more.
    before_finds = np.searchsorted(finds, second.values[second.found], side="left")
    before_censored = np.searchsorted(finds, second.values[~second.found], side="right")
    return int(before_finds.sum() + before_censored.sum())


def a12(first: Sample, second: Sample) -> float:
    """Vargha and Delaney's A12: the chance that a trial of `first` finds the bug sooner.

    Ties count a half, and so do the pairs that censoring leaves undecided.
    """
    lead = _surely_sooner(first, second) - _surely_sooner(second, first)
    return 0.5 + lead / (2 * len(first) * len(second))


def geometric_mean(values: Sequence[float]) -> float:
    return math.exp(sum(map(math.log, values)) / len(values)) if min(values) > 0 else 0.0


def bound_of_ratio(*, numerator_censored: bool, denominator_censored: bool) -> Bound | None:
    """Says which kind of bound a ratio is. With both sides censored it is none, so None."""
    if numerator_censored:
        return None if denominator_censored else Bound.AT_LEAST
    return Bound.AT_MOST if denominator_censored else Bound.EXACT


def _informative(pair: Pair) -> bool:
    medians = [point_median(sample) for sample in pair]
    return any(m.bound is Bound.EXACT for m in medians) and all(m.value > 0 for m in medians)


def _resampled_log_medians(samples: Sequence[Sample]) -> tuple[Floats, Floats]:
    """The least and the most that the mean log median could be, in each resample."""
    most = np.array([sample.resampled_medians for sample in samples])
    least = np.minimum(most, [[sample.values[-1]] for sample in samples])
    tiny = 1e-30  # A clock may read zero.
    return np.log(least + tiny).mean(axis=0), np.log(most + tiny).mean(axis=0)


def median_ratio(pairs: Sequence[Pair]) -> tuple[Estimate | None, int]:
    """The second median over the first, as a geometric mean, and the number of pairs behind it.

    Pairs in which neither median is reached say nothing and are left out. If medians are missing
    on one side the ratio is a bound, and if on both sides there is none.
    """
    used = [pair for pair in pairs if _informative(pair)]
    firsts, seconds = [pair[0] for pair in used], [pair[1] for pair in used]
    below, above = list(map(point_median, firsts)), list(map(point_median, seconds))
    bound = bound_of_ratio(
        numerator_censored=any(m.bound is not Bound.EXACT for m in above),
        denominator_censored=any(m.bound is not Bound.EXACT for m in below),
    )
    if not used or bound is None:
        return None, 0
    value = geometric_mean([a.value / b.value for a, b in zip(above, below, strict=True)])
    if min(map(len, firsts + seconds)) < 2:
        return Estimate(value, bound), len(used)
    least_below, most_below = _resampled_log_medians(firsts)
    least_above, most_above = _resampled_log_medians(seconds)
    low, _ = percentile_interval(np.exp(least_above - most_below))
    _, high = percentile_interval(np.exp(most_above - least_below))
    return Estimate(value, bound, low, high), len(used)

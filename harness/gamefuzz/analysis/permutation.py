"""Stratified permutation tests, the log-rank test among them, and Holm's correction."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

import numpy as np
from scipy import fft

from gamefuzz.analysis.survival import ALPHA, Floats, Sample, seeded

EXACT_LIMIT = 200_000
"""Up to this many relabellings are all enumerated. Ten trials against ten have 184,756."""
_MIN_RESAMPLES = 9_999
_PILOT_RESAMPLES = 250
_PILOT_HITS = 25
_STEPS_PER_UNIT = 32
"""How finely scores are rounded. Those of finds and of log-ranks both differ by about one."""
_RESAMPLE_COST = 8
"""About how many entries of a table of sums can be updated in the time of one random label."""
_TOLERANCE = 1e-9  # Equal sums of scores differ by rounding when added in another order.


@dataclass(frozen=True, eq=False)
class Stratum:
    """Scores that sum to zero. The first `size` of them belong to the first group."""

    scores: Floats
    size: int


class Method(StrEnum):
    """How a p-value was worked out."""

    EXACT = "exact"
    ROUNDED = "rounded"
    """From every relabelling too, but of rounded scores."""
    SAMPLED = "sampled"


@dataclass(frozen=True)
class Permutation:
    """The result of a permutation test."""

    statistic: float
    """The first group's summed scores: in a log-rank test, its finds less those expected."""
    p: float
    smallest_p: float
    """The least p that any relabelling of these observations could give."""
    method: Method

    @property
    def exact(self) -> bool:
        return self.method is Method.EXACT


def logrank_stratum(first: Sample, second: Sample) -> Stratum:
    """Log-rank scores: one for a find, less the pooled Nelson-Aalen hazard at that value."""
    values = np.concatenate([first.values, second.values])
    found = np.concatenate([first.found, second.found])
    _, position, leaving = np.unique(values, return_inverse=True, return_counts=True)
    at_risk = np.cumsum(leaving[::-1])[::-1]
    hazard = np.cumsum(np.bincount(position, weights=found) / at_risk)
    return Stratum(found - hazard[position], len(first))


def finds_stratum(first: Sample, second: Sample) -> Stratum:
    """Scores for whether the bug was found at all. One stratum gives an exact 2 x 2 test."""
    found = np.concatenate([first.found, second.found]).astype(float)
    return Stratum(found - found.mean(), len(first))


def _every_sum(stratum: Stratum) -> Floats:
    """The first group's sum under each relabelling."""
    total, size = len(stratum.scores), stratum.size
    sums = [np.zeros(1), *(np.empty(0) for _ in range(size))]
    for seen, score in enumerate(stratum.scores, start=1):
        fewest = max(1, size - (total - seen))  # Smaller subsets can no longer be completed.
        for taken in range(min(seen, size), fewest - 1, -1):
            sums[taken] = np.concatenate([sums[taken], sums[taken - 1] + score])
    return sums[size]


def _random_sums(strata: Sequence[Stratum], count: int, random: np.random.Generator) -> Floats:
    """Selection sampling of all the resamples at once: several times quicker than shuffling."""
    sums = np.zeros(count)
    for stratum in strata:
        wanted = np.full(count, stratum.size, dtype=np.float32)
        for left, score in zip(range(len(stratum.scores), 0, -1), stratum.scores, strict=True):
            taken = random.random(count, dtype=np.float32) * left < wanted
            wanted -= taken
            sums += taken * score
    return sums


def _rounded(stratum: Stratum) -> Stratum:
    """The scores as whole steps above the least of them."""
    steps = np.rint((stratum.scores - stratum.scores.min()) * _STEPS_PER_UNIT)
    return Stratum(steps, stratum.size)


@lru_cache(maxsize=1024)
def _sum_chances(steps: tuple[int, ...], size: int) -> Floats:
    """The chance of each sum, from the least up, when `size` of these sorted steps are drawn."""
    ways = np.zeros((size + 1, sum(steps[-size:]) + 1))
    ways[0, 0] = 1
    for step in steps:
        ways[1:, step:] += ways[:-1, : ways.shape[1] - step]
    return np.asarray(ways[size, sum(steps[:size]) :] / ways[size].sum())


def _convolved_p(rounded: Sequence[Stratum]) -> float:
    """The exact p of rounded scores. The strata are independent, so their sums convolve."""
    ordered = [(tuple(sorted(map(int, each.scores))), each.size) for each in rounded]
    chances = [_sum_chances(steps, size) for steps, size in ordered]
    length = sum(map(len, chances))
    padded = fft.next_fast_len(length, real=True)
    spectrum = np.prod([np.fft.rfft(each, padded) for each in chances], axis=0)
    sums = sum(sum(steps[:size]) for steps, size in ordered) + np.arange(length)
    expected = sum(float(each.scores.mean()) * each.size for each in rounded)
    observed = sum(float(each.scores[: each.size].sum()) for each in rounded)
    extreme = np.abs(sums - expected) > abs(observed - expected) - _TOLERANCE
    return min(1.0, float(np.fft.irfft(spectrum, padded)[:length][extreme].sum()))


def _is_quicker_to_convolve(rounded: Sequence[Stratum], resamples: int) -> bool:
    """Convolving costs the same in a family of any size, but grows with the trials of a cell."""
    entries = max(each.size**2 * float(each.scores.max()) for each in rounded)
    return entries < _RESAMPLE_COST * resamples


def _largest_sum(strata: Sequence[Stratum], sign: int) -> tuple[float, float]:
    """The largest value of `sign` times the statistic, and the chance of it."""
    largest, chance = 0.0, 1.0
    for stratum in strata:
        ordered = np.sort(sign * stratum.scores)[::-1]
        tied = np.abs(ordered - ordered[stratum.size - 1]) < _TOLERANCE
        ways = math.comb(int(tied.sum()), int(tied[: stratum.size].sum()))
        largest += float(ordered[: stratum.size].sum())
        chance *= ways / math.comb(len(ordered), stratum.size)
    return largest, chance


def _smallest_p(strata: Sequence[Stratum]) -> float:
    ends = [_largest_sum(strata, sign) for sign in (1, -1)]
    furthest = max(value for value, _ in ends)
    return min(1.0, sum(chance for value, chance in ends if value > furthest - _TOLERANCE))


def permutation_test(
    strata: Sequence[Stratum], *, family: int = 1, quick: bool = False
) -> Permutation:
    """Tests whether the first group's scores are unusually high or low.

    Labels move only within a stratum. Past EXACT_LIMIT relabellings, p is that of rounded scores
    or, where that would be slower, comes from random relabellings. Either way it has a floor, low
    enough to leave significance within reach in a family of `family` tests. `quick` settles for a
    rough sampled p once it is clearly large (Besag and Clifford, 1991).
    """
    strata = [stratum for stratum in strata if np.ptp(stratum.scores) > _TOLERANCE]
    statistic = sum(float(stratum.scores[: stratum.size].sum()) for stratum in strata)
    smallest = _smallest_p(strata)

    def as_extreme(sums: Floats) -> Floats:
        return (np.abs(sums) > abs(statistic) - _TOLERANCE).astype(float)

    if math.prod(math.comb(len(each.scores), each.size) for each in strata) <= EXACT_LIMIT:
        sums = np.zeros(1)
        for stratum in strata:
            sums = np.add.outer(sums, _every_sum(stratum)).ravel()
        return Permutation(statistic, float(as_extreme(sums).mean()), smallest, Method.EXACT)

    resamples = max(_MIN_RESAMPLES, 100 * family - 1)
    rounded = list(map(_rounded, strata))
    if _is_quicker_to_convolve(rounded, resamples):
        p = max(_convolved_p(rounded), 1 / (resamples + 1), smallest)
        return Permutation(statistic, p, smallest, Method.ROUNDED)

    random = seeded(*(stratum.scores for stratum in strata))
    hits = np.cumsum(as_extreme(_random_sums(strata, _PILOT_RESAMPLES, random)))
    if quick and hits[-1] >= _PILOT_HITS:
        p = _PILOT_HITS / (int(np.searchsorted(hits, _PILOT_HITS)) + 1)
    else:
        more = as_extreme(_random_sums(strata, resamples - _PILOT_RESAMPLES, random)).sum()
        # The observed labelling counts as one, so that p is never zero.
        p = float(hits[-1] + more + 1) / (resamples + 1)
    return Permutation(statistic, max(p, smallest), smallest, Method.SAMPLED)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down adjustment, in the order given."""
    order = np.argsort(p_values, kind="stable")
    scaled = np.asarray(p_values, dtype=float)[order] * np.arange(len(order), 0, -1)
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum(1.0, np.maximum.accumulate(scaled))
    return [float(p) for p in adjusted]


def out_of_reach(family: Sequence[Permutation]) -> list[bool]:
    """For each test, whether even its most extreme result would fail Holm's correction."""
    ordered = np.sort([test.p for test in family])
    best = np.array([min(test.smallest_p, test.p) for test in family])
    # At its best a test comes after those with a smaller p, and fails if it or one of them does.
    before = np.searchsorted(ordered, best)
    adjusted = np.append(0, np.maximum.accumulate(ordered * np.arange(len(family), 0, -1)))
    return [bool(p > ALPHA) for p in np.maximum(adjusted[before], best * (len(family) - before))]

"""Kaplan-Meier estimates from right-censored samples, with seeded bootstrap intervals."""

import math
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

ALPHA = 0.05
"""The level of every test, and one minus the coverage of every interval."""
BOOTSTRAP_RESAMPLES = 2000
RESOLUTION_SECONDS = 0.01
"""About what it takes to start a target. Among quicker finds, a ratio of times shows only noise."""
_HALF = 0.5 + 1e-9  # A product of fractions that equals one half may round to just above it.


class Bound(StrEnum):
    """What censoring leaves known about an estimate."""

    EXACT = "exact"
    AT_LEAST = "at_least"
    AT_MOST = "at_most"


@dataclass(frozen=True)
class Estimate:
    value: float
    bound: Bound = Bound.EXACT
    low: float = math.nan
    """The interval's lower end; NaN where the sample supports no interval."""
    high: float = math.nan
    """Its upper end; infinite where censoring hides it."""


@dataclass(frozen=True, eq=False)
class Sample:
    """Observations in rising order, finds before the censored values that tie with them."""

    values: Floats
    found: NDArray[np.bool_]

    @classmethod
    def of(cls, values: ArrayLike, found: ArrayLike) -> Self:
        """Sorts the observations, and leaves out those that were not measured."""
        numbers, events = np.asarray(values, dtype=float), np.asarray(found, dtype=bool)
        measured = ~np.isnan(numbers)
        numbers, events = numbers[measured], events[measured]
        order = np.lexsort((~events, numbers))
        return cls(numbers[order], events[order])

    def __len__(self) -> int:
        return len(self.values)

    def censored_at(self, limit: float) -> "Sample":
        """Returns what would have been seen had every trial stopped at `limit`."""
        return Sample.of(np.minimum(self.values, limit), self.found & (self.values <= limit))

    def at_least(self, floor: float) -> "Sample":
        """Returns what a clock that reads no less than `floor` would have shown."""
        return Sample.of(np.maximum(self.values, floor), self.found)

    @property
    def known_until(self) -> float:
        """The value at which the survival curve ends. It is infinite if the curve falls to zero."""
        return math.inf if self.found[-1] else float(self.values[-1])

    @cached_property
    def survival(self) -> Floats:
        """The estimated chance of no find yet, just after each observation."""
        return _survival(self.found, np.ones(len(self)))

    @cached_property
    def resampled_medians(self) -> Floats:
        """The median of each bootstrap resample; infinite where it is not reached."""
        return _medians(self.values, _resampled_survival(self))


def seeded(*arrays: NDArray[np.generic]) -> np.random.Generator:
    """A generator seeded by the data, so that a result depends on nothing computed before it."""
    return np.random.default_rng([zlib.crc32(array.tobytes()) for array in arrays])


def _survival(found: NDArray[np.bool_], weights: Floats) -> Floats:
    # Taking tied finds one at a time gives the same product as taking them together.
    at_risk = np.cumsum(weights[..., ::-1], axis=-1)[..., ::-1]
    return np.cumprod(1 - weights * found / np.maximum(at_risk, 1), axis=-1, dtype=np.float64)


@lru_cache(maxsize=1)  # A cell's mean and median are asked for in turn.
def _resampled_survival(sample: Sample) -> Floats:
    size = len(sample)
    drawn = seeded(sample.values, sample.found).integers(size, size=(BOOTSTRAP_RESAMPLES, size))
    drawn += size * np.arange(BOOTSTRAP_RESAMPLES)[:, None]
    counts = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape)
    return _survival(sample.found, counts.astype(float))


def _medians(values: Floats, survival: Floats) -> Floats:
    return np.append(values, np.inf)[(survival > _HALF).sum(axis=-1)]  # type: ignore[no-any-return]


def _areas(values: Floats, survival: Floats, horizon: float) -> Floats:
    edges = np.append(np.minimum(values, horizon), horizon)
    return np.asarray(edges[0] + (survival * np.diff(edges)).sum(axis=-1))


def percentile_interval(resampled: Floats) -> tuple[float, float]:
    """The central 95%, without interpolating, so that infinite values keep their meaning."""
    ordered = np.sort(resampled)
    tail = int(len(ordered) * ALPHA / 2)
    return float(ordered[tail]), float(ordered[-1 - tail])


def _supports_interval(sample: Sample) -> bool:
    # Resampling one trial, or trials without a find, would claim an interval of no width.
    return len(sample) > 1 and bool(sample.found.any())


def point_median(sample: Sample) -> Estimate:
    """The first value at which survival is at most a half, or else a lower bound on it."""
    value = float(_medians(sample.values, sample.survival))
    if math.isinf(value):
        return Estimate(float(sample.values[-1]), Bound.AT_LEAST)
    return Estimate(value)


def median(sample: Sample) -> Estimate:
    """The Kaplan-Meier median with its interval."""
    point = point_median(sample)
    if not _supports_interval(sample):
        return point
    low, high = percentile_interval(sample.resampled_medians)
    return Estimate(point.value, point.bound, min(low, float(sample.values[-1])), high)


def point_restricted_mean(sample: Sample, horizon: float) -> Estimate:
    """The area under the survival curve up to `horizon`.

    A curve that ends before the horizon gives a lower bound.
    """
    known = min(horizon, sample.known_until)
    value = float(_areas(sample.values, sample.survival, known))
    return Estimate(value, Bound.AT_LEAST if known < horizon else Bound.EXACT)


def restricted_mean(sample: Sample, horizon: float) -> Estimate:
    """The restricted mean with its interval."""
    point = point_restricted_mean(sample, horizon)
    if point.bound is not Bound.EXACT or not _supports_interval(sample.censored_at(horizon)):
        return point
    areas = _areas(sample.values, _resampled_survival(sample), horizon)
    return Estimate(point.value, point.bound, *percentile_interval(areas))


def shared_horizon(samples: Iterable[Sample]) -> float:
    """The furthest value up to which every sample's survival curve is defined."""
    listed = list(samples)
    furthest = max(float(sample.values[-1]) for sample in listed)
    return min(furthest, *(sample.known_until for sample in listed))

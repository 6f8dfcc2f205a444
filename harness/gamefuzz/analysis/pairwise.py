"""Tests every pair of series on one game, and ranks the series by those tests."""

import itertools
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from gamefuzz.analysis.cells import Series
from gamefuzz.analysis.effects import Pair, a12, median_ratio
from gamefuzz.analysis.permutation import (
    Permutation,
    holm,
    logrank_stratum,
    out_of_reach,
    permutation_test,
)
from gamefuzz.analysis.survival import ALPHA, Estimate, Sample


class Evidence(StrEnum):
    SIGNIFICANT = "significant"
    NOT_SIGNIFICANT = "not significant"
    TOO_SMALL = "too small to reach significance"
    NO_FINDS = "no finds"


@dataclass(frozen=True)
class PairTest:
    """A log-rank test of two series over the depths that both ran. It favours `ahead`."""

    ahead: Series
    behind: Series
    depths: tuple[int, ...]
    test: Permutation
    adjusted_p: float
    evidence: Evidence
    a12: float
    """The chance that a trial of `ahead` finds the bug sooner, averaged over depths."""
    ratio: Estimate | None
    """The median of `behind` over that of `ahead`: a geometric mean over `ratio_depths` depths."""
    ratio_depths: int

    @property
    def significant(self) -> bool:
        return self.evidence is Evidence.SIGNIFICANT


def _evidence(pairs: Sequence[Pair], adjusted_p: float, hopeless: bool) -> Evidence:
    if not any(sample.found.any() for pair in pairs for sample in pair):
        return Evidence.NO_FINDS
    if adjusted_p <= ALPHA:
        return Evidence.SIGNIFICANT
    return Evidence.TOO_SMALL if hopeless else Evidence.NOT_SIGNIFICANT


def pair_tests(samples: Mapping[Series, Mapping[int, Sample]]) -> list[PairTest]:
    """Runs a log-rank test, stratified by depth, on every pair of series that shares a depth."""
    shared = {
        (first, second): {
            d: (s, samples[second][d]) for d, s in samples[first].items() if d in both
        }
        for first, second in itertools.combinations(samples, 2)
        if (both := samples[first].keys() & samples[second].keys())
    }
    tests = [
        permutation_test([logrank_stratum(*pair) for pair in pairs.values()], family=len(shared))
        for pairs in shared.values()
    ]
    family = zip(
        shared.items(), tests, holm([t.p for t in tests]), out_of_reach(tests), strict=True
    )
    results = []
    for ((ahead, behind), by_depth), test, adjusted, hopeless in family:
        pairs = list(by_depth.values())
        if test.statistic < 0:
            ahead, behind, pairs = behind, ahead, [(second, first) for first, second in pairs]
        ratio, ratio_depths = median_ratio(pairs)
        results.append(
            PairTest(
                ahead=ahead,
                behind=behind,
                depths=tuple(by_depth),
                test=test,
                adjusted_p=adjusted,
                evidence=_evidence(pairs, adjusted, hopeless),
                a12=statistics.fmean(a12(*pair) for pair in pairs),
                ratio=ratio,
                ratio_depths=ratio_depths,
            )
        )
    return results


def ranking(series: Sequence[Series], family: Sequence[PairTest]) -> list[Series]:
    """Sorts the series best first, by the number of pairs led and then by summed A12."""
    leads = dict.fromkeys(series, 0)
    margin = dict.fromkeys(series, 0.0)
    for pair in family:
        leads[pair.ahead] += pair.test.statistic != 0
        margin[pair.ahead] += pair.a12 - 0.5
        margin[pair.behind] -= pair.a12 - 0.5
    return sorted(series, key=lambda each: (-leads[each], -margin[each]))


def find_pair(family: Sequence[PairTest], one: Series, other: Series) -> PairTest | None:
    return next((pair for pair in family if {pair.ahead, pair.behind} == {one, other}), None)

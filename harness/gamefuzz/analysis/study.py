"""All the statistics of one results folder, each computed once and only when asked for."""

from collections.abc import Sequence
from functools import cached_property

from gamefuzz.analysis.cells import CellKey, Metric, grid_of
from gamefuzz.analysis.estimates import CellEstimate, cell_estimates
from gamefuzz.analysis.pairwise import PairTest, pair_tests
from gamefuzz.storage.reader import Results


class Study:
    def __init__(self, results: Results) -> None:
        self.results = results
        self.grid = grid_of(results)
        self._families: dict[tuple[str, Metric, frozenset[int]], list[PairTest]] = {}

    @cached_property
    def estimates(self) -> dict[Metric, dict[CellKey, CellEstimate]]:
        return {metric: cell_estimates(self.grid, metric) for metric in Metric}

    def family(self, game: str, metric: Metric, depths: range | None = None) -> Sequence[PairTest]:
        """The pairwise tests of one game and metric, over all its depths or some."""
        samples = {
            series: {d: sample for d, sample in by_depth.items() if depths is None or d in depths}
            for series, by_depth in self.grid.samples(game, metric).items()
        }
        key = (game, metric, frozenset(depth for each in samples.values() for depth in each))
        if key not in self._families:
            self._families[key] = pair_tests(samples)
        return self._families[key]

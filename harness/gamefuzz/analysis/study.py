"""All the statistics of one results folder, each computed once and only when asked for."""

from collections.abc import Sequence
from functools import cached_property

import pandas as pd

from gamefuzz.analysis.bugs import Bug, distinct_bugs, first_bugs
from gamefuzz.analysis.cells import CellKey, Metric, Series
from gamefuzz.analysis.estimates import CellEstimate, cell_estimates
from gamefuzz.analysis.pairwise import PairTest, pair_tests
from gamefuzz.analysis.progress import Band, edge_bands, times_to
from gamefuzz.analysis.ranking import Ranking, rank_by_bugs, rank_by_coverage
from gamefuzz.analysis.selection import Selection
from gamefuzz.analysis.survival import Sample
from gamefuzz.model.games import Framework
from gamefuzz.model.goals import Until
from gamefuzz.storage.reader import Results


class Study:
    def __init__(self, results: Results) -> None:
        self.results = Selection.of(results)
        self.grid = self.results.grid()
        self._families: dict[tuple[str, Metric, frozenset[int]], list[PairTest]] = {}

    @cached_property
    def named_trials(self) -> pd.DataFrame:
        """The table of trials, with display names in place of labels."""
        trials = self.results.trials
        return trials.assign(variant=trials["variant"].map(self.grid.display_name))

    @cached_property
    def estimates(self) -> dict[Metric, dict[CellKey, CellEstimate]]:
        return {metric: cell_estimates(self.grid, metric) for metric in Metric}

    @cached_property
    def has_finds(self) -> bool:
        return any(cell.finds for cell in self.grid.cells.values())

    @cached_property
    def bugs(self) -> list[Bug]:
        return distinct_bugs(self.grid)

    @cached_property
    def ranked_bugs(self) -> list[Bug]:
        """What a ranking times. Trials that stop at their first bug say little about the others."""
        goes_on = self.grid.manifest.config.until is Until.CAP
        return self.bugs if goes_on else first_bugs(self.grid)

    @cached_property
    def bug_rankings(self) -> list[Ranking]:
        """There are none if no trial found a bug."""
        return rank_by_bugs(self.grid, self.ranked_bugs) if self.has_finds else []

    @cached_property
    def hard_bug_rankings(self) -> list[Ranking]:
        """The rankings without the bugs that are found at once. There are none if no bug is."""
        any_left_out = any(bug.is_found_at_once for bug in self.ranked_bugs)
        return rank_by_bugs(self.grid, self.ranked_bugs, at_once=False) if any_left_out else []

    @cached_property
    def coverage(self) -> dict[tuple[str, Framework | None], dict[Series, Band]]:
        """The edges over time, by game and framework, wherever they were measured."""
        times = times_to(self.grid.cap)
        curves = {key: edge_bands(it, times) for key, it in self.grid.implementations.items()}
        return {key: bands for key, bands in curves.items() if bands}

    @cached_property
    def coverage_rankings(self) -> list[Ranking]:
        return rank_by_coverage(self.grid) if self.grid.manifest.config.coverage else []

    def tested_samples(self, game: str, metric: Metric) -> dict[Series, dict[int, Sample]]:
        """A game's samples as the pairwise tests see them: no time is below the resolution."""
        samples = self.grid.samples(game, metric)
        if metric is Metric.EXECS or self.grid.is_depth_study:
            return samples
        cells = self.grid.games[game]
        return {
            series: {d: it.at_least(cells[series][d].resolution) for d, it in by_depth.items()}
            for series, by_depth in samples.items()
        }

    def family(self, game: str, metric: Metric, depths: range | None = None) -> Sequence[PairTest]:
        """The pairwise tests of one game and metric, over all its depths or some."""
        samples = {
            series: {d: sample for d, sample in by_depth.items() if depths is None or d in depths}
            for series, by_depth in self.tested_samples(game, metric).items()
        }
        key = (game, metric, frozenset(depth for each in samples.values() for depth in each))
        if key not in self._families:
            self._families[key] = pair_tests(samples)
        return self._families[key]

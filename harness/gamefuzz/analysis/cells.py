"""Regroups a results folder for analysis, into one cell for each game, series and depth."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamefuzz.analysis.survival import Floats, Sample
from gamefuzz.storage.manifest import Manifest, StoredConfig
from gamefuzz.storage.reader import Results
from gamefuzz.storage.rows import Outcome

MEASURES = (
    "seconds",
    "execs",
    "moves",
    "unavailable_picks",
    "illegal_picks",
    "wall_seconds",
    "cpu_seconds",
)


class Metric(StrEnum):
    """What a trial spent until it found the bug."""

    SECONDS = "seconds"
    EXECS = "execs"


class Series(NamedTuple):
    """One line of a figure: a variant entry's label under one engine."""

    label: str
    engine: str


class CellKey(NamedTuple):
    game: str
    series: Series
    depth: int


@dataclass(frozen=True, eq=False)
class Cell:
    """The trials of one game, series and depth."""

    planned: int
    outcomes: Counter[Outcome]
    measures: dict[str, Floats]
    """The values of the trials that count in the statistics, by column. NaN was not measured."""
    found: NDArray[np.bool_]
    crashed: NDArray[np.bool_]
    """Which of those trials ended in another crash."""
    cap: float
    most_execs: float = math.nan
    """The most that any trial took on this game and depth, in this cell or a rival's."""
    program: tuple[object, ...] | None = None
    """What its trials ran: the binary's hash, the engine's flags and the limits, if known."""

    @cached_property
    def samples(self) -> dict[Metric, Sample]:
        """The censored sample of each metric that at least one trial measured."""
        # How long after the cap a target noticed it is jitter, and must not order the timeouts.
        seconds = np.where(self.found, np.minimum(self.measures["seconds"], self.cap), self.cap)
        samples = {Metric.SECONDS: Sample.of(seconds, self.found), Metric.EXECS: self.execs()}
        return {metric: sample for metric, sample in samples.items() if len(sample)}

    def execs(self, *rivals: "Cell") -> Sample:
        """A crash ends the search for good, so its trial outlasts all that it is compared with.

        Censoring it where it happened would assume that it could have gone on like the others.
        """
        counts = [[cell.most_execs, *cell.measures["execs"]] for cell in (self, *rivals)]
        most = np.fmax.reduce(np.concatenate(counts))
        return Sample.of(np.where(self.crashed, most, self.measures["execs"]), self.found)

    @property
    def trials(self) -> int:
        """The number of trials that count in the statistics: all but errors and skipped ones."""
        return sum(count for outcome, count in self.outcomes.items() if outcome.is_measured)

    @property
    def finds(self) -> int:
        return self.outcomes[Outcome.FOUND]

    def finds_within(self, seconds: float) -> int:
        sample = self.samples.get(Metric.SECONDS)
        return int(sample.censored_at(seconds).found.sum()) if sample else 0

    @property
    def pending(self) -> int:
        return max(0, self.planned - self.outcomes.total())


@dataclass(frozen=True, eq=False)
class Grid:
    """Every cell that was planned or has rows, in the config's order."""

    manifest: Manifest
    cells: dict[CellKey, Cell]
    cpus: frozenset[str]
    """The processor models that ran the trials, which on a cluster are not in the manifest."""

    @property
    def cap(self) -> float:
        return self.manifest.config.cap_seconds

    @property
    def unfinished(self) -> int:
        """The trials that failed or have not run yet."""
        return sum(cell.pending + cell.outcomes[Outcome.ERROR] for cell in self.cells.values())

    @cached_property
    def games(self) -> dict[str, dict[Series, dict[int, Cell]]]:
        nested: dict[str, dict[Series, dict[int, Cell]]] = {}
        for (game, series, depth), cell in self.cells.items():
            nested.setdefault(game, {}).setdefault(series, {})[depth] = cell
        return nested

    @cached_property
    def series(self) -> tuple[Series, ...]:
        present = {key.series for key in self.cells}
        return tuple(sorted(present, key=lambda s: _series_order(self.manifest.config, s)))

    @cached_property
    def _has_several_engines(self) -> bool:
        return len({series.engine for series in self.series}) > 1

    def name(self, series: Series) -> str:
        """Returns a series' label, with its engine if the experiment has several."""
        return f"{series.label} ({series.engine})" if self._has_several_engines else series.label

    def samples(self, game: str, metric: Metric) -> dict[Series, dict[int, Sample]]:
        """Returns a game's samples by series and depth, leaving out those with no measurement."""
        listed = {
            series: {d: cell.samples[metric] for d, cell in cells.items() if metric in cell.samples}
            for series, cells in self.games.get(game, {}).items()
        }
        return {series: samples for series, samples in listed.items() if samples}


def _position(name: str, names: list[str]) -> tuple[int, str]:
    return (names.index(name) if name in names else len(names), name)


def _series_order(config: StoredConfig, series: Series) -> tuple[tuple[int, str], ...]:
    return (
        _position(series.label, list(config.variants)),
        _position(series.engine, list(config.engines)),
    )


def cell_of(planned: int, outcomes: list[Outcome], numbers: Floats, cap: float) -> Cell:
    """`numbers` has a row for each outcome and a column for each of MEASURES."""
    counted = [outcome for outcome in outcomes if outcome.is_measured]
    rows = numbers[np.array([outcome.is_measured for outcome in outcomes], dtype=bool)]
    measures = dict(zip(MEASURES, rows.T, strict=True))
    found, crashed = (
        np.array([outcome is kind for outcome in counted], dtype=bool)
        for kind in (Outcome.FOUND, Outcome.OTHER_CRASH)
    )
    return Cell(planned, Counter(outcomes), measures, found, crashed, cap)


def grid_of(results: Results) -> Grid:
    config, trials = results.manifest.config, results.trials
    numbers = trials[list(MEASURES)].to_numpy(dtype=float, na_value=np.nan)
    outcomes = [Outcome(text) for text in trials["outcome"]]
    planned = {
        CellKey(game, Series(label, engine), depth): count
        for (game, label, engine, depth), count in config.planned.items()
    }
    rows: dict[CellKey, list[int]] = {key: [] for key in planned}
    identities = trials[["game", "variant", "engine", "depth"]].itertuples(index=False, name=None)
    for row, (game, label, engine, depth) in enumerate(identities):
        rows.setdefault(CellKey(game, Series(label, engine), int(depth)), []).append(row)

    def order(key: CellKey) -> tuple[object, ...]:
        return _position(key.game, list(config.games)), _series_order(config, key.series), key.depth

    cells = {
        key: cell_of(
            planned.get(key, 0),
            [outcomes[row] for row in rows[key]],
            numbers[rows[key]],
            config.cap_seconds,
        )
        for key in sorted(rows, key=order)
    }
    most_execs: dict[tuple[str, int], float] = {}
    for (game, _, depth), cell in cells.items():
        earlier = most_execs.get((game, depth), math.nan)
        most_execs[game, depth] = float(np.fmax.reduce([earlier, *cell.measures["execs"]]))
    programs = {
        target.key: (
            target.sha256,
            target.engine_flags,
            config.hang_limit_seconds,
            config.memory_limit_mb,
        )
        for target in results.manifest.targets
    }
    cells = {
        key: replace(
            cell,
            most_execs=most_execs[key.game, key.depth],
            program=programs.get((key.game, *key.series)),
        )
        for key, cell in cells.items()
    }
    return Grid(results.manifest, cells, frozenset(trials["cpu"].dropna()))

"""Regroups a results folder for analysis, into one cell for each game, series and depth."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamefuzz.analysis.events import Events
from gamefuzz.analysis.survival import RESOLUTION_SECONDS, Floats, Sample
from gamefuzz.model.games import Framework
from gamefuzz.model.goals import Until
from gamefuzz.storage.manifest import Manifest, StoredConfig, StoredSource
from gamefuzz.storage.reader import Results
from gamefuzz.storage.rows import Outcome, TrialKey

MEASURES = (
    "seconds",
    "execs",
    "moves",
    "unavailable_picks",
    "illegal_picks",
    "wall_seconds",
    "cpu_seconds",
    "observed_seconds",
    "observed_execs",
)
"""The last two are those of the whole trial, which may have gone on past its first bug."""

Flags = NDArray[np.bool_]
Planned = Mapping[tuple[str, str, str, int], int]
"""The number of trials to run, by game, label, engine and depth."""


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
    found: Flags
    crashed: Flags
    """Which of those trials ended in another crash."""
    stopped: Flags
    """Which of them ended because they had found a bug."""
    cap: float
    most_execs: float = math.nan
    """The most that any trial took on this game and depth, in this cell or a rival's."""
    program: tuple[object, ...] | None = None
    """What its trials ran: the binary's hash, the flags, the settings and the limits, if known."""
    source: StoredSource | None = None
    has_depth: bool = True
    """Whether its game's bug has a depth. A game without one is stored at depth 1."""
    resolution: float = 0.0
    """Tests take a quicker find to have needed this many seconds. A study of depth has none."""
    bugs: Mapping[str, Floats] = field(default_factory=dict)
    curves: tuple[Floats, ...] = ()
    """Both are laid out as `Events` gives them, for the trials that count."""

    @cached_property
    def samples(self) -> dict[Metric, Sample]:
        """The censored sample of each metric that at least one trial measured."""
        ended = self.found | self.stopped
        # How long after the cap a target noticed it is jitter, and must not order the timeouts.
        seconds = np.where(ended, np.minimum(self.measures["seconds"], self.cap), self.cap)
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
    def attempts(self) -> int:
        """Its trials, with those that were skipped because others had found nothing."""
        return self.trials + self.outcomes[Outcome.SKIPPED]

    @property
    def cut_short(self) -> Flags:
        """Which trials a crash ended before the cap, whether or not they had found a bug."""
        early = self.measures["observed_seconds"] < self.cap
        return self.crashed | (self.found & early & ~self.stopped)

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
    names: Mapping[str, str] = field(default_factory=dict)
    """The display name of each label that has one."""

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
    def places(self) -> dict[tuple[str, int], dict[Series, Cell]]:
        """The cells of each game and depth."""
        nested: dict[tuple[str, int], dict[Series, Cell]] = {}
        for (game, series, depth), cell in self.cells.items():
            nested.setdefault((game, depth), {})[series] = cell
        return nested

    @cached_property
    def implementations(self) -> dict[tuple[str, Framework | None], list[dict[Series, Cell]]]:
        """The cells of each depth, by game and framework. Edges compare only within one."""
        nested: dict[tuple[str, Framework | None], list[dict[Series, Cell]]] = {}
        for (game, _), cells in self.places.items():
            for framework in dict.fromkeys(map(self.framework, cells)):
                own = {it: cell for it, cell in cells.items() if self.framework(it) == framework}
                nested.setdefault((game, framework), []).append(own)
        return nested

    def framework(self, series: Series) -> Framework | None:
        entry = self.manifest.config.variants.get(series.label)
        return entry.framework if entry else None

    @cached_property
    def is_depth_study(self) -> bool:
        """Whether it only times one planted bug in each game, as the thesis did."""
        return _is_depth_study(self.manifest.config)

    def has_depth(self, game: str) -> bool:
        return any(cell.has_depth for cells in self.games[game].values() for cell in cells.values())

    @cached_property
    def has_depths(self) -> bool:
        return any(map(self.has_depth, self.games))

    def tried(self, game: str) -> list[Series]:
        """The series that have a trial on a game."""
        return [s for s, cells in self.games[game].items() if any(c.trials for c in cells.values())]

    def has_real_bug(self, game: str) -> bool:
        stored = self.manifest.config.games.get(game)
        return stored is not None and any(source.bug for source in stored.sources.values())

    @cached_property
    def series(self) -> tuple[Series, ...]:
        present = {key.series for key in self.cells}
        return tuple(sorted(present, key=lambda s: _series_order(self.manifest.config, s)))

    @cached_property
    def _has_several_engines(self) -> bool:
        return len({series.engine for series in self.series}) > 1

    def display_name(self, label: str) -> str:
        return self.names.get(label, label)

    def name(self, series: Series) -> str:
        """Returns a series' display name, with its engine if the experiment has several."""
        name = self.display_name(series.label)
        return f"{name} ({series.engine})" if self._has_several_engines else name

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


def cell_of(
    planned: int,
    outcomes: list[Outcome],
    numbers: Floats,
    cap: float,
    until: Until = Until.FIRST_BUG,
) -> Cell:
    """`numbers` has a row for each outcome and a column for each of MEASURES."""
    counted = [outcome for outcome in outcomes if outcome.is_measured]
    rows = numbers[np.array([outcome.is_measured for outcome in outcomes], dtype=bool)]
    measures = dict(zip(MEASURES, rows.T, strict=True))
    found, crashed = (
        np.array([outcome is kind for outcome in counted], dtype=bool)
        for kind in (Outcome.FOUND, Outcome.OTHER_CRASH)
    )
    for name in ("seconds", "execs"):
        whole = measures[f"observed_{name}"]
        measures[f"observed_{name}"] = np.where(np.isnan(whole), measures[name], whole)
    stopped = found & (until is Until.FIRST_BUG)
    return Cell(planned, Counter(outcomes), measures, found, crashed, stopped, cap)


def _is_depth_study(config: StoredConfig) -> bool:
    return not (config.records_bugs or config.coverage)


def _source(config: StoredConfig, key: CellKey) -> StoredSource | None:
    game, entry = config.games.get(key.game), config.variants.get(key.series.label)
    return game.sources.get(entry.framework) if game and entry else None


def grid_of(
    results: Results, plan: Planned | None = None, names: Mapping[str, str] | None = None
) -> Grid:
    """Groups the trials into cells. `plan` takes the place of what the config plans."""
    config, trials = results.manifest.config, results.trials
    numbers = trials.reindex(columns=list(MEASURES)).to_numpy(dtype=float, na_value=np.nan)
    outcomes = [Outcome(text) for text in trials["outcome"]]
    planned = {
        CellKey(game, Series(label, engine), depth): count
        for (game, label, engine, depth), count in (
            config.planned if plan is None else plan
        ).items()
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
            config.until,
        )
        for key in sorted(rows, key=order)
    }
    most_execs: dict[tuple[str, int], float] = {}
    for (game, _, depth), cell in cells.items():
        earlier = most_execs.get((game, depth), math.nan)
        most_execs[game, depth] = float(np.fmax.reduce([earlier, *cell.measures["observed_execs"]]))
    events, trial_numbers = Events(results), trials["trial"].tolist()
    counted = {
        key: [
            TrialKey(key.game, *key.series, key.depth, trial_numbers[row])
            for row in own
            if outcomes[row].is_measured
        ]
        for key, own in rows.items()
    }
    deep = {key.game for key in cells if key.depth != 1 or _is_depth_study(config)}
    programs = {
        target.key: (
            target.sha256,
            target.engine_flags,
            config.variants[target.variant].settings if target.variant in config.variants else None,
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
            source=_source(config, key),
            has_depth=key.game in deep,
            resolution=0.0 if _is_depth_study(config) else RESOLUTION_SECONDS,
            bugs=events.bugs(counted[key]),
            curves=events.curves(counted[key]),
        )
        for key, cell in cells.items()
    }
    return Grid(results.manifest, cells, frozenset(trials["cpu"].dropna()), names or {})

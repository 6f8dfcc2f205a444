"""The regression gate tests which series got worse or better between two runs, and in what way."""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from gamefuzz.analysis import DEFAULT_THRESHOLD
from gamefuzz.analysis.cells import Cell, CellKey, Grid, Series, grid_of
from gamefuzz.analysis.comparability import coverage_gaps, setup_differences
from gamefuzz.analysis.effects import Pair, bound_of_ratio, geometric_mean
from gamefuzz.analysis.permutation import (
    Permutation,
    finds_stratum,
    holm,
    logrank_stratum,
    out_of_reach,
    permutation_test,
)
from gamefuzz.analysis.survival import (
    ALPHA,
    Bound,
    Floats,
    Sample,
    point_restricted_mean,
    shared_horizon,
)
from gamefuzz.errors import InputError
from gamefuzz.storage.reader import load_results

_TINY_SECONDS = 1e-9


class Measure(StrEnum):
    """A quantity that the gate compares. For each, a ratio above one is worse."""

    SECONDS = "time to the bug"
    EXECS = "execs to the bug"
    EXEC_TIME = "time per exec"
    FINDS = "finds"
    CRASHES = "trials without another crash"

    @property
    def is_tally(self) -> bool:
        """Whether it counts trials, so that more is better and the ratio is old over new."""
        return self in (Measure.FINDS, Measure.CRASHES)


@dataclass(frozen=True)
class Scope:
    """The cells that one test pools: a series, or one game of it, or one depth of that."""

    series: Series
    game: str | None = None
    depth: int | None = None


@dataclass(frozen=True)
class Change:
    scope: Scope
    measure: Measure
    ratio: float
    """New over old; for a tally, the old share of the trials over the new one."""
    bound: Bound | None
    """None if trials were capped in both runs, so that the ratio is only that of capped means."""
    adjusted_p: float
    flagged: bool
    """Significant after correction, and past the threshold."""
    finds: tuple[int, int, int, int]
    """Finds and trials before, then finds and trials after."""
    excused: bool = False
    """It would be flagged, had the two runs not used the same binary and flags."""

    @property
    def is_regression(self) -> bool:
        return self.flagged and self.ratio > 1


@dataclass(frozen=True)
class Comparison:
    changes: tuple[Change, ...]
    """The result of every test that was run, flagged or not."""
    threshold: float
    warnings: tuple[str, ...] = ()

    @property
    def regressions(self) -> tuple[Change, ...]:
        return tuple(change for change in self.changes if change.is_regression)

    @property
    def regressed(self) -> bool:
        return bool(self.regressions)


def cpu_times(cell: Cell) -> Floats:
    """Each trial's seconds on a core, which is what load on the machine leaves alone.

    The process's own CPU time includes its start-up, which would swamp a quick find. So this is
    the trial's time, scaled by the share of its life for which the process had a core. It is the
    plain time where the engine measures no CPU time.
    """
    seconds, wall, cpu = (cell.measures[it] for it in ("seconds", "wall_seconds", "cpu_seconds"))
    share = np.fmin(1, cpu / np.fmax(wall, np.maximum(seconds, _TINY_SECONDS)))
    return np.asarray(np.minimum(seconds, cell.cap) * share)


def exec_times(cell: Cell) -> Sample:
    """The CPU seconds that an exec took, in each trial that did not crash. None is censored."""
    seconds, execs = cpu_times(cell), cell.measures["execs"]
    usable = (seconds > 0) & (execs > 0) & ~cell.crashed
    return Sample.of(seconds[usable] / execs[usable], np.ones(usable.sum()))


def _sample(cell: Cell, rival: Cell, measure: Measure, cap: float) -> Sample:
    if measure is Measure.CRASHES:
        return Sample.of(np.zeros(cell.trials), ~cell.crashed)
    if measure is Measure.EXEC_TIME:
        return exec_times(cell)
    if measure is Measure.EXECS:
        return cell.execs(rival)
    # Both are cut off at the CPU time that every timeout had, so that load costs no find.
    timeouts = [cpu_times(it)[~(it.found | it.crashed)] for it in (cell, rival)]
    limit = float(np.fmin.reduce(np.concatenate([[cap], *timeouts])))
    seconds = Sample.of(np.where(cell.found, cpu_times(cell), limit), cell.found).censored_at(limit)
    if measure is Measure.SECONDS:
        return seconds
    return Sample.of(np.zeros(len(seconds)), seconds.found)


def _tally(pairs: Sequence[Pair]) -> tuple[int, int, int, int]:
    before, after = (np.concatenate([pair[side].found for pair in pairs]) for side in (0, 1))
    return int(before.sum()), len(before), int(after.sum()), len(after)


def _ratio(measure: Measure, pairs: Sequence[Pair]) -> tuple[float, Bound | None]:
    if measure.is_tally:
        before, after = (sum(float(pair[side].found.mean()) for pair in pairs) for side in (0, 1))
        return (before / after if after else math.inf), Bound.EXACT
    if measure is Measure.EXEC_TIME:
        ratios = [float(np.median(new.values) / np.median(old.values)) for old, new in pairs]
        return geometric_mean(ratios), Bound.EXACT
    ratios, old_capped, new_capped = [], False, False
    for old, new in pairs:
        horizon = shared_horizon((old, new))
        before, after = (point_restricted_mean(sample, horizon).value for sample in (old, new))
        ratios.append(after / before if before > 0 and after > 0 else 1.0)
        old_capped |= not old.censored_at(horizon).found[-1]
        new_capped |= not new.censored_at(horizon).found[-1]
    bound = bound_of_ratio(numerator_censored=new_capped, denominator_censored=old_capped)
    return geometric_mean(ratios), bound


def _pools(pairs: Mapping[CellKey, Pair], measure: Measure) -> dict[Scope, list[Pair]]:
    """A whole series has the most power; a game or a cell shows what pooling would dilute."""
    members: dict[Scope, list[CellKey]] = {}
    for key in pairs:
        scopes = [Scope(key.series), Scope(key.series, key.game)]
        if measure.is_tally:
            scopes.append(Scope(key.series, key.game, key.depth))
        for scope in scopes:
            members.setdefault(scope, []).append(key)
    # Scopes with the same cells are one test. A series keeps its name; the others, the narrowest.
    distinct: dict[tuple[CellKey, ...], Scope] = {}
    for scope, keys in members.items():
        earlier = distinct.get(tuple(keys))
        if earlier is None or earlier.game is not None or measure.is_tally:
            distinct[tuple(keys)] = scope
    pools = {scope: [pairs[key] for key in keys] for keys, scope in distinct.items()}
    if measure.is_tally:
        return {s: p for s, p in pools.items() if not all(a.found.all() for b in p for a in b)}
    return pools


def _test(measure: Measure, pairs: Sequence[Pair], family: int) -> Permutation:
    stratum = finds_stratum if measure.is_tally else logrank_stratum
    return permutation_test([stratum(*pair) for pair in pairs], family=family, quick=True)


def _is_same_program(old: Cell, new: Cell) -> bool:
    return old.program is not None and old.program == new.program


def find_changes(
    old: Mapping[CellKey, Cell], new: Mapping[CellKey, Cell], cap: float, threshold: float
) -> tuple[tuple[Change, ...], bool]:
    """Every test between the cells that both runs have, and whether any could have been flagged.

    Cells that ran the same program both times are tested apart, and are never flagged, since no
    change of theirs can come from the code. `cap` is the shorter of the two caps.
    """
    same = {
        key: cell for key, cell in new.items() if key in old and _is_same_program(old[key], cell)
    }
    rebuilt = {key: cell for key, cell in new.items() if key not in same}
    changes, powered = _test_family(old, rebuilt, cap, threshold)
    others, _ = _test_family(old, same, cap, threshold)
    excused = (replace(it, flagged=False, excused=it.flagged) for it in others)
    return (*excused, *changes), powered or not rebuilt


def _test_family(
    old: Mapping[CellKey, Cell], new: Mapping[CellKey, Cell], cap: float, threshold: float
) -> tuple[tuple[Change, ...], bool]:
    """The tests are two-sided, and Holm's correction holds the chance of a false alarm to ALPHA."""
    pools: dict[tuple[Scope, Measure], list[Pair]] = {}
    for measure in Measure:
        pairs = {
            key: (_sample(old[key], cell, measure, cap), _sample(cell, old[key], measure, cap))
            for key, cell in new.items()
            if key in old
        }
        # A cell without a find in either run would only pull the pooled ratio towards one.
        useful = {
            key: (before, after)
            for key, (before, after) in pairs.items()
            if len(before) and len(after) and (before.found.any() or after.found.any())
        }
        pools |= {(scope, measure): pool for scope, pool in _pools(useful, measure).items()}
    tests = [_test(measure, pool, len(pools)) for (_, measure), pool in pools.items()]
    changes = []
    for ((scope, measure), pool), test, p in zip(
        pools.items(), tests, holm([test.p for test in tests]), strict=True
    ):
        ratio, bound = _ratio(measure, pool)
        # The statistic is positive when the old run did better.
        large = ratio > threshold if test.statistic > 0 else ratio < 1 / threshold
        changes.append(Change(scope, measure, ratio, bound, p, large and p <= ALPHA, _tally(pool)))
    return tuple(changes), not all(out_of_reach(tests))


def check_threshold(threshold: float) -> None:
    if not 1 <= threshold < math.inf:
        raise InputError(
            f"the threshold is a ratio of at least 1, not {threshold:g}; 1.5 means 50% worse"
        )


def compare_grids(old: Grid, new: Grid, threshold: float = DEFAULT_THRESHOLD) -> Comparison:
    changes, powered = find_changes(old.cells, new.cells, min(old.cap, new.cap), threshold)
    regressed = {change.scope.series for change in changes if change.is_regression}
    warnings = [*setup_differences(old, new), *coverage_gaps(old, new, regressed)]
    if labels := dict.fromkeys(new.name(it.scope.series) for it in changes if it.excused):
        warnings.append(
            f"the figures of {', '.join(labels)} changed where the binary and its flags did not, "
            "so the cause is the machine, its load or chance, and not the code"
        )
    for name, grid in (("old", old), ("new", new)):
        warnings += [f"in the {name} run, {warning}" for warning in grid.manifest.warnings]
    if not powered:
        warnings.append("the runs are too small for any change to reach significance; add trials")
    return Comparison(changes, threshold, tuple(warnings))


def share_trials(old: Grid, new: Grid) -> bool:
    measured = [{key for key, cell in grid.cells.items() if cell.trials} for grid in (old, new)]
    return not measured[0].isdisjoint(measured[1])


def compare(
    old: str | os.PathLike[str],
    new: str | os.PathLike[str],
    *,
    threshold: float = DEFAULT_THRESHOLD,
) -> Comparison:
    """Compares two results folders. A regression is significant and worse than `threshold`."""
    check_threshold(threshold)
    before, after = grid_of(load_results(old)), grid_of(load_results(new))
    if not share_trials(before, after):
        raise InputError(
            f"{old} and {new} have no game, variant, engine and depth with finished trials in "
            "both; compare two runs of the same config"
        )
    return compare_grids(before, after, threshold)

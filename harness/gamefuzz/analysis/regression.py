"""The regression gate tests which series got worse or better between two runs, and in what way."""

import math
import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from gamefuzz.analysis import DEFAULT_THRESHOLD
from gamefuzz.analysis.bugs import seen
from gamefuzz.analysis.cells import Cell, CellKey, Grid, Series, grid_of
from gamefuzz.analysis.comparability import comparable_bugs, setup_differences, unjudged
from gamefuzz.analysis.coverage import covering, final_edges, telling_level
from gamefuzz.analysis.effects import Pair
from gamefuzz.analysis.measures import (
    EVERY_MEASURE,
    Measure,
    chosen_measures,
    ratio_of,
    sample_against,
)
from gamefuzz.analysis.permutation import (
    Permutation,
    finds_stratum,
    holm,
    logrank_stratum,
    out_of_reach,
    permutation_test,
)
from gamefuzz.analysis.survival import ALPHA, Bound
from gamefuzz.errors import InputError
from gamefuzz.model.brief import brief
from gamefuzz.storage.reader import load_results


@dataclass(frozen=True)
class Scope:
    """The cells that one test pools: a series, or one game of it, or one depth of that."""

    series: Series
    game: str | None = None
    depth: int | None = None
    bug: str | None = None
    """One of the game's several bugs. Without it, a find is a trial's first bug."""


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
    edges: tuple[float, float] | None = None
    """For coverage, the mean edges at the end of a trial, before and after."""
    cells: tuple[CellKey, ...] = field(default=(), repr=False)
    """The cells that the test pooled."""

    @property
    def is_regression(self) -> bool:
        return self.flagged and self.ratio > 1


@brief
@dataclass(frozen=True)
class Comparison:
    changes: tuple[Change, ...]
    """The result of every test that was run, flagged or not."""
    threshold: float
    warnings: tuple[str, ...] = ()
    measures: tuple[Measure, ...] = EVERY_MEASURE

    @property
    def regressions(self) -> tuple[Change, ...]:
        return tuple(change for change in self.changes if change.is_regression)

    @property
    def regressed(self) -> bool:
        return bool(self.regressions)


_Rivals = dict[CellKey, tuple[Cell, Cell]]
"""Each cell's old trials and its new ones."""
_Pools = dict[tuple[Scope, Measure], dict[CellKey, Pair]]
"""The samples of each test."""


def _tally(pairs: Sequence[Pair]) -> tuple[int, int, int, int]:
    before, after = (np.concatenate([pair[side].found for pair in pairs]) for side in (0, 1))
    return int(before.sum()), len(before), int(after.sum()), len(after)


def _pools(
    cells: _Rivals, pairs: Mapping[CellKey, Pair], measure: Measure, bug: str | None
) -> _Pools:
    """A whole series has the most power; a game or a cell shows what pooling would dilute."""
    members: dict[Scope, list[CellKey]] = {}
    for key in pairs:
        scopes = [Scope(key.series, key.game, bug=bug)]
        if bug is None:
            scopes.insert(0, Scope(key.series))
        if measure.is_tally and cells[key][1].has_depth:
            scopes.append(Scope(key.series, key.game, key.depth, bug))
        for scope in scopes:
            members.setdefault(scope, []).append(key)
    # Scopes with the same cells are one test. A series keeps its name; the others, the narrowest.
    distinct: dict[tuple[CellKey, ...], Scope] = {}
    for scope, keys in members.items():
        earlier = distinct.get(tuple(keys))
        if earlier is None or earlier.game is not None or measure.is_tally:
            distinct[tuple(keys)] = scope
    return {
        (scope, measure): {key: pairs[key] for key in keys}
        for keys, scope in distinct.items()
        if not (measure.is_tally and all(it.found.all() for key in keys for it in pairs[key]))
    }


def _pools_of(cells: _Rivals, measure: Measure, cap: float, bug: str | None = None) -> _Pools:
    pairs = {
        key: (sample_against(old, new, measure, cap), sample_against(new, old, measure, cap))
        for key, (old, new) in cells.items()
    }
    # A cell without a find in either run would only pull the pooled ratio towards one.
    useful = {
        key: (before, after)
        for key, (before, after) in pairs.items()
        if len(before) and len(after) and (before.found.any() or after.found.any())
    }
    return _pools(cells, useful, measure, bug)


def _every_pool(cells: _Rivals, cap: float, measures: Collection[Measure]) -> _Pools:
    """The first bug's measures, those of each bug of a game that has several, and coverage."""
    pools: _Pools = {}
    for measure in (it for it in measures if it is not Measure.COVERAGE):
        pools |= _pools_of(cells, measure, cap)
    bugs: dict[str, _Rivals] = {}
    covered: _Rivals = {}
    for key, (old, new) in cells.items():
        for bug in comparable_bugs(old, new):
            bugs.setdefault(bug, {})[key] = seen(old, bug), seen(new, bug)
        is_comparable = Measure.COVERAGE in measures and old.source == new.source
        if is_comparable and (level := telling_level(old, new)):
            covered[key] = covering(old, level), covering(new, level)
    for bug, sights in bugs.items():
        for measure in (Measure.SECONDS, Measure.EXECS, Measure.FINDS):
            if measure in measures:
                pools |= _pools_of(sights, measure, cap, bug)
    return pools | _pools_of(covered, Measure.COVERAGE, cap)


def _test(measure: Measure, pairs: Sequence[Pair], family: int) -> Permutation:
    stratum = finds_stratum if measure.is_tally else logrank_stratum
    return permutation_test([stratum(*pair) for pair in pairs], family=family, quick=True)


def _is_same_program(old: Cell, new: Cell) -> bool:
    return old.program is not None and old.program == new.program


def find_changes(
    old: Mapping[CellKey, Cell],
    new: Mapping[CellKey, Cell],
    cap: float,
    threshold: float,
    measures: Collection[Measure] = EVERY_MEASURE,
) -> tuple[tuple[Change, ...], bool]:
    """Every test between the cells that both runs have, and whether any could have been flagged.

    Cells that ran the same program both times are tested apart, and are never flagged, since no
    change of theirs can come from the code. `cap` is the shorter of the two caps.
    """
    same = {
        key: cell for key, cell in new.items() if key in old and _is_same_program(old[key], cell)
    }
    rebuilt = {key: cell for key, cell in new.items() if key not in same}
    changes, powered = _test_family(old, rebuilt, cap, threshold, measures)
    others, _ = _test_family(old, same, cap, threshold, measures)
    excused = (replace(it, flagged=False, excused=it.flagged) for it in others)
    return (*excused, *changes), powered or not rebuilt


def _test_family(
    old: Mapping[CellKey, Cell],
    new: Mapping[CellKey, Cell],
    cap: float,
    threshold: float,
    measures: Collection[Measure],
) -> tuple[tuple[Change, ...], bool]:
    """The tests are two-sided, and Holm's correction holds the chance of a false alarm to ALPHA."""
    rivals = {key: (old[key], cell) for key, cell in new.items() if key in old}
    pools = _every_pool(rivals, cap, measures)
    tests = [_test(measure, [*pool.values()], len(pools)) for (_, measure), pool in pools.items()]
    adjusted = holm([test.p for test in tests])
    changes = tuple(
        _change(*subject, pool, rivals, replace(test, p=p), threshold)
        for (subject, pool), test, p in zip(pools.items(), tests, adjusted, strict=True)
    )
    return changes, not all(out_of_reach(tests))


def _change(
    scope: Scope,
    measure: Measure,
    pool: Mapping[CellKey, Pair],
    rivals: _Rivals,
    test: Permutation,
    threshold: float,
) -> Change:
    pairs = list(pool.values())
    ratio, bound = ratio_of(measure, pairs)
    # The statistic is positive when the old run did better.
    large = ratio > threshold if test.statistic > 0 else ratio < 1 / threshold
    flagged = large and test.p <= ALPHA
    change = Change(scope, measure, ratio, bound, test.p, flagged, _tally(pairs), cells=tuple(pool))
    if measure is not Measure.COVERAGE:
        return change
    before, after = (
        float(np.mean([final_edges(rivals[key][side]).mean() for key in pool])) for side in (0, 1)
    )
    return replace(change, edges=(before, after))


def remaining(regression: Change, rivals: _Rivals, threshold: float) -> Change | None:
    """Tests later trials against those from before a regression. Returns None if it has gone.

    A test that fails to show it again proves no recovery. So it also remains while the ratio is
    nearer to the regression's than to one, on a log scale.
    """
    scope, measure = regression.scope, regression.measure
    rivals = {key: pair for key, pair in rivals.items() if not _is_same_program(*pair)}
    cap = min((cell.cap for pair in rivals.values() for cell in pair), default=0)
    pool = {
        key: pair
        for (tested, _), pairs in _every_pool(rivals, cap, [measure]).items()
        for key, pair in pairs.items()
        if tested.bug == scope.bug
    }
    if not pool:
        return None
    now = _change(scope, measure, pool, rivals, _test(measure, [*pool.values()], 1), threshold)
    return now if now.is_regression or now.ratio >= math.sqrt(regression.ratio) else None


def check_threshold(threshold: float) -> None:
    if not 1 <= threshold < math.inf:
        raise InputError(
            f"the threshold is a ratio of at least 1, not {threshold:g}; 1.5 means 50% worse"
        )


def blind_spots(old: Grid, new: Grid, changes: Sequence[Change], powered: bool) -> list[str]:
    """Returns a warning for each thing that the tests could not judge, or had to excuse."""
    regressed = {change.scope.series for change in changes if change.is_regression}
    warnings = unjudged(old, new, regressed)
    if labels := dict.fromkeys(new.name(it.scope.series) for it in changes if it.excused):
        warnings.append(
            f"the figures of {', '.join(labels)} changed where the binary and its flags did not, "
            "so the cause is the machine, its load or chance, and not the code"
        )
    if not changes:
        warnings.append("the runs give nothing to test in the chosen measures")
    elif not powered:
        warnings.append("the runs are too small for any change to reach significance; add trials")
    return warnings


def compare_grids(
    old: Grid,
    new: Grid,
    threshold: float = DEFAULT_THRESHOLD,
    measures: tuple[Measure, ...] = EVERY_MEASURE,
) -> Comparison:
    cap = min(old.cap, new.cap)
    changes, powered = find_changes(old.cells, new.cells, cap, threshold, measures)
    warnings = [*setup_differences(old, new), *blind_spots(old, new, changes, powered)]
    for name, grid in (("old", old), ("new", new)):
        warnings += [f"in the {name} run, {warning}" for warning in grid.manifest.warnings]
    return Comparison(changes, threshold, tuple(warnings), measures)


def share_trials(old: Grid, new: Grid) -> bool:
    measured = [{key for key, cell in grid.cells.items() if cell.trials} for grid in (old, new)]
    return not measured[0].isdisjoint(measured[1])


def compare(
    old: str | os.PathLike[str],
    new: str | os.PathLike[str],
    *,
    threshold: float = DEFAULT_THRESHOLD,
    measures: str | Iterable[str] | None = None,
) -> Comparison:
    """Compares two results folders. A regression is significant and worse than `threshold`."""
    check_threshold(threshold)
    chosen = chosen_measures(measures)
    before, after = grid_of(load_results(old)), grid_of(load_results(new))
    if not share_trials(before, after):
        raise InputError(
            f"{old} and {new} have no game, variant, engine and depth with finished trials in "
            "both; compare two runs of the same config"
        )
    return compare_grids(before, after, threshold, chosen)

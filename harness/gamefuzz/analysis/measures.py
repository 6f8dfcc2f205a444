"""The quantities that the regression gate compares, in forms that load leaves alone."""

import math
from collections.abc import Iterable, Sequence
from enum import StrEnum

import numpy as np

from gamefuzz.analysis.cells import Cell
from gamefuzz.analysis.effects import Pair, bound_of_ratio, geometric_mean
from gamefuzz.analysis.survival import (
    Bound,
    Floats,
    Sample,
    point_restricted_mean,
    shared_horizon,
)
from gamefuzz.documents import fold
from gamefuzz.errors import InputError, did_you_mean, quoted

_TINY_SECONDS = 1e-9


class Measure(StrEnum):
    """A quantity that the gate compares. For each, a ratio above one is worse."""

    SECONDS = "time to the bug"
    EXECS = "execs to the bug"
    EXEC_TIME = "time per exec"
    FINDS = "finds"
    CRASHES = "trials without another crash"
    COVERAGE = "time to the coverage"

    @property
    def is_tally(self) -> bool:
        """Whether it counts trials, so that more is better and the ratio is old over new."""
        return self in (Measure.FINDS, Measure.CRASHES)


_NAMES = {
    "time": Measure.SECONDS,
    "execs": Measure.EXECS,
    "exec-time": Measure.EXEC_TIME,
    "finds": Measure.FINDS,
    "crashes": Measure.CRASHES,
    "coverage": Measure.COVERAGE,
}
EVERY_MEASURE = tuple(Measure)


def chosen_measures(names: str | Iterable[str] | None) -> tuple[Measure, ...]:
    """Reads the names that `--measures` takes, with commas between them. None stands for all."""
    if names is None:
        return EVERY_MEASURE
    known = {fold(spelt): {it} for name, it in _NAMES.items() for spelt in (name, it)}
    known |= {"seconds": {Measure.SECONDS}, "all": set(Measure)}
    listed = list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    chosen: set[Measure] = set()
    for name in filter(str.strip, ",".join(map(str, listed)).split(",")):
        if fold(name) not in known:
            hint = did_you_mean(name.strip().lower(), _NAMES)
            raise InputError(f"unknown measure {quoted(name.strip())}; {hint}")
        chosen |= known[fold(name)]
    if not chosen:
        raise InputError(f"--measures needs at least one of {', '.join(_NAMES)}")
    return tuple(it for it in Measure if it in chosen)


def cpu_times(cell: Cell, column: str = "seconds") -> Floats:
    """Each trial's seconds on a core, which is what load on the machine leaves alone.

    The process's own CPU time includes its start-up, which would swamp a quick find. So this is
    the trial's time, scaled by the share of its life for which the process had a core. It is the
    plain time where the engine measures no CPU time.
    """
    seconds, wall, cpu = (cell.measures[it] for it in (column, "wall_seconds", "cpu_seconds"))
    share = np.fmin(1, cpu / np.fmax(wall, np.maximum(seconds, _TINY_SECONDS)))
    return np.asarray(np.minimum(seconds, cell.cap) * share)


def exec_times(cell: Cell) -> Sample:
    """The CPU seconds that an exec took, in each trial that did not crash. None is censored."""
    seconds, execs = cpu_times(cell, "observed_seconds"), cell.measures["observed_execs"]
    usable = (seconds > 0) & (execs > 0) & ~cell.crashed
    return Sample.of(seconds[usable] / execs[usable], np.ones(usable.sum()))


def sample_against(cell: Cell, rival: Cell, measure: Measure, cap: float) -> Sample:
    """A cell's sample of one measure, censored so that it compares fairly with its rival's."""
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
    if measure in (Measure.SECONDS, Measure.COVERAGE):
        return seconds.at_least(max(cell.resolution, rival.resolution))
    return Sample.of(np.zeros(len(seconds)), seconds.found)


def ratio_of(measure: Measure, pairs: Sequence[Pair]) -> tuple[float, Bound | None]:
    """How many times worse the second samples are than the first, and which bound that is."""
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

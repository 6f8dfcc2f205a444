"""The regression gate's false-alarm rate and power, at the size of configs/nightly.yaml.

Runs that config twice with different seeds and pools the trials. Each simulated night deals a
cell's pool at random into an old and a new run. A slowdown is applied to one variant's new trials,
which then meet the cap as real ones would.
"""

import argparse
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from pathlib import Path

import numpy as np

from gamefuzz.analysis import DEFAULT_THRESHOLD
from gamefuzz.analysis.cells import MEASURES, Cell, CellKey, Series, cell_of
from gamefuzz.analysis.measures import Measure
from gamefuzz.analysis.regression import compare, find_changes
from gamefuzz.config import load_experiment
from gamefuzz.storage.journal import read_rows
from gamefuzz.storage.rows import Outcome
from gamefuzz.workflows.benchmark.run import run_experiment

FACTOR = 3
MOST_FALSE_ALARMS = 0.05
LEAST_CAUGHT = 0.90


class Slowdown(StrEnum):
    MORE_EXECS = "more execs"
    SLOWER_EXECS = "slower execs"


CAUSES = {Slowdown.MORE_EXECS: Measure.EXECS, Slowdown.SLOWER_EXECS: Measure.EXEC_TIME}


@dataclass(frozen=True)
class Trial:
    found: bool
    seconds: float
    execs: float


def slowed(trial: Trial, slowdown: Slowdown, cap: float) -> Trial:
    seconds = FACTOR * trial.seconds
    execs = FACTOR * trial.execs if slowdown is Slowdown.MORE_EXECS else trial.execs
    if trial.found and seconds <= cap:
        return Trial(True, seconds, execs)
    return Trial(False, cap, max(1, round(execs * cap / seconds)))


def cell_from(trials: list[Trial], cap: float) -> Cell:
    numbers = np.full((len(trials), len(MEASURES)), np.nan)
    numbers[:, :2] = [(trial.seconds, trial.execs) for trial in trials]
    outcomes = [Outcome.FOUND if trial.found else Outcome.TIMEOUT for trial in trials]
    return cell_of(len(trials), outcomes, numbers, cap)


def collect(folders: list[Path]) -> dict[CellKey, list[Trial]]:
    pool: dict[CellKey, list[Trial]] = {}
    for seed, folder in enumerate(folders, start=1):
        run_experiment(replace(load_experiment("nightly"), seed=seed), folder)
        for row in read_rows(folder).values():
            if row.outcome not in (Outcome.FOUND, Outcome.TIMEOUT):
                sys.exit(f"a trial ended as {row.outcome}: {row.detail}")
            assert row.seconds is not None and row.execs is not None
            key = CellKey(row.game, Series(row.variant, row.engine), row.depth)
            trial = Trial(row.outcome is Outcome.FOUND, row.seconds, row.execs)
            pool.setdefault(key, []).append(trial)
    return pool


def night(
    pool: dict[CellKey, list[Trial]], cap: float, fault: tuple[Series, Slowdown] | None, seed: int
) -> set[Measure]:
    """What the gate flags as worse: in the slowed variant, or without one, in any."""
    random = np.random.default_rng(seed)
    old, new = {}, {}
    for key, trials in pool.items():
        dealt = [trials[index] for index in random.permutation(len(trials))]
        before, after = dealt[::2], dealt[1::2]
        if fault and key.series == fault[0]:
            after = [slowed(trial, fault[1], cap) for trial in after]
        old[key], new[key] = cell_from(before, cap), cell_from(after, cap)
    changes, _ = find_changes(old, new, cap, DEFAULT_THRESHOLD)
    return {
        change.measure
        for change in changes
        if change.is_regression and (fault is None or change.scope.series == fault[0])
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pool", type=Path, help="keep the real trials here, and reuse them")
    parser.add_argument("--nights", type=int, default=15, help="for each variant and slowdown")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(arguments.pool or scratch, name) for name in ("first", "second")]
        pool = collect(folders)
        print(f"the gate fires between the two real runs: {compare(*folders).regressed}")
    simulate = partial(night, pool, load_experiment("nightly").cap_seconds)
    with ProcessPoolExecutor() as workers:
        quiet = list(workers.map(partial(simulate, None), range(10 * arguments.nights)))
        alarms = sum(map(bool, quiet))
        print(f"false alarms: {alarms} of {len(quiet)} (goal: at most {MOST_FALSE_ALARMS:.0%})")
        rates = []
        for series in dict.fromkeys(key.series for key in pool):
            for slowdown, cause in CAUSES.items():
                faulty = partial(simulate, (series, slowdown))
                flags = list(workers.map(faulty, range(arguments.nights)))
                rates.append(sum(map(bool, flags)) / len(flags))
                named = sum(cause in each for each in flags) / len(flags)
                print(f"{series.label}, {slowdown}: caught {rates[-1]:.0%}, named {named:.0%}")
    print(
        f"{FACTOR}x slowdowns caught: {np.mean(rates):.1%} in all, {min(rates):.0%} at worst "
        f"(goal: at least {LEAST_CAUGHT:.0%})"
    )
    return int(alarms > MOST_FALSE_ALARMS * len(quiet) or min(rates) < LEAST_CAUGHT)


if __name__ == "__main__":
    sys.exit(main())

"""How long `gamefuzz report` takes for the thesis's grid, and for more trials, variants and games.

The rows are generated: the time depends on their number and shape, not on where they came from.
"""

import argparse
import itertools
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from gamefuzz.config import load_experiment
from gamefuzz.config.experiment import Experiment
from gamefuzz.storage.journal import JOURNAL, encode_row
from gamefuzz.storage.rows import Outcome, TrialRow
from gamefuzz.storage.writer import open_results

GOAL_SECONDS = 20
GOAL_GROWTH = 10
GOAL_LARGE_SECONDS = 90


def generated_rows(experiment: Experiment) -> Iterator[TrialRow]:
    """Most cells have finds, which is the costly case for the tests."""
    random = np.random.default_rng(1)
    for index, cell in enumerate(experiment.cells()):
        for depth in cell.depths:
            for trial in range(1, cell.trials + 1):
                needed = random.exponential(0.01 * depth * 3 ** (index % 6))
                seconds = min(needed, experiment.cap_seconds)
                outcome = Outcome.FOUND if seconds == needed else Outcome.TIMEOUT
                execs = 1 + int(seconds * random.uniform(9_000, 11_000))
                identity = (cell.game.name, cell.label, cell.engine, depth, trial, trial)
                yield TrialRow(*identity, outcome, seconds, execs, 9 * execs, execs, execs)


def with_variants(experiment: Experiment, count: int) -> Experiment:
    entries = zip(range(count), itertools.cycle(experiment.variants))
    return replace(experiment, variants=tuple(replace(it, label=f"v{n}") for n, it in entries))


def with_games(experiment: Experiment, count: int) -> Experiment:
    entries = zip(range(count), itertools.cycle(experiment.games))
    games = (replace(it, game=replace(it.game, name=f"g{n}")) for n, it in entries)
    return replace(experiment, games=tuple(games))


def time_report(experiment: Experiment, folder: Path) -> float:
    with open_results(folder, experiment):
        pass
    (folder / JOURNAL).write_bytes(b"".join(map(encode_row, generated_rows(experiment))))
    command = [sys.executable, "-m", "gamefuzz", "report", str(folder), f"--out={folder}/report"]
    cpu, start = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime, time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    seconds = time.perf_counter() - start
    cpu = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - cpu
    print(f"{experiment.trial_count:,} trials: {seconds:.1f} s, {cpu:.1f} s of user CPU")
    return seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="write the results and reports here")
    keep = parser.parse_args().keep
    thesis = load_experiment("thesis")
    tenfold = replace(thesis, games=tuple(replace(g, trials=10 * g.trials) for g in thesis.games))
    # Three games of six depths, six variants and ten trials.
    six_depths = load_experiment("reproduction").games
    base = replace(thesis, games=tuple(replace(game, trials=10) for game in six_depths))
    wide = {"60 variants": with_variants(base, 60), "100 games": with_games(base, 100)}
    with tempfile.TemporaryDirectory() as scratch:
        small = time_report(thesis, Path(keep or scratch, "thesis"))
        large = time_report(tenfold, Path(keep or scratch, "tenfold"))
        others = {name: time_report(it, Path(keep or scratch, name)) for name, it in wide.items()}
    print(f"the thesis's grid: {small:.1f} s (goal: at most {GOAL_SECONDS} s)")
    print(f"ten times the trials: {large / small:.1f} times as long (goal: at most {GOAL_GROWTH})")
    for name, seconds in others.items():
        print(f"{name}: {seconds:.1f} s (goal: at most {GOAL_LARGE_SECONDS} s)")
    too_slow = small > GOAL_SECONDS or max(others.values()) > GOAL_LARGE_SECONDS
    return int(too_slow or large > GOAL_GROWTH * small)


if __name__ == "__main__":
    sys.exit(main())

"""The harness's cost for each trial: all of a run's time that is not on a target's own clock.

The target's start-up counts. Every trial is a find, the dearest kind: it starts the target twice
and stores a finding.

Also how long after its cap a trial is gone, by the harness's clock.
"""

import argparse
import tempfile
import time
from pathlib import Path

from gamefuzz import plugins
from gamefuzz.config.experiment import Experiment, GameEntry, VariantEntry
from gamefuzz.model.games import shipped_games
from gamefuzz.storage.journal import read_rows
from gamefuzz.storage.rows import Outcome
from gamefuzz.variants import VARIANTS
from gamefuzz.workflows.benchmark.run import run_experiment

GOAL_MS = 20
OVERRUN_GOAL_MS = 100
_CAP_SECONDS = 0.3


def overhead_ms(variant: str, trials: int) -> float:
    def experiment(count: int) -> Experiment:
        game = GameEntry(shipped_games()["blackjack"], (1,), count)
        return Experiment("overhead", (game,), (VariantEntry(variant, VARIANTS[variant]),))

    with tempfile.TemporaryDirectory() as folder:
        run_experiment(experiment(1), Path(folder, "build"))
        began = time.perf_counter()
        summary = run_experiment(experiment(trials), Path(folder, "timed"), jobs=1)
        elapsed = time.perf_counter() - began
        assert summary.counts.finished == trials, summary.counts
        fuzzing = sum(row.seconds or 0.0 for row in read_rows(summary.folder).values())
    return 1000 * (elapsed - fuzzing) / trials


def worst_overrun_ms(engine: str, trials: int) -> float:
    """An upper bound, since a trial's wall time includes its start-up."""
    game = GameEntry(shipped_games()["blackjack"], (79,), trials)
    variant = VariantEntry("rlc-blackbox", VARIANTS["rlc-blackbox"])
    experiment = Experiment("overrun", (game,), (variant,), _CAP_SECONDS, engines=(engine,))
    with tempfile.TemporaryDirectory() as folder:
        rows = read_rows(run_experiment(experiment, folder, jobs=1).folder).values()
    assert all(row.outcome is Outcome.TIMEOUT for row in rows), rows
    return 1000 * (max(row.wall_seconds or 0.0 for row in rows) - _CAP_SECONDS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=300)
    trials = parser.parse_args().trials
    for variant in ("rlc-full", "os-whitebox"):
        print(f"{variant}: {overhead_ms(variant, trials):.1f} ms a trial (goal: {GOAL_MS} ms)")
    for engine in plugins.engines().parts:
        overrun = worst_overrun_ms(engine, max(1, trials // 15))
        print(f"{engine}: gone at most {overrun:.1f} ms after the cap (goal: {OVERRUN_GOAL_MS} ms)")


if __name__ == "__main__":
    main()

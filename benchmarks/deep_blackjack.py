"""The median time to blackjack's bug at the thesis's greatest depth."""

import argparse
import tempfile

from _medians import medians

from gamefuzz.config.experiment import Experiment, GameEntry, VariantEntry
from gamefuzz.model.games import shipped_games
from gamefuzz.variants import VARIANTS
from gamefuzz.workflows.benchmark.run import run_experiment

GOAL_SECONDS = {"rlc-full": 1, "os-whitebox": 3}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--depth", type=int, default=79)
    parser.add_argument("--trials", type=int, default=10)
    parser.add_argument("--cap", type=float, default=30, help="in seconds")
    options = parser.parse_args()
    experiment = Experiment(
        "deep-blackjack",
        (GameEntry(shipped_games()["blackjack"], (options.depth,), options.trials),),
        tuple(VariantEntry(name, VARIANTS[name]) for name in GOAL_SECONDS),
        cap_seconds=options.cap,
    )
    with tempfile.TemporaryDirectory() as folder:
        measured = medians(run_experiment(experiment, folder))
    for name, goal in GOAL_SECONDS.items():
        median = measured["blackjack", options.depth, name]
        print(f"{name} at depth {options.depth}: median {median} (goal at depth 79: {goal} s)")


if __name__ == "__main__":
    main()

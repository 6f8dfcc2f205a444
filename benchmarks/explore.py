"""rlc-explore beside rlc-turbo and random play, on the hard games.

Prints a Markdown table for each config, so that the games which the search was tuned on stand apart
from those written afterwards. A cell has the median time to the bug and the trials that found it.
The goals are in docs/explore.md, and the exit code is 1 if one is missed.
"""

import argparse
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from statistics import geometric_mean

from _medians import Median, medians
from _tables import print_table

from gamefuzz.config import load_experiment
from gamefuzz.errors import ExitCode
from gamefuzz.report.wording import number
from gamefuzz.workflows.benchmark.run import run_experiment

CONFIGS = ("hard", "hard-held-out")
EXPLORE, TURBO, RANDOM = VARIANTS = ("rlc-explore", "rlc-turbo", "rlc-random")
LEAST_FOUND_SHARE, LEAST_MEAN_RATIO, LEAST_RATIO = 0.9, 10, 0.5

Games = Mapping[str, Mapping[str, Median]]
"""The medians by game, and then by variant."""


def ratio(games: Games, other: str) -> float:
    """How many times as fast rlc-explore is, in the geometric mean over the games."""
    return geometric_mean(it[other].seconds / it[EXPLORE].seconds for it in games.values())


def ratio_text(games: Games, other: str) -> str:
    """A median that was not reached counts as the cap, which makes the ratio a bound."""
    ours, theirs = (all(it[name].reached for it in games.values()) for name in (EXPLORE, other))
    if not (ours or theirs):
        return "unknown"
    return f"{'' if ours and theirs else '≥ ' if ours else '≤ '}{number(ratio(games, other))}"


def print_games(title: str, games: Games) -> None:
    others = (TURBO, RANDOM)
    head = [title, *VARIANTS, *(f"times as fast as {name}" for name in others)]
    rows = []
    for game, cells in games.items():
        ratios = (ratio_text({game: cells}, name) for name in others)
        rows.append([game, *(str(cells[name]) for name in VARIANTS), *ratios])
    rows.append(
        ["geometric mean", *[""] * len(VARIANTS), *(ratio_text(games, it) for it in others)]
    )
    print_table(head, rows)


def missed_goals(games: Games) -> list[str]:
    missed = []
    for game, cells in games.items():
        ours = cells[EXPLORE]
        if ours.found < LEAST_FOUND_SHARE * ours.trials:
            missed.append(f"{game} was solved in only {ours.found} trials of {ours.trials}")
        if ratio({game: cells}, TURBO) < LEAST_RATIO:
            missed.append(f"{game} took more than twice as long as under {TURBO}")
    if ratio(games, TURBO) < LEAST_MEAN_RATIO:
        missed.append(f"the mean ratio to {TURBO} is below {LEAST_MEAN_RATIO}")
    return missed


def measure(config: str, folder: Path) -> Games:
    measured = medians(run_experiment(load_experiment(config), folder / Path(config).stem))
    games: dict[str, dict[str, Median]] = {}
    for (game, _, variant), median in sorted(measured.items()):
        if variant in VARIANTS:
            games.setdefault(game, {})[variant] = median
    if not games or any(len(cells) < len(VARIANTS) for cells in games.values()):
        raise SystemExit(f"{config} must run {', '.join(VARIANTS)}")
    return games


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("configs", nargs="*", default=CONFIGS, help=", ".join(CONFIGS))
    parser.add_argument("--out", type=Path, help="keep the results folders here")
    options = parser.parse_args()
    is_met = True
    with tempfile.TemporaryDirectory() as scratch:
        for config in options.configs:
            games = measure(config, options.out or Path(scratch))
            missed = missed_goals(games)
            print_games(config, games)
            for goal in missed:
                print(f"Missed: {goal}.")
            is_met &= not missed
    return ExitCode.OK if is_met else ExitCode.FLAGGED


if __name__ == "__main__":
    sys.exit(main())

"""Holds os-explore to its goals, with random play beside each figure.

It reads the results of configs/real-bugs.yaml and configs/coverage.yaml, by default the published
ones, and runs nothing. It exits with 1 if a goal is missed.
"""

import argparse
import statistics
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from _tables import print_table

from gamefuzz.analysis.cells import Cell, Metric, grid_of
from gamefuzz.analysis.coverage import edges_at
from gamefuzz.analysis.survival import RESOLUTION_SECONDS, Bound, Estimate, point_median
from gamefuzz.config import load_experiment
from gamefuzz.errors import GamefuzzError, InputError
from gamefuzz.storage.reader import load_results

PUBLISHED = Path(__file__).parents[1] / "results" / "published"
EXPLORE, TURBO, RANDOM = "os-explore", "os-turbo", "os-random"
LEAST_SPEED_UP = 10
EARLY_SECONDS, LATE_SECONDS, LEAST_GAMES = 1, 10, 15

Cells = dict[str, dict[str, Cell]]
"""By game, and then by the label of the variant."""


def cells_of(folder: Path, labels: Iterable[str], games: Iterable[str]) -> Cells:
    """The cells of a finished run, which must have these variants on each of these games."""
    grid = grid_of(load_results(folder))
    if grid.unfinished:
        raise InputError(f"{folder} has {grid.unfinished} trials that failed or have not run")
    cells: Cells = {}
    for key, cell in grid.cells.items():
        cells.setdefault(key.game, {})[key.series.label] = cell
    for game in games:
        for label in labels:
            if label not in cells.get(game, {}):
                raise InputError(f"{folder} has no trials of {label} on {game}")
    return cells


def games_of(config: str) -> list[str]:
    return [entry.game.name for entry in load_experiment(config).games]


def verdict(is_met: bool, words: str) -> bool:
    print(f"{'Met' if is_met else 'MISSED'}: {words}\n")
    return is_met


def median_time(cell: Cell) -> Estimate:
    """A median that is above the cap has the cap as its value."""
    return point_median(cell.samples[Metric.SECONDS].at_least(RESOLUTION_SECONDS))


def is_found(cell: Cell) -> bool:
    return median_time(cell).bound is Bound.EXACT


def finds_most(cells: Cells) -> bool:
    """A variant finds a bug if at least half of its trials do."""
    found, rows = {}, []
    for label, first in next(iter(cells.values())).items():
        own = [row[label] for row in cells.values()]
        found[label] = sum(map(is_found, own))
        rows.append([label, first.planned, found[label], sum(cell.finds > 0 for cell in own)])
    print_table(["variant", "trials", "bugs found in half of them", "in any of them"], rows)
    rival = max(found.keys() - {EXPLORE}, key=lambda label: (found[label], label))
    return verdict(
        found[EXPLORE] > found[rival],
        f"within {first.cap:g} s {EXPLORE} finds {found[EXPLORE]} of the {len(cells)} bugs. "
        f"The best other variant, {rival}, finds {found[rival]}, and random play {found[RANDOM]}.",
    )


def speed_up(row: dict[str, Cell], rival: str) -> float:
    return median_time(row[rival]).value / median_time(row[EXPLORE]).value


def speed_up_text(row: dict[str, Cell], rival: str) -> str:
    match is_found(row[EXPLORE]), is_found(row[rival]):
        case False, False:
            return "unknown"
        case ours, theirs:
            return f"{'' if ours == theirs else '> ' if ours else '< '}{speed_up(row, rival):,.1f}"


def time_text(cell: Cell) -> str:
    bound = "" if is_found(cell) else "> "
    return f"{bound}{median_time(cell).value:.3g} ({cell.finds}/{cell.trials})"


def is_faster(rare: Cells) -> bool:
    labels, rivals = (EXPLORE, TURBO, RANDOM), (TURBO, RANDOM)
    print_table(
        [
            "rare bug",
            *(f"{it}, median s" for it in labels),
            *(f"{it} / {EXPLORE}" for it in rivals),
        ],
        (
            [
                bug,
                *(time_text(row[it]) for it in labels),
                *(speed_up_text(row, it) for it in rivals),
            ]
            for bug, row in rare.items()
        ),
    )
    ratios = [[speed_up(row, rival) for row in rare.values()] for rival in rivals]
    over_turbo, over_random = map(statistics.geometric_mean, ratios)
    counts = [sum(ratio >= LEAST_SPEED_UP for ratio in each) for each in ratios]
    return verdict(
        over_turbo >= LEAST_SPEED_UP,
        f"on the {len(rare)} rare bugs {EXPLORE} is {over_turbo:.1f} times as fast as {TURBO} (the "
        f"goal is {LEAST_SPEED_UP}), and {over_random:.1f} times as fast as random play. These are "
        f"geometric means, in which a median counts as at least {RESOLUTION_SECONDS} s and at most "
        f"the cap. Bug by bug, it is {LEAST_SPEED_UP} times as fast as {TURBO} on {counts[0]}, and "
        f"as random play on {counts[1]}.",
    )


def covers_sooner(cells: Cells) -> bool:
    columns = [(it, time) for time in (EARLY_SECONDS, LATE_SECONDS) for it in (EXPLORE, RANDOM)]
    edges = {
        (game, label, time): float(np.median(edges_at(row[label], np.array([time]))))
        for game, row in cells.items()
        for label, time in columns
    }
    print_table(
        ["median edges", *(f"{label}, {time} s" for label, time in columns)],
        ([game, *(f"{edges[game, *column]:g}" for column in columns)] for game in cells),
    )
    ours, random = (
        sum(
            edges[game, label, EARLY_SECONDS] >= edges[game, RANDOM, LATE_SECONDS] for game in cells
        )
        for label in (EXPLORE, RANDOM)
    )
    return verdict(
        ours >= LEAST_GAMES,
        f"in {EARLY_SECONDS} s {EXPLORE} covers what random play does in {LATE_SECONDS} s on "
        f"{ours} of {len(cells)} games (the goal is {LEAST_GAMES}). Random play itself does so on "
        f"{random}.",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bugs", type=Path, nargs="?", help="the results of real-bugs or rare-bugs")
    parser.add_argument("coverage", type=Path, nargs="?", help="the results of coverage")
    options, rare = parser.parse_args(), games_of("rare-bugs")
    if not options.bugs:
        options.bugs, options.coverage = PUBLISHED / "real-bugs", PUBLISHED / "coverage"
    try:
        bugs = cells_of(options.bugs, (EXPLORE, TURBO, RANDOM), rare)
        goals = [finds_most(bugs), is_faster({bug: bugs[bug] for bug in rare})]
        if options.coverage:
            curves = cells_of(options.coverage, (EXPLORE, RANDOM), games_of("coverage"))
            if min(row[RANDOM].cap for row in curves.values()) < LATE_SECONDS:
                raise InputError(f"the trials of {options.coverage} end before {LATE_SECONDS} s")
            goals.append(covers_sooner(curves))
    except GamefuzzError as error:
        parser.exit(error.exit_code, f"{error}\n")
    parser.exit(not all(goals))


if __name__ == "__main__":
    main()

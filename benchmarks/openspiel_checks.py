"""Measures what the checks cost: moves a CPU second with all of them, against that with none.

    python benchmarks/openspiel_checks.py [--seconds 3] [--every 6] [NAME ...]

It takes every sixth of OpenSpiel's games in the order of their names, and fuzzes each twice with
the default variant: built with no check code and no bounds checks, and built with both. A failure
ends only its own game, so a check that fails is paid for like any other.
"""

import argparse
import statistics
import sys
from dataclasses import replace

from openspiel_games import chosen_games, game_files, spec_of

from gamefuzz.build.builders import open_toolchain
from gamefuzz.build.cache import BuildCache
from gamefuzz.engines import Search
from gamefuzz.engines.libfuzzer import LIBFUZZER
from gamefuzz.execution.supervisor import Job, supervise
from gamefuzz.model.games import Framework, Game, OpenSpielSource
from gamefuzz.model.limits import Limits
from gamefuzz.runtime.record import Ending
from gamefuzz.targets.linking import build_target
from gamefuzz.targets.openspiel.checks import CHECKS
from gamefuzz.variants import DEFAULT_VARIANTS

GOAL = 1 / 3
SEEDS = (1, 2, 3)
MOST_RESTARTS = 30


def moves_a_second(cache: BuildCache, spec: str, is_checked: bool, seconds: float) -> float | None:
    """None if the game cannot be fuzzed for that long."""
    checks = dict(enumerate(check.name for check in CHECKS)) if is_checked else {}
    variant = replace(DEFAULT_VARIANTS[Framework.OPENSPIEL], checks=frozenset(checks.values()))
    game = Game("game", openspiel=OpenSpielSource(spec=spec))
    binary = build_target(cache, game, variant, LIBFUZZER).binary
    limits = Limits(seconds / len(SEEDS), hang_seconds=60, memory_mb=4096)
    known: frozenset[int] = frozenset()
    moves, cpu_seconds = 0, 0.0
    for seed in SEEDS:
        search = Search(seed, dict(variant.options["libfuzzer"]))
        job = Job(binary, LIBFUZZER.name, search, 1, limits, checks=tuple(checks))
        while (seen := supervise(replace(job, known_failures=known))).record.signature:
            known |= {seen.record.signature}
            if len(known) > MOST_RESTARTS:
                return None
        if seen.record.ending not in (Ending.CAP, Ending.NONE) or not seen.cpu_seconds:
            return None
        moves, cpu_seconds = moves + seen.record.moves, cpu_seconds + seen.cpu_seconds
    return moves / cpu_seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="default: a sample of the registered games")
    parser.add_argument("--seconds", type=float, default=3.0, help="for each game and build")
    parser.add_argument("--every", type=int, default=6, help="1 takes all the games")
    options = parser.parse_args()
    names = chosen_games(options.names)[:: 1 if options.names else options.every]
    ratios = []
    print(f"{'game':30}{'no checks':>12}{'all checks':>12}{'ratio':>8}")
    with open_toolchain(None) as toolchain, game_files() as folder:
        cache = BuildCache(toolchain)
        for name in names:
            plain, checked = (
                moves_a_second(cache, spec_of(name, folder), is_checked, options.seconds)
                for is_checked in (False, True)
            )
            if not plain or checked is None:
                print(f"{name:30}cannot be measured")
                continue
            ratios.append(checked / plain)
            print(f"{name:30}{plain:12,.0f}{checked:12,.0f}{ratios[-1]:8.2f}", flush=True)
    if not ratios:
        return 1
    median = statistics.median(ratios)
    print(f"median ratio of {len(ratios)} games: {median:.2f} (goal: at least {GOAL:.2f})")
    return int(median < GOAL)


if __name__ == "__main__":
    sys.exit(main())

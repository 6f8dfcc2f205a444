"""The moves a second of random play and of the search of states, as a share of a plain loop's.

The plain loop is written for its game: it draws arguments until the move is legal, with the same
optimisation and checks, and with no driver, record or instrumentation. Both are timed in CPU
seconds, in turns, and the best round of each counts. On each RuleBook game the goal is a half for
random play and a fifth for the search.
"""

import argparse
import subprocess
import sys
from pathlib import Path

from gamefuzz.build.cache import BuildCache
from gamefuzz.build.host import HostToolchain
from gamefuzz.build.recipe import CC, CXX, OPTIMISATION, RLC_LIB, WARNINGS, Recipe
from gamefuzz.engines import Search
from gamefuzz.engines.libfuzzer import LIBFUZZER
from gamefuzz.errors import ExitCode
from gamefuzz.execution.supervisor import Job, supervise
from gamefuzz.model.games import Game, OpenSpielSource, RuleBookSource
from gamefuzz.model.limits import Limits
from gamefuzz.model.sanitizers import Sanitizer
from gamefuzz.model.variants import Variant
from gamefuzz.runtime.record import Ending
from gamefuzz.targets.linking import build_target
from gamefuzz.targets.openspiel import core, stock
from gamefuzz.targets.openspiel.program import compile_unit, program
from gamefuzz.targets.rulebook.program import game_object, pruned_object
from gamefuzz.variants import VARIANTS

FOLDER = Path(__file__).with_suffix("")
RULEBOOK = ("sokoban", "snake", "five_in_a_row")
OPENSPIEL = ("tic_tac_toe", "breakthrough", "chess")
GOALS = {"random": 0.5, "explore": 0.2}


def read(name: str) -> bytes:
    return (FOLDER / name).read_bytes()


def plain_loop(cache: BuildCache, objects: list[Recipe], *flags: str) -> Path:
    commands = (
        (CC, OPTIMISATION, *WARNINGS, "-c", "plain.c", "-o", "main.o"),
        (CXX, "-no-pie", "main.o", *(it.outputs[0] for it in objects), *flags, "-o", "plain"),
    )
    files = {"plain.c": read("plain.c")}
    return (
        cache.make(Recipe("the plain loop", commands, ("plain",), files, tuple(objects))) / "plain"
    )


def rulebook_loops(cache: BuildCache, name: str) -> tuple[Game, list[Path]]:
    """The loop is compiled in both of the ways in which a target can be, and the faster counts."""
    files = {"game.rl": read(f"{name}.rl") + b"\n" + read("plain.rl")}
    loops = (
        game_object(cache, files, Sanitizer.NONE, instrumented=False),
        pruned_object(cache, files, Sanitizer.NONE),
    )
    game = Game(name, rl=RuleBookSource(FOLDER / f"{name}.rl"))
    return game, [plain_loop(cache, [loop], f"{RLC_LIB}/libruntime.a") for loop in loops]


def openspiel_loops(cache: BuildCache, name: str) -> tuple[Game, list[Path]]:
    source, variant = OpenSpielSource(spec=name), VARIANTS["os-random"]
    units = stock.needs([stock.games()[name]]).units
    rules = [
        it for it in program(cache, source, variant, Sanitizer.NONE).objects if it.name in units
    ]
    flags, files = (*WARNINGS, f'-DGAME="{name}"'), {"plain.cc": read("plain.cc")}
    loop = compile_unit("the plain loop", "plain.cc", flags, (), files)
    plain = plain_loop(cache, [loop, *rules, *core.libraries()], *core.LINK_FLAGS)
    return Game(name, openspiel=source), [plain]


def plain_rate(binary: Path, seconds: float) -> float:
    command = [str(binary), str(seconds)]
    return float(subprocess.check_output(command, timeout=60 + 20 * seconds))


def fuzzing_rate(binary: Path, variant: Variant, seconds: float, seed: int) -> float:
    alone = variant.plays_alone
    seen = supervise(
        Job(binary, LIBFUZZER.name, Search(seed), 1, Limits(seconds), plays_alone=alone)
    )
    if seen.record.ending is not Ending.CAP or not seen.cpu_seconds:
        raise SystemExit(f"{variant.name} ended early: {seen.record.message or seen.log}")
    return seen.record.moves / seen.cpu_seconds


def best_rates(cache: BuildCache, name: str, seconds: float, rounds: int) -> list[float]:
    """Of the plain loop, and then of each variant in GOALS."""
    prefix, loops_of = ("rlc", rulebook_loops) if name in RULEBOOK else ("os", openspiel_loops)
    game, loops = loops_of(cache, name)
    variants = [VARIANTS[f"{prefix}-{kind}"] for kind in GOALS]
    targets = [(build_target(cache, game, each, LIBFUZZER).binary, each) for each in variants]
    rates = [
        [
            max(plain_rate(loop, seconds) for loop in loops),
            *(fuzzing_rate(*target, seconds, seed) for target in targets),
        ]
        for seed in range(1, rounds + 1)
    ]
    return list(map(max, zip(*rates, strict=True)))


def main() -> int:
    names = (*RULEBOOK, *OPENSPIEL)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", metavar="GAME", help=", ".join(names))
    parser.add_argument("--seconds", type=float, default=1.0, help="of each round")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    if set(options.games) - set(names) or min(options.seconds, options.rounds) <= 0:
        parser.error(f"the games are {', '.join(names)}, and both numbers must be positive")
    cache, is_met = BuildCache(HostToolchain()), True
    print("| game | plain loop | random play | ratio | search of states | ratio |")
    print("| --- " * 6 + "|")
    for name in options.games or names:
        limit, *rates = best_rates(cache, name, options.seconds, options.rounds)
        for rate, goal in zip(rates, GOALS.values(), strict=True):
            is_met &= name not in RULEBOOK or rate / limit >= goal
        cells = " | ".join(f"{rate / 1e6:.3g} M | {rate / limit:.2f}" for rate in rates)
        print(f"| {name} | {limit / 1e6:.3g} M | {cells} |", flush=True)
    return ExitCode.OK if is_met else ExitCode.FLAGGED


if __name__ == "__main__":
    sys.exit(main())

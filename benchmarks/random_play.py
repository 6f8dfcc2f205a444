"""The moves a second of rlc-random and os-random, as a share of a plain loop's.

The plain loop is written for its game: it draws arguments until the move is legal, with the same
optimisation and checks, and with no driver, record or instrumentation. Both are timed in CPU
seconds, in turns, and the best round of each counts. The goal is a half on each RuleBook game.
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
from gamefuzz.runtime.record import Ending
from gamefuzz.targets.linking import build_target
from gamefuzz.targets.openspiel import core, stock
from gamefuzz.targets.openspiel.program import compile_unit, program
from gamefuzz.targets.rulebook.program import game_object
from gamefuzz.variants import VARIANTS

FOLDER = Path(__file__).with_suffix("")
RULEBOOK = ("sokoban", "snake", "five_in_a_row")
OPENSPIEL = ("tic_tac_toe", "breakthrough", "chess")
GOAL = 0.5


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


def rulebook_pair(cache: BuildCache, name: str) -> tuple[Path, Path]:
    game = Game(name, rl=RuleBookSource(FOLDER / f"{name}.rl"))
    files = {"game.rl": read(f"{name}.rl") + b"\n" + read("plain.rl")}
    loop = game_object(cache, files, Sanitizer.NONE, instrumented=False)
    plain = plain_loop(cache, [loop], f"{RLC_LIB}/libruntime.a")
    return plain, build_target(cache, game, VARIANTS["rlc-random"], LIBFUZZER).binary


def openspiel_pair(cache: BuildCache, name: str) -> tuple[Path, Path]:
    source, variant = OpenSpielSource(spec=name), VARIANTS["os-random"]
    units = stock.needs([stock.games()[name]]).units
    rules = [
        it for it in program(cache, source, variant, Sanitizer.NONE).objects if it.name in units
    ]
    flags, files = (*WARNINGS, f'-DGAME="{name}"'), {"plain.cc": read("plain.cc")}
    loop = compile_unit("the plain loop", "plain.cc", flags, (), files)
    plain = plain_loop(cache, [loop, *rules, *core.libraries()], *core.LINK_FLAGS)
    return plain, build_target(cache, Game(name, openspiel=source), variant, LIBFUZZER).binary


def plain_rate(binary: Path, seconds: float) -> float:
    command = [str(binary), str(seconds)]
    return float(subprocess.check_output(command, timeout=60 + 20 * seconds))


def random_rate(binary: Path, seconds: float, seed: int) -> float:
    seen = supervise(
        Job(binary, LIBFUZZER.name, Search(seed), 1, Limits(seconds), plays_alone=True)
    )
    if seen.record.ending is not Ending.CAP or not seen.cpu_seconds:
        raise SystemExit(f"random play ended early: {seen.record.message or seen.log}")
    return seen.record.moves / seen.cpu_seconds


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
    print("| game | plain loop | random play | ratio |\n| --- | --- | --- | --- |")
    for name in options.games or names:
        plain, random = (rulebook_pair if name in RULEBOOK else openspiel_pair)(cache, name)
        rounds = [
            (plain_rate(plain, options.seconds), random_rate(random, options.seconds, seed))
            for seed in range(1, options.rounds + 1)
        ]
        limit, rate = map(max, zip(*rounds, strict=True))
        is_met &= name not in RULEBOOK or rate / limit >= GOAL
        print(
            f"| {name} | {limit / 1e6:.3g} M | {rate / 1e6:.3g} M | {rate / limit:.2f} |",
            flush=True,
        )
    return ExitCode.OK if is_met else ExitCode.FLAGGED


if __name__ == "__main__":
    sys.exit(main())

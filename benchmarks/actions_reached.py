"""The actions of a RuleBook game that `gamefuzz fuzz` reaches, beside those of a plain loop.

The plain loop is the random `main` that a game's author would write: in each state it lists the
legal moves with rlc's library, and makes one. It is optimised, has rlc's checks and no
instrumentation, and starts again after a failure. Its time is CPU time, while `fuzz` goes by the
clock, so load can only count against `fuzz`. The goal is that `fuzz` misses none of its actions.
"""

import argparse
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from string import Template

import gamefuzz
from gamefuzz.build.cache import BuildCache
from gamefuzz.build.host import HostToolchain
from gamefuzz.build.progress import ShownProgress
from gamefuzz.build.recipe import CC, OPTIMISATION, RLC_LIB, WARNINGS, Recipe
from gamefuzz.errors import ExitCode, GamefuzzError
from gamefuzz.model.games import RuleBookSource
from gamefuzz.model.sanitizers import Sanitizer
from gamefuzz.paths import shipped
from gamefuzz.targets.places import SourceMap
from gamefuzz.targets.rulebook.model import GameModel
from gamefuzz.targets.rulebook.program import game_model, pruned_object
from gamefuzz.targets.rulebook.sources import source_files
from gamefuzz.targets.rulebook.stock import with_classes

FOLDER = Path(__file__).with_suffix("")
FAR_DEPTH = 1000
"""What `bug_depth()` returns, here and in plain.c, so that a planted bug cuts few games short."""


@dataclass(frozen=True)
class Reach:
    moves: int
    actions: frozenset[str]


def filled(name: str, **values: object) -> str:
    return Template((FOLDER / name).read_text(encoding="utf-8")).substitute(values)


def plain_source(model: GameModel, integers: int) -> str:
    names = list(dict.fromkeys(statement.name for statement in model.statements))
    statements = "\n".join(
        f"    if gf_name == {names.index(it.name)} and gf_game.resume_index == {it.resume_point}:\n"
        f"        return {it.number}"
        for it in model.statements
    )
    loop = filled("plain.rl", frame=model.state.type.name, start=model.start, statements=statements)
    return f"\n\n{loop}\n{filled('integers.rl', count=integers) if integers else ''}"


def plain_loop(cache: BuildCache, source: RuleBookSource, integers: int) -> Path:
    model = game_model(cache, source)
    files = with_classes(source_files(source), model)
    files[next(iter(files))] += plain_source(model, integers).encode()
    objects = ("plain.c", "game.o", f"{RLC_LIB}/libruntime.a", "-lm")
    recipe = Recipe(
        "the plain loop",
        ((CC, OPTIMISATION, *WARNINGS, "-no-pie", *objects, "-o", "plain"),),
        ("plain",),
        {"plain.c": (FOLDER / "plain.c").read_bytes()},
        (pruned_object(cache, files, Sanitizer.NONE),),
    )
    return cache.make(recipe) / "plain"


def plain_reach(binary: Path, actions: list[str], options: argparse.Namespace) -> Reach:
    printed = subprocess.check_output([binary, str(options.seconds), str(options.seed)])
    moves, *played = map(int, printed.split())
    return Reach(moves, frozenset(actions[number] for number in played))


def fuzz_reach(actions: list[str], options: argparse.Namespace) -> Reach:
    with tempfile.TemporaryDirectory() as folder:
        result = gamefuzz.fuzz(
            options.game,
            folder,
            variant=options.variant,
            depth=FAR_DEPTH,
            time=options.seconds,
            seed=options.seed,
            entry=options.entry,
            include=options.include,
            keep_going=True,
            shrink_time="1s",
            builder="host",
        )
        print(result, file=sys.stderr)
    if result.unreached is None:
        sys.exit(f"{options.variant} did not count the actions that it reached")
    unreached = {f"{name} ({place})" for name, place in result.unreached}
    return Reach(result.tally.moves, frozenset(actions) - unreached)


def compare(options: argparse.Namespace) -> int:
    source = RuleBookSource(options.game, tuple(options.include), options.entry)
    cache, places = BuildCache(HostToolchain(), progress=ShownProgress()), SourceMap(source)
    actions = [
        f"{it.name} ({places.place(it.location.file, it.location.line)})"
        for it in game_model(cache, source).statements
    ]
    plain = plain_reach(plain_loop(cache, source, options.integers), actions, options)
    if not plain.moves:
        sys.exit("the plain loop found no legal move; see --integers")
    fuzzed = fuzz_reach(actions, options)
    print(f"| {options.seconds:g} s of | moves | actions, of {len(set(actions))} | only here |")
    print("| --- | --- | --- | --- |")
    for name, own, other in (("a plain loop", plain, fuzzed), (options.variant, fuzzed, plain)):
        only = ", ".join(sorted(own.actions - other.actions))
        print(f"| {name} | {own.moves:,} | {len(own.actions)} | {only} |")
    return ExitCode.OK if plain.actions <= fuzzed.actions else ExitCode.FLAGGED


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?", type=Path, default=shipped("games/rl/backgammon.rl"))
    parser.add_argument("--seconds", type=float, default=10.0, help="for each of the two")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--variant", default="rlc-explore")
    parser.add_argument("--entry", help="as for `gamefuzz fuzz`")
    parser.add_argument("--include", type=Path, action="append", default=[], metavar="DIR")
    parser.add_argument(
        "--integers",
        type=int,
        default=32,
        metavar="N",
        help="the plain loop tries 0 to N - 1 for a plain Int; 0 if the game enumerates Int itself",
    )
    options = parser.parse_args()
    if not 0 < options.seconds < float("inf") or options.integers < 0:
        parser.error("--seconds must be positive, and --integers not negative")
    try:
        return compare(options)
    except GamefuzzError as error:
        print(error, file=sys.stderr)
        return error.exit_code


if __name__ == "__main__":
    sys.exit(main())

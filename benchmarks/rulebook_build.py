"""The CPU seconds of each part of a RuleBook game's first build, as `gamefuzz fuzz` makes it."""

import argparse
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from gamefuzz.build.cache import BuildCache
from gamefuzz.build.host import HostToolchain
from gamefuzz.errors import ExitCode, GamefuzzError
from gamefuzz.model.findings import FindingKind
from gamefuzz.model.games import Framework, RuleBookSource
from gamefuzz.paths import shipped
from gamefuzz.targets.rulebook.program import offered_checks
from gamefuzz.variants import VARIANTS
from gamefuzz.workflows.fuzzing.player import GameUnderTest


def cpu_seconds() -> float:
    """Of this process, and of the compilers that it has run."""
    times = os.times()
    return times.user + times.system + times.children_user + times.children_system


@contextmanager
def row(part: str) -> Iterator[None]:
    began = cpu_seconds()
    yield
    print(f"| {part} | {cpu_seconds() - began:.1f} |", flush=True)


def measure(cache: BuildCache, source: RuleBookSource, variants: list[str]) -> None:
    print("| part | CPU seconds |\n| --- | --- |")
    with row("reading the game"):
        checks = offered_checks(cache, source)
        game = GameUnderTest.read(cache, source.path.stem, source, checks=checks)
    with row("the player"):
        game.player(FindingKind.CRASH)
    for name in variants:
        with row(f"`{name}`"):
            game.target(replace(VARIANTS[name], checks=checks))


def main() -> int:
    names = [name for name, it in VARIANTS.items() if it.framework is Framework.RULEBOOK]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?", type=Path, default=shipped("games/rl/backgammon.rl"))
    parser.add_argument("--variants", nargs="+", choices=names, default=["rlc-explore"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        cache = BuildCache(HostToolchain(), Path(folder))
        try:
            measure(cache, RuleBookSource(options.game), options.variants)
        except GamefuzzError as error:
            print(error, file=sys.stderr)
            return error.exit_code
    return ExitCode.OK


if __name__ == "__main__":
    sys.exit(main())

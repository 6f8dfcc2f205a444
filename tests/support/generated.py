"""Builds RL games from text, and runs their targets for a fixed number of execs."""

import subprocess
from pathlib import Path
from textwrap import dedent

from gamefuzz import plugins
from gamefuzz.execution.cores import fixed_addresses
from gamefuzz.execution.replay import play_moves, trace_input
from gamefuzz.model.games import Game, RuleBookSource
from gamefuzz.model.sanitizers import Sanitizer
from gamefuzz.runtime.record import create_record, read_record, target_environment
from gamefuzz.targets.linking import build_target
from gamefuzz.variants import VARIANTS

HOOKS = "ext fun bug_depth() -> Int\next fun planted_bug()\n"


class Workbench:
    def __init__(self, builds, folder):
        self.builds, self.folder = builds, folder

    def write(self, text, name="game.rl", **options):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(dedent(text).lstrip("\n") + "\n" + HOOKS * (name == "game.rl"))
        return RuleBookSource(path, **options)

    def build(self, game, variant="rlc-full", sanitizer=Sanitizer.NONE):
        if isinstance(game, str):
            game = self.write(game)
        if isinstance(game, RuleBookSource):
            game = Game("game", rl=game)
        variant = VARIANTS[variant] if isinstance(variant, str) else variant
        return build_target(
            self.builds, game, variant, plugins.engines().parts["libfuzzer"], sanitizer
        )

    def fuzz(self, target, execs=20_000, *flags, depth=1, cap=None, **settings):
        record = self.folder / "record"
        create_record(record, 16384)
        with fixed_addresses():
            subprocess.run(
                [target.binary, "-seed=1", f"-runs={execs}", *flags],
                env=target_environment(Path(record.name), depth=depth, cap_seconds=cap, **settings),
                cwd=self.folder,
                capture_output=True,
                timeout=300,
            )
        return read_record(record)

    def trace(self, target, data, depth=1, **options):
        return trace_input(target.binary, target.notation, data, depth=depth, **options)

    def play(self, target, moves, depth=1, **options):
        return play_moves(target.binary, target.notation, moves, depth=depth, **options)

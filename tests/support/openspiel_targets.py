"""Builds and runs OpenSpiel targets for tests."""

from dataclasses import replace
from pathlib import Path

from gamefuzz import plugins
from gamefuzz.engines import Search
from gamefuzz.execution.replay import play_moves, trace_input
from gamefuzz.execution.supervisor import Job, supervise
from gamefuzz.model.games import Game, OpenSpielSource
from gamefuzz.model.limits import Limits
from gamefuzz.model.sanitizers import Sanitizer
from gamefuzz.targets.linking import build_target
from gamefuzz.targets.openspiel.checks import CHECKS, RELEASED_CHECKS
from gamefuzz.targets.openspiel.parameters import environment
from gamefuzz.variants import VARIANTS

QUIRKY = Path(__file__).parents[1] / "openspiel" / "games" / "quirky.cc"
PROMISING = QUIRKY.with_name("promising.cc")
ALL_CHECKS = frozenset(check.name for check in CHECKS)


def build(builds, source, variant="os-whitebox", sanitizer=Sanitizer.NONE, checks=frozenset()):
    game, chosen = Game("game", openspiel=source), replace(VARIANTS[variant], checks=checks)
    return build_target(builds, game, chosen, plugins.engines().parts["libfuzzer"], sanitizer)


def quirky(quirk):
    return OpenSpielSource(QUIRKY, f"quirky(quirk={quirk})")


def settings(checks=(), spec=None, depth=1, **others):
    """`checks` are names, and `spec` gives the game other parameters than it was built with."""
    return {
        "checks": tuple(number for number, check in enumerate(CHECKS) if check.name in checks),
        "environment": environment(OpenSpielSource(spec=spec)) if spec else {},
        "depth": depth,
        **others,
    }


def names_run(record):
    return {CHECKS[number].name for number in record.checks_run}


def trace(target, data, **options):
    return trace_input(target.binary, target.notation, data, **settings(**options))


def play(target, moves, **options):
    return play_moves(target.binary, target.notation, moves, **settings(**options))


def fuzz(target, *, execs=2000, checks=RELEASED_CHECKS, **options):
    """The record after an ending, or else after at least `execs` inputs."""
    latest = []
    limits, asked = Limits(300, 300, 4096), settings(checks, **options)
    return supervise(
        Job(target.binary, "libfuzzer", Search(1), limits=limits, **asked),
        cancelled=lambda: bool(latest) and latest[-1].execs >= execs,
        on_tick=lambda record, _log: latest.append(record),
    ).record

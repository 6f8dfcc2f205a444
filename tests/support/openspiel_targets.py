"""Builds and runs OpenSpiel targets for tests."""

from pathlib import Path

from gamefuzz import plugins
from gamefuzz.engines import Search
from gamefuzz.execution.supervisor import Job, supervise
from gamefuzz.model.games import Game, OpenSpielSource
from gamefuzz.model.limits import Limits
from gamefuzz.model.sanitizers import Sanitizer
from gamefuzz.targets.linking import build_target
from gamefuzz.variants import VARIANTS

QUIRKY = Path(__file__).parents[1] / "openspiel" / "games" / "quirky.cc"


def build(builds, source, variant="os-whitebox", sanitizer=Sanitizer.NONE):
    game = Game("game", openspiel=source)
    return build_target(
        builds, game, VARIANTS[variant], plugins.engines().parts["libfuzzer"], sanitizer
    )


def quirky(quirk):
    return OpenSpielSource(QUIRKY, f"quirky(quirk={quirk})")


def fuzz(target, *, depth=1, execs=2000, hunting=True):
    """The record after an ending, or else after at least `execs` inputs."""
    latest = []
    job = Job(target.binary, "libfuzzer", Search(1), depth, Limits(300, 300, 4096), hunting)
    return supervise(
        job,
        cancelled=lambda: bool(latest) and latest[-1].execs >= execs,
        on_tick=lambda record, _log: latest.append(record),
    ).record

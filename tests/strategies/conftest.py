from functools import cache
from pathlib import Path

import pytest

from gamefuzz.model.games import Game, RuleBookSource, shipped_games
from gamefuzz.model.limits import Limits
from gamefuzz.targets.rulebook.tracing.target import build_traced
from gamefuzz.workflows.strategies.tracer import Tracer

GAMES = Path(__file__).with_name("games")


@pytest.fixture(scope="session")
def open_tracer(builds):
    @cache
    def target(name):
        own = GAMES / f"{name}.rl"
        return build_traced(
            builds, Game(name, RuleBookSource(own)) if own.exists() else shipped_games()[name]
        )

    def open_(name, depth=1, hang_seconds=2, **options):
        return Tracer(target(name), depth, Limits(None, hang_seconds, 64), **options)

    return open_


@pytest.fixture
def known(open_tracer):
    with open_tracer("known") as tracer:
        yield tracer

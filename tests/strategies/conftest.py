from functools import cache
from pathlib import Path

import pytest

from gamefuzz.model.games import RuleBookSource, shipped_games
from gamefuzz.model.limits import Limits
from gamefuzz.model.tracing import Conditions
from gamefuzz.targets.rulebook.tracing.target import build_traced
from gamefuzz.workflows.strategies import serving

GAMES = Path(__file__).with_name("games")


@pytest.fixture(scope="session")
def traced_game(builds):
    @cache
    def target(name):
        own = GAMES / f"{name}.rl"
        return build_traced(
            builds, RuleBookSource(own) if own.exists() else shipped_games()[name].rl
        )

    return target


@pytest.fixture(scope="session")
def open_tracer(traced_game):
    def open_(name, depth=1, hang_seconds=2, max_moves=12, **options):
        conditions = Conditions(depth, Limits(None, hang_seconds, 64), max_moves)
        return serving.open_tracer(traced_game(name), conditions, **options)

    return open_


@pytest.fixture
def known(open_tracer):
    with open_tracer("known") as tracer:
        yield tracer

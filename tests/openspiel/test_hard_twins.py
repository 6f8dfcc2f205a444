"""The OpenSpiel twin of a hard game has its bug at the end of the same moves."""

import pytest

from gamefuzz.build.recipe import unity_source
from gamefuzz.model.games import OpenSpielSource, hard_games
from gamefuzz.runtime.record import Ending
from support.hard_traces import TRACES
from support.openspiel_targets import ALL_CHECKS, build, play

pytestmark = pytest.mark.xdist_group("hard_twins")

TWINS = {name: game.openspiel.path for name, game in hard_games().items() if game.openspiel}


@pytest.fixture(scope="module")
def target(builds, tmp_path_factory):
    """All the twins in one file, so that they are compiled at once."""
    folder = tmp_path_factory.mktemp("twins")
    for path in (*TWINS.values(), TWINS["sokoban"].with_name("hard_game.h")):
        (folder / path.name).write_bytes(path.read_bytes())
    (folder / "all.cc").write_bytes(unity_source(path.name for path in TWINS.values()))
    return build(builds, OpenSpielSource(folder / "all.cc"), checks=ALL_CHECKS)


@pytest.mark.parametrize("name", TWINS)
def test_the_known_trace_reaches_the_bug_with_its_last_move(target, name):
    replay = play(target, TRACES[name], spec=name, checks=ALL_CHECKS)
    assert (replay.record.ending, replay.skipped) == (Ending.PLANTED_BUG, ())
    assert len(replay.moves) == len(TRACES[name])

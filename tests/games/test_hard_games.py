"""Each hard game has a bug that a known trace reaches, and that random play does not."""

import pytest

from gamefuzz.config import load_experiment
from gamefuzz.model.games import hard_games
from gamefuzz.runtime.record import Ending
from support.hard_traces import TRACES


@pytest.mark.parametrize("name", hard_games())
def test_a_known_trace_reaches_the_bug_and_random_play_does_not(bench, name):
    target, moves = bench.build(hard_games()[name], "rlc-random"), TRACES[name]
    replay = bench.play(target, moves)
    assert (replay.record.ending, replay.skipped) == (Ending.PLANTED_BUG, ())
    assert list(replay.moves) == moves
    assert bench.play(target, moves[:-1]).record.ending is Ending.NONE
    record = bench.fuzz(target, 1000)
    assert record.ending is Ending.NONE
    assert record.moves > 1000


def test_each_hard_game_is_in_one_config():
    configs = map(load_experiment, ["hard", "hard-held-out"])
    listed = [entry.game.name for config in configs for entry in config.games]
    assert sorted(listed) == list(hard_games())

"""The features of rlc-turbo, os-turbo and rlc-random, each on a game that needs it."""

import pytest

from gamefuzz.model.games import shipped_games
from gamefuzz.runtime.record import Ending
from gamefuzz.variants import VARIANTS

SEEDED = bytes([210, 1, 2, 3])


def hunt(bench, game, variant, execs, depth=1):
    target = bench.build(game, variant)
    flags = [
        f"-{name}={value}" for name, value in VARIANTS[variant].options.get("libfuzzer", {}).items()
    ]
    record = bench.fuzz(target, execs, *flags, depth=depth)
    if record.ending is Ending.PLANTED_BUG:
        replay = bench.trace(target, record.input, depth=depth)
        assert replay.record.ending is Ending.PLANTED_BUG, "a finding must replay from its input"
        return True
    assert (record.ending, record.execs) == (Ending.NONE, execs)
    return False


LONG = """
act play() -> Game:
    frm steps = 0
    while steps < 900:
        act step(Int x) {x >= 0, x < 1000}
        steps = steps + 1
    planted_bug()
"""
ONE_SIDED = """
act play() -> Game:
    frm left = 40
    while left > 0:
        left = left - 1
        actions:
            act stay()
            act leave()
            return
    planted_bug()
"""
LOCK = """
act play() -> Game:
    frm opened = 0
    frm turns = 0
    while opened < 40:
        act turn(Int digit) {digit >= 0, digit < 6}
        turns = turns + 1
        if turns == 200:
            return
        if digit != (((opened * opened) + (opened / 5)) % 6):
            opened = -1
        opened = opened + 1
    planted_bug()
"""


def test_finishing_reaches_a_deep_bug_with_the_first_seed(bench):
    assert hunt(bench, LONG, "rlc-turbo", 3)
    assert not hunt(bench, LONG, "rlc-turbo-no-finish", 3)


def test_swarms_play_games_that_even_choice_never_does(bench):
    def wins(variant):
        target = bench.build(ONE_SIDED, variant)
        endings = [bench.trace(target, bytes([210, n, 0, 0])).record.ending for n in range(100)]
        return endings.count(Ending.PLANTED_BUG)

    assert (wins("rlc-turbo") > 0, wins("rlc-turbo-no-swarm")) == (True, 0)


def test_state_feedback_and_whole_moves_open_a_lock(bench):
    assert hunt(bench, LOCK, "rlc-turbo", 10_000)
    for lesser in ("rlc-turbo-no-state", "rlc-turbo-no-moves", "rlc-random"):
        assert not hunt(bench, LOCK, lesser, 10_000), lesser


def test_compare_tracing_passes_an_opaque_precondition(bench):
    game = """
    fun matches(Int x) -> Bool:
        assert(x != 0 or x == 0, "keeps this helper opaque")
        return x == 81985529216486895
    act play() -> Game:
        act guess(Int x) {matches(x)}
        planted_bug()
    """
    assert hunt(bench, game, "rlc-turbo", 300_000)


def test_inputs_that_every_trial_starts_with_play_no_game(bench):
    target = bench.build(LONG, "rlc-turbo")
    assert [bench.trace(target, data).moves for data in (b"", b"\n")] == [(), ()]


def test_the_header_limits_the_moves_that_are_made_up(bench):
    given = (7).to_bytes(2, "little") + (999).to_bytes(2, "little")
    moves = bench.trace(bench.build(LONG, "rlc-turbo"), bytes([203, 0, 0, 0]) + given).moves
    assert (moves[:2], len(moves)) == (("step {x: 7}", "step {x: 999}"), 2 + 8)


def test_random_play_ignores_the_moves_in_its_input(bench):
    moves = bench.trace(bench.build(LONG, "rlc-random"), SEEDED + bytes(200)).moves
    assert len(set(moves[:100])) > 80


@pytest.mark.parametrize("variant", ["rlc-turbo", "os-turbo", "rlc-random"])
@pytest.mark.parametrize(("name", "depth"), [("blackjack", 79), ("tic_tac_toe", 46)])
def test_the_thesis_deepest_bugs_take_few_execs(bench, variant, name, depth):
    assert hunt(bench, shipped_games()[name], variant, 1000, depth)


def test_a_searched_game_steered_by_an_array_replays_from_its_input(bench):
    game = """
    act play() -> Game:
        frm heights : Int[9]
        while true:
            act stack(Int x, Int y) {x >= 0, x < 9, y >= 0, y < 9, (x * y) % 7 == 3}
            heights[x] = heights[x] + 1
            if x != 5:
                heights[5] = 0
            if heights[5] == 25:
                planted_bug()
    """
    assert hunt(bench, game, "rlc-turbo", 20_000)

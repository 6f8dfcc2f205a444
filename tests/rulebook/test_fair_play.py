"""How often the exact variants play each legal move."""

import random
from collections import Counter

import pytest
from scipy import stats

from gamefuzz import explain
from gamefuzz.runtime.record import Ending

MOVES = 4096
INPUTS = {
    "rlc-random": bytes([212, 1, 2, 3]),
    "rlc-turbo-no-swarm": bytes([212, 1, 2, 3]),
    "rlc-exact": random.Random(1).randbytes(MOVES),
}
SETUP = "".join(f"    act setup{number}()\n" for number in range(30))
RULES = f"""{SETUP}    frm shots = 0
    while shots < 8:
        actions:
            act end_phase()
                return
            act shoot()
                shots = shots + 1
    planted_bug()
"""
FLAT = f"act play() -> Game:\n{RULES}"
NESTED = f"""act phase() -> Phase:
{RULES}
act turn() -> Turn:
    subaction* _phase = phase()
act play() -> Game:
    subaction* current = turn()
"""


def endless(*actions):
    listed = "".join(f"            act {action}\n" for action in actions)
    return f"act play() -> Game:\n    while true:\n        actions:\n{listed}"


def assert_shares(moves, weights):
    counts = Counter(moves)
    assert set(counts) == set(weights)
    assert len(moves) >= MOVES
    expected = [len(moves) * weight / sum(weights.values()) for weight in weights.values()]
    assert stats.chisquare([counts[move] for move in weights], expected).pvalue > 0.001


@pytest.mark.parametrize("variant", INPUTS)
def test_a_repair_favours_no_action_and_no_value(bench, variant):
    """Every choice is among a power of two, so that rlc-exact's first pick is even too."""
    game = endless(
        "blocked(Int x) {x >= 0, x < 4, x * x == 5}",
        "few(Int x) {x >= 0, x < 16, (x * x) % 32 == 1 or x * x == 4}",
        "pair(Int x, Int y) {x >= 0, x < 4, y >= 0, y < 4, x * y == 6 or x * y == 9}",
        "rest()",
    )
    replay = bench.trace(bench.build(game, variant), INPUTS[variant])
    weights = {f"few {{x: {x}}}": 4 for x in (1, 2, 15)} | {"rest {}": 12}
    weights |= {"pair {x: 2, y: 3}": 6, "pair {x: 3, y: 2}": 3, "pair {x: 3, y: 3}": 3}
    assert_shares(replay.moves, weights)
    assert replay.record.illegal_picks == 0


def test_an_action_too_wide_to_search_keeps_its_share_of_random_play(bench):
    game = endless(
        "wide(Int x) {x % 3 == 0}",
        "many(Int x, Int y) {x >= 0, x < 4, y >= 0, y < 20000, x * x == 4}",
        "hopeless(Int x) {x % 1000003 == 777777}",
        "rest()",
    )
    moves = bench.trace(bench.build(game, "rlc-random"), INPUTS["rlc-random"]).moves
    assert_shares([move.split()[0] for move in moves], {"wide": 1, "many": 1, "rest": 1})


@pytest.mark.parametrize("variant", ["rlc-random", "rlc-exact"])
def test_the_same_rules_in_a_subaction_play_the_same_games(bench, variant):
    flat, nested = (bench.build(game, variant) for game in (FLAT, NESTED))
    for seed in range(20):
        data = bytes([210, seed, 0, 255])
        assert bench.trace(nested, data).moves == bench.trace(flat, data).moves


@pytest.mark.parametrize("game", [FLAT, NESTED], ids=["flat", "nested"])
def test_random_play_finds_a_bug_that_one_game_in_256_reaches(bench, game):
    assert bench.fuzz(bench.build(game, "rlc-random"), 3000).ending is Ending.PLANTED_BUG


def test_a_subaction_behind_an_index_is_played_as_evenly(bench):
    game = f"""
act phase() -> Phase:
{SETUP}    while true:
        actions:
            act left()
            act right()
act play() -> Game:
    frm phases : Phase[2]
    frm current = 1
    phases[current] = phase()
    subaction* phases[current]
"""
    moves = bench.trace(bench.build(game, "rlc-random"), bytes([213, 1, 2, 3])).moves
    assert_shares(moves[30:], {"left {}": 1, "right {}": 1})


def test_only_an_exact_variant_looks_into_a_subaction(bench):
    source = bench.write(NESTED)
    exact, full = (explain(source.path, variant=name) for name in ("rlc-exact", "rlc-full"))
    assert "current._phase.resume_index == 31" in exact
    assert ", with shoot\n" in exact
    assert "at resume point 1, with setup0, setup1" in full
    assert bench.trace(bench.build(source, "rlc-full"), bytes([31])).record.illegal_picks == 1

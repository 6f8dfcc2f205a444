"""Known traces to the bugs of the harder games, and near misses."""

import pytest

from gamefuzz.model.games import Framework, shipped_games
from gamefuzz.runtime.record import Ending
from gamefuzz.targets.rulebook.kind import RuleBook
from gamefuzz.variants import PLAYERS


@pytest.fixture
def play(bench):
    def play(name, moves, depth):
        target = bench.build(shipped_games()[name], PLAYERS[Framework.RULEBOOK])
        return bench.play(target, moves, depth)

    return play


def assert_ends(replay, moves, ending):
    assert (replay.record.ending, replay.skipped) == (ending, ())
    assert list(replay.moves) == moves


def marks(*squares):
    return [f"mark {{x: {x}, y: {y}}}" for x, y in squares]


DIAGONAL = marks((2, 0), (0, 0), (1, 1), (1, 0), (0, 2))
ROW = marks((0, 0), (0, 1), (1, 0), (1, 1), (2, 0))


@pytest.mark.parametrize("depth", [1, 40])
def test_a_streak_of_diagonals_is_the_bug(play, depth):
    moves = ROW + DIAGONAL * depth
    assert_ends(play("diagonal_streak", moves, depth), moves, Ending.PLANTED_BUG)


def test_another_win_breaks_the_streak(play):
    moves = DIAGONAL * 2 + ROW + DIAGONAL * 2 + ROW
    assert_ends(play("diagonal_streak", moves + DIAGONAL * 3, 3), moves, Ending.NONE)


def climbs(count):
    seed, factors = 1, []
    for _ in range(2 * count):
        seed = seed * 48271 % (2**31 - 1)
        factors.append(2 + seed % 98)
    return [f"climb {{a: {a}, b: {b}}}" for a, b in zip(factors[::2], factors[1::2], strict=True)]


@pytest.mark.parametrize("depth", [1, 40])
def test_the_top_of_the_ladder_is_the_bug(play, depth):
    assert_ends(play("factor_ladder", climbs(depth), depth), climbs(depth), Ending.PLANTED_BUG)


@pytest.mark.parametrize(("slip", "turns"), [("step_down {}", 7), ("jump_off {}", 10)])
def test_a_slip_costs_rungs(play, slip, turns):
    moves = climbs(turns)
    moves[4] = slip
    assert_ends(play("factor_ladder", moves[:-1], 5), moves[:-1], Ending.NONE)
    assert_ends(play("factor_ladder", moves, 5), moves, Ending.PLANTED_BUG)


def test_wrong_factors_do_not_climb(play):
    replay = play("factor_ladder", ["climb {a: 2, b: 2}"], 1)
    assert (replay.record.ending, replay.skipped) == (Ending.NONE, (0,))


def turn(first, second, *steps, roll="roll"):
    moves = [f"move {{point: {point}, die: {die}}}" for point, die in steps]
    return [f"{roll} {{first: {first}, second: {second}}}", *moves]


NO_DOUBLE, DOUBLE = "consider_cube {doubles: false}", "consider_cube {doubles: true}"
TAKE, DROP = "answer_double {takes: true}", "answer_double {takes: false}"
TWO_BLOTS = turn(2, 1, (6, 2), (6, 1), roll="opening_roll")
NO_ENTRY = [NO_DOUBLE, *turn(6, 6)]
ON_THE_BAR = {
    2: [*TWO_BLOTS, NO_DOUBLE, *turn(3, 4, (24, 3), (24, 4)), *NO_ENTRY],
    4: [
        *TWO_BLOTS,
        *[NO_DOUBLE, *turn(2, 1, (13, 2), (11, 1))],
        *[NO_DOUBLE, *turn(3, 4, (6, 3), (6, 4))],
        *[NO_DOUBLE, *turn(1, 1, (24, 1), (23, 1), (22, 1), (21, 1))],
        *NO_ENTRY,
    ],
}


@pytest.mark.parametrize("depth", ON_THE_BAR)
def test_a_take_from_the_bar_is_the_bug(play, depth):
    moves = [*ON_THE_BAR[depth], DOUBLE, TAKE]
    assert_ends(play("backgammon", moves, depth), moves, Ending.PLANTED_BUG)
    assert_ends(play("backgammon", moves, depth + 1), moves, Ending.NONE)


def test_a_drop_ends_the_game(play):
    moves = [*ON_THE_BAR[2], DOUBLE, DROP]
    assert_ends(play("backgammon", moves + turn(1, 2), 2), moves, Ending.NONE)


@pytest.mark.parametrize(
    "moves",
    [
        pytest.param(turn(3, 3, roll="opening_roll"), id="an opening tie"),
        pytest.param(turn(2, 1, (13, 1), roll="opening_roll"), id="a held point"),
        pytest.param(turn(2, 1, (6, 2), (6, 2), roll="opening_roll"), id="a spent die"),
        pytest.param(turn(6, 1, (6, 6), roll="opening_roll"), id="bearing off early"),
        pytest.param([*TWO_BLOTS[:-1], NO_DOUBLE], id="a die left unplayed"),
        pytest.param([*ON_THE_BAR[2][:-1], *turn(2, 1, (13, 2))], id="ignoring the bar"),
        pytest.param(
            [
                *TWO_BLOTS,
                DOUBLE,
                TAKE,
                *turn(2, 1, (13, 2), (11, 1)),
                NO_DOUBLE,
                *turn(2, 1, (13, 2), (11, 1)),
                DOUBLE,
            ],
            id="the other's cube",
        ),
    ],
)
def test_backgammon_refuses(play, moves):
    assert play("backgammon", moves, 15).skipped == (len(moves) - 1,)


@pytest.mark.parametrize("name", ["diagonal_streak", "factor_ladder", "backgammon"])
def test_there_is_no_shallow_fault_or_dead_end(bench, name):
    target = bench.build(shipped_games()[name], "rlc-exact")
    dead_end = RuleBook().check_numbers({"dead_end"})
    record = bench.fuzz(target, 1500, "-len_control=0", depth=500, checks=dead_end)
    assert (record.ending, record.checks_run) == (Ending.NONE, set(dead_end))
    assert record.moves > 1500

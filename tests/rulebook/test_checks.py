"""Each check fires in a game that breaks its promise, and in no other."""

from dataclasses import replace
from pathlib import Path

import pytest

from gamefuzz.model.games import RuleBookSource, scalable_games
from gamefuzz.runtime.record import Ending
from gamefuzz.targets.rulebook.checks import CHECKS
from gamefuzz.targets.rulebook.driver import emit_driver
from gamefuzz.targets.rulebook.program import check_warnings, game_model, offered_checks
from gamefuzz.variants import VARIANTS

GAMES = Path(__file__).with_name("games")
NAMES = [check.name for check in CHECKS]
ALL = range(len(CHECKS))
TURBO = replace(VARIANTS["rlc-turbo"], checks=frozenset(NAMES))
WHOLE_GAME = ["shuffle", *["step {which: 2}"] * 3, "open", "close", "leave"]


def build(bench, name):
    return bench.build(RuleBookSource(GAMES / f"{name}.rl"), TURBO)


def without(name):
    return [number for number in ALL if NAMES[number] != name]


def warnings(record):
    return [warning.text for warning in record.warnings]


def test_a_sound_game_passes_every_check(bench):
    record = bench.fuzz(build(bench, "faults"), 3000, checks=ALL)
    assert (record.ending, record.warnings) == (Ending.NONE, ())
    assert record.checks_run == set(ALL)
    assert offered_checks(bench.builds, RuleBookSource(GAMES / "faults.rl")) == set(NAMES)


@pytest.mark.parametrize(
    ("fault", "check", "moves", "message"),
    [
        (2, "invariant", 0, "invariant: the invariant of Game (faults.rl, line 79) is false"),
        (3, "invariant", 2, "invariant: the invariant of Game"),
        (4, "invariant", 2, "invariant: the invariant of Purse (purse.rl, line 8) is false"),
        (5, "invariant", 2, "invariant: the invariant of Purse"),
        (6, "invariant", 2, "invariant: the invariant of Token"),
        (11, "bint_range", 2, "grid[2][1]._height is 0, but a BInt<1, 4> holds only 1 to 3"),
        (12, "bint_range", 2, "bint_range: pile[1].value is 3"),
        (13, "bint_range", 2, "bint_range: held._height is 9"),
        (14, "bint_range", 5, "bint_range: bidding.raises is 2"),
        (21, "get_num_players", 0, "get_num_players: it returned 0"),
        (22, "get_current_player", 3, "it returned 2, but the players are 0 to 1"),
        (23, "get_current_player", 3, "get_current_player: it returned -4"),
        (24, "score", 7, "score: it returned NaN for player 1"),
        (25, "score", 3, "score: it returned infinity for player 0"),
        (26, "pretty_print", 3, "cannot draw"),
        (27, "log", 7, "cannot count"),
        (31, "dead_end", 6, "no legal move"),
    ],
)
def test_each_fault_is_found_by_its_own_check_alone(bench, fault, check, moves, message):
    target = build(bench, "faults")
    only = [NAMES.index(check)]
    assert message in bench.fuzz(target, 3000, depth=fault, checks=only).message
    replay = bench.play(target, WHOLE_GAME, depth=fault, checks=ALL)
    assert message in replay.record.message
    assert len(replay.moves) == moves
    if fault != 3:  # This one also breaks what `score` asserts.
        others = bench.play(target, WHOLE_GAME, depth=fault, checks=without(check))
        assert others.record.ending is Ending.NONE


def test_a_game_longer_than_it_says_is_only_warned_of(bench):
    record = bench.fuzz(build(bench, "faults"), 3000, depth=32, checks=ALL)
    assert record.ending is Ending.NONE
    assert warnings(record) == ["max_game_lenght: it returns 6, but a game is longer"]
    assert record.warnings[0].moves == 7


def test_what_pretty_print_prints_is_not_the_games_output(bench):
    replay = bench.play(build(bench, "faults"), WHOLE_GAME, checks=ALL)
    assert NAMES.index("pretty_print") in replay.record.checks_run
    assert "pretty" not in replay.seen.log


@pytest.mark.parametrize(
    ("game", "message"),
    [
        ("invariant", "invariant: the invariant of Game (invariant.rl, line 14) is false"),
        ("bint_escape", "bint_range: coins is 4, but a BInt<0, 4> holds only 0 to 3"),
        ("hooks", "get_current_player: it returned 7, but the players are 0 to 2"),
    ],
)
def test_small_games_with_silent_faults(bench, game, message):
    record = bench.fuzz(build(bench, game), 3000, checks=ALL)
    assert record.ending is Ending.INVARIANT
    assert record.message.startswith(message)


@pytest.mark.parametrize("game", [name for name, game in scalable_games().items() if game.rl])
def test_no_check_fires_on_a_shipped_game(bench, game):
    target = bench.build(scalable_games()[game].rl, TURBO)
    record = bench.fuzz(target, 1000, depth=60, checks=ALL)
    assert record.ending in (Ending.NONE, Ending.PLANTED_BUG)
    assert record.moves > 200
    assert not record.warnings


def test_a_soft_lock_is_warned_of_from_the_move_that_enters_it(bench):
    target = build(bench, "soft_lock")
    text = "soft_lock: the game can never end from here; its only moves are browse (line 11)"
    record = bench.fuzz(target, 3000, checks=ALL)
    assert (record.ending, warnings(record)) == (Ending.NONE, [text])
    assert warnings(bench.play(target, ["walk", "enter_shop"], checks=ALL).record) == [text]
    assert not bench.play(target, ["walk"], checks=ALL).record.warnings
    assert not bench.play(target, ["enter_shop"], checks=without("soft_lock")).record.warnings


def test_a_soft_lock_is_proved_through_vectors_and_a_growing_count(bench):
    replay = bench.play(build(bench, "locks"), ["enter"], checks=ALL)
    assert warnings(replay.record)[0].endswith("are take (line 14), put_back (line 17)")
    assert (replay.moves, replay.record.moves, replay.whole) == (("enter {}",), 1, True)
    assert "taken" not in replay.seen.log


@pytest.mark.parametrize(
    "way_out",
    {"one basket": 2, "too far": 3, "too many moves": 4, "crash": 5, "hang": 6}.items(),
    ids=lambda each: each[0],
)
def test_nothing_short_of_a_proof_is_a_soft_lock(bench, way_out):
    replay = bench.play(build(bench, "locks"), ["enter"], depth=way_out[1], checks=ALL)
    assert NAMES.index("soft_lock") in replay.record.checks_run
    assert (replay.record.ending, replay.record.warnings, replay.whole) == (Ending.NONE, (), True)


def test_a_game_written_never_to_end_is_not_warned_of(bench):
    source = bench.write("""
        act play() -> Game:
            frm lit = false
            while true:
                act flip()
                while true:
                    lit = !lit
                    break
    """)
    assert offered_checks(bench.builds, source) == {"dead_end"}
    record = bench.fuzz(bench.build(source, TURBO), 200, checks=ALL)
    assert (record.ending, record.warnings) == (Ending.NONE, ())


def test_the_state_is_shown_as_rl_itself_prints_it(bench):
    source = bench.write("""
        import bounded_arg
        import serialization.print

        enum Suit:
            clubs
            hearts

        cls Nothing:
            fun size() -> Int:
                return 0

        cls Odd:
            Byte small
            Nothing nothing
            Bool[3] flags
            Byte | Bool narrow
            Bool last

        act inner(frm Int given) -> Inner:
            act rest()

        act play() -> Game:
            frm flag = true
            frm odds : Odd[2]
            frm either : Bool | Suit | Odd
            frm words : Vector<String>
            frm bounded : BoundedVector<BInt<3, 9>, 4>
            frm within = inner(-5)
            odds[1].small = byte(-7)
            odds[1].flags[2] = true
            odds[1].narrow = true
            odds[1].last = true
            either = Suit::hearts
            words.append("one"s)
            words.append("two"s)
            bounded.resize(2)
            act go(frm Suit suit)
            act stop()

        fun invariant(Game g) -> Bool:
            print(g)
            return true
    """)
    target = bench.build(source, TURBO)
    replay = bench.play(target, ["go {suit: hearts}"], checks=ALL, wants_state=True)
    shown = ", ".join(replay.record.state.splitlines())
    assert "suit: hearts" in shown
    assert replay.seen.log.splitlines()[-1].strip() == f"{{resume_index: 2, {shown}}}"
    assert bench.play(target, [], checks=ALL).record.state is None


@pytest.mark.parametrize(
    ("function", "warning"),
    [
        ("invariant(Game g) -> Int", "it must be `fun invariant(Game) -> Bool`"),
        ("invariant() -> Int", "it must be `fun invariant(Game) -> Bool`"),
        ("invariant(Game g, Int seat) -> Int", "it must be `fun invariant(Game) -> Bool`"),
        ("score(Game g) -> Int", "it must be `fun score(Game, Int) -> Float`"),
        ("score(Int hand) -> Int", None),
        ("log_move(Game g, Int move) -> Int", None),
    ],
)
def test_a_hook_of_the_wrong_type_is_named(bench, function, warning):
    source = bench.write(f"act play() -> Game:\n    act go()\nfun {function}:\n    return 1")
    name = function.partition("(")[0]
    expected = (f"{source.path}:3: {name} is not checked; {warning}",) if warning else ()
    assert check_warnings(bench.builds, source) == expected
    assert offered_checks(bench.builds, source) == {"dead_end", "soft_lock"}


def test_an_invariant_of_a_class_outside_the_frame_is_named(bench):
    source = bench.write("""
        cls Die:
            Int pips
            fun invariant() -> Bool:
                return self.pips > 0
        act play() -> Game:
            act roll(Die die)
    """)
    (warning,) = check_warnings(bench.builds, source)
    assert warning.startswith(f"{source.path}:3: invariant is not checked; gamefuzz reaches no Die")


def test_a_driver_without_checks_calls_no_hook(bench):
    model = game_model(bench.builds, RuleBookSource(GAMES / "faults.rl"))
    plain, checking = (emit_driver(model, each) for each in (VARIANTS["rlc-turbo"], TURBO))
    for word in ("gf_check", "gf_explore", "gf_show_frame", "invariant", "score"):
        assert word in checking
        assert word not in plain

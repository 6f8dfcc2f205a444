import struct

import pytest

from gamefuzz.model.games import OpenSpielSource, shipped_games
from gamefuzz.model.sanitizers import Sanitizer
from gamefuzz.runtime.record import Ending
from gamefuzz.targets.openspiel.checks import RELEASED_CHECKS
from support.openspiel_targets import QUIRKY, build, fuzz, play, quirky, trace

BOTH = ["os-whitebox", "os-blackbox"]


def raw(*actions):
    return struct.pack(f"<{len(actions)}q", *actions)


def line_of(text):
    lines = QUIRKY.read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if text in line)


def test_the_white_box_takes_just_enough_bits_for_the_legal_actions(builds):
    target = build(builds, shipped_games()["tic_tac_toe"].openspiel)
    # Four bits for nine squares (13 % 9), then three for eight, and one bit is left over.
    assert trace(target, bytes([0b0_100_1101])).moves == ("mark 1 1 [4]", "mark 2 1 [5]")


def test_the_black_box_skips_every_illegal_action(builds):
    target = build(builds, quirky("none"), "os-blackbox")
    replay = trace(target, raw(3, 1, -1, 2**32, 0) + b"\x02")
    assert replay.moves == ("paper [1]", "rock [0]")
    assert (replay.record.ending, replay.record.illegal_picks) == (Ending.NONE, 3)


def test_a_joint_move_takes_one_pick_for_each_player_who_acts(builds):
    expected = ("paper [1] | - | scissors [2]",)
    assert trace(build(builds, quirky("together")), bytes([0b10_01])).moves[:1] == expected
    replay = trace(build(builds, quirky("together"), "os-blackbox"), raw(1, 7, 1, 2))
    assert (replay.moves, replay.record.illegal_picks) == (expected, 1)


@pytest.mark.parametrize("variant", BOTH)
@pytest.mark.parametrize(("name", "depth"), [("blackjack", 1), ("crazy_eights", 1)])
def test_the_planted_bug_is_found_and_replays_as_text(builds, variant, name, depth):
    source = shipped_games()[name].openspiel
    target = build(builds, source, variant)
    record = fuzz(target, depth=depth, execs=10**7)
    assert record.ending is Ending.PLANTED_BUG
    assert (record.illegal_picks > 0) == (variant == "os-blackbox")
    moves = trace(target, record.input, depth=depth).moves
    replay = play(build(builds, source), moves, depth=depth)
    assert (replay.record.ending, replay.moves, replay.skipped) == (Ending.PLANTED_BUG, moves, ())


@pytest.mark.parametrize(
    ("quirk", "ending", "message"),
    [
        ("check", Ending.ASSERTION, f"quirky.cc:{line_of('SPIEL_CHECK_FALSE')} CHECK_FALSE"),
        ("assert", Ending.ASSERTION, f"quirky.cc:{line_of('assert(!')} assert("),
        ("throw", Ending.ASSERTION, "uncaught exception: thrown by the game"),
        ("listing", Ending.ASSERTION, "cannot list"),
        ("stuck", Ending.DEAD_END, "the game is not over, yet player 0 has no"),
        ("chance_stuck", Ending.DEAD_END, "the game is not over, yet a chance node"),
        ("together_stuck", Ending.DEAD_END, "the game is not over, yet no player"),
        ("unsorted", Ending.INVARIANT, "legal-order: the legal actions of player 0"),
        ("repeated", Ending.INVARIANT, "legal-order: the legal actions of player 0"),
        ("together_unsorted", Ending.INVARIANT, "legal-order: the legal actions of player 0"),
        ("chance_sum", Ending.INVARIANT, "probabilities: the chance probabilities sum to 0.916667"),
        (
            "chance_negative",
            Ending.INVARIANT,
            "probabilities: chance outcome 1 has probability -0.5",
        ),
        ("returns", Ending.INVARIANT, "returns: the return of player 0 is 2, outside"),
        ("nan", Ending.INVARIANT, "returns: the return of player 0 is nan, outside"),
    ],
)
def test_a_fault_is_found_and_its_moves_reproduce_it(builds, quirk, ending, message):
    target = build(builds, quirky(quirk))
    record = fuzz(target)
    assert (record.ending, record.in_driver) == (ending, False)
    assert record.message.startswith(message)
    moves = trace(target, record.input, checks=RELEASED_CHECKS).moves
    assert play(target, moves, checks=RELEASED_CHECKS).record.message == record.message
    in_a_benchmark = ending if ending is Ending.ASSERTION else Ending.NONE
    assert play(target, moves).record.ending is in_a_benchmark


@pytest.mark.parametrize("quirk", ["none", "chance", "together", "mean_field", "sampled"])
def test_a_sound_game_is_played_to_its_end_with_no_finding(builds, quirk):
    record = fuzz(build(builds, quirky(quirk)))
    assert (record.ending, record.longest_game) == (Ending.NONE, 3)


def test_a_game_of_endless_forced_moves_is_no_hang(builds):
    record = fuzz(build(builds, quirky("endless")), execs=3)
    assert record.ending is Ending.NONE
    assert record.execs >= 3


def test_address_sanitizer_sees_into_the_game(builds):
    target = build(builds, quirky("overflow"), sanitizer=Sanitizer.ADDRESS)
    assert fuzz(target).ending is Ending.SANITIZER
    assert play(target, ["rock", "scissors", "rock"]).record.ending is Ending.NONE


@pytest.mark.parametrize(
    ("spec", "reason"),
    [
        ("quirky(quirk=sampled_globally)", "is not repeatable"),
        ("quirky(quirk=sampled,seed=-1)", "a negative seed lets quirky choose its own seed"),
        ("quirky(quirk=structs)", "takes only structured actions"),
        ("quirky(size=3)", "Unknown parameter 'size'. Available parameters are: quirk, seed"),
        ("quirky(seed=x)", "Wrong type for parameter seed"),
    ],
)
def test_a_game_that_cannot_be_fuzzed_is_refused_with_the_reason(builds, spec, reason):
    record = fuzz(build(builds, OpenSpielSource(QUIRKY, spec)))
    assert record.ending is Ending.REFUSED
    assert reason in record.message


ODD_NAMES = (r"a\nb \x7c c [0]", r"\xff\xe2\x80\xa8♠ [1]", "x [0] [2]")


@pytest.mark.parametrize(
    ("quirk", "moves"),
    [
        ("odd_names", ODD_NAMES),
        ("same_names", ("same [0]", "same [1]", "same [2]")),
        ("nameless", ("[0]", "[1]", "[2]")),
        ("chance", ("chance: scissors [2]", "chance: paper [1]", "chance: rock [0]")),
    ],
)
def test_every_move_is_one_line_that_reads_back(builds, quirk, moves):
    target = build(builds, quirky(quirk))
    assert trace(target, bytes([0b10_01_00])).moves == moves
    assert play(target, moves).moves == moves


@pytest.mark.parametrize(
    ("quirk", "line", "played"),
    [
        ("none", "paper", "paper [1]"),
        ("none", "  paper  [1] \r", "paper [1]"),
        ("none", "[2]", "scissors [2]"),
        ("none", "paper [0]", "paper [1]"),  # The game's actions were renumbered.
        ("none", "lizard [0]", None),
        ("none", "[3]", None),
        ("none", "[99999999999999999999]", None),
        ("none", "chance: rock [0]", None),
        ("none", "rock | - | rock", None),
        ("chance", "rock [0]", None),
        ("same_names", "same", None),
        ("odd_names", "x [0]", "x [0] [2]"),
        ("together", "rock|-|paper", "rock [0] | - | paper [1]"),
        ("together", "rock | rock | rock", None),
        ("together", "- | - | rock", None),
        ("together", "rock", None),
        ("together_odd_names", " | - | ".join(ODD_NAMES[:2]), " | - | ".join(ODD_NAMES[:2])),
    ],
)
def test_a_line_is_played_only_if_it_names_one_legal_move(builds, quirk, line, played):
    replay = play(build(builds, quirky(quirk)), [line])
    assert replay.record.ending is Ending.NONE
    assert (replay.moves, replay.skipped) == (((played,), ()) if played else ((), (0,)))


@pytest.mark.parametrize("quirk", ["together", "together_zero", "together_asserting"])
def test_a_game_gets_the_idle_action_that_it_was_written_for(builds, quirk):
    record = fuzz(build(builds, quirky(quirk)), execs=200)
    assert (record.ending, record.longest_game) == (Ending.NONE, 3)


@pytest.mark.parametrize("quirk", ["together_buggy", "together_zero_buggy"])
def test_a_bug_in_a_joint_move_is_not_taken_for_the_wrong_idle_action(builds, quirk):
    record = fuzz(build(builds, quirky(quirk)))
    assert (record.ending, "buggy" in record.message) == (Ending.ASSERTION, True)

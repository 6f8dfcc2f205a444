"""Each check fires on a game with that fault, and on no sound game."""

import pytest

from gamefuzz.model.games import OpenSpielSource, shipped_games
from gamefuzz.runtime.record import Ending
from gamefuzz.targets.openspiel.checks import CHECKS, RELEASED_CHECKS
from support.openspiel_targets import ALL_CHECKS, PROMISING, build, fuzz, names_run, play, trace

pytestmark = pytest.mark.xdist_group("promising")

FAULTS = {
    "no_loser": "utility-sum: the returns of a zero-sum game sum to 4",
    "wrong_sum": "utility-sum: the returns sum to 0, yet UtilitySum() is 1",
    "selfish": "utility-sum: the returns differ in a game of identical utilities",
    "no_reward": "rewards: the rewards of player 0 add up to 0, yet the return is 1",
    "short_returns": "rewards: Returns() has 1 values for 2 players",
    "last_player": "turns: the game is over, yet CurrentPlayer() is 0",
    "third_player": "turns: CurrentPlayer() is 2, which is not a player of this game",
    "both_act": "turns: LegalActions(0) is not empty when it is not that player's turn",
    "acts_after_end": "turns: the game is over, yet LegalActions() is not empty",
    "big_action": "action-range: action 3 is legal, yet NumDistinctActions() is 3",
    "big_outcome": "action-range: action 3 is legal, yet MaxChanceOutcomes() is 3",
    "twice": "chance-outcomes: ChanceOutcomes() lists 1 twice",
    "unlisted": "chance-outcomes: LegalActions() differs from ChanceOutcomes()",
    "long": "length: the game has had 4 decisions, yet MaxGameLength() is 3",
    "lucky": "chance-length: the game has had 1 chance nodes, yet MaxChanceNodesInHistory() is 0",
    "unrecorded": "history: History() has not grown by the last move",
    "unprintable": "state-string: ToString() fails: uncaught exception: no ink",
    "same_names": "action-string: actions 0 and 1 have the same string",
    "misread": "action-string: StringToAction() reads the string of action 2 as 3",
    "blind_at_end": "observation: ObservationString() fails: promising.cc:",
    "past_tensor": "observation: ObservationTensor() writes outside its 4 values for player 0",
    "before_tensor": "observation: ObservationTensor() writes outside its 4 values for player 0",
    "nan_tensor": "information-state: InformationStateTensor() is not finite for player 1",
    "undelivered": "information-state: InformationStateString() fails: InformationStateString is",
    "lossy": "clone: in a clone, ToString() differs",
    "shared": "clone: in a clone whose original has moved on, ToString() differs",
    "forgetful": "clone: after the same move on a clone, ToString() differs",
    "move_number": "undo: after undoing the last move, MoveNumber() differs",
    "stale": "undo: after undoing the last move, LegalActions() differs",
    "no_way_back": "undo: UndoAction() fails: promising.cc:",
    "undo_residue": "undo: after undoing and redoing the last move, ToString() differs",
    "undo_once": "undo: while undoing all the moves, History() differs",
    "unsaved": "serialise: after saving and loading, History() differs",
    "unloadable": "serialise: DeserializeGameAndState() fails: uncaught exception: stol",
    "leaky": "resample: resampled for player 0, InformationStateString() differs",
}
SOUND_GAME = ["chance: pick 1", "pick 0", "pick 1", "pick 2", "pick 0"]


@pytest.fixture(scope="module")
def target(builds):
    return build(builds, OpenSpielSource(PROMISING), checks=ALL_CHECKS)


def test_every_check_has_a_fault():
    """Those of the released checks are in test_drivers.py."""
    named = {message.partition(":")[0] for message in FAULTS.values()}
    assert named == {check.name for check in CHECKS} - RELEASED_CHECKS


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_found_by_its_check_and_its_moves_repeat_it(target, fault):
    name, spec = FAULTS[fault].partition(":")[0], f"(fault={fault})"
    record = fuzz(target, execs=10**6, checks={name}, spec=spec)
    assert (record.ending, names_run(record)) == (Ending.INVARIANT, {name})
    moves = trace(target, record.input, checks={name}, spec=spec).moves
    assert play(target, moves, checks={name}, spec=spec).record.message.startswith(f"{name}: ")
    assert play(target, moves, checks=(), spec=spec).record.ending is Ending.NONE


@pytest.mark.parametrize("fault", FAULTS)
def test_with_every_check_on_a_replay_names_the_broken_promise(target, fault):
    moves = ["chance: [1]", "[2]", "[1]", "[1]", "[0]"]
    record = play(target, moves, checks=ALL_CHECKS, spec=f"(fault={fault})").record
    assert record.message.startswith(FAULTS[fault])


def test_a_sound_game_passes_every_check(target):
    record = fuzz(target, execs=20_000, checks=ALL_CHECKS)
    assert (record.ending, names_run(record)) == (Ending.NONE, ALL_CHECKS)


def test_a_missing_feature_is_no_fault_and_its_check_has_not_run(target):
    record = fuzz(target, execs=20_000, checks=ALL_CHECKS, spec="(fault=bare)")
    assert record.ending is Ending.NONE
    assert ALL_CHECKS - names_run(record) == {"undo", "serialise", "resample", "observation"}


def test_the_input_decides_what_is_sampled(target):
    first, second = (fuzz(target, checks={"undo"}, spec="(fault=stale)") for _ in range(2))
    assert first.ending is Ending.INVARIANT
    assert (first.execs, first.input) == (second.execs, second.input)


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("past_array", "index 2 is out of bounds for 'int[2]'"),
        ("past_vector", "the standard library requires __n < this->size()"),
    ],
)
def test_an_index_out_of_bounds_is_a_failed_assertion(target, fault, words):
    record = play(target, ["chance: [1]", "[2]"], checks=(), spec=f"(fault={fault})").record
    assert record.ending is Ending.ASSERTION
    assert words in record.message


def test_the_state_is_shown_at_the_end_of_a_script(target):
    for count, picks in ((2, "0\ntotal 0"), (5, "0 1 2 0\ntotal 3")):
        record = play(target, SOUND_GAME[:count], checks=(), wants_state=True).record
        assert record.state == f"die 1\npicks {picks}"


@pytest.mark.parametrize("name", ["blackjack", "crazy_eights", "tic_tac_toe"])
def test_no_check_fires_on_a_shipped_game(builds, name):
    target = build(builds, shipped_games()[name].openspiel, "os-turbo", checks=ALL_CHECKS)
    ran = set()
    for depth in (1, 9):
        # The game goes on past its planted bug, which it can reach from several places.
        known = frozenset()
        while (record := fuzz(target, depth=depth, checks=ALL_CHECKS, known_failures=known)).ending:
            assert record.ending is Ending.PLANTED_BUG, record.message
            known |= {record.signature}
        ran |= names_run(record)
    assert {"clone", "serialise", "length", "rewards"} <= ran

"""Each difference does its own job on a real target, and does nothing while it is off."""

import subprocess
from pathlib import Path

import pytest

from gamefuzz.config.experiment import Experiment, GameEntry, VariantEntry
from gamefuzz.model.games import Game, OpenSpielSource, published_games
from gamefuzz.model.profiles import Difference, Profile
from gamefuzz.runtime.record import Ending
from gamefuzz.variants import VARIANTS
from gamefuzz.workflows.benchmark.trial import run_trial

pytestmark = pytest.mark.xdist_group("profiles")

WITNESS = Game("witness", openspiel=OpenSpielSource(Path(__file__).with_name("witness.cc")))


def variant(name, *differences):
    chosen = VARIANTS[name].with_differences(frozenset(map(Difference, differences)))
    assert chosen.differences == set(differences)
    return chosen


def off_and_on(bench, game, name, difference, data, depth=1):
    targets = (bench.build(game, variant(name, *chosen)) for chosen in ((), (difference,)))
    return [bench.trace(target, data, depth) for target in targets]


def endless(precondition):
    return f"act play() -> Game:\n    while true:\n        act go(Int x) {{{precondition}}}"


def values(replay):
    return [int(move.split()[-1].strip("[]}")) for move in replay.moves]


def raw(*actions):
    return b"".join(action.to_bytes(8, "little", signed=True) for action in actions)


def test_end_at_illegal_stops_at_an_illegal_argument(bench):
    game, data = endless("x >= 0, x < 4, x != 1"), bytes([0b11_10_01_00])
    off, on = off_and_on(bench, game, "rlc-full", "end_at_illegal", data)
    assert (values(off), values(on)) == ([0, 2, 3], [0])
    assert on.record.illegal_picks == 1


def test_end_at_illegal_stops_at_an_unavailable_action(bench):
    game = "act play() -> Game:\n    act first()\n    act second()"
    off, on = off_and_on(bench, game, "rlc-no-fsm", "end_at_illegal", bytes([0b100]))
    assert (off.moves, on.moves) == (("first {}", "second {}"), ("first {}",))
    assert on.record.unavailable_picks == 1


def test_end_at_illegal_stops_openspiel_too(bench):
    off, on = off_and_on(bench, WITNESS, "os-blackbox", "end_at_illegal", raw(2, 9, 3), depth=9)
    assert (values(off), values(on)) == ([2, 3], [2])


@pytest.mark.parametrize(("size", "moves"), [(10, 0), (11, 1), (13, 3)])
def test_unread_tail_leaves_ten_bytes(bench, size, moves):
    game, data = endless("x >= 0, x < 256"), bytes(range(size))
    off, on = off_and_on(bench, game, "rlc-full", "unread_tail", data)
    assert (values(off), values(on)) == (list(range(size)), list(range(moves)))


NAMESAKES = """
act play() -> Game:
    act deal(Int x) {x >= 10, x < 12}
    act deal(Int x) {x >= 20, x < 24}
    actions:
        act stop()
        act deal(Int x) {x == 30}
"""


def test_pick_by_name_makes_one_choice_of_namesakes_and_takes_the_live_bounds(bench):
    # One bit a name, from the right: deal 11, stop too early, deal 22, stop.
    data = bytes([0b1_10_0_1_1_0])
    off, on = off_and_on(bench, NAMESAKES, "rlc-no-fsm", "pick_by_name", data)
    assert on.moves == ("deal {x: 11}", "deal {x: 22}", "stop {}")
    assert (on.record.unavailable_picks, off.moves) == (1, ())


def test_pick_by_name_offers_names_in_the_order_of_their_first_statements(bench):
    off, on = off_and_on(bench, NAMESAKES, "rlc-full", "pick_by_name", bytes(1))
    assert (off.moves[-1], on.moves[-1]) == ("stop {}", "deal {x: 30}")


@pytest.mark.parametrize(
    ("counts", "data", "picked"),
    [
        ((4, 1, 3, 20), "b401", [0, 0, 1, 3]),
        ((1024, 64), "01fe", [6, 63]),
        ((256, 256, 16, 16, 256), "2107", [0x21, 0x21, 1, 2, 7]),
        ((None, None), "0000000000000001 02030405060708", [1, 0x0102030405060708]),
        ((2, None), "ffffffffffffffff 00", [1, -2]),
        ((16, 32), "ff", [15]),
        ((1,), "", []),
    ],
    ids=["documented", "two bytes", "read again", "shared byte", "unaligned", "short", "empty"],
)
def test_chunked_reader_vectors(bench, counts, data, picked):
    preconditions = [f"x >= 0, x < {count}" if count else "true" for count in counts]
    actions = "".join(f"    act p{at}(Int x) {{{it}}}\n" for at, it in enumerate(preconditions))
    target = bench.build(f"act play() -> Game:\n{actions}", variant("rlc-full", "chunked_reader"))
    assert values(bench.trace(target, bytes.fromhex(data))) == picked


def test_chunked_reader_serves_openspiel_too(bench):
    off, on = off_and_on(bench, WITNESS, "os-blackbox", "chunked_reader", bytes(7) + b"\3", 9)
    assert (values(off), values(on)) == ([], [3])


@pytest.mark.parametrize("depth", [1, 2, 3], ids=["prints", "loads again", "throws"])
def test_costly_exec(bench, depth):
    off, on = off_and_on(bench, WITNESS, "os-whitebox", "costly_exec", bytes(1), depth)
    assert (off.record.ending, on.record.ending) == (Ending.NONE, Ending.PLANTED_BUG)


def test_unchecked_actions_leaves_the_judgement_to_the_game(bench):
    # The game reads 32 bits of a card, refuses one that is gone, and ignores the action 7.
    data = raw(2**32 + 5, 5, 6, -1, 7, 8, 7, 1)
    blackjack = published_games()["blackjack"]
    off, on = off_and_on(bench, blackjack, "os-blackbox", "unchecked_actions", data)
    assert (values(off), values(on)) == ([5, 6, 7, 8, 1], [2**32 + 5, 6, 7, 8, 7, 1])
    assert (on.record.moves, on.record.illegal_picks) == (6, 2)


def test_unchecked_actions_spares_a_game_that_makes_no_checks(bench):
    _, on = off_and_on(bench, WITNESS, "os-blackbox", "unchecked_actions", raw(99, 1), depth=5)
    assert (on.record.ending, values(on)) == (Ending.NONE, [1])


def test_openspiel_asan(bench):
    off, on = off_and_on(bench, WITNESS, "os-whitebox", "openspiel_asan", bytes(1), depth=4)
    assert (off.record.ending, on.record.ending) == (Ending.NONE, Ending.SANITIZER)


def test_rulebook_asan_runtime_changes_only_the_link(bench):
    off, on = (
        bench.build(endless("x == 0"), variant("rlc-full", *chosen))
        for chosen in ((), ("rulebook_asan_runtime",))
    )
    assert off.commands[:-1] == on.commands[:-1]
    for target in (off, on):
        said = subprocess.run(
            [target.binary, "-help=1"], env={"ASAN_OPTIONS": "help=1"}, capture_output=True
        )
        assert (b"flags for AddressSanitizer" in said.stderr) == (target is on)


@pytest.mark.parametrize("is_on", [False, True])
def test_process_time(bench, is_on):
    game = Game("game", rl=bench.write("act play() -> Game:\n    act go()\n    planted_bug()"))
    entry = VariantEntry(
        "timed", VARIANTS["rlc-full"], switches=((Difference.PROCESS_TIME, is_on),)
    )
    experiment = Experiment("timed", (GameEntry(game, (1,), 1),), (entry,))
    (cell,) = experiment.cells()
    row = run_trial(bench.build(game, cell.variant), cell, experiment, 1, 1)
    assert row.outcome == "found"
    assert (round(row.seconds, 6) == row.wall_seconds) == is_on


def test_only_the_thesiss_six_take_the_differences_in_a_driver():
    def taken(name):
        return VARIANTS[name].with_differences(Profile.AS_PUBLISHED.differences).differences

    assert taken("rlc-turbo") == {"process_time", "rulebook_asan_runtime"}
    assert taken("os-turbo") == {"process_time", "openspiel_asan"}
    assert taken("rlc-full") | taken("os-blackbox") == set(Difference) - {"published_games"}

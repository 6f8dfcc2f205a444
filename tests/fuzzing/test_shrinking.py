from hypothesis import given
from hypothesis import strategies as st

from gamefuzz.model.findings import FindingKind
from gamefuzz.model.games import RuleBookSource
from gamefuzz.model.limits import Limits
from gamefuzz.workflows.fuzzing.player import GameUnderTest
from gamefuzz.workflows.fuzzing.shrinking import shrink
from gamefuzz.workflows.fuzzing.triage import Case, minimise
from support.hunts import FAULTS


def shrunk(moves, fails, give_up=lambda: False, numbers=True):
    return shrink(
        tuple(moves), lambda some: some if fails(some) else None, give_up, numbers=numbers
    )


@given(st.permutations("abcdefghijklmnop"), st.sets(st.sampled_from("abcdefghijklmnop")))
def test_only_the_moves_that_matter_are_left(moves, needed):
    assert shrunk(moves, needed.issubset) == tuple(move for move in moves if move in needed)


def test_a_round_goes_where_no_single_move_can():
    def fails(moves):
        return len(moves) % 3 == 2 and moves[0] == "m first" and moves[-1] == "m last"

    assert shrunk(["m first", "m a", "m b", "m c", "m last"], fails) == ("m first", "m last")


@given(st.integers(0, 2**62), st.sampled_from([1, -1]))
def test_a_number_is_lowered_to_its_threshold(threshold, sign):
    def fails(moves):
        return bool(moves) and sign * int(moves[0][7:-1]) >= threshold

    assert shrunk([f"go {{n: {sign * 2**62}}}"], fails) == (f"go {{n: {sign * threshold}}}",)


def test_only_integer_arguments_are_lowered():
    move = 'go2 {p1: 7, text: "9 \\" 9", real: 2.5e-07, list: [-3, 4]}'
    assert shrunk([move], bool) == ('go2 {p1: 0, text: "9 \\" 9", real: 2.5e-07, list: [0, 0]}',)
    assert shrunk(["x(1,1) [4]"], bool, numbers=False) == ("x(1,1) [4]",)


def test_giving_up_keeps_what_was_gained():
    answers = iter([False, True])
    moves = ["noise"] * 5 + ["more", "bug"]
    assert shrunk(moves, lambda some: "bug" in some, lambda: next(answers)) == ("more", "bug")


def test_a_hundred_thousand_moves(builds):
    waits = [f"wait {{ticks: {number % 100}}}" for number in range(50_000)]
    moves = (*waits, "arm {}", *waits[2:], "fire {power: 40}")
    game = GameUnderTest.read(builds, "faults", RuleBookSource(FAULTS))
    limits = Limits(move_seconds=300)
    player = game.player(FindingKind.ASSERTION)
    played = player.play(moves, limits)
    assert played.moves == moves
    case = minimise(Case(moves, played.symptom, player), limits, 300, lambda: False)
    assert case.moves == ("arm {}", "fire {power: 5}")

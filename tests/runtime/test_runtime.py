"""The bit reader, the endings and the cap, through real targets."""

import pytest

from gamefuzz.runtime.record import Ending
from gamefuzz.targets.rulebook.checks import CHECKS

DEAD_END = [check.name for check in CHECKS].index("dead_end")


def picks(*preconditions):
    actions = "".join(f"    act p{at}(Int x) {{{text}}}\n" for at, text in enumerate(preconditions))
    return f"act play() -> Game:\n{actions}"


def among(count):
    return f"x >= 0, x < {count}"


@pytest.mark.parametrize(
    ("preconditions", "data", "values"),
    [
        ((among(4), among(1), among(3), among(20)), "b401", [0, 0, 1, 7]),
        ((among(2), "true", among(2)), "ff feffffffffffffff 01", [1, -2, 1]),
        ((among(8), among(64)), "ff", [7]),
        ((among(2), "true"), "01 01020304050607", [1]),
        ((among(2), "x >= 0"), "ffffffffffffffff", [1, 2**63 - 1]),
        (("x >= -3, x <= 1",), "06", [-2]),
    ],
    ids=["documented", "raw", "out of bits", "out of bytes", "63 bits", "modulo"],
)
def test_bit_reader_vectors(bench, preconditions, data, values):
    moves = bench.trace(bench.build(picks(*preconditions)), bytes.fromhex(data)).moves
    assert moves == tuple(f"p{at} {{x: {value}}}" for at, value in enumerate(values))


ENDINGS = """
fun descend(Int level) -> Int:
    let frame : Int[100]
    frame[level % 100] = level
    return descend(level + 1) + frame[bug_depth()]
act play() -> Game:
    frm zero = 0
    act go(Int x) {x >= 0, x < 256}
    if x == 77:
        if bug_depth() == 1:
            planted_bug()
        assert(bug_depth() != 2, "not the planted bug")
        if bug_depth() == 3:
            zero = descend(0)
        while bug_depth() == 4:
            zero = zero + 1
"""


@pytest.mark.parametrize(
    ("depth", "ending", "message"),
    [
        (1, Ending.PLANTED_BUG, "the planted bug fired"),
        (2, Ending.ASSERTION, "game.rl:11:9 error: not the planted bug"),
        (3, Ending.SIGNAL, "SIGSEGV"),
    ],
)
def test_the_record_tells_the_ending_and_keeps_the_input(bench, depth, ending, message):
    record = bench.fuzz(bench.build(ENDINGS), 100_000, depth=depth)
    assert (record.ending, record.input[:1], record.in_input) == (ending, bytes([77]), True)
    assert record.message.startswith(message)
    assert 0 < record.started_ns < record.ended_ns
    assert record.peak_rss_kb > 1000


@pytest.mark.parametrize("depth", [4, 5], ids=["within a move", "between inputs"])
def test_the_cap_stops_a_target(bench, depth):
    record = bench.fuzz(bench.build(ENDINGS), -1, depth=depth, cap=0.2)
    assert record.ending is Ending.CAP
    assert record.ended_ns - record.started_ns >= 200_000_000


def test_a_script_skips_and_reports_illegal_moves(bench):
    player = bench.build(picks(among(2), among(2)), "rlc-no-precons")
    replay = bench.play(player, ["p1 {x: 0}", "p0 {x: 1}", "p1 {x: 2}", "p1 {x: 0}", "p1 {x: 0}"])
    assert (replay.moves, replay.skipped) == (("p0 {x: 1}", "p1 {x: 0}"), (0, 2))
    assert replay.whole


@pytest.mark.parametrize("variant", ["rlc-full", "rlc-no-fsm", "rlc-exact"])
@pytest.mark.parametrize(
    ("precondition", "checked", "ending"),
    [
        (f"{among(500)}, x * x == 2", True, Ending.DEAD_END),
        (f"{among(500)}, x * x == 2", False, Ending.NONE),
        (f"{among(500)}, x * x == 249001", True, Ending.NONE),
        (f"{among(9_000_000)}, x * x == 2", True, Ending.NONE),
    ],
    ids=["proved", "not checked", "one legal move", "too large to prove"],
)
def test_a_dead_end_is_reported_only_when_proved(bench, variant, precondition, checked, ending):
    target = bench.build(picks(among(1), precondition), variant)
    replay = bench.trace(target, bytes(1), checks=[DEAD_END] * checked)
    assert (replay.record.ending, replay.moves) == (ending, ("p0 {x: 0}",))

"""Subactions that are started from several places, as the phases of a large game are."""

from gamefuzz.targets.rulebook.driver import emit_driver
from gamefuzz.targets.rulebook.program import game_model
from gamefuzz.variants import VARIANTS

GAME = """
    act phase(frm Int least) -> Phase:
        act aim(Int x) {x >= least, x <= least + 1}
        act fire(Int y) {y == least * 100}

    act turn(frm Int least) -> Turn:
        frm current = phase(least)
        subaction* current
        current = phase(least + 10)
        subaction* current

    act play() -> Game:
        frm current = turn(1000)
        subaction* current
        current = turn(2000)
        subaction* current
"""


def test_each_place_is_played_with_its_own_bounds(bench):
    target = bench.build(GAME, "rlc-exact")
    replay = bench.trace(target, bytes(64))
    expected = [
        move
        for least in (1000, 1010, 2000, 2010)
        for move in (f"aim {{x: {least}}}", f"fire {{y: {least * 100}}}")
    ]
    assert list(replay.moves) == expected
    assert replay.record.illegal_picks == 0


def test_the_driver_repeats_no_test_and_has_no_impossible_path(bench):
    driver = emit_driver(game_model(bench.builds, bench.write(GAME)), VARIANTS["rlc-exact"])
    outer, inner = "the_game.current.resume_index", "the_game.current.current.resume_index"
    assert f"if ({outer} == 1 or {outer} == 2) and {inner} == 1:" in driver
    paths = [line for line in driver.splitlines() if "if gf_path()" in line]
    assert paths
    for path in paths:
        assert not (f"and {outer} == 1" in path and f"and {outer} == 2" in path)

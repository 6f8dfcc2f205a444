import subprocess
import sys
from pathlib import Path

import pytest

from gamefuzz import explain
from gamefuzz.errors import InputError


def test_the_thesis_example_is_explained_term_by_term():
    lines = [
        " ".join(line.split()) for line in explain("tic_tac_toe", variant="rlc-full").split("\n")
    ]
    assert lines[2].startswith("mark(Int x, Int y) tic_tac_toe.rl:")
    assert lines[3:8] == [
        "available at resume point 1",
        "precondition x < 3 and x >= 0 and y < 3 and y >= 0 and board.get(x, y) == 0",
        "bounds x: x < 3 and x >= 0",
        "bounds y: y < 3 and y >= 0",
        "unanalysed board.get(x, y) == 0 (not a form that this variant solves)",
    ]


def test_conditions_domains_lines_and_guarded_terms_are_named(bench):
    source = bench.write("""
    act play() -> Game:
        frm gold = 9
        frm prices : Int[2]
        actions:
            act buy(Bool rush, Int n) {gold > 0, n > 0, 2 * n <= gold, n < prices[gold]}
            act wait()
    """)
    text = " ".join(explain(source.path).split())
    assert "available at resume point 1, with wait" in text
    assert "bounds rush: false or true" in text
    assert "bounds n: n > 0 and 2 * n <= gold, if gold > 0" in text
    assert "unanalysed n < prices[gold] (it may fail" in text


def test_driver_prints_the_source_that_is_compiled(bench):
    source = bench.write("act play() -> Game:\n    act go(Int x) {x == 3}")
    command = ["explain", source.path, "--driver", "--variant", "no-fsm"]
    printed = subprocess.run([sys.executable, "-m", "gamefuzz", *command], capture_output=True)
    compiled = bench.build(source, "rlc-no-fsm").driver["driver.rl"]
    assert (printed.returncode, printed.stdout) == (0, compiled)


def test_the_driver_of_fuzz_is_shown_with_its_checks():
    game = Path(__file__).with_name("games") / "invariant.rl"
    assert "gf_invariant(invariant(the_game)" in explain(game, driver=True)


def test_an_openspiel_game_has_nothing_to_explain():
    with pytest.raises(InputError, match="needs a RuleBook game"):
        explain("openspiel:go")

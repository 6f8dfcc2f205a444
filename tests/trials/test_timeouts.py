"""A timeout that a hang or a short `max_len` caused is named, by the run and by the report."""

import pytest

from gamefuzz.execution.timeouts import timeout_lines
from gamefuzz.report.experiment import write_report

HOOKS = "ext fun bug_depth() -> Int\next fun planted_bug()\n"
HANG = """
act play() -> Game:
    act go(Int a) {a >= 0, a < 4}
    frm n = 0
    while bug_depth() > 0:
        n = n + 1
    planted_bug()
"""
WIDE = """
act play() -> Game:
    frm n = 0
    while true:
        act go(Int a) {a >= 0, a < 4294967296}
        n = n + 1
        if n == bug_depth():
            planted_bug()
"""
SHORT = "act play() -> Game:\n    act go(Int a) {a >= 0, a < 4}\n"


def run(lab, game):
    (lab.folder / "lock.rl").write_text(HOOKS + game)
    lab.configure([1100], cap=1.5, trials=1, libfuzzer={"len_control": 0, "max_len": 256})
    ran = lab.run()
    (row,) = lab.rows.values()
    assert (row.outcome, row.reason, ran.returncode) == ("timeout", "cap", 0)
    return row, ran.stderr


@pytest.mark.parametrize(
    ("game", "cause"),
    [(HANG, "possible hang: "), (WIDE, "max_len may be too short: the longest game, of 64 moves")],
    ids=["hang", "max_len"],
)
def test_the_cause_is_named(lab, game, cause):
    _, said = run(lab, game)
    line = f"1 timed out on lock under rlc-full at depth 1100 ({cause}"
    assert line in said
    assert any(line in each for each in write_report(lab.out, lab.folder / "report").headlines)


def test_only_a_game_that_has_depths_is_given_one():
    rows = [(game, "a", 1, "possible hang: 1 s") for game in ("planted", "real")]
    assert timeout_lines(rows, {"planted"}) == [
        "1 timed out on planted under a at depth 1 (possible hang: 1 s)",
        "1 timed out on real under a (possible hang: 1 s)",
    ]


def test_an_ordinary_timeout_gets_no_remark(lab):
    row, said = run(lab, SHORT)
    assert (row.detail, "timed out" in said) == (None, False)

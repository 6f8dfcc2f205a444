"""Trials of an experiment that has the `checks` key."""

import json

import gamefuzz

# Two sevens in a row break the invariant at depth 2, and leave no move at depth 3. Three fire the
# planted bug. From depth 4 any digit counts, and the state after the first cannot be printed.
GAME = """\
ext fun bug_depth() -> Int
ext fun planted_bug()

act play() -> Lock:
    frm streak = 0
    frm most = 16
    while true:
        act turn(Int digit) {digit >= 0, digit < most}
        if digit == 7 or bug_depth() >= 4:
            streak = streak + 1
        else:
            streak = 0
        if streak == 2 and bug_depth() == 3:
            most = 0
        else if streak == 3:
            planted_bug()

fun invariant(Lock lock) -> Bool:
    return lock.streak < 2 or (bug_depth() != 2 and bug_depth() != 5)

fun pretty_print(Lock lock):
    assert(bug_depth() < 4 or lock.streak != 1, "unprintable")
"""
CHECKS = ("dead_end", "invariant", "pretty_print")


def test_a_failed_check_is_a_finding_that_replays(lab):
    (lab.folder / "lock.rl").write_text(GAME)
    lab.configure([1, 2, 3, 4, 5], trials=1, checks=CHECKS)
    gamefuzz.run(lab.config, lab.out)
    seen = {}
    for key, row in lab.rows.items():
        replayed = gamefuzz.replay(lab.out / row.finding)
        finding = replayed.finding
        assert (replayed.symptom.kind, replayed.moves) == (finding.kind, finding.moves)
        assert finding.kind == row.reason and "its input alone" not in finding.message
        seen[key.depth] = row.outcome, row.reason, finding.checks
    assert seen == {
        1: ("found", "planted_bug", ()),
        2: ("other_crash", "invariant", CHECKS),
        3: ("other_crash", "dead_end", CHECKS),
        # These trials did not sample the failure to print, at which a replay would stop.
        4: ("found", "planted_bug", ()),
        5: ("other_crash", "invariant", ("invariant",)),
    }


def test_without_the_key_no_check_runs(lab):
    (lab.folder / "lock.rl").write_text(GAME)
    lab.configure([2], trials=1)
    gamefuzz.run(lab.config, lab.out)
    (row,) = lab.rows.values()
    assert row.outcome == "found"
    assert "checks" not in json.loads((lab.out / row.finding).read_text())

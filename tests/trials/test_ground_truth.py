"""In a game with a real bug, that bug alone counts, whatever else is wrong with the game."""

import enum
import time

import pytest

import gamefuzz
from gamefuzz import plugins
from gamefuzz.engines import Search
from gamefuzz.execution.supervisor import Job
from gamefuzz.model.games import shipped_bugs
from gamefuzz.model.goals import Bugs, Goal
from gamefuzz.model.limits import Limits
from gamefuzz.storage.rows import TrialKey
from gamefuzz.workflows.benchmark import course, oracle
from gamefuzz.workflows.benchmark.trial import TrialTask
from gamefuzz.workflows.bundles.create import write_bundle
from gamefuzz.workflows.bundles.verify import verify_bundle
from support.faults import faulty_target

Live = enum.IntEnum("Live", "SAME_PLACE HANG EXIT WITHOUT_BUG ONLY_AFTER_OTHER_GAMES")


def run(builds, live, engine="libfuzzer", cap=60):
    edited = faulty_target(builds, engine, file="games/edited.c", flags=["-DEDITED"])
    unedited = faulty_target(builds, file="games/edited.c")
    job = Job(
        edited.binary, engine, Search(7), live, Limits(cap, 0.2 if live is Live.HANG else 60, 2048)
    )
    key = TrialKey("digits", "any", engine, live, 1)
    task = TrialTask(key, job, "", goal=Goal(Bugs.ANY), unedited=(unedited.binary, unedited.sha256))
    return task.run()


@pytest.mark.parametrize("engine", plugins.engines().parts)
def test_a_live_defect_in_the_same_place_does_not_hide_the_bug(builds, engine):
    result = run(builds, Live.SAME_PLACE, engine)
    row, (bug,) = result.row, result.row.bugs
    assert (row.outcome, row.reason, result.finding.lines) == ("found", "assertion", ("7",) * 3)
    assert 0 < bug.reached_execs <= bug.execs == row.execs
    assert 0 < bug.reached_seconds <= bug.seconds == row.seconds


def test_a_seed_repeats_its_counts_however_long_triage_takes(builds, monkeypatch):
    first = run(builds, Live.SAME_PLACE).row
    judge = oracle.Oracle.judge
    calls = []

    def slow_once(self, failure):
        if not calls:
            calls.append(time.sleep(1.5))
        return judge(self, failure)

    monkeypatch.setattr(oracle.Oracle, "judge", slow_once)
    again = run(builds, Live.SAME_PLACE, cap=1).row
    assert calls and (again.outcome, again.execs, again.moves) == (
        "found",
        first.execs,
        first.moves,
    )


@pytest.mark.parametrize("live", [Live.HANG, Live.EXIT])
def test_a_live_defect_that_ends_the_process_does_not_end_the_trial(builds, live):
    result = run(builds, live)
    assert (result.row.outcome, result.finding.lines[2]) == ("found", "7")
    assert result.row.repeatable_execs < result.row.execs


def test_a_trial_that_meets_only_live_defects_times_out_and_says_so(builds):
    result = run(builds, Live.WITHOUT_BUG, cap=0.3)
    row, (bug,) = result.row, result.row.bugs
    assert (row.outcome, row.seconds, result.findings) == ("timeout", 0.3, ())
    assert row.detail.startswith("went on after a failure that does not count: assertion, game.c:1")
    assert (bug.seconds, bug.execs) == (None, None) and bug.reached_execs <= row.execs


def test_a_trial_with_too_many_failures_to_judge_is_no_timeout(builds, monkeypatch):
    monkeypatch.setattr(oracle, "_REPLAYED_FAILURES", 1)
    monkeypatch.setattr(oracle, "_MORE_A_SECOND", 0)
    row = run(builds, Live.SAME_PLACE).row
    assert (row.outcome, row.reason) == ("other_crash", "assertion") and row.seconds < 60


def test_a_failure_that_its_moves_do_not_show_is_not_the_bug(builds, monkeypatch):
    monkeypatch.setattr(course, "MOST_RESTARTS", 2)
    row = run(builds, Live.ONLY_AFTER_OTHER_GAMES).row
    assert row.outcome == "other_crash" and row.bugs[0].seconds is None


def test_real_bugs_are_found_replayed_and_bundled(lab):
    crash, rule_bug = "clobber_off_board", "connect_four_edge"
    mine = lab.folder / "my bug.yaml"
    mine.write_text(shipped_bugs()[crash].read_text())
    games = {"crash": {"bug": mine.name}, "rule": {"bug": rule_bug}}
    lab.configure([], trials=1, variants=["os-whitebox"], games=games)
    gamefuzz.run(lab.config, lab.out)
    results = gamefuzz.load_results(lab.out)
    assert results.trials.outcome.tolist() == ["found", "found"]
    assert results.bugs.bug.tolist() == ["my bug", rule_bug]
    assert (results.bugs.reached_execs <= results.bugs.execs).all()

    mine.write_text(mine.read_text().replace("gf_bug_reached();", "gf_bug_reached();;"))
    with pytest.raises(gamefuzz.InputError, match=r"the source changed \(my bug.yaml\)"):
        gamefuzz.run(lab.config, lab.out)
    mine.unlink()
    for finding, kind in zip(results.bugs.finding, ("assertion", "divergence"), strict=True):
        assert gamefuzz.replay(lab.out / finding).symptom.kind == kind
    write_bundle(lab.out, lab.folder / "bugs.tar.gz")
    verified = verify_bundle(lab.folder / "bugs.tar.gz", replay=True, rerun=2)
    assert (verified.mismatches, verified.replayed, verified.rerun) == ((), 2, 2)

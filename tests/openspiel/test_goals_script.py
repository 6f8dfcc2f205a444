"""benchmarks/openspiel_explore.py, on rows whose answers are known."""

import importlib
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from support.trial_rows import full_row, row, write_results

ROOT = Path(__file__).parents[2]


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return importlib.import_module("openspiel_explore")


@pytest.fixture
def run(script, monkeypatch, capsys):
    def run(*folders):
        monkeypatch.setattr(sys, "argv", ["openspiel_explore.py", *map(str, folders)])
        with pytest.raises(SystemExit) as ended:
            script.main()
        return ended.value.code, "".join(capsys.readouterr())

    return run


def bug_rows(bugs, variant, seconds):
    """Each of three trials takes that long, or with None reaches the cap."""
    outcome = "found" if seconds else "timeout"
    return [row(variant, n, outcome, seconds or 30, 9, bug) for bug in bugs for n in (1, 2, 3)]


@pytest.mark.parametrize(("seconds", "code", "words"), [(0.3, 0, "Met"), (6, 1, "MISSED")])
def test_each_goal_has_its_verdict_with_random_play_beside_it(
    script, run, tmp_path, seconds, code, words
):
    unfound, *rest = script.games_of("rare-bugs")
    rows = [
        *bug_rows(rest, "os-explore", seconds),
        *bug_rows([unfound], "os-explore", None),
        *bug_rows([unfound, *rest], "os-turbo", None),
        *bug_rows(rest, "os-random", None),
        *bug_rows([unfound], "os-random", 3),
    ]
    games = script.games_of("coverage")
    curves = [
        full_row(variant, 1, edges=[(0.1, 5), (at, 7), (10, 7)], game=game)
        for number, game in enumerate(games)
        for variant, at in (("os-explore", 0.9 if number < 16 else 1.1), ("os-random", 2))
    ]
    goal = {"bugs": "any", "until": "cap", "coverage": True}
    ended, said = run(
        write_results(tmp_path / "bugs", rows, cap=30),
        write_results(tmp_path / "coverage", curves, goal=goal),
    )
    assert ended == code
    assert "Met: within 30 s os-explore finds 10 of the 11 bugs." in said
    over_turbo = (30 / seconds) ** (10 / 11)
    assert f"{words}: on the 11 rare bugs os-explore is {over_turbo:.1f} times as fast" in said
    assert f"and {over_turbo * 0.1 ** (1 / 11):.1f} times as fast as random play" in said
    assert f"| {unfound} | > 30 (0/3) | > 30 (0/3) | 3 (3/3) | unknown | < 0.1 |" in said
    assert "on 16 of 20 games (the goal is 15). Random play itself does so on 0." in said


def test_a_run_that_lacks_a_variant_is_refused(script, run, tmp_path):
    rows = bug_rows(script.games_of("rare-bugs"), "os-explore", 1)
    ended, said = run(write_results(tmp_path / "bugs", rows, cap=30))
    assert (ended, "has no trials of os-turbo" in said) == (2, True)


def test_a_crash_does_not_shorten_a_benchmarks_median(script, tmp_path):
    ends = [("other_crash", 0.1)] * 3 + [("found", 1), ("found", 2)]
    rows = [row("os-turbo", number, *end, 9, "go") for number, end in enumerate(ends, start=1)]
    summary = SimpleNamespace(
        folder=write_results(tmp_path / "run", rows), counts=SimpleNamespace(failed=0)
    )
    (median,) = importlib.import_module("_medians").medians(summary).values()
    assert (median.reached, median.found, median.trials) == (False, 2, 5)

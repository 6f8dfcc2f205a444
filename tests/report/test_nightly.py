"""The nightly run on a real target, and the workflow that schedules it."""

import os
import shutil
import subprocess
import sys

import pytest
from bs4 import BeautifulSoup

from gamefuzz.analysis.measures import Measure
from gamefuzz.config import load_experiment
from gamefuzz.errors import ExitCode, InputError
from gamefuzz.paths import shipped
from gamefuzz.variants import THESIS_VARIANTS
from gamefuzz.workflows.nightly import choose_baseline, run_nightly
from support.git import commit
from support.trial_rows import drawn_rows, grid_from, write_results

# The work depends on the move and steers no branch, so it changes the speed and not the search.
GAME = """\
ext fun bug_depth() -> Int
ext fun planted_bug()

act play() -> Game:
    frm streak = 0
    frm noise = 1
    while streak < bug_depth():
        act step(Int face) {{face >= 0, face < 8}}
        let turn = 0
        while turn < {work}:
            noise = (noise * 31 + face) % 1000003
            turn = turn + 1
        if face != streak % 8 or noise < 0:
            return
        streak = streak + 1
    planted_bug()
"""
CONFIG = """\
cap: 60s
trials: 12
variants: [rlc-full]
games:
  streak: {rl: streak.rl, depths: [3]}
"""


def test_a_real_target_made_slower_fails_the_gate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "watch.yaml").write_text(CONFIG)
    (tmp_path / "streak.rl").write_text(GAME.format(work=0))
    first = run_nightly("watch.yaml", reports=0)
    assert (first.comparison, first.exit_code) == (None, ExitCode.OK)

    # Hundreds of times slower, so that no load on the machine can hide it.
    (tmp_path / "streak.rl").write_text(GAME.format(work=30_000))
    second = run_nightly("watch.yaml", reports=0)
    assert (second.baseline, second.exit_code) == (first.summary.folder, ExitCode.FLAGGED)
    causes = {change.measure for change in second.comparison.regressions}
    assert Measure.EXEC_TIME in causes
    assert Measure.EXECS not in causes
    assert "slower execs" in second.dashboard.read_text()


def test_the_commit_of_a_regression_is_named_until_it_is_mended(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sound = GAME.format(work=0)
    # The same bug, for many times the execs. Load cannot change a count of execs.
    files = {"watch.yaml": CONFIG.replace("[3]", "[1]"), "streak.rl": sound}
    harder = sound.replace("streak < bug_depth()", "streak < bug_depth() + 3")

    def night(**options):
        ran = run_nightly("watch.yaml", measures="execs", jobs=1, **{"reports": 0, **options})
        return ran, BeautifulSoup(ran.dashboard.read_text(), "html.parser")

    commit(tmp_path, "Add the game", files)
    first, _ = night()
    culprit = commit(tmp_path, "Lengthen the <b>streak", {"streak.rl": harder})
    named = f"{culprit[:10]} (Lengthen the <b>streak)"
    second, page = night()
    assert second.exit_code is ExitCode.FLAGGED
    assert {change.measure for change in second.comparison.changes} == {Measure.EXECS}
    assert named in page.select_one("#latest li").text

    innocent = commit(tmp_path, "Add a README", {"README": ""})
    third, page = night(reports=1)
    assert third.exit_code is ExitCode.OK
    assert page.select_one("#latest strong").text == "1 earlier regression not yet recovered."
    for table in ("#unrecovered-table", "#change-points-table"):
        (line,) = page.select(f"{table} tbody tr")
        assert named in line.text and innocent[:10] not in line.text
    report = third.dashboard.parent / page.select_one("#latest a")["href"]
    assert "Fuzzing report: watch" in report.read_text()

    commit(tmp_path, "Shorten the streak again", {"streak.rl": sound})
    fourth, page = night(baseline=first.summary.folder)
    assert (fourth.baseline, fourth.unrecovered) == (first.summary.folder, ())
    assert not any(change.flagged for change in fourth.comparison.changes)
    assert [it.text for it in page.select("#latest strong, #baseline strong")] == [
        "No regression.",
        "No regression since this run.",
    ]
    assert named in page.select_one("#change-points-table").text
    assert len(page.select("#runs-table a")) == 1


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"baseline": "missing"}, "missing is not a results folder"),
        ({"baseline": "other"}, "the baseline other has no finished trial"),
        ({"measures": "execs, findz"}, "unknown measure 'findz'; did you mean finds"),
        ({"measures": ","}, "needs at least one of time, execs"),
        ({"jobs": 0}, "--jobs must be at least 1"),
        ({"reports": -1}, "--reports takes a number of runs"),
    ],
)
def test_a_bad_option_is_refused_before_anything_runs(tmp_path, monkeypatch, options, words):
    monkeypatch.chdir(tmp_path)
    write_results(tmp_path / "other", drawn_rows("a", 10))
    with pytest.raises(InputError, match=words):
        run_nightly(**options)
    assert [path.name for path in tmp_path.iterdir()] == ["other"]


def test_the_baseline_is_the_last_complete_run_of_the_same_cells(tmp_path):
    rows = drawn_rows("a", 10)
    older = write_results(tmp_path / "z", rows, day=0)
    complete = write_results(tmp_path / "y", rows, day=1)
    partial = write_results(tmp_path / "x", rows[:2], day=2, trials=10)
    unrelated = write_results(tmp_path / "w", drawn_rows("b", 10), day=3)
    latest = grid_from(rows)
    assert choose_baseline([older, complete, partial, unrelated], latest)[0] == complete
    assert choose_baseline([partial, unrelated], latest)[0] == partial
    assert choose_baseline([unrelated], latest) is None


def test_of_two_runs_that_started_in_one_second_the_later_is_the_baseline(tmp_path):
    rows = drawn_rows("a", 10)
    first, second = (write_results(tmp_path / name, rows, day=0) for name in ("night", "night-2"))
    assert choose_baseline([first, second], grid_from(rows))[0] == second


def test_the_nightly_config_watches_the_six_variants_and_is_short():
    nightly = load_experiment("nightly")
    assert tuple(entry.variant for entry in nightly.variants) == THESIS_VARIANTS
    assert nightly.trial_count * nightly.cap_seconds <= 600


def test_the_workflows_pass_actionlint():
    folders = [os.environ["PATH"], str(shipped(".tools/bin")), f"{sys.prefix}/bin"]
    actionlint = shutil.which("actionlint", path=os.pathsep.join(folders))
    assert actionlint, "actionlint is missing; `make test` installs it"
    workflows = sorted(shipped(".github/workflows").glob("*.yml"))
    assert workflows
    result = subprocess.run([actionlint, *workflows], capture_output=True, text=True, check=False)
    assert (result.returncode, result.stdout) == (0, "")

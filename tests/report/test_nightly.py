"""The nightly run on a real target, and the workflow that schedules it."""

import os
import shutil
import subprocess
import sys

from gamefuzz.analysis.measures import Measure
from gamefuzz.config import load_experiment
from gamefuzz.errors import ExitCode
from gamefuzz.paths import shipped
from gamefuzz.variants import THESIS_VARIANTS
from gamefuzz.workflows.nightly import choose_baseline, run_nightly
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
    first = run_nightly("watch.yaml")
    assert (first.comparison, first.exit_code) == (None, ExitCode.OK)

    # Hundreds of times slower, so that no load on the machine can hide it.
    (tmp_path / "streak.rl").write_text(GAME.format(work=30_000))
    second = run_nightly("watch.yaml")
    assert (second.baseline, second.exit_code) == (first.summary.folder, ExitCode.FLAGGED)
    causes = {change.measure for change in second.comparison.regressions}
    assert Measure.EXEC_TIME in causes
    assert Measure.EXECS not in causes
    assert "slower execs" in second.dashboard.read_text()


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

"""The regression gate, on generated runs."""

import itertools
import os
import subprocess
import sys
from dataclasses import replace

import pytest
import typer
from typer.testing import CliRunner

from gamefuzz.analysis.cells import grid_of
from gamefuzz.analysis.measures import Measure
from gamefuzz.analysis.regression import compare, compare_grids
from gamefuzz.cli.compare import command
from gamefuzz.errors import InputError
from gamefuzz.report.changes import describe, distinct_changes
from gamefuzz.storage.manifest import Manifest, StoredTarget
from gamefuzz.storage.rows import Outcome
from support.trial_rows import drawn_rows, grid_from, results_from, row, write_results

GAMES = ("nim", "go", "hex")


def night(seed, *, execs=1.0, pace=1.0, only=GAMES, cap=10.0, trials=20):
    """Two variants on three games. The factors apply to `a`, on the games in `only`."""
    rows = []
    for index, (label, game, depth) in enumerate(itertools.product("ab", GAMES, (1, 2))):
        more, slower = (execs, pace) if label == "a" and game in only else (1, 1)
        settings = {"trials": trials, "cap": cap, "seed": (seed, index), "game": game}
        rows += drawn_rows(
            label, 1000 * depth * more, exec_time=1e-4 * slower, depth=depth, **settings
        )
    return rows


def judge(old, new, threshold=1.5):
    return compare_grids(grid_from(old), grid_from(new), threshold)


def causes(comparison):
    return {(change.scope.series.label, change.measure) for change in comparison.regressions}


def test_an_unchanged_run_passes_without_a_warning():
    comparison = judge(night(1), night(2))
    assert (comparison.regressed, comparison.warnings) == (False, ())


def test_more_execs_are_told_from_slower_execs():
    time = ("a", Measure.SECONDS)
    assert causes(judge(night(1), night(2, execs=3))) == {time, ("a", Measure.EXECS)}
    assert causes(judge(night(1), night(2, pace=3))) == {time, ("a", Measure.EXEC_TIME)}


def test_slower_execs_that_hit_the_cap_are_not_taken_for_a_worse_strategy():
    found = causes(judge(night(1), night(2, pace=60)))
    assert {("a", Measure.EXEC_TIME), ("a", Measure.FINDS)} <= found
    assert ("a", Measure.EXECS) not in found


def test_a_significant_change_under_the_threshold_passes():
    assert not judge(night(1), night(1, pace=1.3)).regressed
    assert judge(night(1), night(1, pace=1.3), threshold=1.2).regressed


def test_a_large_change_that_is_not_significant_passes_with_a_warning():
    comparison = judge(night(1, trials=1), night(1, trials=1, pace=5))
    assert not comparison.regressed
    assert "too small" in comparison.warnings[0]


def test_an_improvement_is_flagged_but_passes():
    comparison = judge(night(1, pace=3), night(2))
    assert not comparison.regressed
    assert any(change.flagged for change in comparison.changes)


def test_pooling_finds_what_no_cell_could():
    old, new = (
        [
            each
            for d in range(1, 13)
            for each in drawn_rows("a", mean, trials=3, depth=d, seed=(d, mean))
        ]
        for mean in (1000, 4000)
    )
    assert ("a", Measure.EXECS) in causes(judge(old, new))


def test_one_slow_game_is_not_diluted_by_the_others():
    changes = distinct_changes(judge(night(1), night(2, pace=2.5, only=["go"])).changes)
    assert {change.scope.game for change in changes} == {"go"}


@pytest.mark.parametrize(
    "ending", [("timeout", 10, 100_000), ("other_crash", 1e-4, 1), ("other_crash",)]
)
def test_a_cell_that_stopped_finding_its_bug(ending):
    broken = [
        row("a", each.trial, *ending, game="go", depth=2)
        if each.key[:4:3] == ("go", 2) and each.variant == "a"
        else each
        for each in night(2)
    ]
    lines = [describe(change) for change in distinct_changes(judge(night(1), broken).changes)]
    expected = "a on go at depth 2: stopped finding the bug (20 of 20 before, 0 of 20 now"
    assert any(line.startswith(expected) for line in lines)


def test_a_cell_too_small_to_judge_is_still_mentioned():
    comparison = judge(drawn_rows("a", 10, trials=2), drawn_rows("a", 1e12, trials=2))
    assert not comparison.regressed
    assert any("no longer found" in warning for warning in comparison.warnings)


def test_a_shorter_cap_is_not_a_regression_and_other_set_ups_warn():
    old = grid_from(night(1))
    new = grid_from(night(2, cap=0.05), cap=0.05, cpu="Other CPU", flags={"len_control": 0})
    comparison = compare_grids(old, new)
    assert not comparison.regressed
    for word in ("Other CPU", "10 s before, 0.05 s now", "-len_control=0"):
        assert any(word in warning for warning in comparison.warnings)


def test_cells_that_only_failed_are_named():
    new = [each for each in night(2) if each.variant == "b"] + [row("a", 1, "error")]
    (warning,) = judge(night(1), new).warnings
    assert warning.startswith("not compared, for lack of new trials: a on nim at depth 1")


def test_the_command_exits_with_one_on_a_regression(tmp_path):
    old = str(write_results(tmp_path / "old", night(1)))
    new = str(write_results(tmp_path / "new", night(2, pace=3), cpu="Other CPU"))
    app = typer.Typer()
    app.command()(command)
    worse = CliRunner().invoke(app, [old, new])
    assert worse.exit_code == 1
    assert "REGRESSION: a: slower execs" in worse.stdout
    assert "warning: the machine differs" in worse.stderr
    assert CliRunner().invoke(app, [new, old]).exit_code == 0
    assert CliRunner().invoke(app, [old, new, "--threshold", "9"]).exit_code == 0


def test_bad_input_is_refused(tmp_path):
    one = write_results(tmp_path / "one", drawn_rows("a", 10))
    other = write_results(tmp_path / "other", drawn_rows("b", 10))
    with pytest.raises(InputError, match="two runs of the same config"):
        compare(one, other)
    with pytest.raises(InputError, match="not a results folder"):
        compare(one, tmp_path / "absent")
    for threshold in (0.2, float("nan")):
        with pytest.raises(InputError, match="at least 1"):
            compare(one, one, threshold=threshold)


def test_a_game_that_carries_a_whole_variant_past_the_threshold_is_named():
    told = distinct_changes(judge(night(1), night(2, pace=8, only=["go"])).changes)
    assert {c.scope.game for c in told if c.measure is Measure.EXEC_TIME} == {None, "go"}
    told = distinct_changes(judge(night(1), night(2, pace=3)).changes)
    assert {change.scope.game for change in told} == {None}


def test_other_workers_behind_the_same_machine_warn():
    (warning,) = judge(drawn_rows("a", 99), drawn_rows("a", 99, cpu="Worker CPU")).warnings
    assert warning.endswith("Test CPU with 2 cores and Worker CPU now")


def under_load(rows, factor):
    """The same trials with a core for 1/`factor` of their time. Those past the cap time out."""
    loaded = []
    for each in rows:
        seconds = min(each.seconds * factor, 10)
        lost = {} if seconds < 10 else {"outcome": Outcome.TIMEOUT}
        execs = round(each.execs * seconds / factor / each.seconds)
        times = {"seconds": seconds, "wall_seconds": seconds, "cpu_seconds": seconds / factor}
        loaded.append(replace(each, execs=execs, **times, **lost))
    return loaded


@pytest.mark.parametrize("factor", [3, 60])
def test_load_is_no_regression_but_slower_code_under_load_is(factor):
    idle = under_load(night(1), 1)
    assert not judge(idle, under_load(night(1), factor)).regressed
    assert ("a", Measure.EXEC_TIME) in causes(judge(idle, under_load(night(1, pace=3), factor)))


def built_from(rows, digest, flags=()):
    results = results_from(rows)
    targets = tuple(
        StoredTarget(
            game=game, variant=label, engine="libfuzzer", sha256=digest, engine_flags=flags
        )
        for game in GAMES
        for label in "ab"
    )
    return grid_of(
        replace(results, manifest=results.manifest.model_copy(update={"targets": targets}))
    )


def test_the_code_is_never_blamed_for_a_binary_that_is_the_same():
    old, slower = built_from(night(1), "same"), night(1, pace=3)
    comparison = compare_grids(old, built_from(slower, "same"))
    assert not comparison.regressed
    (warning,) = comparison.warnings
    assert warning.startswith("the figures of a changed where the binary and its flags did not")
    assert compare_grids(old, built_from(slower, "other")).regressed
    assert compare_grids(old, built_from(slower, "same", ("-len_control=0",))).regressed


def test_other_seeds_for_the_same_binary_can_be_a_regression():
    def seeded(rows, digest):
        results = results_from(rows)
        stored = built_from(rows, "same").manifest.model_dump()
        stored["config"]["variants"]["a"]["parts"] = {
            "corpus": {"main": "1", "files": {"1": digest}}
        }
        return grid_of(replace(results, manifest=Manifest(**stored)))

    old, slower = seeded(night(1), "old"), night(1, pace=3)
    assert not compare_grids(old, seeded(slower, "old")).regressed
    assert compare_grids(old, seeded(slower, "new")).regressed


def test_only_the_chosen_measures_are_tested(tmp_path):
    old = write_results(tmp_path / "old", night(1))
    slower = write_results(tmp_path / "new", night(1, pace=3))
    by_execs = compare(old, slower, measures="execs")
    assert {it.measure for it in by_execs.changes} == {Measure.EXECS} and not by_execs.regressed
    for spelt in (" Execs , EXEC_TIME,", ["execs", Measure.EXEC_TIME]):
        causes = {it.measure for it in compare(old, slower, measures=spelt).regressions}
        assert causes == {Measure.EXEC_TIME}
    assert "nothing to test" in compare(old, slower, measures="coverage").warnings[-1]


def test_a_repeated_flag_adds_to_the_measures(tmp_path):
    old = write_results(tmp_path / "old", night(1))
    slower = write_results(tmp_path / "new", night(1, pace=3))
    flags = ["--measures", "exec-time", "--measures", "execs"]
    line = [sys.executable, "-m", "gamefuzz", "compare", old, slower, *flags]
    assert subprocess.run(line, capture_output=True).returncode == 1


@pytest.mark.parametrize(("pace", "code"), [(1, 0), (3, 1)])
def test_a_closed_pipe_does_not_change_the_exit_code(tmp_path, pace, code):
    old = write_results(tmp_path / "old", night(1))
    new = write_results(tmp_path / "new", night(2, pace=pace), cpu="Other CPU")
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as pipe:
        line = [sys.executable, "-m", "gamefuzz", "compare", old, new]
        assert subprocess.run(line, stdout=pipe, stderr=pipe).returncode == code

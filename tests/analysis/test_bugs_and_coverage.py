"""The survival of each distinct bug, curves over time, and the gate on both."""

from dataclasses import replace

import numpy as np
import pytest

from gamefuzz.analysis.cells import Metric
from gamefuzz.analysis.estimates import efficiency
from gamefuzz.analysis.measures import Measure
from gamefuzz.analysis.progress import bug_bands, edge_bands
from gamefuzz.analysis.regression import compare_grids
from gamefuzz.analysis.study import Study
from gamefuzz.analysis.survival import point_restricted_mean
from gamefuzz.report.changes import comparison_text
from gamefuzz.storage.manifest import StoredTarget
from gamefuzz.storage.rows import Sighting
from support.trial_rows import full_row, grid_from, results_from, row

GOAL = {"bugs": "any", "until": "cap", "coverage": True}
EDITED = {"nim": {"rl": {"main": "game.rl", "files": {"game.rl": "1" * 64}}}}


def mean_seconds(cells):
    (cell,) = cells.values()
    return point_restricted_mean(cell.samples[Metric.SECONDS], cell.cap).value


def test_a_bug_is_timed_by_itself_and_a_crash_gains_nothing():
    rows = [
        full_row("x", 1, {"easy": 1, "hard": 4}, reached={"hard": 2}),
        full_row("x", 2, {"easy": 2}, reached={"hard": 1}),
        full_row("x", 3, {"easy": 3}, end=3.5),
        full_row("x", 4, end=0.5),
    ]
    easy, hard = Study(results_from(rows, goal=GOAL)).bugs
    assert (mean_seconds(easy.seen), easy.reached) == (pytest.approx((1 + 2 + 3 + 10) / 4), {})
    assert mean_seconds(hard.seen) == pytest.approx((4 + 10 + 10 + 10) / 4)
    assert mean_seconds(hard.reached) == pytest.approx((2 + 1 + 10 + 10) / 4)
    (cell,) = hard.seen.values()
    assert cell.samples[Metric.EXECS].values.tolist() == [4001, 10_001, 10_001, 10_001]


def test_a_trial_that_stops_at_one_bug_is_censored_there_for_the_others():
    rows = [
        row("x", trial, "found", time, 9, bugs=(Sighting(bug, time, 9),))
        for trial, (bug, time) in enumerate([("easy", 1), ("hard", 2), ("hard", 4)], start=1)
    ]
    _, hard = Study(results_from(rows, goal={"bugs": "any"})).bugs
    assert mean_seconds(hard.seen) == pytest.approx(3)


def test_a_bug_is_unique_only_among_variants_that_could_have_found_it():
    both = {"nim": {"rl": {"main": "game.rl"}, "openspiel": {"spec": "game"}}}
    rows = [full_row("rlc-full", 1, {"planted:2": 1, "hang at game.rl:3": 2})]
    rows += [full_row("os-turbo", 1), row("rlc-random", 1, "error")]
    hang, planted = Study(results_from(rows, goal=GOAL, sources=both)).bugs
    assert (hang.only_finder, planted.only_finder.label) == (None, "rlc-full")


def test_curves_are_means_over_trials_and_their_bands_span_the_resamples():
    rows = [
        full_row("x", 1, {"p": 1, "q": 3}, [(1, 10), (3, 30), (10.01, 32)]),
        full_row("x", 2, {"p": 2}, [(2, 20)], end=2.5),
    ]
    grid, times = grid_from(rows, goal=GOAL), np.array([0.5, 1, 2, 10])
    (bugs,) = bug_bands(grid.series, grid.places.values(), times).values()
    assert [it.tolist() for it in (bugs.low, bugs.mean, bugs.high)] == [
        [0, 0, 1, 1],
        [0, 0.5, 1, 1.5],
        [0, 1, 1, 2],
    ]
    (edges,) = edge_bands([*grid.places.values()], times).values()
    assert edges.mean.tolist() == [0, 5, 15, 26]
    assert (edges.final.low, edges.final.high) == (20, 32)


def run(bugs=None, *, pace=1.0, most=100, load=1.0, seed=0, **settings):
    """Ten trials. `pace` slows the growth of coverage, and `load` takes the core away."""
    random, rows = np.random.default_rng(seed), []
    for trial in range(1, 11):
        luck = load * random.uniform(0.8, 1.2)
        times = {bug: luck * time for bug, time in (bugs or {}).items()}
        edges = [(luck * pace * 2 ** ((count - 100) / 5), count) for count in range(50, most + 1)]
        seen = {bug: time for bug, time in times.items() if time < 10}
        each = full_row("x", trial, seen, [point for point in edges if point[0] < 10])
        execs = {"execs": int(each.execs / load), "observed_execs": int(10_000 / load)}
        sights = tuple(replace(it, execs=int(it.execs / load)) for it in each.bugs)
        rows.append(replace(each, wall_seconds=10, cpu_seconds=10 / load, bugs=sights, **execs))
    return grid_from(rows, goal=GOAL, **settings)


def regressions(old, new):
    return {(it.scope.bug, it.measure) for it in compare_grids(old, new).regressions}


BUGS = {"easy": 0.1, "hard": 1}


def test_the_gate_names_a_bug_that_is_lost_or_late_behind_an_easier_one():
    lost = compare_grids(run(BUGS), run({"easy": 0.1}, seed=1))
    assert "x on nim, bug hard: stopped finding the bug (10 of 10" in comparison_text(lost)
    late = regressions(run(BUGS), run({"easy": 0.1, "hard": 4}, seed=1))
    assert late == {("hard", Measure.SECONDS), ("hard", Measure.EXECS)}
    assert not compare_grids(run({"easy": 0.1}), run(BUGS, seed=1)).regressed


@pytest.mark.parametrize("worse", [{"most": 98}, {"pace": 4}, {"pace": 200}])
def test_the_gate_flags_coverage_that_is_lost_or_late(worse):
    assert regressions(run(), run(seed=1, **worse)) == {(None, Measure.COVERAGE)}
    assert regressions(run(**worse), run(seed=1)) == set()


def test_lost_coverage_is_told_in_edges():
    text = comparison_text(compare_grids(run(), run(most=98)))
    assert "REGRESSION: x: less coverage, or later (100 edges before, 98 now;" in text


@pytest.mark.parametrize("pace", [1, 50])
def test_neither_chance_nor_load_is_a_regression(pace):
    assert regressions(run(BUGS, pace=pace), run(BUGS, pace=pace, seed=1)) == set()
    assert regressions(run(BUGS, pace=pace), run(BUGS, pace=pace, load=3, seed=2)) == set()


def test_a_time_too_short_to_measure_is_no_regression_though_its_execs_are():
    old, new = run({"easy": 0.002}), run({"easy": 0.008}, seed=1)
    assert regressions(old, new) == {(None, Measure.EXECS)}


def test_speed_is_that_of_the_whole_trial():
    grid = grid_from([full_row("x", 1, {"easy": 0.0001})], goal=GOAL)
    assert efficiency(grid.cells.values()).execs_per_second == pytest.approx(1000, abs=1)


def test_the_same_binary_is_not_blamed_for_lost_bugs_or_coverage():
    def built(rows):
        results = results_from(rows, goal=GOAL)
        target = StoredTarget(game="nim", variant="x", engine="libfuzzer", sha256="0")
        manifest = results.manifest.model_copy(update={"targets": (target,)})
        return Study(replace(results, manifest=manifest)).grid

    old = built([full_row("x", trial, BUGS, [(1, 9)]) for trial in range(1, 11)])
    new = built([full_row("x", trial, {"easy": 0.1}, [(1, 5)]) for trial in range(1, 11)])
    comparison = compare_grids(old, new)
    assert not comparison.regressed
    assert {Measure.FINDS, Measure.COVERAGE} <= {c.measure for c in comparison.changes if c.excused}


def test_an_edit_that_moves_a_bug_and_changes_the_edges_is_only_warned_of():
    old = run({"easy": 0.1, "hang at game.rl:3": 1})
    new = run({"easy": 0.1, "hang at game.rl:4": 1}, most=90, sources=EDITED)
    comparison = compare_grids(old, new)
    assert not comparison.regressed
    warnings = "\n".join(comparison.warnings)
    assert "may have moved them: x on nim" in warnings
    assert "coverage not compared, since the game was edited: x on nim" in warnings


def test_a_bug_lost_in_too_few_trials_is_warned_of():
    old, new = (grid_from([full_row("x", 1, it)], goal=GOAL) for it in (BUGS, {"easy": 0.1}))
    assert any(it.endswith("hard by x on nim") for it in compare_grids(old, new).warnings)

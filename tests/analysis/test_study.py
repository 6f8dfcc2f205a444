"""How rows of each outcome enter the estimates, the pairwise tests and the report's answer."""

import math

import pytest

from gamefuzz.analysis.cells import CellKey, Metric, Series
from gamefuzz.analysis.estimates import deepest_found, efficiency
from gamefuzz.analysis.pairwise import Evidence
from gamefuzz.analysis.study import Study
from gamefuzz.analysis.survival import Bound
from gamefuzz.report.answer import answer
from support.trial_rows import drawn_rows, grid_from, results_from, row


def study_of(rows, **settings):
    return Study(results_from(rows, **settings))


def key(label, depth=1):
    return CellKey("nim", Series(label, "libfuzzer"), depth)


def test_errors_and_skipped_trials_are_left_out_and_crashes_never_find():
    rows = [
        row("a", 1, "other_crash", 1, 10),
        row("a", 2, "found", 2, 20),
        row("a", 3, "timeout", 10.07, 100),
        row("a", 4, "error", 0.5, 5),
        row("a", 5, "skipped"),
        row("a", 6, "other_crash"),
    ]
    study = study_of(rows, trials=8)
    cell, seconds = study.grid.cells[key("a")], study.estimates[Metric.SECONDS][key("a")]
    assert (cell.trials, cell.finds, cell.pending, study.grid.unfinished) == (4, 1, 2, 3)
    assert (seconds.median.value, seconds.mean.value, seconds.capped) == (10, 8, True)
    assert study.estimates[Metric.EXECS][key("a")].mean.value == 80


def test_a_skipped_cell_has_no_estimate():
    study = study_of([row("a", 1, "timeout", 10, 5), row("a", 1, "skipped", depth=2)])
    assert list(study.estimates[Metric.SECONDS]) == [key("a")]


def test_exec_means_at_one_depth_share_a_horizon():
    rows = [row("fast", 1, "found", 1, 100), row("fast", 2, "found", 9, 900)]
    rows += [row("slow", 1, "timeout", 10, 400), row("slow", 2, "timeout", 10, 500)]
    rows += [row("fast", 1, "found", 1, 7000, depth=2)]
    estimates = study_of(rows).estimates[Metric.EXECS]
    assert {k: (e.mean.value, e.horizon, e.capped) for k, e in estimates.items()} == {
        key("fast"): (300, 500, True),
        key("slow"): (500, 500, True),
        key("fast", 2): (7000, 7000, False),
    }


def test_a_variant_that_crashes_at_once_does_not_flatten_the_others():
    study = study_of([row("a", 1, "found", 1, 100), row("b", 1, "other_crash", 0.001, 1)])
    good, broken = (study.estimates[Metric.EXECS][key(label)].mean for label in "ab")
    assert (good.value, broken.value) == (100, 100)
    assert study.estimates[Metric.EXECS][key("b")].median.bound is Bound.AT_LEAST


def test_the_deepest_bug_needs_half_of_the_trials():
    outcomes = {1: "timeout timeout", 2: "found timeout", 3: "found timeout timeout", 4: "skipped"}
    rows = [
        row("a", trial, outcome, 1, 1, depth=depth)
        for depth, text in outcomes.items()
        for trial, outcome in enumerate(text.split(), start=1)
    ]
    (cells,) = grid_from(rows).games["nim"].values()
    assert deepest_found(cells) == 2
    assert deepest_found({1: cells[1], 4: cells[4]}) is None
    assert deepest_found(cells, within=1) == 2
    assert deepest_found(cells, within=0.5) is None


def test_rates_use_only_trials_that_measured_both_sides():
    picks = {"moves": 6, "unavailable_picks": 3, "illegal_picks": 1}
    rows = [row("a", 1, "found", 2, 100, **picks), row("a", 2, "other_crash", 8)]
    grid = grid_from([*rows, row("b", 1, "found", 2, 100)])
    rates = efficiency([grid.cells[key("a")]])
    assert (rates.execs_per_second, rates.unavailable_share, rates.illegal_share) == (50, 0.3, 0.1)
    assert math.isnan(efficiency([grid.cells[key("b")]]).illegal_share)


def test_pairs_use_the_depths_that_both_ran_and_one_family():
    rows = [*drawn_rows("slow", 9000), *drawn_rows("fast", 0.01), *drawn_rows("fast", 10, depth=2)]
    rows += [*drawn_rows("never", 1e12), *drawn_rows("nor", 1e12)]
    family = study_of(rows).family("nim", Metric.SECONDS)
    pair_tests = {(pair.ahead.label, pair.behind.label): pair for pair in family}
    pair = pair_tests["fast", "slow"]
    assert (pair.depths, pair.a12) == ((1,), 1)
    assert pair.adjusted_p == pytest.approx(6 * 2 / math.comb(20, 10))
    assert pair_tests["never", "nor"].evidence is Evidence.NO_FINDS


def said(rows):
    card = answer(study_of(rows), "nim")
    return " ".join([card.statement, *card.grounds])


def test_a_winner_must_beat_every_rival():
    rows = [*drawn_rows("never", 1e12), *drawn_rows("fast", 100)]
    assert said(rows).startswith("fast wins. never needs ≥ ")
    twin = said(rows + drawn_rows("twin", 101))
    assert twin.startswith("No clear winner. fast leads, but is not shown to beat twin.")


def test_a_lead_in_three_trials_is_called_too_small():
    text = said([*drawn_rows("a", 10, trials=3), *drawn_rows("b", 1e12, trials=3)])
    assert text.startswith("No clear winner.")
    assert "p = 0.1, too small to reach significance" in text


def test_nobody_wins_without_a_find_a_rival_or_a_trial():
    assert said(drawn_rows("a", 1e12) + drawn_rows("b", 1e12)).startswith("No variant found")
    assert said(drawn_rows("a", 5)).startswith("There is no second variant")
    assert said([row("a", 1, "error")]) == "No trial has finished."

"""A crash ends the search, so it never makes a variant look better."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gamefuzz.analysis.cells import CellKey, Metric, Series
from gamefuzz.analysis.effects import a12, median_ratio
from gamefuzz.analysis.equilibrium import payoffs_of
from gamefuzz.analysis.measures import Measure
from gamefuzz.analysis.payoffs import find_rates
from gamefuzz.analysis.permutation import logrank_stratum
from gamefuzz.analysis.regression import compare_grids
from gamefuzz.analysis.study import Study
from gamefuzz.analysis.survival import point_median, point_restricted_mean
from gamefuzz.report.answer import answer
from gamefuzz.report.changes import comparison_text
from gamefuzz.storage.rows import Outcome
from support.trial_rows import drawn_rows, grid_from, results_from, row

CAP, PACE = 10, 100


def trials(label, times):
    """Every exec takes as long, so a trial of 10 s is a timeout under both metrics."""
    return [
        row(label, number, "found" if time < CAP else "timeout", time, PACE * time)
        for number, time in enumerate(times, start=1)
    ]


def crashed(trial):
    return replace(trial, outcome=Outcome.OTHER_CRASH, seconds=0.001, execs=1)


def demerits(rows):
    """Figures of `a`, each of which is higher when it does worse."""
    grid = grid_from(rows)
    figures = [-payoffs_of(find_rates(grid))[0, 0]]
    for metric in Metric:
        ours, theirs = (grid.cells[CellKey("nim", Series(it, "libfuzzer"), 1)] for it in "ab")
        pair = ours.samples[metric], theirs.samples[metric]
        ratio, _ = median_ratio([pair[::-1]])
        stratum = logrank_stratum(*pair)
        figures += [
            -stratum.scores[: stratum.size].sum(),  # Its sign decides who leads.
            -a12(*pair),
            point_median(pair[0]).value,
            point_restricted_mean(pair[0], pair[1].values[-1]).value,
            ratio.value if ratio else 1,
        ]
    return figures


TIMES = st.lists(st.integers(1, CAP), min_size=1, max_size=6)


@settings(max_examples=60)
@given(TIMES, TIMES, st.data())
def test_turning_a_trial_into_a_crash_improves_nothing(ours, theirs, data):
    rows = [*trials("a", ours), *trials("b", [*theirs, CAP])]
    index = data.draw(st.integers(0, len(ours) - 1))
    worse = [crashed(each) if at == index else each for at, each in enumerate(rows)]
    for before, after in zip(demerits(rows), demerits(worse), strict=True):
        assert after >= before - 1e-9


@settings(max_examples=20)
@given(st.sets(st.integers(0, 7), min_size=1))
def test_crashes_do_not_clear_a_regression_or_pass_for_an_improvement(indices):
    def gate(times):
        rows = [crashed(it) if at in indices else it for at, it in enumerate(trials("a", times))]
        return compare_grids(grid_from(trials("a", [1, 2] * 4)), grid_from(rows))

    assert gate([8, 9] * 4).regressed
    assert not any(change.flagged and change.ratio < 1 for change in gate([1, 2] * 4).changes)


def test_the_gate_names_crashes_even_where_nothing_was_ever_found():
    old = trials("a", [CAP] * 8)
    comparison = compare_grids(grid_from(old), grid_from(list(map(crashed, old))))
    assert {change.measure for change in comparison.regressions} == {Measure.CRASHES}
    assert "more crashes (0 of 8 before, 8 of 8 now" in comparison_text(comparison)


@pytest.mark.parametrize("first", [0, 1])
def test_a_variant_that_only_crashes_loses(first):
    sides = [list(map(crashed, drawn_rows("crasher", 10))), drawn_rows("finder", 1000)]
    card = answer(Study(results_from(sides[first] + sides[1 - first])), "nim")
    assert card.statement == "finder wins."
    assert "By execs, finder wins." in card.grounds

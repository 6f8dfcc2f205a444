"""The thesis's figures as we redraw them, and the table of agreement."""

import pytest

from gamefuzz.analysis.cells import Metric
from gamefuzz.analysis.study import Study
from gamefuzz.analysis.thesis.agreement import plain_means, shared_points
from gamefuzz.report.figures import figure_style
from gamefuzz.report.thesis import figures
from support.trial_rows import grid_from, results_from, row


def blackjack(variant, depth, *trials):
    return [
        row(variant, number, *trial, game="blackjack", depth=depth)
        for number, trial in enumerate(trials, start=1)
    ]


ROWS = [
    # The thesis has 1,300 execs here, 28,000 and 11 s at depth 40, and 76,000 and 65 s at 79.
    *blackjack("rlc-full", 1, ("found", 1, 2000), ("found", 3, 3200)),
    *blackjack("rlc-full", 40, ("found", 10, 10_000), ("timeout", 151, 110_000)),
    *blackjack("rlc-full", 79, ("found", 50, 38_000), ("other_crash", 1, 6_000)),
    # It has 3,000,000 here, at its cap.
    *blackjack("rlc-blackbox", 7, ("timeout", 150, 9_000_000)),
    *blackjack("rlc-blackbox", 79, ("skipped",)),
    *blackjack("rlc-turbo", 1, ("found", 1, 1)),
    *blackjack("an-ablation", 1, ("found", 1, 1)),
]


def test_the_agreement_table_gives_our_mean_over_the_thesiss():
    grid = grid_from(ROWS, cap=150)
    table = figures.agreement_table(grid, shared_points(plain_means(grid)))
    assert {tuple(each[1:4]): each[6:] for each in table.rows} == {
        ("rlc-full", 40, "seconds"): [80, 11, 80 / 11, "no", "no"],
        ("rlc-full", 79, "seconds"): [100, 65, 100 / 65, "yes", "no"],
        ("rlc-full", 1, "execs"): [2600, 1300, 2, "yes", "no"],
        ("rlc-full", 40, "execs"): [60_000, 28_000, 60 / 28, "no", "no"],
        ("rlc-full", 79, "execs"): [38_000, 76_000, 0.5, "yes", "no"],
        ("rlc-blackbox", 7, "execs"): [9e6, 3e6, 3, "no", "yes"],
    }


def test_the_share_leaves_out_only_what_the_thesiss_cap_cut_short():
    table = figures.share_table(shared_points(plain_means(grid_from(ROWS, cap=150))))
    assert [each[1:3] for each in table.rows] == [[3, 2], [1, 1], [4, 2], [2, 1]]


def test_a_figure_has_the_thesiss_variants_axes_and_points(monkeypatch):
    monkeypatch.setattr(figures, "picture", lambda figure, *_: figure)
    grid = grid_from(ROWS, cap=150)
    with figure_style():
        figure = figures.thesis_figure(grid, plain_means(grid), "blackjack", Metric.SECONDS)
    (axes,) = figure.axes
    assert (axes.get_yscale(), axes.get_ylim()) == ("linear", pytest.approx((-7.5, 157.5)))
    assert axes.get_xlim() == pytest.approx((-2.9, 82.9))
    faint, ours, *_ = (line for line in axes.lines if line.get_color() == "#0072B2")
    assert ours.get_xydata().tolist() == [[1, 2], [40, 80], [79, 100]]
    assert [79, 65] in faint.get_xydata().tolist()
    assert faint.get_alpha() < 0.5 and faint.get_zorder() < ours.get_zorder()
    labels = [text.get_text() for text in figure.legends[0].get_texts()]
    assert labels[:3] == ["rlc-full", "rlc-blackbox", "the thesis"]
    assert "given up, not run" in labels


def test_other_games_get_no_such_section():
    assert figures.thesis_section(Study(results_from([row("rlc-full", 1, "found", 1, 1)]))) is None

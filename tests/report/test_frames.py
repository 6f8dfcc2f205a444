"""The tables and figures that a notebook gets."""

import io
import pickle

import matplotlib as mpl
import matplotlib.pyplot as plt
import pandas as pd
import pytest
from matplotlib.figure import Figure
from PIL import Image

import gamefuzz
from gamefuzz.errors import InputError
from support.trial_rows import drawn_rows, full_row, results_from, row

pytestmark = pytest.mark.xdist_group("frames")

ROWS = [
    full_row(label, trial, {"b": trial * pace}, [(0.5, 10), (2, edges + trial)], game=game)
    for label, pace, edges in (("日本", 0.1, 70), ("中国", 2, 40))
    for game in "ab"
    for trial in (1, 2, 3, 4)
]
RESULTS = results_from(ROWS, goal={"bugs": "any", "until": "cap", "coverage": True})


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return gamefuzz.write_report(RESULTS, tmp_path_factory.mktemp("frames")).page.parent


def test_the_frames_have_the_reports_numbers(folder):
    pairs = gamefuzz.pairwise_tests(RESULTS, metric="execs")
    frames = {
        "cells-seconds": gamefuzz.estimates(RESULTS).drop(columns="remarks"),
        "cells-execs": gamefuzz.estimates(RESULTS, metric="execs").drop(columns="remarks"),
        "b-pairs-execs": pairs[pairs.game == "b"].drop(columns="game").reset_index(drop=True),
        "ranking-coverage": gamefuzz.ranking(RESULTS, by="coverage").iloc[:, 1:6],
        "coverage-trials": gamefuzz.coverage(RESULTS),
    }
    for name, frame in frames.items():
        stored = pd.read_csv(folder / f"tables/{name}.csv").drop(columns="remarks", errors="ignore")
        pd.testing.assert_frame_equal(frame, stored, check_dtype=False, rtol=1e-9)
    assert frames["cells-seconds"].median_seconds.tolist() == [0.2, 4, 0.2, 4]
    curve = gamefuzz.coverage(RESULTS, over_time=True).query("game == 'a' and variant == '中国'")
    assert curve.mean_edges.drop_duplicates().tolist() == [0, 10, 42.5]


def test_what_was_not_measured_is_empty_or_refused():
    alone = results_from(drawn_rows("rlc-full", 50))
    assert gamefuzz.ranking(alone).average_rank.empty
    pairs = gamefuzz.pairwise_tests(alone)
    assert pairs.holm_p.empty
    assert pairs.game.str.upper().empty
    with pytest.raises(InputError, match="coverage: true"):
        gamefuzz.coverage(alone)
    with pytest.raises(InputError, match="did you mean execs"):
        gamefuzz.estimates(alone, metric="exec")


def test_a_run_without_results_yet_has_the_columns_of_a_finished_one():
    goal = {"bugs": "any", "until": "cap", "coverage": True}
    failed = results_from([row("a", 1, "error"), row("b", 1, "error")], goal=goal)
    for frame in (gamefuzz.estimates, gamefuzz.pairwise_tests, gamefuzz.ranking, gamefuzz.coverage):
        assert list(frame(failed).columns) == list(frame(RESULTS).columns)


def test_each_figure_shows_itself_and_leaves_matplotlib_as_it_was(folder):
    with mpl.rc_context({"font.size": 30, "lines.linewidth": 9}):
        before, backend = dict(mpl.rcParams), mpl.get_backend()
        figures = gamefuzz.figures(RESULTS)
        figure = pickle.loads(pickle.dumps(figures["a-coverage"]))
        png, _ = figure._repr_png_()
        assert (dict(mpl.rcParams), mpl.get_backend(), plt.get_fignums()) == (before, backend, [])
    assert set(figures) == {path.stem for path in folder.glob("figures/*.png")}
    assert isinstance(figure, Figure)
    assert Image.open(io.BytesIO(png)).width == 999
    assert {it.get_fontsize() for it in figure.axes[0].get_xticklabels()} == {7}
    legend = [text.get_text() for text in figure.legends[0].get_texts()]
    assert legend == ["⟨U+65E5⟩⟨U+672C⟩", "⟨U+4E2D⟩⟨U+56FD⟩"]


def test_a_linear_time_figure_gives_the_quick_variants_panels_of_their_own():
    means = {"a": 1e9, "b": 300, "c": 200, "d": 3, "e": 2, "f": 1}
    rows = [it for label in means for it in drawn_rows(label, means[label])]
    figures = gamefuzz.figures(results_from(rows))
    readable = set()
    for axes in figures["nim-time"].axes:
        top = axes.get_ylim()[1]
        assert axes.get_yscale() == "linear"
        readable |= {y for line in axes.lines for y in line.get_ydata() if top / 10 < y <= top}
    assert readable == set(gamefuzz.estimates(results_from(rows)).mean_seconds)
    assert len(figures["nim-time-log"].axes) == 1

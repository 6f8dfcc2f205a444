"""The report and the dashboard of experiments with many bugs, many games or coverage."""

import re

import pandas as pd
import pytest

from gamefuzz.analysis.cells import Series
from gamefuzz.analysis.history import Count, counts, history
from gamefuzz.analysis.study import Study
from gamefuzz.report import layout, overall
from gamefuzz.report.answer import answer
from gamefuzz.report.baseline_section import baseline_section
from gamefuzz.report.dashboard import write_dashboard
from gamefuzz.report.experiment import write_report
from gamefuzz.report.figures import figure_style
from gamefuzz.report.history_figures import change_at
from support.browser import assert_sound, opened
from support.trial_rows import drawn_rows, full_row, grid_from, results_from, write_results

pytestmark = pytest.mark.xdist_group("bug-report")

GOAL = {"bugs": "any", "until": "cap", "coverage": True}
ODD = "=<i>{0}</i>|$x^$"
SIGHTS = {
    "blackjack": {ODD: {"easy": 0.001, ODD: 2}, "rlc-random": {"easy": 0.002}},
    "trivial": {ODD: {"easy": 0.001}, "rlc-random": {"easy": 0.002}},
    "stalled": {ODD: {"full_board": 1}, "rlc-random": {"full_board": 4}},
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Three games, laid out as if they were many."""
    rows = [
        full_row(
            label,
            trial,
            bugs,
            [(0.01, 50), (1, 1234 if label == ODD else 1000)],
            reached={"full_board": 0.5} if game == "stalled" else None,
            game=game,
        )
        for game, by_label in SIGHTS.items()
        for label, bugs in by_label.items()
        for trial in range(1, 6)
    ]
    root, sources = tmp_path_factory.mktemp("bugs"), {"stalled": {"rl": {"bug": "full_board"}}}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(layout, "MOST_OPEN_GAMES", 2)
        results = write_results(root / "results", rows, goal=GOAL, sources=sources)
        return write_report(results, root / "out")


def table(report, name):
    return pd.read_csv(report.page.parent / "tables" / f"{name}.csv")


def test_many_games_are_folded_behind_the_overall_answer(report):
    with opened(report.page) as (page, trouble):
        assert page.locator("article:visible h3").all_text_contents() == [
            "By bugs, 2 variants on 3 targets",
            "By bugs, without the bugs found at once, 2 variants on 2 targets",
            "By coverage, 2 variants on 3 targets",
            "Game by game",
            "When the target is unknown",
        ]
        assert (page.locator("img:visible").count(), page.locator("img").count()) == (5, 12)
        assert_sound(page, report.page.parent)
        assert f"blackjack: {ODD}" in page.locator("#bugs-table").text_content()
        assert page.locator("script, i").count() == 0
    assert trouble == []
    assert "Random play, rlc-random, has 1.83." in report.headlines[0]


def test_the_summary_links_every_file(report):
    folder = report.page.parent
    summary = (folder / "summary.md").read_text()
    files = {str(path.relative_to(folder)) for path in folder.glob("*/*")}
    assert set(re.findall(r"\]\(((?:figures|tables)/[^)]+)\)", summary)) == files
    assert "<i>" not in summary.replace("\\<", "")


def test_edges_keep_their_last_digit(report):
    for name in ("index.html", "summary.md", "tables/coverage.tex"):
        assert "1,234" in (report.page.parent / name).read_text()


def test_it_speaks_of_no_depth_planted_bug_or_thesis(report):
    text = re.sub(r'src="[^"]*"', "", report.page.read_text())
    assert re.findall(r"(?i)planted|depth|thesis|\bnan\b", text) == []


def test_the_tables_say_who_reached_and_saw_which_bug(report):
    bugs = table(report, "bugs").set_index("bug")
    assert bugs["found"].fillna("").to_dict() == {
        f"blackjack: {ODD}": f"only {ODD}",
        "stalled: full_board": "",
        "blackjack: easy": "at once",
        "trivial: easy": "at once",
    }
    random = bugs[["rlc_random_reached", "rlc_random_seen", "rlc_random_seen_bound"]]
    assert random.iloc[1].tolist() == [0.5, 4, "exact"]
    assert random.iloc[0].tolist()[1:] == [10, "at_least"]
    assert table(report, "unique-bugs").values.tolist() == [
        [f"blackjack: {ODD}", f"'{ODD}", 5, 5, 5]
    ]
    assert table(report, "bug-times")["speed_up_over_random_play"].dropna().tolist() == [5, 1, 1, 4]
    assert set(table(report, "coverage-trials")["percent_over_random_play"].dropna()) == {23.4}


def test_the_diagram_joins_only_the_variants_that_are_not_shown_to_differ(monkeypatch):
    times = {"c": 9, "rlc-random": 3, "a": 1}
    rows = [full_row(it, 1, {"b": times[it]}, game=f"g{n}") for n in range(8) for it in times]
    study = Study(results_from(rows, goal=GOAL))
    monkeypatch.setattr(overall, "picture", lambda figure, *_: figure)
    with figure_style():
        (axes,) = overall.diagram(study.grid, *study.bug_rankings, "name", "title").axes
    labels = [text.get_text().strip() for text in axes.texts]
    assert labels == ["a  1.00", "rlc-random  2.00", "c  3.00", "CD 1.17"]
    bars = [line.get_xdata() for line in axes.lines if line.get_marker() == "s"]
    assert [list(bar) for bar in bars[:-1]] == [[1, 2], [2, 3]]


@pytest.mark.parametrize("name", ["d", "a-name-that-is-long-enough-to-widen-the-figure"])
def test_the_diagrams_scale_is_clear_of_the_axiss_numbers(monkeypatch, name):
    times = {"a": 1, "b": 2, "c": 4, name: 8}
    rows = [full_row(it, 1, {"b": times[it]}, game=game) for game in "xyz" for it in times]
    study = Study(results_from(rows, goal=GOAL))
    monkeypatch.setattr(overall, "picture", lambda figure, *_: figure)
    with figure_style():
        figure = overall.diagram(study.grid, *study.bug_rankings, "name", "title")
        figure.draw_without_rendering()
        (axes,) = figure.axes
        numbers = max(label.get_window_extent().y1 for label in axes.get_xticklabels())
        assert axes.lines[-1].get_window_extent().y0 > numbers


def test_random_play_stands_beside_the_winner_and_every_other_variant():
    means = {"rlc-turbo": 10, "rlc-full": 300, "rlc-random": 9000, "rlc-blackbox": 1e12}
    study = Study(results_from([it for label in means for it in drawn_rows(label, means[label])]))
    assert any(it.startswith("rlc-random needs") for it in answer(study, "nim").grounds)
    rows = baseline_section(study).blocks[-1].rows
    assert [(it[1], it[3].value > 1, it[5]) for it in rows] == [
        ("rlc-turbo", True, "faster"),
        ("rlc-full", True, "faster"),
        ("rlc-blackbox", False, "slower"),
    ]
    assert baseline_section(Study(results_from(drawn_rows("rlc-full", 10)))) is None


def test_no_variant_wins_a_game_by_a_time_too_short_to_measure():
    times = {"x": 0.0001, "rlc-random": 0.004}
    rows = [full_row(it, n, {"b": times[it]}) for it in times for n in range(1, 11)]
    study = Study(results_from(rows, goal=GOAL))
    assert answer(study, "nim").statement == "Found at once by every variant."
    assert baseline_section(study).blocks[1].rows == [["x", 0, 1, 0]]


def test_a_run_for_coverage_alone_has_no_times_to_bugs(tmp_path):
    rows = [full_row("x", 1, edges=[(1, 7)]), full_row("x", 2), full_row("y", 1, end=1)]
    results = write_results(tmp_path / "results", rows, goal={"coverage": True})
    report = write_report(results, tmp_path / "out")
    assert report.headlines[-1].endswith("Mean edges at the end: x 7; y 0.")
    assert {it.stem for it in (tmp_path / "out/figures").iterdir()} == {"nim-coverage"}
    assert "no coverage was measured: 1 trial" in report.page.read_text()


def night(bugs, edges):
    return [full_row("x", trial, bugs, [(0.5, 5), (1, edges)]) for trial in range(1, 11)]


def test_the_dashboard_charts_bugs_and_coverage_and_marks_their_loss(tmp_path):
    nights = [night({"easy": 0.1, "<b>": 1}, 9), night({"easy": 0.1}, 7)]
    runs = history([(str(n), grid_from(it, day=n, goal=GOAL)) for n, it in enumerate(nights)], 1.5)
    series = Series("x", "libfuzzer")
    for count, values in ((Count.BUGS, [2, 1]), (Count.EDGES, [9, 7])):
        assert [level.value for level in counts(runs, "nim", series, count)] == values
        assert change_at(runs[1], "nim", series, count).is_regression
    for day, rows in enumerate(nights):
        write_results(tmp_path / "runs" / str(day), rows, day=day, goal=GOAL)
    page = write_dashboard(tmp_path / "runs", tmp_path / "out", reports=0).read_text()
    assert "x on nim, bug &lt;b&gt;: stopped finding the bug" in page
    assert "9 edges before, 7 now" in page
    for name in ("nim-bugs-history", "nim-coverage-history"):
        assert (tmp_path / "out/figures" / f"{name}.pdf").is_file()

"""The experiment report, from a results folder to the page in a browser."""

import re

import pandas as pd
import pytest
from PIL import Image

from gamefuzz.analysis.cells import Metric
from gamefuzz.analysis.study import Study
from gamefuzz.errors import InputError
from gamefuzz.report import depth_figures, figures
from gamefuzz.report.experiment import write_report
from gamefuzz.report.figures import figure_style
from gamefuzz.report.thesis.claims import claims_section
from support.browser import assert_sound, opened
from support.trial_rows import drawn_rows, results_from, row, write_results

pytestmark = pytest.mark.xdist_group("report")

ODD_GAME = "../<i>$\\frac{a$ 囲碁"
ODD_LABEL = "_<script>alert(1)</script>|100%&$x^$"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """A partial run with every outcome, two engines and names that look like markup."""
    rows = [
        each
        for label, mean in (("rlc-full", 50), ("os-whitebox", 9000), ("rlc-blackbox", 1e12))
        for depth in (1, 79)
        for each in drawn_rows(label, mean, game="blackjack", depth=depth)
    ]
    rows += drawn_rows("rlc-full", 5000, game=ODD_GAME, engine="afl")
    rows += drawn_rows(ODD_LABEL, 50, game=ODD_GAME, trials=7)
    rows += [
        row(ODD_LABEL, 8, "other_crash", 0.1, 9, ODD_GAME, reason="signal", detail="=<b>boom"),
        row(ODD_LABEL, 9, "error", game=ODD_GAME),
        row(ODD_LABEL, 1, "skipped", game=ODD_GAME, depth=2),
    ]
    root = tmp_path_factory.mktemp("report")
    return write_report(write_results(root / "results", rows), root / "out")


def table(report, name):
    return pd.read_csv(report.page.parent / "tables" / f"{name}.csv")


def test_the_page_works_offline_and_keeps_names_as_text(report):
    with opened(report.page) as (page, trouble):
        assert_sound(page, report.page.parent)
        assert page.locator("section").first.get_attribute("id") == "answer"
        assert page.locator("article h3").all_text_contents() == ["blackjack", ODD_GAME]
        assert ODD_LABEL in page.locator("#accounting").text_content()
        assert page.locator("script, i, b").count() == 0
    assert trouble == []


def test_the_browser_check_notices_a_missing_image_and_a_console_error(tmp_path):
    (tmp_path / "bad.html").write_text("<img src='gone.png'><script>console.error('no')</script>")
    with opened(tmp_path / "bad.html") as (page, trouble), pytest.raises(AssertionError):
        assert_sound(page, tmp_path)
    assert {"no", (tmp_path / "gone.png").as_uri()} <= set(trouble)


def test_it_opens_with_the_answer_and_admits_a_partial_run(report):
    partial, blackjack, _ = report.headlines
    assert "incomplete" in partial
    assert blackjack.startswith("blackjack: rlc-full (libfuzzer) wins.")
    summary = (report.page.parent / "summary.md").read_text()
    assert summary.index("rlc-full (libfuzzer) wins") < summary.index("<img")
    assert "<script>" not in summary.replace("\\<", "")


def test_every_game_has_its_figures_inside_the_folder(report):
    names = {path.name for path in (report.page.parent / "figures").iterdir()}
    for kind in ("time", "time-log", "execs", "survival"):
        assert {f"blackjack-{kind}.png", f"blackjack-{kind}.pdf"} <= names
    assert len(names) == 2 * (2 * 4 + 3)
    assert {"thesis-5-1.png", "thesis-5-2.pdf", "thesis-execs.png"} <= names
    assert {path.name for path in report.page.parents[1].iterdir()} == {"results", "out"}


def test_a_pdf_is_one_column_wide_with_an_embedded_truetype_font(report):
    pdf = (report.page.parent / "figures" / "blackjack-time.pdf").read_bytes()
    width = float(re.search(rb"/MediaBox \[ 0 0 ([\d.]+)", pdf)[1]) / 72
    assert width == pytest.approx(3.33, abs=0.01)
    assert b"/FontFile2" in pdf
    assert b"/Type3" not in pdf


def test_a_png_is_one_column_wide_on_pure_white(report):
    with Image.open(report.page.parent / "figures" / "blackjack-time.png") as image:
        assert image.width / image.info["dpi"][0] == pytest.approx(3.33, abs=0.01)
        assert image.convert("RGB").getpixel((0, 0)) == (255, 255, 255)


def test_csv_tables_hold_numbers_and_mark_bounds(report):
    cells = table(report, "cells-seconds").set_index(["game", "variant", "depth"])
    never = cells.loc["blackjack", "rlc-blackbox (libfuzzer)", 79]
    assert (never["median_seconds"], never["median_seconds_bound"]) == (10, "at_least")
    skipped = cells.loc[ODD_GAME, f"{ODD_LABEL} (libfuzzer)", 2]
    assert skipped[["finds", "found_fraction", "mean_seconds"]].isna().all()
    assert skipped["remarks"] == "1 skipped, 9 not run yet"
    waste = table(report, "efficiency").iloc[0]
    assert (waste["unavailable_picks_percent"], waste["illegal_picks_percent"]) == (30, 10)
    assert table(report, "claims").iloc[0]["verdict"] == "holds"


def test_the_accounts_add_up(report):
    accounts = table(report, "accounting").drop(columns=["game", "variant"]).sum()
    assert accounts["planned"] == accounts.drop("planned").sum()
    assert list(accounts[["timeout", "other_crash", "error", "skipped"]]) == [20, 1, 1, 1]


def test_figures_drawn_in_other_processes_are_the_same_bytes(monkeypatch):
    rows = [each for game in "ab" for each in drawn_rows("rlc-full", 50, game=game, seed=ord(game))]
    study = Study(results_from(rows))
    alone = list(depth_figures.draw_games(study))
    monkeypatch.setattr(figures, "_GAMES_PER_PROCESS", 1)
    monkeypatch.setattr(figures, "core_count", lambda: 2)
    assert list(depth_figures.draw_games(study)) == alone
    assert [game.survival[0].name for game in alone] == ["a-survival", "b-survival"]


def test_a_figure_shows_restricted_means_with_capped_points_hollow(monkeypatch):
    rows = [row("rlc-full", 1, "found", 1, 5), row("rlc-full", 2, "found", 3, 5)]
    rows += [
        row("rlc-full", 1, "found", 4, 5, depth=5),
        row("rlc-full", 2, "timeout", 11, 9, depth=5),
    ]
    monkeypatch.setattr(depth_figures, "picture", lambda figure, *_: figure)
    with figure_style():
        (curves,) = depth_figures.curves_of(Study(results_from(rows)))
        figure = depth_figures.mean_figure(curves, Metric.SECONDS, log=False)
    (axes,) = figure.axes
    marks = {
        line.get_markerfacecolor(): line.get_xydata().tolist()
        for line in axes.lines
        if line.get_marker() == "o"
    }
    assert marks == {"#0072B2": [[1, 2]], "white": [[5, 7]]}
    band = axes.collections[0].get_paths()[0].vertices
    assert {(1, 1), (1, 3), (5, 4), (5, 10)} == set(map(tuple, band))


@pytest.mark.parametrize(
    ("rows", "headline"),
    [
        ([row("a", 1, "found", 0.0, 1)], "no second variant"),
        ([row("a", 1, "timeout", 10, 5), row("b", 1, "other_crash")], "No variant found the bug"),
        ([row("rlc-full", 1, "error", game="blackjack")], "No trial has finished"),
    ],
)
def test_a_thin_run_still_gets_a_report(tmp_path, monkeypatch, rows, headline):
    monkeypatch.chdir(tmp_path)
    report = write_report(write_results(tmp_path / "results", rows, name="thin"))
    assert headline in report.headlines[-1]
    assert not re.search(r"\b(nan|inf|None)\b", (tmp_path / "report/thin/summary.md").read_text())


def test_only_variants_of_the_thesis_are_said_to_depart_from_its_flags():
    rows = [row(name, 1, "found", 1.0, 9, game="blackjack") for name in ("rlc-full", "rlc-turbo")]
    section = claims_section(Study(results_from(rows, flags={"len_control": 0})))
    assert section.blocks[1].text.endswith("changes them for rlc-full.")


def test_a_run_without_a_row_still_gets_a_report(tmp_path):
    results = write_results(tmp_path / "results", [row("a", 1, "error")])
    (results / "trials.jsonl").unlink()
    assert "not run yet: 1" in write_report(results, tmp_path / "out").headlines[0]


def test_it_refuses_what_is_not_results_and_keeps_a_foreign_page(tmp_path):
    with pytest.raises(InputError, match="not a results folder"):
        write_report(tmp_path)
    results = write_results(tmp_path / "results", [row("a", 1, "error")])
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(InputError, match="not made by gamefuzz"):
        write_report(results, tmp_path)
    with pytest.raises(InputError, match="is a file"):
        write_report(results, tmp_path / "index.html" / "deeper")
    assert (tmp_path / "index.html").read_text() == "mine"

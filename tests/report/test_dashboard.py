"""The history of many runs: change points, the page and the benchmark JSON."""

import json
import math

import pytest

from gamefuzz.analysis.cells import Series
from gamefuzz.analysis.history import history, levels, unrecovered
from gamefuzz.analysis.measures import Measure
from gamefuzz.errors import InputError
from gamefuzz.report.benchmark_json import benchmark_entries
from gamefuzz.report.dashboard import write_dashboard
from gamefuzz.report.history_figures import change_at
from support.browser import assert_sound, opened
from support.trial_rows import drawn_rows, full_row, grid_from, row, write_results

FULL = Series("rlc-full", "libfuzzer")


def night(day, pace=1e-4):
    return [*drawn_rows("rlc-full", 500, exec_time=pace, seed=day), *drawn_rows("<b>", 1e12)]


def test_the_page_orders_runs_by_date_and_marks_the_change_points(tmp_path):
    paces = {"e": 1e-4, "d": 1e-4, "c": 4e-4, "b": 4e-4, "a": 1e-4}
    for day, (name, pace) in enumerate(paces.items()):
        write_results(tmp_path / "runs" / name, night(day, pace), day=day, cpu=f"CPU {day // 4}")
    manifest = tmp_path / "runs/a/manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"warnings": ["<i>busy"]}))
    folders = [tmp_path / "runs", tmp_path / "runs" / "a"]
    path = write_dashboard(folders, tmp_path / "out", baseline=tmp_path / "runs/e", reports=0)
    with opened(path) as (page, trouble):
        assert_sound(page, path.parent)
        assert page.locator("#runs-table tbody td:first-child").all_text_contents() == list("abcde")
        assert page.locator("#latest strong").text_content() == "No regression."
        assert page.locator("#latest article .warning").first.text_content() == "<i>busy."
        assert "Commit: not recorded." in page.locator("#latest article").text_content()
        assert page.locator("#baseline strong").text_content() == "No regression since this run."
        assert "CPU 0 with 2 cores before" in page.locator("#latest").text_content()
        rows = page.locator("#changes tbody tr").all_text_contents()
    assert trouble == []
    assert {text[0] for text in rows} == {"a", "c"}
    assert any(text.startswith("crlc-fullslower execs") for text in rows)
    assert json.loads((path.parent / "benchmark.json").read_text())[0]["unit"] == "s"


def test_a_failed_night_hides_no_regression():
    nights = [night(0), [row("rlc-full", 1, "error")], night(2, 4e-4)]
    runs = history([(str(day), grid_from(rows, day=day)) for day, rows in enumerate(nights)], 1.5)
    marks = [change_at(run, "nim", FULL, Measure.EXEC_TIME) for run in runs]
    assert marks[:2] == [None, None]
    assert marks[2].is_regression
    assert change_at(runs[2], "nim", FULL, Measure.EXECS) is None


def standing(*nights):
    runs = history([(str(day), grid_from(rows, day=day)) for day, rows in enumerate(nights)], 1.5)
    return {(it.run.name, it.change.measure): it.now.ratio for it in unrecovered(runs, 1.5)}


def paced(day, times, trials=10):
    return drawn_rows("rlc-full", 500, exec_time=times * 1e-4, seed=day, trials=trials)


def test_a_regression_stands_until_later_trials_show_that_it_has_gone():
    start, slower = (paced(0, 1), paced(1, 11.7)), ("1", Measure.EXEC_TIME)
    failed, too_small = [row("rlc-full", 1, "error")], paced(2, 11.7, trials=1)
    for later, ratio in (
        (paced(2, 11.7), 11.7),
        (failed, 11.7),
        (too_small, 11.7),
        (paced(2, 2), 2),
    ):
        assert standing(*start, later)[slower] == pytest.approx(ratio, rel=0.15)
    assert slower not in standing(*start, paced(2, 1.2))
    assert not standing(*start, drawn_rows("another", 500))
    again = standing(*start, paced(2, 1), paced(3, 11.7))
    assert slower not in again and ("3", Measure.EXEC_TIME) in again


def test_a_bug_that_is_no_longer_found_stands_until_it_is_found_again():
    found, lost = paced(0, 1), drawn_rows("rlc-full", 1e12)
    assert standing(found, lost, lost)["1", Measure.FINDS] == math.inf
    assert not standing(found, lost, lost, paced(0, 1))


def test_the_json_has_each_bug_and_the_coverage_and_shows_their_loss_as_a_rise():
    def night(bugs, edges):
        rows = [full_row("x", trial, bugs, [(1, edges)]) for trial in (1, 2)]
        return grid_from(rows, goal={"bugs": "any", "until": "cap", "coverage": True})

    old, new = night({"easy": 0.5, "hard": 2}, 100), night({"easy": 0.5}, 80)
    before, after = (
        {it["name"].removeprefix("nim / x / depth 1 / "): it["value"] for it in entries}
        for entries in (benchmark_entries(old), benchmark_entries(new, old.cells))
    )
    names = ("bug easy / execs to the bug", "bug hard / time to the bug", "time per edge")
    assert [(before[name], after[name]) for name in names] == [(501, 501), (2, 10), (100, 125)]


def test_a_level_rests_on_the_same_depths_in_every_run():
    depths = [(1, 4), (1, 4, 9), (1,), (1, 4)]
    nights = [[row("rlc-full", 1, "found", 1, d, depth=d) for d in each] for each in depths]
    runs = history([(str(day), grid_from(rows, day=day)) for day, rows in enumerate(nights)], 1.5)
    values = [level.value for level in levels(runs, "nim", FULL, Measure.EXECS)]
    assert values == pytest.approx([2, 2, math.nan, 2], nan_ok=True)


def test_the_json_leaves_out_what_was_not_measured():
    rows = [row("a", 1, "found", 1, 100), row("a", 2, "found", 3, 300)]
    rows += [row("b", 1, "timeout", 10, 500), row("c", 1, "skipped"), row("d", 1, "other_crash")]
    entries = benchmark_entries(grid_from(rows))
    assert [(e["name"], e["value"], e["unit"], e.get("range")) for e in entries] == [
        ("nim / a / depth 1 / time to the bug", 2, "s", "1 to 3"),
        ("nim / a / depth 1 / execs to the bug", 100, "execs", "100 to 300"),
        ("nim / a / depth 1 / time per exec", 10_000, "us", "10,000 to 10,000"),
        ("nim / b / depth 1 / time to the bug", 10, "s", None),
        ("nim / b / depth 1 / time per exec", 20_000, "us", None),
        ("nim / d / depth 1 / time to the bug", 10, "s", None),
    ]
    assert all(entry.keys() <= {"name", "unit", "value", "range", "extra"} for entry in entries)


def test_a_folder_without_runs_is_refused(tmp_path):
    with pytest.raises(InputError, match="not a results folder"):
        write_dashboard(tmp_path, tmp_path / "out")

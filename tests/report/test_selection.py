"""A report of several runs, of some variants, and under display names."""

import runpy
from dataclasses import replace

import pandas as pd
import pytest
from typer.testing import CliRunner

import gamefuzz
from gamefuzz.analysis.study import Study
from gamefuzz.cli import application
from gamefuzz.errors import InputError
from gamefuzz.paths import shipped
from gamefuzz.report.overview import overview_table
from gamefuzz.storage.manifest import StoredTarget
from support.trial_rows import drawn_rows, full_row, results_from, row, write_results

faults = runpy.run_path(str(shipped("scripts/check_tables.py")))["faults"]

BASE = drawn_rows("rlc-full", 500)
MINE = drawn_rows("mine", 50, seed=1)


def test_the_command_joins_selects_and_renames_and_its_tables_compile(tmp_path):
    def rows(means, seed):
        return [
            each
            for label, mean in means.items()
            for game in ("blackjack", "日本")
            for each in drawn_rows(label, mean, game=game, seed=seed)
        ]

    first = write_results(tmp_path / "a", rows({"rlc-full": 9000, "spare": 5}, 1), name="a")
    second = write_results(tmp_path / "b", rows({"rlc-full": 1, "mine": 50}, 2), name="b")
    out, ours, theirs = tmp_path / "out", "Ours, k=2 🎲 100%", "Cebeci's $fuzzer$"
    words = ["report", str(first), str(second), f"--out={out}", "--variants", "Mine, rlc_full"]
    words += ["--rename", f"mine={ours}", "--rename", f"rlc-full = {theirs}"]
    printed = CliRunner().invoke(application(), words, catch_exceptions=False).output
    assert printed.startswith("Left out: 20 trials of rlc-full in run 2 (b)")
    assert f"blackjack: {ours} wins." in printed
    assert "incomplete" not in printed
    cells = pd.read_csv(out / "tables/cells-seconds.csv")
    assert cells[["variant", "trials"]].values.tolist() == [[ours, 10], [theirs, 10]] * 2
    summary = (out / "summary.md").read_text()
    assert summary.split("\n## ")[1].startswith("Overall ranking")
    assert "left out of every figure, test and ranking: spare." in summary
    assert "of run 2 (b)" in summary
    labelled = {it.stem for it in out.glob("tables/*.csv") if "rlc-full" in it.read_text()}
    assert labelled == {"provenance", "provenance-2"}
    assert faults(out) == []


def test_runs_with_different_games_plan_no_trial_that_neither_planned():
    other = drawn_rows("mine", 50, game="go", depth=3, engine="afl")
    grid = gamefuzz.select([results_from(BASE), results_from(other)]).grid()
    assert [(game, *series, depth) for game, series, depth in grid.cells] == [
        ("nim", "rlc-full", "libfuzzer", 1),
        ("go", "mine", "afl", 3),
    ]
    assert grid.unfinished == 0


def test_joined_runs_give_the_numbers_of_one_run_with_the_same_trials():
    goal = {"bugs": "any", "until": "cap", "coverage": True}
    slow, quick = (
        [
            full_row(label, n, {"b": n * pace}, [(1, 90 / pace // 1)], game=game)
            for n in (1, 2, 3)
            for game in "ab"
        ]
        for label, pace in (("slow", 3), ("quick", 0.5))
    )
    parts = [results_from(slow, goal=goal), results_from(quick, goal=goal)]
    whole = results_from(slow + quick, goal=goal)
    for table in (gamefuzz.estimates, gamefuzz.pairwise_tests, gamefuzz.ranking, gamefuzz.coverage):
        assert len(table(whole))
        pd.testing.assert_frame_equal(table(parts), table(whole))


def test_a_cell_without_a_result_gives_way_to_a_later_runs():
    failed = results_from([row("rlc-full", 1, "error")])
    joined = gamefuzz.select([failed, results_from(BASE)])
    assert (len(joined.trials), joined.notes, joined.grid().unfinished) == (10, (), 0)


def with_target(rows, **changes):
    results = results_from(rows)
    target = {"game": "nim", "variant": "rlc-full", "engine": "libfuzzer", "sha256": "a"} | changes
    manifest = results.manifest.model_copy(update={"targets": (StoredTarget(**target),)})
    return replace(results, manifest=manifest)


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (results_from(MINE, cap=20), "the cap is 10 s in the first, and 20 s in the second"),
        (results_from(MINE, cpu="Other"), "the machine is Test CPU"),
        (results_from(MINE, goal={"profile": "as-published"}), "the profile"),
        (results_from(MINE, goal={"coverage": True}), "`coverage` key"),
        (results_from(MINE, sources={"nim": {"rl": {"files": {"game.rl": "1"}}}}), "source of nim"),
        (results_from(MINE, sources={"nim": {"rl": {"bug": "real"}}}), "kind of experiment"),
        (results_from(BASE[:5], flags={"max_len": 9}), "set-up of rlc-full"),
        (with_target(BASE[:5], sha256="b"), "binary of rlc-full on nim"),
        (with_target(BASE[:5], game="go", revision=2), "revision of rlc-full"),
        (with_target(BASE), "hold the same trials"),
    ],
)
def test_incomparable_runs_are_refused_with_the_cause(other, cause):
    with pytest.raises(InputError, match=cause):
        gamefuzz.select([with_target(BASE), other])


def test_a_variant_that_is_left_out_need_not_be_comparable():
    first, second = BASE + drawn_rows("a", 9), BASE + MINE
    runs = [results_from(first), results_from(second, flags={"max_len": 9})]
    assert set(gamefuzz.select(runs, variants=["a", "mine"]).trials.variant) == {"a", "mine"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--variants", "rlc-ful"], "did you mean rlc-full"),
        (["--variants", " ,"], "no variant is chosen"),
        (["--rename", "mine"], "takes OLD=NEW"),
        (["--rename", "yours=x"], "unknown variant"),
        (["--rename", "mine= "], "1 to 60 printable"),
        (["--rename", "mine=rlc-full"], "would both be shown as rlc-full"),
        (["--rename", "mine=x  y", "--rename", "rlc-full=x y"], "would both be shown as x y"),
        (["--rename", "mine=x", "--rename", "mine=y"], "renamed twice"),
        (["--rename", "mine=x", "--rename", "MINE=y"], "renamed twice"),
        (["--rename", "mine=x,rlc-full=y"], "once for each"),
        ([str(shipped("results/published/strategies"))], "holds the campaigns"),
    ],
)
def test_a_bad_choice_is_refused_before_anything_is_written(tmp_path, options, cause):
    results = write_results(tmp_path / "results", BASE + MINE)
    words = ["report", str(results), f"--out={tmp_path / 'out'}", *options]
    with pytest.raises(InputError, match=cause):
        CliRunner().invoke(application(), words, catch_exceptions=False)
    assert not (tmp_path / "out").exists()


def test_the_compact_table_gives_each_variants_reach():
    ends = {1: "found", 5: "found", 9: "timeout", 20: "timeout"}
    rows = [row("a", n, end, n * d / 10, 5, depth=d) for d, end in ends.items() for n in (1, 2, 3)]
    rows += [row("b", 1, "timeout", 10, 5), row("c", 1, "error")]
    table = overview_table(Study(results_from(rows)).grid)
    assert table.rows == [["a", "5: 3/3 in 1 s; 9: 0/3"], ["b", "1: 0/1"], ["c", None]]

"""Whole runs of a real game."""

import csv
import json
from dataclasses import replace

import pytest

from gamefuzz import plugins
from gamefuzz.config import load_experiment
from gamefuzz.errors import InputError, MachineError
from gamefuzz.execution import cores
from gamefuzz.execution.cores import core_count
from gamefuzz.storage.findings import load_finding
from gamefuzz.storage.manifest import load_manifest
from gamefuzz.variants import THESIS_VARIANTS
from gamefuzz.workflows.benchmark.dispatch import RANDOM_ADDRESSES
from gamefuzz.workflows.benchmark.run import plan_experiment, run_experiment


def test_a_run_stores_each_outcome_and_prints_a_table(lab):
    lab.configure([1, 2, 100, 200], cap=1, trials=1)
    ran = lab.run()
    assert ran.returncode == 0
    rows = {key.depth: row for key, row in lab.rows.items()}
    outcomes = [rows[depth].outcome for depth in (1, 2, 100, 200)]
    assert outcomes == ["found", "found", "timeout", "other_crash"]
    assert "two sevens" in rows[200].detail
    finding = load_finding(lab.out / rows[2].finding)
    assert finding.input and ["7" in move for move in finding.moves[-2:]] == [True, True]
    assert ran.stdout.splitlines()[1].split()[:8] == ["lock", "rlc-full", *"211002"]
    assert "4 trials planned: 4 finished, 0 failed, 0 skipped" in ran.stdout
    with (lab.out / "trials.csv").open() as table:
        assert len(list(csv.DictReader(table))) == 4


def test_growing_an_experiment_runs_only_what_is_new(lab, control):
    lab.configure([2])
    assert run_experiment(lab.config, lab.out).ran == 2
    assert run_experiment(lab.config, lab.out).ran == 0
    old = lab.lines
    for grown in (lab, control):
        grown.configure([1, 2], trials=3, variants=["rlc-no-fsm", "rlc-full"])
    assert run_experiment(lab.config, lab.out).ran == 10
    assert lab.lines[:2] == old and len(lab.lines) == 12
    run_experiment(control.config, control.out, jobs=1)
    assert lab.finds == control.finds and len(lab.finds) == 12


def test_another_seed_gives_other_trials(lab, control):
    for seed, each in enumerate((lab, control), start=1):
        each.configure([3], seed=seed, trials=4)
        run_experiment(each.config, each.out)
    assert lab.finds.keys() == control.finds.keys() and lab.finds != control.finds


def test_an_incomparable_change_is_refused_until_fresh(lab):
    lab.configure([1])
    run_experiment(lab.config, lab.out)
    old = lab.lines
    lab.configure([1], cap=60)
    refused = lab.run()
    assert refused.returncode == 2 and "cap" in refused.stderr and lab.lines == old
    assert run_experiment(lab.config, lab.out, fresh=True).ran == 2


def test_changed_engine_flags_keep_a_new_variant_from_old_rows(lab, monkeypatch):
    lab.configure([1])
    run_experiment(lab.config, lab.out)
    lab.configure([1], variants=["rlc-full", "rlc-no-fsm"])
    changed = replace(
        plugins.engines().parts["libfuzzer"], flags=lambda _: ("-use_value_profile=1",)
    )
    monkeypatch.setitem(plugins.engines().parts, "libfuzzer", changed)
    with pytest.raises(InputError, match="flags"):
        run_experiment(lab.config, lab.out)
    assert len(lab.lines) == 2


def test_a_game_that_does_not_compile_does_not_stop_the_others(lab):
    broken = lab.folder / "broken.rl"
    broken.write_text("act play() -> Game:\n    nonsense(\n")
    games = {name: {"rl": f"{name}.rl", "depths": 1} for name in ("broken", "lock")}
    lab.configure(None, games=games)
    ran = lab.run()
    assert ran.returncode == 2 and "broken.rl" in ran.stderr
    assert "4 trials planned: 2 finished, 2 failed, 0 skipped" in ran.stdout
    assert {(row.game, row.reason) for row in lab.rows.values()} == {
        ("broken", "build"),
        ("lock", "planted_bug"),
    }
    broken.write_bytes((lab.folder / "lock.rl").read_bytes())
    mended = run_experiment(lab.config, lab.out)
    assert (mended.ran, mended.counts.finished, mended.exit_code) == (2, 4, 0)


def test_a_target_that_fails_to_link_is_a_failure(lab, monkeypatch):
    broken = replace(plugins.engines().parts["aflpp"], link_flags=("-lno-such-library",))
    monkeypatch.setitem(plugins.engines().parts, "aflpp", broken)
    lab.configure([1], engines=["aflpp", "libfuzzer"])
    summary = run_experiment(lab.config, lab.out)
    assert (summary.counts.finished, summary.counts.failed, summary.exit_code) == (2, 2, 3)


def test_giving_up_is_recorded_once_and_can_be_undone(lab):
    lab.configure([1, 100, 101, 102], cap=0.3, give_up_after=1)
    assert run_experiment(lab.config, lab.out).counts.skipped == 4
    assert {key.depth for key, row in lab.rows.items() if row.outcome == "skipped"} == {101, 102}
    assert run_experiment(lab.config, lab.out).ran == 0 and len(lab.lines) == 8
    lab.configure([1, 100, 101, 102], cap=0.3, give_up_after=2)
    summary = run_experiment(lab.config, lab.out)
    assert (summary.ran, summary.counts.skipped) == (2, 2)


def test_a_dry_run_writes_nothing(lab):
    lab.configure([1, 2, 3], cap=100)
    ran = lab.run("--dry-run", "--jobs", "1")
    assert ran.returncode == 0 and not lab.out.exists()
    assert "6 trials planned" in ran.stdout and "Worst case: 10 min 0 s" in ran.stdout


def test_a_plan_counts_only_what_is_left(lab):
    lab.configure([1])
    run_experiment(lab.config, lab.out)
    lab.configure([1, 2, 3])
    assert plan_experiment(lab.config, lab.out).to_run == 4
    assert plan_experiment(lab.config, lab.out, fresh=True).to_run == 6


def test_the_thesis_grid_has_its_published_size(tmp_path):
    plan = plan_experiment("thesis", tmp_path / "out", jobs=1)
    assert (plan.to_run, plan.worst_case_seconds) == (2580, 2580 * 150)


def test_more_jobs_than_cores_are_cut_down_aloud(lab, capsys):
    lab.configure([1])
    assert plan_experiment(lab.config, lab.out, jobs=10_000).jobs == core_count()
    assert "--jobs 10000 is more than the cores" in capsys.readouterr().err
    with pytest.raises(InputError, match="at least 1"):
        run_experiment(lab.config, lab.out, jobs=0)


def test_a_finished_rerun_loads_no_heavy_library(lab, monkeypatch):
    lab.configure([1])
    run_experiment(lab.config, lab.out)
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    imported = {line.rpartition("|")[2].strip() for line in lab.run().stderr.splitlines()}
    assert "gamefuzz.workflows.benchmark.run" in imported
    assert not imported & {"pandas", "scipy", "matplotlib", "distributed", "docker"}


def test_every_thesis_variant_finds_a_shallow_bug_under_aflpp(lab):
    games = {"crazy_eights": {"depths": 1}}
    variants = [variant.name for variant in THESIS_VARIANTS]
    lab.configure(None, games=games, variants=variants, engines=["aflpp"], trials=1)
    run_experiment(load_experiment(lab.config), lab.out)
    assert {key.variant for key in lab.finds} == set(variants)
    assert all(load_finding(lab.out / row.finding).moves for row in lab.rows.values())
    manifest = json.loads((lab.out / "manifest.json").read_text())
    assert manifest["targets"][0]["engine_flags"][0].startswith("afl-fuzz++")


def test_a_missing_afl_fuzz_is_named_with_its_package(lab, monkeypatch):
    monkeypatch.setattr("gamefuzz.engines.aflpp.shutil", type("", (), {"which": lambda _: None}))
    lab.configure([1], engines=["aflpp"])
    with pytest.raises(MachineError, match=r"apt-get install afl\+\+"):
        run_experiment(lab.config, lab.out)
    assert not lab.lines


def test_an_afl_fuzz_that_is_too_old_is_refused_before_any_trial(lab, tmp_path, monkeypatch):
    old = tmp_path / "old/afl-fuzz"
    old.parent.mkdir()
    old.write_text("#!/bin/sh\necho 'afl-fuzz++4.00c based on afl by Michal Zalewski'\n")
    old.chmod(0o755)
    monkeypatch.setenv("PATH", str(old.parent), prepend=":")
    lab.configure([1], engines=["aflpp"])
    with pytest.raises(MachineError, match=r"4\.01c or newer, but .* is afl-fuzz\+\+4\.00c"):
        run_experiment(lab.config, lab.out)
    assert not lab.lines


@pytest.mark.parametrize("is_refused", [False, True])
def test_the_manifest_says_if_addresses_stayed_random(lab, monkeypatch, is_refused):
    monkeypatch.setattr(cores, "_personality", lambda _: -1 if is_refused else 0)
    lab.configure([1])
    run_experiment(lab.config, lab.out)
    assert (RANDOM_ADDRESSES in load_manifest(lab.out).warnings) == is_refused

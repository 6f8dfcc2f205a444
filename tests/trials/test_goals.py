"""Experiments in which any bug counts, or whose trials go on to the cap."""

import json
import shutil
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import gamefuzz
from gamefuzz.storage.manifest import load_manifest
from gamefuzz.targets import stacks
from gamefuzz.workflows.bundles.create import write_bundle
from gamefuzz.workflows.bundles.reproduce import rebuild, rerun_mismatch
from gamefuzz.workflows.bundles.verify import verify_bundle
from support.cluster import Cluster
from support.runs import Lab

pytestmark = pytest.mark.xdist_group("goals")

GAME = Path(__file__).with_name("games") / "several.rl"
PLANTED = {"planted", "planted:1", "planted:-2"}
# The last two fail on one line of the library, and are told apart by the game's own.
REAL = {f"assertion at lock.rl:{line}" for line in (14, 18, 20)}
CAP = 0.4


def run(lab, depths=(1,), scheduler=None, **keys):
    shutil.copy(GAME, lab.folder / "lock.rl")
    lab.configure(depths, **{"trials": 1, "cap": CAP, "bugs": "any", "until": "cap", **keys})
    assert gamefuzz.run(lab.config, lab.out, scheduler=scheduler).exit_code == 0
    return gamefuzz.load_results(lab.out)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    with closing(Lab(tmp_path_factory.mktemp("goals") / "lab")) as lab:
        run(lab, variants=["rlc-full", "rlc-turbo"], coverage=True, keep_corpus=True)
        yield lab


def test_a_real_failure_is_found_after_as_many_execs_as_it_used_to_crash(lab, control):
    crashed = run(control, bugs="planted", until="first-bug")
    found = run(lab, until="first-bug")
    (crash,), (find,) = crashed.trials.itertuples(), found.trials.itertuples()
    assert (crash.outcome, find.outcome, find.reason) == ("other_crash", "found", "assertion")
    assert found.bugs[["bug", "execs"]].values.tolist() == [
        ["assertion at lock.rl:14", crash.execs]
    ]
    assert crashed.bugs.empty and not (control.out / "bugs.csv").exists()
    assert (crashed.manifest.format, found.manifest.format) == (1, 2)
    assert list(json.loads(control.lines[0])) == list(crashed.trials.columns)


def test_each_distinct_bug_has_one_name_and_a_finding_that_replays(finished):
    results = gamefuzz.load_results(finished.out)
    for trial in results.trials.itertuples():
        bugs = results.bugs[results.bugs.variant == trial.variant]
        assert sorted(bugs.bug) == sorted(PLANTED | REAL)
        assert bugs.execs.is_monotonic_increasing and bugs.seconds.is_monotonic_increasing
        first = bugs.iloc[0]
        assert (trial.outcome, trial.seconds, trial.execs) == ("found", first.seconds, first.execs)
        assert trial.observed_seconds == CAP and trial.observed_execs >= bugs.execs.max()
    for bug in results.bugs[results.bugs.variant == "rlc-full"].itertuples():
        symptom = gamefuzz.replay(finished.out / bug.finding).symptom
        if bug.bug in REAL:
            assert bug.bug.endswith(f":{symptom.location.line}")
        else:
            assert symptom.message.split() == f"the planted bug {bug.bug[8:]} fired".split()


def test_only_planted_bugs_count_unless_asked(lab):
    assert set(run(lab, bugs="planted").bugs.bug) == PLANTED


def test_afl_goes_on_too(lab):
    bugs = run(lab, engines=["aflpp"]).bugs.bug
    assert len(bugs) >= 3 and bugs.is_unique and set(bugs) <= PLANTED | REAL


def test_a_hang_is_one_bug_and_the_trial_goes_on(lab):
    results = run(lab, [2], hang_limit=0.1, cap=1)
    ((_, row),) = lab.rows.items()
    (hang,) = results.bugs[results.bugs.bug == "hang"].itertuples()
    assert results.bugs.bug.is_unique and row.observed_seconds == 1
    assert row.repeatable_execs == hang.execs < row.observed_execs


def test_the_tables_are_made_again_from_the_journal(finished, tmp_path):
    out = shutil.copytree(finished.out, tmp_path / "out")
    before = gamefuzz.load_results(out)
    journal = out / "trials.jsonl"
    journal.write_bytes(journal.read_bytes()[:-40])  # As a kill would leave it.
    (out / "bugs.csv").write_text("torn")
    assert gamefuzz.load_results(out).bugs.variant.nunique() == 1
    assert gamefuzz.run(finished.config, out).ran == 1
    after = gamefuzz.load_results(out)
    assert after.bugs[["bug", "execs"]].equals(before.bugs[["bug", "execs"]])
    for name in ("trials", "bugs", "coverage"):
        frame = getattr(after, name)
        pd.testing.assert_frame_equal(pd.read_csv(out / f"{name}.csv").astype(frame.dtypes), frame)


def test_a_kept_corpus_can_seed_another_trial(finished, lab):
    seeds = finished.out / "corpus/lock/rlc-full/libfuzzer-d1-t1"
    seeded = run(lab, variants=[{"use": "rlc-full", "label": "seeded", "corpus": str(seeds)}])
    assert len(seeded.bugs) == len(PLANTED | REAL)
    assert seeded.bugs.execs.max() <= len(list(seeds.iterdir())) + 1


def test_a_worker_gives_the_same_bugs_and_coverage(finished, lab, tmp_path):
    with closing(Cluster(tmp_path / "cluster")) as cluster:
        cluster.add_worker("only")
        remote = run(lab, scheduler=cluster.address, coverage=True, keep_corpus=True)
    local = gamefuzz.load_results(finished.out)
    for table, column in (("bugs", "bug"), ("coverage", "edges")):
        ours, theirs = (
            getattr(it, table).query("variant == 'rlc-full'").drop_duplicates(column)
            for it in (local, remote)
        )
        assert len(ours) > 1
        assert ours[[column, "execs"]].values.tolist() == theirs[[column, "execs"]].values.tolist()
    assert list((lab.out / "corpus").rglob("000001"))


def test_a_bundle_repeats_every_bug_and_edge(finished, tmp_path, monkeypatch):
    # As on a machine with no addr2line, where naming a bug needs the toolchain's.
    monkeypatch.setattr(stacks, "_SYMBOLISERS", ())
    monkeypatch.setattr(stacks, "_listings", {})
    write_bundle(finished.out, tmp_path / "good.tar.gz")
    verified = verify_bundle(tmp_path / "good.tar.gz", replay=True, rerun=2)
    assert (verified.mismatches, verified.replayed, verified.rerun) == ((), 12, 2)


def test_a_rerun_notices_a_wrong_count_of_any_bug_or_edge(finished):
    row = next(iter(finished.rows.values()))
    *others, last = row.bugs
    late_bug = replace(row, bugs=(*others, replace(last, execs=last.execs + 1)))
    first, *rest = row.coverage
    more_edges = replace(row, coverage=(first._replace(edges=first.edges + 1), *rest))
    with rebuild(finished.out, load_manifest(finished.out), [row], None) as rebuilt:
        assert f"{last.bug} was found after {last.execs + 1}" in rerun_mismatch(rebuilt, late_bug)
        assert rerun_mismatch(rebuilt, replace(row, bugs=(last,)))
        assert "edges were covered after" in rerun_mismatch(rebuilt, more_edges)


def test_the_summary_gives_no_depth_for_a_game_that_has_none(finished):
    header = gamefuzz.run(finished.config, finished.out).table.splitlines()[0]
    assert header.endswith("skipped  median s to a find")

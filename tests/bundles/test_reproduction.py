"""A real experiment, bundled, and then checked away from where it ran."""

import gzip
import json
import os
import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from gamefuzz.config import load_experiment
from gamefuzz.errors import InputError
from gamefuzz.paths import cache_folder, shipped
from gamefuzz.storage.findings import load_finding
from gamefuzz.storage.journal import encode_row, read_rows
from gamefuzz.storage.manifest import load_manifest
from gamefuzz.storage.rows import Outcome
from gamefuzz.storage.snapshot import take_snapshot
from gamefuzz.workflows.benchmark.run import run_experiment
from gamefuzz.workflows.bundles import layout
from gamefuzz.workflows.bundles.create import write_bundle
from gamefuzz.workflows.bundles.export import export_results
from gamefuzz.workflows.bundles.pack import files_under, pack
from gamefuzz.workflows.bundles.restore import config_text
from gamefuzz.workflows.bundles.unpack import unpack
from gamefuzz.workflows.bundles.verify import verify_bundle

pytestmark = pytest.mark.xdist_group("bundles")

CONFIG = """\
name: locks
cap: 60s
trials: 2
variants: [rlc-full, {use: no-precons, label: wide, libfuzzer: {len_control: 0}}]
games:
  lock: {rl: my games/lock.rl, depths: [2, 3]}
"""


def gamefuzz(*arguments, cwd, **environment):
    command = [sys.executable, "-m", "gamefuzz", *map(str, arguments)]
    return subprocess.run(
        command, cwd=cwd, env=os.environ | environment, capture_output=True, text=True, check=False
    )


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """The game is deleted between the run and the bundle."""
    project = tmp_path_factory.mktemp("project")
    (project / "my games").mkdir()
    shutil.copy(Path(__file__).with_name("lock.rl"), project / "my games")
    (project / "locks.yaml").write_text(CONFIG)
    run_experiment(project / "locks.yaml", project / "results")
    shutil.rmtree(project / "my games")
    made = gamefuzz("bundle", "results", "--out", "new/locks.tar.gz", cwd=project, TOKEN="s3cr3t")
    assert made.stdout == f"{layout.file_hash(project / 'new/locks.tar.gz')}  new/locks.tar.gz\n"
    return project


@pytest.fixture
def top(project, tmp_path):
    with (project / "new/locks.tar.gz").open("rb") as file:
        return unpack(file, tmp_path / "unpacked")


@pytest.fixture
def results(project, tmp_path):
    return shutil.copytree(project / "results", tmp_path / "results")


def rewrite_first_row(folder, **changes):
    first, *others = read_rows(folder).values()
    rows = [replace(first, **changes), *others]
    (folder / "trials.jsonl").write_bytes(b"".join(map(encode_row, rows)))


def test_it_reproduces_elsewhere_with_an_empty_cache(project, tmp_path):
    archive = Path(shutil.copy(project / "new/locks.tar.gz", tmp_path))
    command = ("verify", archive.name, "--replay", "--rerun", "5")
    checked = gamefuzz(*command, cwd=tmp_path, GAMEFUZZ_CACHE=str(tmp_path / "cache"))
    assert checked.returncode == 0, checked.stdout + checked.stderr
    assert "findings replayed: 8, trials repeated: 5" in checked.stdout
    assert "2 of 2 rebuilt binaries are identical" in checked.stdout

    whole = archive.read_bytes()
    for position, status in ((9, 1), (len(whole) // 2, 2)):
        archive.write_bytes(whole[:position] + bytes([whole[position] ^ 1]) + whole[position + 1 :])
        failed = gamefuzz(*command, cwd=tmp_path)
        assert (failed.returncode, "Traceback" in failed.stderr) == (status, False)


def test_the_same_results_give_the_same_bytes(project, results, tmp_path):
    (results / "notes.txt").write_text("not part of the results")
    again = write_bundle(results, tmp_path / "other name.tgz")
    assert again.sha256 == layout.file_hash(project / "new/locks.tar.gz")


def test_published_results_give_the_same_bundle(project, results, tmp_path):
    shutil.copytree(results, tmp_path / "repo/results/locks")
    command = [sys.executable, shipped("scripts/publish.py"), "locks"]
    subprocess.run(command, cwd=tmp_path / "repo", check=True)
    published = tmp_path / "repo/results/published/locks"
    assert not any((published / name).exists() for name in ("findings", "drivers", "trials.csv"))
    table = gzip.decompress((published / "trials.csv.gz").read_bytes())
    assert len(table.splitlines()) == len((results / "trials.csv").read_bytes().splitlines())
    again = write_bundle(published, tmp_path / "again.tar.gz")
    assert again.sha256 == layout.file_hash(project / "new/locks.tar.gz")

    packed = published / "findings.tar.gz"
    packed.write_bytes(packed.read_bytes()[:-20])
    with pytest.raises(InputError, match=r"findings.tar.gz: it is damaged or cut short"):
        write_bundle(published, tmp_path / "again.tar.gz")


def test_it_holds_all_that_a_reviewer_needs_and_nothing_private(project, top):
    files = files_under(top)
    assert files.keys() >= {
        *("README.md", "Dockerfile", "requirements.txt", "config.yaml", "results/trials.csv"),
        *("results/sources/lock/rl/lock.rl", "report/figures/lock-time.png"),
    }
    assert len(list(top.glob("gamefuzz-*.whl"))) == 1
    assert list(top.glob("results/drivers/lock/wide/*.rl"))
    for private in (project, cache_folder(), shipped("games"), sys.prefix, "s3cr3t"):
        assert [
            name for name, path in files.items() if os.fsencode(private) in path.read_bytes()
        ] == []
    for row in read_rows(top / "results").values():
        assert row.host == "host-1"
        finding = load_finding(top / "results" / row.finding)
        assert finding.source.path == files["results/sources/lock/rl/lock.rl"]


def test_its_config_is_the_same_experiment(top):
    restored = take_snapshot(load_experiment(top / "config.yaml")).config
    assert restored == load_manifest(top / "results").config


def test_messages_lose_their_folders_and_names(results, tmp_path, monkeypatch):
    monkeypatch.setenv("LOGNAME", "alice")
    detail = "/home/alice/my games/a.rl:3: x / y failed for alice on alice-pc, see lib/b.rl"
    rewrite_first_row(results, outcome=Outcome.OTHER_CRASH, host="alice-pc", detail=detail)
    export_results(results, tmp_path / "public")
    (row,) = (row for row in read_rows(tmp_path / "public").values() if row.detail)
    assert row.detail == f"a.rl:3: x / y failed for user on {row.host}, see lib/b.rl"
    assert "alice" not in (tmp_path / "public/trials.csv").read_text()


def wrong_count(results, row):
    rewrite_first_row(results, execs=row.execs + 1)


def wrong_seed(results, row):
    rewrite_first_row(results, seed=row.seed + 1)


def wrong_input(results, row):
    (results / row.finding).with_suffix(".input").write_bytes(b"")


def wrong_moves(results, row):
    path = results / row.finding
    path.write_text(json.dumps(json.loads(path.read_text()) | {"moves": ["dial {digit: 1}"]}))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (wrong_count, "execs, now found after"),
        (wrong_seed, "its seed is"),
        (wrong_input, "on replay nothing happens"),
        (wrong_moves, "other moves"),
    ],
)
def test_a_result_that_does_not_reproduce_is_a_mismatch(top, tmp_path, spoil, cause):
    spoil(top / "results", next(iter(read_rows(top / "results").values())))
    for part in (*top.glob("*.whl"), *top.glob("report/figures/*")):
        part.unlink()
    assert verify_bundle(repacked(top, tmp_path)).ok
    (mismatch,) = verify_bundle(tmp_path / "a.zip", replay=True, rerun=8).mismatches
    assert cause in mismatch


def repacked(top, tmp_path):
    layout.write_sums(top)
    pack(top, tmp_path / "a.zip")
    return tmp_path / "a.zip"


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ("len_contrl: 0", "the bundle's own wheel refuses its config.yaml"),
        ("len_control: 1", "config.yaml does not set up wide as its trials were run"),
    ],
)
def test_a_config_that_would_not_repeat_the_trials_is_a_mismatch(top, tmp_path, edit, cause):
    config = top / "config.yaml"
    config.write_text(config.read_text().replace("len_control: 0", edit))
    (mismatch,) = verify_bundle(repacked(top, tmp_path)).mismatches
    assert cause in mismatch


def test_another_wheel_is_asked_about_its_config_only_when_its_code_may_run(top, tmp_path):
    (wheel,) = top.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    files["gamefuzz/engines/libfuzzer/options.py"] += b"del OPTIONS['len_control']\n"
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    assert verify_bundle(repacked(top, tmp_path)).ok
    (mismatch,) = verify_bundle(tmp_path / "a.zip", replay=True).mismatches
    assert "own wheel refuses its config.yaml" in mismatch
    assert "len_control" in mismatch


def verify_results(folder, **options):
    """Through a bundle that has no report and no wheel, which take seconds to make."""
    top = folder / "a"
    manifest = export_results(folder / "results", top / "results")
    (top / "config.yaml").write_text(config_text(manifest.config))
    (top / "bundle.json").write_text(layout.Index(name="a", gamefuzz="0").model_dump_json())
    verification = verify_bundle(repacked(top, folder), replay=True, **options)
    return verification.mismatches, verification.replayed, verification.rerun


def test_a_variant_with_its_own_flags_reproduces_under_each_engine(tmp_path, capsys):
    shutil.copy(Path(__file__).with_name("lock.rl"), tmp_path)
    (tmp_path / "a.yaml").write_text(
        "trials: 2\nengines: [libfuzzer, aflpp]\nlibfuzzer: {max_len: 5, len_control: 7}\n"
        "variants: [rlc-turbo, {use: rlc-turbo, label: short, libfuzzer: {max_len: 64}}]\n"
        "games: {lock: {rl: lock.rl, depths: 3}}"
    )
    run_experiment(tmp_path / "a.yaml", tmp_path / "results")
    assert "`moves` feature of rlc-turbo, short is off" in capsys.readouterr().err
    stored = load_manifest(tmp_path / "results").config.variants
    assert stored["rlc-turbo"].libfuzzer == {"len_control": 0, "max_len": 16384}
    assert stored["short"].libfuzzer == {"len_control": 0, "max_len": 64}
    assert verify_results(tmp_path, rerun=8) == ((), 8, 4)


def test_findings_of_a_variant_that_was_revised_since_replay_from_their_moves(tmp_path):
    shutil.copy(Path(__file__).with_name("lock.rl"), tmp_path)
    (tmp_path / "a.yaml").write_text(
        "trials: 1\nvariants: [rlc-turbo, rlc-full]\ngames: {lock: {rl: lock.rl, depths: 3}}"
    )
    results = run_experiment(tmp_path / "a.yaml", tmp_path / "results").folder
    manifest = json.loads((results / "manifest.json").read_text())
    assert [target.pop("revision") for target in manifest["targets"]] == [1, 2]
    (results / "manifest.json").write_text(json.dumps(manifest))
    (row,) = (row for row in read_rows(results).values() if row.variant == "rlc-turbo")
    wrong_input(results, row)
    assert verify_results(tmp_path, rerun=2) == ((), 2, 1)

    shutil.rmtree(tmp_path / "a")
    wrong_moves(results, row)
    ((mismatch,), _, _) = verify_results(tmp_path)
    assert "on replay nothing happens" in mismatch


def test_a_hang_and_a_find_under_a_sanitizer_reproduce(tmp_path):
    game = Path(__file__).with_name("lock.rl").read_text()
    spin = "    while bug_depth() == 2:\n        sevens = 0\n    planted_bug()"
    (tmp_path / "lock.rl").write_text(game.replace("    planted_bug()", spin))
    (tmp_path / "a.yaml").write_text(
        "trials: 1\nvariants: rlc-full\nsanitizer: address\nhang_limit: 1\n"
        "games: {lock: {rl: lock.rl, depths: [1, 2]}}"
    )
    run_experiment(tmp_path / "a.yaml", tmp_path / "results")
    rows = read_rows(tmp_path / "results")
    assert [rows[key].reason for key in sorted(rows)] == ["planted_bug", "hang"]
    assert verify_results(tmp_path, rerun=1) == ((), 2, 1)


def test_openspiel_games_and_other_crashes_reproduce(tmp_path):
    game = Path(__file__).with_name("lock.rl").read_text()
    (tmp_path / "jam.rl").write_text(game.replace("    planted_bug()", '    assert(false, "jam")'))
    (tmp_path / "a.yaml").write_text(
        "trials: 1\nvariants: [rlc-full, os-whitebox]\ngames: {tic_tac_toe: , jam: {rl: jam.rl}}"
    )
    run_experiment(tmp_path / "a.yaml", tmp_path / "results")
    assert verify_results(tmp_path, rerun=5) == ((), 3, 2)


def test_a_check_that_fails_in_a_trial_fails_again_from_the_bundle(tmp_path):
    game = Path(__file__).with_name("lock.rl").read_text()
    invariant = "\nfun invariant(Lock lock) -> Bool:\n    return lock.sevens < 2\n"
    (tmp_path / "lock.rl").write_text(game + invariant)
    (tmp_path / "a.yaml").write_text(
        "trials: 1\nvariants: rlc-full\nchecks: [invariant]\n"
        "games: {lock: {rl: lock.rl, depths: [1, 3]}}"
    )
    run_experiment(tmp_path / "a.yaml", tmp_path / "results")
    rows = read_rows(tmp_path / "results")
    assert [rows[key].reason for key in sorted(rows)] == ["planted_bug", "invariant"]
    assert verify_results(tmp_path, rerun=1) == ((), 2, 1)


def test_results_that_are_not_whole_are_not_bundled(results, tmp_path):
    out = tmp_path / "a.zip"
    (tmp_path / "private.input").touch()
    rewrite_first_row(results, finding="../private.json")
    with pytest.raises(InputError, match="outside their folder"):
        write_bundle(results, out)
    rewrite_first_row(results, finding="findings/gone.json")
    with pytest.raises(InputError, match="is missing"):
        write_bundle(results, out)
    (results / "sources/lock/rl/lock.rl").write_text("# edited")
    with pytest.raises(InputError, match="not the file that the trials ran with"):
        write_bundle(results, out)
    assert not out.exists()


def test_only_an_archive_is_overwritten(results):
    for out in (results / "trials.jsonl", results):
        with pytest.raises(InputError, match="is not an archive"):
            write_bundle(results, out)


def test_line_ends_that_git_converted_give_the_same_bundle(project, results, tmp_path):
    for path in results.rglob("*"):
        if path.suffix in (".rl", ".json", ".jsonl", ".csv"):
            path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    again = write_bundle(results, tmp_path / "again.tar.gz")
    assert again.sha256 == layout.file_hash(project / "new/locks.tar.gz")


def test_a_finding_in_a_moved_folder_replays_on_the_folders_copy(results):
    finding = next(iter(read_rows(results).values())).finding
    replayed = gamefuzz("replay", results / finding, cwd=results.parent)
    assert (replayed.returncode, "Reproduced" in replayed.stdout) == (1, True), replayed.stderr
    assert f"the copy in {results}/sources/lock/rl" in replayed.stderr

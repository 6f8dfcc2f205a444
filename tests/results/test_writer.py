import csv
import json
import os
import resource
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest

from gamefuzz.analysis.cells import grid_of
from gamefuzz.config import load_experiment
from gamefuzz.errors import InputError, MachineError
from gamefuzz.files import scratch_folder
from gamefuzz.model.findings import Finding, FindingKind
from gamefuzz.storage import table
from gamefuzz.storage.findings import load_finding
from gamefuzz.storage.journal import encode_row, read_rows
from gamefuzz.storage.manifest import load_manifest
from gamefuzz.storage.reader import load_results
from gamefuzz.storage.rows import COLUMNS, Outcome, TrialRow
from gamefuzz.storage.trial_files import LOG_LIMIT_BYTES
from gamefuzz.storage.writer import open_results, stored_rows
from gamefuzz.targets.linking import Target
from gamefuzz.targets.program import PlainNotation

CONFIG = """\
cap: 2s
trials: 3
variants: [{use: rlc-full, label: mine}]
games: {nim: {rl: nim.rl, depths: [1]}}
"""
GAME = "act play() -> Game:\n  act take(Int n)\n"
TOOLS = {"builder": "host", "clang": "19"}
TARGET = Target(Path("x"), "ab", (("{cc}", "a b.c"),), {"driver.rl": b"fun"}, PlainNotation())


def row(trial=1, outcome=Outcome.FOUND, **values):
    values.setdefault("seconds", 1.0 if outcome.is_measured else None)
    return TrialRow("nim", "mine", "libfuzzer", 1, trial, 7, outcome, **values)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != ".lock")
    return {path.relative_to(folder): path.read_bytes() for path in files}


def csv_rows(folder):
    with (folder / "trials.csv").open(newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def configure(tmp_path):
    (tmp_path / "nim.rl").write_text(GAME)

    def configure(text=CONFIG):
        (tmp_path / "trial.yaml").write_text(text)
        return load_experiment(tmp_path / "trial.yaml")

    return configure


@pytest.fixture
def started(configure, out):
    """An experiment with one measured trial."""
    experiment = configure()
    with open_results(out, experiment) as store:
        store.use_toolchain(TOOLS)
        store.add_target(experiment.cells()[0], TARGET, ["-max_len=4096"])
        store.append(row(execs=5))
    return experiment


def test_the_folder_describes_its_run_without_absolute_paths(started, out, tmp_path):
    manifest = load_manifest(out)
    assert (manifest.config.trial_count, manifest.toolchain) == (3, TOOLS)
    assert manifest.config.variants["mine"].variant == "rlc-full"
    assert manifest.targets[0].commands == ("'{cc}' 'a b.c'",)
    assert manifest.machine.cores == os.cpu_count()
    assert (out / "sources/nim/rl/nim.rl").read_text() == GAME
    assert (out / "drivers/nim/mine/driver.rl").read_bytes() == b"fun"
    assert not any(bytes(tmp_path) in content for content in contents(out).values())


def test_a_run_that_adds_nothing_changes_nothing(started, out):
    before = contents(out)
    with open_results(out, started) as store:
        store.use_toolchain(TOOLS)
        assert list(store.rows.values()) == [row(execs=5)]
    assert stored_rows(out, started) == store.rows
    assert contents(out) == before


def test_a_measured_trial_is_never_doubled(started, out):
    with open_results(out, started) as store, ThreadPoolExecutor(4) as threads:
        assert store.append(row(execs=6)) == row(execs=5)
        assert store.append(row(outcome=Outcome.ERROR)) == row(execs=5)
        list(threads.map(store.append, [row(2, execs=execs) for execs in range(20)]))
    assert len((out / "trials.jsonl").read_text().splitlines()) == len(csv_rows(out)) == 2
    assert len(load_manifest(out).resumptions) == 1


@pytest.mark.parametrize("outcome", [Outcome.ERROR, Outcome.SKIPPED])
def test_a_later_row_supersedes_an_unmeasured_one(started, out, outcome):
    with open_results(out, started) as store:
        store.append(row(2, outcome), log=b"x" * 2 * LOG_LIMIT_BYTES)
        (log,) = out.glob("logs/**/*.log")
        assert log.stat().st_size == LOG_LIMIT_BYTES
        store.append(row(2, Outcome.TIMEOUT))
    assert [line["outcome"] for line in csv_rows(out)] == ["found", "timeout"]
    assert read_rows(out)[row(2).key].outcome is Outcome.TIMEOUT
    assert not log.exists()


def test_a_cut_at_any_byte_of_the_last_line_is_repaired(started, out):
    first, last = encode_row(row(execs=5)), encode_row(row(2, detail="é"))
    for length in range(len(last) + 1):
        (out / "trials.jsonl").write_bytes(first + last[:length])
        kept = last if length >= len(last) - 1 else b""
        assert len(read_rows(out)) == 1 + bool(kept)
        with open_results(out, started) as store:
            store.append(row(3, Outcome.SKIPPED))
        assert (out / "trials.jsonl").read_bytes() == first + kept + encode_row(
            row(3, Outcome.SKIPPED)
        )


@pytest.mark.parametrize(
    ("line", "cause"), [(b'{"game": 3\n', "damaged"), (encode_row(row(execs=9)), "second result")]
)
def test_damage_before_the_end_is_refused_and_left_alone(started, out, line, cause):
    with (out / "trials.jsonl").open("ab") as file:
        file.write(line + encode_row(row(2)))
    before = contents(out)
    with pytest.raises(InputError, match=f"trials.jsonl:2: .*{cause}"), open_results(out, started):
        pass
    assert contents(out) == before


@contextmanager
def room_for(size):
    """Writes past this size are cut short and then fail, as they are on a full disk."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize("failing", ["trials.jsonl", r"t3\.input"])
def test_a_full_disk_loses_nothing(started, out, failing):
    data = bytes(10 if failing == "trials.jsonl" else 10_000)
    finding = Finding("nim", started.games[0].game.rl, "rlc-full", 1, FindingKind.CRASH, (), data)
    with open_results(out, started) as store:
        store.append(row(2))
        journal = (out / "trials.jsonl").read_bytes()
        with pytest.raises(MachineError, match=f"{failing}.*free some"), room_for(len(journal) + 9):
            store.append(row(3), finding)
        assert (out / "trials.jsonl").read_bytes() == journal
        assert row(3).key not in store.rows
        assert not list(out.rglob("*.partial"))
        stored = store.append(row(3), finding)
    assert load_finding(out / stored.finding) == finding
    assert len(read_rows(out)) == len(csv_rows(out)) == 3


def test_a_finding_without_its_row_is_removed_when_the_trial_runs_again(started, out):
    orphan = out / "findings/nim/mine/libfuzzer-d1-t2.json"
    orphan.parent.mkdir(parents=True)
    orphan.touch()
    with open_results(out, started) as store:
        store.append(row(2, Outcome.TIMEOUT))
    assert not orphan.exists()


def test_the_table_is_current_and_inert(started, out):
    with open_results(out, started) as store:
        store.append(row(2, detail='=HYPERLINK("x")\r\n,@', host=" +1", seconds=0.25, moves=0))
        second = csv_rows(out)[1]
    assert tuple(second) == COLUMNS
    assert (second["detail"], second["host"]) == ('\'=HYPERLINK("x")  ,@', "' +1")
    assert (second["seconds"], second["moves"], second["execs"]) == ("0.25", "0", "")


def test_superseding_every_row_takes_linear_work(started, out, monkeypatch):
    written = []
    encode = table.encode_table
    monkeypatch.setattr(
        table, "encode_table", lambda rows, it: written.append(len(rows)) or encode(rows, it)
    )
    with open_results(out, started) as store:
        for outcome in (Outcome.ERROR, Outcome.SKIPPED):
            for trial in range(2, 1001):
                store.append(row(trial, outcome))
    assert sum(written) <= 25 * 1000
    assert {line["outcome"] for line in csv_rows(out)[1:]} == {"skipped"}


@pytest.mark.parametrize(
    ("old", "new", "change"),
    [
        ("2s", "3s", "cap was 2 s and is now 3 s"),
        ("trials: 3", "seed: 2", "seed was 1 and is now 2"),
        ("trials: 3", "sanitizer: address", "sanitizer was none and is now address"),
        ("trials: 3", "bugs: any", "bugs was planted and is now any"),
        ("trials: 3", "until: cap", "until was first-bug and is now cap"),
        ("trials: 3", "coverage: true", "coverage was false and is now true"),
        ("trials: 3", "keep_corpus: true", "keep_corpus was false and is now true"),
        ("trials: 3", "hang_limit: 1", "hang_limit was 25 s"),
        ("trials: 3", "memory_limit: 1G", "memory_limit was 2048 MB"),
        ("trials: 3", "libfuzzer: {len_control: 0}", "mine: len_control was not set and is now 0"),
        ("rlc-full", "rlc-no-fsm", "mine: the variant was rlc-full and is now rlc-no-fsm"),
        ("depths", "entry: play, depths", "entry was not set and is now play"),
    ],
)
def test_an_incomparable_config_is_refused(started, configure, out, old, new, change):
    changed, before = configure(CONFIG.replace(old, new)), contents(out)
    with pytest.raises(InputError, match=f"(?s){change}.*--fresh"), open_results(out, changed):
        pass
    with pytest.raises(InputError, match=change):
        stored_rows(out, changed)
    assert contents(out) == before


def test_another_toolchain_binary_or_flag_is_refused(started, out):
    cell = started.cells()[0]
    with open_results(out, started) as store:
        with pytest.raises(InputError, match="clang was 19 and is now 20"):
            store.use_toolchain({**TOOLS, "clang": "20"})
        with pytest.raises(InputError, match="--builder host"):
            store.use_toolchain({**TOOLS, "builder": "container"})
        with pytest.raises(InputError, match="the binary changed"):
            store.add_target(cell, replace(TARGET, sha256="cd"), ["-max_len=4096"])
        with pytest.raises(InputError, match=r"had \[-max_len=4096\] and now have \[-max_len=8\]"):
            store.add_target(cell, TARGET, ["-max_len=8"])
        store.use_toolchain({**TOOLS, "image": "rebuilt"})
    assert any("another image" in warning for warning in load_manifest(out).warnings)


def test_a_dropped_game_keeps_its_rows_and_still_may_not_change(started, configure, out, tmp_path):
    other = "cap: 2s\ntrials: 7\nvariants: no-fsm\ngames: {other: {rl: nim.rl, depths: [2, 3]}}"
    with open_results(out, configure(other)) as store:
        assert len(store.rows) == 1
    config = load_manifest(out).config
    assert config.games["nim"].dropped and config.variants["mine"].dropped
    assert config.trial_count == 14
    with open_results(out, started):
        assert load_manifest(out).config.trial_count == 3
    with open_results(out, configure(other)):
        (tmp_path / "nim.rl").write_text(GAME + "# edited\n")
    with pytest.raises(InputError, match=r"source changed \(nim.rl\)"), open_results(out, started):
        pass
    assert (out / "sources/nim/rl/nim.rl").read_text() == GAME


def test_a_dropped_implementation_has_no_trials_left_to_run(configure, out, tmp_path):
    both = "variants: [rlc-full, os-whitebox]\ntrials: 2\ngames: {nim: %s, other: {rl: nim.rl}}"
    with open_results(out, configure(both % "{rl: nim.rl, openspiel: nim}")) as store:
        store.append(replace(row(), variant="rlc-full"))
    with open_results(out, configure(both % "{openspiel: nim}")):
        pass
    assert load_manifest(out).config.trial_count == grid_of(load_results(out)).unfinished == 4


def test_a_game_that_never_ran_may_be_fixed(configure, out, tmp_path):
    with open_results(out, configure()) as store:
        store.use_toolchain(TOOLS)
        store.append(row(outcome=Outcome.ERROR))
    (tmp_path / "nim.rl").write_text(GAME + "# fixed\n")
    with open_results(out, configure(CONFIG.replace("2s", "3s"))) as store:
        store.use_toolchain({**TOOLS, "clang": "20"})
        assert (out / "sources/nim/rl/nim.rl").read_text().endswith("# fixed\n")
    assert load_manifest(out).toolchain["clang"] == "20"


def test_a_game_edited_during_the_build_is_refused(configure, out, tmp_path):
    experiment = configure()
    with open_results(out, experiment) as store:
        (tmp_path / "nim.rl").write_text(GAME + "# edited\n")
        with pytest.raises(InputError, match="edited while"):
            store.add_target(experiment.cells()[0], TARGET, [])


def test_fresh_moves_old_results_aside_and_overwrites_none(started, out):
    before = contents(out)
    with open_results(out, started, fresh=True) as first:
        assert not first.rows
    with open_results(out, started, fresh=True) as second:
        assert second.moved_to != first.moved_to
    assert contents(first.moved_to) == before


@pytest.mark.parametrize("fresh", [False, True])
@pytest.mark.parametrize("name", ["notes.txt", "manifest.json"])
def test_a_folder_of_other_files_is_left_alone(configure, out, name, fresh):
    out.mkdir()
    (out / name).write_text("{}")
    with pytest.raises(InputError), open_results(out, configure(), fresh=fresh):
        pass
    assert [path.name for path in out.iterdir()] == [name]


def test_a_newer_folder_is_not_written_to(started, out):
    (out / "manifest.json").write_text(json.dumps({"format": 3}))
    with pytest.raises(InputError, match="upgrade gamefuzz"), open_results(out, started):
        pass


HOLDER = """\
import pathlib, sys
from gamefuzz.config import load_experiment
from gamefuzz.storage.writer import open_results
with open_results(pathlib.Path(sys.argv[1]), load_experiment(sys.argv[2])):
    print(flush=True)
    sys.stdin.read()
"""


def test_one_writer_at_a_time_and_a_killed_one_leaves_no_lock(started, out, tmp_path):
    command = [sys.executable, "-c", HOLDER, out, tmp_path / "trial.yaml"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline()
        for fresh in (False, True):
            with (
                pytest.raises(MachineError, match="another run"),
                open_results(out, started, fresh=fresh),
            ):
                pass
        holder.kill()
    with open_results(out, started) as store:
        assert len(store.rows) == 1


def test_a_full_temporary_folder_is_named():
    with pytest.raises(OSError, match="No space") as raised, scratch_folder() as folder:
        Path("/dev/full").write_bytes(b"x")
    assert raised.value.filename == str(folder.parent)


@pytest.mark.parametrize("lose", [Path.unlink, lambda path: path.write_bytes(b"")])
def test_a_table_that_outlived_its_journal_is_never_overwritten(started, out, lose):
    lose(out / "trials.jsonl")
    before = contents(out)
    with pytest.raises(InputError, match="only copy"), open_results(out, started):
        pass
    assert contents(out) == before
    with open_results(out, started, fresh=True) as store:
        assert contents(store.moved_to) == before


def test_other_line_ends_are_no_change_to_a_source(started, out, tmp_path):
    for path in (tmp_path / "nim.rl", out / "sources/nim/rl/nim.rl"):
        path.write_bytes(GAME.replace("\n", "\r\n").encode())
    with open_results(out, started) as store:
        store.add_target(started.cells()[0], TARGET, ["-max_len=4096"])
    assert (out / "sources/nim/rl/nim.rl").read_bytes() == GAME.encode()

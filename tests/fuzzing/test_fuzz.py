import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

import gamefuzz
from gamefuzz.errors import ExitCode, InputError
from gamefuzz.model.games import OpenSpielSource
from gamefuzz.workflows.fuzzing.arguments import resolve_game
from gamefuzz.workflows.fuzzing.outcome import numbered
from support.hunts import COMMAND, FAULTS, NIM, NO_FAULT, UNRULY, command, edit, hunt, line_of


def test_each_form_of_the_game_argument():
    assert resolve_game("Tic-Tac-Toe").name == "tic_tac_toe"
    assert resolve_game(NIM, entry="nim").rl.entry == "nim"
    assert resolve_game(UNRULY).openspiel == OpenSpielSource(UNRULY)
    stock = resolve_game("openspiel:go(board_size=5)")
    assert (stock.name, stock.openspiel.spec) == ("go-board_size-5", "go(board_size=5)")


@pytest.mark.parametrize(
    ("game", "options", "words"),
    [
        ("blackjak", {}, "did you mean blackjack"),
        ("", {}, "unknown game"),
        ("missing.rl", {}, "there is no file missing.rl"),
        ("nim.rl", {}, "examples/nim.rl"),
        (NIM.parent, {}, "is a folder"),
        (NIM.with_suffix(""), {}, "did you mean .*nim.rl"),
        (NIM.with_suffix(".yaml"), {}, "not a game's source"),
        ("openspiel:chesss", {}, "did you mean chess"),
        ("openspiel:chess", {"entry": "play"}, "only to a RuleBook game"),
        (NIM, {"include": ["nowhere"]}, "not a folder"),
        (NIM, {"entry": "nimm"}, "did you mean nim"),
        (NIM, {"variant": "os-whitebox"}, "choose from rlc-full"),
        (NIM, {"time": "soon"}, "--time"),
        (NIM, {"jobs": 0}, "--jobs"),
        (NIM, {"depth": 0}, "--depth"),
        (NIM, {"seed": -1}, "--seed"),
        (NIM, {"memory_limit": "1"}, "--memory-limit"),
        (NIM, {"sanitizer": "adress"}, "did you mean address"),
        (NIM, {"coverage": NIM.parent}, "--coverage: .*it is a folder"),
        (NIM, {"coverage": NIM / "lcov.info"}, "--coverage: .*is no folder"),
        (f"{UNRULY}x.cc(width=4)", {}, "there is no file"),
        (NIM, {"out": NIM}, "give --out another folder"),
    ],
)
def test_bad_input_is_refused_and_leaves_nothing(tmp_path, monkeypatch, game, options, words):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=words):
        gamefuzz.fuzz(game, **options)
    assert not list(tmp_path.iterdir())


def test_an_import_is_shown_by_the_users_path_and_replays_from_elsewhere(tmp_path):
    library = tmp_path / "my lib"
    library.mkdir()
    (library / "rules.rl").write_text('fun check(Int n):\n    assert(n != 3, "three")\n')
    (tmp_path / "game.rl").write_text(
        "import rules\n\nact count(frm Int most) -> Game:\n"
        "    act say(Int n) {n >= 0, n < most}\n    check(n)\n"
    )
    run = command(tmp_path, "fuzz", "game.rl", "-I", "my lib", "--entry", "count(8)")
    assert run.returncode == ExitCode.FLAGGED
    assert '1  say {n: 3}\nmy lib/rules.rl:2: three\n    assert(n != 3, "three")' in run.stdout
    run = command(library, "replay", "../findings/game/assertion-1.json")
    assert run.returncode == ExitCode.FLAGGED
    assert "\nrules.rl:2: three" in run.stdout


def test_a_resumed_run_replays_the_corpus_however_short_it_is(tmp_path):
    for _ in range(100):
        first = hunt(FAULTS, tmp_path, depth=NO_FAULT, time=0.2, jobs=2)
        if len(first.unreached) == 2:
            break
    second = hunt(FAULTS, tmp_path, depth=NO_FAULT, time="1ms")
    assert first.exit_code == second.exit_code == ExitCode.OK
    assert [name for name, _ in second.unreached] == ["escape", "peek"]
    assert line_of(FAULTS, "act peek") in str(second)
    assert second.tally.coverage >= first.tally.coverage > 0
    assert [path.name for path in (tmp_path / "corpus").iterdir()] == [first.variant]


def test_a_subaction_used_twice_is_named_once_and_only_if_never_played(tmp_path):
    game = tmp_path / "twice.rl"
    game.write_text(
        "act turn() -> Turn:\n"
        "    act go(frm Int n) {n == 1}\n"
        "    if n == 2:\n"
        "        act never()\n"
        "\n"
        "act play() -> Game:\n"
        "    subaction* first = turn()\n"
        "    if first.n == 2:\n"
        "        subaction* second = turn()\n"
    )
    ((name, place),) = hunt(game, tmp_path, time="1ms").unreached
    assert (name, place.line) == ("never", 4)


def test_a_bug_is_met_again_until_it_is_fixed_and_is_saved_once(tmp_path):
    game = tmp_path / "nim.rl"
    game.write_text(NIM.read_text())
    (first,) = hunt(game, tmp_path / "out").findings
    again = hunt(game, tmp_path / "out", time="1ms", seed=2)
    assert [catch.path for catch in again.findings] == [first.path]
    assert again.unreached is None
    edit(game, "Int[10]", "Int[20]")
    assert hunt(game, tmp_path / "out", time="1ms").exit_code == ExitCode.OK
    assert first.path.exists()


def test_ctrl_c_keeps_each_finding_and_leaves_no_process(tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    options = ("--depth", "12", "--keep-going", "--jobs", "2", "--time", "1h")
    with subprocess.Popen(
        [*COMMAND, "fuzz", FAULTS, *options],
        cwd=tmp_path,
        env={**os.environ, "TMPDIR": str(scratch)},
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            while not (tmp_path / "findings/faults/assertion-2.json").exists():
                assert process.poll() is None
                time.sleep(0.05)
            os.killpg(process.pid, signal.SIGINT)
            output = process.communicate(timeout=300)[0]
        finally:
            process.kill()
    assert process.returncode == ExitCode.INTERRUPTED
    # Shrinking the one did not slide into the other, whose number is smaller.
    assert "fire {power: 25}" in output
    assert "fire {power: 5}" in output
    assert output.count("Replay it") == 2
    assert not list(scratch.iterdir())
    assert not [cwd for cwd in working_folders() if cwd.startswith(str(scratch))]


def working_folders():
    for link in Path("/proc").glob("[0-9]*"):
        try:
            yield str((link / "cwd").readlink())
        except OSError:
            continue


def test_a_long_trace_is_printed_without_its_middle():
    lines = [line.strip() for line in numbered(["go {}"] * 1000, 4)]
    assert lines == ["1  go {}", "2  go {}", "... 996 moves ...", "999  go {}", "1000  go {}"]


def test_a_finding_that_a_full_disk_cannot_take_is_still_shown(tmp_path):
    (tmp_path / "assertion-1.input.partial").symlink_to("/dev/full")
    found = hunt(NIM, tmp_path)
    (catch,) = found.findings
    assert found.exit_code == 1
    assert all(move in str(found) for move in catch.finding.moves)
    assert f"could not be saved in {tmp_path} (No space left on device)" in str(found)

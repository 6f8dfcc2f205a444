"""A message that makes a program fail is a finding, and `replay` repeats it."""

import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import gamefuzz
from gamefuzz.errors import InputError
from gamefuzz.model.findings import FindingKind
from gamefuzz.model.limits import Limits
from gamefuzz.model.programs import ProgramFinding
from gamefuzz.storage.program_findings import load_program_finding, save_program_finding
from gamefuzz.targets.programs.preparing import prepare
from support.programs import send, server_program

IN_SERVER = r" at server\+0x[0-9a-f]+"
FORMAT_1 = Path(__file__).parent / "finding-format-1.json"


@pytest.mark.parametrize(
    ("message", "limits", "kind", "description"),
    [
        (b"CRASH \0\xff\r\n", {}, FindingKind.CRASH, "Segmentation fault" + IN_SERVER),
        (b"ABORT", {}, FindingKind.CRASH, "Aborted" + IN_SERVER),
        (b"KILL A CHILD", {}, FindingKind.CRASH, "Segmentation fault" + IN_SERVER),
        (b"EXIT", {}, FindingKind.EXIT, "Exit with status 3"),
        (b"BUSY", {"hang_seconds": 0.1}, FindingKind.HANG, "Still busy .*"),
        (b"LOCK", {"hang_seconds": 0.3}, FindingKind.HANG, "Every thread sleeps.*"),
        (b"GROW", {"memory_mb": 32}, FindingKind.OUT_OF_MEMORY, "Over the limit .*"),
    ],
)
def test_a_failure_is_found_and_replayed(builds, tmp_path, message, limits, kind, description):
    program = server_program(builds)
    trace = send(builds, program, message, **limits)
    assert trace.bug.kind is kind
    assert re.fullmatch(description, trace.bug.message)
    assert [call.function for call in trace.calls] == ["memcpy"]
    path = tmp_path / "finding.json"
    save_program_finding(ProgramFinding(program, message, *trace.bug, Limits(**limits)), path)
    assert load_program_finding(path).message == message
    replayed = gamefuzz.replay(path)
    assert (replayed.symptom, replayed.exit_code) == (trace.bug, 1)


def test_a_failure_that_needs_the_tracer_is_no_finding(builds):
    trace = send(builds, server_program(builds), b"ONLY IF TRACED")
    assert (trace.bug, trace.is_whole) == (None, False)


def test_a_finding_moves_with_its_program_and_sees_a_fix(builds, tmp_path):
    program = server_program(builds)
    (tmp_path / "old").mkdir()
    copy = shutil.copy(program.command[0], tmp_path / "old")
    fixed = replace(program, command=(copy, "fixed"))
    finding = ProgramFinding(fixed, b"CRASH", FindingKind.CRASH, "", Limits())
    save_program_finding(finding, tmp_path / "old" / "findings" / "crash.json")
    (tmp_path / "old").rename(tmp_path / "new")
    replayed = gamefuzz.replay(tmp_path / "new" / "findings" / "crash.json")
    assert replayed.exit_code == 0
    assert str(replayed).endswith("Fixed: this message no longer leads to a crash in server.")


def test_a_program_behind_env_is_found_hashed_and_moved_like_any_other(builds, tmp_path):
    old = tmp_path / "old"
    old.mkdir()
    server = Path(shutil.copy(server_program(builds).command[0], old))
    (old / "c.yaml").write_text(
        "programs: {own: {command: env SECRET=/a ./server, port: 5060, grammar: sip}}"
    )
    program = gamefuzz.load_experiment(old / "c.yaml").programs[0].program
    assert send(builds, program, b"HOME none").replies[-1] == b"inherited"
    before = prepare(builds, program)
    server.write_bytes(server.read_bytes() + b"rebuilt")
    after = prepare(builds, program)
    assert before.digest != after.digest and before.version != after.version
    finding = ProgramFinding(program, b"CRASH", FindingKind.CRASH, "", Limits())
    save_program_finding(finding, old / "crash.json")
    old.rename(tmp_path / "new")
    replayed = gamefuzz.replay(tmp_path / "new" / "crash.json")
    assert replayed.symptom.kind is FindingKind.CRASH
    assert len(repr(replayed)) < 400


def test_the_command_replays_a_finding_of_the_first_format(builds, tmp_path):
    shutil.copy(server_program(builds).command[0], tmp_path)
    command = [sys.executable, "-m", "gamefuzz", "replay", shutil.copy(FORMAT_1, tmp_path)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stdout.startswith("  1  CRASH \\x1b\\xff\\r\\n\nSegmentation fault at server+")
    assert done.stdout.endswith("Reproduced: a crash in server.\n")


def test_a_damaged_finding_names_the_key(tmp_path):
    path = tmp_path / "finding.json"
    path.write_text(json.dumps(json.loads(FORMAT_1.read_text()) | {"message": "€"}))
    with pytest.raises(InputError, match=r"is damaged.*message"):
        gamefuzz.replay(path)

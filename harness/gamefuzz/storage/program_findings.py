"""A program's finding on disk: one JSON file with the message and how to start the program."""

import json
import os
from pathlib import Path
from typing import Annotated

from pydantic import Field, PositiveInt

from gamefuzz.files import replace_file
from gamefuzz.model.findings import FindingKind
from gamefuzz.model.limits import Limits
from gamefuzz.model.programs import Program, ProgramFinding, hang_seconds, split_command
from gamefuzz.storage.versioned import Stored, decode_model, encode_model

FORMAT = 1
_BYTES = "latin-1"
_Bytes = Annotated[str, Field(pattern=r"^[\x00-\xff]*$")]
"""One character a byte, so that text stays readable and nothing is lost."""
_Port = Annotated[int, Field(ge=1, le=65535)]


class StoredProgram(Stored):
    name: str
    command: tuple[str, ...] = Field(min_length=1)
    """An executable that is not looked up on PATH is relative to the finding's folder."""
    files: dict[str, _Bytes]
    port: _Port
    sender_port: _Port
    probe: _Bytes
    package: str | None
    grammar: str
    """The name of the file that the message came from, which a replay does not need."""
    start: str


class StoredProgramFinding(Stored):
    format: int = FORMAT
    kind: FindingKind
    description: str
    message: _Bytes
    hang_limit_seconds: float = Field(gt=0, allow_inf_nan=False)
    memory_limit_mb: PositiveInt
    program: StoredProgram


def save_program_finding(finding: ProgramFinding, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    program = finding.program
    prefix, executable, arguments = split_command(program.command)
    if os.sep in executable:
        executable = os.curdir + os.sep + os.path.relpath(executable, path.parent.resolve())
    stored = StoredProgramFinding(
        kind=finding.kind,
        description=finding.description,
        message=finding.message.decode(_BYTES),
        hang_limit_seconds=hang_seconds(finding.limits),
        memory_limit_mb=finding.limits.memory_mb,
        program=StoredProgram(
            name=program.name,
            command=(*prefix, executable, *arguments),
            files={name: content.decode(_BYTES) for name, content in program.files.items()},
            port=program.port,
            sender_port=program.sender_port,
            probe=program.probe.decode(_BYTES),
            package=program.package,
            grammar=program.grammar.name,
            start=program.start,
        ),
    )
    replace_file(path, encode_model(stored))


def is_program_finding(path: Path) -> bool:
    """False for a game's finding, and for a file that is neither."""
    try:
        data = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        return False
    return isinstance(data, dict) and "program" in data


def load_program_finding(path: Path) -> ProgramFinding:
    stored = decode_model(StoredProgramFinding, path.read_bytes(), newest=FORMAT, name=str(path))
    saved = stored.program
    prefix, executable, arguments = split_command(saved.command)
    if os.sep in executable:
        executable = os.path.normpath(path.resolve().parent / executable)
    program = Program(
        saved.name,
        (*prefix, executable, *arguments),
        {name: content.encode(_BYTES) for name, content in saved.files.items()},
        saved.port,
        Path(saved.grammar),
        saved.start,
        seeds=(),
        package=saved.package,
        sender_port=saved.sender_port,
        probe=saved.probe.encode(_BYTES),
    )
    limits = Limits(hang_seconds=stored.hang_limit_seconds, memory_mb=stored.memory_limit_mb)
    message = stored.message.encode(_BYTES)
    return ProgramFinding(program, message, stored.kind, stored.description, limits)

"""Runs a target once, without its engine: on a saved input, or on a list of moves."""

import os
import signal
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from gamefuzz.errors import MachineError
from gamefuzz.execution.process import Process
from gamefuzz.runtime.record import Record, create_record, read_record, target_environment
from gamefuzz.targets.program import Notation

_GRACE_SECONDS = 10.0
_LOOK_SECONDS = 0.02

Watch = Callable[[Record], bool]
"""Asked now and then while a replay runs. True ends it, as if its time had run out."""


@dataclass(frozen=True)
class Replay:
    record: Record
    """How it ended: `Ending.NONE` if nothing went wrong, `Ending.CAP` if time ran out."""
    moves: tuple[str, ...]
    """The moves played. If the ending came while a move was being checked, that one is last."""
    skipped: tuple[int, ...]
    """The positions, in a list of moves, of those that were illegal when their turn came."""
    whole: bool
    """False if the target died before it could write all its moves down."""


def trace_input(
    binary: Path,
    notation: Notation,
    data: bytes,
    *,
    depth: int,
    time_limit: float = 25.0,
    hunting: bool = False,
    watch: Watch | None = None,
) -> Replay:
    """The moves that an input stands for. Only the binary that found the input knows them."""
    return _replay(binary, notation, {"GAMEFUZZ_INPUT": data}, depth, time_limit, hunting, watch)


def play_moves(
    binary: Path,
    notation: Notation,
    moves: Sequence[str],
    *,
    depth: int,
    time_limit: float = 25.0,
    hunting: bool = False,
    watch: Watch | None = None,
) -> Replay:
    """Plays each move that is legal when its turn comes, until the game or the list ends.

    The binary's variant must pick among available actions. One that deduces no bounds runs
    nothing but the game. With `hunting`, the last state is checked for a dead end.
    """
    script = "".join(f"{notation.to_line(move)}\n" for move in moves).encode()
    return _replay(binary, notation, {"GAMEFUZZ_SCRIPT": script}, depth, time_limit, hunting, watch)


def _replay(
    binary: Path,
    notation: Notation,
    files: Mapping[str, bytes],
    depth: int,
    time_limit: float,
    hunting: bool,
    watch: Watch | None,
) -> Replay:
    with tempfile.TemporaryDirectory(prefix="gamefuzz-") as name:
        folder = Path(name)
        record, transcript = folder / "record", folder / "transcript"
        create_record(record, len(files.get("GAMEFUZZ_INPUT", b"")))
        transcript.touch()
        environment = target_environment(
            record, depth=depth, cap_seconds=time_limit, hunting=hunting
        )
        for variable, content in files.items():
            (folder / variable).write_bytes(content)
            environment[variable] = str(folder / variable)
        environment["GAMEFUZZ_TRANSCRIPT"] = str(transcript)
        _run(binary, record, environment, time_limit + _GRACE_SECONDS, watch)
        lines = transcript.read_bytes().decode(errors="replace").split("\n")
        return _read_transcript(lines, notation, read_record(record))


def _run(
    binary: Path, record: Path, environment: Mapping[str, str], timeout: float, watch: Watch | None
) -> None:
    deadline = time.monotonic() + timeout
    try:
        process = Process([str(binary.absolute())], environment, record.parent)
    except OSError as error:
        raise MachineError(f"the target cannot start on this machine: {error.strerror}") from None
    try:
        while not process.wait(_LOOK_SECONDS) and time.monotonic() < deadline:
            if watch and watch(read_record(record)):
                os.kill(process.pid, signal.SIGRTMIN)  # What the cap's timer sends.
                process.wait(_GRACE_SECONDS)
                break
    finally:
        process.end()


def _read_transcript(lines: Sequence[str], notation: Notation, record: Record) -> Replay:
    """See transcript.h for the marks."""
    whole = lines[-2:] == [".", ""]
    played: list[str] = []
    skipped: list[int] = []
    pending = None
    for line in lines[:-1]:
        mark, text = line[:1], line[1:]
        if mark in ("?", "!"):
            pending = text
        elif mark == "+" and pending is not None:
            played.append(pending)
        elif mark == "<":
            played.pop()
        elif mark == "-":
            skipped.append(len(played) + len(skipped))
        if mark in ("+", "-", "~"):
            pending = None
    if pending is not None and whole:
        played.append(pending)
    texts = {line: notation.to_text(line) for line in set(played)}
    return Replay(record, tuple(texts[line] for line in played), tuple(skipped), whole)

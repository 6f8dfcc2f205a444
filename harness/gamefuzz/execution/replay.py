"""Runs a target once, without its engine: on a saved input, or on a list of moves."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from gamefuzz.engines import Launch
from gamefuzz.errors import MachineError
from gamefuzz.execution.supervisor import BINARY, RECORD, Observation, prepared_folder, run_target
from gamefuzz.model.limits import Limits
from gamefuzz.runtime.record import Record, target_environment
from gamefuzz.targets.program import Notation

ENDLESS_SECONDS = 1e8
"""A target can be asked to stop and write its moves down only if it has a cap."""


@dataclass(frozen=True)
class Replay:
    seen: Observation
    lines: tuple[str, ...]
    """The moves played, in the target's own words. One that was still being checked is last."""
    moves: tuple[str, ...]
    """The same moves as people read them."""
    skipped: tuple[int, ...]
    """The positions, in a list of moves, of those that were illegal when their turn came."""
    whole: bool
    """False if the target died before it could write all its moves down."""

    @property
    def record(self) -> Record:
        """Its ending is `NONE` if nothing went wrong, and `CAP` if the replay was cut short."""
        return self.seen.record


def trace_input(binary: Path, notation: Notation, data: bytes, **options: Any) -> Replay:
    """Returns the moves that an input stands for.

    Only the binary that found the input knows them.
    """
    return _replay(binary, notation, "GAMEFUZZ_INPUT", data, **options)


def play_moves(binary: Path, notation: Notation, moves: Sequence[str], **options: Any) -> Replay:
    """Plays each move that is legal when its turn comes, until the game or the list ends.

    The binary's variant must pick among available actions. One that deduces no bounds runs
    nothing but the game.
    """
    script = "".join(f"{notation.to_line(move)}\n" for move in moves).encode()
    return _replay(binary, notation, "GAMEFUZZ_SCRIPT", script, **options)


def _replay(
    binary: Path,
    notation: Notation,
    variable: str,
    content: bytes,
    *,
    time_limit: float = 25.0,
    limits: Limits | None = None,
    cancelled: Callable[[], bool] = lambda: False,
    environment: Mapping[str, str] | None = None,
    **settings: Any,
) -> Replay:
    """Runs the target once on `content`, which it reads through this variable.

    `limits` take the place of `time_limit`. The settings are those of `target_environment`.
    """
    limits = limits or Limits(time_limit)
    cap = limits.cap_seconds or ENDLESS_SECONDS
    variables = {**target_environment(RECORD, cap_seconds=cap, **settings), **(environment or {})}
    with prepared_folder(binary, len(content) if variable == "GAMEFUZZ_INPUT" else 0) as folder:
        (folder / variable).write_bytes(content)
        variables |= {variable: variable, "GAMEFUZZ_TRANSCRIPT": "transcript"}
        with (folder / "transcript").open("w+b") as transcript:
            launch = Launch((BINARY,), variables)
            seen = run_target(folder, launch, limits, cancelled, is_replay=True)
            lines = transcript.read().decode(errors="replace").split("\n")
    if seen.status is None:
        raise MachineError(f"the target cannot start on this machine: {seen.log}")
    return _read_transcript(lines, notation, seen)


def _read_transcript(lines: Sequence[str], notation: Notation, seen: Observation) -> Replay:
    """Collects the moves of a transcript, whose marks transcript.h describes."""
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
    moves = tuple(map(cache(notation.to_text), played))
    return Replay(seen, tuple(played), moves, tuple(skipped), whole)

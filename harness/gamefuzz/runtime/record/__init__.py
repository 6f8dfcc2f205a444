"""The record that a target keeps in a shared file. Its layout is `struct Record` in record.h.

The target updates it in place, so it can be read while the target runs and however it died.
"""

import ctypes
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

MOST_CHECKS = 64
QUESTIONS, ANSWERS = "gamefuzz-questions", "gamefuzz-answers"
"""The FIFOs in its working folder through which a target asks about a failure."""
_COUNTS = (
    *("pid", "started_ns", "ended_ns", "execs", "moves", "unavailable_picks", "illegal_picks"),
    *("longest_game", "longest_game_bytes", "peak_rss_kb", "survived"),
    *("reached_ns", "reached_execs", "moves_before_input"),
)
_FLAGS = ("in_input", "in_driver", "in_other", "has_reached", "on_copy")


class _Warning(ctypes.Structure):
    _fields_ = (
        ("moves", ctypes.c_int64),
        ("input_size", ctypes.c_int64),
        ("text", ctypes.c_char * 512),
        ("input", ctypes.c_uint8 * 4096),
    )


class _Header(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_int64) for name in ("ending", "held", *_COUNTS, *_FLAGS)),
        ("memory_limit_mb", ctypes.c_int64),
        *((name, ctypes.c_int64) for name in ("input_size", "has_state", "warning_count")),
        ("checks_run", ctypes.c_uint64),
        ("signature", ctypes.c_uint64),
        ("message", ctypes.c_char * 1024),
        ("actions_played", ctypes.c_uint8 * 1024),
        ("stack", ctypes.c_uint64 * 128),
        ("state", ctypes.c_char * 16384),
        ("warnings", _Warning * 8),
    )


_HEADER_BYTES = ctypes.sizeof(_Header)


class Ending(IntEnum):
    """Why the target stopped, in its own words. The first ending to happen is kept."""

    NONE = 0
    """Still running, killed from outside, or stopped by its engine."""
    PLANTED_BUG = 1
    CAP = 2
    ASSERTION = 3
    SIGNAL = 4
    SANITIZER = 5
    EXIT = 6
    """The game called `exit`."""
    DEAD_END = 7
    INVARIANT = 8
    REFUSED = 9
    """The driver could not start the game. Never a finding."""
    DIVERGENCE = 10
    """Two implementations of the game disagreed."""


class Answer(IntEnum):
    """What a target is to do about the failure that it holds."""

    STOP = 0
    KNOWN = 1
    """Leave this game, and every later one that fails with the same signature."""
    KNOWN_UNLESS_REACHED = 2
    """The same, but ask again about a game that has run the edited code of a real bug."""


@dataclass(frozen=True)
class TargetWarning:
    """Something that a driver noticed and that is no finding, with the shortest game to show it."""

    text: str
    moves: int
    """How many moves of that game had been played."""
    input: bytes | None
    """The input of that game. None for a script, and for an input too long to keep."""


@dataclass(frozen=True)
class Record:
    ending: Ending
    held: Ending
    """The ending of a failure that waits for an answer. The other fields then describe it."""
    pid: int
    """The process that runs the inputs; 0 until it has started."""
    started_ns: int
    """CLOCK_MONOTONIC at the first input, plus the time that failures were held; 0 before it."""
    ended_ns: int
    """CLOCK_MONOTONIC at the ending; 0 without one."""
    execs: int
    """Inputs started, the running one included."""
    moves: int
    unavailable_picks: int
    illegal_picks: int
    longest_game: int
    """The most moves in one input."""
    longest_game_bytes: int
    """How much of that input they took. Moves that a variant made up count as if they took some."""
    peak_rss_kb: int
    """At the ending; 0 without one."""
    in_input: bool
    """Whether an input was running, as opposed to the engine between two inputs."""
    in_driver: bool
    """Whether the driver was still choosing its move, so the game had not been given it."""
    in_other: bool
    """Whether the second of two implementations that play in step was running."""
    message: str
    actions_played: frozenset[int]
    """For an RL game, the indices of the actions played at least once."""
    input: bytes
    """The input that ran last. It is whole whenever `in_input` is true."""
    checks_run: frozenset[int]
    """The numbers of the checks that had something to test at least once."""
    warnings: tuple[TargetWarning, ...]
    state: str | None
    """The state at the end of a script, if it was asked for and the driver could show it."""
    stack: tuple[int, ...]
    """In a replay, the binary's code addresses on the call stack at the ending, innermost first."""
    signature: int
    """What to add to `known_failures` for this binary to survive this failure; 0 if it cannot."""
    survived: int
    """The games that ended in a known failure. Each leaks what it had allocated."""
    has_reached: bool
    """Whether the edited code of a real bug has run."""
    reached_ns: int
    """How long after the first input it first did. Both are 0 if that was as the game loaded."""
    reached_execs: int
    moves_before_input: int
    """The moves of all inputs but the last."""
    on_copy: bool
    """Whether the last exec made or used a copy of a state, which may be what failed."""


def create_record(path: Path, max_input_bytes: int, memory_limit_mb: int = 0) -> None:
    """Writes a blank record, with room for the longest input that the engine may try.

    A search of states sizes its archive by the memory limit, or with 0 by the default limit.
    """
    # Real zeros rather than a hole, so that a full disk fails here and not in the target.
    path.write_bytes(bytes(_Header(memory_limit_mb=memory_limit_mb)) + bytes(max_input_bytes))


def read_record(path: Path) -> Record:
    data = path.read_bytes()
    header = _Header.from_buffer_copy(data)
    played = bytes(header.actions_played).rstrip(b"\0")
    return Record(
        ending=Ending(header.ending),
        held=Ending(header.held),
        **{name: getattr(header, name) for name in _COUNTS},
        **{name: bool(getattr(header, name)) for name in _FLAGS},
        message=header.message.decode(errors="replace"),
        actions_played=frozenset(index for index, seen in enumerate(played) if seen),
        input=data[_HEADER_BYTES : _HEADER_BYTES + header.input_size],
        checks_run=frozenset(bit for bit in range(MOST_CHECKS) if header.checks_run >> bit & 1),
        warnings=tuple(map(_read_warning, header.warnings[: header.warning_count])),
        state=header.state.decode(errors="replace") if header.has_state else None,
        stack=tuple(filter(None, header.stack[:])),
        signature=header.signature,
    )


def _read_warning(warning: _Warning) -> TargetWarning:
    data = bytes(warning.input)[: warning.input_size] if warning.input_size >= 0 else None
    return TargetWarning(warning.text.decode(errors="replace"), warning.moves, data)


def target_environment(
    record: Path,
    *,
    depth: int,
    cap_seconds: float | None,
    checks: Iterable[int] = (),
    wants_state: bool = False,
    known_failures: Iterable[int] | None = None,
    asks: bool = False,
) -> dict[str, str]:
    """The whole environment of a target. Nothing is inherited, so nothing else can steer it.

    `checks` are the numbers of those to run. With `known_failures`, even none, a failure leaves its
    signature in the record, and one whose signature is among them ends only its own game. A target
    that `asks` holds any other failure that it could survive, until it is given an `Answer`.
    """
    environment = {
        "GAMEFUZZ_RECORD": str(record),
        "GAMEFUZZ_DEPTH": str(depth),
        # Symbolising a report costs 100 ms, and looking for leaks runs inputs twice.
        "ASAN_OPTIONS": "symbolize=0:detect_leaks=0",
        "UBSAN_OPTIONS": "symbolize=0",
    }
    if cap_seconds is not None:
        environment["GAMEFUZZ_CAP_NS"] = str(max(1, round(cap_seconds * 1e9)))
    if enabled := sum(1 << number for number in set(checks)):
        environment["GAMEFUZZ_CHECKS"] = str(enabled)
    if wants_state:
        environment["GAMEFUZZ_WANTS_STATE"] = "1"
    if asks:
        environment["GAMEFUZZ_TRIAGE"] = "1"
    if asks or known_failures is not None:
        signatures = (f"{each:x}" for each in sorted(known_failures or ()) if each)
        environment["GAMEFUZZ_KNOWN_FAILURES"] = " ".join(signatures)
    return environment

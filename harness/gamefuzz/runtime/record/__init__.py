"""The record that a target keeps in a shared file. Its layout is `struct Record` in record.h.

The target updates it in place, so it can be read while the target runs and however it died.
"""

import struct
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

_MESSAGE_BYTES = 1024
_ACTION_SLOTS = 1024
_HEADER = struct.Struct(f"<14q{_MESSAGE_BYTES}s{_ACTION_SLOTS}s")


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


@dataclass(frozen=True)
class Record:
    ending: Ending
    pid: int
    """The process that runs the inputs; 0 until it has started."""
    started_ns: int
    """CLOCK_MONOTONIC at the first input; 0 before it."""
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
    message: str
    actions_played: frozenset[int]
    """For an RL game, the indices of the actions played at least once."""
    input: bytes
    """The input that ran last. It is whole whenever `in_input` is true."""


def create_record(path: Path, max_input_bytes: int) -> None:
    """Writes a blank record, with room for the longest input that the engine may try."""
    # Real zeros rather than a hole, so that a full disk fails here and not in the target.
    path.write_bytes(bytes(_HEADER.size + max_input_bytes))


def read_record(path: Path) -> Record:
    data = path.read_bytes()
    ending, *counts, in_input, in_driver, size, message, played = _HEADER.unpack_from(data)
    pid, started, ended, execs, moves, unavailable, illegal, longest, longest_bytes, peak_rss = (
        counts
    )
    return Record(
        ending=Ending(ending),
        pid=pid,
        started_ns=started,
        ended_ns=ended,
        execs=execs,
        moves=moves,
        unavailable_picks=unavailable,
        illegal_picks=illegal,
        longest_game=longest,
        longest_game_bytes=longest_bytes,
        peak_rss_kb=peak_rss,
        in_input=bool(in_input),
        in_driver=bool(in_driver),
        message=message.split(b"\0")[0].decode(errors="replace"),
        actions_played=frozenset(index for index, seen in enumerate(played) if seen),
        input=data[_HEADER.size : _HEADER.size + size],
    )


def target_environment(
    record: Path, *, depth: int, cap_seconds: float | None, hunting: bool = False
) -> dict[str, str]:
    """The whole environment of a target. Nothing is inherited, so nothing else can steer it."""
    environment = {
        "GAMEFUZZ_RECORD": str(record),
        "GAMEFUZZ_DEPTH": str(depth),
        # Symbolising a report costs 100 ms, and looking for leaks runs inputs twice.
        "ASAN_OPTIONS": "symbolize=0:detect_leaks=0",
        "UBSAN_OPTIONS": "symbolize=0",
    }
    if cap_seconds is not None:
        environment["GAMEFUZZ_CAP_NS"] = str(max(1, round(cap_seconds * 1e9)))
    if hunting:
        environment["GAMEFUZZ_HUNTING"] = "1"
    return environment

"""Reads the inputs that a target kept. runtime/feedback/kept.c chooses and writes them."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass

from gamefuzz.runtime.record import Ending, Record

KEPT = "gamefuzz-kept"
"""A target keeps inputs if its working folder has this file."""
_HEAD = struct.Struct("=4q")


@dataclass(frozen=True)
class KeptInput:
    seconds: float
    """When its game ended, on the trial's clock."""
    execs: int
    """Its own number among the trial's inputs, from 1."""
    moves: int
    """How many moves were played from it."""
    data: bytes


def read_kept(log: bytes, record: Record, gone_ns: int, *, is_cut: bool) -> Iterator[KeptInput]:
    """Yields the inputs in the order in which they ran, with the one that the target died in.

    `is_cut` says that the supervisor killed it at the cap. An input that the cap cuts is not kept.
    """
    at = 0
    while at + _HEAD.size <= len(log):
        ns, execs, moves, size = _HEAD.unpack_from(log, at)
        at += _HEAD.size + size
        if at <= len(log):
            yield KeptInput(ns / 1e9, execs, moves, log[at - size : at])
    if record.in_input and record.ending is not Ending.CAP and not is_cut:
        seconds = ((record.ended_ns or gone_ns) - record.started_ns) / 1e9
        moves = record.moves - record.moves_before_input
        yield KeptInput(seconds, record.execs, moves, record.input)

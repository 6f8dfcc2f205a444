"""Tells a move that does not return from a game that is only long."""

import time

from gamefuzz.runtime.record import Record

_LONGEST_STEP_SECONDS = 0.25
"""A longer gap between two looks means that we were not running, and perhaps nor was the game."""


class Stall:
    """Times the step that a target is in, from one look at its record to the next."""

    def __init__(self) -> None:
        self._progress: tuple[int, ...] = ()
        self._looked = time.monotonic()
        self._seconds = 0.0

    def seconds(self, record: Record) -> float:
        """For how long the target has neither made a move nor tried one."""
        now = time.monotonic()
        progress = (record.execs, record.moves, record.illegal_picks, record.unavailable_picks)
        if record.in_input and progress == self._progress:
            self._seconds += min(now - self._looked, _LONGEST_STEP_SECONDS)
        else:
            self._seconds = 0.0
        self._progress, self._looked = progress, now
        return self._seconds

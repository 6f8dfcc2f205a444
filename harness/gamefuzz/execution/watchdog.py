"""Decides, each time that the supervisor looks, whether a running target has broken a limit."""

import time
from enum import Enum, auto

from gamefuzz.execution.process import read_vitals
from gamefuzz.model.limits import Limits
from gamefuzz.runtime.record import Record

TICK_SECONDS = 0.05
_CAP_GRACE_NS = 50_000_000
_LONGEST_STEP_SECONDS = 0.25
"""No more of a gap between two looks counts against a move, since the game may not have run."""
_PAUSE_RANGE_SECONDS = (0.25, 1.0)
"""A gap between two looks counts as a pause once it is as long as the cap, within these limits."""
_IDLE_SHARE = 0.8
"""The part of such a gap that the target must have gone without a core, to have paused too."""


class Intervention(Enum):
    """Why the supervisor killed the target."""

    CANCELLED = auto()
    CAP = auto()
    HANG = auto()
    STUCK = auto()
    """One move took longer than its limit."""
    MEMORY = auto()
    NO_START = auto()
    SUSPENDED = auto()
    """Something stopped it, alone or with the supervisor, and its clock ran on."""


def steps_of(record: Record) -> int:
    """Returns a count that goes up whenever a target starts an input, makes a move or tries one."""
    return record.execs + record.moves + record.unavailable_picks + record.illegal_picks


class Watchdog:
    """Holds a running target to its limits."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self.began_ns = self._progress_ns = time.monotonic_ns()
        self._execs = 0
        self._steps, self._gap_ns = 0, 0
        self.stuck_seconds = 0.0
        self._deadline_ns: int | None = None
        self.peak_rss_kb = 0
        self._looked_ns, self._longest_gap_ns = self.began_ns, 0

    def look(self) -> int:
        """Returns the time, and notes how long ago the supervisor last ran."""
        now_ns = time.monotonic_ns()
        self._gap_ns, self._looked_ns = now_ns - self._looked_ns, now_ns
        self._longest_gap_ns = max(self._longest_gap_ns, self._gap_ns)
        return now_ns

    def resume(self) -> None:
        """Leaves out the time since the last look, for which the target was kept waiting."""
        now_ns = time.monotonic_ns()
        self.began_ns += now_ns - self._looked_ns
        self._looked_ns = self._progress_ns = now_ns
        self._deadline_ns = None

    def paused_together(self, cpu_seconds: float | None) -> bool:
        """Tells whether the target stood still while the supervisor did, as in a frozen job.

        No signal tells of that: by the time that both run again, the cap has ended the target.
        """
        if (cap := self._limits.cap_seconds) is None:
            return False  # Nothing is being timed.
        least, most = _PAUSE_RANGE_SECONDS
        gap = self._longest_gap_ns / 1e9
        idle = (self._looked_ns - self.began_ns) / 1e9 - (cpu_seconds or 0)
        is_pause = gap > min(max(cap, least), most)
        return is_pause and idle > _IDLE_SHARE * gap

    def patience(self) -> float:
        """Returns the seconds until the next look."""
        if self._deadline_ns is None:
            return TICK_SECONDS
        return min(TICK_SECONDS, (self._deadline_ns - time.monotonic_ns()) / 1e9)

    def check(self, record: Record, pid: int, now_ns: int) -> Intervention | None:
        """Says why the target must be killed, if it must.

        `now_ns` is from before the record was read, so a stall of ours is not a hang.
        """
        limits = self._limits
        if record.execs != self._execs:
            self._execs, self._progress_ns = record.execs, time.monotonic_ns()
        stalled = (now_ns - self._progress_ns) / 1e9
        self.stuck_seconds += min(self._gap_ns / 1e9, _LONGEST_STEP_SECONDS)
        if steps_of(record) != self._steps or not record.in_input:
            self._steps, self.stuck_seconds = steps_of(record), 0.0
        vitals = read_vitals(record.pid or pid)
        self.peak_rss_kb = max(self.peak_rss_kb, vitals.peak_rss_kb)
        if vitals.is_suspended:
            return Intervention.SUSPENDED
        if self.peak_rss_kb > limits.memory_mb * 1024:
            return Intervention.MEMORY
        if not record.started_ns:
            return Intervention.NO_START if stalled > limits.start_seconds else None
        if limits.cap_seconds is not None:
            self._deadline_ns = record.started_ns + round(limits.cap_seconds * 1e9) + _CAP_GRACE_NS
            if now_ns >= self._deadline_ns:
                return Intervention.CAP
        if self.stuck_seconds > limits.move_seconds:
            return Intervention.STUCK
        return Intervention.HANG if stalled > limits.hang_seconds else None

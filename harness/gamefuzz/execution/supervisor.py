"""Runs one target to its end, and watches it from outside.

The supervisor only observes and kills. What that means for a trial is decided in `verdict`.
"""

import errno
import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from gamefuzz import plugins
from gamefuzz.engines import Search
from gamefuzz.execution.cores import giving_way, on_own_core
from gamefuzz.execution.process import Process, kill_group, read_vitals
from gamefuzz.files import scratch_folder
from gamefuzz.model.limits import Limits
from gamefuzz.runtime.record import Ending, Record, create_record, read_record, target_environment

TICK_SECONDS = 0.05
_CAP_GRACE_NS = 50_000_000
_PAUSE_RANGE_SECONDS = (0.25, 1.0)
"""A gap between two looks counts as a pause once it is as long as the cap, within these limits."""
_IDLE_SHARE = 0.8
"""The part of such a gap that the target must have gone without a core, to have paused too."""
# Both are relative to the working folder. The length of a path shifts addresses in the target,
# so a real one could make the same seed take another course on another host.
_BINARY = "./gamefuzz-target"
_RECORD = "gamefuzz-record"
_NOT_RUNNABLE = (errno.ENOENT, errno.ENOEXEC, errno.EACCES, errno.ELIBBAD)


@dataclass(frozen=True)
class Job:
    """One run of one binary."""

    binary: Path
    engine: str
    search: Search
    depth: int
    limits: Limits
    hunting: bool = False


class Intervention(Enum):
    """Why the supervisor killed the target."""

    CANCELLED = auto()
    CAP = auto()
    HANG = auto()
    MEMORY = auto()
    NO_START = auto()
    SUSPENDED = auto()
    """Something stopped it, alone or with the supervisor, and its clock ran on."""


@dataclass(frozen=True)
class Observation:
    record: Record
    log: str
    intervention: Intervention | None = None
    status: int | None = None
    """The exit status, or minus the fatal signal. None if nothing could be started."""
    pid: int | None = None
    """The process that was started, which is an engine's own unless the record names it."""
    gone_ns: int = 0
    """CLOCK_MONOTONIC when the target was killed or found dead."""
    wall_seconds: float | None = None
    cpu_seconds: float | None = None
    peak_rss_mb: float | None = None
    stuck_seconds: float = 0.0
    """For how long the last input was seen to make no pick and no move."""
    has_fixed_addresses: bool = True


def supervise(
    job: Job,
    *,
    cancelled: Callable[[], bool] = lambda: False,
    on_tick: Callable[[Record, str], None] | None = None,
) -> Observation:
    """Runs the job on a core of its own. However this returns, no process of it is left.

    Each tick it asks `cancelled`, and gives `on_tick` the record and the log so far.
    """
    with scratch_folder() as folder:
        (folder / _BINARY).symlink_to(job.binary.absolute())
        create_record(folder / _RECORD, job.search.max_len)
        job.search.write_files(folder)
        launch = plugins.engines().parts[job.engine].launch(_BINARY, job.search, folder)
        environment = target_environment(
            Path(_RECORD), depth=job.depth, cap_seconds=job.limits.cap_seconds, hunting=job.hunting
        )
        # Read through a descriptor, which outlives a game that empties its working folder.
        with (folder / _RECORD).open("rb") as held, on_own_core():
            record = Path(f"/proc/self/fd/{held.fileno()}")
            watch = _Watch(job.limits)
            try:
                process = Process(launch.command, {**environment, **launch.environment}, folder)
            except OSError as error:
                if error.errno not in _NOT_RUNNABLE:
                    raise
                return Observation(read_record(record), f"{job.binary}: {error.strerror}")
            with giving_way():  # Only now, or the target would inherit the policy.
                return _follow(process, record, watch, cancelled, on_tick)


class _Watch:
    """Holds a running target to its limits."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self.began_ns = self._progress_ns = time.monotonic_ns()
        self._execs = 0
        self._steps, self._stepped_ns = 0, self.began_ns
        self.stuck_seconds = 0.0
        self._deadline_ns: int | None = None
        self.peak_rss_kb = 0
        self._looked_ns, self._longest_gap_ns = self.began_ns, 0

    def look(self) -> int:
        """The time, which also notes how long ago the supervisor last ran."""
        now_ns = time.monotonic_ns()
        self._longest_gap_ns = max(self._longest_gap_ns, now_ns - self._looked_ns)
        self._looked_ns = now_ns
        return now_ns

    def paused_together(self, cpu_seconds: float | None) -> bool:
        """Whether the target stood still while the supervisor did, as in a frozen job.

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
        """Seconds until the next look."""
        if self._deadline_ns is None:
            return TICK_SECONDS
        return min(TICK_SECONDS, (self._deadline_ns - time.monotonic_ns()) / 1e9)

    def check(self, record: Record, pid: int, now_ns: int) -> Intervention | None:
        """`now_ns` is from before the record was read, so a stall of ours is not a hang."""
        limits = self._limits
        if record.execs != self._execs:
            self._execs, self._progress_ns = record.execs, time.monotonic_ns()
        stalled = (now_ns - self._progress_ns) / 1e9
        steps = record.execs + record.moves + record.unavailable_picks + record.illegal_picks
        if steps != self._steps or not record.in_input:
            self._steps, self._stepped_ns = steps, time.monotonic_ns()
        self.stuck_seconds = max(0, now_ns - self._stepped_ns) / 1e9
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
        return Intervention.HANG if stalled > limits.hang_seconds else None


def _follow(
    process: Process,
    record_path: Path,
    watch: _Watch,
    cancelled: Callable[[], bool],
    on_tick: Callable[[Record, str], None] | None,
) -> Observation:
    intervention = None
    try:
        while intervention is None and not process.wait(watch.patience()):
            now_ns = watch.look()
            record = read_record(record_path)
            if record.ending is not Ending.NONE:
                # An engine may outlive its target. Only the last words are still to come.
                process.wait(TICK_SECONDS)
                break
            if cancelled():
                intervention = Intervention.CANCELLED
            elif process.was_suspended():
                intervention = Intervention.SUSPENDED
            elif (intervention := watch.check(record, process.pid, now_ns)) is None and on_tick:
                on_tick(record, process.log.text())
    finally:
        gone_ns = watch.look()
        status, usage = process.end()
        record = read_record(record_path)
        if record.pid not in (0, process.pid):
            kill_group(record.pid)  # afl-fuzz gives its target a group of its own.
    # Not `usage.ru_maxrss`: Linux counts the peak of the process that spawned it, too.
    peak_kb = max(watch.peak_rss_kb, record.peak_rss_kb)
    # Under an engine with a process of its own, that process does not reap the target.
    cpu_seconds = usage.ru_utime + usage.ru_stime if record.pid == process.pid else None
    if intervention is not Intervention.CANCELLED and watch.paused_together(cpu_seconds):
        intervention = Intervention.SUSPENDED
    return Observation(
        record,
        process.log.text(),
        intervention,
        status,
        process.pid,
        gone_ns,
        wall_seconds=(gone_ns - watch.began_ns) / 1e9,
        cpu_seconds=cpu_seconds,
        peak_rss_mb=peak_kb / 1024 or None,
        stuck_seconds=watch.stuck_seconds,
        has_fixed_addresses=process.has_fixed_addresses,
    )

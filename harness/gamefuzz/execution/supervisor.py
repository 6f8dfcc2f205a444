"""Runs one target to its end, and watches it from outside.

Trials, fuzzing runs and replays all pass through `run_target`. It only observes and kills; what
that means is decided in `verdict`.
"""

import errno
import os
import signal
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from pathlib import Path

from gamefuzz import plugins
from gamefuzz.engines import Launch, Search
from gamefuzz.execution.cores import giving_way, on_own_core
from gamefuzz.execution.holding import OnFailure, Questions, open_questions
from gamefuzz.execution.kept import KEPT, KeptInput, read_kept
from gamefuzz.execution.process import Process, kill_group, read_vitals
from gamefuzz.files import scratch_folder
from gamefuzz.model.limits import Limits
from gamefuzz.runtime.record import Ending, Record, create_record, read_record, target_environment

TICK_SECONDS = 0.05
_CAP_GRACE_NS = 50_000_000
_TRANSCRIPT_SECONDS = 10.0
"""How long a replay that has ended may take to write its moves down."""
_LONGEST_STEP_SECONDS = 0.25
"""No more of a gap between two looks counts against a move, since the game may not have run."""
_PAUSE_RANGE_SECONDS = (0.25, 1.0)
"""A gap between two looks counts as a pause once it is as long as the cap, within these limits."""
_IDLE_SHARE = 0.8
"""The part of such a gap that the target must have gone without a core, to have paused too."""
# Both are relative to the working folder. The length of a path shifts addresses in the target,
# so a real one could make the same seed take another course on another host.
BINARY = "./gamefuzz-target"
RECORD = Path("gamefuzz-record")
FIRST_GAME = "GAMEFUZZ_FIRST_GAME"
_GAMES_A_SEED = 2**32
_NUMBERED_INPUT_BYTES = 12
_NOT_RUNNABLE = (errno.ENOENT, errno.ENOEXEC, errno.EACCES, errno.ELIBBAD)


@dataclass(frozen=True)
class Job:
    """One run of one binary."""

    binary: Path
    engine: str
    search: Search
    depth: int
    limits: Limits
    checks: tuple[int, ...] = ()
    """The numbers of the checks to run."""
    known_failures: frozenset[int] | None = None
    """The signatures of failures that end only their own game. None asks for no signature."""
    environment: Mapping[str, str] = field(default_factory=dict)
    """Further variables for the game's driver."""
    keeps_inputs: bool = False
    plays_alone: bool = False
    """For random play: the target numbers its own games from the seed, and ignores its engine."""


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
    kept: tuple[KeptInput, ...] = ()
    """If the job keeps inputs. The one that the target died in is last."""


Tick = Callable[[Record, str], None]


def supervise(
    job: Job,
    *,
    cancelled: Callable[[], bool] = lambda: False,
    on_tick: Tick | None = None,
    on_failure: OnFailure | None = None,
) -> Observation:
    """Runs a target under its engine, on a core of its own.

    With `on_failure`, the target waits at each new failure that it could survive to be told what
    to do. The wait counts against no limit, and towards no time.
    """
    room = max(job.search.max_len, _NUMBERED_INPUT_BYTES * job.plays_alone)
    with prepared_folder(job.binary, room) as folder, on_own_core():
        job.search.write_files(folder)
        launch = plugins.engines().parts[job.engine].launch(BINARY, job.search, folder)
        environment = target_environment(
            RECORD,
            depth=job.depth,
            cap_seconds=job.limits.cap_seconds,
            checks=job.checks,
            known_failures=job.known_failures,
            asks=on_failure is not None,
        )
        if job.plays_alone:
            environment[FIRST_GAME] = str(job.search.seed * _GAMES_A_SEED)
        launch = Launch(launch.command, {**environment, **job.environment, **launch.environment})
        with (folder / KEPT).open("w+b") if job.keeps_inputs else nullcontext() as log:
            seen = run_target(folder, launch, job.limits, cancelled, on_tick, on_failure=on_failure)
            if log is None:
                return seen
            is_cut = seen.intervention is Intervention.CAP
            kept = read_kept(log.read(), seen.record, seen.gone_ns, is_cut=is_cut)
            return replace(seen, kept=tuple(kept))


@contextmanager
def prepared_folder(binary: Path, max_input_bytes: int) -> Iterator[Path]:
    """A temporary working folder with the binary as `BINARY` and a blank record as `RECORD`."""
    with scratch_folder() as folder:
        (folder / BINARY).symlink_to(binary.absolute())
        create_record(folder / RECORD, max_input_bytes)
        yield folder


def run_target(
    folder: Path,
    launch: Launch,
    limits: Limits,
    cancelled: Callable[[], bool],
    on_tick: Tick | None = None,
    *,
    is_replay: bool = False,
    on_failure: OnFailure | None = None,
) -> Observation:
    """Runs a command in a prepared folder. However this returns, no process of it is left.

    Each tick it asks `cancelled`, and gives `on_tick` the record and the log so far. A replay is
    asked to write its moves down before it is killed.
    """
    # Read through a descriptor, which outlives a game that empties its working folder.
    with (folder / RECORD).open("rb") as held, open_questions(folder, on_failure) as questions:
        record = Path(f"/proc/self/fd/{held.fileno()}")
        watch = _Watch(limits)
        try:
            process = Process(launch.command, launch.environment, folder)
        except OSError as error:
            if error.errno not in _NOT_RUNNABLE:
                raise
            return Observation(
                read_record(record), f"{(folder / BINARY).readlink()}: {error.strerror}"
            )
        with giving_way():  # Only now, or the target would inherit the policy.
            return _follow(process, record, watch, cancelled, on_tick, is_replay, questions)


def steps_of(record: Record) -> int:
    """A count that goes up whenever a target starts an input, makes a move or tries one."""
    return record.execs + record.moves + record.unavailable_picks + record.illegal_picks


class _Watch:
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
        """The time, which also notes how long ago the supervisor last ran."""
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


def _follow(
    process: Process,
    record_path: Path,
    watch: _Watch,
    cancelled: Callable[[], bool],
    on_tick: Tick | None,
    is_replay: bool,
    questions: Questions | None,
) -> Observation:
    intervention, asking = None, questions.readable if questions else None
    try:
        while intervention is None and not process.wait(watch.patience(), asking):
            now_ns = watch.look()
            is_asked = (
                questions and questions.is_waiting()
            )  # Before the record, which is then whole.
            record = read_record(record_path)
            if record.ending is not Ending.NONE:
                # An engine may outlive its target. Only the last words are still to come.
                process.wait(_TRANSCRIPT_SECONDS if is_replay else TICK_SECONDS)
                break
            if cancelled():
                intervention = Intervention.CANCELLED
            elif process.was_suspended():
                intervention = Intervention.SUSPENDED
            elif is_asked and watch.check(record, process.pid, now_ns) is Intervention.MEMORY:
                intervention = Intervention.MEMORY
            elif questions and is_asked:
                questions.answer(record)
                watch.resume()
            elif record.held:
                continue  # Its question is about to come, or its clock to start again.
            elif (intervention := watch.check(record, process.pid, now_ns)) is None and on_tick:
                on_tick(record, process.log.text())
        if is_replay and intervention:
            os.kill(process.pid, signal.SIGRTMIN)  # What the cap's timer sends.
            process.wait(_TRANSCRIPT_SECONDS)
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

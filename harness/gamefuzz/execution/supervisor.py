"""Runs one target to its end, and watches it from outside.

Trials, fuzzing runs and replays all pass through `run_target`. It only observes and kills; what
that means is decided in `verdict`.
"""

import errno
import os
import signal
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path

from gamefuzz import plugins
from gamefuzz.engines import Launch, Search
from gamefuzz.execution.cores import giving_way, on_own_core
from gamefuzz.execution.holding import OnFailure, Questions, open_questions
from gamefuzz.execution.kept import KEPT, KeptInput, read_kept
from gamefuzz.execution.process import Process, kill_group
from gamefuzz.execution.watchdog import TICK_SECONDS, Intervention, Watchdog
from gamefuzz.files import scratch_folder
from gamefuzz.model.limits import Limits
from gamefuzz.runtime.record import Ending, Record, create_record, read_record, target_environment

_TRANSCRIPT_SECONDS = 10.0
"""How long a replay that has ended may take to write its moves down."""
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


@dataclass(frozen=True)
class Observation:
    """All that the supervisor saw of one run of a target."""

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
    with prepared_folder(job.binary, room, job.limits.memory_mb) as folder, on_own_core():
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
def prepared_folder(binary: Path, max_input_bytes: int, memory_limit_mb: int = 0) -> Iterator[Path]:
    """Makes a working folder with the binary as `BINARY` and a blank record as `RECORD`."""
    with scratch_folder() as folder:
        (folder / BINARY).symlink_to(binary.absolute())
        create_record(folder / RECORD, max_input_bytes, memory_limit_mb)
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
        watch = Watchdog(limits)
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


def _follow(
    process: Process,
    record_path: Path,
    watch: Watchdog,
    cancelled: Callable[[], bool],
    on_tick: Tick | None,
    is_replay: bool,
    questions: Questions | None,
) -> Observation:
    intervention, asking = None, questions.readable if questions else None
    try:
        while intervention is None and not process.wait(watch.patience(), asking):
            now_ns = watch.look()
            # Asked before the record is read, which is then whole.
            is_asked = questions and questions.is_waiting()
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

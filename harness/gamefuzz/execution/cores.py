"""Finds the cores that targets may use, and gives each target one to itself."""

import ctypes
import fcntl
import math
import os
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

_CPUS = Path("/sys/devices/system/cpu")
_ADDR_NO_RANDOMIZE = 0x0040000
_QUERY_PERSONALITY = 0xFFFFFFFF

_personality = ctypes.CDLL(None).personality
_claims: Counter[int] = Counter()
_claims_lock = threading.Lock()


def allowed_cores() -> list[int]:
    """Lists the cores of this process, with hyper-threads after every physical core."""
    # By process id, because the calling thread may be pinned.
    return sorted(os.sched_getaffinity(os.getpid()), key=lambda core: (_is_sibling(core), core))


@cache
def _is_sibling(core: int) -> bool:
    try:
        siblings = (_CPUS / f"cpu{core}/topology/thread_siblings_list").read_text()
        return int(siblings.replace("-", ",").split(",")[0]) != core
    except (OSError, ValueError):
        return False


def core_count() -> int:
    """Returns the number of targets that can each have a whole core."""
    return max(1, int(min(len(allowed_cores()), cpu_quota())))


def cpu_quota(cgroup: Path = Path("/sys/fs/cgroup")) -> float:
    """Returns a container's share in cores, as `docker run --cpus` sets it, or infinity."""
    for names in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        with suppress(OSError, ValueError):
            quota, period = map(int, " ".join((cgroup / n).read_text() for n in names).split())
            if quota > 0:
                return quota / period
    return math.inf


@contextmanager
def on_own_core() -> Iterator[int]:
    """Pins this thread, and so the processes that it starts, to the least contested core."""
    with ExitStack() as held:
        with _claims_lock:
            cores = allowed_cores()
            fewest = min(_claims[core] for core in cores)
            idle = [core for core in cores if _claims[core] == fewest]
            core = next((core for core in idle if _reserve(core, held)), idle[0])
            _claims[core] += 1
        try:
            held.callback(os.sched_setaffinity, 0, os.sched_getaffinity(0))
            os.sched_setaffinity(0, {core})
            yield core
        finally:
            with _claims_lock:
                _claims[core] -= 1
                held.close()


def _reserve(core: int, held: ExitStack) -> bool:
    """Takes an advisory lock that other runs and Dask workers on this machine see too.

    Locking the core's own folder in sysfs leaves no file behind and works across users.
    """
    try:
        folder = os.open(_CPUS / f"cpu{core}", os.O_RDONLY)
        held.callback(os.close, folder)
        fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return False
    held.callback(fcntl.flock, folder, fcntl.LOCK_UN)
    return True


@contextmanager
def giving_way() -> Iterator[None]:
    """When this thread wakes, it lets the process on its core finish its time slice.

    libFuzzer prints a line after its first input. Reading that at once would put tens of
    microseconds on the trial's clock, and the fastest finds take only a few hundred.
    """
    with ExitStack() as undo:
        with suppress(OSError):
            if os.sched_getscheduler(0) == os.SCHED_OTHER:
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
                undo.callback(os.sched_setscheduler, 0, os.SCHED_OTHER, os.sched_param(0))
        yield


@contextmanager
def fixed_addresses() -> Iterator[bool]:
    """Turns address randomisation off for processes that this thread starts, where allowed.

    An engine copies compared values into its inputs, and some of those values are addresses.
    Yields whether it was allowed.
    """
    before = _personality(ctypes.c_ulong(_QUERY_PERSONALITY))
    changed = before != -1 and _personality(ctypes.c_ulong(before | _ADDR_NO_RANDOMIZE)) != -1
    try:
        yield changed
    finally:
        if changed:
            _personality(ctypes.c_ulong(before))

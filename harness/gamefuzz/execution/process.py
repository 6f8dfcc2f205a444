"""Runs a child in a process group of its own, and keeps a capped log of its output."""

import fcntl
import os
import re
import resource
import select
import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from gamefuzz.execution.cores import fixed_addresses

LOG_PART_BYTES = 30 * 1024
_PIPE_BYTES = 256 * 1024
_PAUSE_SECONDS = 0.002
_LOOK_MILLISECONDS = 200


class CappedLog:
    """The start and the end of a stream of any length."""

    def __init__(self) -> None:
        self._head = b""
        self._tail = b""
        self._size = 0

    def add(self, data: bytes) -> None:
        room = LOG_PART_BYTES - len(self._head)
        self._head += data[:room]
        self._tail = (self._tail + data[room:][-LOG_PART_BYTES:])[-LOG_PART_BYTES:]
        self._size += len(data)

    def text(self) -> str:
        dropped = self._size - len(self._head) - len(self._tail)
        gap = f"\n[{dropped} bytes left out]\n".encode() if dropped else b""
        return (self._head + gap + self._tail).decode(errors="replace")


class Process:
    """Started on creation. The owner must call `end`, from a thread that is still alive.

    One that is `served` answers requests on its standard output, and logs only its errors.
    """

    def __init__(
        self,
        command: Sequence[str],
        environment: Mapping[str, str],
        cwd: Path,
        served: bool = False,
    ) -> None:
        self.log = CappedLog()
        with fixed_addresses() as self.has_fixed_addresses:
            self._child = subprocess.Popen(
                command,
                env=environment,
                cwd=cwd,
                stdin=subprocess.PIPE if served else subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE if served else subprocess.STDOUT,
                bufsize=0,
                # Ctrl-C then reaches the harness alone, which decides what it means.
                start_new_session=True,
            )
        output = self._child.stderr or self._child.stdout
        assert output is not None
        self.pid, self._output = self._child.pid, output
        os.set_blocking(self._output.fileno(), False)
        with suppress(OSError):
            fcntl.fcntl(self._output, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
        self._exit = _open_pidfd(self.pid)
        self._output_ended = False

    def wait(self, seconds: float, or_readable: int | None = None) -> bool:
        """Collects output until the process exits, which returns True, or the time is up.

        It also returns as soon as the descriptor `or_readable` has something to read.
        """
        deadline = time.monotonic() + seconds
        while not self._changed(os.WEXITED):
            left = deadline - time.monotonic()
            if left <= 0:
                return False
            # After a short read let output pile up, or a chatty game wakes us at every line.
            for_output = not (0 < self._read() < LOG_PART_BYTES or self._output_ended)
            pause = left if for_output or self._output_ended else _PAUSE_SECONDS
            if self._sleep(pause, or_readable, for_output=for_output):
                return False
        return True

    def ask(
        self, request: bytes, is_whole: Callable[[bytearray], bool], cancelled: Callable[[], bool]
    ) -> bytearray | None:
        """Returns the reply of a served process, or None if it died or the caller cancelled."""
        requests, replies = self._child.stdin, self._child.stdout
        assert requests and replies
        unsent, reply, events = memoryview(request), bytearray(), select.poll()
        with suppress(BrokenPipeError):
            while unsent:
                unsent = unsent[os.write(requests.fileno(), unsent) :]
        events.register(replies, select.POLLIN)
        while not is_whole(reply):
            if cancelled():
                return None
            if not events.poll(_LOOK_MILLISECONDS):
                self._read()
            elif more := os.read(replies.fileno(), 1 << 16):
                reply += more
            else:
                self.wait(_LOOK_MILLISECONDS / 1000)  # So that its status is its own.
                return None
        return reply

    def was_suspended(self) -> bool:
        return self._changed(os.WSTOPPED | os.WCONTINUED)

    def end(self) -> tuple[int, resource.struct_rusage]:
        """Kills what is left of the group. Gives the exit status, or minus the fatal signal."""
        # The leader is not reaped yet, so its id cannot have passed to another process.
        kill_group(self.pid)
        _, status, usage = os.wait4(self.pid, 0)
        self._child.returncode = os.waitstatus_to_exitcode(status)
        self._read()
        for pipe in filter(None, (self._child.stdin, self._child.stdout, self._child.stderr)):
            pipe.close()
        if self._exit is not None:
            os.close(self._exit)
        return self._child.returncode, usage

    def _changed(self, how: int) -> bool:
        try:
            return os.waitid(os.P_PID, self.pid, how | os.WNOHANG | os.WNOWAIT) is not None
        except ChildProcessError:  # What Linux says of a dead child unless asked for exits.
            return bool(how & os.WEXITED)

    def _read(self) -> int:
        try:
            data = os.read(self._output.fileno(), _PIPE_BYTES)
        except BlockingIOError:
            return 0
        self._output_ended = not data
        self.log.add(data)
        return len(data)

    def _sleep(self, seconds: float, other: int | None, *, for_output: bool) -> bool:
        """Returns whether the other descriptor has become readable."""
        events = select.poll()
        if other is not None:
            events.register(other, select.POLLIN)
        if for_output:
            events.register(self._output, select.POLLIN)
        if self._exit is None:
            seconds = min(seconds, _PAUSE_SECONDS)
        else:
            events.register(self._exit, select.POLLIN)
        return any(ready == other for ready, _ in events.poll(seconds * 1000))


def _open_pidfd(pid: int) -> int | None:
    try:
        return os.pidfd_open(pid)
    except (OSError, AttributeError):  # An old kernel, or a Python built against one.
        return None


@dataclass(frozen=True)
class Vitals:
    peak_rss_kb: int
    is_suspended: bool


def read_vitals(pid: int) -> Vitals:
    """Reads the peak memory and the state of any process. One that is gone has no memory."""
    try:
        status = Path(f"/proc/{pid}/status").read_bytes()
    except OSError:
        return Vitals(0, is_suspended=False)
    peak = re.search(rb"\nVmHWM:\s*(\d+)", status)
    return Vitals(int(peak[1]) if peak else 0, b"\nState:\tT" in status)


def kill_group(leader: int) -> None:
    with suppress(ProcessLookupError):
        os.killpg(leader, signal.SIGKILL)

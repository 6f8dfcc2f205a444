"""Traces messages through a program, and decides whether one of them made it fail."""

import os
import signal
from collections.abc import Callable
from typing import Self

from gamefuzz.errors import InputError
from gamefuzz.model.findings import FindingKind
from gamefuzz.model.limits import Limits
from gamefuzz.model.tracing import Bug
from gamefuzz.targets.programs.calls import CallTrace, read_calls, shares, value_counts
from gamefuzz.targets.programs.preparing import LARGEST_DATAGRAM, Prepared
from gamefuzz.targets.programs.record import MOST_FLOWS, Ending, Mode
from gamefuzz.targets.programs.sandbox import Run, run_sandboxed

_SHOWN_LINES = 10


class CallTracer:
    """Sends each message to a fresh process, so that no trace depends on an earlier message."""

    def __init__(
        self, prepared: Prepared, limits: Limits, cancelled: Callable[[], bool] = lambda: False
    ) -> None:
        self._prepared, self._limits, self._cancelled = prepared, limits, cancelled
        self._program = prepared.program

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Nothing runs between messages, so there is nothing to end."""

    def send(self, message: bytes) -> CallTrace:
        """A failure counts as a bug only if a second run fails too, with tracing off."""
        run = self._run(message, Mode.RETAINT if self._program.retaint else Mode.COPIES)
        failed = run.ending is not Ending.IDLE
        if not (failed or run.header.is_received):
            raise InputError(
                f"the tracer saw no call with which {self._program.name} received the message; "
                "a program must read its UDP port through a dynamically linked glibc"
            )
        bug = self.replay(message)[0] if failed else None
        calls, losses = read_calls(run.flows)
        reached, followed = shares(calls, losses, len(message))
        is_whole = run.header.flow_count <= MOST_FLOWS and not (failed and bug is None)
        counts, replies = value_counts(calls), tuple(run.replies())
        return CallTrace(calls, counts, bug, replies, reached, followed, is_whole, run.output)

    def replay(self, message: bytes) -> tuple[Bug | None, str]:
        """Sends the message with tracing off. Returns any bug, and the program's last output."""
        run = self._run(message, Mode.UNTRACED)
        return _bug_of(run), run.output

    def _run(self, message: bytes, mode: Mode) -> Run:
        if not 0 < len(message) <= LARGEST_DATAGRAM:
            raise InputError(
                f"a message must have 1 to {LARGEST_DATAGRAM:,} bytes, not {len(message):,}"
            )
        run = run_sandboxed(self._prepared, message, mode, self._limits, self._cancelled)
        if not run.header.is_sent:
            lines = run.output.strip().splitlines()[-_SHOWN_LINES:]
            said = "".join(f"\n    {line if line.isprintable() else ascii(line)}" for line in lines)
            raise InputError(
                f"{self._program.name} did not get ready for a message: {self._obstacle(run)}"
                + (f". Its last output:{said}" if said else "")
            )
        return run

    def _obstacle(self, run: Run) -> str:
        seconds = self._limits.start_seconds
        match run.ending:
            case Ending.NOT_RUN:
                return f"{self._program.command[0]}: {os.strerror(run.header.status)}"
            case Ending.BLOCKED:
                return f"it did not read UDP port {self._program.port} within {seconds:g} s"
            case Ending.BUSY:
                return f"it was still busy after {seconds:g} s of CPU time"
        bug = _bug_of(run)
        return f"{bug.message if bug else 'it ended'}, while starting or on reading its probe"


def _bug_of(run: Run) -> Bug | None:
    status, place = run.header.status, run.header.note.decode(errors="replace")
    match run.ending:
        case Ending.SIGNAL:
            name = signal.strsignal(status) or f"Signal {status}"
            return Bug(FindingKind.CRASH, f"{name} at {place}" if place else name)
        case Ending.EXIT:
            return Bug(FindingKind.EXIT, f"Exit with status {status}")
        case Ending.BUSY:
            return Bug(FindingKind.HANG, "Still busy at the limit of CPU time")
        case Ending.BLOCKED:
            return Bug(FindingKind.HANG, "Every thread sleeps, and none reads the port")
        case Ending.MEMORY:
            return Bug(FindingKind.OUT_OF_MEMORY, "Over the limit of resident memory")
    return None

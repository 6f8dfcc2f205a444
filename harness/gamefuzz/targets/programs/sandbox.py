"""Runs a program for one message, in namespaces of its own. The other side is in c/sandbox/."""

import math
import os
import select
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import BinaryIO

from gamefuzz.errors import MachineError
from gamefuzz.model.limits import Limits
from gamefuzz.model.programs import hang_seconds
from gamefuzz.model.tracing import Cancelled
from gamefuzz.targets.programs.preparing import Prepared, resolved_command
from gamefuzz.targets.programs.record import (
    FLOW,
    FLOWS_OFFSET,
    MOST_FLOWS,
    RECORD_SIZE,
    Ending,
    Header,
    Mode,
)

_CANCEL_MS = 100
_LARGEST_FIELD = 2**32 - 1
_ALLOW = (
    "It needs user namespaces: see the sysctls user.max_user_namespaces and "
    "kernel.apparmor_restrict_unprivileged_userns, or your container's security profile."
)


@dataclass(frozen=True)
class Run:
    """The record as the sandbox left it."""

    header: Header
    flows: bytes

    @property
    def ending(self) -> Ending:
        return Ending(self.header.ending)

    @property
    def output(self) -> str:
        return bytes(self.header.output)[: self.header.output_size].decode(errors="replace")

    def replies(self) -> Iterator[bytes]:
        rest = bytes(self.header.replies)[: self.header.replies_size]
        while rest:
            end = 2 + int.from_bytes(rest[:2], "little")
            yield rest[2:end]
            rest = rest[end:]


def run_sandboxed(
    prepared: Prepared, message: bytes, mode: Mode, limits: Limits, cancelled: Callable[[], bool]
) -> Run:
    """When this returns or raises, no process or file of the program's is left."""
    program = prepared.program
    header = Header(
        port=program.port,
        sender_port=program.sender_port,
        mode=mode,
        message_size=len(message),
        probe_size=len(program.probe),
        start_ms=_milliseconds(limits.start_seconds),
        hang_ms=_milliseconds(hang_seconds(limits)),
        memory_mb=min(limits.memory_mb, _LARGEST_FIELD),
    )
    header.message[: len(message)] = message
    header.probe[: len(program.probe)] = program.probe
    home = (b"%b\0%d\0%b" % (os.fsencode(name), len(it), it) for name, it in program.files.items())
    with _in_memory(bytes(header)) as record, _in_memory(b"".join(home)) as files:
        record.truncate(RECORD_SIZE)
        status = _run(prepared, (record.fileno(), files.fileno()), cancelled)
        record.seek(0)
        header = Header.from_buffer_copy(record.read(FLOWS_OFFSET))
        run = Run(header, record.read(min(header.flow_count, MOST_FLOWS) * FLOW.size))
    if run.ending is Ending.REFUSED:
        raise MachineError(
            f"cannot isolate {program.name}, so it is not run: {header.note.decode()} failed: "
            f"{os.strerror(header.status)}. {_ALLOW if b'namespace' in header.note else ''}".strip()
        )
    if status or run.ending is Ending.NONE:
        raise MachineError(f"the sandbox of {program.name} was ended from outside")
    return run


def _milliseconds(seconds: float) -> int:
    return math.ceil(min(seconds * 1000, _LARGEST_FIELD))


def _in_memory(content: bytes) -> BinaryIO:
    file = os.fdopen(os.memfd_create("gamefuzz"), "r+b")
    file.write(content)
    file.flush()
    return file


def _run(prepared: Prepared, shared: tuple[int, int], cancelled: Callable[[], bool]) -> int:
    command = resolved_command(prepared.program)
    # Leaving this block closes the sandbox's input, at which it ends the program, and waits for it.
    with subprocess.Popen(
        (prepared.sandbox, *map(str, shared), prepared.library, *command),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={},
        pass_fds=shared,
        start_new_session=True,  # Ctrl-C is for gamefuzz, and must not look like a crash.
    ) as sandbox:
        assert sandbox.stdout
        ended = select.poll()
        ended.register(sandbox.stdout)
        while not cancelled():
            if ended.poll(_CANCEL_MS):
                return sandbox.wait()
    raise Cancelled

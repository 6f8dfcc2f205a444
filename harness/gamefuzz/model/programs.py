"""A program is an unmodified executable that reads messages from a UDP port."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from gamefuzz.model.findings import FindingKind
from gamefuzz.model.limits import Limits
from gamefuzz.paths import shipped

SIP_PORT = 5060
SENDER_PORT = 5070
HANG_SECONDS = 5.0


@dataclass(frozen=True)
class Program:
    """How to start a program and what it reads. It has no address: messages go to loopback."""

    name: str
    command: tuple[str, ...]
    """Runs without a shell, in the scratch home."""
    files: Mapping[str, bytes] = field(hash=False)
    """By their path under the scratch home. A name that ends in a slash is an empty folder."""
    port: int
    grammar: Path
    start: str
    """The grammar's rule for a whole message."""
    seeds: tuple[Path, ...]
    template: Path | None = None
    package: str | None = None
    """The Debian package that installs the command."""
    retaint: bool = False
    """Whether an argument that has lost its taint gets it back if it occurs in the message."""
    sender_port: int = SENDER_PORT
    """The port that messages come from, and where replies are collected."""
    probe: bytes = b""
    """A datagram that the program ignores. That it is read shows that the program listens."""


@dataclass(frozen=True)
class ProgramFinding:
    """One message that makes a freshly started program fail."""

    program: Program
    message: bytes
    kind: FindingKind
    description: str
    limits: Limits


def split_command(command: Sequence[str]) -> tuple[Sequence[str], str, Sequence[str]]:
    """Returns any leading `env NAME=VALUE...`, the executable that is run, and its arguments."""
    at = 0
    if Path(command[0]).name == "env":
        words = enumerate(command[1:], start=1)
        at = next((at for at, word in words if "=" not in word or word.startswith("-")), 0)
    if command[at].startswith("-"):  # What follows an option of env's is not known.
        at = 0
    return command[:at], command[at], command[at + 1 :]


def hang_seconds(limits: Limits) -> float:
    """The CPU time that a program may take for one message. There is always a limit."""
    return limits.hang_seconds if math.isfinite(limits.hang_seconds) else HANG_SECONDS


def shipped_programs() -> dict[str, Program]:
    """The SIP phones, each of which is the user bob on 127.0.0.1."""
    phones = (
        _phone(
            "linphone",
            "linphone-cli",
            ("linphonec", "-c", "linphonerc"),
            {"linphonerc": "linphonerc", ".local/share/linphone/": None},
        ),
        _phone(
            "baresip",
            "baresip-core",
            ("baresip", "-4", "-f", "."),
            {"config": "config", "accounts": "accounts"},
        ),
        _phone(
            "twinkle",
            "twinkle-console",
            ("twinkle-console", "bob.cfg"),
            {".twinkle/bob.cfg": "bob.cfg", ".twinkle/twinkle.sys": "twinkle.sys"},
        ),
    )
    return {phone.name: phone for phone in phones}


def _phone(
    name: str, package: str, command: tuple[str, ...], files: Mapping[str, str | None]
) -> Program:
    own, sip = shipped("programs") / "phones" / name, shipped("programs") / "sip"
    return Program(
        name,
        command,
        {path: (own / file).read_bytes() if file else b"" for path, file in files.items()},
        SIP_PORT,
        grammar=sip / "sip.abnf",
        start="Request",
        seeds=tuple(sorted(sip.glob("seeds/*"))),
        template=sip / "template.yaml",
        package=package,
    )

"""The errors that a user can cause. Each carries its cause, its fix and an exit code."""

import difflib
from collections.abc import Iterable
from enum import IntEnum

_LONGEST_QUOTE = 64


class ExitCode(IntEnum):
    OK = 0
    FLAGGED = 1
    BAD_INPUT = 2
    FAILED = 3
    INTERRUPTED = 130


class GamefuzzError(Exception):
    """Shown as a short message, never as a traceback."""

    exit_code = ExitCode.FAILED


class InputError(GamefuzzError):
    """A config, game, argument or stored file cannot be accepted."""

    exit_code = ExitCode.BAD_INPUT


class BuildError(GamefuzzError):
    """A compiler or linker failed."""


class MachineError(GamefuzzError):
    """A tool is missing, a disk is full, or the machine failed in another way."""


def quoted(text: str) -> str:
    """Quotes a user's text for a message, cut short and with its control characters escaped."""
    return repr(text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}...")


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A hint to follow "unknown X": the nearest known name, or else all of them."""
    choices = list(known)
    nearest = difflib.get_close_matches(name, choices, n=1)
    return f"did you mean {nearest[0]}?" if nearest else f"choose from {', '.join(choices)}"

"""A check is a promise about a game that a target can test while it plays."""

from dataclasses import dataclass
from enum import StrEnum


class Hook(StrEnum):
    """A moment in a game at which a check can run."""

    STATE = "state"
    MOVE = "move"
    END = "end"


@dataclass(frozen=True)
class Check:
    """The name and the description of a check. Its code is with its kind of target."""

    name: str
    """What `--checks` and `checks:` call it. The message of its failure starts with this name."""
    summary: str
    hooks: tuple[Hook, ...]

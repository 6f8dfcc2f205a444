"""Describes how a game failed, and says when two failures are the same bug."""

import re
from dataclasses import dataclass

from gamefuzz.model.findings import FindingKind
from gamefuzz.targets.places import Place
from gamefuzz.targets.stacks import Frame

OBJECTIONS = (FindingKind.INVARIANT, FindingKind.DEAD_END, FindingKind.DIVERGENCE)
"""The kinds in which the game itself goes on, and gamefuzz objects to its state."""
_NUMBER = re.compile(r"0x[0-9a-f]+|-?\d[\d.e+-]*")


@dataclass(frozen=True)
class Symptom:
    kind: FindingKind
    message: str
    place: Place | None = None
    """The line that failed, if that is known."""
    caller: Place | None = None
    """The innermost line of the game on the call stack, when `place` is not one."""
    action: Place | None = None
    """The last move's action statement, when no other line of the game is known."""
    in_precondition: bool = False
    """Whether the last move was still being checked."""
    in_other: bool = False
    """Whether it is the implementation played in step that failed. The places are then its own."""
    stack: tuple[Frame, ...] = ()
    output: str = ""
    """The end of what the game printed."""
    check: str | None = None
    """The check without which nothing goes wrong. `triage.examine` finds this and the states."""
    state: str | None = None
    """The state before the last move."""
    state_after: str | None = None

    @property
    def location(self) -> Place | None:
        """The line for the game's author to look at."""
        return self.caller or self.action or self.place

    @property
    def identity(self) -> tuple[object, ...]:
        """Equal for one bug, however it was reached. Without a line, the message stands in."""
        is_placed = self.place and self.kind not in OBJECTIONS
        words = "" if is_placed else _NUMBER.sub("", self.message.partition("\n")[0])
        return self.kind, self.place, self.location, words, self.in_other

"""What went wrong in a game, and when two such things are the same bug."""

import re
from dataclasses import dataclass

from gamefuzz.model.findings import FindingKind
from gamefuzz.workflows.fuzzing.places import Place

RUNAWAYS = (FindingKind.HANG, FindingKind.OUT_OF_MEMORY)
"""A loop that never ends and keeps allocating may reach either limit first."""

_NUMBER = re.compile(r"0x[0-9a-f]+|-?\d[\d.e+-]*")


@dataclass(frozen=True)
class Symptom:
    kind: FindingKind
    message: str
    place: Place | None = None
    """The line that failed, if that is known."""
    action: Place | None = None
    """In RuleBook, the last move's statement, when `place` is not a line of the game."""
    in_precondition: bool = False
    """Whether the last move was still being checked."""

    @property
    def location(self) -> Place | None:
        """The line for the game's author to look at."""
        return self.action or self.place

    @property
    def identity(self) -> tuple[object, ...]:
        """Equal for one bug, however it was reached. A line says more than a message does."""
        words = "" if self.place else without_numbers(self.message)
        return self.kind, self.place, self.action, words


def without_numbers(message: str) -> str:
    """A message's first line, less the values and addresses that differ from game to game."""
    return _NUMBER.sub("", message.partition("\n")[0])


def is_same_kind(one: FindingKind, other: FindingKind) -> bool:
    return one is other or (one in RUNAWAYS and other in RUNAWAYS)

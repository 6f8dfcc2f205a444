"""What the trials of an experiment look for, when they stop, and what else they record."""

from dataclasses import dataclass
from enum import StrEnum


class Bugs(StrEnum):
    """Which failures count as found. In a game with a real bug put back, only that bug does."""

    PLANTED = "planted"
    ANY = "any"


class Until(StrEnum):
    FIRST_BUG = "first-bug"
    CAP = "cap"


@dataclass(frozen=True)
class Goal:
    bugs: Bugs = Bugs.PLANTED
    until: Until = Until.FIRST_BUG
    coverage: bool = False
    keep_corpus: bool = False

    @property
    def tells_bugs_apart(self) -> bool:
        """Whether trials record which bugs they saw, and not only that they found the bug."""
        return self.bugs is Bugs.ANY or self.until is Until.CAP

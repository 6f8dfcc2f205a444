"""The row that records one trial."""

from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Annotated, NamedTuple

from pydantic import Field

# Checked when a row is read.
_Count = Annotated[int, Field(ge=0, lt=2**63)]
_Amount = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Outcome(StrEnum):
    FOUND = "found"
    TIMEOUT = "timeout"
    OTHER_CRASH = "other_crash"
    ERROR = "error"
    SKIPPED = "skipped"

    @property
    def is_measured(self) -> bool:
        """A measured trial is final. Any other row gives way to a later one for its trial."""
        return self not in (Outcome.ERROR, Outcome.SKIPPED)


class TrialKey(NamedTuple):
    """What tells one trial of an experiment from another."""

    game: str
    variant: str
    engine: str
    depth: int
    trial: int


@dataclass(frozen=True, slots=True)
class TrialRow:
    """A value that was not measured is None, never 0."""

    game: str
    variant: str
    """The label of the config's variant entry."""
    engine: str
    depth: _Count
    trial: _Count
    """Its number at this depth, from 1."""
    seed: _Count
    outcome: Outcome
    seconds: _Amount | None = None
    """From the first input to the bug or the cap, on the target's own clock."""
    execs: _Count | None = None
    moves: _Count | None = None
    unavailable_picks: _Count | None = None
    illegal_picks: _Count | None = None
    wall_seconds: _Amount | None = None
    """From the start of the process to its end."""
    cpu_seconds: _Amount | None = None
    peak_rss_mb: _Amount | None = None
    host: str | None = None
    cpu: str | None = None
    """The model of the host's processor."""
    reason: str | None = None
    """Why it ended, in one word such as `planted_bug`, `cap` or `hang`."""
    detail: str | None = None
    """A short message about that ending."""
    finding: str | None = None
    """The path of the finding's JSON file within the results folder."""

    @property
    def key(self) -> TrialKey:
        return TrialKey(self.game, self.variant, self.engine, self.depth, self.trial)


COLUMNS = tuple(column.name for column in fields(TrialRow))

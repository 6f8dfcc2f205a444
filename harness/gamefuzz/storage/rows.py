"""Defines the row that records one trial."""

import operator
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Annotated, NamedTuple

from pydantic import Field

# Checked when a row is read.
_Count = Annotated[int, Field(ge=0, lt=2**63)]
_Amount = Annotated[float, Field(ge=0, allow_inf_nan=False)]
_UNLESS_NONE = Field(exclude_if=lambda value: value is None)
_UNLESS_EMPTY = Field(exclude_if=operator.not_)

PLANTED = "planted"
"""The name of a planted bug that has no id."""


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
class Sighting:
    """When a trial first saw one bug. A real bug that it only reached has no time of its own."""

    bug: str
    """The bug's name, which is the same under every variant."""
    seconds: _Amount | None = None
    execs: _Count | None = None
    reached_seconds: _Amount | None = None
    """When the edited code of a real bug first ran."""
    reached_execs: _Count | None = None
    finding: str | None = None


class CoveragePoint(NamedTuple):
    """How many of the game's own edges a trial had covered by some moment."""

    seconds: _Amount
    execs: _Count
    edges: _Count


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
    observed_seconds: Annotated[_Amount | None, _UNLESS_NONE] = None
    """Under `until: cap`, how long the trial ran: the cap, unless something ended it early."""
    observed_execs: Annotated[_Count | None, _UNLESS_NONE] = None
    repeatable_execs: Annotated[_Count | None, _UNLESS_NONE] = None
    """If the target had to be started again, the execs that the seed is known to repeat."""
    bugs: Annotated[tuple[Sighting, ...], _UNLESS_EMPTY] = ()
    """In the order in which they were seen. Empty if the trial does not tell bugs apart."""
    coverage: Annotated[tuple[CoveragePoint, ...], _UNLESS_EMPTY] = ()

    @property
    def sightings(self) -> tuple[Sighting, ...]:
        """Its bugs, or for a trial that does not tell them apart the planted one that it found."""
        if self.bugs or self.outcome is not Outcome.FOUND:
            return self.bugs
        return (Sighting(PLANTED, self.seconds, self.execs, finding=self.finding),)

    @property
    def findings(self) -> tuple[str, ...]:
        """The paths of all its findings, with the row's own first."""
        paths = (self.finding, *(bug.finding for bug in self.bugs))
        return tuple(dict.fromkeys(filter(None, paths)))

    @property
    def key(self) -> TrialKey:
        return TrialKey(self.game, self.variant, self.engine, self.depth, self.trial)


OBSERVED = ("observed_seconds", "observed_execs")
_FURTHER = (*OBSERVED, "repeatable_execs", "bugs", "coverage")
COLUMNS = tuple(column.name for column in fields(TrialRow) if column.name not in _FURTHER)
"""The columns that every table of trials has."""

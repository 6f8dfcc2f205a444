"""What a hunt comes to."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from gamefuzz.errors import ExitCode
from gamefuzz.execution.progress import duration_text
from gamefuzz.model.findings import Finding
from gamefuzz.workflows.fuzzing.places import Place
from gamefuzz.workflows.fuzzing.search import Tally
from gamefuzz.workflows.fuzzing.symptom import Symptom
from gamefuzz.workflows.fuzzing.wording import KIND_NAMES, described, move_count, numbered

_MOST_MOVES_SHOWN = 100


@dataclass(frozen=True)
class Catch:
    """A confirmed finding."""

    path: Path
    finding: Finding
    symptom: Symptom
    moves_before_shrinking: int
    unsaved: str | None = None
    """Why it could not be written to `path`, if it could not."""

    def __str__(self) -> str:
        moves, before = self.finding.moves, self.moves_before_shrinking
        shrunk = f" (shrunk from {before:,})" if before > len(moves) else ""
        last = f"Replay it: gamefuzz replay {shlex.quote(str(self.path))}"
        if self.unsaved:
            last = f"It could not be saved in {self.path} ({self.unsaved}), so keep these moves."
        return "\n".join(
            [
                f"Found {KIND_NAMES[self.finding.kind]} after {move_count(len(moves))}{shrunk}:",
                *numbered(moves, None if self.unsaved else _MOST_MOVES_SHOWN),
                *described(self.symptom),
                last,
            ]
        )


@dataclass(frozen=True)
class Hunt:
    game: str
    variant: str
    seed: int
    folder: Path
    seconds: float
    tally: Tally
    findings: tuple[Catch, ...]
    unconfirmed: tuple[str, ...]
    """Failures that the game did not repeat by itself, each with its likely cause."""
    unreached: tuple[tuple[str, Place], ...] | None
    """The action statements never played. None if not counted, or if the corpus did not all run."""
    files: tuple[str, ...] = ()
    """The user's files that were built into the game."""

    @property
    def exit_code(self) -> ExitCode:
        if self.findings:
            return ExitCode.FLAGGED
        return ExitCode.FAILED if self.unconfirmed else ExitCode.OK

    def __str__(self) -> str:
        return "\n\n".join([*map(str, self.findings), *self.unconfirmed, "\n".join(self._totals())])

    def _totals(self) -> Iterator[str]:
        yield (
            f"{self.game} under {self.variant}, seed {self.seed}, "
            f"{duration_text(self.seconds)}: {self.tally}."
        )
        if self.files:
            yield f"Built from {', '.join(self.files)}."
        if self.unreached:
            yield "Actions never reached:"
            yield from (f"  {name} ({place})" for name, place in self.unreached)
        elif self.unreached is not None:
            yield "Every action was reached."
        if not (self.findings or self.unconfirmed):
            yield f"No bug found. The next run goes on from the corpus in {self.folder}."


class HuntInterrupted(KeyboardInterrupt):
    """Ctrl-C, with what had been found by then. It is all saved."""

    def __init__(self, hunt: Hunt) -> None:
        super().__init__()
        self.hunt = hunt

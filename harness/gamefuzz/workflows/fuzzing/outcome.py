"""Defines the results of `fuzz` and `replay`, and how they are printed."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from gamefuzz.errors import ExitCode
from gamefuzz.execution.progress import counted, duration_text
from gamefuzz.execution.verdict import one_line, without_colour
from gamefuzz.model.brief import brief
from gamefuzz.model.findings import Finding, FindingKind
from gamefuzz.targets.places import Place
from gamefuzz.workflows.fuzzing.coverage import LineCoverage
from gamefuzz.workflows.fuzzing.player import parameters_of
from gamefuzz.workflows.fuzzing.symptoms import OBJECTIONS, Symptom
from gamefuzz.workflows.fuzzing.workers import Tally

KIND_NAMES = {
    FindingKind.PLANTED_BUG: "the planted bug",
    FindingKind.ASSERTION: "a failed check",
    FindingKind.CRASH: "a crash",
    FindingKind.SANITIZER: "a memory error",
    FindingKind.EXIT: "a call of exit",
    FindingKind.HANG: "a hang",
    FindingKind.OUT_OF_MEMORY: "runaway memory use",
    FindingKind.DEAD_END: "a dead end",
    FindingKind.INVARIANT: "a broken invariant",
    FindingKind.DIVERGENCE: "a divergence",
}
_MOST_MOVES_SHOWN = 100
_MOST_WARNING_MOVES = 20
_MOST_OUTPUT_LINES = 20
_MOST_STATE_LINES = 60
_MOST_FRAMES = 16
_MOST_MISSED_LINES = 40


@dataclass(frozen=True)
class Bug:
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
        parameters = parameters_of(self.finding.source)
        what = KIND_NAMES[self.finding.kind] + (f" with {parameters}" if "(" in parameters else "")
        return "\n".join(
            [
                f"Found {what} after {move_count(len(moves))}{shrunk}:",
                *numbered(moves, None if self.unsaved else _MOST_MOVES_SHOWN),
                *described(self.symptom),
                last,
            ]
        )


@dataclass(frozen=True)
class GameWarning:
    """Something that a check noticed, and that may well be intended."""

    text: str
    moves: tuple[str, ...] | None = None
    """The shortest game that led to it, if that is known."""
    parameters: str | None = None
    """The variation in which it was seen."""
    state: str | None = None
    """The state after those moves."""

    def __str__(self) -> str:
        lines = [f"Warning: {one_line(self.text)}"]
        if self.moves is not None:
            where = f" with {self.parameters}" if self.parameters else ""
            lines += [
                f"Seen{where} after {move_count(len(self.moves))}{':' if self.moves else '.'}"
            ]
        lines += numbered(self.moves or (), _MOST_WARNING_MOVES)
        if self.state and self.state.strip():
            lines += ["State:", *_indented(self.state, _MOST_STATE_LINES)]
        return "\n".join(lines)


@brief
@dataclass(frozen=True)
class FuzzResult:
    game: str
    variant: str
    seed: int
    folder: Path
    seconds: float
    tally: Tally
    findings: tuple[Bug, ...]
    unconfirmed: tuple[str, ...]
    """Failures that the game did not repeat by itself, each with its likely cause."""
    unreached: tuple[tuple[str, Place], ...] | None
    """The action statements never played. None if not counted, or if the corpus did not all run."""
    files: tuple[str, ...] = ()
    """The user's files that were built into the game."""
    against: str | None = None
    """The name of the implementation that was played in step."""
    checks_run: tuple[str, ...] = ()
    checks_not_run: tuple[str, ...] = ()
    """Those that were on, and found nothing in the game to test."""
    warnings: tuple[GameWarning, ...] = ()
    variations: Mapping[str, bool | None] | None = None
    """If asked for, whether the game took each set of parameters; None where time ran out."""
    lines: LineCoverage | None = None

    @property
    def exit_code(self) -> ExitCode:
        if self.findings:
            return ExitCode.FLAGGED
        return ExitCode.FAILED if self.unconfirmed else ExitCode.OK

    def __str__(self) -> str:
        parts = (*self.findings, *self.unconfirmed, *self.warnings, "\n".join(self._totals()))
        return "\n\n".join(map(str, parts))

    def _totals(self) -> Iterator[str]:
        yield (
            f"{self.game} under {self.variant}, seed {self.seed}, "
            f"{duration_text(self.seconds)}: {self.tally}."
        )
        if self.against:
            yield f"Played in step with {self.against}."
        if self.files:
            yield f"Built from {', '.join(self.files)}."
        yield f"Checks run: {', '.join(self.checks_run) or 'none'}."
        if self.checks_not_run:
            yield f"Checks with nothing to test so far: {', '.join(self.checks_not_run)}."
        if self.tally.survived:
            yield f"{self.tally.survived:,} more games ended in the bugs above."
        if self.variations:
            count = list(self.variations.values()).count
            untried = f", {count(None)} left untried" if count(None) else ""
            yield f"Other parameters: {count(True)} sets fuzzed, {count(False)} refused{untried}."
        elif self.variations is not None:
            yield "The game has no parameters to vary."
        if self.unreached:
            yield "Actions never reached:"
            yield from (f"  {name} ({place})" for name, place in self.unreached)
        elif self.unreached is not None:
            yield "Every action was reached."
        if self.lines:
            missed = [f"{place}: {place.code}" for place in self.lines.never_ran]
            share = f"{self.lines.lines_run:,} of {self.lines.lines_total:,}"
            yield f"Lines run: {share}.{' These never ran:' if missed else ''}"
            yield from _indented("\n".join(missed), _MOST_MISSED_LINES)
        if not (self.findings or self.unconfirmed):
            yield f"No bug found. The next run goes on from the corpus in {self.folder}."


class FuzzInterrupted(KeyboardInterrupt):
    """Ctrl-C, with what had been found by then. It is all saved."""

    def __init__(self, hunt: FuzzResult) -> None:
        super().__init__()
        self.hunt = hunt


@brief
@dataclass(frozen=True)
class Replayed:
    finding: Finding
    moves: tuple[str, ...]
    """Those played, up to the first that is illegal."""
    symptom: Symptom | None = None
    illegal: str | None = None
    """Why the trace can no longer be played."""

    @property
    def exit_code(self) -> ExitCode:
        if self.illegal:
            return ExitCode.BAD_INPUT
        return ExitCode.FLAGGED if self.symptom else ExitCode.OK

    def __str__(self) -> str:
        return "\n".join([*numbered(self.moves), *self._conclusion()])

    def _conclusion(self) -> Iterator[str]:
        was = KIND_NAMES[self.finding.kind]
        if self.illegal:
            yield f"The trace is no longer legal: {printable(self.illegal)}."
            yield "That does not show whether the bug is gone; fuzz the game again."
        elif self.symptom is None:
            if len(self.moves) < len(self.finding.moves):
                yield "The last move, whose check used to fail, is now simply refused."
            yield f"Fixed: these moves no longer lead to {was}."
        else:
            yield from described(self.symptom)
            now = f"{KIND_NAMES[self.symptom.kind]} after {move_count(len(self.moves))}"
            if self.symptom.kind.is_like(self.finding.kind):
                yield f"Reproduced: {now}."
            else:
                yield f"Still a bug, but another: {now}, where the finding has {was}."


def move_count(count: int) -> str:
    return counted(count, "move")


def numbered(moves: Sequence[str], most: int | None = None) -> list[str]:
    """Returns a numbered line for each move. Past `most`, the middle is left out."""
    width = len(str(len(moves))) + 2
    lines = [f"{number:{width}}  {printable(move)}" for number, move in enumerate(moves, 1)]
    if most is not None and len(lines) > most:
        half = most // 2
        lines[half:-half] = [f"{'':{width}}  ... {move_count(len(lines) - 2 * half)} ..."]
    return lines


def headline(kind: FindingKind, message: str) -> str:
    # A sanitizer's report goes on with addresses, which mean nothing without the binary.
    if kind in (FindingKind.SANITIZER, FindingKind.CRASH):
        message = message.partition("\n")[0].partition(" on address")[0].partition(" at pc")[0]
    return one_line(message) or KIND_NAMES[kind]


def described(symptom: Symptom) -> Iterator[str]:
    """Yields lines on what went wrong and where, and on the game's state and output."""
    first, _, details = symptom.message.partition("\n")
    has_details = symptom.kind in OBJECTIONS
    message = headline(symptom.kind, first if has_details else symptom.message)
    yield f"{symptom.place}: {message}" if symptom.place else message
    yield from _indented(details if has_details else "", _MOST_STATE_LINES)
    yield from _code(symptom.place)
    for place, role in (
        (symptom.caller, "called from here"),
        (symptom.action, "the last move's action"),
    ):
        if place:
            yield f"{place}: {role}"
            yield from _code(place)
    if symptom.in_other:
        yield "This happened in the other game, the one that --against names."
    if symptom.in_precondition:
        yield "This happened while checking whether the last move is legal."
    if symptom.check and symptom.kind not in OBJECTIONS:
        yield f"This happened during the check `{symptom.check}`."
    output = symptom.output.splitlines()[-_MOST_OUTPUT_LINES:]
    sections = (
        ("Call stack, innermost first", "\n".join(map(str, symptom.stack)), _MOST_FRAMES),
        ("State before the last move", symptom.state, _MOST_STATE_LINES),
        ("State at the failure", symptom.state_after, _MOST_STATE_LINES),
        ("The game's last output", "\n".join(output), _MOST_OUTPUT_LINES),
    )
    for title, text, most in sections:
        if text and text.strip():
            yield f"{title}:"
            yield from _indented(text, most)


def _indented(text: str, most: int) -> Iterator[str]:
    lines = text.rstrip().expandtabs().splitlines()
    yield from (f"    {printable(without_colour(line))}".rstrip() for line in lines[:most])
    if len(lines) > most:
        yield f"    ... {len(lines) - most:,} more lines"


def _code(place: Place | None) -> Iterator[str]:
    if place and place.code:
        yield f"    {one_line(place.code)}"


def printable(text: str) -> str:
    return text if text.isprintable() else ascii(text)

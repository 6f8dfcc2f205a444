"""Moves and symptoms as they are printed."""

from collections.abc import Iterator, Sequence

from gamefuzz.execution.verdict import one_line
from gamefuzz.model.findings import FindingKind
from gamefuzz.workflows.fuzzing.places import Place
from gamefuzz.workflows.fuzzing.symptom import Symptom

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
}


def move_count(count: int) -> str:
    return f"{count:,} move{'' if count == 1 else 's'}"


def numbered(moves: Sequence[str], most: int | None = None) -> list[str]:
    """A line a move. Past `most`, the middle is left out."""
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
    message = headline(symptom.kind, symptom.message)
    yield f"{symptom.place}: {message}" if symptom.place else message
    yield from _code(symptom.place)
    if symptom.action:
        yield f"{symptom.action}: the last move's action"
        yield from _code(symptom.action)
    if symptom.in_precondition:
        yield "This happened while checking whether the last move is legal."


def _code(place: Place | None) -> Iterator[str]:
    if place and place.code:
        yield f"    {one_line(place.code)}"


def printable(text: str) -> str:
    return text if text.isprintable() else ascii(text)

"""From a worker's failure to a confirmed, shrunk list of moves, or to the reason why it is none."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum

from gamefuzz.errors import InputError
from gamefuzz.model.findings import FindingKind
from gamefuzz.model.limits import Limits
from gamefuzz.model.variants import Variant
from gamefuzz.workflows.fuzzing.player import RUNAWAYS, GameUnderTest, Player, Playout, Symptom
from gamefuzz.workflows.fuzzing.search import Failure
from gamefuzz.workflows.fuzzing.shrinking import Moves, shrink

_BRIEF_HANG_SECONDS = 0.2
_BRIEF_MEMORY_MB = 128


class Unconfirmed(Enum):
    """Why a failure is not a finding."""

    PASSING = "no single game does this"
    UNREPEATABLE = (
        "The same input, run alone, does not end this way. The game may keep state from one game "
        "to the next, or read memory that is not its own; try --sanitizer address."
    )
    VANISHED = (
        "The target left without a word, as _exit does, so its moves could not be written down."
    )
    DRIVER = (
        "The same moves do not end this way without the fuzzing driver. Unless the game reads "
        "memory that is not its own, or a precondition changes its state, this is a fault in "
        "gamefuzz and not in the game; please report it."
    )


@dataclass(frozen=True)
class Case:
    """Moves that make the game fail, and how."""

    moves: Moves
    symptom: Symptom


def confirm(
    game: GameUnderTest, finder: Variant, failure: Failure, limits: Limits
) -> Case | Unconfirmed:
    """A failure counts once its moves end the same way on a player that deduces nothing."""
    # A brief limit usually stops at the same move, and saves sitting through the full one.
    for trace_limits in dict.fromkeys((_brief(limits, failure.kind), limits)):
        traced = Player(game, finder, hunting=True).trace(failure.input, trace_limits)
        if _case(traced, failure.kind):
            played = game.player(failure.kind).play(traced.moves, limits)
            if case := _case(played, failure.kind):
                return case
    if not traced.whole:
        return Unconfirmed.VANISHED
    if _case(traced, failure.kind):
        return Unconfirmed.DRIVER
    return Unconfirmed.PASSING if failure.kind in RUNAWAYS else Unconfirmed.UNREPEATABLE


def minimise(
    game: GameUnderTest, case: Case, limits: Limits, seconds: float, interrupted: Callable[[], bool]
) -> Case:
    """The simplest case of the same bug that there is time to find."""
    deadline = time.monotonic() + seconds
    player, brief = game.player(case.symptom.kind), _brief(limits, case.symptom.kind)

    def give_up() -> bool:
        return interrupted() or time.monotonic() > deadline

    def attempt(moves: Moves) -> Moves | None:
        again = _repeat(player, moves, case.symptom, brief, give_up)
        return again.moves if again else None

    moves = shrink(case.moves, attempt, give_up, numbers=game.kind.moves_have_arguments)
    if moves == case.moves:
        return case
    # Once more in full: the limits were brief, and the dropped moves were still being checked.
    return _repeat(player, moves, case.symptom, limits, lambda: False) or case


def _repeat(
    player: Player, moves: Moves, bug: Symptom, limits: Limits, give_up: Callable[[], bool]
) -> Case | None:
    try:
        case = _case(player.play(moves, limits, give_up), bug.kind)
    except InputError:  # A lowered number is outside its type.
        return None
    return case if case and case.symptom.identity == bug.identity else None


def _case(playout: Playout, kind: FindingKind) -> Case | None:
    symptom = playout.symptom
    if symptom and playout.whole and symptom.is_like(kind):
        return Case(playout.moves, symptom)
    return None


def _brief(limits: Limits, kind: FindingKind) -> Limits:
    """Limits that a runaway soon reaches."""
    if kind is FindingKind.HANG:
        return replace(limits, move_seconds=min(limits.move_seconds, _BRIEF_HANG_SECONDS))
    if kind is FindingKind.OUT_OF_MEMORY:
        return replace(limits, memory_mb=min(limits.memory_mb, _BRIEF_MEMORY_MB))
    return limits

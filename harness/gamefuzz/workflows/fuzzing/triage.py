"""Confirms a fuzzer's failure on a plain player, minimises it, and gathers what explains it."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum

from gamefuzz.errors import BuildError, InputError
from gamefuzz.model.findings import RUNAWAYS, FindingKind
from gamefuzz.model.limits import Limits
from gamefuzz.model.variants import Variant
from gamefuzz.runtime.record import TargetWarning
from gamefuzz.workflows.fuzzing.player import GameUnderTest, Player
from gamefuzz.workflows.fuzzing.shrinking import Moves, shrink
from gamefuzz.workflows.fuzzing.symptoms import OBJECTIONS, Symptom
from gamefuzz.workflows.fuzzing.workers import Failure

_BRIEF_HANG_SECONDS = 0.2
_BRIEF_MEMORY_MB = 128


class Unconfirmed(Enum):
    """Why a failure is not a finding."""

    PASSING = "no single game does this"
    UNREPEATABLE = (
        "The same input, run alone, does not end this way. The game may keep state from one game "
        "to the next, draw its own random numbers, or read memory that it has not set."
    )
    VANISHED = (
        "The target left without a word, as _exit does, so its moves could not be written down."
    )
    DRIVER = (
        "The same moves do not end this way without the fuzzing driver. Unless the game reads "
        "memory that it has not set, or a precondition changes its state, this is a fault in "
        "gamefuzz and not in the game; please report it."
    )


@dataclass(frozen=True)
class Case:
    """Moves that make the game fail, and how."""

    moves: Moves
    symptom: Symptom
    player: Player
    """The one on which they do."""


def confirm(
    game: GameUnderTest, finder: Variant, failure: Failure, limits: Limits
) -> Case | Unconfirmed:
    """Returns the failure as a case if its moves also fail on a player that deduces nothing.

    That may be in another way, since a replay runs at every move the checks that fuzzing samples.
    """
    # A brief limit usually stops at the same move, and saves sitting through the full one.
    for trace_limits in dict.fromkeys((_brief(limits, failure.kind), limits)):
        traced = Player(game, finder).trace(failure.input, trace_limits)
        if traced.symptom and traced.whole:
            player = game.player(traced.symptom.kind)
            if case := _play(player, traced.moves, limits):
                return with_lines(case, limits)
    if not traced.whole:
        return Unconfirmed.VANISHED
    if traced.symptom:
        return Unconfirmed.DRIVER
    return Unconfirmed.PASSING if failure.kind in RUNAWAYS else Unconfirmed.UNREPEATABLE


def with_lines(case: Case, limits: Limits) -> Case:
    """Returns the case on a build that keeps every call, if it fails in the same way there."""
    if case.symptom.kind in (*RUNAWAYS, *OBJECTIONS):
        return case
    return _on_debug_build(case, limits) or case


def _on_debug_build(case: Case, limits: Limits) -> Case | None:
    with suppress(BuildError, InputError):
        player = Player(case.player.game, replace(case.player.variant, debug=True))
        again = _play(player, case.moves, limits)
        if again and (again.moves, again.symptom.kind) == (case.moves, case.symptom.kind):
            return again
    return None


def time_is_up(seconds: float, interrupted: Callable[[], bool]) -> Callable[[], bool]:
    """Returns a test that turns true so many seconds from now, or at an interrupt."""
    deadline = time.monotonic() + seconds
    return lambda: interrupted() or time.monotonic() > deadline


def minimise(case: Case, limits: Limits, seconds: float, interrupted: Callable[[], bool]) -> Case:
    """Returns the simplest case of the same bug that there is time to find, parameters included."""
    give_up, brief = time_is_up(seconds, interrupted), _brief(limits, case.symptom.kind)
    case = _with_fewest_changes(case, brief)

    def attempt(moves: Moves) -> Moves | None:
        again = _repeat(replace(case, moves=moves), brief, give_up)
        return again.moves if again else None

    moves = shrink(case.moves, attempt, give_up, numbers=case.player.game.kind.moves_have_arguments)
    if moves != case.moves:
        # Once more in full: the limits were brief, and the dropped moves were still being checked.
        case = _repeat(replace(case, moves=moves), limits) or case
    return _with_fewest_changes(case, limits)


def _with_fewest_changes(case: Case, limits: Limits) -> Case:
    game = case.player.game
    for source in game.kind.simpler(game.variation, game.source) if game.variation else ():
        player = case.player.changed(variation=None if source == game.source else source)
        if again := _repeat(replace(case, player=player), limits):
            return again
    return case


def moves_to_warning(
    game: GameUnderTest,
    finder: Variant,
    warning: TargetWarning,
    limits: Limits,
    give_up: Callable[[], bool],
) -> Moves | None:
    """Returns the fewest moves that give the warning, as far as there is time to find them."""
    if warning.input is None:
        return None
    tracer = Player(replace(game, checks=frozenset()), finder)
    moves = tracer.trace(warning.input, limits).moves[: warning.moves]
    named = (game.checks or frozenset()) & {warning.text.partition(":")[0]}
    player = replace(game, checks=named or game.checks).player(FindingKind.DEAD_END)

    def attempt(some: Moves) -> Moves | None:
        with suppress(InputError):
            played = player.play(some, limits, cancelled=give_up)
            if played.whole and warning.text in played.warnings:
                return played.moves[: played.warnings[warning.text]]
        return None

    return shrink(moves, attempt, give_up, numbers=game.kind.moves_have_arguments)


def responsible_check(case: Case, limits: Limits) -> str | None:
    """Returns the check that shows the bug by itself, if the moves do not show it with none."""
    checks, brief = case.player.game.checks, _brief(limits, case.symptom.kind)

    def fails_with(*names: str) -> bool:
        player = case.player.changed(checks=frozenset(names))
        return _repeat(replace(case, player=player), brief) is not None

    named = case.symptom.message.partition(":")[0]
    if checks and named in checks and case.symptom.kind in OBJECTIONS:
        return named
    if not checks or fails_with():
        return None
    return next(filter(fails_with, sorted(checks)), None)


def examine(case: Case, limits: Limits) -> Symptom:
    """Returns the symptom with its check, the states around it and the call stack."""
    symptom, unchecked = case.symptom, case.player.changed(checks=frozenset())
    brief = _brief(limits, symptom.kind)
    check = responsible_check(case, limits)
    if symptom.kind in RUNAWAYS:
        symptom = replace(symptom, stack=(_on_debug_build(case, brief) or case).symptom.stack)
    elif case.player.game.checks:
        # A check may repeat a move on a copy of the state, and the game would print twice.
        alone = case.player.changed(checks=frozenset(filter(None, [check])))
        symptom = (_repeat(replace(case, player=alone), limits) or case).symptom
    before = after = None
    if case.moves:
        before = unchecked.play(case.moves[:-1], limits, wants_state=True).state
    if symptom.kind in OBJECTIONS or (check and symptom.kind not in RUNAWAYS):
        after = unchecked.play(case.moves, limits, wants_state=True).state
    return replace(symptom, check=check, state=before, state_after=after)


def _repeat(case: Case, limits: Limits, give_up: Callable[[], bool] = lambda: False) -> Case | None:
    """Plays the case's moves on its player, and returns the new case if it is the same bug."""
    try:
        again = _play(case.player, case.moves, limits, give_up)
    except InputError:  # A lowered number is outside its type, or the parameters are refused.
        return None
    return again if again and again.symptom.identity == case.symptom.identity else None


def _play(
    player: Player, moves: Moves, limits: Limits, give_up: Callable[[], bool] = lambda: False
) -> Case | None:
    played = player.play(moves, limits, cancelled=give_up)
    return Case(played.moves, played.symptom, player) if played.symptom and played.whole else None


def _brief(limits: Limits, kind: FindingKind) -> Limits:
    """Limits that a runaway soon reaches."""
    if kind is FindingKind.HANG:
        return replace(limits, move_seconds=min(limits.move_seconds, _BRIEF_HANG_SECONDS))
    if kind is FindingKind.OUT_OF_MEMORY:
        return replace(limits, memory_mb=min(limits.memory_mb, _BRIEF_MEMORY_MB))
    return limits

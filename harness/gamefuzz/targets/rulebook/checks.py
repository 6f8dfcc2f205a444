"""The checks of a RuleBook game. docs/rulebook-checks.md says what each one relies on."""

from gamefuzz.model.checks import Check, Hook
from gamefuzz.targets.rulebook.checking.hooks import INVARIANT
from gamefuzz.targets.rulebook.checking.model import Checkable

_STATE, _END = (Hook.STATE,), (Hook.END,)

CHECKS = (
    Check("dead_end", "a game that is not over has a legal move", _END),
    Check("invariant", "the game's own `invariant` functions return true", _STATE),
    Check("bint_range", "every BInt in the game's frame is within its range", _STATE),
    Check("get_num_players", "there is at least one player", _STATE),
    Check("get_current_player", "it returns one of the players, or -1 for chance", _STATE),
    Check("score", "it returns a finite number", (Hook.MOVE, Hook.END)),
    Check("pretty_print", "it can print every state", _STATE),
    Check("log", "each `log_` function returns at the end of a game", _END),
    Check("max_game_lenght", "warns of a game that is longer than it says", (Hook.MOVE,)),
    Check("soft_lock", "warns of a state from which the game provably cannot end", _END),
)
"""A check's number is its position. c/rulebook.c relies on `dead_end` being the first."""

RELEASED_CHECKS = frozenset({"dead_end"})
"""Those that a finding was made with if it does not name its checks."""

PROOFS = frozenset({"dead_end", "soft_lock"})
"""Those that list all the moves of a state, which takes a driver that deduces bounds."""


def checks_of(game: Checkable) -> frozenset[str]:
    """The names of the checks that have something to test in this game."""
    applies = {
        **{hook.check: True for hook in game.hooks.found},
        INVARIANT: bool(game.invariants),
        "dead_end": True,
        "bint_range": game.layout.has_ranges,
        "soft_lock": not game.is_endless,
    }
    return frozenset(name for name, is_offered in applies.items() if is_offered)

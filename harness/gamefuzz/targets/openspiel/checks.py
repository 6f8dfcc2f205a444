"""The promises of OpenSpiel's API that a target can check while it plays.

Their code is in cpp/invariants.cc and cpp/checks/, which know each check as a constant that is
made from its name: `chance-length` is `kChanceLength`.
"""

from gamefuzz.build.cache import BuildCache
from gamefuzz.model.checks import Check, Hook
from gamefuzz.model.games import OpenSpielSource

_STATE, _MOVE, _END = (Hook.STATE,), (Hook.MOVE,), (Hook.END,)

CHECKS = (
    Check("dead-end", "a game that is not over has a legal action", _STATE),
    Check("legal-order", "a player's legal actions are strictly ascending", _STATE),
    Check("probabilities", "chance probabilities are not negative, and sum to 1", _STATE),
    Check("returns", "each player has a final return, within the utility bounds", _END),
    Check("utility-sum", "the final returns fit the game's kind of utility", _END),
    Check("rewards", "the rewards so far add up to the returns", _STATE + _END),
    Check("turns", "the current player is valid, and nobody else can act", _STATE + _END),
    Check("action-range", "actions and chance outcomes are within their declared ranges", _STATE),
    Check("chance-outcomes", "a chance node's legal actions are its distinct outcomes", _STATE),
    Check("length", "no game has more decisions than MaxGameLength", _MOVE),
    Check("chance-length", "no game has more chance nodes than MaxChanceNodesInHistory", _MOVE),
    Check("history", "each move is appended to the history", _MOVE),
    Check("state-string", "every state can be printed", _STATE + _END),
    Check("action-string", "a player's actions have distinct strings, which read back", _STATE),
    Check("observation", "every player's observation string and tensor are valid", _STATE + _END),
    Check("information-state", "the same holds for information states", _STATE + _END),
    Check("clone", "a clone equals its original, is independent, and plays alike", _MOVE),
    Check("undo", "UndoAction restores the state before the move", _MOVE + _END),
    Check("serialise", "a saved game and state load again unchanged", _STATE + _END),
    Check("resample", "a resampled state looks the same to the player it is drawn for", _STATE),
)
"""A check's number is its position here."""

RELEASED_CHECKS = frozenset({"dead-end", "legal-order", "probabilities", "returns"})
"""What a finding that names no checks was found with."""


def offered_checks(cache: BuildCache, source: OpenSpielSource) -> frozenset[str]:
    """All of them: a C++ game shows that it lacks a feature only when it is asked for it."""
    return frozenset(check.name for check in CHECKS)


def constants_header() -> bytes:
    """The C++ that defines a constant for each check. checking.h includes it."""
    return "".join(
        f'inline constexpr Check k{name.title().replace("-", "")}{{{number}, "{name}"}};\n'
        for number, name in enumerate(check.name for check in CHECKS)
    ).encode()

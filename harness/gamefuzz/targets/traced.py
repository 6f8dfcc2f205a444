"""Makes a game into a `TracedTarget`, in the framework that can follow its data."""

from gamefuzz.build.cache import BuildCache
from gamefuzz.errors import InputError
from gamefuzz.model.games import Game
from gamefuzz.model.tracing import TracedTarget
from gamefuzz.targets.rulebook.tracing.target import build_traced


def traced_game(cache: BuildCache, game: Game) -> TracedTarget:
    if game.rl is None:
        raise InputError(
            f"taint tracing needs a RuleBook game, and {game.name} has no `rl` implementation; "
            "give one, or remove the game"
        )
    return build_traced(cache, game.rl)

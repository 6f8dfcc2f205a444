"""`gamefuzz explain`: what the generator makes of a game."""

from collections.abc import Sequence
from pathlib import Path

from gamefuzz.build.builders import open_toolchain
from gamefuzz.build.cache import BuildCache
from gamefuzz.config.names import find_variant
from gamefuzz.errors import InputError
from gamefuzz.model.games import Framework
from gamefuzz.targets.rulebook.driver import emit_driver
from gamefuzz.targets.rulebook.explain import describe
from gamefuzz.targets.rulebook.program import game_model
from gamefuzz.variants import HUNTERS
from gamefuzz.workflows.fuzzing.argument import resolve_game


def explain(
    game: str | Path,
    *,
    variant: str | None = None,
    driver: bool = False,
    entry: str | None = None,
    include: Sequence[str | Path] = (),
    builder: str | None = None,
) -> str:
    """A RuleBook game's actions and bounds in words, or with `driver` the generated source."""
    source = resolve_game(game, entry=entry, include=include).rl
    chosen = find_variant(variant) if variant else HUNTERS[Framework.RULEBOOK]
    if source is None or chosen.framework is not Framework.RULEBOOK:
        raise InputError(
            "explain needs a RuleBook game and an rlc- variant: an OpenSpiel game lists its own "
            "legal actions, so nothing is deduced or generated for it"
        )
    if chosen.stock:
        raise InputError(
            f"{chosen.name} deduces nothing: it hands its input to rlc's standard library. "
            "Explain another rlc- variant"
        )
    with open_toolchain(builder) as toolchain:
        model = game_model(BuildCache(toolchain), source)
    return emit_driver(model, chosen) if driver else describe(model, chosen)

"""The options of a hunt: their defaults, and their values as people type them."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from gamefuzz.config.names import find_variant
from gamefuzz.config.values import parse_duration, parse_integer, parse_megabytes
from gamefuzz.engines import MAX_SEED
from gamefuzz.errors import InputError
from gamefuzz.model.games import Framework, Game, Source
from gamefuzz.model.variants import Variant
from gamefuzz.variants import HUNTERS, VARIANTS
from gamefuzz.workflows.fuzzing.player import MoveLimits

DEFAULT_LIMITS = MoveLimits(hang_seconds=5, memory_mb=2048)


@dataclass(frozen=True)
class Options:
    variant: Variant
    seconds: float
    seed: int
    jobs: int
    limits: MoveLimits
    shrink_seconds: float
    keep_going: bool


@contextmanager
def _about(option: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{option}: {error}") from None


def duration(option: str, value: str | float) -> float:
    with _about(option):
        return parse_duration(str(value))


def integer(option: str, value: str | int, low: int, high: int) -> int:
    with _about(option):
        return parse_integer(str(value), low, high)


def chosen_seed(seed: int | None) -> int:
    """A new one each time, so that a run which goes on from a corpus tries something new."""
    return secrets.randbelow(MAX_SEED) if seed is None else integer("--seed", seed, 0, 2**64 - 1)


def chosen_limits(
    hang: str | float | None, memory: str | int | None, otherwise: MoveLimits = DEFAULT_LIMITS
) -> MoveLimits:
    with _about("--memory-limit"):
        megabytes = otherwise.memory_mb if memory is None else parse_megabytes(str(memory))
    seconds = otherwise.hang_seconds if hang is None else duration("--hang-limit", hang)
    return MoveLimits(seconds, megabytes)


def chosen_variant(game: Game, name: str | None) -> tuple[Variant, Source]:
    """A game with both implementations is hunted in RuleBook unless the variant says otherwise."""
    framework = Framework.RULEBOOK if game.rl else Framework.OPENSPIEL
    variant = find_variant(name) if name else HUNTERS[framework]
    source = game.source(variant.framework)
    if source is None:
        fitting = ", ".join(each.name for each in VARIANTS.values() if each.framework is framework)
        raise InputError(
            f"{variant.name} needs an `{variant.framework}` game, which {game.name} is not; "
            f"choose from {fitting}"
        )
    return variant, source

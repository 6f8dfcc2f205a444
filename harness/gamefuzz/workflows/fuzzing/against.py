"""Reads the GAME argument together with `--against` and `--mapping`, as people type them."""

from collections.abc import Iterable
from pathlib import Path

from gamefuzz.errors import InputError
from gamefuzz.model.against import Against
from gamefuzz.model.games import Framework, Game, Source, source_keys
from gamefuzz.model.variants import Variant
from gamefuzz.targets.linking import KINDS
from gamefuzz.workflows.fuzzing.arguments import chosen_variant, resolve_game


def resolve_pair(
    game: str | Path,
    against: str | Path | None,
    mapping: str | Path | None,
    variant: str | None,
    entry: str | None,
    include: Iterable[str | Path],
) -> tuple[str, Variant, Source, Against | None]:
    """Returns the game's name, variant and source, and what it is played against.

    This needs no compiler.
    `entry` and `include` go to each of the two games that takes them. Of a shipped game's twins,
    the other game is the one in the same framework, unless that is the game itself. By default a
    rule bug is played against its unedited game.
    """
    folders = tuple(include)
    if against is None:
        if mapping is not None:
            raise InputError("--mapping needs --against, which names the game that it maps to")
        named = resolve_game(game, entry=entry, include=folders)
        finder, source = chosen_variant(named, variant)
        bug = KINDS[source.framework].real_bug(source)
        unedited = Against(bug.unedited(source)) if bug and bug.is_rule_bug else None
        return named.name, finder, source, unedited
    try:
        other = resolve_game(against)
    except InputError as error:
        raise InputError(f"--against: {error}") from None
    named = resolve_game(game)
    if any(map(_takes_entry, _sources(named))) or not any(map(_takes_entry, _sources(other))):
        named = resolve_game(game, entry=entry, include=folders)
    finder, source = chosen_variant(named, variant)
    twin = min(
        _sources(other),
        key=lambda each: (each.path == source.path, each.framework is not source.framework),
    )
    if _takes_entry(twin) and (entry or folders):
        (twin,) = _sources(resolve_game(against, entry=entry, include=folders))
    return named.name, finder, source, Against(twin, None if mapping is None else Path(mapping))


def _sources(game: Game) -> list[Source]:
    return list(filter(None, map(game.source, Framework)))


def _takes_entry(source: Source) -> bool:
    return "entry" in source_keys(source.framework)

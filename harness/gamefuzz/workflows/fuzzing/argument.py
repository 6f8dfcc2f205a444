"""The GAME argument of a command: a shipped name, a file, or `openspiel:NAME(params)`."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from gamefuzz.config.names import find_game, nearest_safe_name
from gamefuzz.config.values import quoted
from gamefuzz.errors import InputError, did_you_mean
from gamefuzz.model.games import Game, OpenSpielSource, RuleBookSource
from gamefuzz.paths import shipped
from gamefuzz.targets.openspiel.outline import UNIT_SUFFIXES

_STOCK_PREFIX = "openspiel:"
_SUFFIXES = (".rl", *UNIT_SUFFIXES)
_FORMS = "a game is a shipped name, a .rl or .cc file, or openspiel:NAME"


def resolve_game(
    game: str | Path, *, entry: str | None = None, include: Iterable[str | Path] = ()
) -> Game:
    """Needs no compiler. `entry` and `include` apply to a game's RuleBook implementation."""
    named = _named(str(game))
    folders = tuple(Path(folder) for folder in include)
    if not (entry or folders):
        return named
    if named.rl is None:
        option = "--entry" if entry else "--include"
        raise InputError(f"{option} applies only to a RuleBook game, and {game} is not one")
    for folder in folders:
        if not os.path.isdir(folder):  # noqa: PTH112
            raise InputError(f"the include path {folder} is not a folder")
    return Game(named.name, rl=replace(named.rl, include=folders, entry=entry or None))


def _named(text: str) -> Game:
    if text.lower().startswith(_STOCK_PREFIX):
        spec = text[len(_STOCK_PREFIX) :].strip()
        if Path(spec).suffix.lower() in UNIT_SUFFIXES:
            return _in_file(Path(spec))
        return Game(nearest_safe_name(spec) or "game", openspiel=OpenSpielSource(spec=spec))
    path = Path(text)
    if path.suffix.lower() in _SUFFIXES:
        return _in_file(path)
    try:
        return find_game(text)
    except InputError as error:
        # Unlike pathlib's, these checks do not raise for a name that no file could have.
        if text and os.path.isdir(path):  # noqa: PTH112
            raise InputError(f"{text} is a folder; name the game's main file in it") from None
        if os.path.isfile(path):  # noqa: PTH113
            raise InputError(f"{text} is not a game's source: {_FORMS}") from None
        for suffix in _SUFFIXES:
            if os.path.isfile(text + suffix):  # noqa: PTH113
                raise InputError(
                    f"unknown game {quoted(text)}; did you mean {text}{suffix}?"
                ) from None
        raise InputError(f"{error} ({_FORMS})") from None


def _in_file(path: Path) -> Game:
    if not os.path.isfile(path):  # noqa: PTH113
        raise InputError(f"there is no file {path}{_nearby(path)}")
    name = nearest_safe_name(path.stem) or "game"
    if path.suffix.lower() == ".rl":
        return Game(name, rl=RuleBookSource(path))
    return Game(name, openspiel=OpenSpielSource(path))


def _nearby(path: Path) -> str:
    """A hint: the game files beside the missing one, and a shipped example of that name."""
    try:
        known = [str(file) for file in path.parent.iterdir() if file.suffix.lower() in _SUFFIXES]
    except (OSError, ValueError):
        known = []
    examples = shipped("games/examples").glob("*")
    known += [str(example) for example in examples if example.name == path.name]
    return f"; {did_you_mean(str(path), sorted(known)[:20])}" if known else ""

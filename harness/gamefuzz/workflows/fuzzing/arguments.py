"""The GAME argument and the options of `fuzz`, `replay` and `explain`, as people type them."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from gamefuzz.config.names import find_game, find_variant, look_up, nearest_safe_name
from gamefuzz.config.values import parse_duration, parse_megabytes
from gamefuzz.errors import InputError, did_you_mean, quoted
from gamefuzz.model.findings import Finding
from gamefuzz.model.games import Framework, Game, Source, make_source, source_keys
from gamefuzz.model.limits import Limits
from gamefuzz.model.variants import Variant
from gamefuzz.paths import shipped
from gamefuzz.targets.kind import TargetKind
from gamefuzz.targets.linking import KINDS
from gamefuzz.targets.openspiel.bugs import named_source
from gamefuzz.variants import DEFAULT_VARIANTS, VARIANTS
from gamefuzz.workflows.fuzzing.player import parameters_of

_Value = TypeVar("_Value")
_SUFFIXES = {suffix: framework for framework, kind in KINDS.items() for suffix in kind.suffixes}
_HAVE_OWN_GAMES = [framework for framework in Framework if "spec" in source_keys(framework)]
_MOVE_SECONDS, _MEMORY_MB = 5.0, 2048
_FORMS = "a game is a shipped name, a .rl or .cc file, openspiel:NAME or bug:NAME"


def parsed(option: str, parse: Callable[..., _Value], value: object, *bounds: int) -> _Value:
    """An option's value, or an InputError that names the option."""
    try:
        return parse(str(value), *bounds)
    except InputError as error:
        raise InputError(f"{option}: {error}") from None


def output_file(option: str, value: str | Path) -> Path:
    """A path that can be written later on. Nothing is created yet."""
    path = Path(value)
    nearest = next(filter(os.path.exists, (path, *path.absolute().parents)))
    if nearest is path and path.is_dir():
        cause = "it is a folder"
    elif nearest is not path and not nearest.is_dir():
        cause = f"{nearest} is no folder"
    elif not os.access(nearest, os.W_OK):
        cause = f"{nearest} is read-only"
    else:
        return path
    raise InputError(f"{option}: cannot write {path}: {cause}")


def chosen_limits(
    hang: str | float | None, memory: str | int | None, saved: Finding | None = None
) -> Limits:
    """The limits that were asked for, or else those of the saved finding, or else the defaults."""
    seconds = (saved and saved.hang_limit_seconds) or _MOVE_SECONDS
    megabytes = (saved and saved.memory_limit_mb) or _MEMORY_MB
    if hang is not None:
        seconds = parsed("--hang-limit", parse_duration, hang)
    if memory is not None:
        megabytes = parsed("--memory-limit", parse_megabytes, memory)
    return Limits(move_seconds=seconds, memory_mb=megabytes)


def chosen_checks(kind: TargetKind[Any], checks: str | Iterable[str]) -> frozenset[str] | None:
    """The checks that were named, or None for all that the game supports."""
    text = checks if isinstance(checks, str) else ",".join(checks) or "none"
    words = [word.strip() for word in re.split("[,;]", text) if word.strip()]
    known = {name: name for name in (*(check.name for check in kind.checks), "all", "none")}
    try:
        names = frozenset(look_up("check", word, known) for word in words or [text])
    except InputError as error:
        cause = str(error).partition("; choose from")[0].rstrip("?")
        raise InputError(f"--checks: {cause}; choose from {', '.join(known)}") from None
    if "none" in names and len(names) > 1:
        raise InputError("--checks: none cannot be combined with a check")
    return None if "all" in names else names - {"none"}


def chosen_variant(game: Game, name: str | None) -> tuple[Variant, Source]:
    """The variant, and the implementation that it takes. By default that is the game's first."""
    framework = next(filter(game.source, Framework))
    variant = find_variant(name) if name else DEFAULT_VARIANTS[framework]
    source = game.source(variant.framework)
    if source is None:
        fitting = ", ".join(each.name for each in VARIANTS.values() if each.framework is framework)
        raise InputError(
            f"{variant.name} needs an `{variant.framework}` game, which {game.name} is not; "
            f"choose from {fitting}"
        )
    return variant.instrumented(), source  # A run keeps a corpus, even of random play.


def resolve_game(
    game: str | Path, *, entry: str | None = None, include: Iterable[str | Path] = ()
) -> Game:
    """Needs no compiler. `entry` and `include` leave only the implementation that has them."""
    named = _named(str(game))
    folders = tuple(Path(folder) for folder in include)
    if not (entry or folders):
        return named
    fitting = (it for it in Framework if "entry" in source_keys(it))
    source = next(filter(None, map(named.source, fitting)), None)
    if source is None:
        option = "--entry" if entry else "--include"
        raise InputError(f"{option} applies only to a RuleBook game, and {game} is not one")
    for folder in folders:
        if not os.path.isdir(folder):  # noqa: PTH112
            raise InputError(f"the include path {folder} is not a folder")
    source = make_source(source.framework, source.path, include=folders, entry=entry or None)
    return Game.of(named.name, [source])


def _named(text: str) -> Game:
    prefix, colon, spec = text.partition(":")
    if colon and prefix.lower() == "bug":
        edited = named_source(spec)
        return Game.of(nearest_safe_name(Path(str(edited.bug)).stem) or "game", [edited])
    is_prefixed = colon and prefix.lower() in _HAVE_OWN_GAMES
    spec = spec.strip() if is_prefixed else text
    if game := _in_file(spec):
        return game
    if is_prefixed:
        source = make_source(Framework(prefix.lower()), None, spec=spec)
        return Game.of(nearest_safe_name(spec) or "game", [source])
    path = Path(text)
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


def _in_file(text: str) -> Game | None:
    """The game in a file, if the text has the form that names one."""
    path = Path(text)
    if framework := _SUFFIXES.get(path.suffix.lower()):
        source = make_source(framework, path)
    elif found := next(filter(None, (kind.file_source(text) for kind in KINDS.values())), None):
        source, path = found, found.path
    else:
        return None
    if not os.path.isfile(path):  # noqa: PTH113
        raise InputError(f"there is no file {path}{_nearby(path)}")
    return Game.of(nearest_safe_name(path.stem + parameters_of(source)) or "game", [source])


def _nearby(path: Path) -> str:
    """A hint: the game files beside the missing one, and a shipped example of that name."""
    try:
        known = [str(file) for file in path.parent.iterdir() if file.suffix.lower() in _SUFFIXES]
    except (OSError, ValueError):
        known = []
    examples = shipped("games/examples").glob("*")
    known += [str(example) for example in examples if example.name == path.name]
    return f"; {did_you_mean(str(path), sorted(known)[:20])}" if known else ""

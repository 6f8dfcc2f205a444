"""Builds an RL game as a side, and what watches an RL driver."""

import re
from pathlib import Path

from gamefuzz.build.cache import BuildCache, RecipeError
from gamefuzz.build.recipe import RLC_LIB
from gamefuzz.errors import GamefuzzError, InputError
from gamefuzz.model.games import Framework, RuleBookSource
from gamefuzz.model.sanitizers import Sanitizer
from gamefuzz.model.variants import Variant
from gamefuzz.targets.differential.mapping import Mapping, read_mapping
from gamefuzz.targets.differential.objects import FILES, joined, plain_object, sealed
from gamefuzz.targets.differential.rulebook_source import Line, side_source, table_source
from gamefuzz.targets.program import Program
from gamefuzz.targets.rulebook.kind import C_FILES
from gamefuzz.targets.rulebook.program import game_model, game_object, program
from gamefuzz.targets.rulebook.sources import source_files
from gamefuzz.variants import PLAYERS

_BOUNDS = ("ranges.c", "solving.c", "terms.c")
_UNITS = ("rulebook_text.cc", "rulebook_picks.cc", "rulebook_side.cc")
_WATCH = "rulebook_watch.cc"
_TRACED = ("cmp8", "const_cmp8", "switch")
_ERROR = re.compile(r"(?m)^[^:\n]+:(\d+):\d+: error: (.*)")


def side(
    cache: BuildCache,
    source: RuleBookSource,
    path: Path | None,
    sanitizer: Sanitizer,
    symbol: str,
    *,
    debug: bool,
) -> Program:
    """Builds the game as a side that is exported as `symbol`, with any mapping at `path`."""
    model = game_model(cache, source)
    mapping = read_mapping(path, model.statements) if path else None
    files = source_files(source)
    main = next(iter(files))
    lines = side_source(model, mapping)
    # After the game's last line, so that every line keeps its number.
    before = files[main] + b"\n\n"
    files[main] = before + "".join(f"{text}\n" for text, _ in lines).encode()
    try:
        game = game_object(cache, files, sanitizer, debug=debug)
        cache.make(game)
    except RecipeError as error:
        # If the fault is the game's own, this raises the error that says so.
        program(cache, source, PLAYERS[Framework.RULEBOOK], sanitizer)
        raise _blame(error, mapping, lines, before.count(b"\n") + 1) from None
    table = {"table.c": table_source(model, mapping).encode()}
    parts = (
        game,
        plain_object("table.c", table, FILES | table),
        plain_object("bounds.c", _BOUNDS, C_FILES),
        plain_object("rulebook_side.cc", _UNITS, FILES | _headers()),
    )
    wraps = tuple(f"-Wl,--wrap=__sanitizer_cov_trace_{name}" for name in _TRACED)
    return Program((sealed(symbol, parts, wraps),), (f"{RLC_LIB}/libruntime.a",))


def _headers() -> dict[str, bytes]:
    return {name: C_FILES[name] for name in ("ranges.h", "solving.h")}


def _blame(
    error: RecipeError, mapping: Mapping | None, lines: list[Line], first: int
) -> GamefuzzError:
    """Turns rlc's complaint into an error about the line of the mapping that it concerns."""
    found = _ERROR.search(error.output)
    if mapping is None:
        return error
    if found is None:
        return InputError(f"rlc cannot compile {mapping.path}:\n{error.output[:500]}")
    text, line = lines[min(max(int(found[1]) - first, 0), len(lines) - 1)]
    cause = found[2]
    if "gf_put" in cause:
        cause = "braces must hold an argument's name, an Int or a StringLiteral"
    elif "float(returns(" in text:
        cause = "`returns` must take the game and a player, and give a Float"
    return InputError(f"{mapping.path}{f':{line}' if line else ''}: {cause}")


def watched(
    cache: BuildCache, source: RuleBookSource, variant: Variant, sanitizer: Sanitizer
) -> Program:
    """Returns the game's program, with its driver's calls sent through the watcher."""
    wrapped = re.findall(r"(?m)^WRAP(?:\(|_STATE\(\S+ )(\w+)", FILES[_WATCH].decode())
    flags = tuple(f"-Wl,--wrap={name}" for name in wrapped)
    watcher = Program((plain_object(_WATCH, [_WATCH]),), flags)
    return joined(program(cache, source, variant, sanitizer), watcher)

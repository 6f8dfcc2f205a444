"""Builds an OpenSpiel game as a side, and what watches an OpenSpiel driver."""

from dataclasses import replace

from gamefuzz.build.cache import BuildCache
from gamefuzz.build.recipe import WARNINGS
from gamefuzz.model.games import Framework, OpenSpielSource
from gamefuzz.model.sanitizers import Sanitizer
from gamefuzz.model.variants import Variant
from gamefuzz.targets.differential.objects import FILES, joined, sealed
from gamefuzz.targets.openspiel.program import compile_unit, driver_files, program
from gamefuzz.targets.program import Program
from gamefuzz.variants import PLAYERS

_UNIT = "openspiel_side.cc"


def watched(
    cache: BuildCache, source: OpenSpielSource, variant: Variant, sanitizer: Sanitizer
) -> Program:
    """The game's program, with the code that its driver tells of each state and move."""
    # Only a driver that is built with checks tells. Which of them run is decided at run time.
    checked = replace(variant, checks=variant.checks | {"divergence"})
    watcher = compile_unit(_UNIT, _UNIT, WARNINGS, sanitizer.flags, {**driver_files(), **FILES})
    return joined(program(cache, source, checked, sanitizer), Program((watcher,)))


def side(cache: BuildCache, source: OpenSpielSource, sanitizer: Sanitizer, symbol: str) -> Program:
    """The game as a side that is exported as `symbol`, with an OpenSpiel of its own."""
    game = watched(cache, source, PLAYERS[Framework.OPENSPIEL], sanitizer)
    wraps = tuple(flag for flag in game.link_flags if flag.startswith("-Wl,--wrap="))
    return Program((sealed(symbol, game.objects, wraps),), game.link_flags)

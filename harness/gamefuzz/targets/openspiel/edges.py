"""Builds an OpenSpiel game that notes its own edges, with the plain player."""

from dataclasses import replace

from gamefuzz.build.cache import BuildCache
from gamefuzz.build.recipe import COVERAGE, Recipe
from gamefuzz.model.games import Framework, OpenSpielSource
from gamefuzz.model.sanitizers import Sanitizer
from gamefuzz.targets.edges import guarded_object, with_edge_counter
from gamefuzz.targets.openspiel import stock
from gamefuzz.targets.openspiel.lines import known_as, unoptimised_ir
from gamefuzz.targets.openspiel.own import read_own_game
from gamefuzz.targets.openspiel.program import program
from gamefuzz.targets.program import Program
from gamefuzz.variants import PLAYERS


def edge_program(cache: BuildCache, source: OpenSpielSource) -> Program:
    """The game's own functions are those in the user's files, or else in OpenSpiel's game folders.

    A solver that a game bundles is left out, as it is from every variant's feedback.
    """
    own = read_own_game(source.path) if source.path else None

    def is_own(file: str) -> bool:
        return file in own.origins if own else file.startswith(stock.GAME_FOLDERS)

    def guarded(unit: Recipe) -> Recipe:
        if not is_own(unit.name) or COVERAGE not in unit.commands[0]:
            return unit
        ir, (output,) = unoptimised_ir(cache, unit), unit.outputs
        return guarded_object(unit.name, output, ir, lambda file, _: is_own(known_as(file, unit)))

    built = program(cache, source, PLAYERS[Framework.OPENSPIEL], Sanitizer.NONE)
    return with_edge_counter(replace(built, objects=tuple(map(guarded, built.objects))))

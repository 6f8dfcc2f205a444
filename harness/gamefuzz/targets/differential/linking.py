"""Adds a second implementation to a game's program, so that one process plays both in step."""

from collections.abc import Iterator
from pathlib import Path

from gamefuzz.build.cache import BuildCache
from gamefuzz.errors import InputError
from gamefuzz.model.against import Against
from gamefuzz.model.games import OpenSpielSource, RuleBookSource, Source, bug_file
from gamefuzz.model.sanitizers import Sanitizer
from gamefuzz.model.variants import Variant
from gamefuzz.targets.differential import openspiel, rulebook
from gamefuzz.targets.differential.objects import joined, plain_object
from gamefuzz.targets.program import Program, c_string

_GAME, _OTHER = "gf_side", "gf_other_side"


def program_in_step(
    cache: BuildCache,
    source: Source,
    against: Against,
    variant: Variant,
    sanitizer: Sanitizer,
) -> Program:
    """Returns a program that plays both games in step.

    The game keeps its driver, so its inputs, moves and notation stay as they are.
    """
    other, mapping = against.source, against.mapping
    if variant.stock:
        raise InputError(f"{variant.name} has no driver that another game could follow")
    if mapping and not any(isinstance(each, RuleBookSource) for each in (source, other)):
        raise InputError(
            "a mapping rewrites the moves of an RL game, and neither game is one; "
            "two OpenSpiel games pair their actions by name, or else by number"
        )
    if isinstance(source, RuleBookSource):
        game = rulebook.watched(cache, source, variant, sanitizer)
        added = [rulebook.side(cache, source, mapping, sanitizer, _GAME, debug=variant.debug)]
        mapping = None
    else:
        game, added = openspiel.watched(cache, source, variant, sanitizer), []
    if isinstance(other, RuleBookSource):
        added.append(rulebook.side(cache, other, mapping, sanitizer, _OTHER, debug=variant.debug))
    else:
        added.append(openspiel.side(cache, other, sanitizer, _OTHER))
    added.append(_lockstep(source, other))
    return joined(game, *added)


def _lockstep(source: Source, other: Source) -> Program:
    ours, theirs = labels(source, other)
    text = (
        f"const char gf_game_label[] = {c_string(ours)}, gf_other_label[] = {c_string(theirs)};\n"
        f"const _Bool gf_across_frameworks = {int(source.framework is not other.framework)};\n"
    )
    pair = {"pair.c": text.encode()}
    return Program(
        (plain_object("lockstep.cc", ["lockstep.cc"]), plain_object("pair.c", pair, pair))
    )


def labels(source: Source, other: Source) -> tuple[str, str]:
    """Returns the shortest names that tell the two games apart in a message."""
    names = list(zip(_names(source), _names(other), strict=True))
    return next((pair for pair in names if pair[0] != pair[1]), (names[0][0], "the other game"))


def _names(source: Source) -> Iterator[str]:
    spec = source.spec or "" if isinstance(source, OpenSpielSource) else ""
    for folders in (0, 1, 2):
        if bug := bug_file(source):
            yield f"bug:{bug.stem}"
        elif source.path is None:
            yield f"openspiel:{spec}"
        else:
            yield f"{Path(*source.path.absolute().parts[1:][-1 - folders :])}{spec}"

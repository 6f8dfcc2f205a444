"""A target: one game under one variant, linked with the runtime and an engine."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gamefuzz.build.cache import BuildCache
from gamefuzz.build.recipe import CXX, Command, Recipe
from gamefuzz.engines import Engine
from gamefuzz.errors import InputError
from gamefuzz.model.against import Against
from gamefuzz.model.games import Framework, Game, Source
from gamefuzz.model.sanitizers import Sanitizer
from gamefuzz.model.variants import Variant
from gamefuzz.runtime.recipes import runtime_link_flags, runtime_recipe
from gamefuzz.runtime.user_parts import compile_parts
from gamefuzz.targets.differential.linking import program_in_step
from gamefuzz.targets.kind import TargetKind
from gamefuzz.targets.openspiel.kind import OpenSpiel
from gamefuzz.targets.program import Notation, Program
from gamefuzz.targets.rulebook.kind import RuleBook

KINDS: dict[Framework, TargetKind[Any]] = {
    Framework.RULEBOOK: RuleBook(),
    Framework.OPENSPIEL: OpenSpiel(),
}

_BINARY = "target"
# rlc emits position-dependent code. A binary from the image should need only glibc on the host.
_LINK_FLAGS = ("-no-pie", "-static-libstdc++", "-static-libgcc")


@dataclass(frozen=True)
class Target:
    binary: Path
    sha256: str
    commands: tuple[Command, ...]
    """How it was built, with placeholders in place of paths."""
    driver: Mapping[str, bytes]
    """The driver's source, by file name."""
    notation: Notation


def source_files(source: Source) -> dict[str, bytes]:
    """The game's own files by relative path, its main file first."""
    return KINDS[source.framework].source_files(source)


def runtime_of(variant: Variant) -> Recipe:
    """The recipe for the variant's runtime, which no game changes."""
    return runtime_recipe(variant, KINDS[variant.framework].runtime_files(variant))


def build_target(
    cache: BuildCache,
    game: Game,
    variant: Variant,
    engine: Engine,
    sanitizer: Sanitizer = Sanitizer.NONE,
    against: Against | None = None,
) -> Target:
    """Builds the target, or finds it in the cache. Safe to call from several threads."""
    sanitizer = variant.sanitizer(sanitizer)
    source = game.source(variant.framework)
    if source is None:
        raise InputError(
            f"{variant.name} needs an `{variant.framework}` implementation, "
            f"which {game.name} does not have"
        )
    if against:
        program = program_in_step(cache, source, against, variant, sanitizer)
    else:
        program = KINDS[variant.framework].program(cache, source, variant, sanitizer)
    return link(cache, game.name, program, variant, engine, sanitizer)


def link(
    cache: BuildCache,
    name: str,
    program: Program,
    variant: Variant,
    engine: Engine,
    sanitizer: Sanitizer = Sanitizer.NONE,
) -> Target:
    """Links a program with the variant's runtime and parts, and with the engine."""
    needs = (*program.objects, runtime_of(variant), *compile_parts(cache, variant), *engine.objects)
    objects = [output for need in needs for output in need.outputs]
    flags = (
        *program.link_flags,
        *runtime_link_flags(variant),
        *engine.link_flags,
        *sanitizer.flags,
    )
    recipe = Recipe(
        name=f"{name} for {variant.name}",
        commands=((CXX, *_LINK_FLAGS, *objects, *flags, "-o", _BINARY),),
        outputs=(_BINARY,),
        needs=needs,
    )
    binary = cache.make(recipe) / _BINARY
    digest = hashlib.sha256(binary.read_bytes()).hexdigest()
    return Target(binary, digest, recipe.all_commands(), program.driver, program.notation)

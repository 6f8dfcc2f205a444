"""The recipes that both frameworks' sides use."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from gamefuzz.build.recipe import CC, CXX, OPTIMISATION, WARNINGS, Command, Recipe, unity_source
from gamefuzz.runtime.recipes import HEADERS, c_files
from gamefuzz.targets.program import Program

FILES = {
    **HEADERS,
    "random.h": c_files()["random.h"],
    **c_files(Path(__file__).with_name("cpp"), "*.[ch]*"),
}


def plain_object(name: str, units: Iterable[str], files: Mapping[str, bytes] = FILES) -> Recipe:
    """Compiles C or C++ files as one, with no instrumentation."""
    compiler = (CC, "-std=c17") if name.endswith(".c") else (CXX, "-std=c++20")
    output = name.rpartition(".")[0] + ".o"
    whole = {f"all-{name}": unity_source(units)}
    command = (*compiler, OPTIMISATION, *WARNINGS, "-c", *whole, "-o", output)
    return Recipe(name, (command,), (output,), {**files, **whole})


def sealed(symbol: str, parts: tuple[Recipe, ...], flags: Command) -> Recipe:
    """Joins a side into one object that exports nothing but its `gf_side`, under this name.

    So two sides can define the same functions, classes and registries. Inline functions are taken
    out of their groups, or the final link would keep one side's copy for both.
    """
    objects = (output for part in parts for output in part.outputs)
    output = f"{symbol}.o"
    join = (CXX, "-r", "-nostdlib", "-Wl,--force-group-allocation", *flags, *objects, "-o", output)
    hide = ("objcopy", f"--redefine-sym=gf_side={symbol}", f"--keep-global-symbol={symbol}", output)
    return Recipe("a game to play in step", (join, hide), (output,), needs=parts)


def joined(first: Program, *rest: Program) -> Program:
    """The first program, with the objects and link flags of the rest."""
    objects = tuple(each for part in (first, *rest) for each in part.objects)
    flags = tuple(each for part in (first, *rest) for each in part.link_flags)
    return replace(first, objects=objects, link_flags=flags)

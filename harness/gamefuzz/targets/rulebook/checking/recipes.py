"""The recipes for the C that a driver with checks is linked with. None of it is instrumented."""

from collections.abc import Sequence
from pathlib import Path

from gamefuzz.build.recipe import CC, OPTIMISATION, WARNINGS, Recipe
from gamefuzz.runtime.recipes import c_files
from gamefuzz.targets.rulebook.checking.layout import Layout, layout_source
from gamefuzz.targets.rulebook.checks import CHECKS

_FOLDER = Path(__file__).with_name("c")
_COMPILE = (CC, "-std=c17", "-D_GNU_SOURCE", OPTIMISATION, *WARNINGS, "-c")


def check_objects(frame: Layout, statements: Sequence[str]) -> tuple[Recipe, Recipe]:
    """The checks, which no game changes, and the table that describes this game to them."""
    own = c_files(_FOLDER)
    units = tuple(name for name in own if name.endswith(".c"))
    numbers = (f"-DCHECK_{check.name.upper()}={number}" for number, check in enumerate(CHECKS))
    files = {**c_files(pattern="*.h"), **c_files(_FOLDER.parents[1] / "c", "rulebook.h"), **own}
    outputs = tuple(unit.removesuffix(".c") + ".o" for unit in units)
    table = {"frame.h": own["frame.h"], "layout.c": layout_source(frame, statements)}
    return (
        Recipe("the RuleBook checks", ((*_COMPILE, *numbers, *units),), outputs, files),
        Recipe("the frame's layout", ((*_COMPILE, "layout.c"),), ("layout.o",), table),
    )

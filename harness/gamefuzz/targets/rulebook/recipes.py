"""The recipes for the uninstrumented C that a driver's checks and a search of states need."""

from pathlib import Path

from gamefuzz.build.recipe import CC, OPTIMISATION, WARNINGS, Recipe, unity_source
from gamefuzz.model.variants import Variant
from gamefuzz.runtime.recipes import c_files
from gamefuzz.targets.rulebook.checking.layout import layout_source
from gamefuzz.targets.rulebook.checks import CHECKS
from gamefuzz.targets.rulebook.model import GameModel

_FOLDER = Path(__file__).parent
_CHECKING, _EXPLORING = _FOLDER / "checking" / "c", _FOLDER / "exploring"
_COMPILE = (CC, "-std=c17", "-D_GNU_SOURCE", OPTIMISATION, *WARNINGS, "-c")


def driver_objects(model: GameModel, variant: Variant) -> list[Recipe]:
    """What the variant's driver is linked with, besides the runtime."""
    if variant.stock or not (variant.checks or variant.explorer):
        return []
    numbers = (f"-DCHECK_{check.name.upper()}={number}" for number, check in enumerate(CHECKS))
    objects = [
        _folder_object("the RuleBook checks", _CHECKING, "checking", *numbers),
        _table(model),
    ]
    if variant.explorer:
        frame = f"-DFRAME={model.state.type.name}"
        copies = f"-DCOPIES={model.checkable.layout.is_copyable:d}"
        objects.append(_folder_object("the RuleBook states", _EXPLORING, "states", frame, copies))
    return objects


def _folder_object(name: str, folder: Path, stem: str, *defines: str) -> Recipe:
    units = c_files(folder, "*.c")
    files = {
        **c_files(pattern="*.h"),
        **c_files(_FOLDER / "c", "rulebook.h"),
        **c_files(_CHECKING, "*.h"),
        **c_files(folder),
        f"{stem}.c": unity_source(units),
    }
    return Recipe(name, ((*_COMPILE, *defines, f"{stem}.c"),), (f"{stem}.o",), files)


def _table(model: GameModel) -> Recipe:
    """The table that describes this game to the other objects."""
    names = [f"{each.name} (line {each.location.line})" for each in model.statements]
    source = layout_source(model.checkable.layout, names)
    files = {**c_files(_CHECKING, "frame.h"), "layout.c": source}
    return Recipe("the frame's layout", ((*_COMPILE, "layout.c"),), ("layout.o",), files)

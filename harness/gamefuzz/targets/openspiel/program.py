"""An OpenSpiel game and its driver, ready to be linked."""

import posixpath
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from gamefuzz.build.cache import BuildCache, RecipeError
from gamefuzz.build.recipe import CC, CXX, SITE, WARNINGS, Command, Recipe, unity_source
from gamefuzz.errors import InputError, did_you_mean
from gamefuzz.model.games import OpenSpielSource
from gamefuzz.model.profiles import Difference
from gamefuzz.model.sanitizers import Sanitizer
from gamefuzz.model.variants import Variant
from gamefuzz.paths import shipped
from gamefuzz.runtime.recipes import HEADERS
from gamefuzz.targets.openspiel import bugs, core, specs, stock
from gamefuzz.targets.openspiel.checks import RELEASED_CHECKS, constants_header
from gamefuzz.targets.openspiel.own import OwnGame, read_own_game
from gamefuzz.targets.program import Program, c_string

_DRIVER = "driver.cc"
_OWN_FOLDER = "own-game"
_EDITED_FOLDER = "edited"
_SHOWN_LINES = 30
# As OpenSpiel builds its games. `-w` would leave on the warnings that are errors by default.
_NO_WARNINGS = "-Wno-everything"
# Sends `operator new` through cpp/explore/copying.cc, which measures the copies of states. That
# takes libFuzzer's private `new` too, whose memory AddressSanitizer would then refuse to free.
_COUNT_ALLOCATIONS = "-Wl,--wrap=_Znwm"
_LEAVE_NEW = "-Wl,--defsym=__real__Znwm=_Znwm"


def source_files(source: OpenSpielSource) -> dict[str, bytes]:
    """The user's files by relative path, the main one first.

    One of OpenSpiel's own games has none, but for the file of a bug that is put back into it.
    """
    if source.path is None:
        _stock_needs(source.spec, None)  # Turns down an unknown name before anything is built.
        if source.bug:
            bugs.load_bug(source.bug)
            return {source.bug.name: source.bug.read_bytes()}
        return {}
    return dict(read_own_game(source.path).files)


def program(
    cache: BuildCache, source: OpenSpielSource, variant: Variant, sanitizer: Sanitizer
) -> Program:
    own = read_own_game(source.path) if source.path else None
    needs = _stock_needs(source.spec, own)
    # A finding from before there were bounds checks replays without them, as it was found.
    has_bounds = variant.checks not in (frozenset(), RELEASED_CHECKS)
    plain = sanitizer.flags
    strict = (*plain, *core.BOUNDS_CHECKED) if has_bounds else plain
    units = [unit for unit in needs.units if unit not in core.CORE_UNITS]
    edited = _edited_files(source, units)
    feedback = _feedback_flags(variant)
    # The linker keeps the first copy of an inline function, so instrumented objects come first.
    objects = (
        *((_own_object(own, unit, needs, strict, feedback) for unit in own.units) if own else ()),
        *(
            _stock_object(unit, needs, strict, edited, feedback)
            for unit in units
            if _is_game_code(unit)
        ),
        _driver_object(variant, plain),
        *(_stock_object(unit, needs, plain, edited) for unit in units if not _is_game_code(unit)),
        *core.libraries(),
        _support_object("support", "", plain),
        *([_support_object("checks", "checks", plain)] if variant.checks else []),
        *([_explore_object(variant, plain)] if variant.explorer else []),
    )
    choice = _choice_object(source, units, objects)
    try:
        cache.make(choice)
    except RecipeError as error:
        if own and "error:" in error.output and error.name in own.units:
            raise InputError(_compiler_message(own, error.output)) from None
        if (
            "error:" in error.output
            and error.name in units
            and any(stock.reaches(error.name, it) for it in edited)
        ):
            said = "\n".join(error.output.splitlines()[:_SHOWN_LINES])
            raise InputError(f"the edits of {source.bug} do not compile:\n{said}") from None
        raise
    shown = (_DRIVER, "published.h") if variant.differences else (_DRIVER,)
    driver = {name: driver_files()[name] for name in shown}
    link_flags = (
        *core.LINK_FLAGS,
        *(core.BOUNDS_LINK_FLAGS if has_bounds else ()),
        *([_LEAVE_NEW if sanitizer.flags else _COUNT_ALLOCATIONS] if variant.explorer else ()),
    )
    return Program((*objects, choice), link_flags, driver)


def _stock_needs(spec: str | None, own: OwnGame | None) -> stock.Needs:
    known = stock.games()
    names = stock.names_in(specs.tidy(spec or ""))
    if own is None:
        if not names:
            raise InputError("name an OpenSpiel game, such as openspiel:tic_tac_toe, or a .cc file")
        for name in names:
            if name not in known:
                raise InputError(f"OpenSpiel has no C++ game {name!r}; {did_you_mean(name, known)}")
        return stock.needs(known[name] for name in names)
    names += [name for loaded in own.loads for name in stock.names_in(loaded)]
    # An edited copy of one of OpenSpiel's games takes the place of the original.
    copies = {posixpath.basename(unit) for unit in own.units}
    replaced = {
        path
        for name, path in known.items()
        if name in own.games
        or (posixpath.basename(path) in copies and f"{path[:-3]}.h" in own.stock_headers)
    }
    roots = (*own.stock_headers, *own.borrows, *(known[name] for name in names if name in known))
    return stock.needs(roots, {*replaced, *own.replaces})


def _edited_files(source: OpenSpielSource, units: list[str]) -> dict[str, bytes]:
    edited = bugs.edited_files(bugs.load_bug(source.bug)) if source.bug else {}
    for file in edited:
        if not any(stock.reaches(unit, file) for unit in units):
            raise InputError(f"{source.bug} edits {file}, which is no part of {source.spec}")
    return edited


def _is_game_code(unit: str) -> bool:
    """As opposed to OpenSpiel's utilities, and to a bundled solver that only scores the game."""
    in_a_game = unit.startswith(stock.GAME_FOLDERS) or unit.endswith("_game.cc")
    return in_a_game and "/src/" not in unit


def compile_unit(
    name: str,
    path: str,
    flags: Command,
    safety: Command,
    files: Mapping[str, bytes],
    precompiled: bool = True,
) -> Recipe:
    """Compiles one C++ file. `safety` holds its sanitizer and bounds-check flags."""
    output = re.sub(r"[^\w.]+", "-", path.removeprefix(f"{SITE}/")) + ".o"
    header = core.USE_HEADER if precompiled else ()
    command = (CXX, *core.FLAGS, *safety, *header, *flags)
    return Recipe(
        name=name,
        commands=((*command, "-c", "-x", "c++", path, "-o", output),),
        outputs=(output,),
        files=files,
        needs=(core.precompiled_header(safety),) if precompiled else (),
    )


def _search_flags(needs: stock.Needs) -> Command:
    return tuple(f"-I{SITE}/{folder}" for folder in needs.include_folders)


def _feedback_flags(variant: Variant) -> Command:
    return core.INSTRUMENTED if variant.is_instrumented else core.LINE_TABLES


def _stock_object(
    unit: str,
    needs: stock.Needs,
    safety: Command,
    edited: Mapping[str, bytes],
    feedback: Command = core.INSTRUMENTED,
) -> Recipe:
    """A unit that includes no edited file has the same recipe as in the unedited game."""
    files = {file: text for file, text in edited.items() if stock.reaches(unit, file)}
    remaps = (("-remap-file", f"{SITE}/{file};{_EDITED_FOLDER}/{file}") for file in files)
    flags = (
        _NO_WARNINGS,
        *(_search_flags(needs) if unit.startswith(stock.GAME_FOLDERS) else ()),
        # As OpenSpiel builds it: otherwise the bridge solver takes its memory at start-up.
        *(feedback if _is_game_code(unit) else ("-DDDS_NO_STATIC_INIT",)),
        *(word for remap in remaps for option in remap for word in ("-Xclang", option)),
    )
    staged = {f"{_EDITED_FOLDER}/{file}": text for file, text in files.items()}
    precompiled = stock.reaches(unit, core.MAIN_HEADER)
    return compile_unit(unit, f"{SITE}/{unit}", flags, safety, staged, precompiled)


def _own_object(
    own: OwnGame, unit: str, needs: stock.Needs, safety: Command, feedback: Command
) -> Recipe:
    home = posixpath.dirname(f"{_OWN_FOLDER}/{own.units[0]}")
    is_shipped = own.origins[unit].is_relative_to(shipped("games"))
    flags = (
        *(WARNINGS if is_shipped else (_NO_WARNINGS,)),
        *(f"-I{home}", "-I.", *_search_flags(needs)),
        f"-ffile-prefix-map={_OWN_FOLDER}/=",
        *feedback,
    )
    files = {f"{_OWN_FOLDER}/{name}": content for name, content in own.files.items()}
    files["gamefuzz.h"] = HEADERS["gamefuzz.h"]
    return compile_unit(unit, f"{_OWN_FOLDER}/{unit}", flags, safety, files)


@cache
def driver_files() -> Mapping[str, bytes]:
    """The C++ of the driver and its checks, by path under cpp/."""
    folder = Path(__file__).with_name("cpp")
    paths = sorted((*folder.rglob("*.cc"), *folder.rglob("*.h")))
    files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    return {**files, "check_constants.h": constants_header()}


def _files_for(folder: str) -> dict[str, bytes]:
    """What the units in one folder of cpp/ may include: their own files, and those above."""
    files = driver_files().items()
    return {
        **HEADERS,
        **{name: text for name, text in files if posixpath.dirname(name) in ("", folder)},
    }


def _driver_object(variant: Variant, safety: Command) -> Recipe:
    switches = {
        "WHITE_BOX": variant.available_only,
        "CHECKS": bool(variant.checks),
        "COSTLY_EXEC": Difference.COSTLY_EXEC in variant.differences,
        "UNCHECKED_ACTIONS": Difference.UNCHECKED_ACTIONS in variant.differences,
    }
    defines = (f"-DGAMEFUZZ_{name}={int(is_on)}" for name, is_on in switches.items())
    flags = (*WARNINGS, *defines, *_feedback_flags(variant))
    return compile_unit("the OpenSpiel driver", _DRIVER, flags, safety, _files_for(""))


def _explore_object(variant: Variant, safety: Command) -> Recipe:
    checks = f"-DGAMEFUZZ_CHECKS={int(bool(variant.checks))}"
    return _support_object("steps", "explore", safety, checks)


def _support_object(name: str, folder: str, safety: Command, *defines: str) -> Recipe:
    """The units in one folder of cpp/. Like the runtime, they give the fuzzer no feedback."""
    files = _files_for(folder)
    units = (
        path
        for path in files
        if posixpath.dirname(path) == folder and path.endswith(".cc") and path != _DRIVER
    )
    files[f"{name}.cc"] = unity_source(list(units))
    flags = (*WARNINGS, "-I.", *defines)
    return compile_unit(f"the OpenSpiel driver's {name}", f"{name}.cc", flags, safety, files)


def _choice_object(source: OpenSpielSource, units: list[str], rest: tuple[Recipe, ...]) -> Recipe:
    """Tells loading.cc which game to load. It waits for the rest, so making it makes them all."""
    values = {
        "gf_game_spec": specs.tidy(source.spec or ""),
        "gf_game_stem": source.path.stem if source.path else "",
        "gf_stock_games": ",".join(name for name, path in stock.games().items() if path in units),
    }
    text = "".join(f"const char {key}[] = {c_string(value)};\n" for key, value in values.items())
    return Recipe(
        name="the choice of game",
        commands=((CC, *WARNINGS, "-c", "choice.c", "-o", "choice.o"),),
        outputs=("choice.o",),
        files={"choice.c": text.encode()},
        needs=rest,
    )


def _compiler_message(own: OwnGame, output: str) -> str:
    """The compiler's complaint, about the user's files in place of their copies."""

    def original(match: re.Match[str]) -> str:
        return str(own.origins.get(posixpath.normpath(match[1]), match[1]))

    lines = re.sub(rf"(?:\./)?{_OWN_FOLDER}/([^:\n]+)", original, output).splitlines()
    return "\n".join([f"{own.origins[own.units[0]]} does not compile:", *lines[:_SHOWN_LINES]])

"""Runs rlc: once for a game's typed dump, and once a variant for the game with its driver."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from gamefuzz.build.cache import BuildCache, RecipeError
from gamefuzz.build.recipe import CC, OPTIMISATION, RLC, RLC_LIB, Recipe
from gamefuzz.build.toolchain import Toolchain
from gamefuzz.errors import BuildError, InputError
from gamefuzz.model.games import RuleBookSource
from gamefuzz.model.profiles import Difference
from gamefuzz.model.sanitizers import Sanitizer
from gamefuzz.model.variants import Variant
from gamefuzz.targets.program import Program
from gamefuzz.targets.rulebook.checks import checks_of
from gamefuzz.targets.rulebook.declarations import STANDARD_LIBRARY
from gamefuzz.targets.rulebook.direct import picks_raw_bytes
from gamefuzz.targets.rulebook.driver import APART_FROM_GAME, emit_driver
from gamefuzz.targets.rulebook.dump import DumpError
from gamefuzz.targets.rulebook.llvm import apart_from_game, portable_ir
from gamefuzz.targets.rulebook.model import GameModel, read_model
from gamefuzz.targets.rulebook.notation import RuleBookNotation
from gamefuzz.targets.rulebook.recipes import driver_objects
from gamefuzz.targets.rulebook.sources import source_files, with_real_paths
from gamefuzz.targets.rulebook.stock import emit_stock_driver, with_classes

# These must follow -O2, which would otherwise turn the checks off.
CHECKS = ("--emit-precondition-checks", "--emit-bound-checks", "--abort-symbol=gf_rulebook_abort")
_EDGES = "-fsanitize-coverage=inline-8bit-counters,pc-table"
_COMPARES = "-fsanitize-coverage=trace-cmp"
_LARGE_IR_BYTES = 5_000_000
_LITTLE_INLINING = ("-mllvm", "-inline-threshold=50")
"""Enough for accessors. It halves clang's time on a large game, which plays a little slower."""
_NOT_OURS = re.compile(rb"(?m)^define (?!internal |void @rl_gf_)")
"""The start of each exported function of the game's own, or of the library's."""
_OLDEST_CLANG_FOR_IR = 19
_SHOWN_LINES = 12
_RLC_CRASHED = "PLEASE submit a bug report"


def rlc_recipe(files: Mapping[str, bytes], output: str, *flags: str) -> Recipe:
    """Compiles the first of the files."""
    main = next(iter(files))
    link_library = ("ln", "-s", f"{RLC_LIB}/rlc/stdlib", STANDARD_LIBRARY)
    compile_game = (RLC, main, "-i", STANDARD_LIBRARY, *flags, "-o", output)
    return Recipe(main, (link_library, compile_game), (output,), files)


def game_model(cache: BuildCache, source: RuleBookSource) -> GameModel:
    files = source_files(source)
    recipe = rlc_recipe(files, "game.mlir", "--type-checked", "--drop-comments")
    try:
        folder = cache.make(recipe)
    except RecipeError as error:
        raise _compile_error(error, source) from None
    try:
        with cache.progress.step(recipe.name, "analysis"):
            return _model(folder / "game.mlir", recipe.name, source.entry)
    except InputError as error:
        raise InputError(with_real_paths(str(error), source)) from None
    except DumpError:  # rlc prints another form of dump for a game that it goes on to crash on.
        _compile_alone(cache, source)
        raise


def _compile_alone(cache: BuildCache, source: RuleBookSource) -> None:
    """Raises InputError if the game fails to compile even without a driver."""
    try:
        cache.make(rlc_recipe(source_files(source), "game.o", "--compile"))
    except RecipeError as error:
        raise _compile_error(error, source) from None


@lru_cache(maxsize=32)
def _model(dump: Path, main_file: str, entry: str | None) -> GameModel:
    return read_model(dump.read_text(encoding="utf-8", errors="replace"), main_file, entry)


def offered_checks(cache: BuildCache, source: RuleBookSource) -> frozenset[str]:
    """The names of the checks that have something to test in this game."""
    return checks_of(game_model(cache, source).checkable)


def check_warnings(cache: BuildCache, source: RuleBookSource) -> tuple[str, ...]:
    """A line for each function of the game that was likely meant for a check, which none calls."""
    warnings = game_model(cache, source).checkable.warnings
    return tuple(with_real_paths(warning, source) for warning in warnings)


def program(
    cache: BuildCache,
    source: RuleBookSource,
    variant: Variant,
    sanitizer: Sanitizer,
    files: Mapping[str, bytes] | None = None,
) -> Program:
    """Compiles the game with its driver. `files`, if given, take the place of the game's own."""
    model = game_model(cache, source)
    files = dict(files or source_files(source))
    main = next(iter(files))
    if variant.stock:
        files, driver = with_classes(files, model), emit_stock_driver(model).encode()
    else:
        with cache.progress.step(main, "driver"):
            driver = emit_driver(model, variant).encode()
    # In the game's own module, so that private names are in reach; at its end, so that every
    # line keeps its number.
    compiled = files | {main: files[main] + b"\n\n" + driver}
    try:
        game = _object_for(cache, compiled, model, variant, sanitizer)
        cache.make(game)
    except RecipeError as error:
        raise _blame(cache, error, source, model, variant) from None
    has_runtime = Difference.RULEBOOK_ASAN_RUNTIME in variant.differences
    link_flags = (f"{RLC_LIB}/libruntime.a", *(Sanitizer.ADDRESS.flags if has_runtime else ()))
    objects = [game, *driver_objects(model, variant)]
    notation = RuleBookNotation(model.statements)
    return Program(tuple(objects), link_flags, {"driver.rl": driver}, notation)


def _object_for(
    cache: BuildCache,
    files: Mapping[str, bytes],
    model: GameModel,
    variant: Variant,
    sanitizer: Sanitizer,
) -> Recipe:
    """A variant that an engine steers gets rlc's own code, since its exec counts depend on it."""
    instrumented = variant.is_instrumented and not variant.replays_only
    if variant.is_steered or variant.debug or not _reads_rlc_ir(cache.toolchain):
        return game_object(cache, files, sanitizer, debug=variant.debug, instrumented=instrumented)
    # A traced compare costs a call, and serves only to place a value in raw bytes.
    traces = instrumented and any(picks_raw_bytes(it, variant.bounds) for it in model.statements)
    return pruned_object(cache, files, sanitizer, [_EDGES] * instrumented + [_COMPARES] * traces)


def _reads_rlc_ir(toolchain: Toolchain) -> bool:
    version = re.search(r"clang version (\d+)", toolchain.identity["clang"])
    return bool(version and int(version[1]) >= _OLDEST_CLANG_FOR_IR)


def pruned_object(
    cache: BuildCache,
    files: Mapping[str, bytes],
    sanitizer: Sanitizer,
    coverage_flags: Sequence[str] = (),
) -> Recipe:
    """Compiles the first of the files, but only the functions that those named `gf_...` reach.

    rlc optimises every function of every import, which is most of a large game's build. So it
    only translates here, and clang drops the rest before it optimises.
    """
    ir = cache.make(rlc_recipe(files, "game.ll", "--ir", *CHECKS))
    attributes = [f"sanitize_{sanitizer.value}"] * bool(sanitizer.flags)
    # Without this, short branches become conditional moves, which have no edge to count.
    attributes += ["optforfuzzing"] * bool(coverage_flags)
    marked = portable_ir((ir / "game.ll").read_bytes(), " ".join(attributes))
    pruned = _NOT_OURS.sub(b"define internal ", apart_from_game(marked, APART_FROM_GAME))
    inlining = _LITTLE_INLINING if len(pruned) > _LARGE_IR_BYTES else ()
    flags = (*sanitizer.flags, *coverage_flags, *inlining, "-fno-pic")
    command = (CC, OPTIMISATION, *flags, "-Wno-override-module", "-c", "game.ll")
    return Recipe(next(iter(files)), (command,), ("game.o",), {"game.ll": pruned})


def game_object(
    cache: BuildCache,
    files: Mapping[str, bytes],
    sanitizer: Sanitizer,
    *,
    debug: bool = False,
    instrumented: bool = True,
) -> Recipe:
    """Compiles the first of the files. With `debug` it keeps its lines, and is not optimised."""
    feedback = ("--sanitize",) * instrumented
    if sanitizer is Sanitizer.NONE and not debug:
        return rlc_recipe(files, "game.o", "--compile", *feedback, OPTIMISATION, *CHECKS)
    # rlc adds no sanitizer, and merges calls from different lines, so clang finishes from its IR.
    level = "-g" if debug else OPTIMISATION
    ir = cache.make(rlc_recipe(files, "game.ll", "--ir", *feedback, level, *CHECKS))
    attribute = f"sanitize_{sanitizer.value}" if sanitizer.flags else ""
    marked = portable_ir((ir / "game.ll").read_bytes(), attribute)
    command = (CC, level, *sanitizer.flags, "-Wno-override-module", "-c", "game.ll")
    return Recipe(next(iter(files)), (command,), ("game.o",), {"game.ll": marked})


def _blame(
    cache: BuildCache,
    error: RecipeError,
    source: RuleBookSource,
    model: GameModel,
    variant: Variant,
) -> InputError | BuildError:
    """Some errors show only after type checking. They are the game's if it fails by itself."""
    if re.search(r"(?m)^game\.ll:\d+:\d+: error", error.output):
        return BuildError(f"clang cannot read rlc's IR, which takes clang 19:\n{_shown(error)}")
    _compile_alone(cache, source)
    culprit = re.search(r"error: (.*)\n(.*)", error.output)
    if source.entry and culprit and model.start in culprit[2]:
        return InputError(f"cannot start the game with {model.start}: {culprit[1]}")
    if variant.stock:
        return _stock_refusal(error, source)
    return BuildError(f"the driver generated for {source.path} does not compile:\n{_shown(error)}")


def _stock_refusal(error: RecipeError, source: RuleBookSource) -> InputError:
    if _RLC_CRASHED in error.output:
        cause = "rlc itself crashes, as it may when an action takes a String or a Vector"
    else:
        cause = f"it does not compile:\n{with_real_paths(_shown(error), source)}"
    return InputError(
        f"rlc-stock cannot fuzz {source.path}, so choose another variant. "
        f"With `@classes` and `import action` added, {cause}"
    )


def _compile_error(error: RecipeError, source: RuleBookSource) -> InputError:
    if _RLC_CRASHED in error.output:
        return InputError(f"rlc itself crashes on {source.path}, with no driver added")
    return InputError(f"{source.path} does not compile:\n{with_real_paths(_shown(error), source)}")


def _shown(error: RecipeError) -> str:
    """rlc prints each message twice, and a remark for every overload that does not fit."""
    messages = re.split(r"(?m)^(?=\S.*(?:error|remark): )", error.output)
    errors = dict.fromkeys(each for each in messages if " remark: " not in each.partition("\n")[0])
    return "\n".join("".join(errors).splitlines()[:_SHOWN_LINES])

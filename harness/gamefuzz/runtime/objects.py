"""The recipe for the runtime's object. It is never instrumented, so it adds no coverage."""

from pathlib import Path

from gamefuzz.build.recipe import CC, OPTIMISATION, WARNINGS, Command, Recipe
from gamefuzz.model.games import Framework
from gamefuzz.model.profiles import Difference
from gamefuzz.variants import Bounds, Feature, Variant

_FOLDER = Path(__file__).parent
_COMMON = ("attempt.c", "entry.c", "record.c", "search.c", "transcript.c")
_RULEBOOK = ("ranges.c", "solving.c", "terms.c", "integers.c", "rulebook.c")
_WITH_FEATURES = ("tape.c", "feedback.c", "mutator.c", "compares.c")
_DIFFERENCES = (
    Difference.END_AT_ILLEGAL,
    Difference.UNREAD_TAIL,
    Difference.CHUNKED_READER,
    Difference.UNCHECKED_ACTIONS,
)
_TRACED = ("cmp1", "cmp4", "cmp8", "const_cmp1", "const_cmp4", "const_cmp8", "switch")

HEADERS = {name: (_FOLDER / name).read_bytes() for name in ("gamefuzz.h", "driver.h")}
"""What a game or a driver in C++ may include."""


def _input_sources(variant: Variant) -> tuple[str, ...]:
    if variant.stock:
        return ("input.c", "stock.c")
    return _WITH_FEATURES if variant.features else ("input.c",)


def runtime_recipe(variant: Variant) -> Recipe:
    sources = _COMMON + (_RULEBOOK if variant.framework is Framework.RULEBOOK else ())
    sources += _input_sources(variant)
    files = {header.name: header.read_bytes() for header in _FOLDER.glob("*.h")}
    files |= {name: (_FOLDER / name).read_bytes() for name in sources}
    # One translation unit, so that a pick is inlined into its callers.
    files["runtime.c"] = "".join(f'#include "{name}"\n' for name in sources).encode()
    switches = {feature.name: feature in variant.features for feature in Feature}
    switches["EXACT"] = variant.bounds is Bounds.EXACT
    switches |= {each.name: each in variant.differences for each in _DIFFERENCES}
    defines = (f"-DGF_{name}={int(is_on)}" for name, is_on in switches.items())
    command = (
        CC,
        "-std=c17",
        "-D_GNU_SOURCE",
        OPTIMISATION,
        *WARNINGS,
        *defines,
        "-c",
        "runtime.c",
    )
    return Recipe("the runtime", (command,), ("runtime.o",), files)


def runtime_link_flags(variant: Variant) -> Command:
    """See compares.c."""
    wraps = (f"-Wl,--wrap=__sanitizer_cov_trace_{name}" for name in _TRACED)
    return tuple(wraps) if variant.features else ()

"""OpenSpiel's core, abseil and the precompiled header: built once, shared by every target."""

from collections.abc import Iterable
from functools import cache

from gamefuzz.build.recipe import COVERAGE, CXX, OPTIMISATION, SITE, Command, Recipe, unity_source

FLAGS = (
    "-std=c++20",
    OPTIMISATION,
    # Assertions stay on, as RL's checks do. This only keeps abseil's hash maps laid out the same
    # way in code with and without AddressSanitizer.
    "-DNDEBUG_SANITIZER",
    *("-isystem", SITE),
    *("-isystem", f"{SITE}/open_spiel/abseil-cpp"),
    *("-isystem", f"{SITE}/open_spiel/json/include"),
    # No path of this machine may reach a binary.
    f"-ffile-prefix-map={SITE}/=",
    "-ffile-compilation-dir=.",
    "-ffunction-sections",
    "-fdata-sections",
)
LINK_FLAGS = ("-Wl,--gc-sections",)
# Line tables let a sanitizer's report name the game's source line. GNU addr2line 2.40 loses
# the inlined frames of DWARF 5.
LINE_TABLES = ("-gdwarf-4", "-gline-tables-only")
INSTRUMENTED = (COVERAGE, *LINE_TABLES)
BOUNDS_CHECKED = (
    "-D_GLIBCXX_ASSERTIONS",
    *("-fsanitize=array-bounds", "-fno-sanitize-recover=array-bounds"),
    # Each call keeps its own frame and its own line, so a call stack leads to the right place.
    *("-fno-optimize-sibling-calls", "-mllvm", "-enable-tail-merge=false"),
)
# What the two kinds of bounds check call when they fail. cpp/bounds.cc takes their place.
BOUNDS_LINK_FLAGS = (
    "-Wl,--wrap=_ZSt21__glibcxx_assert_failPKciS0_S0_",
    "-Wl,--wrap=__ubsan_handle_out_of_bounds_abort",
)

MAIN_HEADER = "open_spiel/spiel.h"
CORE_UNITS = tuple(
    f"open_spiel/{name}.cc"
    for name in (
        "action_view",
        "game_parameters",
        "observer",
        "simultaneous_move_game",
        "spiel",
        "spiel_utils",
        "utils/status",
        "utils/usage_logging",
    )
)

# Each value is a folder's units, separated by spaces. A unit that seems to be in the wrong group
# has a private name that would clash in the right one.
_ABSEIL_STRINGS = {
    "debugging/internal": "utf8_for_code_point",
    "numeric": "int128",
    "strings": "ascii charconv escaping match numbers str_cat str_replace str_split substitute",
    "strings/internal": "charconv_bigint escaping memutil ostringstream stringify_sink utf8",
    "strings/internal/str_format": "arg bind extension float_conversion output parser",
}
_ABSEIL_BASE = {
    "base/internal": "cycleclock low_level_alloc raw_logging spinlock spinlock_wait strerror "
    "sysinfo thread_identity throw_delegate tracing unscaledcycleclock",
    "container/internal": "hashtablez_sampler hashtablez_sampler_force_weak_definition "
    "raw_hash_set",
    "debugging": "stacktrace symbolize",
    "debugging/internal": "address_is_readable decode_rust_punycode demangle demangle_rust "
    "elf_mem_image vdso_support",
    "hash": "internal/city internal/hash",
    "strings/internal": "charconv_parse",
    "synchronization": "mutex",
    "synchronization/internal": "create_thread_identity futex_waiter graphcycles kernel_timeout "
    "per_thread_sem waiter_base",
    "time": "clock duration time",
}
_ABSEIL_RANDOM = {
    "random": "discrete_distribution gaussian_distribution seed_gen_exception seed_sequences",
    "random/internal": "entropy_pool randen randen_detect randen_hwaes randen_round_keys "
    "randen_slow seed_material",
}

_HEADER = "spiel.pch"
# The cache outlives an installation, so the header must not depend on where or when it was built.
_PORTABLE_HEADER = ("-isysroot", SITE, "-Xclang", "-fno-validate-pch")
USE_HEADER = (*_PORTABLE_HEADER, "-include-pch", _HEADER)


def _unity(name: str, stem: str, units: Iterable[str]) -> Recipe:
    return Recipe(
        name=name,
        commands=((CXX, *FLAGS, "-w", "-c", f"{stem}.cc", "-o", f"{stem}.o"),),
        outputs=(f"{stem}.o",),
        files={f"{stem}.cc": unity_source(units)},
    )


def _abseil(part: str, folders: dict[str, str]) -> Recipe:
    units = (f"absl/{key}/{name}.cc" for key, names in folders.items() for name in names.split())
    return _unity(f"abseil ({part})", f"abseil-{part}", units)


@cache
def libraries() -> tuple[Recipe, ...]:
    """Never instrumented. The slowest comes first, so that it is started first."""
    return (
        _unity("OpenSpiel's core", "open_spiel-core", CORE_UNITS),
        _abseil("strings", _ABSEIL_STRINGS),
        _abseil("base", _ABSEIL_BASE),
        _abseil("random", _ABSEIL_RANDOM),
    )


@cache
def precompiled_header(safety: Command) -> Recipe:
    """The header for code that is compiled with these sanitizer and bounds-check flags."""
    options = ("-fno-pch-timestamp", "-fmodules-embed-all-files", "-relocatable-pch")
    command = (
        *(CXX, *FLAGS, *safety, "-w", "-isysroot", SITE, "-fpch-instantiate-templates"),
        *(word for option in options for word in ("-Xclang", option)),
        *("-x", "c++-header", "spiel-prefix.h", "-o", _HEADER),
    )
    return Recipe(
        name="OpenSpiel's headers",
        commands=(command,),
        outputs=(_HEADER,),
        # Through a file of our own, so that spiel.h counts as a system header and draws no warning.
        files={"spiel-prefix.h": unity_source([MAIN_HEADER])},
    )

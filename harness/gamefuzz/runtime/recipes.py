"""The recipes for the runtime and for an engine's adapter. Neither is instrumented."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path

from gamefuzz.build.recipe import CC, OPTIMISATION, WARNINGS, Command, Recipe, unity_source
from gamefuzz.model.profiles import Difference
from gamefuzz.model.variants import Bounds, Feedback, MoveDecoder, Mutator, Part, UserFiles, Variant

_FOLDER = Path(__file__).parent
_COMPILE = (CC, "-std=c17", "-D_GNU_SOURCE", OPTIMISATION, *WARNINGS)
_COMMON = (
    *("attempt.c", "entry.c", "record.c", "enumeration.c", "transcript.c"),
    *("checks.c", "known_failures.c", "stack.c", "triage.c", "kept.c", "crashes.c"),
)
_DIFFERENCES = (
    Difference.END_AT_ILLEGAL,
    Difference.UNREAD_TAIL,
    Difference.CHUNKED_READER,
    Difference.UNCHECKED_ACTIONS,
)
_TRACED = ("cmp1", "cmp4", "cmp8", "const_cmp1", "const_cmp4", "const_cmp8", "switch")


@cache
def c_files(folder: Path = _FOLDER, pattern: str = "*.[ch]") -> Mapping[str, bytes]:
    """The C files in and below a folder by plain name, which is how they include each other."""
    return {path.name: path.read_bytes() for path in sorted(folder.rglob(pattern))}


HEADERS = c_files(_FOLDER / "include")
"""What a game, a driver, a mutator or a decoder may include."""


def _part_sources(variant: Variant) -> Iterator[str]:
    """Each part adds its own files, whatever the other parts are."""
    if isinstance(variant.decoder, MoveDecoder):
        yield from ("move_decoder.c", "compares.c")
    else:
        yield "plain_input.c"
    if variant.decoder is None:
        is_chunked = Difference.CHUNKED_READER in variant.differences
        yield "chunk_decoder.c" if is_chunked else "bit_decoder.c"
    if variant.feedback is Feedback.STATE:
        yield "state.c"
    if variant.mutator is Mutator.MOVES:
        yield from ("extremes.c", "move_mutator.c")
    if variant.mutator is Mutator.SEED:
        yield "seed_mutator.c"
    if variant.explorer:
        yield from c_files(_FOLDER / "explore", "*.c")


def _defines(variant: Variant) -> Iterator[str]:
    decoder = variant.decoder if isinstance(variant.decoder, MoveDecoder) else MoveDecoder()
    switches = {
        "FINISH": decoder.finish,
        "SWARM": decoder.swarm,
        "BLIND": decoder.blind,
        "ALONE": variant.plays_alone,
        "INSTRUMENTED": variant.is_instrumented,
        "OWN_DECODER": isinstance(variant.decoder, UserFiles),
        "MOVES": variant.mutator is Mutator.MOVES,
        "EXPLORE": variant.explorer is not None,
        "EXACT": variant.bounds is Bounds.EXACT,
        **{each.name: each in variant.differences for each in _DIFFERENCES},
    }
    if variant.explorer:
        switches |= {f"WITH_{each.name}": each is not variant.explorer.without for each in Part}
    return (f"-DGF_{name}={int(is_on)}" for name, is_on in switches.items())


def runtime_recipe(variant: Variant, framework_files: Mapping[str, bytes]) -> Recipe:
    """The runtime of a variant, compiled together with the C that its framework adds."""
    files = {**c_files(pattern="*.h"), **framework_files}
    files |= {name: c_files()[name] for name in (*_COMMON, *_part_sources(variant))}
    # One translation unit, so that a pick is inlined into its callers.
    files["runtime.c"] = unity_source(name for name in files if name.endswith(".c"))
    command = (*_COMPILE, *_defines(variant), "-c", "runtime.c")
    return Recipe("the runtime", (command,), ("runtime.o",), files)


def runtime_link_flags(variant: Variant) -> Command:
    """The flags that send a game's compare tracing through compares.c, if the variant has it."""
    wraps = (f"-Wl,--wrap=__sanitizer_cov_trace_{name}" for name in _TRACED)
    return tuple(wraps) if isinstance(variant.decoder, MoveDecoder) else ()


def adapter_recipe(path: Path, runtime_headers: Iterable[str] = ()) -> Recipe:
    """The object of an engine's C file, which may include the public headers and those named."""
    files = {**HEADERS, **{name: c_files()[name] for name in runtime_headers}}
    files[path.name] = path.read_bytes()
    output = f"{path.stem}-adapter.o"
    command = (*_COMPILE, "-c", path.name, "-o", output)
    return Recipe(f"the adapter {path.name}", (command,), (output,), files)

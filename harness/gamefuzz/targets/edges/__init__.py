"""A separate build of a game that notes which control-flow edges of its own functions are taken.

The edges are those of the unoptimised code, in which nothing is inlined or merged.
"""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from gamefuzz.build.recipe import CC, Recipe
from gamefuzz.runtime.recipes import adapter_recipe
from gamefuzz.targets.program import Program

EDGES_VARIABLE = "GAMEFUZZ_EDGES"
"""Names a file. For each new edge, the target adds its number and `execs`, in 64 bits each."""

_GUARDS = "-fsanitize-coverage=edge,no-prune,trace-pc-guard"
_WRAPS = tuple(f"-Wl,--wrap=__sanitizer_cov_trace_pc_guard{end}" for end in ("", "_init"))
_FILE = re.compile(rb'(?m)^!(\d+) = !DIFile\(filename: "([^"]*)", directory: "([^"]*)"')
_FUNCTION = re.compile(
    rb"(?m)^!(\d+) = distinct !DISubprogram\((?!.*DIFlagArtificial).*? file: !(\d+), line: (\d+)"
)
# A function's attributes go between the first two groups.
_DEFINITION = re.compile(
    rb'(?m)^(define .*?)((?: section "[^"]*")?(?: comdat\S*)?(?: align \d+)?'
    rb"(?: personality \S+ \S+)?(?: !dbg !(\d+))?(?: ![\w.]+ !\d+)* \{)$"
)
_ALWAYS_INLINE = re.compile(rb"(?m)^(attributes #\d+ = \{.*?) alwaysinline")

IsOwn = Callable[[str, int], bool]
"""Says whether a function that starts in this file, on this line, is one of the game's own."""


def guarded_object(name: str, output: str, ir: bytes, is_own: IsOwn) -> Recipe:
    """Compiles unoptimised LLVM IR with a guard on each edge of the game's own functions."""
    files = {number: _path(folder, file) for number, file, folder in _FILE.findall(ir)}
    own = {number for number, file, line in _FUNCTION.findall(ir) if is_own(files[file], int(line))}

    def marked(define: re.Match[bytes]) -> bytes:
        if define[3] not in own:
            return define[1] + b" nosanitize_coverage" + define[2]
        # Inlined later, its guards would be used by units that the linker drops them from.
        return define[1] + b" noinline" + define[2]

    commands = (
        (CC, "-w", "-O0", _GUARDS, "-emit-llvm", "-c", "unit.ll", "-o", "unit.bc"),
        # The optimiser keeps every guard, and makes a replay several times faster.
        (CC, "-w", "-O1", "-ffunction-sections", "-c", "unit.bc", "-o", output),
    )
    return Recipe(
        name,
        commands,
        (output,),
        {"unit.ll": _ALWAYS_INLINE.sub(rb"\1", _DEFINITION.sub(marked, ir))},
    )


def with_edge_counter(program: Program) -> Program:
    """Adds what the guards of its objects call."""
    counter = adapter_recipe(Path(__file__).with_name("edge_counter.c"), ["record.h"])
    return replace(
        program, objects=(*program.objects, counter), link_flags=(*program.link_flags, *_WRAPS)
    )


def _path(folder: bytes, file: bytes) -> str:
    raw = (re.sub(rb"\\([0-9A-F]{2})", _byte, part) for part in (folder, file))
    return os.path.normpath(Path(*map(os.fsdecode, raw)))


def _byte(digits: re.Match[bytes]) -> bytes:
    return bytes.fromhex(digits[1].decode())

"""A separate build of a game that counts how often each of its lines runs."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from gamefuzz.build.recipe import CC, OPTIMISATION, WARNINGS, Recipe
from gamefuzz.targets.program import Program

COUNTS_VARIABLE = "GAMEFUZZ_LINE_COUNTS"
"""Names a file of 64-bit counters, which the target adds to in place."""

COUNTER = Recipe(
    "the line counter",
    ((CC, "-std=c17", "-D_GNU_SOURCE", OPTIMISATION, *WARNINGS, "-c", "line_counter.c"),),
    ("line_counter.o",),
    {"line_counter.c": Path(__file__).with_name("line_counter.c").read_bytes()},
)


@dataclass(frozen=True)
class CountingProgram:
    """A game whose own code calls `gf_count_line` with the number of a counter."""

    program: Program
    """It must be linked with `COUNTER`."""
    lines: tuple[tuple[str, int], ...]
    """The file and the line of each counter. A line may have several."""
    paths: Mapping[str, Path]
    """Where each of those files is."""

"""A recipe: one cacheable piece of a build, the same for every toolchain."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

Command = tuple[str, ...]

# Commands name tools and folders by these placeholders, which each toolchain fills in. So a
# recipe holds no path of the machine, and the host and the container run the same steps.
CC = "{cc}"
CXX = "{cxx}"
RLC = "{rlc}"
RLC_LIB = "{rlc_lib}"
"""The folder of rlc's libruntime.a."""
SITE = "{site}"
"""The folder that holds `open_spiel/`."""
_TOOL_NAMES = {CC: "clang", CXX: "clang", RLC: "rlc"}

OPTIMISATION = "-O2"
WARNINGS = ("-Wall", "-Wextra", "-Werror")
COVERAGE = "-fsanitize-coverage=inline-8bit-counters,pc-table,trace-cmp,indirect-calls"
"""The kinds of coverage that `rlc --sanitize` adds, so that C++ gets the same."""


@dataclass(frozen=True)
class Recipe:
    """Commands that run in an empty folder holding `files` and the outputs of `needs`."""

    name: str
    """What is being built, for progress and errors. It is not part of the cache key."""
    commands: tuple[Command, ...]
    outputs: tuple[str, ...]
    """The files to keep, by plain name."""
    files: Mapping[str, bytes] = field(default_factory=dict)
    """By relative path."""
    needs: tuple["Recipe", ...] = ()

    @cached_property
    def digest(self) -> str:
        """A hash of everything that decides the outputs, except the toolchain."""
        files = {name: hashlib.sha256(data).hexdigest() for name, data in self.files.items()}
        content = [self.commands, self.outputs, files, [need.digest for need in self.needs]]
        return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()

    @property
    def tool(self) -> str:
        """The program of the last command, by the name that people know it by."""
        program = self.commands[-1][0]
        return _TOOL_NAMES.get(program, program)

    def all_commands(self) -> tuple[Command, ...]:
        """Every command behind the outputs, in an order that would build them."""
        earlier = (command for need in self.needs for command in need.all_commands())
        return tuple(dict.fromkeys((*earlier, *self.commands)))


def unity_source(units: Iterable[str]) -> bytes:
    """One file that compiles several, so that their headers are parsed once."""
    return "".join(f'#include "{unit}"\n' for unit in units).encode()

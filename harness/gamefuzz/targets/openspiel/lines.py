"""Builds an OpenSpiel game that counts its lines, by adding calls to its unoptimised LLVM IR.

clang's own coverage would need llvm-cov to read it, which the builders do not have.
"""

import functools
import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from gamefuzz.build.cache import BuildCache
from gamefuzz.build.recipe import CC, Recipe
from gamefuzz.model.games import OpenSpielSource
from gamefuzz.model.sanitizers import Sanitizer
from gamefuzz.model.variants import Variant
from gamefuzz.targets.lines import CountingProgram
from gamefuzz.targets.openspiel import stock
from gamefuzz.targets.openspiel.own import read_own_game
from gamefuzz.targets.openspiel.program import program

_UNOPTIMISED_IR = (
    *("-S", "-emit-llvm", "-gline-tables-only"),
    *("-Xclang", "-disable-llvm-passes", "-Xclang", "-disable-lifetime-markers"),
)
_FILE = re.compile(rb'(?m)^!(\d+) = !DIFile\(filename: "([^"]*)"')
_SCOPE = re.compile(rb"(?m)^!(\d+) = (?:distinct )?!DI(?:Subprogram|Lexical\w+)\(.*?file: !(\d+)")
_LOCATION = re.compile(rb"(?m)^!(\d+) = (?:distinct )?!DILocation\(line: (\d+),.*?scope: !(\d+)")
# An instruction with a location, unless it is one that must come first in its block.
_INSTRUCTION = re.compile(
    rb"(?m)^  (?![ \]]|%\S+ = (?:phi|landingpad|alloca) )(?:.*\n(?=   |  \]))*.*!dbg !(\d+)"
    rb"|^[\w.]+:|^define "
)
_NO_STATEMENT = re.compile(rb"[\s{}();]*(?:else[\s{]*)?(?://.*)?")

_Line = tuple[str, int]


def counting_program(
    cache: BuildCache, source: OpenSpielSource, variant: Variant
) -> CountingProgram:
    """Counts in the user's own files, or else in those of OpenSpiel's game folders."""
    own = read_own_game(source.path) if source.path else None

    def path_of(name: str) -> Path | None:
        if own:
            return own.origins.get(name)
        return stock.site() / name if name.startswith(stock.GAME_FOLDERS) else None

    built = program(cache, source, variant, Sanitizer.NONE)
    counters: list[_Line] = []
    objects = tuple(
        _counting_object(cache, each, path_of, counters) if path_of(each.name) else each
        for each in built.objects
    )
    paths = {name: path for name, _ in counters if (path := path_of(name))}
    return CountingProgram(replace(built, objects=objects), tuple(counters), paths)


def unoptimised_ir(cache: BuildCache, unit: Recipe) -> bytes:
    """The LLVM IR of a unit as the front end leaves it, with lines and with no instrumentation."""
    to_ir = (*unit.commands[0], *_UNOPTIMISED_IR)
    return (cache.make(replace(unit, commands=(to_ir,))) / unit.outputs[0]).read_bytes()


def _counting_object(
    cache: BuildCache, unit: Recipe, path_of: Callable[[str], Path | None], counters: list[_Line]
) -> Recipe:
    """The unit's object with a counter for each line of each block. The counters join the list."""
    (output,) = unit.outputs
    ir = unoptimised_ir(cache, unit)
    lines = dict(_counted_lines(ir, unit, path_of))
    in_block: set[_Line] = set()

    def counted(instruction: re.Match[bytes]) -> bytes:
        if not instruction[1]:
            in_block.clear()
        elif (line := lines.get(instruction[1])) and line not in in_block:
            in_block.add(line)
            counters.append(line)
            return b"  call void @gf_count_line(i64 %d)\n%b" % (len(counters) - 1, instruction[0])
        return instruction[0]

    marked = _INSTRUCTION.sub(counted, ir) + b"declare void @gf_count_line(i64)\n"
    command = (CC, "-w", "-ffunction-sections", "-c", "unit.ll", "-o", output)
    return Recipe(unit.name, (command,), unit.outputs, {"unit.ll": marked})


def _counted_lines(
    ir: bytes, unit: Recipe, path_of: Callable[[str], Path | None]
) -> Iterator[tuple[bytes, _Line]]:
    """The line of each debug location that is in a statement of the game, by its number."""

    @functools.cache
    def texts(name: str) -> list[bytes]:
        path = path_of(name)
        return path.read_bytes().splitlines() if path else []

    files = {number: _file_name(quoted, unit) for number, quoted in _FILE.findall(ir)}
    scopes = {scope: files[file] for scope, file in _SCOPE.findall(ir)}
    for location, digits, scope in _LOCATION.findall(ir):
        name, line = scopes.get(scope, ""), int(digits)
        if 0 < line <= len(texts(name)) and not _NO_STATEMENT.fullmatch(texts(name)[line - 1]):
            yield location, (name, line)


def _file_name(quoted: bytes, unit: Recipe) -> str:
    raw = re.sub(rb"\\([0-9A-F]{2})", lambda digits: bytes.fromhex(digits[1].decode()), quoted)
    return known_as(posixpath.normpath(raw.decode(errors="surrogateescape")), unit)


def known_as(name: str, unit: Recipe) -> str:
    """The name by which the game knows a file. A recipe keeps a user's files in one folder."""
    return name.partition("/")[2] if name in unit.files else name

"""Builds a RuleBook game that counts its lines, by adding a call to each statement of its source.

rlc's debug information cannot serve. It gives the branch of an `if` the line of the last statement
under it, so the one line of a body that never runs would count as run.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from gamefuzz.build.cache import BuildCache
from gamefuzz.model.games import RuleBookSource
from gamefuzz.model.sanitizers import Sanitizer
from gamefuzz.model.variants import Variant
from gamefuzz.targets.lines import CountingProgram
from gamefuzz.targets.rulebook.program import program
from gamefuzz.targets.rulebook.sources import locate, source_files

_TOKEN = re.compile(rb"""#.*|"(?:\\.|[^"\\])*"|'(?:\\.|[^\\])'|\w+|\S|\n""")
_PROGRAM = re.compile(rb"fun\s+(?:main|fuzz)\s*\(")
"""The functions by which rlc runs a file as a program. They are not rules of the game."""
_DEPTH = {**dict.fromkeys((b"(", b"[", b"{"), 1), **dict.fromkeys((b")", b"]", b"}"), -1)}


@dataclass(frozen=True)
class _Line:
    """A line as rlc reads it, which goes on for as long as a bracket or a string is open."""

    number: int
    start: int
    end: int
    """Both are offsets in the file. The end is after the line feed."""
    indentation: bytes
    first_word: bytes


def counting_program(
    cache: BuildCache, source: RuleBookSource, variant: Variant
) -> CountingProgram:
    counters: list[tuple[str, int]] = []
    files = {
        name: b"".join(_counting(name, text + b"\n", counters))
        for name, text in source_files(source).items()
    }
    files[next(iter(files))] += b"\next fun gf_count_line(Int counter)\n"
    built = program(cache, source, variant, Sanitizer.NONE, files)
    return CountingProgram(built, tuple(counters), locate(source))


def _counting(name: str, text: bytes, counters: list[tuple[str, int]]) -> Iterator[bytes]:
    """The pieces of the file with a call for each statement, whose counters join the list."""
    copied = 0
    for line in _statements(text):
        # An `act` statement runs when its move is played, and the game goes on after it.
        at = line.end if line.first_word == b"act" else line.start
        yield text[copied:at]
        yield b"%bgf_count_line(%d)\n" % (line.indentation, len(counters))
        counters.append((name, line.number))
        copied = at
    yield text[copied:]


def _statements(text: bytes) -> Iterator[_Line]:
    """The lines in the bodies of functions, but for those where no statement may be added."""
    function, previous = None, b""
    for line in _lines(text):
        word = line.first_word
        if function is None or len(line.indentation) <= len(function.indentation):
            is_rule = word in (b"fun", b"act") and not _PROGRAM.match(text, line.start)
            function = line if is_rule else None
        elif word != b"else" and (previous != b"actions" or word == b"act"):
            yield line
        previous = word


def _lines(text: bytes) -> Iterator[_Line]:
    number, start, depth, first = 1, 0, 0, None
    for token in _TOKEN.finditer(text):
        depth += _DEPTH.get(token[0], 0)
        if token[0] == b"\n" and not depth:
            if first:
                yield _Line(number, start, token.end(), text[start : first.start()], first[0])
            number += text.count(b"\n", start, token.end())
            start, first = token.end(), None
        elif not token[0].startswith(b"#"):
            first = first or token

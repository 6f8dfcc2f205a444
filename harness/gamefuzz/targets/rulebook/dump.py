"""Reads the text of `rlc --type-checked` into a tree of operations.

The dump is MLIR in a dialect with no generic form, so this relies on its layout: one operation a
line, with each region between a line that ends in `{` and a line that starts with `}`.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from gamefuzz.errors import BuildError

_ALIAS = re.compile(r"([#!][\w$.-]+) = (.*)")
_OPERATION = re.compile(r"(?:(%[^=\"]*) = )?(?:rlc\.(\w+)|(module))(.*)")
_RESULT = re.compile(r"(%\w+)(?::(\d{1,4}))?")
_STRING = re.compile(r'"([^"]*)"')
_VALUE = re.compile(r"%\w+(?:#\d+)?")
_LOCATION = re.compile(r'loc\((?:(#loc\d*)|"([^"]*)":(\d{1,9}):\d+)\)$')
_ESCAPE = re.compile(rb"\\([0-9A-F]{2}|\\)")


class DumpError(BuildError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"cannot read rlc's typed dump: {cause}")


@dataclass(frozen=True)
class Location:
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(eq=False)
class Region:
    header: str = ""
    """The line that declares its arguments."""
    operations: list["Operation"] = field(default_factory=list)

    @property
    def arguments(self) -> list[str]:
        return _VALUE.findall(_STRING.sub("", self.header))


@dataclass(eq=False)
class Operation:
    kind: str
    results: tuple[str, ...]
    text: str
    """What follows the kind on its first line."""
    closing: str = ""
    """Its last line, if it has regions."""
    regions: list[Region] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.find(_STRING.pattern)

    @property
    def operands(self) -> list[str]:
        return _VALUE.findall(_STRING.sub("", self.text))

    def operand(self, index: int) -> str:
        operands = self.operands
        if index >= len(operands):
            raise DumpError(f"rlc.{self.kind} lacks an operand")
        return operands[index]

    def region(self, index: int) -> Region:
        if index >= len(self.regions):
            raise DumpError(f"rlc.{self.kind} lacks a region")
        return self.regions[index]

    def find(self, pattern: str) -> str:
        """The pattern's first group, in the operation's own lines."""
        found = re.search(pattern, self.text) or re.search(pattern, self.closing)
        if not found:
            raise DumpError(f"rlc.{self.kind} is not in the form expected: {self.text[:80]}")
        return found[1]

    def walk(self) -> Iterator["Operation"]:
        """This operation and all within it, in order."""
        stack = [self]
        while stack:
            operation = stack.pop()
            yield operation
            for region in reversed(operation.regions):
                stack.extend(reversed(region.operations))


@dataclass(frozen=True)
class Dump:
    aliases: Mapping[str, str]
    declarations: tuple[Operation, ...]

    def expand(self, text: str) -> str:
        """What an alias stands for. Anything else is returned as it is."""
        return self.aliases.get(text, text)

    def location(self, operation: Operation) -> Location:
        found = _LOCATION.search(operation.closing or operation.text)
        if found and found[1]:
            found = _LOCATION.search(self.expand(found[1]))
        if not found or found[1]:
            return Location("", 0)
        return Location(_unescape(found[2]), int(found[3]))


def _unescape(text: str) -> str:
    def byte(escape: re.Match[bytes]) -> bytes:
        return b"\\" if escape[1] == b"\\" else bytes.fromhex(escape[1].decode())

    return _ESCAPE.sub(byte, text.encode(errors="replace")).decode(errors="replace")


def _results(text: str | None) -> tuple[str, ...]:
    names: list[str] = []
    for name, count in _RESULT.findall(text or ""):
        names += [f"{name}#{index}" for index in range(int(count))] if count else [name]
    return tuple(names)


def read_dump(text: str) -> Dump:
    aliases: dict[str, str] = {}
    top = Operation("file", (), "", regions=[Region()])
    open_operations = [top]
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        current = open_operations[-1]
        if not line:
            continue
        if line[0] == "^":
            current.regions[-1].header = line
        elif line[0] == "}" and current is not top:
            if line.endswith("{"):
                current.regions.append(Region())
            else:
                open_operations.pop().closing = line
        elif alias := _ALIAS.fullmatch(line):
            aliases[alias[1]] = alias[2]
        elif found := _OPERATION.fullmatch(line):
            operation = Operation(found[2] or found[3], _results(found[1]), found[4])
            current.regions[-1].operations.append(operation)
            if line.endswith("{"):
                operation.regions.append(Region())
                open_operations.append(operation)
        else:
            raise DumpError(f"line {number} is not an operation: {line[:80]}")
    if len(open_operations) > 1:
        raise DumpError(f"it ends inside rlc.{open_operations[-1].kind}")
    modules = top.regions[0].operations
    if [module.kind for module in modules] != ["module"]:
        raise DumpError("it does not hold exactly one module")
    return Dump(aliases, tuple(modules[0].region(0).operations))

"""Turns the code addresses of a target's call stack into functions and lines of the game."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from gamefuzz.build.toolchain import Toolchain
from gamefuzz.targets.places import Place, SourceMap

_SYMBOLISERS = ("llvm-addr2line", "llvm-addr2line-19", "addr2line")
_OPTIONS = ("--addresses", "--functions", "--inlines", "--demangle")
_ADDRESS = re.compile(r"(?m)^0x[0-9a-f]+\n")
_FUNCTION_AND_LINE = re.compile(r"(?m)^(.+)\n(.*):(\d+|\?)(?: \(discriminator \d+\))?$")

_OURS = re.compile(r"(?:rl_)?gf_|gamefuzz::")
_WAYS_OF_FAILING = re.compile(r"(?:std::)?(?:__|terminate$)")
_RULEBOOK_SYMBOL = re.compile(r"rl_(?:m_)?(.+?)(?:__.*|_)")
_RULEBOOK_ACTION = re.compile(r"^_(\w+)_impl(?:_dispatch_\d+)?$")
_DECORATION = re.compile(r"\(anonymous namespace\)::|\[abi:\w+\]")
_INNERMOST_TEMPLATE = re.compile(r"(?<!operator)(?<!operator<)<[^<>]*>")
_PARAMETERS = re.compile(r"(?<!operator)\(.*")

_listings: dict[tuple[Path, tuple[int, ...]], str] = {}
"""What addr2line has said, since minimising a finding meets the same stack many times."""


@dataclass(frozen=True)
class Frame:
    function: str
    place: Place | None
    """None in code without line tables, and at an instruction that belongs to no one line."""

    def __str__(self) -> str:
        return f"{self.function} at {self.place}" if self.place else self.function


def call_stack(
    binary: Path, addresses: Sequence[int], files: SourceMap, toolchain: Toolchain | None = None
) -> tuple[Frame, ...]:
    """The frames of the game and its libraries, innermost first, for the `stack` of a record.

    Those of the runtime and the driver are left out, and a direct recursion counts once. On a
    machine with no addr2line the toolchain's is used, and without either the stack is empty.
    """
    key = (binary, tuple(addresses))
    if addresses and not _listings.get(key):
        _listings[key] = _symbolise(binary, addresses, toolchain)
    listing = _listings.get(key, "")
    frames = (frame for calls in _ADDRESS.split(listing) for frame in _frames(calls, files))
    return tuple(frame for frame, _ in groupby(frames))


def author_line(frames: Sequence[Frame]) -> Place | None:
    """The innermost line that is the game's own, and not a library's."""
    return next((frame.place for frame in frames if frame.place and frame.place.code), None)


def _frames(listing: str, files: SourceMap) -> Iterator[Frame]:
    """The frames of one address: the calls that were inlined there, and then their function."""
    calls = [[plain_name(name), *where] for name, *where in _FUNCTION_AND_LINE.findall(listing)]
    if len(calls) > 1 and "::" in calls[0][0]:
        # The addr2line of binutils gives the innermost call the name of the whole function.
        calls[0][0], calls[-1][0] = "(inlined)", calls[0][0]
    is_in_driver = bool(calls and _OURS.match(calls[-1][0]))
    for function, file, line in calls:
        if _OURS.match(function) or (is_in_driver and "open_spiel/" not in file):
            continue
        if line not in ("0", "?"):
            yield Frame(function, files.place(file, int(line)))
        elif files.is_own(file) or ("::" in function and not _WAYS_OF_FAILING.match(function)):
            yield Frame(function, None)


def plain_name(symbol: str) -> str:
    """A function's name without its types, which can run to thousands of characters."""
    if found := _RULEBOOK_SYMBOL.fullmatch(symbol):
        return _RULEBOOK_ACTION.sub(r"\1", found[1])
    name, count = _DECORATION.sub("", symbol), 1
    while count:
        name, count = _INNERMOST_TEMPLATE.subn("", name)
    return re.sub(r"^.*(?<!operator) ", "", _PARAMETERS.sub("", name).rstrip())


def _symbolise(binary: Path, addresses: Sequence[int], toolchain: Toolchain | None) -> str:
    arguments = (*_OPTIONS, "-e", binary.name, *map(hex, addresses))
    if tool := next(filter(None, map(shutil.which, _SYMBOLISERS)), None):
        return subprocess.run(
            [tool, *arguments],
            cwd=binary.parent,
            env={},  # Or it may look for debug information on the network.
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
            start_new_session=True,
        ).stdout
    if toolchain is None:
        return ""
    with tempfile.TemporaryDirectory(prefix="gamefuzz-") as folder:
        shutil.copy(binary, folder)
        return toolchain.run([("addr2line", *arguments)], Path(folder)).output

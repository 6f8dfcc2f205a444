"""From a target's words and addresses to lines in the user's own files."""

import posixpath
import re
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from gamefuzz.model.games import RuleBookSource, Source
from gamefuzz.targets.openspiel import stock
from gamefuzz.targets.openspiel.own import read_own_game
from gamefuzz.targets.rulebook.sources import locate, read_source

_SYMBOLISERS = ("llvm-addr2line", "llvm-addr2line-19", "addr2line")
_ADDRESS = re.compile(r"(?:\bpc|#\d+) (0x[0-9a-f]+)")
_FILE_AND_LINE = re.compile(r"([^:\n]+\.\w+):(\d+)(?::\d+)?(?::? error:|:)?\s*")
_STOCK_FILE = re.compile(r"(?:.*/)?(open_spiel/.*)")


@dataclass(frozen=True)
class Place:
    file: str
    line: int
    code: str = ""
    """The line's text. Empty in a library, whose files are not the user's to fix."""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Atlas:
    """The files of one game, as they were when it was built."""

    def __init__(self, source: Source) -> None:
        self._paths = _files(source)
        self._lines = {name: _lines(path) for name, path in self._paths.items()}

    @property
    def files(self) -> list[str]:
        """The user's own files, as a message shows them."""
        return list(dict.fromkeys(map(shown_path, self._paths.values())))

    def place(self, file: str, line: int) -> Place:
        """`file` is the name that the build knew it by."""
        name = posixpath.normpath(file)
        if name in self._paths:
            return Place(shown_path(self._paths[name]), line, _nth(self._lines[name], line))
        if (found := _STOCK_FILE.fullmatch(name)) and stock.exists(found[1]):
            is_game = found[1].startswith(stock.GAME_FOLDERS)
            code = _nth(_lines(stock.site() / found[1]), line) if is_game else ""
            return Place(found[1], line, code)
        return Place(name, line)

    def split(self, message: str) -> tuple[Place | None, str]:
        """The place that a message starts with, if any, and the rest of it."""
        if found := _FILE_AND_LINE.match(message):
            return self.place(found[1], int(found[2])), message[found.end() :]
        return None, message

    def crash_site(self, binary: Path, message: str) -> Place | None:
        """The innermost line of the game among the addresses in a crash's message."""
        addresses = tuple(dict.fromkeys(_ADDRESS.findall(message)))
        places = (self._compiled(file, line) for file, line in _symbolise(binary, addresses))
        return next((place for place in places if place.code), None)

    def _compiled(self, file: str, line: int) -> Place:
        # The line tables put the build's folder before each of the user's files.
        path = posixpath.normpath(file)
        own = [name for name in self._paths if f"/{path}".endswith(f"/{name}")]
        return self.place(max(own, key=len, default=path), line)


def shown_path(path: Path) -> str:
    """Relative to the working folder, if it is inside it."""
    here = Path.cwd()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


def _files(source: Source) -> Mapping[str, Path]:
    if isinstance(source, RuleBookSource):
        return locate(source)
    return read_own_game(source.path).origins if source.path else {}


def _lines(path: Path) -> list[str]:
    return read_source(path).decode(errors="replace").split("\n")


def _nth(lines: list[str], number: int) -> str:
    return lines[number - 1].strip() if 0 < number <= len(lines) else ""


@lru_cache(maxsize=256)
def _symbolise(binary: Path, addresses: tuple[str, ...]) -> tuple[tuple[str, int], ...]:
    """Innermost first, inlined calls included. Nothing on a machine with no such tool."""
    tool = next(filter(None, map(shutil.which, _SYMBOLISERS)), None)
    return tuple(_ask(tool, binary, addresses)) if tool and addresses else ()


def _ask(tool: str, binary: Path, addresses: tuple[str, ...]) -> Iterator[tuple[str, int]]:
    answer = subprocess.run(
        [tool, "--inlines", "-e", binary, *addresses],
        env={},  # Or it may look for debug information on the network.
        capture_output=True,
        check=False,
        start_new_session=True,
    )
    for file, line in re.findall(r"(?m)^(.+?):(\d+)", answer.stdout.decode(errors="replace")):
        yield file, int(line)

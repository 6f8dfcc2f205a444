"""Turns the file names and line numbers that a build knows into places in the user's own files."""

import posixpath
import re
from dataclasses import dataclass
from pathlib import Path

from gamefuzz.model.games import Source
from gamefuzz.targets.linking import KINDS
from gamefuzz.targets.openspiel import stock
from gamefuzz.targets.rulebook.sources import read_source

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


class SourceMap:
    """The files of one game, as they were when it was built."""

    def __init__(self, source: Source) -> None:
        self._paths = KINDS[source.framework].origins(source)
        self._lines = {name: _lines(path) for name, path in self._paths.items()}

    @property
    def files(self) -> list[str]:
        """The user's own files, as a message shows them."""
        return list(dict.fromkeys(map(shown_path, self._paths.values())))

    def is_own(self, file: str) -> bool:
        """Whether the file that the build knew by this name is one of the user's."""
        return posixpath.normpath(file) in self._paths

    def place(self, file: str, line: int) -> Place:
        """The place of a line in the file that the build knew by this name."""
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


def shown_path(path: Path) -> str:
    """The path relative to the working folder, if it is inside it."""
    here = Path.cwd()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


def _lines(path: Path) -> list[str]:
    return read_source(path).decode(errors="replace").split("\n")


def _nth(lines: list[str], number: int) -> str:
    return lines[number - 1].strip() if 0 < number <= len(lines) else ""

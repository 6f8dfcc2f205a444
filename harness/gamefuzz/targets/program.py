"""What a framework hands over to be linked: a game with its driver."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

from gamefuzz.build.recipe import Command, Recipe


class Notation(Protocol):
    """Translates between a move as people read it and as a target writes or reads it."""

    def to_text(self, line: str) -> str: ...

    def to_line(self, text: str) -> str:
        """Raises InputError if the text names no move of this game."""


@dataclass(frozen=True)
class PlainNotation:
    """For a target that writes and reads readable moves by itself."""

    def to_text(self, line: str) -> str:
        return line

    def to_line(self, text: str) -> str:
        return text


@dataclass(frozen=True)
class Program:
    objects: tuple[Recipe, ...]
    """Every output of these is linked."""
    link_flags: Command = ()
    driver: Mapping[str, bytes] = field(default_factory=dict)
    """The driver's source, by file name."""
    notation: Notation = field(default_factory=PlainNotation)


def c_string(text: str) -> str:
    """The text as a C string literal. Bytes of a file name that are not UTF-8 are kept."""
    return '"' + "".join(f"\\{byte:03o}" for byte in text.encode(errors="surrogateescape")) + '"'

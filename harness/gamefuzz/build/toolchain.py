"""The interface of a toolchain, which runs a recipe's commands in a folder."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from gamefuzz.build.recipe import Command


@dataclass(frozen=True)
class Completed:
    status: int
    output: str
    """Standard output and standard error together."""


class Toolchain(Protocol):
    @property
    def identity(self) -> Mapping[str, str]:
        """`builder`, the versions of `clang`, `rlc` and `open_spiel`, and a container's `image`.

        Equal identities build equal binaries, so this is part of every cache key.
        """

    def run(self, commands: Sequence[Command], folder: Path) -> Completed:
        """Runs the commands in `folder`, up to the first that fails. Safe across threads."""

    def close(self) -> None:
        """Stops whatever is still running."""


def fill(command: Command, places: Mapping[str, str]) -> list[str]:
    """The command with each placeholder replaced by its place in a toolchain."""
    words = list(command)
    for placeholder, place in places.items():
        words = [word.replace(placeholder, place) for word in words]
    return words

"""A game and its implementations, and the games that ship with gamefuzz."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import ClassVar

from gamefuzz.paths import shipped


class Framework(StrEnum):
    """What a game is written in. The value is its config key and its folder under games/."""

    RULEBOOK = "rl"
    OPENSPIEL = "openspiel"


@dataclass(frozen=True)
class RuleBookSource:
    """A `.rl` file, and how to start the game in it."""

    framework: ClassVar = Framework.RULEBOOK
    path: Path
    include: tuple[Path, ...] = ()
    """Folders searched for imports, before the main file's own."""
    entry: str | None = None
    """The entry action as a name or a call, such as `nim(12)`. None finds it."""


@dataclass(frozen=True)
class OpenSpielSource:
    """A `.cc` file that registers a game, or one of OpenSpiel's own games."""

    framework: ClassVar = Framework.OPENSPIEL
    path: Path | None = None
    spec: str | None = None
    """What `LoadGame` is given, such as `go(board_size=5)`. None loads the game in `path`."""


Source = RuleBookSource | OpenSpielSource


@dataclass(frozen=True)
class Game:
    """One set of rules, with an implementation in at least one framework."""

    name: str
    rl: RuleBookSource | None = None
    openspiel: OpenSpielSource | None = None

    def source(self, framework: Framework) -> Source | None:
        return self.rl if framework is Framework.RULEBOOK else self.openspiel


def shipped_games() -> dict[str, Game]:
    """Every game under games/, by name. Files with the same stem are twins."""
    return _games_in(shipped("games"))


def published_games() -> dict[str, Game]:
    """The versions that take their namesakes' place under the `published_games` difference."""
    return _games_in(shipped("games/as-published"))


def _games_in(folder: Path) -> dict[str, Game]:
    rl = {path.stem: RuleBookSource(path) for path in folder.glob("rl/*.rl")}
    cc = {path.stem: OpenSpielSource(path) for path in folder.glob("openspiel/*.cc")}
    return {name: Game(name, rl.get(name), cc.get(name)) for name in sorted(rl | cc)}

"""A game and its implementations, and the games that ship with gamefuzz."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from enum import StrEnum
from pathlib import Path
from typing import Any, ClassVar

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
    bug: Path | None = None
    """The file of a real bug, whose edits are applied to one of OpenSpiel's own games."""


Source = RuleBookSource | OpenSpielSource
SOURCE_TYPES: dict[Framework, type[Source]] = {
    kind.framework: kind for kind in (RuleBookSource, OpenSpielSource)
}


def source_keys(framework: Framework) -> list[str]:
    """The settings that a source has besides files. Configs and stored files use these names."""
    names = (field.name for field in fields(SOURCE_TYPES[framework]))
    return [name for name in names if name not in ("path", "bug")]


def source_settings(source: Source) -> dict[str, Any]:
    return {key: getattr(source, key) for key in source_keys(source.framework)}


def make_source(framework: Framework, path: Path | None, **settings: Any) -> Source:
    """A source with those of the settings that its framework has."""
    names = (field.name for field in fields(SOURCE_TYPES[framework]))
    known = {name: settings[name] for name in names if name in settings}
    return SOURCE_TYPES[framework](**{"path": path, **known})


@dataclass(frozen=True)
class Game:
    """One set of rules, with an implementation in at least one framework."""

    name: str
    rl: RuleBookSource | None = None
    openspiel: OpenSpielSource | None = None

    @classmethod
    def of(cls, name: str, sources: Iterable[Source]) -> "Game":
        by_key: dict[str, Any] = {source.framework.value: source for source in sources}
        return cls(name, **by_key)

    def source(self, framework: Framework) -> Source | None:
        source: Source | None = getattr(self, framework)
        return source


def shipped_games() -> dict[str, Game]:
    """Every game that a config or a command may name. Files with the same stem are twins."""
    return scalable_games() | hard_games()


def scalable_games() -> dict[str, Game]:
    """The shipped games whose bug moves away with the depth. Each has a strategy template."""
    return _games_in(shipped("games/rl"), shipped("games/openspiel"))


def hard_games() -> dict[str, Game]:
    """The shipped games that have one rare bug and no depth."""
    return _games_in(shipped("games/hard"), shipped("games/hard"))


def shipped_bugs() -> dict[str, Path]:
    """The file of every real bug under games/bugs/, by name."""
    return {path.stem: path for path in sorted(shipped("games/bugs").glob("*.yaml"))}


def bug_file(source: Source) -> Path | None:
    """The file of the real bug that is put back into this source, if any."""
    return source.bug if isinstance(source, OpenSpielSource) else None


def published_games() -> dict[str, Game]:
    """The versions that take their namesakes' place under the `published_games` difference."""
    return _games_in(shipped("games/as-published/rl"), shipped("games/as-published/openspiel"))


def _games_in(rl_folder: Path, cc_folder: Path) -> dict[str, Game]:
    rl = {path.stem: RuleBookSource(path) for path in rl_folder.glob("*.rl")}
    cc = {path.stem: OpenSpielSource(path) for path in cc_folder.glob("*.cc")}
    return {name: Game(name, rl.get(name), cc.get(name)) for name in sorted(rl | cc)}

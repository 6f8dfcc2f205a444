"""The interface between gamefuzz and a framework that games are written in."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Generic, TypeVar

from gamefuzz.build.cache import BuildCache
from gamefuzz.errors import InputError
from gamefuzz.model.checks import Check
from gamefuzz.model.findings import FindingKind
from gamefuzz.model.games import Source
from gamefuzz.model.sanitizers import Sanitizer
from gamefuzz.model.variants import Variant
from gamefuzz.targets.program import Program

_Source = TypeVar("_Source", bound=Source)


@dataclass(frozen=True)
class Action:
    """A statement in a game's source that a move plays."""

    name: str
    file: str
    line: int


class TargetKind(ABC, Generic[_Source]):
    """All that the rest of gamefuzz knows about one framework."""

    language: ClassVar[str]
    """What a message calls the language of its files."""
    suffixes: ClassVar[tuple[str, ...]]
    """The endings of a game's main file, with the usual one first."""
    checks: ClassVar[tuple[Check, ...]] = ()
    """A check's number, by which a target knows it, is its position here."""
    moves_have_arguments: ClassVar[bool] = False
    """Whether the integers in a move's text are arguments, which shrinking may change."""

    def stock_source(self, text: str) -> _Source | None:
        """One of the framework's own games, if the text has the form that names one."""
        return None

    @abstractmethod
    def source_files(self, source: _Source) -> dict[str, bytes]:
        """The game's own files by relative path, its main file first. This needs no compiler.

        Written into an empty folder, they build the same game with no include path.
        """

    @abstractmethod
    def origins(self, source: _Source) -> Mapping[str, Path]:
        """Where each of the source files was read."""

    @abstractmethod
    def program(
        self, cache: BuildCache, source: _Source, variant: Variant, sanitizer: Sanitizer
    ) -> Program:
        """Compiles the game and the variant's driver. A fault of the game raises InputError."""

    def runtime_files(self, variant: Variant) -> Mapping[str, bytes]:
        """The C files, by name, that its drivers need in the runtime."""
        return {}

    @abstractmethod
    def player(self, finding: FindingKind) -> tuple[Variant, bool]:
        """The plainest variant that can show such a finding, and whether it must run its checks."""

    def actions(self, cache: BuildCache, source: _Source) -> tuple[Action, ...]:
        """The game's action statements, if it has such, numbered as in `Record.actions_played`."""
        return ()

    def action_number(self, line: str) -> int | None:
        """The action statement that a line of a target's transcript plays."""
        return None

    def explain(self, cache: BuildCache, source: _Source, variant: Variant, driver: bool) -> str:
        """What the variant deduces about the game, or with `driver` the generated source."""
        raise InputError(
            "explain needs a RuleBook game and an rlc- variant: any other game lists its own "
            "legal actions, so nothing is deduced or generated for it"
        )

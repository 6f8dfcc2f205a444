"""The interface between gamefuzz and a framework that games are written in."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar, Generic, TypeVar

from gamefuzz.build.cache import BuildCache
from gamefuzz.model.games import Source
from gamefuzz.model.sanitizers import Sanitizer
from gamefuzz.model.variants import Variant
from gamefuzz.targets.program import Program

_Source = TypeVar("_Source", bound=Source)


class TargetKind(ABC, Generic[_Source]):
    """All that the rest of gamefuzz knows about one framework."""

    language: ClassVar[str]
    """What a message calls the language of its files."""
    suffixes: ClassVar[tuple[str, ...]]
    """The endings of a game's main file, with the usual one first."""

    def stock_source(self, text: str) -> _Source | None:
        """One of the framework's own games, if the text has the form that names one."""
        return None

    @abstractmethod
    def source_files(self, source: _Source) -> dict[str, bytes]:
        """The game's own files by relative path, its main file first. This needs no compiler.

        Written into an empty folder, they build the same game with no include path.
        """

    @abstractmethod
    def program(
        self, cache: BuildCache, source: _Source, variant: Variant, sanitizer: Sanitizer
    ) -> Program:
        """Compiles the game and the variant's driver. A fault of the game raises InputError."""

    def runtime_files(self, variant: Variant) -> Mapping[str, bytes]:
        """The C files, by name, that its drivers need in the runtime."""
        return {}

"""The interface between gamefuzz and a framework that games are written in."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Generic, TypeVar

from gamefuzz.build.cache import BuildCache
from gamefuzz.errors import InputError
from gamefuzz.model.bugs import RealBug
from gamefuzz.model.checks import Check
from gamefuzz.model.findings import FindingKind
from gamefuzz.model.games import Source
from gamefuzz.model.sanitizers import Sanitizer
from gamefuzz.model.variants import Variant
from gamefuzz.targets.lines import CountingProgram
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
    released_checks: ClassVar[frozenset[str]] = frozenset()
    """Those that a finding was found with if it names none."""
    proofs: ClassVar[frozenset[str]] = frozenset()
    """Those that need more than the plain player knows."""
    moves_have_arguments: ClassVar[bool] = False
    """Whether the integers in a move's text are arguments, which shrinking may change."""

    def stock_source(self, text: str) -> _Source | None:
        """One of the framework's own games, if the text has the form that names one."""
        return None

    def file_source(self, text: str) -> _Source | None:
        """A file of the user's with parameters, if the text has the form `FILE(key=value)`."""
        return None

    def real_bug(self, source: _Source) -> RealBug | None:
        """The real bug that is put back into the source, if any."""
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

    @abstractmethod
    def counting_program(
        self, cache: BuildCache, source: _Source, variant: Variant
    ) -> CountingProgram:
        """The same as `program`, with a counter on each line of the game's own rules."""

    @abstractmethod
    def edge_program(self, cache: BuildCache, source: _Source) -> Program:
        """The game with its plain player, built to note the edges of its own functions."""

    def runtime_files(self, variant: Variant) -> Mapping[str, bytes]:
        """The C files, by name, that its drivers need in the runtime."""
        return {}

    @abstractmethod
    def player(self, finding: FindingKind) -> tuple[Variant, bool]:
        """The plainest variant that can show such a finding, and whether it needs any check."""

    def check_numbers(self, names: Collection[str]) -> tuple[int, ...]:
        return tuple(number for number, check in enumerate(self.checks) if check.name in names)

    def offered_checks(self, cache: BuildCache, source: _Source) -> frozenset[str]:
        """The checks that apply to the game, as far as is known before it runs."""
        return frozenset(check.name for check in self.checks)

    def check_warnings(self, cache: BuildCache, source: _Source) -> tuple[str, ...]:
        """What its author should know about checks that the game seems to want and cannot get."""
        return ()

    def variations(self, binary: Path, source: _Source) -> list[_Source]:
        """The game with other parameters, mildest first. `binary` is a target for the source."""
        return []

    def environment(self, source: _Source) -> dict[str, str]:
        """The variables that make a target play this variation of the game it was built for."""
        return {}

    def simpler(self, varied: _Source, base: _Source) -> list[_Source]:
        """The sources that differ from the base in less than the variation does."""
        return [base]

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

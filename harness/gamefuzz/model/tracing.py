"""The interfaces through which the taint-guided strategies see a target, be it a game or a program.

A `Grammar` edits messages, and a `Tracer` sends one and says where its data went. What a message
is, and how a place in it is named, is each target's own affair.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from pathlib import Path
from random import Random
from typing import Any, NamedTuple, Protocol, Self, TypeVar

from gamefuzz.model.findings import Finding, FindingKind
from gamefuzz.model.limits import Limits
from gamefuzz.model.programs import ProgramFinding

ROOT = ""
"""The path of a whole message."""

_Message = TypeVar("_Message")
_Place = TypeVar("_Place")
_Value = TypeVar("_Value")
_Rule = TypeVar("_Rule")


class Use(IntEnum):
    """Says what a target does with tainted data.

    The first four are a game's operations, numbered as in its `enum Use`. A program's library calls
    compare, copy, search or convert.
    """

    COMPARED = 0
    INDEXED = 1
    READ = 2
    WRITTEN = 3
    COPIED = 4
    SEARCHED = 5
    CONVERTED = 6


class Mutation(StrEnum):
    BOUNDARY = "boundary"
    REPEAT = "repeat"
    OWN_RULE = "own_rule"
    OTHER_RULE = "other_rule"


class Bug(NamedTuple):
    kind: FindingKind
    message: str


class Cancelled(Exception):
    """The caller no longer wants the answer."""


class Grammar(Protocol[_Message, _Place, _Value, _Rule]):
    """The edits from which the four mutations are made. Each returns a new message."""

    def first_messages(self, random: Random) -> Sequence[_Message]:
        """Returns the messages with which a campaign starts."""

    def leaves(self, message: _Message, place: _Place) -> Sequence[_Place]:
        """Returns the parts of a node that take one value each.

        They come in an order in which an edit of one moves none of the later ones.
        """

    def boundaries(
        self, message: _Message, leaf: _Place, operands: Sequence[Any]
    ) -> Sequence[_Value]:
        """Returns extreme or invalid values, or those at what the leaf was compared with."""

    def with_value(self, message: _Message, leaf: _Place, value: _Value) -> _Message: ...

    def repeated(self, message: _Message, place: _Place, times: int, random: Random) -> _Message:
        """Makes the node so many times as long, or as long as a message has room for."""

    def regenerated(self, message: _Message, place: _Place, random: Random) -> _Message:
        """Derives the node again from its own rule."""

    def other_rules(
        self, message: _Message, place: _Place
    ) -> Sequence[tuple[_Place, Sequence[_Rule]]]:
        """Returns the node, or else its leaves, each with the rules that could stand in for it."""

    def derived(self, message: _Message, place: _Place, rule: _Rule, random: Random) -> _Message:
        """Replaces the node with a derivation of that rule."""


Group = tuple[int, str, bool]
"""All that a strategy knows of a node before it draws one: its rank, its path, and whether it is a
leaf. The rank is the number of functions that the node's data reached."""


class Reach(NamedTuple):
    """Says how far a message got into a program, whose tracer sees only library calls."""

    followed: float
    """The share of the message that taint could follow."""
    is_answered: bool
    is_whole: bool
    """False if the message caused more calls than the tracer could record."""


class Traced(Protocol):
    """A message, with what became of its data."""

    @property
    def message(self) -> Any: ...

    @property
    def counts(self) -> Sequence[int]:
        """The number of distinct values at each backtrace that tainted data reached."""

    @property
    def bug(self) -> Bug | None: ...

    @property
    def reach(self) -> Reach | None:
        """None where every flow of data is seen."""

    def nodes(self) -> Iterable[tuple[Group, Any]]:
        """Yields each node of the parse tree with its place, parents first."""

    def uses(self, leaf: Any) -> Sequence[Use]: ...

    def operands(self, leaf: Any) -> tuple[Any, ...]:
        """Returns what the leaf was compared with."""


class Tracer(Protocol):
    """Sends messages to one target, from one thread."""

    @property
    def grammar(self) -> Grammar[Any, Any, Any, Any]: ...

    def trace(self, message: Any) -> Traced: ...


class Server(Protocol):
    """A running process that answers requests."""

    def ask(self, request: bytes, is_whole: Callable[[bytearray], bool]) -> bytearray | None:
        """Returns the reply, or None if the process died or the campaign was cancelled."""

    def end(self) -> str:
        """Ends the process, and says what it died of."""


@dataclass(frozen=True)
class Conditions:
    """What a campaign's target runs under."""

    depth: int
    limits: Limits
    max_moves: int


class TracedTarget(Protocol):
    """A game or a program that is ready to be traced. It can be pickled for another machine."""

    @property
    def digest(self) -> str:
        """Targets with equal digests start, edit and trace messages alike."""

    @property
    def paths(self) -> Collection[str]:
        """Every path that a node other than the root can have."""

    @property
    def binaries(self) -> Mapping[str, Path]:
        """The files that gamefuzz built for it, by their SHA-256."""

    def relocated(self, paths: Mapping[str, Path]) -> Self:
        """Returns the same target, with a worker's copies in place of its binaries."""

    def tracer(
        self, conditions: Conditions, serve: Callable[[Path], Server], cancelled: Callable[[], bool]
    ) -> AbstractContextManager[Tracer]:
        """Returns a tracer, which may start a binary of the target's with `serve`."""

    def finding(self, name: str, conditions: Conditions, traced: Any) -> Finding | ProgramFinding:
        """Returns what `gamefuzz replay` needs of a message that ended in a bug."""

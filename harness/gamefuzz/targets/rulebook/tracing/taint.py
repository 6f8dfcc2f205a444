"""Describes the result of tracing a message: where its values flowed, and any bug it met."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import reduce
from operator import or_
from typing import NamedTuple

from gamefuzz.model.tracing import ROOT, Bug, Group, Use
from gamefuzz.targets.rulebook.tracing.syntax import Leaf, Message, ParsedMove, Place, Subtree


class MoveStatus(IntEnum):
    """Says what became of a move. The numbers are those of `enum MoveStatus` in tracer.h."""

    UNAVAILABLE = 0
    ILLEGAL = 1
    PLAYED = 2
    BEING_CHECKED = 3


class Leaves(NamedTuple):
    """Holds what each leaf's data reached, in columns, since most leaves are only ever ranked."""

    functions: Sequence[int]
    """A bit for each function."""
    uses: Sequence[int]
    """A bit for each `Use`."""
    operands: Sequence[Sequence[int]]
    """A column for each of the first few values that it was compared with."""
    operand_counts: Sequence[int]


@dataclass(frozen=True)
class TracedMessage:
    message: Message
    """The message, without the moves that follow the end of the game."""
    parsed: Sequence[ParsedMove]
    statuses: tuple[int, ...]
    starts: Sequence[int | None]
    """The number of each move's first leaf. An unavailable move never reaches the game."""
    leaves: Leaves
    counts: tuple[int, ...]
    """The number of distinct values at each backtrace that tainted data reached."""
    bug: Bug | None
    details: Sequence[Sequence[int]]
    """If asked for, each backtrace as (parent, site), and each flow as (leaf, backtrace, value)."""

    def ranks(self, move: int, subtrees: Sequence[Subtree]) -> list[int]:
        """Counts, for each of a move's nodes, the functions that its leaves' data reached."""
        start, functions = self.starts[move], self.leaves.functions
        if start is None:
            return [0] * len(subtrees)
        return [
            reduce(or_, functions[start + each.first_leaf : start + each.end_leaf], 0).bit_count()
            for each in subtrees
        ]

    @property
    def root_rank(self) -> int:
        return reduce(or_, self.leaves.functions, 0).bit_count()

    @property
    def reach(self) -> None:
        return None

    def nodes(self) -> Iterator[tuple[Group, Place]]:
        yield (self.root_rank, ROOT, False), None
        for move, parsed in enumerate(self.parsed):
            for rank, each in zip(self.ranks(move, parsed.subtrees), parsed.subtrees, strict=True):
                yield (rank, each.path, isinstance(each.shape, Leaf)), (move, each)

    def uses(self, leaf: tuple[int, Subtree]) -> list[Use]:
        number = self._number(*leaf)
        return [] if number is None else [u for u in Use if self.leaves.uses[number] >> u & 1]

    def operands(self, leaf: tuple[int, Subtree]) -> tuple[int, ...]:
        if (number := self._number(*leaf)) is None:
            return ()
        columns = self.leaves.operands[: self.leaves.operand_counts[number]]
        return tuple(column[number] for column in columns)

    def _number(self, move: int, leaf: Subtree) -> int | None:
        start = self.starts[move]
        return None if start is None else start + leaf.first_leaf

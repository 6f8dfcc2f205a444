"""Describes the result of tracing a message: where its values flowed, and any bug it met."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import reduce
from operator import or_
from typing import NamedTuple

from gamefuzz.model.findings import FindingKind
from gamefuzz.targets.rulebook.tracing.grammar import Message, Subtree
from gamefuzz.targets.rulebook.tracing.probes import Use


class MoveStatus(IntEnum):
    """Says what became of a move. The numbers are those of `enum MoveStatus` in tracer.h."""

    UNAVAILABLE = 0
    ILLEGAL = 1
    PLAYED = 2
    BEING_CHECKED = 3


class Bug(NamedTuple):
    kind: FindingKind
    message: str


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

    def uses(self, move: int, leaf: int) -> list[Use]:
        start = self.starts[move]
        return [] if start is None else [u for u in Use if self.leaves.uses[start + leaf] >> u & 1]

    def operands(self, move: int, leaf: int) -> tuple[int, ...]:
        start = self.starts[move]
        if start is None:
            return ()
        columns = self.leaves.operands[: self.leaves.operand_counts[start + leaf]]
        return tuple(column[start + leaf] for column in columns)

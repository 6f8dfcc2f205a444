"""Parses a message, which is a list of moves, into a tree of moves, arguments and fields."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from gamefuzz.targets.rulebook import shapes
from gamefuzz.targets.rulebook.expressions import TRUE
from gamefuzz.targets.rulebook.model import Statement
from gamefuzz.targets.rulebook.notation import RuleBookNotation
from gamefuzz.targets.rulebook.shapes import Shape

ELEMENT = "*"
_CACHED_MOVES = 4096

Leaf = shapes.Integer | shapes.Real | shapes.Text


class Move(NamedTuple):
    action: int
    """The number of the first statement with its name."""
    values: tuple[int, ...]
    """As a driver picks them: a length or an option's index comes before what it announces."""


Message = tuple[Move, ...]


class Subtree(NamedTuple):
    """A node within a move, or the move itself."""

    path: str
    """Such as `mark`, `mark.x` or `place.cells.*.row`."""
    shape: Shape | None
    """None for the move."""
    start: int
    end: int
    """Its values within the move's."""
    first_leaf: int
    end_leaf: int


Place = tuple[int, Subtree] | None
"""A node of a message, as the number of its move and its subtree there. None is the root."""


@dataclass(frozen=True)
class ParsedMove:
    subtrees: tuple[Subtree, ...]
    """Parents before their children, so the move's own is first."""
    leaves: tuple[Subtree, ...]
    """Each gets a label. A string is one leaf."""
    encoded: bytes
    """The move in the form that the traced target reads."""


class Syntax:
    """Describes the moves that a game takes, as a protocol's grammar describes its messages."""

    def __init__(self, statements: tuple[Statement, ...]) -> None:
        self._statements = statements
        self._notation = RuleBookNotation(statements)
        first = {each.name: each.number for each in reversed(statements)}
        self.action_of = tuple(first[each.name] for each in statements)
        """The action of each statement."""
        self.actions = tuple(sorted(first.values()))
        self.parse = lru_cache(_CACHED_MOVES)(self._parse)
        self.rules: dict[str, Shape | None] = {}
        """Every path that a node other than the root can have."""
        for action in self.actions:
            self.rules[self.name(action)] = None
            for path, shape in self._arguments(action):
                self.rules |= _rules(path, shape)

    def __reduce__(self) -> tuple[object, ...]:
        """Leaves out the cache, which cannot be pickled, and preconditions, which may be deep."""
        return Syntax, (tuple(replace(each, precondition=TRUE) for each in self._statements),)

    def name(self, action: int) -> str:
        return self._statements[action].name

    def text(self, move: Move) -> str:
        return self._notation.to_text(" ".join(map(str, (move.action, *move.values))))

    def read(self, text: str) -> Move:
        statements, *values = self._notation.to_line(text).split()
        return Move(int(statements.partition(",")[0]), tuple(map(int, values)))

    def blank(self, action: int) -> Move:
        """Returns the move with every value as near to zero as its type allows."""
        values = (value for _, shape in self._arguments(action) for value in blank_values(shape))
        return Move(action, tuple(values))

    def _arguments(self, action: int) -> list[tuple[str, Shape]]:
        statement = self._statements[action]
        return [(f"{statement.name}.{each.name}", shape) for each, shape in statement.arguments]

    def _parse(self, move: Move) -> ParsedMove:
        parser = _Parser(move.values)
        subtrees = [each for pair in self._arguments(move.action) for each in parser.read(*pair)]
        leaves = tuple(subtree for subtree in subtrees if isinstance(subtree.shape, Leaf))
        whole = Subtree(self.name(move.action), None, 0, len(move.values), 0, len(leaves))
        words = [move.action, len(move.values), len(leaves), *move.values, *parser.leaf_of]
        return ParsedMove((whole, *subtrees), leaves, array("q", words).tobytes())


class _Parser:
    def __init__(self, values: Sequence[int]) -> None:
        self._values = values
        self._leaves = 0
        self.leaf_of: list[int] = []
        """For each value read. A length or an option's index belongs to no leaf."""

    def _announced(self) -> int:
        self.leaf_of.append(-1)
        return self._values[len(self.leaf_of) - 1]

    def read(self, path: str, shape: Shape) -> list[Subtree]:
        start, first_leaf = len(self.leaf_of), self._leaves
        children = _children(path, shape)
        if isinstance(shape, Leaf):
            count = self._announced() if isinstance(shape, shapes.Text) else 1
            self.leaf_of += [self._leaves] * count
            self._leaves += 1
        elif isinstance(shape, shapes.Array):
            children *= shape.type.length
        elif isinstance(shape, shapes.Vector):
            children *= self._announced()
        elif isinstance(shape, shapes.Alternative):
            children = [children[self._announced()]]
        below = [subtree for child in children for subtree in self.read(*child)]
        return [Subtree(path, shape, start, len(self.leaf_of), first_leaf, self._leaves), *below]


def _children(path: str, shape: Shape) -> list[tuple[str, Shape]]:
    match shape:
        case shapes.Struct():
            return [(f"{path}.{name}", member) for name, member in shape.fields]
        case shapes.Array() | shapes.Vector():
            return [(f"{path}.{ELEMENT}", shape.element)]
        case shapes.Alternative():
            return [(f"{path}.{index}", option) for index, option in enumerate(shape.options)]
    return []


def _rules(path: str, shape: Shape) -> Iterator[tuple[str, Shape]]:
    yield path, shape
    for child in _children(path, shape):
        yield from _rules(*child)


def blank_values(shape: Shape) -> list[int]:
    match shape:
        case shapes.Integer():
            return [min(max(0, shape.low), shape.high)]
        case shapes.Struct():
            return [value for _, member in shape.fields for value in blank_values(member)]
        case shapes.Array():
            return blank_values(shape.element) * shape.type.length
        case shapes.Alternative():
            return [0, *blank_values(shape.options[0])]
    return [0]

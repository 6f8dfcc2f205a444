"""Implements the four mutations of Becker et al. Each applies to any node of a message."""

import struct
import sys
from collections.abc import Callable, Sequence
from enum import StrEnum
from random import Random

from gamefuzz.targets.rulebook import shapes
from gamefuzz.targets.rulebook.tracing.grammar import Leaf, Message, Move, Subtree, blank_values
from gamefuzz.workflows.strategies.nodes import Node
from gamefuzz.workflows.strategies.tracer import Tracer

_EDGES = (-1, 0, 1, 0x07, 0x1F, 0xFF, 2**31 - 1, -(2**31))
_REAL_EDGES = (0.0, -0.0, 1.0, -1.0, sys.float_info.max, -sys.float_info.max, 5e-324)
_TEXT_EDGES = (b"", b"\x07", b"\x1f", b"\x7f", b" ", b"%s", "\xff".encode())
"""A zero byte would end an RL string, and a lone 0xFF could not be written in a finding."""
_TERMINALS = ((0, 1), (-128, 127), (ord(" "), ord("~")), (-(2**63), 2**63 - 1))
"""The values of a Bool, a Byte, a character and an Int: rules that every grammar has."""
_REPEATS = (16, 256)


class Mutation(StrEnum):
    BOUNDARY = "boundary"
    REPEAT = "repeat"
    OWN_RULE = "own_rule"
    OTHER_RULE = "other_rule"


def _bits(real: float) -> int:
    return int(struct.unpack("<q", struct.pack("<d", real))[0])


def _spliced(move: Move, subtree: Subtree, values: Sequence[int]) -> Move:
    return Move(move.action, (*move.values[: subtree.start], *values, *move.values[subtree.end :]))


class Mutator:
    """Makes and mutates messages. No value leaves its type, since no game could be given it."""

    def __init__(self, tracer: Tracer, random: Random, max_moves: int) -> None:
        self._tracer, self._grammar = tracer, tracer.grammar
        self._random, self._max_moves = random, max_moves
        integers = (
            rule for rule in self._grammar.rules.values() if isinstance(rule, shapes.Integer)
        )
        self._ranges = sorted({*_TERMINALS, *((rule.low, rule.high) for rule in integers)})

    def generated(self) -> Message:
        """Returns a game of random legal moves."""
        return self._tracer.extension((), self._max_moves, self._random.getrandbits(63))

    def mutated(self, node: Node, mutation: Mutation, near: Sequence[int] = ()) -> Message:
        """With `near`, the boundary values of an integer are these and their neighbours."""
        message, index, subtree = node.traced.message, node.move, node.subtree
        if subtree is None:
            return self._whole_message(message, mutation)
        move = message[index]
        match mutation:
            case Mutation.BOUNDARY:
                moves = [self._leaves(move, subtree, lambda leaf: self._boundary(leaf, near))]
            case Mutation.REPEAT:
                moves = self._repeated(move, subtree, self._max_moves - len(message))
            case Mutation.OWN_RULE:
                moves = [self._by_own_rule(message[:index], move, subtree)]
            case Mutation.OTHER_RULE:
                moves = [self._by_other_rule(message[:index], move, subtree)]
        return (*message[:index], *moves, *message[index + 1 :])[: self._max_moves]

    def _whole_message(self, message: Message, mutation: Mutation) -> Message:
        match mutation:
            case Mutation.BOUNDARY:
                return tuple(
                    self._leaves(move, self._grammar.parse(move).subtrees[0], self._boundary)
                    for move in message
                )
            case Mutation.REPEAT:
                times = min(self._random.randint(*_REPEATS), self._max_moves)
                return (message * times)[: self._max_moves]
            case Mutation.OWN_RULE:
                return self.generated()
        return (self._fresh_move((), self._random.choice(self._grammar.actions)),)

    def _leaves(self, move: Move, subtree: Subtree, values: Callable[[Leaf], list[int]]) -> Move:
        # From the right, so that a string's new length moves no leaf that is still to come.
        for leaf in self._grammar.parse(move).leaves[subtree.first_leaf : subtree.end_leaf][::-1]:
            assert isinstance(leaf.shape, Leaf)
            move = _spliced(move, leaf, values(leaf.shape))
        return move

    def _boundary(self, leaf: Leaf, near: Sequence[int] = ()) -> list[int]:
        if isinstance(leaf, shapes.Real):
            return [_bits(self._random.choice(_REAL_EDGES))]
        if isinstance(leaf, shapes.Text):
            text = self._random.choice(_TEXT_EDGES)
            return [len(text), *text]
        edges = [value + step for value in near for step in (-1, 0, 1)]
        allowed = [value for value in edges or _EDGES if leaf.low <= value <= leaf.high]
        return [
            self._random.choice(allowed if near and allowed else [*allowed, leaf.low, leaf.high])
        ]

    def _repeated(self, move: Move, subtree: Subtree, room: int) -> list[Move]:
        """A string or a vector grows. Any other value can recur only with its move."""
        times, shape = self._random.randint(*_REPEATS), subtree.shape
        values = move.values[subtree.start + 1 : subtree.end]
        if isinstance(shape, shapes.Text):
            piece = bytes(values).decode()[:2].encode() or b"%s"
            return [_spliced(move, subtree, [times * len(piece), *piece * times])]
        if isinstance(shape, shapes.Vector):
            subtrees = self._grammar.parse(move).subtrees
            first = subtrees[subtrees.index(subtree) + 1] if move.values[subtree.start] else None
            element = move.values[first.start : first.end] if first else blank_values(shape.element)
            # Nested repetitions would otherwise multiply without end.
            count = min(times, shape.longest, max(1, 4 * _REPEATS[1] // max(1, len(element))))
            return [_spliced(move, subtree, [count, *list(element) * count])]
        return [move] * max(2, min(times, room + 1))

    def _fresh_move(self, before: Message, action: int) -> Move:
        drawn = self._tracer.completion(before, Move(action, ()), self._random.getrandbits(63))
        return drawn or self._grammar.blank(action)

    def _by_own_rule(self, before: Message, move: Move, subtree: Subtree) -> Move:
        start = Move(move.action, move.values[: subtree.start])
        drawn = self._tracer.completion(before, start, self._random.getrandbits(63))
        if drawn is None:  # The action is unavailable, so the game has no bounds to offer.
            return move
        # The two moves agree up to the node, so it has the same place in both trees.
        place = self._grammar.parse(move).subtrees.index(subtree)
        fresh = self._grammar.parse(drawn).subtrees[place]
        return _spliced(move, subtree, drawn.values[fresh.start : fresh.end])

    def _by_other_rule(self, before: Message, move: Move, subtree: Subtree) -> Move:
        others = [action for action in self._grammar.actions if action != move.action]
        if subtree.shape is None and others:
            return self._fresh_move(before, self._random.choice(others))
        return self._leaves(move, subtree, self._of_other_type)

    def _of_other_type(self, leaf: Leaf) -> list[int]:
        own = (leaf.low, leaf.high) if isinstance(leaf, shapes.Integer) else None
        value = self._random.randint(*self._random.choice([r for r in self._ranges if r != own]))
        if isinstance(leaf, shapes.Real):
            return [_bits(float(value))]
        if isinstance(leaf, shapes.Text):
            return [len(str(value)), *str(value).encode()]
        return [leaf.low + (value - leaf.low) % (leaf.high - leaf.low + 1)]

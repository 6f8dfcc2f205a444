"""Edits a message of moves. No value leaves its type, since no game could be given it."""

import struct
import sys
from collections.abc import Sequence
from random import Random
from typing import Protocol

from gamefuzz.targets.rulebook import shapes
from gamefuzz.targets.rulebook.tracing.syntax import Message, Move, Place, Syntax, blank_values

_EDGES = (-1, 0, 1, 0x07, 0x1F, 0xFF, 2**31 - 1, -(2**31))
_REAL_EDGES = (0.0, -0.0, 1.0, -1.0, sys.float_info.max, -sys.float_info.max, 5e-324)
_TEXT_EDGES = (b"", b"\x07", b"\x1f", b"\x7f", b" ", b"%s", "\xff".encode())
"""A zero byte would end an RL string, and a lone 0xFF could not be written in a finding."""
_TERMINALS = ((0, 1), (-128, 127), (ord(" "), ord("~")), (-(2**63), 2**63 - 1))
"""The values of a Bool, a Byte, a character and an Int: rules that every grammar has."""
_MOST_VECTOR_VALUES = 1024
"""Nested repetitions would otherwise multiply without end."""

Rule = int | tuple[int, int]
"""An action, or the range of an integer type."""


class Player(Protocol):
    """The running game, which alone knows the legal moves."""

    def extension(self, message: Message, moves: int, seed: int) -> Message: ...

    def completion(self, before: Message, start: Move, seed: int) -> Move | None: ...


def _bits(real: float) -> int:
    return int(struct.unpack("<q", struct.pack("<d", real))[0])


class MoveGrammar:
    """The `Grammar` of a game, whose messages have at most `max_moves` moves."""

    def __init__(self, syntax: Syntax, player: Player, max_moves: int) -> None:
        self._syntax, self._player, self._max_moves = syntax, player, max_moves
        integers = (rule for rule in syntax.rules.values() if isinstance(rule, shapes.Integer))
        self._ranges = sorted({*_TERMINALS, *((rule.low, rule.high) for rule in integers)})

    def first_messages(self, random: Random) -> list[Message]:
        """Returns one game of random legal moves."""
        return [self.regenerated((), None, random)]

    def leaves(self, message: Message, place: Place) -> list[Place]:
        parse = self._syntax.parse
        # From the right, so that a string's new length moves no leaf that is still to come.
        if place is None:
            moves = enumerate(message)
            return [(index, leaf) for index, move in moves for leaf in parse(move).leaves[::-1]]
        index, subtree = place
        leaves = parse(message[index]).leaves[subtree.first_leaf : subtree.end_leaf]
        return [(index, leaf) for leaf in leaves[::-1]]

    def boundaries(self, message: Message, leaf: Place, operands: Sequence[int]) -> list[list[int]]:
        """With operands, the boundary values of an integer are these and their neighbours."""
        assert leaf
        shape = leaf[1].shape
        if isinstance(shape, shapes.Real):
            return [[_bits(real)] for real in _REAL_EDGES]
        if not isinstance(shape, shapes.Integer):
            return [[len(text), *text] for text in _TEXT_EDGES]
        near = [value + step for value in operands for step in (-1, 0, 1)]
        allowed = [value for value in near or _EDGES if shape.low <= value <= shape.high]
        return [[it] for it in (allowed if near and allowed else [*allowed, shape.low, shape.high])]

    def with_value(self, message: Message, leaf: Place, value: Sequence[int]) -> Message:
        assert leaf
        index, subtree = leaf
        action, values = message[index]
        move = Move(action, (*values[: subtree.start], *value, *values[subtree.end :]))
        return self._with_moves(message, index, [move])

    def repeated(self, message: Message, place: Place, times: int, random: Random) -> Message:
        """A string or a vector grows. Any other value can recur only with its move."""
        if place is None:
            return (message * min(times, self._max_moves))[: self._max_moves]
        index, subtree = place
        move, shape = message[index], subtree.shape
        if isinstance(shape, shapes.Text):
            text = bytes(move.values[subtree.start + 1 : subtree.end])
            piece = text.decode()[:2].encode() or b"%s"
            return self.with_value(message, place, [times * len(piece), *piece * times])
        if isinstance(shape, shapes.Vector):
            subtrees = self._syntax.parse(move).subtrees
            first = subtrees[subtrees.index(subtree) + 1] if move.values[subtree.start] else None
            element = move.values[first.start : first.end] if first else blank_values(shape.element)
            count = min(times, shape.longest, max(1, _MOST_VECTOR_VALUES // max(1, len(element))))
            return self.with_value(message, place, [count, *list(element) * count])
        room = self._max_moves - len(message)
        return self._with_moves(message, index, [move] * max(2, min(times, room + 1)))

    def regenerated(self, message: Message, place: Place, random: Random) -> Message:
        seed = random.getrandbits(63)
        if place is None:
            return self._player.extension((), self._max_moves, seed)
        index, subtree = place
        move = message[index]
        start = Move(move.action, move.values[: subtree.start])
        drawn = self._player.completion(message[:index], start, seed)
        if drawn is None:  # The action is unavailable, so the game has no bounds to offer.
            return message
        # The two moves agree up to the node, so it has the same position in both trees.
        position = self._syntax.parse(move).subtrees.index(subtree)
        fresh = self._syntax.parse(drawn).subtrees[position]
        return self.with_value(message, place, drawn.values[fresh.start : fresh.end])

    def other_rules(self, message: Message, place: Place) -> list[tuple[Place, Sequence[Rule]]]:
        """A move can be another action. Each value of any other node can be of another type."""
        if place is None:
            return [(place, self._syntax.actions)]
        others = [action for action in self._syntax.actions if action != message[place[0]].action]
        if place[1].shape is None and others:
            return [(place, others)]
        return [(leaf, self._other_ranges(leaf)) for leaf in self.leaves(message, place)]

    def derived(self, message: Message, place: Place, rule: Rule, random: Random) -> Message:
        if isinstance(rule, int):
            before = message[: place[0]] if place else ()
            drawn = self._player.completion(before, Move(rule, ()), random.getrandbits(63))
            move = drawn or self._syntax.blank(rule)
            return self._with_moves(message, place[0], [move]) if place else (move,)
        assert place
        number, shape = random.randint(*rule), place[1].shape
        if isinstance(shape, shapes.Integer):
            value = [shape.low + (number - shape.low) % (shape.high - shape.low + 1)]
        elif isinstance(shape, shapes.Real):
            value = [_bits(float(number))]
        else:
            value = [len(str(number)), *str(number).encode()]
        return self.with_value(message, place, value)

    def _other_ranges(self, leaf: Place) -> list[Rule]:
        shape = leaf[1].shape if leaf else None
        own = (shape.low, shape.high) if isinstance(shape, shapes.Integer) else None
        return [each for each in self._ranges if each != own]

    def _with_moves(self, message: Message, index: int, moves: Sequence[Move]) -> Message:
        return (*message[:index], *moves, *message[index + 1 :])[: self._max_moves]

"""Derives messages from a grammar's rules, and edits their parse trees."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from gamefuzz.targets.programs.grammar.rules import (
    Alternation,
    Concatenation,
    Expression,
    Range,
    Repetition,
    Rules,
)
from gamefuzz.targets.programs.grammar.trees import Place, Tree, as_parts, joined, with_lengths

_INVALID = (b"", b"\x00", b"\x07", b"\x1f", b"\x7f", b"\xff", b" ", b"%s")
_NUMBERS = tuple(b"%d" % it for it in (-1, 0, 1, 2**8, 2**16, 2**31 - 1, 2**31, 2**32, 2**64))
_ONE_MORE, _ONE_MORE_LETTER = 0.5, 0.8
"""The chance that a repetition goes on, which makes about five letters a word."""
_FREE_DEPTH = 24
_FREE_STEPS = 2000
"""Past either, a derivation takes the shortest way to its end."""


class _Derivation:
    def __init__(self, rules: Rules, random: Random) -> None:
        self._rules, self._random, self._steps = rules, random, 0

    def parts(self, expression: Expression, depth: int = 0) -> Sequence[Tree | bytes]:
        rules, random = self._rules, self._random
        self._steps += 1
        is_free = depth < _FREE_DEPTH and self._steps < _FREE_STEPS
        match expression:
            case bytes():
                return [expression]
            case str():
                return as_parts(rules, expression, self.parts(rules.bodies[expression], depth + 1))
            case Range(low, high):
                return [bytes([random.randint(low, high)])]
            case Concatenation(parts):
                return [part for each in parts for part in self.parts(each, depth)]
            case Alternation(parts):
                chosen = random.choice(parts) if is_free else min(parts, key=rules.steps)
                return self.parts(chosen, depth)
            case Repetition(element, count, most):
                more = _ONE_MORE_LETTER if most != 1 and rules.is_character(element) else _ONE_MORE
                while is_free and count != most and random.random() < more:
                    count += 1
                return [part for _ in range(count) for part in self.parts(element, depth)]


@dataclass(frozen=True)
class AbnfGrammar:
    """The `Grammar` of a program, whose messages have at most `max_bytes` bytes."""

    rules: Rules
    seeds: tuple[Tree, ...]
    max_bytes: int

    def first_messages(self, random: Random) -> Sequence[Tree]:
        """Returns every seed, or without seeds one derivation of the start rule."""
        return self.seeds or [self.regenerated(Tree(self.rules.start, ()), (), random)]

    def leaves(self, message: Tree, place: Place) -> list[Place]:
        """Any node can be replaced by bytes as a whole."""
        return [place]

    def boundaries(self, message: Tree, leaf: Place, operands: Sequence[bytes]) -> list[bytes]:
        return [*(operands or _INVALID), *(_NUMBERS if message.at(leaf).text.isdigit() else ())]

    def with_value(self, message: Tree, leaf: Place, value: bytes) -> Tree:
        return self._edited(message, leaf, [value])

    def repeated(self, message: Tree, place: Place, times: int, random: Random) -> Tree:
        """Repeats the node's own bytes or, as often, `%s`."""
        piece = random.choice([message.at(place).text or b"%s", b"%s"])
        return self._edited(message, place, [piece * times])

    def regenerated(self, message: Tree, place: Place, random: Random) -> Tree:
        body = self.rules.bodies[message.at(place).rule]
        return self._edited(message, place, _Derivation(self.rules, random).parts(body))

    def other_rules(self, message: Tree, place: Place) -> list[tuple[Place, list[str]]]:
        own = message.at(place).rule
        return [(place, [rule for rule in self.rules.bodies if rule != own] or [own])]

    def derived(self, message: Tree, place: Place, rule: str, random: Random) -> Tree:
        """The result is a leaf, since its parts are not what their rules say in this place."""
        text = Tree(rule, tuple(_Derivation(self.rules, random).parts(rule))).text
        return self._edited(message, place, [text])

    def _edited(self, message: Tree, place: Place, parts: Sequence[Tree | bytes]) -> Tree:
        """Cuts new parts that do not fit. The node keeps its rule, whatever it now holds."""
        spliced = message.spliced(place, joined(parts), is_edit=True)
        edited = with_lengths(self.rules, spliced)
        text, excess = spliced.at(place).text, len(edited.text) - self.max_bytes
        return self._edited(message, place, [text[:-excess]]) if excess > 0 and text else edited

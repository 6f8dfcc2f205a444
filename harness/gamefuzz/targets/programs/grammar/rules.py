"""Holds the rules of a grammar as plain data, and works out what follows from them."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Range:
    low: int
    high: int


@dataclass(frozen=True)
class Concatenation:
    parts: "tuple[Expression, ...]"


@dataclass(frozen=True)
class Alternation:
    parts: "tuple[Expression, ...]"


@dataclass(frozen=True)
class Repetition:
    element: "Expression"
    fewest: int
    most: int | None


Expression = bytes | str | Range | Concatenation | Alternation | Repetition
"""Bytes stand for themselves, and a string is the name of a rule."""


def walk(expression: Expression) -> Iterator[Expression]:
    """Yields the expression and all within it, but not within the rules that it names."""
    yield expression
    if isinstance(expression, Repetition):
        yield from walk(expression.element)
    elif isinstance(expression, Concatenation | Alternation):
        for part in expression.parts:
            yield from walk(part)


def _steps(expression: Expression, known: Mapping[str, float]) -> float:
    match expression:
        case str():
            return 1 + known[expression]
        case Concatenation(parts):
            return sum(_steps(part, known) for part in parts)
        case Alternation(parts):
            return min(_steps(part, known) for part in parts)
        case Repetition(element, fewest):
            return fewest and fewest * _steps(element, known)
    return 1


@dataclass(frozen=True)
class Rules:
    """A start rule, and every rule that it leads to."""

    start: str
    bodies: Mapping[str, Expression]
    lengths: Mapping[str, str]
    """For a rule that gives a length in decimal, the rule whose bytes it counts."""
    core: tuple[str, ...]
    """Those that ABNF itself supplies, such as DIGIT."""

    def steps(self, expression: Expression) -> float:
        """Counts the steps of the shortest derivation. It is infinite if none ever ends."""
        return _steps(expression, self._fewest_steps)

    @cached_property
    def _fewest_steps(self) -> dict[str, float]:
        known = dict.fromkeys(self.bodies, math.inf)
        while known != (better := {name: _steps(it, known) for name, it in self.bodies.items()}):
            known = better
        return known

    def leftmost(self, expression: Expression) -> Iterator[str]:
        """Yields the rules that the expression can name before it has read a byte."""
        match expression:
            case str():
                yield expression
            case Repetition(element):
                yield from self.leftmost(element)
            case Alternation(parts) | Concatenation(parts):
                for part in parts:
                    yield from self.leftmost(part)
                    if isinstance(expression, Concatenation) and not _is_empty(part, self._empty):
                        break

    @cached_property
    def _empty(self) -> set[str]:
        known: set[str] = set()
        while known != (more := {name for name, it in self.bodies.items() if _is_empty(it, known)}):
            known = more
        return known

    def is_character(self, expression: Expression) -> bool:
        """Says whether the expression is one byte, or a choice that offers one."""
        match expression:
            case bytes():
                return len(expression) == 1
            case str():
                return self.is_character(self.bodies[expression])
            case Alternation(parts):
                return any(map(self.is_character, parts))
        return isinstance(expression, Range)

    @cached_property
    def fields(self) -> frozenset[str]:
        """The rules that make a node of a parse tree: all but those for the letters of a word."""
        inside = (each for body in self.bodies.values() for each in walk(body))
        repeated = [it.element for it in inside if isinstance(it, Repetition) and it.most != 1]
        letters: set[str] = set()
        pending = [*repeated, *self.core]
        while pending:
            if self.is_character(expression := pending.pop()) and expression not in letters:
                if isinstance(expression, str):
                    letters.add(expression)
                    pending.append(self.bodies[expression])
                elif isinstance(expression, Alternation):
                    pending += expression.parts
        return frozenset({*(self.bodies.keys() - letters), *self.lengths, *self.lengths.values()})


def _is_empty(expression: Expression, known: set[str]) -> bool:
    """Says whether the expression can match no bytes, given the rules that are known to."""
    match expression:
        case str():
            return expression in known
        case Concatenation(parts):
            return all(_is_empty(part, known) for part in parts)
        case Alternation(parts):
            return any(_is_empty(part, known) for part in parts)
        case Repetition(element, fewest):
            return fewest == 0 or _is_empty(element, known)
    return expression == b""

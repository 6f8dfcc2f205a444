"""Moves in RL's own form, such as `mark {x: 0, y: 2}`, to and from a target's lines of numbers.

rlc-stock's parser makes values that their type does not have. They are marked, so that a typing
slip is still refused: `raw(-2)` for an enum or a bounded integer, `raw(0, 200)` for a String.
"""

import json
import re
import struct
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from gamefuzz.errors import InputError, did_you_mean
from gamefuzz.targets.rulebook import shapes
from gamefuzz.targets.rulebook.expressions import INT_MAX, INT_MIN, Argument, Element, Expr, Member
from gamefuzz.targets.rulebook.model import Statement
from gamefuzz.targets.rulebook.shapes import Shape
from gamefuzz.targets.rulebook.types import ClassType

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[\w.+-]+|\S')
_Fields = tuple[tuple[str, Shape], ...]


@dataclass(frozen=True)
class RuleBookNotation:
    statements: tuple[Statement, ...]
    """By number, as in `Record.actions_played`."""

    def to_text(self, line: str) -> str:
        picked, *narrowed = line.split(";")
        number, *values = map(int, picked.split())
        statement = self.statements[number]
        writer = _Writer(values, statement, narrowed)
        return f"{statement.name} {writer.fields(_fields(statement))}"

    def to_line(self, text: str) -> str:
        reader = _Reader(text)
        name = reader.take()
        named = [statement for statement in self.statements if statement.name == name]
        if not named:
            hint = did_you_mean(name, {statement.name: 0 for statement in self.statements})
            raise InputError(f"the game has no action {name}; {hint}")
        # Statements with one name have the same types, but may name their arguments differently.
        errors = []
        for statement in named:
            try:
                values = _Reader(text).move(_fields(statement))
            except InputError as error:
                errors.append(error)
            else:
                numbers = ",".join(str(each.number) for each in named)
                return " ".join([numbers, *map(str, values)])
        raise errors[0]


def _fields(statement: Statement) -> _Fields:
    return tuple((argument.name, shape) for argument, shape in statement.arguments)


def _path(place: Expr) -> str:
    match place:
        case Member():
            return f"{_path(place.owner)}/{place.name}"
        case Element():
            return f"{_path(place.array)}/{place.index}"
    return f"/{place.name}" if isinstance(place, Argument) else ""


class _Writer:
    """Where the driver had not finished a move, fills in values that lead to the same ending."""

    def __init__(self, values: list[int], statement: Statement, narrowed: list[str]) -> None:
        self._values = iter(values)
        witnesses = {int(slot): int(value) for slot, value in map(str.split, narrowed)}
        self._witnesses: Mapping[str, int] = {
            _path(part.place): witnesses[part.slot]
            for part in statement.parts
            if part.slot in witnesses
        }

    def _next(self) -> int:
        return next(self._values, 0)

    def fields(self, fields: _Fields, path: str = "") -> str:
        written = (f"{name}: {self._write(shape, f'{path}/{name}')}" for name, shape in fields)
        return "{" + ", ".join(written) + "}"

    def _write(self, shape: Shape, path: str) -> str:
        match shape:
            case shapes.Integer():
                inner = "/value" if isinstance(shape.type, ClassType) else ""
                filler = min(max(self._witnesses.get(path + inner, 0), shape.low), shape.high)
                value = next(self._values, filler)
                if not shape.low <= value <= shape.high:
                    return f"raw({value})"
                return shape.names[value] if shape.names else str(value)
            case shapes.Real():
                return repr(struct.unpack("<d", struct.pack("<q", self._next()))[0])
            case shapes.Text():
                return _text(bytes(self._next() for _ in range(self._next())))
            case shapes.Struct():
                return self.fields(shape.fields, path)
            case shapes.Alternative():
                option = shape.options[self._next()]
                return f"{option.type} {self._write(option, '?')}"
        length = shape.type.length if isinstance(shape, shapes.Array) else self._next()
        elements = (self._write(shape.element, f"{path}/{at}") for at in range(length))
        return "[" + ", ".join(elements) + "]"


def _text(characters: bytes) -> str:
    if b"\0" not in characters:
        with suppress(UnicodeDecodeError):
            return json.dumps(characters.decode(), ensure_ascii=False)
    return f"raw({', '.join(map(str, characters))})"


class _Reader:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = _TOKEN.findall(text)[::-1]

    def _error(self, cause: str) -> InputError:
        return InputError(f"`{self._text[:200]}` is not a move of this game: {cause}")

    def take(self, expected: str | None = None) -> str:
        found = self._tokens.pop() if self._tokens else None
        if found is None or expected not in (None, found):
            raise self._error(f"expected {expected or 'more'}, found {found or 'its end'}")
        return str(found)

    def _accept(self, *tokens: str) -> bool:
        if self._tokens[: -len(tokens) - 1 : -1] != list(tokens):
            return False
        del self._tokens[-len(tokens) :]
        return True

    def move(self, fields: _Fields) -> list[int]:
        self.take()
        values = list(self._fields(fields)) if fields or self._tokens else []
        if self._tokens:
            raise self._error(f"{self._tokens[-1]} follows its end")
        return values

    def _fields(self, fields: _Fields) -> Iterator[int]:
        self.take("{")
        for name, shape in fields:
            self.take(name)
            self.take(":")
            yield from self._value(shape)
            self._accept(",")
        self.take("}")

    def _value(self, shape: Shape) -> Iterator[int]:
        match shape:
            case shapes.Struct():
                yield from self._fields(shape.fields)
            case shapes.Array() | shapes.Vector():
                yield from self._elements(shape)
            case shapes.Alternative():
                yield from self._option(shape)
            case shapes.Integer(type=ClassType()) if self._accept("raw", "("):
                yield self._number(INT_MIN, INT_MAX)
                self.take(")")
            case shapes.Text() if self._accept("raw", "("):
                characters = []
                while not self._accept(")"):
                    characters.append(self._number(0, 255))
                    self._accept(",")
                yield from (len(characters), *characters)
            case _:
                token = self.take()
                try:
                    yield from _scalar(shape, token)
                except ValueError:
                    raise self._error(f"{token} is not a value of {shape.type}") from None

    def _number(self, low: int, high: int) -> int:
        token = self.take()
        if not (re.fullmatch(r"-?[0-9]{1,19}", token) and low <= int(token) <= high):
            raise self._error(f"{token} is not a number from {low} to {high}")
        return int(token)

    def _elements(self, shape: shapes.Array | shapes.Vector) -> Iterator[int]:
        self.take("[")
        elements = []
        while not self._accept("]"):
            elements.append(list(self._value(shape.element)))
            self._accept(",")
        if isinstance(shape, shapes.Vector) and len(elements) <= shape.longest:
            yield len(elements)
        elif isinstance(shape, shapes.Vector) or len(elements) != shape.type.length:
            raise self._error(f"{shape.type} cannot hold {len(elements)} elements")
        for element in elements:
            yield from element

    def _option(self, shape: shapes.Alternative) -> Iterator[int]:
        # Longest first, so that `Int[2]` is not taken for `Int`.
        for option in sorted(shape.options, key=lambda each: -len(str(each.type))):
            if self._accept(*_TOKEN.findall(str(option.type))):
                yield shape.options.index(option)
                yield from self._value(option)
                return
        raise self._error(f"expected one of the types of {shape.type}")


def _scalar(shape: shapes.Integer | shapes.Real | shapes.Text, token: str) -> list[int]:
    if isinstance(shape, shapes.Real):
        return list(struct.unpack("<q", struct.pack("<d", float(token))))
    if isinstance(shape, shapes.Text):
        characters = str(json.loads(token)).encode()
        if token[0] != '"' or b"\0" in characters:
            raise ValueError(token)
        return [len(characters), *characters]
    value = shape.names.index(token) if shape.names else int(token)
    if not shape.low <= value <= shape.high:
        raise ValueError(token)
    return [value]

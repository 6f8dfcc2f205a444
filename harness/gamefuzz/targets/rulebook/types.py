"""RL's types, as read from the dump. `str` of a type is its spelling in RL source."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from gamefuzz.targets.rulebook.dump import DumpError

_T = TypeVar("_T")
_Speller = Callable[["Type | int"], str]


@dataclass(frozen=True)
class _Named:
    name: str

    def spelled(self, inner: _Speller) -> str:
        """Its spelling, given that of the types and numbers within it."""
        return self.name

    def __str__(self) -> str:
        return self.spelled(str)


@dataclass(frozen=True)
class Primitive(_Named):
    pass


@dataclass(frozen=True)
class Foreign(_Named):
    """A type that a driver cannot name or make: a pointer, a trait, a template parameter."""


@dataclass(frozen=True)
class ArrayType(_Named):
    element: "Type"
    length: int

    def spelled(self, inner: _Speller) -> str:
        return f"{inner(self.element)}[{self.length}]"


@dataclass(frozen=True)
class AlternativeType(_Named):
    options: tuple["Type", ...]

    def spelled(self, inner: _Speller) -> str:
        return self.name or " | ".join(map(inner, self.options))


@dataclass(frozen=True)
class ClassType(_Named):
    arguments: tuple["Type | int", ...]
    fields: tuple[tuple[str, "Type"], ...] = field(compare=False)

    def spelled(self, inner: _Speller) -> str:
        listed = ", ".join(map(inner, self.arguments))
        return f"{self.name}<{listed}>" if listed else self.name


Type = Primitive | Foreign | ArrayType | AlternativeType | ClassType

INT, BYTE, BOOL, FLOAT = map(Primitive, ("Int", "Byte", "Bool", "Float"))
UNKNOWN = Foreign("?")

_PLAIN = {"!rlc.bool": BOOL, "!rlc.float": FLOAT}
_FOREIGN = {"!rlc.owning_ptr": "OwningPtr", "!rlc.str_literal": "StringLiteral"}
_STORAGE = ("!rlc.frame", "!rlc.ctx", "!rlc.ref")
_TOKEN = re.compile(r'"[^"]*"|->|[#!]?[\w$.-]+|\S')


class TypeReader:
    """Reads types, looking through aliases and through how a value is stored."""

    def __init__(self, aliases: Mapping[str, str]) -> None:
        self._aliases = aliases
        self._known: dict[str, Type | int] = {}
        self._tokens: list[str] = []

    def read(self, text: str) -> Type:
        """The type at the start of the text."""
        return self._within(text, self._type)

    def _within(self, text: str, read: Callable[[], _T]) -> _T:
        outer, self._tokens = self._tokens, _TOKEN.findall(text)[::-1]
        try:
            return read()
        finally:
            self._tokens = outer

    def _take(self, expected: str | None = None) -> str:
        if not self._tokens or expected not in (None, self._tokens[-1]):
            raise DumpError(f"a type lacks {expected or 'its end'}")
        return self._tokens.pop()

    def _accept(self, token: str) -> bool:
        return self._tokens[-1:] == [token] and bool(self._tokens.pop())

    def _list(self, item: Callable[[], _T], closer: str) -> tuple[_T, ...]:
        items = []
        while not self._accept(closer):
            items.append(item())
            self._accept(",")
        return tuple(items)

    def _type(self) -> Type:
        found = self._type_or_number()
        return UNKNOWN if isinstance(found, int) else found

    def _type_or_number(self) -> Type | int:
        head = self._take()
        if head in self._aliases:
            if head not in self._known:
                self._known[head] = self._within(self._aliases[head], self._type_or_number)
            return self._known[head]
        if not head.startswith("!rlc."):
            raise DumpError(f"{head} is not a type")
        if not self._accept("<"):
            return _PLAIN.get(head, _foreign(head))
        found = self._parameterised(head)
        depth = 1
        while depth:  # Up to the closing bracket, past whatever was not read.
            depth += {"<": 1, ">": -1}.get(self._take(), 0)
        return found

    def _parameterised(self, head: str) -> Type | int:
        match head:
            case "!rlc.int":
                return BYTE if self._take() == "8" else INT
            case "!rlc.int_literal":
                return integer(self._take())
            case "!rlc.alias":
                self._take()
                self._take("=")
                return self._type_or_number()
            case "!rlc.array":
                element = self._type()
                self._take(":")
                length = self._type_or_number()
                return ArrayType("array", element, length) if isinstance(length, int) else UNKNOWN
            case "!rlc.alternative":
                name = self._take().strip('"')
                options = self._list(self._type, ">")
                self._tokens.append(">")
                return AlternativeType(name, options)
            case "!rlc.class":
                name = self._take()
                arguments = self._list(self._type_or_number, ">") if self._accept("<") else ()
                fields = self._list(self._field, "}") if self._accept("{") else ()
                return ClassType(name, arguments, fields)
        return self._type() if head in _STORAGE else _foreign(head)

    def _field(self) -> tuple[str, Type]:
        head = self._take()
        if head in self._aliases:
            return self._within(self._aliases[head], self._field)
        self._take("<")
        name = self._take().strip('"')
        self._take(":")
        member = self._type()
        self._take(">")
        return name, member


def _foreign(head: str) -> Foreign:
    return Foreign(_FOREIGN.get(head, head.removeprefix("!rlc.")))


def integer(text: str) -> int:
    if not re.fullmatch(r"-?[0-9]{1,20}", text):
        raise DumpError(f"{text[:40]} is not an integer")
    return int(text)


def is_nameable(type_: Type | int) -> bool:
    """Whether RL source outside a template can spell the type."""
    match type_:
        case Foreign():
            return False
        case ArrayType():
            return is_nameable(type_.element)
        case AlternativeType():
            return bool(type_.name) or all(map(is_nameable, type_.options))
        case ClassType():
            return all(map(is_nameable, type_.arguments))
    return True

"""Describes a game's frame as a C table, by which the checks and a search reach any value in it.

rlc lays a class out as C does a struct, and an alternative as a union followed by the number of
the option that it holds. Reading the frame from C reaches private fields, needs no import that
could clash with the game's own names, and gives the fuzzer no feedback.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from gamefuzz.targets.program import c_string
from gamefuzz.targets.rulebook.checking.endings import tallies
from gamefuzz.targets.rulebook.declarations import Declarations
from gamefuzz.targets.rulebook.dump import Operation
from gamefuzz.targets.rulebook.shapes import BOUNDED_INTEGERS
from gamefuzz.targets.rulebook.types import (
    BOOL,
    BYTE,
    FLOAT,
    INT,
    AlternativeType,
    ArrayType,
    ClassType,
    Foreign,
    Type,
)

_WORD = 8


@dataclass(frozen=True)
class Field:
    """A `struct Field` of c/frame.h."""

    name: str
    layout: "Layout"
    offset: int = 0
    is_tally: bool = False


@dataclass(frozen=True)
class Layout:
    """A `struct Layout` of c/frame.h, which explains the attributes."""

    kind: str
    size: int
    alignment: int = _WORD
    fields: tuple[Field, ...] = ()
    low: int = 0
    end: int = 0
    has_ranges: bool = False
    name: str = ""

    @cached_property
    def is_flat(self) -> bool:
        if self.kind not in ("CLASS", "ARRAY"):
            return self.kind not in ("ALTERNATIVE", "VECTOR", "STRING", "POINTER")
        sizes = sum(field.layout.size for field in self.fields)
        is_packed = self.kind == "ARRAY" or sizes == self.size
        return is_packed and all(it.layout.is_flat and not it.is_tally for it in self.fields)

    @cached_property
    def has_heap(self) -> bool:
        is_owner = self.kind in ("VECTOR", "STRING", "POINTER")
        return is_owner or any(field.layout.has_heap for field in self.fields)

    @cached_property
    def is_copyable(self) -> bool:
        """Whether all that it points to is known."""
        if self.kind == "POINTER" and not self.fields:
            return False
        return all(field.layout.is_copyable for field in self.fields)


_INT, _BOOL = Layout("INT", _WORD), Layout("BOOL", 1, 1)
_PLAIN: dict[Type, Layout] = {
    INT: _INT,
    BOOL: _BOOL,
    BYTE: Layout("BYTE", 1, 1),
    FLOAT: Layout("FLOAT", _WORD),
    Foreign("StringLiteral"): Layout("LITERAL", _WORD),
}


def frame_layout(declarations: Declarations, function: Operation) -> Layout:
    """The layout of the frame of an action function."""
    frame, counters = (
        _Reader(declarations).of(declarations.result_type(function)),
        tallies(function),
    )
    fields = (replace(each, is_tally=at in counters) for at, each in enumerate(frame.fields))
    return replace(frame, fields=tuple(fields))


class _Reader:
    def __init__(self, declarations: Declarations) -> None:
        self._declarations = declarations
        self._known = dict(_PLAIN)
        self._constructors = {
            declarations.parameters(function, 1)[0].type.name: function
            for function in declarations.of_kind("fun")
            if function.name == "init"
            and len(function.region(1).arguments) == 1
            and not declarations.is_library(function)
        }

    def of(self, type_: Type) -> Layout:
        if type_ not in self._known:
            self._known[type_] = self._read(type_)
        return self._known[type_]

    def _read(self, type_: Type) -> Layout:
        match type_:
            case ArrayType(length=length):
                element = self.of(type_.element)
                array = _holding("ARRAY", element.size * length, [Field("", element)])
                return replace(array, alignment=element.alignment, end=length)
            case AlternativeType():
                options = [Field(str(option), self.of(option)) for option in type_.options]
                widest = max(option.layout.size for option in options)
                return _holding("ALTERNATIVE", _aligned(widest, _WORD) + _WORD, options)
            case ClassType():
                return self._class(type_)
        return Layout("POINTER", _WORD)

    def _class(self, type_: ClassType) -> Layout:
        if names := self._declarations.enums.get(type_.name):
            return Layout("ENUM", _WORD, fields=tuple(Field(name, _INT) for name in names))
        if element := self._declarations.vector_element(type_):
            return _holding("VECTOR", 3 * _WORD, [Field("", self.of(element))])
        if self._declarations.is_standard(type_):
            match type_.name, *type_.arguments:
                case name, int(low), int(end) if name in BOUNDED_INTEGERS and low < end:
                    return replace(_INT, low=low, end=end, has_ranges=True, name=str(type_))
                case ("String",):
                    return _holding("STRING", 3 * _WORD, [Field("", self.of(BYTE))])
                case "Dict", _, _:
                    return self._dict(type_)
        unset = self._left_unset(type_)
        return _struct(
            (name, replace(self.of(member), has_ranges=False) if at in unset else self.of(member))
            for at, (name, member) in enumerate(type_.fields)
        )

    def _dict(self, type_: ClassType) -> Layout:
        """A type does not keep what a pointer points to, so the library's `Entry` is spelt out."""
        key, value = (each for each in type_.arguments if not isinstance(each, int))
        members = {"occupied": BOOL, "hash": INT, "key": key, "value": value}
        entry = _struct((name, self.of(member)) for name, member in members.items())
        (pointer, _), *others = type_.fields
        entries = Layout("POINTER", _WORD, fields=(Field("", entry),))
        return _struct([(pointer, entries), *((name, self.of(it)) for name, it in others)])

    def _left_unset(self, type_: ClassType) -> set[int]:
        """The fields that the class's own `init` never touches. They start as stray memory."""
        if type_.name not in self._constructors:
            return set()
        unset, functions = set(range(len(type_.fields))), [self._constructors[type_.name]]
        for function in functions:
            for operation in function.walk():
                if operation.kind == "member_access":
                    if self._declarations.types.read(operation.find(r" : (.*)")).name == type_.name:
                        unset.discard(int(operation.find(r".*, (\d{1,9}) : ")))
                    continue
                callees = map(self._declarations.by_value.get, operation.operands)
                functions += {each for each in callees if each and each not in functions}
        return unset


def _aligned(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment


def _holding(kind: str, size: int, fields: Sequence[Field]) -> Layout:
    has_ranges = any(field.layout.has_ranges for field in fields)
    return Layout(kind, size, fields=tuple(fields), has_ranges=has_ranges)


def _struct(members: Iterable[tuple[str, Layout]]) -> Layout:
    fields, size = [], 0
    for name, layout in members:
        fields.append(Field(name, layout, _aligned(size, layout.alignment)))
        size = fields[-1].offset + layout.size
    alignment = max((field.layout.alignment for field in fields), default=1)
    # rlc gives a class without fields one byte.
    whole = _holding("CLASS", _aligned(size, alignment) if fields else 1, fields)
    return replace(whole, alignment=alignment)


def layout_source(frame: Layout, statements: Sequence[str]) -> bytes:
    """The C file that defines `gf_frame_layout`, and `gf_statement_names` by statement number."""
    names: dict[Layout, str] = {}
    lines = ['#include "frame.h"']

    def field(each: Field) -> str:
        layout = declared(each.layout)
        return f"{{{c_string(each.name)}, &{layout}, {each.offset}, {each.is_tally:d}}}"

    def declared(layout: Layout) -> str:
        if layout not in names:
            fields = ", ".join(map(field, layout.fields))
            name = names[layout] = f"layout_{len(names)}"
            lines.append(
                f"static const struct Layout {name} = {{KIND_{layout.kind}, {layout.size}, "
                f"{f'(const struct Field[]){{{fields}}}' if fields else 0}, {len(layout.fields)}, "
                f"{layout.low}, {layout.end}, {layout.has_ranges:d}, {layout.is_flat:d}, "
                f"{layout.has_heap:d}, {c_string(layout.name)}}};"
            )
        return names[layout]

    whole = declared(frame)
    lines.append(f"const struct Layout *const gf_frame_layout = &{whole};")
    lines.append(
        f"const char *const gf_statement_names[] = {{{', '.join(map(c_string, statements))}}};"
    )
    return "\n".join([*lines, ""]).encode()

"""The shape of an argument: the values of its type, as a tree whose leaves can be picked."""

from dataclasses import dataclass

from gamefuzz.errors import InputError
from gamefuzz.targets.rulebook.declarations import Declarations
from gamefuzz.targets.rulebook.expressions import INT_MAX, INT_MIN
from gamefuzz.targets.rulebook.types import (
    BOOL,
    BYTE,
    FLOAT,
    INT,
    AlternativeType,
    ArrayType,
    ClassType,
    Type,
    is_nameable,
)

BOUNDED_INTEGERS = ("BInt", "LinearlyDistributedInt")


class UnsupportedType(InputError):
    """The message is the reason; the caller adds the action and the argument."""


@dataclass(frozen=True)
class Integer:
    """An Int, Byte or Bool; or an enum or BInt, which keep theirs in a field named `value`."""

    type: Type
    low: int
    high: int
    names: tuple[str, ...] = ()
    """How each value is written, if not as a number."""


@dataclass(frozen=True)
class Real:
    type: Type


@dataclass(frozen=True)
class Text:
    type: Type


@dataclass(frozen=True)
class Struct:
    type: ClassType
    fields: tuple[tuple[str, "Shape"], ...]


@dataclass(frozen=True)
class Array:
    type: ArrayType
    element: "Shape"


@dataclass(frozen=True)
class Vector:
    type: Type
    element: "Shape"
    longest: int


@dataclass(frozen=True)
class Alternative:
    type: AlternativeType
    options: tuple["Shape", ...]


Shape = Integer | Real | Text | Struct | Array | Vector | Alternative

_PRIMITIVES: dict[Type, Shape] = {
    INT: Integer(INT, INT_MIN, INT_MAX),
    BYTE: Integer(BYTE, -128, 127),
    BOOL: Integer(BOOL, 0, 1, ("false", "true")),
    FLOAT: Real(FLOAT),
}


def shape_of(type_: Type, declarations: Declarations) -> Shape:
    match type_:
        case ArrayType():
            return Array(type_, shape_of(type_.element, declarations))
        case AlternativeType():
            options = tuple(shape_of(option, declarations) for option in type_.options)
            return Alternative(type_, options)
        case ClassType():
            return _class_shape(type_, declarations)
    if type_ not in _PRIMITIVES:
        raise UnsupportedType(f"no value of type {type_} can be made up")
    return _PRIMITIVES[type_]


def _class_shape(type_: ClassType, declarations: Declarations) -> Shape:
    if type_.name in declarations.enums:
        names = declarations.enums[type_.name]
        return _not_empty(Integer(type_, 0, len(names) - 1, names))
    if declarations.is_standard(type_):
        match type_.name, *type_.arguments:
            case name, int(low), int(end) if name in BOUNDED_INTEGERS:
                return _not_empty(Integer(type_, low, end - 1))
            case ("String",):
                return Text(type_)
            case "Vector", element if isinstance(element, Type):
                return Vector(type_, shape_of(element, declarations), INT_MAX)
            case "BoundedVector", element, int(longest) if isinstance(element, Type):
                return Vector(type_, shape_of(element, declarations), longest)
    fields = []
    for name, member in type_.fields:
        try:
            fields.append((name, shape_of(member, declarations)))
        except UnsupportedType as reason:
            raise UnsupportedType(f"in field {name} of {type_.name}, {reason}") from None
    if not is_nameable(type_):
        raise UnsupportedType(f"the type {type_} cannot be spelled in a driver")
    return Struct(type_, tuple(fields))


def _not_empty(shape: Integer) -> Integer:
    if shape.low > shape.high:
        raise UnsupportedType(f"{shape.type} has no values")
    return shape

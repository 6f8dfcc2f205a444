"""The operations whose meaning depends on their operands alone: literals and built-in operators."""

import re
from collections.abc import Callable

from gamefuzz.targets.rulebook import expressions as ex
from gamefuzz.targets.rulebook.dump import Operation
from gamefuzz.targets.rulebook.expressions import Expr
from gamefuzz.targets.rulebook.types import (
    BOOL,
    BYTE,
    FLOAT,
    INT,
    UNKNOWN,
    AlternativeType,
    ArrayType,
    Primitive,
    Type,
    TypeReader,
    integer,
    is_nameable,
)

_ARITHMETIC = {
    "add": "+",
    "sub": "-",
    "mul": "*",
    "div": "/",
    "reminder": "%",
    "bit_and": "&",
    "bit_or": "|",
    "bit_xor": "^",
    "left_shift": "<<",
    "right_shift": ">>",
}
_COMPARISONS = {
    "less": "<",
    "less_equal": "<=",
    "greater": ">",
    "greater_equal": ">=",
    "equal": "==",
    "not_equal": "!=",
}
_UNARY = {"not": "!", "minus": "-", "bit_not": "~"}


def built_in(
    operation: Operation, operand: Callable[[int], Expr], types: TypeReader
) -> Expr | None:
    """None if the operation is of another kind, or a driver could not repeat it."""
    kind = operation.kind

    def result() -> Type:
        return types.read(operation.find(r"-> (!.*)"))

    if kind in _ARITHMETIC or kind in _COMPARISONS:
        # rlc prints the right operand first, for every operator but subtraction.
        left, right = map(operand, (0, 1) if kind == "sub" else (1, 0))
        if kind in _COMPARISONS:
            return ex.Binary(BOOL, _COMPARISONS[kind], left, right)
        return ex.Binary(left.type, _ARITHMETIC[kind], left, right)
    if kind in _UNARY:
        inner = operand(0)
        if kind == "minus" and inner.type == INT and isinstance(inner, ex.Constant) and inner.value:
            return ex.number(-inner.value)
        return ex.Unary(inner.type, _UNARY[kind], inner)
    match kind:
        case "storage_cast" | "brackes":
            return operand(0)
        case "constant":
            return _constant(operation)
        case "string_literal" if "\\" not in operation.name:
            return ex.Constant(UNKNOWN, f'"{operation.name}"')
        case "enum_use":
            return ex.Constant(result(), f"{result()}::{operation.name}")
        case "array_access" if isinstance(array := operand(0).type, ArrayType):
            return ex.Element(array.element, operand(0), operand(1))
        case "cast" if isinstance(target := result(), Primitive):
            return ex.Unary(target, target.name.lower(), operand(0))
        case "IsOp":
            option = types.read(operation.find(r"^ \S+ (!.*)"))
            return ex.Option(BOOL, operand(0), option, True) if _has(operand(0), option) else None
        case "value_upcast" if _has(operand(0), result()):
            return ex.Option(result(), operand(0), result(), False)
    return None


def _has(alternative: Expr, option: Type) -> bool:
    """`is` also tests traits and template parameters, which a driver cannot name."""
    whole = alternative.type
    return isinstance(whole, AlternativeType) and option in whole.options and is_nameable(whole)


def global_constant(declaration: Operation, types: TypeReader, is_in_reach: bool) -> Expr:
    number = re.search(r'" (-?\d+) : i64 ', declaration.text)
    if number:
        value = integer(number[1])
        return ex.Constant(INT, declaration.name, value) if is_in_reach else ex.number(value)
    kind = types.read(declaration.find(r"-> (!.*)"))
    return ex.Constant(kind, declaration.name) if is_in_reach else ex.Opaque(kind, declaration.name)


def _constant(operation: Operation) -> Expr:
    literal = operation.find(r"^ (\S+)")
    if literal in ("true", "false"):
        return ex.TRUE if literal == "true" else ex.FALSE
    if " : i64 " in operation.text[: len(literal) + 8]:
        return ex.number(integer(literal))
    if " : i8 " in operation.text[: len(literal) + 8]:
        return ex.Constant(BYTE, f"byte({integer(literal)})", integer(literal))
    written = re.search(r'constant_as_written = "([0-9.]+)"', operation.text)
    return ex.Constant(FLOAT, written[1]) if written else ex.Opaque(UNKNOWN, "constant")

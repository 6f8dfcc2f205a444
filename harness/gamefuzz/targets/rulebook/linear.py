"""Rewrites an Int expression as `slope * x + offset`.

RL's arithmetic wraps around, and so does the driver's when it evaluates the two coefficients.
The rewriting uses only ring laws, so both forms agree for every x, overflow included.
"""

from collections.abc import Callable
from dataclasses import dataclass

from gamefuzz.targets.rulebook import expressions as ex
from gamefuzz.targets.rulebook.expressions import INT_MIN, Expr
from gamefuzz.targets.rulebook.types import INT

_ZERO, _ONE = ex.number(0), ex.number(1)


@dataclass(frozen=True)
class Line:
    slope: Expr
    offset: Expr

    @property
    def is_flat(self) -> bool:
        return self.slope == _ZERO

    def at(self, variable: Expr) -> Expr:
        return _fold("+", _fold("*", self.slope, variable), self.offset)


def as_line(
    expr: Expr, is_variable: Callable[[Expr], bool], is_known: Callable[[Expr], bool]
) -> Line | None:
    def line(inner: Expr) -> Line | None:
        if inner.type != INT:
            return None
        if is_variable(inner):
            return Line(_ONE, _ZERO)
        if is_known(inner):
            return Line(_ZERO, inner)
        if isinstance(inner, ex.Unary) and inner.operator == "-":
            return line(ex.Binary(INT, "-", _ZERO, inner.operand))
        if not isinstance(inner, ex.Binary) or inner.operator not in ("+", "-", "*"):
            return None
        left, right = line(inner.left), line(inner.right)
        if left is None or right is None:
            return None
        if inner.operator != "*":
            return Line(
                _fold(inner.operator, left.slope, right.slope),
                _fold(inner.operator, left.offset, right.offset),
            )
        factor, other = (left, right) if left.is_flat else (right, left)
        if not factor.is_flat:
            return None
        return Line(_fold("*", factor.offset, other.slope), _fold("*", factor.offset, other.offset))

    return line(expr)


def _fold(operator: str, left: Expr, right: Expr) -> Expr:
    a, b = (side.value if isinstance(side, ex.Constant) else None for side in (left, right))
    if a is not None and b is not None:
        exact = {"+": a + b, "-": a - b, "*": a * b}[operator]
        return ex.number((exact - INT_MIN) % 2**64 + INT_MIN)
    neutral = 1 if operator == "*" else 0
    if operator == "*" and 0 in (a, b):
        return _ZERO
    if b == neutral:
        return left
    if a == neutral and operator != "-":
        return right
    return ex.Binary(INT, operator, left, right)

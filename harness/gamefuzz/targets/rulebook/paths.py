"""A precondition in normal form: a disjunction of conjunctions, each in evaluation order.

A path lists the terms that RL's short-circuit evaluation visits on one way to "true", each with
the outcome that leads on. So `a or b` has the paths `a` and `!a, b`, and whatever guards a term
in the precondition also stands before it in its path.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

from gamefuzz.targets.rulebook import expressions as ex
from gamefuzz.targets.rulebook.expressions import Expr

MOST_PATHS = 32
"""Past this, part of a precondition stays one opaque term, which only widens the bounds."""


@dataclass(frozen=True)
class Literal:
    term: Expr
    holds: bool

    @property
    def expr(self) -> Expr:
        return self.term if self.holds else ex.negation(self.term)


Path = tuple[Literal, ...]


def normal_form(precondition: Expr, is_known: Callable[[Expr], bool], deep: bool) -> list[Path]:
    """Terms that `is_known` accepts stay whole. `deep` also opens `!` and small helpers."""

    @cache
    def paths(expr: Expr, wanted: bool) -> list[Path]:
        whole: list[Path] = [(Literal(expr, wanted),)]
        if expr in (ex.TRUE, ex.FALSE):
            return [()] if (expr == ex.TRUE) == wanted else []
        if is_known(expr):
            return whole
        found = opened(expr, wanted)
        return whole if found is None or len(found) > MOST_PATHS else found

    def opened(expr: Expr, wanted: bool) -> list[Path] | None:
        if isinstance(expr, ex.Logical):
            return logical(expr, wanted)
        if not deep:
            return None
        if isinstance(expr, ex.Unary) and expr.operator == "!":
            return paths(expr.operand, not wanted)
        if isinstance(expr, ex.Branch):
            then = _product(paths(expr.condition, True), paths(expr.then, wanted))
            return then + _product(paths(expr.condition, False), paths(expr.otherwise, wanted))
        inlined = _without_first_helper(expr, is_known)
        return None if inlined is expr else paths(inlined, wanted)

    def logical(expr: ex.Logical, wanted: bool) -> list[Path]:
        going_on = expr.operator == "and"
        reached: list[Path] = [()]
        stopped: list[Path] = []
        for term in expr.terms:
            if wanted != going_on:
                stopped += _product(reached, paths(term, wanted))
            onward = paths(term, going_on)
            too_many = len(reached) * len(onward) > MOST_PATHS
            reached = _product(reached, [(Literal(term, going_on),)] if too_many else onward)
        return reached if wanted == going_on else stopped

    return paths(precondition, True)


def _product(first: list[Path], second: list[Path]) -> list[Path]:
    return [before + after for before in first for after in second]


def _without_first_helper(expr: Expr, is_known: Callable[[Expr], bool]) -> Expr:
    """Puts one helper's body in place of its call, and moves an `if` out to the top."""
    if is_known(expr):
        return expr
    if isinstance(expr, ex.Call):
        return expr.body or expr
    sides = {ex.Binary: ("left", "right"), ex.Unary: ("operand",)}.get(type(expr), ())
    for side in sides:
        inner: Expr = getattr(expr, side)
        if isinstance(inner, ex.Branch):
            then, otherwise = (_with(expr, side, way) for way in (inner.then, inner.otherwise))
            return ex.Branch(expr.type, inner.condition, then, otherwise)
        if (inlined := _without_first_helper(inner, is_known)) is not inner:
            return _with(expr, side, inlined)
    return expr


def _with(expr: Expr, side: str, inner: Expr) -> Expr:
    return replace(expr, **{side: inner})  # type: ignore[arg-type]

"""Writes out what the generator has deduced about a game, for `gamefuzz explain`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from gamefuzz.model.variants import Bounds, Variant
from gamefuzz.targets.rulebook import bounds, shapes
from gamefuzz.targets.rulebook import expressions as ex
from gamefuzz.targets.rulebook.model import GameModel, Part, Statement
from gamefuzz.targets.rulebook.types import INT


def describe(model: GameModel, variant: Variant) -> str:
    lines = [f"{model.start} has these actions. {variant.name} picks {variant.summary}."]
    for statement in model.statements:
        lines += ["", _signature(statement)]
        lines += [f"  {line}" for line in _details(model, statement, variant.bounds)]
    return "\n".join(lines) + "\n"


def _signature(statement: Statement) -> str:
    arguments = ", ".join(f"{each.type} {each.name}" for each, _ in statement.arguments)
    return f"{statement.name}({arguments})  {statement.location}"


def _availability(statement: Statement, kind: Bounds) -> tuple[int, ex.Expr]:
    return statement.resume_point, statement.inner_availability if kind is Bounds.EXACT else ex.TRUE


def _details(model: GameModel, statement: Statement, kind: Bounds) -> Iterator[str]:
    point, inner = _availability(statement, kind)
    rivals = [
        other.name
        for other in model.statements
        if other is not statement and _availability(other, kind) == (point, inner)
    ]
    condition = "" if inner == ex.TRUE else f" if {_text(inner)}"
    company = f", with {', '.join(rivals)}" if rivals else ""
    yield f"available     at resume point {point}{condition}{company}"
    if statement.precondition != ex.TRUE:
        yield f"precondition  {_text(statement.precondition)}"
    for part, analysis in zip(statement.parts, bounds.plan(statement, kind), strict=True):
        yield f"bounds        {_text(part.place)}: {_bounds(part, analysis)}"
    if kind is Bounds.NONE:
        return
    # What is left once all but the last integer have been picked is what no pick accounts for.
    slots = [at for at, part in enumerate(statement.parts) if part.slot is not None]
    for left in bounds.analyse(statement, kind, slots[-1] if slots else 0).unanalysed:
        yield f"unanalysed    {_text(left.expr)}  ({left.reason})"


def _bounds(part: Part, analysis: bounds.Analysis | None) -> str:
    if analysis is None:
        return _domain(part)
    if not analysis.paths:
        return "none"
    ways = []
    for path, constraints in zip(analysis.paths, analysis.constraints_on(part), strict=True):
        conditions = [
            _text(term.expr)
            for term in path
            if isinstance(term, bounds.Condition) and not _is_about_arguments(term.expr)
        ]
        limits = " and ".join(map(_constraint, constraints)) or _domain(part)
        ways.append(f"{limits}, if {' and '.join(conditions)}" if conditions else limits)
    return "; or ".join(dict.fromkeys(ways))


def _is_about_arguments(expr: ex.Expr) -> bool:
    return any(isinstance(part, ex.Argument) for part in expr.walk())


def _domain(part: Part) -> str:
    shape = part.shape
    if isinstance(shape, shapes.Integer) and shape.type != INT:
        return " or ".join(shape.names) or f"{shape.low} to {shape.high}"
    return f"any {shape.type}"


def _constraint(term: bounds.Narrowing) -> str:
    place = term.part.place
    if isinstance(term, bounds.LinearConstraint):
        return f"{_text(term.left.at(place))} {term.relation} {_text(term.right.at(place))}"
    other = term.other.place if isinstance(term, bounds.Ordering) else term.bound
    return f"{_text(place)} {term.relation} {_text(other)}"


def _text(expr: ex.Expr) -> str:
    return str(_as_written(expr))


def _as_written(expr: ex.Expr) -> ex.Expr:
    """With the game's own names in place of the driver's."""
    if isinstance(expr, ex.Argument) or (
        isinstance(expr, ex.Member) and isinstance(expr.owner, ex.State)
    ):
        return ex.Constant(expr.type, expr.name)
    if isinstance(expr, ex.Option):
        whole = _as_written(expr.alternative)
        return ex.Constant(expr.type, f"({whole} is {expr.option})") if expr.is_test else whole
    changes: dict[str, Any] = {"by_name": True} if isinstance(expr, ex.Member) else {}
    for name, value in vars(expr).items():
        if isinstance(value, ex.Expr):
            changes[name] = _as_written(value)
        elif isinstance(value, tuple):
            changes[name] = tuple(map(_as_written, value))
    return replace(expr, **changes)

"""Finds what constant bounds say of a pick: whether it can be direct, and whether it can be wide.

Walking the paths of a precondition costs several calls of the runtime. A direct pick is given its
bounds in one, and draws the same value from the same input.
"""

from dataclasses import dataclass

from gamefuzz.model.variants import Bounds
from gamefuzz.targets.rulebook import expressions as ex
from gamefuzz.targets.rulebook import shapes
from gamefuzz.targets.rulebook.bounds import Analysis, Constraint, Term, plan
from gamefuzz.targets.rulebook.model import Part, Statement
from gamefuzz.targets.rulebook.types import INT

_WIDE_RANGE = 1 << 16
"""WIDE_RANGE in the runtime."""


@dataclass(frozen=True)
class DirectPick:
    """A range that is never empty, and at most one comparison that narrows it further."""

    low: int
    high: int
    constraint: Constraint | None = None


def direct_pick(part: Part, analysis: Analysis | None, is_first: bool) -> DirectPick | None:
    """`is_first` says that no earlier part was picked under this analysis."""
    if part.slot is None:
        return None
    if analysis is None:
        low, high = _domain(part)
        return DirectPick(low, high) if high - low < _WIDE_RANGE else None
    if len(analysis.paths) != 1:
        return None
    ranges, others = {part: _domain(part)}, []
    for term in analysis.paths[0]:
        if not isinstance(term, Constraint) or ex.may_fail(term.bound):
            return None
        if (limits := _limits(term)) is None:
            others.append(term)
            continue
        low, high = ranges.get(term.part) or _domain(term.part)
        ranges[term.part] = max(low, limits[0]), min(high, limits[1])
    if len(others) > 1 or any(low > high for low, high in ranges.values()):
        return None
    own = next((term for term in others if term.part == part), None)
    # A path that leaves any part without a value must end the attempt before its first pick.
    return None if is_first and others and not own else DirectPick(*ranges[part], own)


def picks_raw_bytes(statement: Statement, kind: Bounds) -> bool:
    """Whether an argument may be drawn from raw bytes, as a Float or a wide integer is."""
    return any(
        sum(_most_values(part, path) for path in analysis.paths) > _WIDE_RANGE
        if analysis
        else _is_raw(part.shape)
        for part, analysis in zip(statement.parts, plan(statement, kind), strict=True)
    )


def _most_values(part: Part, path: tuple[Term, ...]) -> int:
    own = (_limits(term) for term in path if isinstance(term, Constraint) and term.part == part)
    lows, highs = zip(_domain(part), *filter(None, own), strict=True)
    return max(int(min(highs) - max(lows)) + 1, 0)


def _is_raw(shape: shapes.Shape) -> bool:
    match shape:
        case shapes.Struct():
            return any(_is_raw(member) for _, member in shape.fields)
        case shapes.Array() | shapes.Vector():
            return _is_raw(shape.element)
        case shapes.Alternative():
            return any(map(_is_raw, shape.options))
    return isinstance(shape, shapes.Real) or shape.type == INT


def _domain(part: Part) -> tuple[int, int]:
    assert isinstance(part.shape, shapes.Integer)
    return part.shape.low, part.shape.high


def _limits(term: Constraint) -> tuple[int, int] | None:
    """The range that a comparison with a constant leaves, unless it leaves two."""
    if not isinstance(term.bound, ex.Constant) or (bound := term.bound.value) is None:
        return None
    return {
        "<": (ex.INT_MIN, bound - 1),
        "<=": (ex.INT_MIN, bound),
        ">": (bound + 1, ex.INT_MAX),
        ">=": (bound, ex.INT_MAX),
        "==": (bound, bound),
    }.get(term.relation)

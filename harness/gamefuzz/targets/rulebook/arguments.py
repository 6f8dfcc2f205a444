"""Emits the lines of a driver that pick a move's arguments within their bounds."""

from collections.abc import Iterator
from dataclasses import dataclass

from gamefuzz.model.variants import Bounds
from gamefuzz.targets.rulebook import bounds, shapes
from gamefuzz.targets.rulebook import expressions as ex
from gamefuzz.targets.rulebook.direct import DirectPick, direct_pick
from gamefuzz.targets.rulebook.model import Part, Statement
from gamefuzz.targets.rulebook.pickers import Helpers, converted, limits
from gamefuzz.targets.rulebook.types import INT

_NARROWING = {
    "<": "below",
    "<=": "at_most",
    ">": "above",
    ">=": "at_least",
    "==": "exactly",
    "!=": "other_than",
}
_RELATIONS = list(_NARROWING)
"""In the order of `enum Relation`."""

PICK_FUNCTIONS = (
    "gf_bounds()",
    "gf_path() -> Bool",
    *(f"gf_{name}(Int slot, Int bound) -> Bool" for name in _NARROWING.values()),
    "gf_linear(Int slot, Int slope, Int offset, Int relation, Int slope2, Int offset2) -> Bool",
    "gf_ordered(Int slot, Int relation, Int other_slot) -> Bool",
    "gf_keep()",
    "gf_pick(Int low, Int high) -> Int",
    "gf_pick_int() -> Int",
    "gf_pick_bounded(Int slot) -> Int",
    "gf_pick_bounded_in(Int slot, Int low, Int high) -> Int",
    "gf_pick_between(Int low, Int high) -> Int",
    *(f"gf_pick_{name}(Int low, Int high, Int bound) -> Int" for name in _NARROWING.values()),
    "gf_repick(Int value) -> Bool",
    "gf_pick_length(Int most) -> Int",
    "gf_pick_character() -> Int",
    "gf_pick_float() -> Float",
)
"""These are in c/picks.c and c/terms.c."""


@dataclass(frozen=True)
class Picks:
    lines: list[str]
    repickable: str | None
    """In a direct driver, the last integer picked, if `gf_repick` can give it other values."""


def pick_arguments(statement: Statement, kind: Bounds, helpers: Helpers, *, direct: bool) -> Picks:
    """Declares the statement's arguments, and picks each of their parts in turn."""
    lines = [f"let {each} : {helpers.spelled(each.type)}" for each, _ in statement.arguments]
    current = repickable = None
    for part, analysis in zip(statement.parts, bounds.plan(statement, kind), strict=True):
        if direct and (simple := direct_pick(part, analysis, analysis is not current)):
            pick = _pick_directly(simple, helpers)
        elif analysis is None:
            lines += helpers.fill(part.place, part.shape)
            repickable = None
            continue
        else:
            lines += _bounds(analysis, helpers) if analysis is not current else ()
            pick = _pick_bounded(part)
        place, current = helpers.source_of(part.place), analysis or current
        lines.append(f"{place} = {converted(pick, part.place.type)}")
        repickable = place if direct and part.place.type == INT else None
    return Picks(lines, repickable)


def _pick_directly(pick: DirectPick, helpers: Helpers) -> str:
    span, term = f"{ex.number(pick.low)}, {ex.number(pick.high)}", pick.constraint
    if term is None:
        return f"gf_pick_between({span})"
    return f"gf_pick_{_NARROWING[term.relation]}({span}, {helpers.source_of(term.bound)})"


def _pick_bounded(part: Part) -> str:
    assert isinstance(part.shape, shapes.Integer)
    if part.shape.type == INT:
        return f"gf_pick_bounded({part.slot})"
    return f"gf_pick_bounded_in({part.slot}, {limits(part.shape)})"


def _bounds(analysis: bounds.Analysis, helpers: Helpers) -> Iterator[str]:
    yield "gf_bounds()"
    for path in analysis.paths:
        yield f"if {' and '.join(['gf_path()', *(_term(term, helpers) for term in path)])}:"
        yield "    gf_keep()"


def _term(term: bounds.Term, helpers: Helpers) -> str:
    source = helpers.source_of
    if isinstance(term, bounds.Condition):
        source(term.expr)
        return ex.as_term(term.expr)
    slot, relation = term.part.slot, _RELATIONS.index(term.relation)
    if isinstance(term, bounds.Constraint):
        return f"gf_{_NARROWING[term.relation]}({slot}, {source(term.bound)})"
    if isinstance(term, bounds.Ordering):
        return f"gf_ordered({slot}, {relation}, {term.other.slot})"
    left, right = (f"{source(it.slope)}, {source(it.offset)}" for it in (term.left, term.right))
    return f"gf_linear({slot}, {left}, {relation}, {right})"

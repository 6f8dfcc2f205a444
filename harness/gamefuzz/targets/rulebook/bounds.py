"""The bounds analysis (thesis section 4.2.4): which terms of a precondition narrow a pick.

Two invariants hold for what it returns, when the driver evaluates each path in order and leaves
it at the first term that is false or that leaves a slot with no value:

- Sound: no legal value is outside the bounds, since a term is only ever kept whole or dropped.
- Safe: a term that may fail is kept only if every term before it was kept and decided exactly.
  Then some arguments do lead the precondition itself to evaluate it.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from gamefuzz.model.variants import Bounds
from gamefuzz.targets.rulebook import expressions as ex
from gamefuzz.targets.rulebook import shapes
from gamefuzz.targets.rulebook.expressions import Expr
from gamefuzz.targets.rulebook.linear import Line, as_line
from gamefuzz.targets.rulebook.model import Part, Statement
from gamefuzz.targets.rulebook.paths import Literal, Path, normal_form
from gamefuzz.targets.rulebook.types import BYTE, INT

_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
_MOST_SPLITS = 24
"""A term such as `!=` can split a range. The runtime holds only so many pieces exactly."""
_MOST_DEFERRED = 16
"""MOST_DEFERRED in the runtime."""
_FEW_PATHS = 8
"""Past this, an exact analysis leaves the alternatives for other parts to their own picks."""


@dataclass(frozen=True)
class Condition:
    """A term with no unpicked value in it."""

    expr: Expr


@dataclass(frozen=True)
class Constraint:
    """`part relation bound`."""

    part: Part
    relation: str
    bound: Expr


@dataclass(frozen=True)
class LinearConstraint:
    """`left relation right`, each a line in the part."""

    part: Part
    left: Line
    relation: str
    right: Line


@dataclass(frozen=True)
class Ordering:
    """`part relation other`, neither picked yet."""

    part: Part
    relation: str
    other: Part


Narrowing = Constraint | LinearConstraint | Ordering
Term = Condition | Narrowing


@dataclass(frozen=True)
class Unanalysed:
    expr: Expr
    reason: str


@dataclass(frozen=True)
class Analysis:
    paths: tuple[tuple[Term, ...], ...]
    unanalysed: tuple[Unanalysed, ...]

    @property
    def narrows_nothing(self) -> bool:
        return () in self.paths

    def without_dead_paths(self) -> "Analysis":
        """The same bounds, without the paths that no state can take."""
        return replace(self, paths=tuple(path for path in self.paths if not _is_dead(path)))

    def constraints_on(self, part: Part) -> list[list[Narrowing]]:
        return [
            [term for term in path if not isinstance(term, Condition) and part in _parts(term)]
            for path in self.paths
        ]


def _parts(term: Narrowing) -> tuple[Part, ...]:
    return (term.part, term.other) if isinstance(term, Ordering) else (term.part,)


def _is_dead(path: tuple[Term, ...]) -> bool:
    """Whether it needs one value to equal two constants, as most paths into subactions do."""
    values: dict[Expr, int] = {}
    for term in path:
        match term:
            case Condition(
                ex.Binary(operator="==", left=left, right=ex.Constant(value=int(value)))
            ):
                if values.setdefault(left, value) != value:
                    return True
    return False


def plan(statement: Statement, kind: Bounds) -> list[Analysis | None]:
    """For each part, the analysis that bounds its pick, if any. Neighbours may share one."""
    planned: list[Analysis | None] = []
    current = emitted = None
    for picked, part in enumerate(statement.parts):
        if kind is Bounds.NONE or part.slot is None:
            planned.append(None)
            continue
        if current is None or kind is Bounds.EXACT:
            fresh = analyse(statement, kind, picked)
            if current is None or not _adds_nothing(fresh, current, part):
                current = fresh
                emitted = fresh.without_dead_paths() if kind is Bounds.EXACT else fresh
        planned.append(None if current.narrows_nothing else emitted)
    return planned


def _adds_nothing(fresh: Analysis, earlier: Analysis, part: Part) -> bool:
    """Whether the picks made since the earlier analysis say no more about this part."""
    terms = earlier.constraints_on(part)
    independent = len(terms) == 1 and not any(isinstance(term, Ordering) for term in terms[0])
    return independent and terms == fresh.constraints_on(part)


def analyse(statement: Statement, kind: Bounds, picked: int = 0) -> Analysis:
    """The thesis's analysis uses only values known before any pick. The exact one also uses the
    first `picked` parts, and solves more forms."""
    exact = kind is Bounds.EXACT
    return _Analyser(statement, picked if exact else 0, exact).analyse()


class _Analyser:
    def __init__(self, statement: Statement, picked: int, exact: bool) -> None:
        self._precondition = statement.precondition
        self._exact = exact
        self._unpicked = {part.place: part for part in statement.parts[picked:]}
        self._picked = {part.place for part in statement.parts[:picked]}
        self._unfinished = {inner for place in self._unpicked for inner in place.walk()}

    def analyse(self) -> Analysis:
        whole = self._analyse(self._is_known)
        if not self._exact or len(whole.paths) <= _FEW_PATHS or len(self._unpicked) < 2:
            return whole
        # Alternatives for unrelated parts multiply the paths, and say nothing about the next pick.
        related = self._related(next(iter(self._unpicked)))

        def is_apart(expr: Expr) -> bool:
            if not related.isdisjoint(self._places_in(expr)):
                return False
            return len(normal_form(expr, self._is_known, deep=True)) > 1

        focused = self._analyse(lambda expr: self._is_known(expr) or is_apart(expr))
        # What was set apart may have been the guard of a term that the pick needs.
        lost = set(focused.unanalysed) - set(whole.unanalysed)
        return whole if any(related & self._places_in(term.expr) for term in lost) else focused

    def _related(self, place: Expr) -> set[Expr]:
        """The unpicked places that a chain of comparisons or calls ties to this one."""
        terms = self._precondition.walk()
        groups = [self._places_in(each) for each in terms if isinstance(each, ex.Binary | ex.Call)]
        related = {place}
        while more := set().union(*(group for group in groups if group & related)) - related:
            related |= more
        return related

    def _places_in(self, expr: Expr) -> set[Expr]:
        """The unpicked places that it reads, by themselves or within a larger value."""
        if expr in self._picked:
            return set()
        if expr in self._unfinished and not isinstance(expr, ex.Constant):
            return {place for place in self._unpicked if expr in place.walk()}
        return set().union(*map(self._places_in, expr.children))

    def _analyse(self, stays_whole: Callable[[Expr], bool]) -> Analysis:
        paths = []
        unanalysed: dict[Expr, Unanalysed] = {}
        for path in normal_form(self._precondition, stays_whole, deep=self._exact):
            sorted_terms = list(self._sort(path))
            paths.append(tuple(term for term in sorted_terms if not isinstance(term, Unanalysed)))
            for term in sorted_terms:
                if isinstance(term, Unanalysed) and ex.negation(term.expr) not in unanalysed:
                    unanalysed.setdefault(term.expr, term)
        return Analysis(tuple(dict.fromkeys(paths)), tuple(unanalysed.values()))

    def _is_known(self, expr: Expr) -> bool:
        return self._is_picked(expr) and ex.is_evaluable(expr)

    def _is_picked(self, expr: Expr) -> bool:
        if isinstance(expr, ex.Argument):
            return expr in self._picked or expr not in self._unfinished
        # The children come first, since hashing a large expression costs as much as this walk.
        return all(map(self._is_picked, expr.children)) or (
            isinstance(expr, ex.Member | ex.Element) and expr in self._picked
        )

    def _sort(self, path: Path) -> Iterator[Term | Unanalysed]:
        decided, changed = True, False
        seen: set[Part] = set()
        splits = deferred = 0
        for literal in path:
            term = self._term(literal)
            reason = None
            if term is None:
                reason = self._why_unusable(literal.term)
            elif changed:
                reason = "an earlier term may change the game"
            elif not decided and ex.may_fail(literal.term):
                reason = "it may fail, and an earlier term that is not analysed may guard it"
            elif splits >= _MOST_SPLITS or deferred >= _MOST_DEFERRED:
                reason = "the precondition has too many terms"
            if term is None or reason:
                yield Unanalysed(literal.expr, reason or "")
                decided, changed = False, changed or ex.may_write(literal.term)
                continue
            if not isinstance(term, Condition):
                for part in _parts(term):
                    yield from () if part in seen else _domain(part)
                    seen.add(part)
                splits += isinstance(term, LinearConstraint) or term.relation == "!="
                if not _is_decided_at_once(term):
                    decided, deferred = False, deferred + 1
            yield term

    def _why_unusable(self, term: Expr) -> str:
        if not ex.is_evaluable(term):
            return "it has side effects, or cannot be evaluated from a driver"
        return "not a form that this variant solves"

    def _term(self, literal: Literal) -> Term | None:
        term = literal.term
        if self._is_known(term):
            return Condition(literal.expr)
        if not isinstance(term, ex.Binary) or term.operator not in _OPPOSITE:
            return None
        if term.operator == "!=" and not self._exact:
            return None
        relation = term.operator if literal.holds else _OPPOSITE[term.operator]
        left, right = self._part(term.left), self._part(term.right)
        if left and self._is_known(term.right):
            return Constraint(left, relation, _as_int(term.right))
        if right and self._is_known(term.left):
            return Constraint(right, _MIRRORED[relation], _as_int(term.left))
        if not self._exact:
            return None
        if left and right and left != right:
            return Ordering(left, relation, right)
        return self._linear(term, relation) if term.left.type == INT else None

    def _part(self, expr: Expr) -> Part | None:
        if self._exact and isinstance(expr, ex.Unary) and expr.operator == "int":
            expr = expr.operand
        part = self._unpicked.get(expr)
        return part if part and part.slot is not None else None

    def _linear(self, term: ex.Binary, relation: str) -> LinearConstraint | None:
        part = next(filter(None, map(self._part, term.walk())), None)
        if part is None:
            return None
        left, right = (
            as_line(side, lambda expr: self._part(expr) == part, self._is_known)
            for side in (term.left, term.right)
        )
        if left is None or right is None:
            return None
        if left.is_flat:
            return LinearConstraint(part, right, _MIRRORED[relation], left)
        return LinearConstraint(part, left, relation, right)


def _is_decided_at_once(term: Term) -> bool:
    if isinstance(term, LinearConstraint):
        return term.right.is_flat and term.left.slope in (ex.number(1), ex.number(-1))
    return not isinstance(term, Ordering)


def _as_int(expr: Expr) -> Expr:
    return ex.Unary(INT, "int", expr) if expr.type == BYTE else expr


def _domain(part: Part) -> Iterator[Constraint]:
    """A type's own limits guard later terms, just as a comparison does."""
    assert isinstance(part.shape, shapes.Integer)
    if part.shape.type != INT:
        yield Constraint(part, ">=", ex.number(part.shape.low))
        yield Constraint(part, "<=", ex.number(part.shape.high))

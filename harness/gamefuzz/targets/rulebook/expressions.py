"""The expressions of a precondition. `str` of one is RL source that a driver can evaluate."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from gamefuzz.targets.rulebook.declarations import ARGUMENT_PREFIX, GAME_VARIABLE
from gamefuzz.targets.rulebook.effects import Effects
from gamefuzz.targets.rulebook.types import BOOL, INT, AlternativeType, ArrayType, Type

INT_MIN, INT_MAX = -(2**63), 2**63 - 1


@dataclass(frozen=True)
class Expr:
    type: Type

    @property
    def children(self) -> tuple["Expr", ...]:
        return ()

    def walk(self) -> Iterator["Expr"]:
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(frozen=True)
class Constant(Expr):
    text: str
    value: int | None = None
    """For an Int, a Byte or a Bool."""

    def __str__(self) -> str:
        return self.text


def number(value: int) -> Constant:
    # RL has no literal for the least Int: 2^63 overflows before it is negated.
    return Constant(INT, f"({INT_MIN + 1} - 1)" if value == INT_MIN else str(value), value)


TRUE, FALSE = Constant(BOOL, "true", 1), Constant(BOOL, "false", 0)


@dataclass(frozen=True)
class State(Expr):
    """The running game: the frame of its entry action."""

    def __str__(self) -> str:
        return GAME_VARIABLE


@dataclass(frozen=True)
class Argument(Expr):
    position: int
    name: str

    def __str__(self) -> str:
        return ARGUMENT_PREFIX + self.name


@dataclass(frozen=True)
class Member(Expr):
    owner: Expr
    index: int
    name: str
    by_name: bool
    """False if the driver must go through an accessor, because the name does not reach it."""

    @property
    def children(self) -> tuple[Expr, ...]:
        return (self.owner,)

    @property
    def accessor(self) -> str:
        return "gf_field_" + re.sub(r"\W+", "_", f"{self.index}_{self.name}")

    def __str__(self) -> str:
        if self.by_name:
            return f"{_operand(self.owner)}.{self.name}"
        return f"{self.accessor}({self.owner})"


@dataclass(frozen=True)
class Element(Expr):
    array: Expr
    index: Expr

    @property
    def children(self) -> tuple[Expr, ...]:
        return (self.array, self.index)

    def __str__(self) -> str:
        return f"{_operand(self.array)}[{self.index}]"


@dataclass(frozen=True)
class ArrayLiteral(Expr):
    elements: tuple[Expr, ...]

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.elements

    def __str__(self) -> str:
        return f"[{', '.join(map(str, self.elements))}]"


@dataclass(frozen=True)
class Option(Expr):
    """Whether an alternative holds this option, or else the value of it that it is known to hold.

    In RL only an `if` gives that value, so a driver goes through an accessor.
    """

    alternative: Expr
    option: Type
    is_test: bool

    @property
    def children(self) -> tuple[Expr, ...]:
        return (self.alternative,)

    @property
    def accessor(self) -> str:
        assert isinstance(self.alternative.type, AlternativeType)
        index = self.alternative.type.options.index(self.option)
        return f"gf_{'is' if self.is_test else 'as'}_option_{index}"

    def __str__(self) -> str:
        return f"{self.accessor}({self.alternative})"


@dataclass(frozen=True)
class Unary(Expr):
    operator: str
    """`!`, `-`, `~`, or the name of a conversion such as `int`."""
    operand: Expr

    @property
    def children(self) -> tuple[Expr, ...]:
        return (self.operand,)

    def __str__(self) -> str:
        if self.operator.isalpha():
            return f"{self.operator}({self.operand})"
        return f"{self.operator}{_operand(self.operand)}"


@dataclass(frozen=True)
class Binary(Expr):
    operator: str
    left: Expr
    right: Expr

    @property
    def children(self) -> tuple[Expr, ...]:
        return (self.left, self.right)

    def __str__(self) -> str:
        return f"{_operand(self.left)} {self.operator} {_operand(self.right)}"


@dataclass(frozen=True)
class Logical(Expr):
    operator: str
    """`and` or `or`, which evaluate their terms in order and stop early."""
    terms: tuple[Expr, ...]

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.terms

    def __str__(self) -> str:
        return f" {self.operator} ".join(map(as_term, self.terms))


@dataclass(frozen=True)
class Call(Expr):
    name: str
    arguments: tuple[Expr, ...]
    is_method: bool
    effects: Effects
    callable: bool
    """False if the function is private to another file."""
    body: Expr | None = field(default=None, compare=False)
    """The same value without the call, if the function is small and pure."""

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.arguments

    def __str__(self) -> str:
        if self.is_method:
            owner, *rest = self.arguments
            return f"{_operand(owner)}.{self.name}({', '.join(map(str, rest))})"
        return f"{self.name}({', '.join(map(str, self.arguments))})"


@dataclass(frozen=True)
class Branch(Expr):
    """An `if` inside a helper's body. RL has no expression for it, so it is never evaluated."""

    condition: Expr
    then: Expr
    otherwise: Expr

    @property
    def children(self) -> tuple[Expr, ...]:
        return (self.condition, self.then, self.otherwise)

    def __str__(self) -> str:
        return f"({self.then} if {self.condition} else {self.otherwise})"


@dataclass(frozen=True)
class Opaque(Expr):
    """Something that the analysis does not understand, and never evaluates."""

    description: str
    parts: tuple[Expr, ...] = ()
    may_write: bool = False

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.parts

    def __str__(self) -> str:
        return f"{self.description}({', '.join(map(str, self.parts))})"


def _operand(expr: Expr) -> str:
    text = str(expr)
    return f"({text})" if isinstance(expr, Binary | Logical) or text[:1] in "-!~" else text


def as_term(expr: Expr) -> str:
    """The expression as a term of an `and` or an `or`."""
    return f"({expr})" if isinstance(expr, Logical) else str(expr)


def negation(expr: Expr) -> Expr:
    if isinstance(expr, Unary) and expr.operator == "!":
        return expr.operand
    return Unary(BOOL, "!", expr)


def joined(operator: str, terms: list[Expr]) -> Expr:
    """The terms under `and` or `or`, flattened."""
    neutral = TRUE if operator == "and" else FALSE
    flat: list[Expr] = []
    for term in terms:
        nested = isinstance(term, Logical) and term.operator == operator
        flat += term.children if nested else [term] * (term != neutral)
    return Logical(BOOL, operator, tuple(flat)) if len(flat) > 1 else (*flat, neutral)[0]


def is_evaluable(expr: Expr) -> bool:
    """Whether a driver can spell it, and evaluating it once more changes nothing."""
    return not any(
        isinstance(part, Opaque | Branch)
        or (isinstance(part, Call) and not (part.callable and part.effects.is_pure))
        for part in expr.walk()
    )


def may_write(expr: Expr) -> bool:
    return any(
        (isinstance(part, Opaque) and part.may_write)
        or (isinstance(part, Call) and bool(part.effects.writes))
        for part in expr.walk()
    )


def may_fail(expr: Expr) -> bool:
    """Whether evaluating it may abort, crash or hang in some state."""
    return any(map(_step_may_fail, expr.walk()))


def _step_may_fail(expr: Expr) -> bool:
    match expr:
        case Call():
            return expr.effects.may_fail
        case Element(array=Expr(type=ArrayType(length=length)), index=Constant(value=int(index))):
            return not 0 <= index < length
        case Element() | Option(is_test=False):
            return True
        case Binary(operator="/" | "%" | "<<" | ">>", right=right):
            limit = 64 if expr.operator in ("<<", ">>") else INT_MAX
            return not (isinstance(right, Constant) and 0 < (right.value or 0) < limit)
    return False

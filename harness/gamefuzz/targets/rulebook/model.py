"""The game model: an entry action's statements, their arguments and their preconditions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from gamefuzz.errors import InputError, did_you_mean
from gamefuzz.targets.rulebook import expressions as ex
from gamefuzz.targets.rulebook import shapes
from gamefuzz.targets.rulebook.checking.model import Checkable, read_checkable
from gamefuzz.targets.rulebook.declarations import Declarations, resume_point, statements_of
from gamefuzz.targets.rulebook.dump import DumpError, Location, Operation, read_dump
from gamefuzz.targets.rulebook.expressions import Expr
from gamefuzz.targets.rulebook.gauges import Gauge, gauges
from gamefuzz.targets.rulebook.lifting import Lifter
from gamefuzz.targets.rulebook.shapes import Shape
from gamefuzz.targets.rulebook.types import BOOL, INT, ClassType

MOST_STATEMENTS = 1024
"""ACTION_SLOTS in the runtime."""
MOST_SLOTS = 64
"""RANGE_SLOTS in the runtime."""
_LONGEST_UNROLLED_ARRAY = 8


@dataclass(frozen=True)
class Part:
    """What a driver picks in one step: an argument, or a field or element at a fixed place."""

    place: Expr
    shape: Shape
    slot: int | None
    """Its number among the integers that bounds can narrow."""


@dataclass(frozen=True)
class Statement:
    """One `act` statement. Several may share a name, or a resume point."""

    number: int
    name: str
    resume_point: int
    location: Location
    arguments: tuple[tuple[ex.Argument, Shape], ...]
    parts: tuple[Part, ...]
    """The arguments' pieces, in the order in which they are picked."""
    precondition: Expr

    @cached_property
    def inner_availability(self) -> Expr:
        """What the subactions that it forwards to must be waiting for; true if there are none."""
        return _resume_tests(self.precondition)


@dataclass(frozen=True)
class GameModel:
    start: str
    """The call that starts a game, such as `play()`."""
    state: ex.State
    statements: tuple[Statement, ...]
    gauges: tuple[Gauge, ...]
    """Integers that show how far a game has come."""
    checkable: Checkable


def _resume_tests(precondition: Expr) -> Expr:
    """The precondition with only its tests of resume points left, so that it implies the result.

    The result cannot fail, and leaves out every test that follows a failure or a side effect.
    """
    match precondition:
        case ex.Logical(operator="or"):
            options = list(map(_resume_tests, precondition.terms))
            return ex.TRUE if ex.TRUE in options else _factored(options)
        case ex.Logical():
            tests = []
            for term in precondition.terms:
                tests.append(_resume_tests(term))
                if ex.may_fail(term) or ex.may_write(term):
                    break
            return ex.joined("and", tests)
        case ex.Binary(left=ex.Member(name="resume_index"), right=ex.Constant()):
            picked = any(isinstance(part, ex.Argument) for part in precondition.walk())
            if ex.is_evaluable(precondition) and not (picked or ex.may_fail(precondition)):
                return precondition
    return ex.TRUE


def _factored(options: list[Expr]) -> Expr:
    """The options under `or`, with `(a and x) or (b and x)` written as `(a or b) and x`.

    A subaction that is started from two places would else double the tests of all within it.
    """
    firsts: dict[tuple[Expr, ...], list[Expr]] = {}
    for option in options:
        is_and = isinstance(option, ex.Logical) and option.operator == "and"
        first, *rest = option.children if is_and else (option,)
        firsts.setdefault(tuple(rest), []).append(first)
    groups = [ex.joined("and", [ex.joined("or", some), *rest]) for rest, some in firsts.items()]
    return ex.joined("or", groups)


def read_model(dump_text: str, main_file: str, entry: str | None = None) -> GameModel:
    """`entry` is an action's name or a call of it. Without one, the entry action is found."""
    try:
        declarations = Declarations(read_dump(dump_text), main_file)
        function, start = _entry(declarations, main_file, entry)
        return _model(declarations, function, start)
    except RecursionError:
        raise DumpError("a type or an expression is nested too deeply") from None


def _entry(declarations: Declarations, file: str, entry: str | None) -> tuple[Operation, str]:
    functions = declarations.of_kind("action_fun")
    if not functions:
        raise InputError(f"{file} has no action to fuzz; declare one: act play() -> Game:")
    called = re.fullmatch(r"\s*(\w+)\s*(?:\((.*)\))?\s*", entry or _default(declarations, file))
    if not called:
        raise InputError(f"the entry action must be a name or a call such as nim(12), not {entry}")
    name, given = called[1], (called[2] or "").strip()
    named = [function for function in functions if function.name == name]
    if not named:
        hint = did_you_mean(name, [function.name for function in functions])
        raise InputError(f"{file} has no action named {name}; {hint}")
    # Among overloads, prefer one that takes arguments exactly if some are given.
    function = min(named, key=lambda each: bool(each.region(1).arguments) != bool(given))
    parameters = declarations.parameters(function, 1)
    for parameter in parameters:
        if parameter.is_context:
            raise InputError(
                f"action {name}, argument {parameter.name}: only an enclosing action can supply "
                "a ctx argument; name that action as the entry"
            )
    if parameters and not given:
        wanted = ", ".join(f"{parameter.type} {parameter.name}" for parameter in parameters)
        raise InputError(
            f"the entry action {name} takes arguments ({wanted}); give their values, "
            f"as --entry '{name}(...)' or as `entry:` in a config"
        )
    return function, f"{name}({given})"


def _default(declarations: Declarations, file: str) -> str:
    """`play`, as RL's own tools expect; or else the one action that no other starts."""
    functions = declarations.of_kind("action_fun")
    started = {value for f in functions for each in f.walk() for value in each.operands}
    outermost = [f for f in functions if not started.intersection(f.results[:1])]
    ours = [f for f in outermost if declarations.is_in_main_file(f)]
    names = [f.name for f in ours or outermost or functions]
    if "play" in names or len(set(names)) == 1:
        return "play" if "play" in names else names[0]
    if any(function.name == "play" for function in functions):
        return "play"
    raise InputError(
        f"{file} has several actions that could start the game ({', '.join(names)}); "
        "choose one, as --entry NAME or as `entry:` in a config"
    )


def _model(declarations: Declarations, function: Operation, start: str) -> GameModel:
    state = ex.State(declarations.result_type(function))
    operations = statements_of(function)
    if not operations:
        raise InputError(f"the action {function.name} has no `act` statement, so no move to fuzz")
    if len(operations) > MOST_STATEMENTS:
        raise InputError(f"{function.name} has more than {MOST_STATEMENTS} action statements")
    lifter = Lifter(declarations)
    statements = []
    for number, operation in enumerate(operations):
        location = declarations.dump.location(operation)
        arguments = tuple(_arguments(declarations, operation, location))
        values = [argument for argument, _ in arguments]
        statements.append(
            Statement(
                number,
                operation.name,
                resume_point(operation),
                location,
                arguments,
                _numbered([piece for each in arguments for piece in _pieces(lifter, *each)]),
                lifter.precondition(function, operation, state, values),
            )
        )
    progress = gauges(state, declarations, lifter)
    checkable = read_checkable(declarations, function, state)
    return GameModel(start, state, tuple(statements), progress, checkable)


def _arguments(
    declarations: Declarations, statement: Operation, location: Location
) -> Iterator[tuple[ex.Argument, Shape]]:
    for position, parameter in enumerate(declarations.parameters(statement, 0)):
        try:
            shape = shapes.shape_of(parameter.type, declarations)
        except shapes.UnsupportedType as reason:
            raise InputError(
                f"{location}: cannot fuzz action {statement.name}, "
                f"argument {parameter.name}: {reason}"
            ) from None
        yield ex.Argument(parameter.type, position, parameter.name), shape


def _pieces(lifter: Lifter, place: Expr, shape: Shape) -> Iterator[tuple[Expr, Shape]]:
    match shape:
        case shapes.Struct():
            for index, (_, member) in enumerate(shape.fields):
                yield from _pieces(lifter, lifter.member(place, index), member)
        case shapes.Array() if shape.type.length <= _LONGEST_UNROLLED_ARRAY:
            for index in range(shape.type.length):
                element = ex.Element(shape.type.element, place, ex.number(index))
                yield from _pieces(lifter, element, shape.element)
        case shapes.Integer(type=ClassType()):
            yield ex.Member(INT, place, 0, "value", by_name=True), shape
        case _:
            yield place, shape


def _numbered(pieces: list[tuple[Expr, Shape]]) -> tuple[Part, ...]:
    slots = iter(range(MOST_SLOTS))
    return tuple(
        Part(place, shape, next(slots, None) if _has_order(shape) else None)
        for place, shape in pieces
    )


def _has_order(shape: Shape) -> bool:
    return isinstance(shape, shapes.Integer) and shape.type != BOOL

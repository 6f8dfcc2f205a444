"""Turns the operations of a precondition into an expression over the game and the arguments.

Calls under `can` are replaced by the callee's own precondition, which is how `subaction*`
forwards. Small pure helpers get their body attached, for an analysis that wants to look inside.
"""

import re
from collections import ChainMap
from collections.abc import Sequence
from dataclasses import dataclass

from gamefuzz.targets.rulebook import expressions as ex
from gamefuzz.targets.rulebook.declarations import Declarations, resume_point, statements_called_by
from gamefuzz.targets.rulebook.dump import DumpError, Operation, Region
from gamefuzz.targets.rulebook.effects import EffectAnalysis, has_precondition
from gamefuzz.targets.rulebook.expressions import Expr
from gamefuzz.targets.rulebook.frames import visible_fields
from gamefuzz.targets.rulebook.operators import built_in, global_constant
from gamefuzz.targets.rulebook.types import BOOL, UNKNOWN, ClassType, is_nameable

_LOGICAL = {"short_circuiting_and": "and", "short_circuiting_or": "or"}
_NOT_IN_A_HELPER = {"while", "for", "for_field", "assert", "exp"}
_MOST_HELPER_OPERATIONS = 120
_MOST_HELPER_NODES = 200
_MOST_HELPER_DEPTH = 4
_MOST_FORWARDS = 16


@dataclass(frozen=True)
class _Function:
    """A function as a value: the declaration's result `value`, or the precondition of it."""

    declaration: Operation
    value: str
    only_precondition: bool = False


_Scope = ChainMap[str, Expr | _Function]


class _NotAnExpression(Exception):
    """A helper's body does more than compute a value."""


class Lifter:
    def __init__(self, declarations: Declarations) -> None:
        self._declarations = declarations
        self._effects = EffectAnalysis(declarations)
        self._helper_depth = 0
        self._forwards = 0
        self._lifted: dict[tuple[object, ...], Expr] = {}
        """Preconditions, since each place that starts a subaction asks for the same ones."""

    def precondition(
        self, function: Operation, statement: Operation, frame: Expr, arguments: Sequence[Expr]
    ) -> Expr:
        """Of one statement in an action function. `arguments` start with the `ctx` ones."""
        key = (statement, frame, *arguments, self._helper_depth, self._forwards)
        if key not in self._lifted:
            region = statement.region(0)
            scope = self._frame_scope(function, statement, frame, arguments)
            scope = scope.new_child(_bind(region.arguments, arguments))
            self._lifted[key] = self._condition(region, scope)
        return self._lifted[key]

    def member(self, owner: Expr, index: int) -> Expr:
        if not isinstance(owner.type, ClassType) or index >= len(owner.type.fields):
            return ex.Opaque(UNKNOWN, "field", (owner,))
        name, member_type = owner.type.fields[index]
        by_name = self._declarations.can_name_field(owner.type, index)
        if not (by_name or (is_nameable(owner.type) and is_nameable(member_type))):
            return ex.Opaque(member_type, name, (owner,))
        return ex.Member(member_type, owner, index, name, by_name)

    def _frame_scope(
        self, function: Operation, statement: Operation, frame: Expr, arguments: Sequence[Expr]
    ) -> _Scope:
        """The frame variables and `ctx` parameters that the statement can see."""
        scope: _Scope = ChainMap()
        for value, index in visible_fields(function, statement).items():
            scope[value] = self.member(frame, index)
        contexts = iter(arguments)
        parameters = self._declarations.parameters(function, 1)
        for value, parameter in zip(function.region(1).arguments, parameters, strict=False):
            if parameter.is_context:
                scope[value] = next(contexts, ex.Opaque(parameter.type, parameter.name))
        return scope

    def _condition(self, region: Region, scope: _Scope) -> Expr:
        try:
            return self._yielded(region, scope)
        except _NotAnExpression:
            return ex.Opaque(BOOL, "precondition", may_write=True)

    def _yielded(self, region: Region, scope: _Scope) -> Expr:
        values = self._yields(region, scope)
        return values[0] if len(values) == 1 else ex.joined("and", values)

    def _yields(self, region: Region, scope: _Scope) -> list[Expr]:
        for operation in region.operations:
            if operation.kind == "yield":
                return [self._value(operand, scope) for operand in operation.operands]
            self._define(operation, scope)
        return []

    def _define(self, operation: Operation, scope: _Scope) -> None:
        if operation.kind in ("implicit_assign", "builtin_assign"):
            # Only the copy that `let` and `return` make: a fresh value, then one assignment.
            target = self._value(operation.operand(0), scope)
            is_fresh = isinstance(target, ex.Opaque) and target.description == "construct"
            # From another type it is a conversion, such as the one that clamps an Int to a BInt.
            types = set(
                map(self._declarations.types.read, re.split(r"%\S+ : ", operation.text)[1:])
            )
            if not is_fresh or len(types) > 1:
                raise _NotAnExpression
            scope[operation.operand(0)] = self._value(operation.operand(1), scope)
        elif operation.results:
            scope.update(dict.fromkeys(operation.results, self._lift(operation, scope)))
        elif operation.kind not in ("yield", "using_type"):
            raise _NotAnExpression

    def _look_up(self, value: str, scope: _Scope) -> Expr | _Function:
        if value in scope:
            return scope[value]
        declaration = self._declarations.by_value.get(value)
        if declaration is None:
            return ex.Opaque(UNKNOWN, "local")
        if declaration.kind != "global":
            return _Function(declaration, value)
        is_in_reach = self._declarations.can_name(declaration)
        return global_constant(declaration, self._declarations.types, is_in_reach)

    def _value(self, value: str, scope: _Scope) -> Expr:
        found = self._look_up(value, scope)
        return found if isinstance(found, Expr) else ex.Opaque(UNKNOWN, "function")

    def _lift(self, operation: Operation, scope: _Scope) -> Expr | _Function:
        kind = operation.kind

        def operand(index: int) -> Expr:
            return self._value(operation.operand(index), scope)

        if kind in _LOGICAL:
            return self._logical(operation, scope)
        if found := built_in(operation, operand, self._declarations.types):
            return found
        match kind:
            case "decl":
                return self._yielded(operation.region(0), scope.new_child())
            case "initializer_list":
                array = self._declarations.types.read(operation.text)
                return ex.ArrayLiteral(
                    array, tuple(self._yields(operation.region(0), scope.new_child()))
                )
            case "member_access":
                return self.member(operand(0), int(operation.find(r".*, (\d{1,9}) : ")))
            case "template_instantiation":
                return self._look_up(operation.operand(0), scope)
            case "can":
                callee = self._look_up(operation.operand(0), scope)
                if isinstance(callee, _Function):
                    return _Function(callee.declaration, callee.value, only_precondition=True)
            case "is_done":
                return self._is_done(operand(0))
            case "call":
                return self._call(operation, scope)
        parts = tuple(self._value(value, scope) for value in operation.operands)
        return ex.Opaque(UNKNOWN, kind, parts, may_write=bool(operation.regions))

    def _logical(self, operation: Operation, scope: _Scope) -> Expr:
        """Loops along the right side, where a long precondition nests once a term."""
        kind, terms = operation.kind, []
        while True:
            terms.append(self._yielded(operation.region(0), scope.new_child()))
            rest = operation.region(1).operations
            if len(rest) != 2 or rest[0].kind != kind:
                terms.append(self._yielded(operation.region(1), scope.new_child()))
                return ex.joined(_LOGICAL[kind], terms)
            operation = rest[0]

    def _call(self, call: Operation, scope: _Scope) -> Expr:
        callee = self._look_up(call.operand(0), scope)
        arguments = tuple(self._value(value, scope) for value in call.operands[1:])
        returned = call.find(r".*\) -> (.*)")
        result = self._declarations.types.read(returned) if returned[:1] == "!" else UNKNOWN
        if not isinstance(callee, _Function):
            return ex.Opaque(result, "call", arguments, may_write=True)
        if callee.only_precondition:
            return self._can(callee, arguments)
        function = callee.declaration
        if function.kind == "action_fun" and callee.value in function.results[1:2] and arguments:
            return self._is_done(arguments[0])
        if function.kind != "fun":
            return ex.Opaque(result, "call", arguments, may_write=True)
        effects = self._effects.of(function, len(arguments))
        if effects.writes and self._helper_depth:
            raise _NotAnExpression  # It may change a `let`, whose value is taken to stay.
        picked = any(isinstance(part, ex.Argument) for each in arguments for part in each.walk())
        is_callable = self._is_callable(function, arguments)
        is_wanted = effects.is_pure and (picked or not is_callable) and _change_nothing(arguments)
        body = self._helper_body(function, arguments) if is_wanted else None
        if body and not picked and ex.is_evaluable(body):
            return body  # A value of the state, which the driver can get in no other way.
        return ex.Call(
            result,
            function.name,
            arguments,
            is_method=bool(arguments) and "is_member_function = true" in function.closing,
            effects=effects,
            callable=is_callable,
            body=body,
        )

    def _is_done(self, frame: Expr) -> Expr:
        return self._is_at(frame, -1)

    def _is_at(self, frame: Expr, point: int) -> Expr:
        return ex.Binary(BOOL, "==", self.member(frame, 0), ex.number(point))

    def _is_callable(self, function: Operation, arguments: Sequence[Expr]) -> bool:
        # A template with no parameter would need its type arguments spelled.
        needs_types = not arguments and '" [' in function.text
        return not needs_types and self._declarations.can_name(function)

    def _can(self, callee: _Function, arguments: Sequence[Expr]) -> Expr:
        function = callee.declaration
        statements = statements_called_by(function, callee.value)
        is_plain = function.kind in ("fun", "action_fun") and callee.value == function.results[0]
        may_follow = self._forwards < _MOST_FORWARDS and _change_nothing(arguments)
        if not (may_follow and (is_plain or statements)):
            return ex.Opaque(BOOL, "can", tuple(arguments), may_write=True)
        if statements and not arguments:
            raise DumpError("an action is called without its frame")
        self._forwards += 1
        try:
            if not statements:
                region = function.region(0)
                return self._condition(region, ChainMap(_bind(region.arguments, arguments)))
            frame, *rest = arguments
            options = [
                ex.joined(
                    "and",
                    [
                        self._is_at(frame, resume_point(each)),
                        self.precondition(function, each, frame, rest),
                    ],
                )
                for each in statements
            ]
            return ex.joined("or", options)
        finally:
            self._forwards -= 1

    def _helper_body(self, function: Operation, arguments: Sequence[Expr]) -> Expr | None:
        kinds = [operation.kind for operation in function.walk()]
        if (
            self._helper_depth >= _MOST_HELPER_DEPTH
            or len(kinds) > _MOST_HELPER_OPERATIONS
            or _NOT_IN_A_HELPER.intersection(kinds)
            or has_precondition(function)
        ):
            return None
        body = function.region(1)
        self._helper_depth += 1
        try:
            value = self._returned(body.operations, ChainMap(_bind(body.arguments, arguments)))
        except _NotAnExpression:
            return None
        finally:
            self._helper_depth -= 1
        # A `let` is copied to each of its uses, so a short body can make a huge expression.
        nodes = zip(range(_MOST_HELPER_NODES + 1), value.walk(), strict=False)
        return value if sum(1 for _ in nodes) <= _MOST_HELPER_NODES else None

    def _returned(self, operations: Sequence[Operation], scope: _Scope) -> Expr:
        """What a run of statements returns. Each side of an `if` goes on with those after it."""
        for at, operation in enumerate(operations):
            if operation.kind == "return":
                return self._yielded(operation.region(0), scope.new_child())
            if operation.kind in ("if", "list"):
                rest = operations[at + 1 :]
                *test, last = operation.regions or [Region()]
                otherwise = self._returned([*last.operations, *rest], scope.new_child())
                if not test:
                    return otherwise
                condition = self._yielded(test[0], scope.new_child())
                then = self._returned([*test[-1].operations, *rest], scope.new_child())
                return ex.Branch(then.type, condition, then, otherwise)
            self._define(operation, scope)
        raise _NotAnExpression


def _change_nothing(arguments: Sequence[Expr]) -> bool:
    """A callee's body or precondition would hide a write in an argument that it does not use."""
    return not any(map(ex.may_write, arguments))


def _bind(names: Sequence[str], values: Sequence[Expr]) -> dict[str, Expr | _Function]:
    return dict(zip(names, values, strict=False))

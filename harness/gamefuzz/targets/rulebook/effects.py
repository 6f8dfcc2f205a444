"""Finds the side effects that a call may have. It assumes any that it cannot rule out."""

import re
from dataclasses import dataclass, replace
from functools import reduce
from operator import or_

from gamefuzz.targets.rulebook.declarations import Declarations, statements_called_by, statements_of
from gamefuzz.targets.rulebook.dump import Operation, Region

_MAY_FAIL = {"array_access", "assert", "div", "reminder", "while", "for", "malloc_op"}
_WRITES = {"implicit_assign", "builtin_assign", "inplace_initialize", "destroy", "free_op"}
_REFERS = {"member_access", "array_access", "storage_cast", "brackes", "value_upcast"}
_GENERATED = {"init", "assign", "drop"}
"""rlc writes these for a type itself, so the dump has no body for them."""
_PLAIN_TYPES = (" !rlc.int<", " !rlc.bool", " !rlc.float")


@dataclass(frozen=True)
class Effects:
    may_fail: bool = False
    """It may abort, crash or never return."""
    volatile: bool = False
    """Two calls may differ, or a call may be seen outside the game."""
    writes: frozenset[int] = frozenset()
    """The parameters that it may change. RL passes everything by reference."""

    def __or__(self, other: "Effects") -> "Effects":
        return Effects(
            self.may_fail or other.may_fail,
            self.volatile or other.volatile,
            self.writes | other.writes,
        )

    @property
    def is_pure(self) -> bool:
        return not self.volatile and not self.writes


def unknown_effects(parameters: int) -> Effects:
    return Effects(may_fail=True, volatile=True, writes=frozenset(range(parameters)))


def has_precondition(function: Operation) -> bool:
    return any(operation.operands for operation in function.region(0).operations)


class EffectAnalysis:
    def __init__(self, declarations: Declarations) -> None:
        self._declarations = declarations
        self._known: dict[Operation, Effects] = {}
        self._called_again: set[Operation] = set()

    def of(self, function: Operation | None, parameters: int) -> Effects:
        """None stands for a callee that is not known."""
        if function is not None and function.kind == "trait":
            return self._of_trait(function, parameters)
        if function is None or function.kind != "fun":
            return unknown_effects(parameters)
        if not function.region(1).operations:
            return Effects() if function.name == "bug_depth" else unknown_effects(parameters)
        if function in self._known:
            self._called_again.add(function)
            return self._known[function]
        # What a recursive call is taken to do. It grows until the body agrees with it.
        assumed, settled = Effects(may_fail=True), dict(self._known)
        while True:
            self._known = settled | {function: assumed}
            found = _Body(self, self._declarations).read(function)
            if function not in self._called_again or assumed | found == assumed:
                self._known[function] = found
                return found
            assumed |= found

    def of_call(self, function: Operation | None, value: str, parameters: int) -> Effects:
        """Of a call of the declaration's result `value`."""
        return self.of(function, parameters)

    def _of_trait(self, trait: Operation, parameters: int) -> Effects:
        """Whatever any function may do that could stand behind the call."""
        declared = self._declarations.dump.expand(trait.find(r"^ (\S+)"))
        listed = re.search(r'\] \[("[^]]*)\] \[', declared)
        names = set(re.findall(r'"([^"]*)"', listed[1])) if listed else set()
        functions = self._declarations.of_kind("action_fun")
        actions = {each.name for f in functions for each in (f, *statements_of(f))}
        if not names or names & (actions | _GENERATED):
            return unknown_effects(parameters)
        candidates = (each for each in self._declarations.of_kind("fun") if each.name in names)
        return reduce(or_, (self.of(each, parameters) for each in candidates), Effects(True))

    def of_precondition(self, function: Operation | None, value: str, parameters: int) -> Effects:
        """Of `can`, applied to the declaration's result `value`."""
        statements = statements_called_by(function, value) if function else []
        if function is None or not (statements or function.kind == "fun"):
            return unknown_effects(parameters)
        if not statements:
            return _Body(self, self._declarations).read_precondition(function.region(0), [], 0)
        # Whatever a statement did not compute itself is in the frame, its first parameter.
        outer = [value for operation in function.walk() for value in operation.results]
        outer += function.region(1).arguments
        body = _Body(self, self._declarations)
        return reduce(
            or_, (body.read_precondition(each.region(0), outer, 1) for each in statements)
        )


class _Body:
    """One pass over a function, tracking which parameters each value may refer into."""

    def __init__(self, analysis: EffectAnalysis, declarations: Declarations) -> None:
        self._analysis = analysis
        self._functions = declarations.by_value
        self._callees: dict[str, tuple[str, bool]] = {}
        """The declared value behind a computed callee, and whether it is under `can`."""
        self._roots: dict[str, frozenset[int]] = {}
        self._effects = Effects()

    def read(self, function: Operation) -> Effects:
        for region in function.regions:
            self._roots = {name: frozenset({at}) for at, name in enumerate(region.arguments)}
            self._region(region, frozenset())
        return self._effects | Effects(may_fail=has_precondition(function))

    def read_precondition(self, region: Region, in_frame: list[str], first: int) -> Effects:
        self._roots = dict.fromkeys(in_frame, frozenset({0}))
        self._roots |= {name: frozenset({at}) for at, name in enumerate(region.arguments, first)}
        self._region(region, frozenset())
        return self._effects

    def _roots_of(self, *values: str) -> frozenset[int]:
        return frozenset().union(*(self._roots.get(value, ()) for value in values))

    def _region(self, region: Region, iterated: frozenset[int]) -> frozenset[int]:
        """The roots of what the region yields. `iterated` are those of a `for`'s subject."""
        yielded: frozenset[int] = frozenset()
        for operation in region.operations:
            if operation.kind == "yield":
                yielded = self._roots_of(*operation.operands)
            roots = iterated if operation.kind == "for_loop_variable" else self._step(operation)
            self._roots |= dict.fromkeys(operation.results, roots)
        return yielded

    def _step(self, operation: Operation) -> frozenset[int]:
        kind = operation.kind
        if kind in _MAY_FAIL or (
            kind == "construct" and not operation.text.startswith(_PLAIN_TYPES)
        ):
            self._effects |= Effects(may_fail=True)
        if kind in _WRITES:
            self._effects |= Effects(writes=self._roots_of(operation.operand(0)))
        if kind in ("template_instantiation", "can"):
            value, under_can = self._callee(operation.operand(0))
            self._callees |= dict.fromkeys(operation.results, (value, under_can or kind == "can"))
        if kind == "call":
            return self._call(operation)
        if kind in _REFERS:
            return self._roots_of(operation.operand(0))
        roots: frozenset[int] = frozenset()
        for region in operation.regions:
            self._roots |= dict.fromkeys(region.arguments, roots)
            roots |= self._region(region, roots)
        return roots

    def _callee(self, value: str) -> tuple[str, bool]:
        return self._callees.get(value, (value, False))

    def _call(self, call: Operation) -> frozenset[int]:
        arguments = call.operands[1:]
        value, under_can = self._callee(call.operand(0))
        function = self._functions.get(value)
        if under_can:
            effects = self._analysis.of_precondition(function, value, len(arguments))
        else:
            effects = self._analysis.of_call(function, value, len(arguments))
        written = self._roots_of(*(arguments[at] for at in effects.writes if at < len(arguments)))
        self._effects |= replace(effects, writes=written)
        return self._roots_of(*arguments) if "-> !rlc.ref<" in call.text else frozenset()

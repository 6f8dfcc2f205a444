"""Finds the functions that a game defines for tools to call: invariants, and rlc's hooks."""

from collections.abc import Iterator
from dataclasses import dataclass

from gamefuzz.targets.rulebook.declarations import Declarations
from gamefuzz.targets.rulebook.dump import Location, Operation
from gamefuzz.targets.rulebook.effects import EffectAnalysis, Effects
from gamefuzz.targets.rulebook.types import BOOL, FLOAT, INT, ClassType, Foreign, Type, is_nameable

INVARIANT = "invariant"
LOG = "log"
"""Stands for every function whose name starts with `log_`."""

_NOTHING = Foreign("void")


@dataclass(frozen=True)
class Hook:
    """One function of the game that a check calls."""

    check: str
    """The name of that check."""
    name: str
    location: Location
    parameters: tuple[Type, ...]
    result: Type
    is_method: bool
    may_write: bool
    """Whether it may change the game, which RL passes by reference."""

    def takes(self, type_: Type) -> bool:
        """Whether its first parameter is of this class, or of the template behind this class."""
        own = self.parameters[0]
        is_template = isinstance(type_, ClassType) and not is_nameable(own)
        return own.name == type_.name if is_template else own == type_


@dataclass(frozen=True)
class Hooks:
    found: tuple[Hook, ...]
    warnings: tuple[str, ...]
    """A line for each function that has a hook's name and the wrong types, so is never called."""

    def of(self, check: str) -> list[Hook]:
        return [hook for hook in self.found if hook.check == check]


def find_hooks(declarations: Declarations, game: Type) -> Hooks:
    """`game` is the type of the entry action's frame."""
    # The parameters and the possible results of each, as rlc's own tools look for them.
    signatures: dict[str, tuple[tuple[Type, ...], tuple[Type, ...]]] = {
        INVARIANT: ((game,), (BOOL,)),
        "get_num_players": ((), (INT,)),
        "get_current_player": ((game,), (INT,)),
        "score": ((game, INT), (FLOAT, INT)),
        "pretty_print": ((game,), (_NOTHING,)),
        LOG: ((game,), (INT, FLOAT)),
        "max_game_lenght": ((), (INT,)),
    }
    found, misfits = [], []
    for hook in _candidates(declarations, set(signatures) - {LOG}):
        parameters, results = signatures[hook.check]
        if hook.check == INVARIANT and hook.parameters:
            of_a_class = isinstance(hook.parameters[0], ClassType)
            parameters = hook.parameters[:1] if of_a_class else parameters
        if hook.parameters == parameters and (hook.result in results or results == (_NOTHING,)):
            found.append(hook)
        elif hook.check == INVARIANT or (game in hook.parameters and hook.check != LOG):
            misfits.append(hook)
    warnings = []
    for hook in misfits:
        parameters, results = signatures[hook.check]
        # Beside a hook of the right type, it is a helper that happens to share the name.
        if not any(each.name == hook.name and each.parameters == parameters for each in found):
            result = "" if results == (_NOTHING,) else f" -> {results[0]}"
            wanted = f"fun {hook.name}({', '.join(map(str, parameters))}){result}"
            if hook.is_method:
                wanted = f"fun {hook.name}(){result}"
            warnings.append(f"{hook.location}: {hook.name} is not checked; it must be `{wanted}`")
    return Hooks(tuple(found), tuple(warnings))


class _HookEffects(EffectAnalysis):
    """Also knows that `is_done` changes nothing, which spares most hooks a copy of the state.

    The analysis of bounds must not learn this, since it would change the benchmarks' drivers.
    """

    def of_call(self, function: Operation | None, value: str, parameters: int) -> Effects:
        if function and function.kind == "action_fun" and value in function.results[1:2]:
            return Effects()
        return super().of_call(function, value, parameters)


def _candidates(declarations: Declarations, names: set[str]) -> Iterator[Hook]:
    effects = _HookEffects(declarations)
    for function in declarations.of_kind("fun"):
        check = LOG if function.name.startswith("log_") else function.name
        is_named = function.name in names or function.name.startswith("log_")
        if is_named and function.region(1).operations and not declarations.is_library(function):
            yield _hook(declarations, effects, function, check)


def _hook(
    declarations: Declarations, effects: EffectAnalysis, function: Operation, check: str
) -> Hook:
    parameters = tuple(parameter.type for parameter in declarations.parameters(function, 1))
    return Hook(
        check,
        function.name,
        declarations.dump.location(function),
        parameters,
        declarations.result_type(function),
        is_method="is_member_function = true" in function.closing,
        may_write=0 in effects.of(function, len(parameters)).writes,
    )

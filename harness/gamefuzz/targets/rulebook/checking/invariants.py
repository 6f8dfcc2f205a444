"""Finds each value in a game's frame whose class has an invariant."""

from collections.abc import Iterator
from dataclasses import dataclass

from gamefuzz.targets.rulebook import expressions as ex
from gamefuzz.targets.rulebook.checking.hooks import Hook
from gamefuzz.targets.rulebook.declarations import Declarations, resume_point, statements_of
from gamefuzz.targets.rulebook.effects import Effects
from gamefuzz.targets.rulebook.expressions import Expr
from gamefuzz.targets.rulebook.frames import visible_fields
from gamefuzz.targets.rulebook.lifting import Lifter
from gamefuzz.targets.rulebook.types import BOOL, INT, AlternativeType, ArrayType, ClassType, Type


@dataclass(frozen=True)
class Loop:
    """A counter that goes over the elements of an array or a vector."""

    counter: Expr
    count: Expr


@dataclass(frozen=True)
class Site:
    """One call of an invariant."""

    hook: Hook
    place: Expr
    steps: tuple[Loop | Expr, ...]
    """The loops and the conditions around the call, outermost first."""


def invariant_sites(
    declarations: Declarations, invariants: list[Hook], state: Expr
) -> tuple[Site, ...]:
    return tuple(_Search(declarations, invariants).sites(state, ())) if invariants else ()


class _Search:
    def __init__(self, declarations: Declarations, invariants: list[Hook]) -> None:
        self._declarations, self._invariants = declarations, invariants
        self._lifter = Lifter(declarations)
        functions = declarations.of_kind("action_fun")
        self._actions = {declarations.result_type(function): function for function in functions}

    def sites(self, place: Expr, steps: tuple[Loop | Expr, ...]) -> Iterator[Site]:
        if isinstance(place, ex.Opaque):
            return
        yield from (Site(hook, place, steps) for hook in self._invariants if hook.takes(place.type))
        counter = ex.Constant(INT, f"gf_index_{len(steps)}")
        match place.type:
            case ArrayType(element=element, length=length):
                loop = Loop(counter, ex.number(length))
                yield from self.sites(ex.Element(element, place, counter), (*steps, loop))
            case AlternativeType(options=options):
                for option in options:
                    holds = ex.Option(BOOL, place, option, is_test=True)
                    value = ex.Option(option, place, option, is_test=False)
                    yield from self.sites(value, (*steps, holds))
            case ClassType() if element_type := self._declarations.vector_element(place.type):
                loop = Loop(counter, _method(INT, "size", place))
                yield from self.sites(_method(element_type, "get", place, counter), (*steps, loop))
            case ClassType(fields=fields):
                for index in range(len(fields)):
                    inner = list(self.sites(self._lifter.member(place, index), steps))
                    guard = self._in_scope(place, index) if inner else ()
                    for site in inner:
                        yield Site(
                            site.hook, site.place, (*steps, *guard, *site.steps[len(steps) :])
                        )

    def _in_scope(self, owner: Expr, index: int) -> tuple[Expr, ...]:
        """The condition, if any, under which a field has been given its value.

        A frame has room for all its variables from the start. Until the action reaches the
        declaration of one, it holds a blank value, which need not meet an invariant.
        """
        function = self._actions.get(owner.type)
        if function is None:
            return ()
        point, statements = self._lifter.member(owner, 0), statements_of(function)
        seeing = [each for each in statements if index in visible_fields(function, each).values()]
        if len(seeing) == len(statements):
            has_started = ex.Binary(BOOL, "!=", point, ex.number(0))
            return () if isinstance(owner, ex.State) else (has_started,)
        points = sorted({resume_point(each) for each in seeing})
        return (ex.joined("or", [ex.Binary(BOOL, "==", point, ex.number(at)) for at in points]),)


def _method(result: Type, name: str, *arguments: Expr) -> Expr:
    return ex.Call(result, name, arguments, is_method=True, effects=Effects(), callable=True)

"""The integers in a game's frame that a driver reports as feedback after each move."""

from collections import deque
from dataclasses import dataclass

from gamefuzz.targets.rulebook import expressions as ex
from gamefuzz.targets.rulebook.declarations import Declarations
from gamefuzz.targets.rulebook.effects import Effects
from gamefuzz.targets.rulebook.expressions import Expr
from gamefuzz.targets.rulebook.lifting import Lifter
from gamefuzz.targets.rulebook.types import BOOL, BYTE, INT, ArrayType, ClassType, Type

MOST_GAUGES = 48
MOST_VALUES = 512
"""Both cost time on every move. This is GAUGE_SLOTS in the runtime."""
_LONGEST_UNROLLED_ARRAY = 4
_CONTAINERS = ("Vector", "BoundedVector", "String", "Dict")


@dataclass(frozen=True)
class Gauge:
    """A run of Ints that lie side by side in memory, such as a board."""

    slot: int
    first: Expr
    count: int


def gauges(state: Expr, declarations: Declarations, lifter: Lifter) -> tuple[Gauge, ...]:
    """The resume point, integers, flags and container sizes, the least nested first."""
    found: list[Gauge] = []
    used = 0
    places = deque([state])
    while places and len(found) < MOST_GAUGES:
        place = places.popleft()
        first, count = _reading(place, declarations, lifter)
        if first and ex.is_evaluable(first) and used + count <= MOST_VALUES:
            found.append(Gauge(used, first, count))
            used += count
        else:
            places += _members(place, lifter, _LONGEST_UNROLLED_ARRAY)
    return tuple(found)


def _reading(place: Expr, declarations: Declarations, lifter: Lifter) -> tuple[Expr | None, int]:
    kind = place.type
    if isinstance(kind, ClassType) and kind.name in _CONTAINERS and declarations.is_standard(kind):
        return ex.Call(INT, "size", (place,), True, Effects(), callable=True), 1
    if kind in (BYTE, BOOL):
        return ex.Unary(INT, "int", place), 1
    count = _only_ints(kind)
    while count and (members := _members(place, lifter, 1)):
        place = members[0]
    return place if count and place.type == INT else None, count


def _members(place: Expr, lifter: Lifter, most_elements: int) -> list[Expr]:
    match place.type:
        case _ if isinstance(place, ex.Opaque):
            return []
        case ClassType(fields=fields):
            return [lifter.member(place, index) for index in range(len(fields))]
        case ArrayType(element=element, length=length):
            indices = range(min(length, most_elements))
            return [ex.Element(element, place, ex.number(index)) for index in indices]
    return []


def _only_ints(kind: Type) -> int:
    """How many Ints the type is made of, or 0 if it holds anything else."""
    match kind:
        case ArrayType():
            return kind.length * _only_ints(kind.element)
        case ClassType():
            counts = [_only_ints(member) for _, member in kind.fields]
            return sum(counts) if all(counts) else 0
    return int(kind == INT)

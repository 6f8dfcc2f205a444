"""Keeps the nodes of the messages sent so far, from which a strategy chooses one to mutate."""

from collections import defaultdict, deque
from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

from gamefuzz.model.tracing import Group, Traced

GROUP_SIZE = 256


class Node(NamedTuple):
    traced: Traced
    place: Any
    """Where it is in the message, in the terms of the message's grammar."""
    path: str


Weight = Callable[[int, str, bool], float]
"""Gives the weight of a node from its rank, its path and whether it is a leaf."""


class NodeList:
    """Keeps the newest nodes of each rank and path, so no flood of others displaces a rare one."""

    def __init__(self) -> None:
        # Plain tuples, since far more nodes are added than are ever drawn.
        self._groups: defaultdict[Group, deque[tuple[Traced, Any]]]
        self._groups = defaultdict(lambda: deque(maxlen=GROUP_SIZE))

    def __len__(self) -> int:
        return sum(map(len, self._groups.values()))

    @property
    def highest_rank(self) -> int:
        return max(rank for rank, _, _ in self._groups)

    def add(self, traced: Traced) -> None:
        for group, place in traced.nodes():
            self._groups[group].append((traced, place))

    def draw(self, random: Random, weight: Weight, *, remove: bool = False) -> Node | None:
        """Draws a node in proportion to its weight, or returns None if every weight is 0."""
        weights = [weight(*group) * len(nodes) for group, nodes in self._groups.items()]
        if not any(weights):
            return None
        ((group, nodes),) = random.choices(list(self._groups.items()), weights)
        index = random.randrange(len(nodes))
        node = Node(*nodes[index], path=group[1])
        if remove:
            del nodes[index]
            if not nodes:
                del self._groups[group]
        return node

"""Keeps the nodes of the messages sent so far, from which a strategy chooses one to mutate."""

from collections import defaultdict, deque
from collections.abc import Callable
from random import Random
from typing import NamedTuple

from gamefuzz.targets.rulebook.tracing.grammar import TRACE, Grammar, Subtree
from gamefuzz.workflows.strategies.taint import TracedMessage

GROUP_SIZE = 256


class Node(NamedTuple):
    traced: TracedMessage
    move: int
    subtree: Subtree | None
    """None for the root, the whole trace."""


Weight = Callable[[int, str], float]
"""Gives the weight of a node from its rank and its path."""


class NodeList:
    """Keeps the newest nodes of each rank and path, so no flood of others displaces a rare one."""

    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        # Plain tuples, since far more nodes are added than are ever drawn.
        self._groups: defaultdict[tuple[int, str], deque[tuple[TracedMessage, int, Subtree | None]]]
        self._groups = defaultdict(lambda: deque(maxlen=GROUP_SIZE))

    def __len__(self) -> int:
        return sum(map(len, self._groups.values()))

    @property
    def highest_rank(self) -> int:
        return max(rank for rank, _ in self._groups)

    def add(self, traced: TracedMessage) -> None:
        self._groups[traced.root_rank, TRACE].append((traced, -1, None))
        for index, move in enumerate(traced.message):
            subtrees = self._grammar.parse(move).subtrees
            for rank, subtree in zip(traced.ranks(index, subtrees), subtrees, strict=True):
                self._groups[rank, subtree.path].append((traced, index, subtree))

    def draw(self, random: Random, weight: Weight, *, remove: bool = False) -> Node | None:
        """Draws a node in proportion to its weight, or returns None if every weight is 0."""
        weights = [weight(*group) * len(nodes) for group, nodes in self._groups.items()]
        if not any(weights):
            return None
        ((group, nodes),) = random.choices(list(self._groups.items()), weights)
        index = random.randrange(len(nodes))
        node = Node(*nodes[index])
        if remove:
            del nodes[index]
            if not nodes:
                del self._groups[group]
        return node

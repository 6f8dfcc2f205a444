"""The paper's six strategies. Each chooses a node, and a mutation for it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import NamedTuple

from gamefuzz.workflows.strategies.instrument import Use
from gamefuzz.workflows.strategies.messages import TRACE, Grammar, Leaf
from gamefuzz.workflows.strategies.mutations import Mutation
from gamefuzz.workflows.strategies.nodes import Node, NodeList, Weight
from gamefuzz.workflows.strategies.templates import Template

_ANY = tuple(Mutation)
_BY_USE = {
    Use.COMPARED: Mutation.BOUNDARY,
    Use.INDEXED: Mutation.OTHER_RULE,
    Use.READ: Mutation.REPEAT,
    Use.WRITTEN: Mutation.REPEAT,
}


class Choice(NamedTuple):
    node: Node
    mutation: Mutation
    near: tuple[int, ...] = ()
    """The boundaries to try, where the game has shown its own."""


@dataclass(frozen=True)
class Situation:
    nodes: NodeList
    grammar: Grammar
    template: Template
    random: Random


@dataclass(frozen=True)
class Strategy:
    summary: str
    colour: str
    choose: Callable[[Situation], Choice]


def _first_of(now: Situation, *weights: Weight, remove: bool = False) -> Node:
    """By the first of the weights that any node has."""
    drawn = (now.nodes.draw(now.random, weight, remove=remove) for weight in weights)
    return next(node for node in drawn if node is not None)


def _is_root(rank: int, path: str) -> bool:
    return path == TRACE


def _greedy(now: Situation, *, memory: bool) -> Choice:
    highest = now.nodes.highest_rank
    node = _first_of(now, lambda rank, path: rank == highest, remove=memory)
    return Choice(node, now.random.choice(_ANY))


def _probabilistic(now: Situation, *, memory: bool) -> Choice:
    node = _first_of(now, lambda rank, path: rank, lambda rank, path: 1, remove=memory)
    return Choice(node, now.random.choice(_ANY))


def _templated(now: Situation) -> Choice:
    node = _first_of(now, lambda rank, path: path in now.template, _is_root)
    if node.branch is None:  # No message has had one of the template's fields yet.
        return Choice(node, Mutation.OWN_RULE)
    return Choice(node, now.random.choice(now.template[node.branch.path]))


def _by_use(now: Situation) -> Choice:
    def is_used_value(rank: int, path: str) -> bool:
        return rank > 0 and isinstance(now.grammar.rules.get(path), Leaf)

    node = _first_of(now, is_used_value, _is_root)
    if node.branch is None:
        return Choice(node, Mutation.OWN_RULE)
    traced, leaf = node.traced, (node.move, node.branch.first_leaf)
    fitting = dict.fromkeys(_BY_USE[use] for use in traced.uses(*leaf))
    # Whatever else the game did with the value, it computed with it, so another valid one fits.
    return Choice(node, now.random.choice([*fitting, Mutation.OWN_RULE]), traced.operands(*leaf))


STRATEGIES: Mapping[str, Strategy] = {
    "I.a": Strategy("greedy", "#0072B2", partial(_greedy, memory=False)),
    "I.b": Strategy("greedy with memory", "#56B4E9", partial(_greedy, memory=True)),
    "II.a": Strategy("probabilistic", "#D55E00", partial(_probabilistic, memory=False)),
    "II.b": Strategy("probabilistic with memory", "#E69F00", partial(_probabilistic, memory=True)),
    "III": Strategy("template", "#009E73", _templated),
    "IV": Strategy("by use", "#CC79A7", _by_use),
}

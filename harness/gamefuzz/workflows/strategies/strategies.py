"""Implements the six strategies. Each chooses a node of an earlier message, and a mutation."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import NamedTuple

from gamefuzz.targets.rulebook.tracing.grammar import TRACE, Grammar, Leaf
from gamefuzz.targets.rulebook.tracing.probes import Use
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
class CampaignState:
    nodes: NodeList
    grammar: Grammar
    template: Template
    random: Random


def _first_of(state: CampaignState, *weights: Weight, remove: bool = False) -> Node:
    """Draws a node by the first of the weights that is not zero for every node."""
    drawn = (state.nodes.draw(state.random, weight, remove=remove) for weight in weights)
    return next(node for node in drawn if node is not None)


def _is_root(rank: int, path: str) -> bool:
    return path == TRACE


def _greedy(state: CampaignState, *, memory: bool) -> Choice:
    highest = state.nodes.highest_rank
    node = _first_of(state, lambda rank, path: rank == highest, remove=memory)
    return Choice(node, state.random.choice(_ANY))


def _probabilistic(state: CampaignState, *, memory: bool) -> Choice:
    node = _first_of(state, lambda rank, path: rank, lambda rank, path: 1, remove=memory)
    return Choice(node, state.random.choice(_ANY))


def _templated(state: CampaignState) -> Choice:
    node = _first_of(state, lambda rank, path: path in state.template, _is_root)
    if node.subtree is None:  # No message has had one of the template's fields yet.
        return Choice(node, Mutation.OWN_RULE)
    return Choice(node, state.random.choice(state.template[node.subtree.path]))


def _by_use(state: CampaignState) -> Choice:
    def is_used_value(rank: int, path: str) -> bool:
        return rank > 0 and isinstance(state.grammar.rules.get(path), Leaf)

    node = _first_of(state, is_used_value, _is_root)
    if node.subtree is None:
        return Choice(node, Mutation.OWN_RULE)
    traced, leaf = node.traced, (node.move, node.subtree.first_leaf)
    fitting = dict.fromkeys(_BY_USE[use] for use in traced.uses(*leaf))
    # Whatever else the game did with the value, it computed with it, so another valid one fits.
    return Choice(node, state.random.choice([*fitting, Mutation.OWN_RULE]), traced.operands(*leaf))


CHOOSERS: Mapping[str, Callable[[CampaignState], Choice]] = {
    "I.a": partial(_greedy, memory=False),
    "I.b": partial(_greedy, memory=True),
    "II.a": partial(_probabilistic, memory=False),
    "II.b": partial(_probabilistic, memory=True),
    "III": _templated,
    "IV": _by_use,
}

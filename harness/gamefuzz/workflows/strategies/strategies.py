"""Implements the six strategies. Each chooses a node of an earlier message, and a mutation."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Any, NamedTuple

from gamefuzz.model.tracing import ROOT, Mutation, Use
from gamefuzz.workflows.strategies.nodes import Node, NodeList, Weight
from gamefuzz.workflows.strategies.templates import Template

_ANY = tuple(Mutation)
_BY_USE = {
    Use.COMPARED: Mutation.BOUNDARY,
    Use.INDEXED: Mutation.OTHER_RULE,
    Use.READ: Mutation.REPEAT,
    Use.WRITTEN: Mutation.REPEAT,
    Use.COPIED: Mutation.REPEAT,
    Use.SEARCHED: Mutation.BOUNDARY,
    Use.CONVERTED: Mutation.BOUNDARY,
}


class Choice(NamedTuple):
    node: Node
    mutation: Mutation
    near: tuple[Any, ...] = ()
    """The boundaries to try, where the target has shown its own."""


@dataclass(frozen=True)
class CampaignState:
    nodes: NodeList
    template: Template
    random: Random


def _first_of(state: CampaignState, *weights: Weight, remove: bool = False) -> Node:
    """Draws a node by the first of the weights that is not zero for every node."""
    drawn = (state.nodes.draw(state.random, weight, remove=remove) for weight in weights)
    return next(node for node in drawn if node is not None)


def _is_root(rank: int, path: str, is_leaf: bool) -> bool:
    return path == ROOT


def _greedy(state: CampaignState, *, memory: bool) -> Choice:
    highest = state.nodes.highest_rank
    node = _first_of(state, lambda rank, *_: rank == highest, remove=memory)
    return Choice(node, state.random.choice(_ANY))


def _probabilistic(state: CampaignState, *, memory: bool) -> Choice:
    node = _first_of(state, lambda rank, *_: rank, lambda *_: 1, remove=memory)
    return Choice(node, state.random.choice(_ANY))


def _templated(state: CampaignState) -> Choice:
    node = _first_of(state, lambda rank, path, _: path in state.template, _is_root)
    if node.path == ROOT:  # No message has had one of the template's fields yet.
        return Choice(node, Mutation.OWN_RULE)
    return Choice(node, state.random.choice(state.template[node.path]))


def _by_use(state: CampaignState) -> Choice:
    node = _first_of(state, lambda rank, path, is_leaf: rank > 0 and is_leaf, _is_root)
    if node.path == ROOT:
        return Choice(node, Mutation.OWN_RULE)
    traced, leaf = node.traced, node.place
    fitting = dict.fromkeys(_BY_USE[use] for use in traced.uses(leaf))
    # Whatever else the target did with the value, it computed with it, so another valid one fits.
    return Choice(node, state.random.choice([*fitting, Mutation.OWN_RULE]), traced.operands(leaf))


CHOOSERS: Mapping[str, Callable[[CampaignState], Choice]] = {
    "I.a": partial(_greedy, memory=False),
    "I.b": partial(_greedy, memory=True),
    "II.a": partial(_probabilistic, memory=False),
    "II.b": partial(_probabilistic, memory=True),
    "III": _templated,
    "IV": _by_use,
}

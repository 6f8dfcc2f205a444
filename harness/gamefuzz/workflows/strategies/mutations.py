"""Implements the four mutations of Becker et al. Each applies to any node of any grammar."""

from collections.abc import Sequence
from random import Random
from typing import Any

from gamefuzz.model.tracing import Grammar, Mutation
from gamefuzz.workflows.strategies.nodes import Node

REPEATS = (16, 256)


def mutated(
    grammar: Grammar[Any, Any, Any, Any],
    random: Random,
    node: Node,
    mutation: Mutation,
    near: Sequence[Any] = (),
) -> Any:
    """Returns the node's message after the mutation. `near` has what the node was compared with."""
    message, place = node.traced.message, node.place
    match mutation:
        case Mutation.BOUNDARY:
            for leaf in grammar.leaves(message, place):
                value = random.choice(grammar.boundaries(message, leaf, near))
                message = grammar.with_value(message, leaf, value)
        case Mutation.REPEAT:
            message = grammar.repeated(message, place, random.randint(*REPEATS), random)
        case Mutation.OWN_RULE:
            message = grammar.regenerated(message, place, random)
        case Mutation.OTHER_RULE:
            for part, rules in grammar.other_rules(message, place):
                message = grammar.derived(message, part, random.choice(rules), random)
    return message

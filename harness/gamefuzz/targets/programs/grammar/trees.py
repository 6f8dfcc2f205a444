"""A message as a parse tree. An edit splices a subtree in, and the result is never parsed again."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from gamefuzz.targets.programs.grammar.rules import Rules

Place = tuple[int, ...]
"""The way from the root to a node, as a position among the parts at each level."""


@dataclass(frozen=True, eq=False)
class Tree:
    rule: str
    parts: "tuple[Tree | bytes, ...]"
    is_edited: bool = False
    """An edit was made at or below this node."""
    text: bytes = field(init=False)

    def __post_init__(self) -> None:
        text = b"".join(part if isinstance(part, bytes) else part.text for part in self.parts)
        object.__setattr__(self, "text", text)

    @property
    def is_leaf(self) -> bool:
        return all(isinstance(part, bytes) for part in self.parts)

    def nodes(self) -> "Iterator[tuple[Place, Tree, int]]":
        """Yields each node with its place and its offset in the message, parents first."""
        pending: list[tuple[Place, Tree, int]] = [((), self, 0)]
        while pending:
            place, node, start = pending.pop()
            yield place, node, start
            end = start + len(node.text)
            for position, part in reversed(list(enumerate(node.parts))):
                end -= len(part if isinstance(part, bytes) else part.text)
                if isinstance(part, Tree):
                    pending.append(((*place, position), part, end))

    def lineage(self, place: Place) -> "list[Tree]":
        """Returns the nodes from the root down to the one at this place."""
        nodes = [self]
        for position in place:
            part = nodes[-1].parts[position]
            assert isinstance(part, Tree)
            nodes.append(part)
        return nodes

    def at(self, place: Place) -> "Tree":
        return self.lineage(place)[-1]

    def spliced(self, place: Place, parts: "Iterable[Tree | bytes]", *, is_edit: bool) -> "Tree":
        """Returns the tree with other parts in the node at this place."""
        *above, old = self.lineage(place)
        node = Tree(old.rule, tuple(parts), is_edit or old.is_edited)
        for parent, position in zip(above[::-1], place[::-1], strict=True):
            siblings = (*parent.parts[:position], node, *parent.parts[position + 1 :])
            node = Tree(parent.rule, siblings, is_edit or parent.is_edited)
        return node


def joined(parts: Iterable[Tree | bytes]) -> tuple[Tree | bytes, ...]:
    """Joins each run of bytes."""
    result: list[Tree | bytes] = []
    for part in parts:
        if isinstance(part, bytes) and result and isinstance(result[-1], bytes):
            result[-1] += part
        else:
            result.append(part)
    return tuple(result)


def as_parts(rules: Rules, rule: str, parts: Iterable[Tree | bytes]) -> tuple[Tree | bytes, ...]:
    """Returns what a match adds to its parent: a node, unless it is a letter or empty."""
    node = Tree(rule, joined(parts))
    return (node,) if rule in rules.fields and node.text else node.parts


def with_lengths(rules: Rules, tree: Tree) -> Tree:
    """Makes each length that no edit has touched count the first node of the rule it measures.

    That node may hold the digits of a length, so all lengths grow from 0 until none changes.
    """
    sizes: dict[str, int] = {}
    while rules.lengths:
        # Children first, since a parent's splice would drop them.
        for place, node, _ in list(tree.nodes())[::-1]:
            if node.rule in rules.lengths and not node.is_edited:
                digits = b"%d" % sizes.get(rules.lengths[node.rule], 0)
                tree = tree.spliced(place, [digits], is_edit=False)
        measured = [node for _, node, _ in tree.nodes() if node.rule in rules.lengths.values()]
        earlier, sizes = sizes, {node.rule: len(node.text) for node in measured[::-1]}
        if sizes == earlier:
            break
    return tree

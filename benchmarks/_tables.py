"""Markdown tables, as the docs hold them."""

import itertools
from collections.abc import Iterable, Sequence


def print_table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints each row as it comes, since one may take long to measure."""
    for row in itertools.chain([head, ["---"] * len(head)], rows):
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print(flush=True)

"""Finds the field of a game's frame that holds each `frm` variable.

The dump does not say. The frame holds `resume_index`, and then each variable in program order.
"""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import count

from gamefuzz.targets.rulebook.declarations import REMEMBERED
from gamefuzz.targets.rulebook.dump import Operation, Region


@lru_cache(maxsize=REMEMBERED)
def visible_fields(function: Operation, statement: Operation) -> Mapping[str, int]:
    """The field of each frame variable that the statement can see, by its value in the dump."""
    fields = count(1)

    def stored(values: Sequence[str], header: str) -> dict[str, int]:
        types = re.split(r"%\w+: ", header)[1:]
        return {
            value: next(fields)
            for value, text in zip(values, types, strict=False)
            if text.startswith("!rlc.frame")
        }

    def search(region: Region) -> dict[str, int] | None:
        visible: dict[str, int] = {}
        for operation in region.operations:
            if operation is statement:
                return visible
            for inner in operation.regions:
                if (found := search(inner)) is not None:
                    return visible | found
            if operation.kind == "action":
                visible |= stored(operation.results, operation.region(0).header)
            elif operation.kind == "decl" and '" : !rlc.frame' in operation.text:
                visible |= dict.fromkeys(operation.results, next(fields))
        return None

    body = function.region(1)
    return stored(body.arguments, body.header) | (search(body) or {})

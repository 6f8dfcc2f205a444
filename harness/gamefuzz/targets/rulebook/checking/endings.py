"""What the text of an entry action says about how its games can end."""

from gamefuzz.targets.rulebook.declarations import statements_of
from gamefuzz.targets.rulebook.dump import Operation, Region
from gamefuzz.targets.rulebook.frames import visible_fields

_ARITHMETIC = {"constant", "storage_cast", "member_access", "add", "sub", "mul", "brackes", "yield"}
_ASSIGNMENTS = {"implicit_assign", "builtin_assign"}
_LOOPS = {"while", "for", "for_field"}


def is_endless(function: Operation) -> bool:
    """Whether the action is written never to end: a `while true` with no `break` or `return`."""
    return all(operation.kind != "return" for operation in function.walk()) and any(
        operation.kind == "while"
        and operation.region(0).operations[0].text.startswith(" true ")
        and not _breaks(operation.region(1))
        for operation in function.region(1).operations
    )


def _breaks(body: Region) -> bool:
    return any(
        operation.kind == "break"
        or (operation.kind not in _LOOPS and any(map(_breaks, operation.regions)))
        for operation in body.operations
    )


def tallies(function: Operation) -> frozenset[int]:
    """The frame's integers that the action reads only to update them, such as a count of moves.

    They cannot decide a move or an ending, so states that differ only in them have one future.
    """
    fields = visible_fields(function, statements_of(function)[-1])
    body = function.region(1)
    return frozenset(
        fields[value]
        for operation in body.operations
        if operation.kind == "decl" and ": !rlc.frame<!rlc.int<" in operation.text
        for value in operation.results
        if value in fields and not _is_read(body, value)
    )


def _is_read(region: Region, variable: str) -> bool:
    return any(
        variable in operation.operands
        or any(_is_read(inner, variable) for inner in operation.regions)
        for operation in region.operations
        if not _only_updates(operation, variable)
    )


def _only_updates(statement: Operation, variable: str) -> bool:
    """Whether the statement assigns to the variable, and can neither fail nor do anything else."""
    if statement.kind != "exp":
        return False
    steps = statement.region(0).operations
    names = {value for step in steps if step.operands == [variable] for value in step.results}
    casts = {value for step in steps if step.kind == "storage_cast" for value in step.results}
    return all(
        step.kind in _ARITHMETIC
        or (step.kind in _ASSIGNMENTS and step.operand(0) in {variable, *(names & casts)})
        for step in steps
    )

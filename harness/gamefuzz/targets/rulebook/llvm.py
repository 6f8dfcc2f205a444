"""Prepares rlc's LLVM IR for an older clang, which can add a sanitizer and optimise further."""

import re
from collections.abc import Iterable

_NEWER_SYNTAX = re.compile(
    rb"\bcaptures\([^)]*\)|\bdead_on_return\b|\bsamesign\b|, errnomem: \w+|(?<=inbounds) nuw\b"
)


def portable_ir(ir: bytes, attribute: str = "") -> bytes:
    """Drops hints that only newer LLVM knows, and gives each defined function the attribute."""
    lines = []
    for line in ir.split(b"\n"):
        if not line.startswith(b"@"):  # A global may be a string of the game's.
            line = _NEWER_SYNTAX.sub(b"", line)
        if re.match(rb"define .*@main\(", line):  # The game's own would clash with the engine's.
            line = line.replace(b"define ", b"define internal ", 1)
        if attribute and line.startswith(b"define "):
            line = re.sub(
                rb"((?: comdat\S*)?(?: !dbg !\d+)? \{)$", rb" %b\1" % attribute.encode(), line
            )
        lines.append(line)
    return b"\n".join(lines)


def apart_from_game(ir: bytes, functions: Iterable[str]) -> bytes:
    """Declares that these `ext fun` reach no memory of the game's, except through arguments.

    A precondition that the driver has tested then need not be evaluated again by the move.
    """
    names = "|".join(functions).encode()
    effects = b" memory(argmem: readwrite, inaccessiblemem: readwrite)"
    return re.sub(
        rb"(?m)^declare void @rl_(?:%b)_(?:_\w+)?\(.*\)$" % names,
        lambda found: re.sub(rb"\bptr\b", b"ptr nocapture", found[0]) + effects,
        ir,
    )

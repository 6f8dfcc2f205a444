"""Makes rlc's LLVM IR readable by an older clang, which can then add a sanitizer to it."""

import re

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

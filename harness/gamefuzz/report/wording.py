"""Formats numbers and names for a reader."""

import math
import re
import zlib
from collections.abc import Sequence

from gamefuzz.analysis.survival import Bound, Estimate

MISSING = "\N{EN DASH}"
TIMES = "\N{MULTIPLICATION SIGN}"
_SIGNS = {Bound.EXACT: "", Bound.AT_LEAST: "≥ ", Bound.AT_MOST: "≤ "}


def number(value: float, *, whole: bool = False) -> str:
    """Writes a number to three significant digits, or with `whole` at least to the unit."""
    if math.isnan(value):
        return MISSING
    if math.isinf(value):
        return "∞"
    rounded = value if whole and abs(value) >= 100 else float(f"{value:.3g}")
    if abs(rounded) >= 100 or rounded == 0:
        return f"{rounded:,.0f}"
    return f"{rounded:.{2 - math.floor(math.log10(abs(rounded)))}f}".rstrip("0").rstrip(".")


def bounded(value: float, bound: Bound, *, whole: bool = False) -> str:
    return _SIGNS[bound] + number(value, whole=whole)


def duration(seconds: float, bound: Bound = Bound.EXACT) -> str:
    """Writes a time with its unit: in milliseconds if it is under a second."""
    if 0 < float(f"{seconds:.3g}") < 1:
        return f"{bounded(seconds * 1000, bound)} ms"
    return f"{bounded(seconds, bound)} s"


def interval(estimate: Estimate, *, whole: bool = False) -> str:
    """Writes an estimate's interval, if it has one. An end hidden by censoring is infinite or 0."""
    if math.isnan(estimate.low):
        return ""
    return f"[{number(estimate.low, whole=whole)}, {number(estimate.high, whole=whole)}]"


def p_value(p: float) -> str:
    return "p < 0.0001" if p < 0.0001 else f"p = {number(p)}"


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def file_stem(name: str) -> str:
    """Makes a name safe in a path and in LaTeX, and keeps it distinct from other names."""
    safe = re.sub(r"[^A-Za-z0-9_-]+", "_", name)[:80]
    return name if safe == name else f"{safe}-{zlib.crc32(name.encode()):08x}"


def numbered(stem: str, position: int) -> str:
    """Names the files of several things of one kind: NAME, NAME-2, NAME-3."""
    return f"{stem}-{position + 1}" if position else stem

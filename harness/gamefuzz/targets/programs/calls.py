"""The trace of one message: the C library calls whose arguments held its bytes."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamefuzz.model.tracing import Bug, Use
from gamefuzz.targets.programs.record import FLOW

_USES = (Use.COPIED, Use.COMPARED, Use.SEARCHED, Use.CONVERTED)
"""In the order of `enum Use` in c/record.h."""
_LOST = len(_USES)
Span = tuple[int, int]


class Call(NamedTuple):
    backtrace: int
    """A hash of each caller's module and offset, which is the same in every run."""
    function: str
    use: Use
    spans: tuple[Span, ...]
    """The runs of the message, as [start, end), that taint the arguments."""
    operand: bytes
    """The first 32 bytes of the untainted side of a comparison or search, if it has one."""
    value: int
    """A hash of the tainted bytes."""


@dataclass(frozen=True)
class CallTrace:
    calls: tuple[Call, ...]
    """The distinct calls, sorted, so that the order in which threads ran does not show."""
    counts: tuple[int, ...]
    """The number of distinct values at each backtrace."""
    bug: Bug | None
    replies: tuple[bytes, ...]
    reached: float
    """The share of the message's bytes that tainted an argument."""
    followed: float
    """The mean, over its bytes, of the share of a byte's calls in which it still had its taint."""
    is_whole: bool
    """False if the record filled up, or if the program failed only under the tracer."""
    output: str
    """The end of what the program printed."""


def read_calls(flows: bytes) -> tuple[tuple[Call, ...], list[Span]]:
    """Returns the tainted calls, and the parts of the message that others got without taint.

    A call that was still being written when the program ended is left out.
    """
    rows = list(FLOW.iter_unpack(flows))
    calls = {
        Call(
            backtrace,
            name.rstrip(b"\0").decode(),
            _USES[use],
            tuple(row[2:4] for row in rows[at : at + runs]) if runs > 1 else ((start, end),),
            operand[:size],
            value,
        )
        for at, (backtrace, value, start, end, runs, use, size, name, operand) in enumerate(rows)
        if runs and use != _LOST
    }
    losses = {
        (backtrace, start, end)
        for backtrace, _, start, end, runs, use, *_ in rows
        if runs and use == _LOST
    }
    return tuple(sorted(calls)), [(start, end) for _, start, end in losses]


def value_counts(calls: Sequence[Call]) -> tuple[int, ...]:
    values = dict.fromkeys((call.backtrace, call.value) for call in calls)
    return tuple(Counter(backtrace for backtrace, _ in values).values())


def shares(calls: Sequence[Call], losses: Iterable[Span], size: int) -> tuple[float, float]:
    """Returns `reached` and `followed` for a message of that size."""
    kept = _depths((span for call in calls for span in call.spans), size)
    seen = kept + _depths(losses, size)
    return float(np.mean(kept > 0)), float(np.mean(kept / np.maximum(seen, 1)))


def _depths(spans: Iterable[Span], size: int) -> NDArray[np.int64]:
    """Counts the spans that cover each byte."""
    steps = [0] * (size + 1)
    for start, end in spans:
        steps[start] += 1
        steps[end] -= 1
    return np.cumsum(steps[:size], dtype=np.int64)

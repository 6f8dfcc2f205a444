"""The payoffs that Becker et al. define, and their Table I. Every logarithm is to base 2."""

import math
from collections.abc import Sequence
from enum import StrEnum
from itertools import accumulate
from pathlib import Path


class Payoff(StrEnum):
    ENTROPY = "entropy"
    POWER = "power"
    COMBINED = "combined"


PAPER_TABLES = {f"becker-{it}": Path(__file__).with_name(f"{it}.csv") for it in Payoff}


def entropy(counts: Sequence[int]) -> float:
    """Returns a message's entropy in bits, given its distinct values at each backtrace reached."""
    total = sum(counts)
    # An exact sum, so that the order in which backtraces were reached cannot matter.
    return math.fsum(count / total * math.log2(total / count) for count in counts)


def power(counts: Sequence[int]) -> float:
    return math.sqrt(sum(count * count for count in counts))


def running_payoff(scores: Sequence[float]) -> list[float]:
    """Returns the best score so far over log t, after each message t from the second on."""
    best = list(accumulate(scores, max))
    return [best[t - 1] / math.log2(t) for t in range(2, len(scores) + 1)]


def final_payoff(scores: Sequence[float]) -> float:
    return max(scores) / math.log2(len(scores))

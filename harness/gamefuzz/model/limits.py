"""The limits that a running target is held to."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    cap_seconds: float | None = None
    hang_seconds: float = math.inf
    """For one input, which is how a benchmark tells a hang."""
    memory_mb: int = 2**31
    start_seconds: float = 60.0
    """From the start of the process to its first input."""
    move_seconds: float = math.inf
    """For one move, which tells a hang from a game that is only long."""

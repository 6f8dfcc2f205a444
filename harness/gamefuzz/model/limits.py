"""The limits that a running target is held to."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    cap_seconds: float | None
    hang_seconds: float
    """For one input."""
    memory_mb: int
    start_seconds: float = 60.0
    """From the start of the process to its first input."""

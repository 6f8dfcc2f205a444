"""A second implementation, which is played in step with the game that is being fuzzed."""

from dataclasses import dataclass
from pathlib import Path

from gamefuzz.model.games import Source


@dataclass(frozen=True)
class Against:
    source: Source
    mapping: Path | None = None
    """A file that rewrites an RL game's moves as the opposite game's. If both games are in RL, it
    rewrites those of the one being fuzzed."""

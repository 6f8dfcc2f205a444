"""Finds the random play that a series is to be set beside."""

from collections.abc import Iterable

from gamefuzz.analysis.cells import Grid, Series
from gamefuzz.model.variants import MoveDecoder
from gamefuzz.variants import VARIANTS


def is_random_play(grid: Grid, series: Series) -> bool:
    """Whether it plays blind. With a part of the user's own it may not, and so is no baseline."""
    entry = grid.manifest.config.variants.get(series.label)
    if entry is None or entry.parts or entry.variant not in VARIANTS:
        return False
    decoder = VARIANTS[entry.variant].decoder
    return isinstance(decoder, MoveDecoder) and decoder.blind


def baseline_of(grid: Grid, series: Series, among: Iterable[Series]) -> Series | None:
    """The random play most like `series`: in its framework, and then under its engine.

    Random play itself has none.
    """
    if is_random_play(grid, series):
        return None
    return min(
        (each for each in among if is_random_play(grid, each)),
        key=lambda it: (grid.framework(it) != grid.framework(series), it.engine != series.engine),
        default=None,
    )

"""Turns coverage curves into samples: the edges at a time, and the time to a number of edges."""

import numpy as np

from gamefuzz.analysis.bugs import with_event
from gamefuzz.analysis.cells import Cell
from gamefuzz.analysis.survival import Floats


def edges_at(cell: Cell, times: Floats) -> Floats:
    """A row for each trial whose coverage is known, and a column for each time.

    A trial that ended early keeps the edges that it had. One that crashed without a curve has none.
    """
    rows = [
        np.append(0, edges)[np.searchsorted(np.minimum(seconds, cell.cap), times, side="right")]
        for (seconds, _, edges), crashed in zip(cell.curves, cell.cut_short, strict=False)
        if len(edges) or crashed
    ]
    return np.array(rows, dtype=float).reshape(len(rows), len(times))


def final_edges(cell: Cell) -> Floats:
    return edges_at(cell, np.array([cell.cap]))[:, 0]


def telling_level(old: Cell, new: Cell) -> float | None:
    """The number of edges at which to time two cells, or None if either has no coverage.

    It is the least that the lower half of all their trials ended without, or else the median. Lost
    edges and slower growth both show there. It does not depend on which cell a trial is in, so a
    permutation test of the times stays valid.
    """
    before, after = final_edges(old), final_edges(new)
    if not len(before) or not len(after):
        return None
    pooled = np.sort(np.concatenate([before, after]))
    return float(min(pooled[(len(pooled) - 1) // 2] + 1, pooled[len(pooled) // 2]))


def covering(cell: Cell, level: float) -> Cell:
    """The cell in which reaching `level` edges is a find. Unmeasured trials are left out."""
    first = np.full((2, cell.trials), np.nan)
    for trial, curve in enumerate(cell.curves):
        if len(enough := np.flatnonzero(curve[2] >= level)):
            first[:, trial] = curve[:2, enough[0]]
    known = np.array([curve.size > 0 for curve in cell.curves], dtype=bool) | cell.cut_short
    return with_event(cell, first[0], first[1], known)

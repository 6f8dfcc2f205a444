"""Says when each distinct bug was reached and seen, and which bugs tell the variants apart."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gamefuzz.analysis.cells import Cell, Flags, Grid, Series
from gamefuzz.analysis.events import BUG_MEASURES
from gamefuzz.analysis.survival import Floats
from gamefuzz.storage.rows import PLANTED, Outcome

AT_ONCE_SECONDS = 0.1


def with_event(cell: Cell, seconds: Floats, execs: Floats, known: Flags | None = None) -> Cell:
    """The same trials, as if they had looked only for an event that came at these times.

    NaN marks a trial without the event. If such a trial ended early by a crash, or in a run that
    should have gone on to the cap, it counts as crashed, so that it cannot gain from its end.
    Trials that are not `known` are left out.
    """
    happened = ~np.isnan(seconds)
    known = np.full(cell.trials, True) if known is None else known
    crashed = cell.cut_short & ~happened
    measures = cell.measures | {
        "seconds": np.where(happened, seconds, cell.measures["observed_seconds"]),
        "execs": np.where(happened, execs, cell.measures["observed_execs"]),
    }
    outcomes = Counter({it: n for it, n in cell.outcomes.items() if not it.is_measured})
    outcomes[Outcome.FOUND] = int((happened & known).sum())
    outcomes[Outcome.OTHER_CRASH] = int((crashed & known).sum())
    outcomes[Outcome.TIMEOUT] = int((~happened & ~crashed & known).sum())
    return replace(
        cell,
        outcomes=outcomes,
        measures={name: values[known] for name, values in measures.items()},
        found=happened[known],
        crashed=crashed[known],
        stopped=(cell.stopped & ~happened)[known],
        bugs={},
        curves=(),
    )


def _times(cell: Cell, bug: str) -> Floats:
    return cell.bugs.get(bug, np.full((len(BUG_MEASURES), cell.trials), np.nan))


def seen(cell: Cell, bug: str) -> Cell:
    """The cell in which only the sight of this bug is a find."""
    seconds, execs, _, _ = _times(cell, bug)
    return with_event(cell, seconds, execs)


def reached(cell: Cell, bug: str) -> Cell:
    """The cell in which running this bug's code is a find. To see a bug is to have reached it."""
    seconds, execs, reached_seconds, reached_execs = _times(cell, bug)
    return with_event(cell, np.fmin(seconds, reached_seconds), np.fmin(execs, reached_execs))


def seen_bugs(cell: Cell) -> list[str]:
    """The bugs that at least one of the cell's trials saw."""
    return [bug for bug, times in cell.bugs.items() if not np.isnan(times[0]).all()]


@dataclass(frozen=True, eq=False)
class Bug:
    """One bug at one depth of one game, with the trials of each series that could find it."""

    game: str
    depth: int
    name: str
    seen: Mapping[Series, Cell]
    reached: Mapping[Series, Cell]
    """Empty unless the bug's code says when it is reached."""

    @cached_property
    def is_found_at_once(self) -> bool:
        """Whether half of the trials of every series saw it within AT_ONCE_SECONDS."""
        tried = [cell for cell in self.seen.values() if cell.attempts]
        quick = [2 * cell.finds_within(AT_ONCE_SECONDS) >= cell.attempts for cell in tried]
        return bool(quick) and all(quick)

    @property
    def finders(self) -> list[Series]:
        return [series for series, cell in self.seen.items() if cell.finds]

    @property
    def only_finder(self) -> Series | None:
        """The one series that found it, provided that another one tried."""
        tried = sum(bool(cell.trials) for cell in self.seen.values())
        return self.finders[0] if len(self.finders) == 1 and tried > 1 else None


def distinct_bugs(grid: Grid) -> list[Bug]:
    """Every bug that a trial saw or reached, and every real bug, found or not."""
    bugs = []
    for (game, depth), cells in grid.places.items():
        real = {source.bug for cell in cells.values() if (source := cell.source) and source.bug}
        for name in sorted({*real, *(name for cell in cells.values() for name in cell.bugs)}):
            able = {s: cell for s, cell in cells.items() if _can_find(grid, game, s, name)}
            marked = name in real or any(
                not np.isnan(_times(cell, name)[2]).all() for cell in able.values()
            )
            sights = {series: seen(cell, name) for series, cell in able.items()}
            reaches = {series: reached(cell, name) for series, cell in able.items() if marked}
            bugs.append(Bug(game, depth, name, sights, reaches))
    return bugs


def is_planted(bug: str) -> bool:
    return bug.partition(":")[0] == PLANTED


def _can_find(grid: Grid, game: str, series: Series, bug: str) -> bool:
    """Two implementations of a game share their planted bugs, and no others."""
    if is_planted(bug):
        return True
    framework = grid.framework(series)
    return any(
        bug in cell.bugs or (cell.source and cell.source.bug == bug)
        for other, cells in grid.games[game].items()
        if grid.framework(other) == framework
        for cell in cells.values()
    )


def first_bugs(grid: Grid) -> list[Bug]:
    """One entry for each game and depth, which stands for whichever bug a trial found first."""
    return [Bug(game, depth, "", cells, {}) for (game, depth), cells in grid.places.items()]

"""Makes the compact table that has one entry for each variant and game."""

from collections.abc import Mapping

from gamefuzz.analysis.cells import Cell, Grid, Metric
from gamefuzz.analysis.estimates import deepest_found
from gamefuzz.analysis.survival import point_median
from gamefuzz.report.layout import a_bug, is_large
from gamefuzz.report.tables import Entry, Table
from gamefuzz.report.wording import duration


def _tally(cell: Cell, cap: float) -> str:
    return f"{cell.finds_within(cap)}/{cell.trials}"


def _time(cell: Cell, cap: float) -> str:
    median = point_median(cell.samples[Metric.SECONDS].censored_at(cap))
    return f" in {duration(median.value, median.bound)}"


def reach(cells: Mapping[int, Cell], cap: float) -> str:
    """Describes the deepest bug that half of the trials found within `cap`, and the next one tried.

    Each has its count of finds, since one trial more or fewer can move the first to the second.
    """
    cells = {depth: cell for depth, cell in cells.items() if cell.trials}
    deepest = deepest_found(cells, within=cap) or 0
    shown = [depth for depth in cells if depth >= deepest][: 2 if deepest else 1]
    return "; ".join(
        (f"{depth}: " if cells[depth].has_depth else "")
        + _tally(cells[depth], cap)
        + (_time(cells[depth], cap) if depth == deepest else "")
        for depth in shown
    )


def overview_table(grid: Grid) -> Table:
    """Has a row for each variant, or with many games a row for each game."""
    games, names = list(grid.games), list(map(grid.name, grid.series))
    entries: list[list[Entry]] = [
        [reach(grid.games[game].get(series, {}), grid.cap) or None for game in games]
        for series in grid.series
    ]
    caption = (
        f"The deepest bug that half of the trials found within {grid.cap:g} s, as depth: "
        "finds/trials, with the median time. Then comes the next depth tried."
        if grid.has_depths
        else f"The trials that found {a_bug(grid)} within {grid.cap:g} s, over all trials, with "
        "the median time if half of them did."
    )
    if is_large(grid):
        rows = [[game, *own] for game, *own in zip(games, *entries, strict=True)]
        return Table("variants-by-game", caption, ["game", *names], rows)
    rows = [[name, *own] for name, own in zip(names, entries, strict=True)]
    return Table("variants-by-game", caption, ["variant", *games], rows)

"""Fits a report's words and layout to its experiment: its kind of bug, its depths and its size."""

from collections.abc import Sequence
from dataclasses import replace

from gamefuzz.analysis.baseline import is_random_play
from gamefuzz.analysis.cells import Grid, Series
from gamefuzz.report.page import Block, Group
from gamefuzz.report.tables import Table

MOST_OPEN_GAMES = 8
"""With more games, whatever comes once for each is folded away."""
_DEPTH_COLUMNS = ("depth", "depths", "ratio depths")


def is_large(grid: Grid) -> bool:
    return len(grid.games) > MOST_OPEN_GAMES


def by_game(grid: Grid, title: str, blocks: Sequence[Block]) -> list[Block]:
    """Blocks that grow with the number of games, folded under `title` if those are many."""
    if blocks and is_large(grid):
        return [Group(title, blocks)]
    return list(blocks)


def has_one_bug(grid: Grid, game: str | None = None) -> bool:
    """Whether only one known bug counts as a find, in this game or else in each."""
    return grid.is_depth_study or all(map(grid.has_real_bug, [game] if game else grid.games))


def a_bug(grid: Grid, game: str | None = None) -> str:
    """What a trial finds."""
    return "the bug" if has_one_bug(grid, game) else "a bug"


def first_bug(grid: Grid, game: str | None = None) -> str:
    """What a trial is timed to."""
    return "the bug" if has_one_bug(grid, game) else "the first bug"


def place_name(grid: Grid, game: str, depth: int) -> str:
    return f"{game}, depth {depth}" if grid.has_depth(game) else game


def marked_name(grid: Grid, series: Series) -> str:
    """A series' name, which says that it is random play if the label does not."""
    unsaid = is_random_play(grid, series) and "random" not in grid.name(series).lower()
    return grid.name(series) + " (random play)" * unsaid


def fit_depths(grid: Grid, table: Table) -> Table:
    """Drops a table's columns about depth if no game has one."""
    if grid.has_depths:
        return table
    kept = [at for at, title in enumerate(table.columns) if title not in _DEPTH_COLUMNS]
    rows = [[row[at] for at in kept] for row in table.rows]
    return replace(table, columns=[table.columns[at] for at in kept], rows=rows)

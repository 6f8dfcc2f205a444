"""An experiment as a game: variants against games and depths, paid in bugs found per second."""

import numpy as np

from gamefuzz.analysis.cells import Cell, Grid, Metric
from gamefuzz.analysis.payoff_measured import Measurements
from gamefuzz.analysis.survival import Floats, Sample
from gamefuzz.storage.rows import Outcome

_MEANING = (
    "The payoff is a variant's finds per second of fuzzing, in which a capped or crashed trial "
    "adds the whole cap and no find, as a share of the best variant's on that target. A find "
    "counts as at least 10 ms."
)
_RESOLUTION_SECONDS = 0.01
"""About what it takes to start a target. Among quicker finds, a ratio of times shows only noise."""
_NO_FIND = np.array([[0.0, 1.0]])
_LISTED = 8


def target_name(game: str, depth: int) -> str:
    return f"{game} {depth}"


def find_rates(grid: Grid) -> Measurements:
    """The rate of a split of the time is the same mix of the rates, as a game requires."""
    cells: dict[tuple[str, str], Floats] = {}
    targets, unfinished, skipped, unfit = [], [], [], []
    for game, by_series in grid.games.items():
        unfit += [f"{grid.name(each)} on {game}" for each in grid.series if each not in by_series]
        for depth in sorted({depth for by_depth in by_series.values() for depth in by_depth}):
            target = target_name(game, depth)
            column = {series: by_depth.get(depth) for series, by_depth in by_series.items()}
            if not all(cell and _is_known(cell) for cell in column.values()):
                unfinished.append(target)
                continue
            targets.append(target)
            for series in grid.series:
                cell = column.get(series)
                sample = cell.samples.get(Metric.SECONDS) if cell else None
                if cell and sample is None:
                    skipped.append(f"{grid.name(series)} on {target}")
                cells[grid.name(series), target] = _NO_FIND if sample is None else _trials(sample)
    remarks = {
        "Skipped by give_up_after, and scored as not found": skipped,
        "Scored as not found, since the variant does not fit the game": unfit,
        "Left out, since some variant has no result there": unfinished,
    }
    notes = tuple(f"{remark}: {some_of(names)}." for remark, names in remarks.items() if names)
    strategies = tuple(map(grid.name, grid.series))
    return Measurements(strategies, tuple(targets), cells, _rate, _MEANING, notes)


def some_of(names: list[str] | tuple[str, ...]) -> str:
    more = f" and {len(names) - _LISTED} more" if len(names) > _LISTED else ""
    return ", ".join(names[:_LISTED]) + more


def _is_known(cell: Cell) -> bool:
    return Metric.SECONDS in cell.samples or cell.outcomes[Outcome.SKIPPED] > 0


def _trials(sample: Sample) -> Floats:
    return np.column_stack([sample.found, np.maximum(sample.values, _RESOLUTION_SECONDS)])


def _rate(means: Floats) -> Floats:
    return np.asarray(means[..., 0] / means[..., 1])

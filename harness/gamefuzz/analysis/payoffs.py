"""Finds the payoffs in a CSV file, a strategies folder or an experiment, and solves their game."""

import os
from pathlib import Path

import numpy as np

from gamefuzz.analysis.becker import PAPER_TABLES, Payoff
from gamefuzz.analysis.becker.games import strategy_payoffs
from gamefuzz.analysis.cells import Cell, Grid, Metric, grid_of
from gamefuzz.analysis.equilibrium import (
    Measurements,
    Solution,
    solve,
    solve_measured,
    some_of,
    target_name,
)
from gamefuzz.analysis.payoff_csv import read_payoff_csv
from gamefuzz.analysis.survival import RESOLUTION_SECONDS, Floats, Sample
from gamefuzz.config.names import look_up
from gamefuzz.errors import InputError
from gamefuzz.storage.campaigns import holds_campaigns, load_campaigns
from gamefuzz.storage.reader import load_results
from gamefuzz.storage.rows import Outcome

_MEANING = (
    "The payoff is a variant's finds per second of fuzzing, in which a capped or crashed trial "
    "adds the whole cap and no find, as a share of the best variant's on that target. A find "
    "counts as at least 10 ms."
)
_NO_FIND = np.array([[0.0, 1.0]])


def solve_equilibrium(source: str | os.PathLike[str], *, payoff: str | None = None) -> Solution:
    """Solves a table or a folder. For campaigns, `payoff` picks entropy, power or combined."""
    path = Path(source)
    if holds_campaigns(path):
        kind = look_up("payoff", payoff or Payoff.COMBINED, {each.value: each for each in Payoff})
        return _solved(strategy_payoffs(load_campaigns(path), kind), path)
    if not path.exists():
        path = _paper_table(path)
    if payoff is not None:
        raise InputError(f"{source} has only one payoff; --payoff is for a strategies folder")
    if path.is_dir():
        return _solved(find_rates(grid_of(load_results(path))), path)
    table = read_payoff_csv(path)
    return Solution(table, solve(table), "The payoffs are the table's, as given.")


def _paper_table(path: Path) -> Path:
    if str(path).removesuffix(".csv") not in PAPER_TABLES:
        raise InputError(
            f"there is no file or folder {path}; give a payoff CSV, a results folder, "
            f"or one of {', '.join(PAPER_TABLES)}"
        )
    return PAPER_TABLES[str(path).removesuffix(".csv")]


def _solved(measured: Measurements, folder: Path) -> Solution:
    if solution := solve_measured(measured):
        return solution
    if not measured.targets:
        raise InputError(f"{folder} has no target with results for all; resume its run first")
    raise InputError(
        f"nothing was found in {folder}, so every mix pays 0; add a smaller depth or run for longer"
    )


def find_rates(grid: Grid) -> Measurements:
    """Makes a game of an experiment, in which a variant is paid in bugs found per second.

    The rate of a split of the time is the same mix of the rates, as a game requires.
    """
    cells: dict[tuple[str, str], Floats] = {}
    targets, unfinished, skipped, unfit = [], [], [], []
    for game, by_series in grid.games.items():
        unfit += [f"{grid.name(each)} on {game}" for each in grid.series if each not in by_series]
        for depth in sorted({depth for by_depth in by_series.values() for depth in by_depth}):
            target = target_name(game, depth) if grid.has_depth(game) else game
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


def _is_known(cell: Cell) -> bool:
    return Metric.SECONDS in cell.samples or cell.outcomes[Outcome.SKIPPED] > 0


def _trials(sample: Sample) -> Floats:
    return np.column_stack([sample.found, np.maximum(sample.values, RESOLUTION_SECONDS)])


def _rate(means: Floats) -> Floats:
    return np.asarray(means[..., 0] / means[..., 1])

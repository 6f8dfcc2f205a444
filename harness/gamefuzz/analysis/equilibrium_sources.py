"""Solves whatever holds payoffs: a CSV file, a strategies folder or an experiment's results."""

import os
from pathlib import Path

from gamefuzz.analysis.cells import grid_of
from gamefuzz.analysis.equilibrium import solve
from gamefuzz.analysis.payoff_csv import read_payoff_csv
from gamefuzz.analysis.payoff_experiment import find_rates
from gamefuzz.analysis.payoff_measured import Measurements, Solution, solve_measured
from gamefuzz.analysis.payoff_strategies import strategy_payoffs
from gamefuzz.analysis.taint_payoffs import Payoff
from gamefuzz.config.names import look_up
from gamefuzz.errors import InputError
from gamefuzz.storage.campaigns import holds_campaigns, load_campaigns
from gamefuzz.storage.reader import load_results

PAPER_TABLES = {
    f"becker-{payoff}": Path(__file__).with_name("becker") / f"{payoff}.csv" for payoff in Payoff
}
"""Table I of Becker et al."""


def solve_equilibrium(source: str | os.PathLike[str], *, payoff: str | None = None) -> Solution:
    """`payoff` chooses among a strategies folder's: entropy, power or (by default) combined."""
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

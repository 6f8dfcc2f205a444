"""Solves the zero-sum game of a fuzzer, which picks a row, against Nature, which picks a column.

Where the payoffs come from repeated trials, resampling them shows how stable the solution is.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linprog

from gamefuzz.analysis.survival import Floats, percentile_interval, seeded
from gamefuzz.errors import InputError
from gamefuzz.model.brief import brief

_TOLERANCE = 1e-7
"""What either side may still gain by deviating, as a share of the payoffs in play."""
_FEASIBILITY = 1e-10
RESAMPLES = 200
_USED = 1e-6
"""The least share at which a strategy counts as part of a mix."""
_LISTED = 8


@dataclass(frozen=True, eq=False)
class PayoffTable:
    strategies: tuple[str, ...]
    targets: tuple[str, ...]
    payoffs: Floats
    """The fuzzer's, with a row for each strategy and a column for each target."""


@dataclass(frozen=True)
class Equilibrium:
    value: float
    """The payoff that the fuzzer's mix is sure of, whatever the target."""
    fuzzer: dict[str, float]
    nature: dict[str, float]
    best_single: str
    """The strategy whose worst payoff is the highest."""
    best_single_value: float

    @property
    def gain(self) -> float:
        """What mixing adds to the best single strategy."""
        return self.value - self.best_single_value


@dataclass(frozen=True, eq=False)
class Measurements:
    """The trials from which a payoff table is worked out."""

    strategies: tuple[str, ...]
    targets: tuple[str, ...]
    cells: Mapping[tuple[str, str], Floats]
    """By strategy and target: a row for each trial, and a column for each quantity measured."""
    payoff: Callable[[Floats], Floats]
    """From each quantity's mean, by strategy, target and quantity, to payoffs of at least 0."""
    meaning: str
    """What the payoff is, in a sentence."""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Stability:
    """The game solved again for each resample of the trials. Intervals hold the central 95%."""

    resamples: int
    value: tuple[float, float]
    guarantee: tuple[float, float]
    """The worst payoff of the mix that is reported, were the resample the truth."""
    shares: dict[str, tuple[float, float]]
    used: dict[str, float]
    """The fraction of resamples whose mix holds the strategy."""


@brief
@dataclass(frozen=True, eq=False)
class Solution:
    table: PayoffTable
    """The table as it was solved, with measured columns scaled and without the dropped ones."""
    equilibrium: Equilibrium
    meaning: str
    stability: Stability | None = None
    dropped: tuple[str, ...] = ()
    """The targets in which no strategy found anything."""
    notes: tuple[str, ...] = ()


def solve(table: PayoffTable) -> Equilibrium:
    """Returns one of the best mixes, which is a single strategy if that will do."""
    fuzzer, nature = _optimal_mixes(table.payoffs)
    worst = table.payoffs.min(axis=1)
    return Equilibrium(
        value=max(float((fuzzer @ table.payoffs).min()), float(worst.max())),
        fuzzer=dict(zip(table.strategies, fuzzer.tolist(), strict=True)),
        nature=dict(zip(table.targets, nature.tolist(), strict=True)),
        best_single=table.strategies[_safest(table.payoffs)],
        best_single_value=float(worst.max()),
    )


def _optimal_mixes(payoffs: Floats) -> tuple[Floats, Floats]:
    """Returns the fuzzer's mix and Nature's, once they are checked against the table."""
    for fuzzer, nature in _candidates(payoffs):
        sure, conceded = (fuzzer @ payoffs).min(), (payoffs @ nature).max()
        in_play = max(float(fuzzer @ np.abs(payoffs) @ nature), _typical(payoffs))
        if conceded - sure <= _TOLERANCE * in_play:
            return fuzzer, nature
    raise InputError(
        "the payoffs differ by too many orders of magnitude to be solved reliably; "
        "bring the extreme ones closer to the rest"
    )


def _safest(payoffs: Floats) -> int:
    """Returns the row with the best worst case. Of several, it takes the best on average."""
    return int(np.lexsort((-(payoffs / payoffs.shape[1]).sum(axis=1), -payoffs.min(axis=1)))[0])


def _typical(payoffs: Floats) -> float:
    sizes = np.sort(np.abs(payoffs[payoffs != 0]))
    return float(sizes[(len(sizes) - 1) // 2]) if len(sizes) else 1.0


def _candidates(payoffs: Floats) -> Iterator[tuple[Floats, Floats]]:
    row, column = _safest(payoffs), _safest(-payoffs.T)
    floor = payoffs[row].min()
    if floor == payoffs[:, column].max():
        yield np.eye(1, payoffs.shape[0], row)[0], np.eye(1, payoffs.shape[1], column)[0]
    # Neither a shift nor a scale changes the mixes, but the solver's tolerances are absolute.
    largest = np.abs(payoffs).max()
    centred = payoffs / largest - floor / largest
    widest = float(np.abs(centred).max())
    for scale in (widest, max(_typical(centred), widest * 1e-14), widest * 1e-6):
        if mixes := _linear_program(centred / scale):
            yield mixes


def _linear_program(payoffs: Floats) -> tuple[Floats, Floats] | None:
    """Maximises v, with every column paying the mix at least v. The dual is Nature's mix."""
    rows, columns = payoffs.shape
    result = linprog(
        np.append(np.zeros(rows), -1.0),
        A_ub=np.hstack([-payoffs.T, np.ones((columns, 1))]),
        b_ub=np.zeros(columns),
        A_eq=np.append(np.ones(rows), 0.0)[None, :],
        b_eq=[1.0],
        bounds=[*[(0, None)] * rows, (None, None)],
        method="highs-ds",
        options={
            "primal_feasibility_tolerance": _FEASIBILITY,
            "dual_feasibility_tolerance": _FEASIBILITY,
        },
    )
    if not result.success or result.x is None:
        return None
    return _probabilities(result.x[:rows]), _probabilities(-result.ineqlin.marginals)


def _probabilities(weights: Floats) -> Floats:
    kept = np.where(weights > 1e-15, weights, 0.0)
    return np.asarray(kept / kept.sum())


def scaled(payoffs: Floats) -> Floats:
    """Divides each column by its best entry. A column of zeros stays as it is."""
    best = payoffs.max(axis=0)
    return np.asarray(payoffs / np.where(best > 0, best, 1))


def payoffs_of(measured: Measurements) -> Floats:
    """Returns the payoffs of the mean trials, before scaling."""
    return measured.payoff(_by_cell(measured, lambda trials: trials.mean(axis=0)))


def scaled_table(measured: Measurements) -> PayoffTable | None:
    """Returns the scaled payoffs of the targets with any find, or None if there are none."""
    payoffs = payoffs_of(measured) if measured.cells else np.zeros((1, 0))
    if not payoffs.any():
        return None
    kept = payoffs.max(axis=0) > 0
    targets = tuple(name for name, keep in zip(measured.targets, kept, strict=True) if keep)
    return PayoffTable(measured.strategies, targets, scaled(payoffs[:, kept]))


def solve_measured(measured: Measurements) -> Solution | None:
    table = scaled_table(measured)
    if table is None:
        return None
    equilibrium = solve(table)
    dropped = tuple(name for name in measured.targets if name not in table.targets)
    repeated = any(np.ptp(trials, axis=0).any() for trials in measured.cells.values())
    stability = _stability(measured, equilibrium) if repeated else None
    notes = measured.notes
    if stability is None:
        notes += ("No cell has trials that differ, so nothing is known of the mix's stability.",)
    return Solution(table, equilibrium, measured.meaning, stability, dropped, notes)


def _by_cell(measured: Measurements, summary: Callable[[Floats], Floats]) -> Floats:
    return np.array(
        [
            [summary(measured.cells[strategy, target]) for target in measured.targets]
            for strategy in measured.strategies
        ]
    )


def _stability(measured: Measurements, equilibrium: Equilibrium) -> Stability:
    random = seeded(*measured.cells.values())

    def resampled(trials: Floats) -> Floats:
        drawn = random.integers(len(trials), size=(RESAMPLES, len(trials)))
        return np.asarray(trials[drawn].mean(axis=1))

    reported = np.array(list(equilibrium.fuzzer.values()))
    mixes, values, guarantees = [], [], []
    for means in np.moveaxis(_by_cell(measured, resampled), 2, 0):
        payoffs = measured.payoff(means)
        if payoffs.any():
            payoffs = scaled(payoffs[:, payoffs.max(axis=0) > 0])
            mixes.append(_optimal_mixes(payoffs)[0])
            values.append((mixes[-1] @ payoffs).min())
            guarantees.append((reported @ payoffs).min())
    shares = list(zip(measured.strategies, np.array(mixes).T, strict=True))
    return Stability(
        resamples=len(mixes),
        value=percentile_interval(np.array(values)),
        guarantee=percentile_interval(np.array(guarantees)),
        shares={name: percentile_interval(share) for name, share in shares},
        used={name: float((share >= _USED).mean()) for name, share in shares},
    )


def target_name(game: str, depth: int) -> str:
    return f"{game} {depth}"


def some_of(names: Sequence[str]) -> str:
    """Lists the first few names, and counts the rest."""
    more = f" and {len(names) - _LISTED} more" if len(names) > _LISTED else ""
    return ", ".join(names[:_LISTED]) + more

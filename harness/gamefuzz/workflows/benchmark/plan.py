"""Lists the trials of an experiment, and gives each its key and its seed."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass

from gamefuzz.config.experiment import Cell, Experiment
from gamefuzz.engines import MAX_SEED
from gamefuzz.execution.verdict import Reason, one_line
from gamefuzz.storage.rows import Outcome, TrialKey, TrialRow

CellKey = tuple[str, str, str]
"""A cell is known by its game, variant and engine, the first three parts of a trial's key."""


@dataclass(frozen=True, slots=True)
class Trial:
    cell: Cell
    depth: int
    number: int

    @property
    def key(self) -> TrialKey:
        return TrialKey(*cell_key(self.cell), self.depth, self.number)


def trial_seed(experiment_seed: int, key: TrialKey) -> int:
    """Derives a seed from these alone, so that growing an experiment changes no old trial."""
    digest = hashlib.sha256(json.dumps([experiment_seed, *key]).encode()).digest()
    return 1 + int.from_bytes(digest[:8], "little") % MAX_SEED


def trials_at(cell: Cell, depth: int) -> list[Trial]:
    return [Trial(cell, depth, number) for number in range(1, cell.trials + 1)]


def all_trials(experiment: Experiment) -> Iterator[Trial]:
    for cell in experiment.cells():
        for depth in cell.depths:
            yield from trials_at(cell, depth)


def unmeasured_row(key: TrialKey, seed: int, reason: Reason, detail: str = "") -> TrialRow:
    """Makes the row of a trial that did not run."""
    outcome = Outcome.SKIPPED if reason is Reason.GAVE_UP else Outcome.ERROR
    return TrialRow(*key, seed, outcome, reason=reason.value, detail=one_line(detail))


def cell_key(cell: Cell) -> CellKey:
    return cell.game.name, cell.label, cell.engine

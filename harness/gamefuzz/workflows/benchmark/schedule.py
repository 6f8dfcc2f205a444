"""Which trial runs next, and which are given up on.

A depth is barren if all of its trials were measured and none found the bug. Under
`give_up_after: k`, every depth past k barren ones in a row is skipped. A depth does not start
while that could still happen to it, so what is skipped does not depend on the order in which
trials finish, on the number of jobs or on interruptions.

Under `give_up_trials: n`, a depth's trials past the nth wait in the same way, and are skipped if
the first n find nothing.
"""

import heapq
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from gamefuzz.config.experiment import Cell, Experiment
from gamefuzz.storage.rows import Outcome, TrialKey, TrialRow
from gamefuzz.workflows.benchmark.plan import CellKey, Trial, cell_key, trials_at


@dataclass(slots=True)
class _Rung:
    """One depth of one cell."""

    waiting: list[Trial]
    unfinished: int
    hopeful: bool
    """It has a find, or an error, which is no evidence against one."""


@dataclass
class _Ladder:
    """One cell. Its first `opened` rungs are certain not to be skipped."""

    index: int
    rungs: list[_Rung]
    rank_of_depth: dict[int, int]
    opened: int = 0
    given_up: bool = False


class Schedule:
    """Hands out the trials that have no measured row, one of each cell in turn."""

    def __init__(self, experiment: Experiment, rows: Mapping[TrialKey, TrialRow]) -> None:
        self._patience = experiment.give_up_after
        self._scouts = experiment.give_up_trials
        self._ready: list[tuple[tuple[int, int, int], Trial]] = []
        self._skipped: list[Trial] = []
        self._ladders: dict[CellKey, _Ladder] = {}
        for index, cell in enumerate(experiment.cells()):
            ladder = _Ladder(
                index,
                [_rung(cell, depth, rows) for depth in cell.depths],
                {depth: rank for rank, depth in enumerate(cell.depths)},
            )
            self._ladders[cell_key(cell)] = ladder
            self._climb(ladder)

    def take(self) -> Trial | None:
        """The next trial. None if every one that is left waits on one that is running."""
        return heapq.heappop(self._ready)[1] if self._ready else None

    def finish(self, key: TrialKey, outcome: Outcome) -> None:
        ladder = self._ladders[key[:3]]
        rank = ladder.rank_of_depth[key.depth]
        rung = ladder.rungs[rank]
        rung.unfinished -= 1
        rung.hopeful |= outcome in (Outcome.FOUND, Outcome.ERROR)
        self._release(ladder, rank)
        self._climb(ladder)

    def take_skipped(self) -> list[Trial]:
        """The trials given up on since the last call."""
        skipped, self._skipped = self._skipped, []
        return skipped

    def remaining(self) -> Iterator[Trial]:
        """Every trial that has not been taken and may still run."""
        yield from (trial for _, trial in self._ready)
        for ladder in self._ladders.values():
            for rung in ladder.rungs:
                yield from rung.waiting

    def _climb(self, ladder: _Ladder) -> None:
        while ladder.opened < len(ladder.rungs) and not ladder.given_up:
            below = self._deciding_rungs(ladder)
            if not below or any(rung.hopeful for rung in below):
                self._release(ladder, ladder.opened)
                ladder.opened += 1
            elif any(rung.unfinished for rung in below):
                return
            else:
                ladder.given_up = True
                for rung in ladder.rungs[ladder.opened :]:
                    self._skipped += rung.waiting
                    rung.waiting = []

    def _deciding_rungs(self, ladder: _Ladder) -> list[_Rung]:
        if self._patience is None or ladder.opened < self._patience:
            return []
        return ladder.rungs[ladder.opened - self._patience : ladder.opened]

    def _release(self, ladder: _Ladder, rank: int) -> None:
        """Readies the trials of an open rung that are certain to run, or gives up on the rest."""
        rung, held = ladder.rungs[rank], []
        for trial in rung.waiting:
            if self._scouts and trial.number > self._scouts and not rung.hopeful:
                held.append(trial)
                continue
            # A partial run has whole curves with fewer trials, unless depths wait on each other.
            turn = (trial.number, rank) if self._patience is None else (rank, trial.number)
            heapq.heappush(self._ready, ((*turn, ladder.index), trial))
        if rung.unfinished == len(held):
            self._skipped += held
            held, rung.unfinished = [], 0
        rung.waiting = held


def _rung(cell: Cell, depth: int, rows: Mapping[TrialKey, TrialRow]) -> _Rung:
    waiting, found = [], False
    for trial in trials_at(cell, depth):
        row = rows.get(trial.key)
        if row is None or not row.outcome.is_measured:
            waiting.append(trial)
        else:
            found |= row.outcome is Outcome.FOUND
    return _Rung(waiting, len(waiting), found)

"""Decides which trial runs next, and which trials are skipped.

A depth is a miss if all of its trials were measured and none found the bug. Under
`give_up_after: k`, every depth past k misses in a row is skipped. A depth does not start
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
class _DepthState:
    """Tracks the trials of one cell at one depth."""

    waiting: list[Trial]
    unfinished: int
    may_find: bool
    """Whether a trial found the bug, or ended in an error and so might have found it."""


@dataclass
class _CellState:
    """Tracks the depths of one cell. The first `opened` of them are certain not to be skipped."""

    index: int
    depths: list[_DepthState]
    rank_of_depth: dict[int, int]
    opened: int = 0
    given_up: bool = False


class Schedule:
    """Hands out the trials that have no measured row, one of each cell in turn."""

    def __init__(self, experiment: Experiment, rows: Mapping[TrialKey, TrialRow]) -> None:
        self._give_up_after = experiment.give_up_after
        self._give_up_trials = experiment.give_up_trials
        self._ready: list[tuple[tuple[int, int, int], Trial]] = []
        self._skipped: list[Trial] = []
        self._cells: dict[CellKey, _CellState] = {}
        for index, cell in enumerate(experiment.cells()):
            state = _CellState(
                index,
                [_depth_state(cell, depth, rows) for depth in cell.depths],
                {depth: rank for rank, depth in enumerate(cell.depths)},
            )
            self._cells[cell_key(cell)] = state
            self._open_depths(state)

    def take(self) -> Trial | None:
        """Returns the next trial, or None if all that are left must wait for running ones."""
        return heapq.heappop(self._ready)[1] if self._ready else None

    def finish(self, key: TrialKey, outcome: Outcome) -> None:
        state = self._cells[key[:3]]
        rank = state.rank_of_depth[key.depth]
        depth = state.depths[rank]
        depth.unfinished -= 1
        depth.may_find |= outcome in (Outcome.FOUND, Outcome.ERROR)
        self._release(state, rank)
        self._open_depths(state)

    def take_skipped(self) -> list[Trial]:
        """Returns the trials given up on since the last call."""
        skipped, self._skipped = self._skipped, []
        return skipped

    def remaining(self) -> Iterator[Trial]:
        """Yields every trial that has not been taken and may still run."""
        yield from (trial for _, trial in self._ready)
        for state in self._cells.values():
            for depth in state.depths:
                yield from depth.waiting

    def _open_depths(self, state: _CellState) -> None:
        while state.opened < len(state.depths) and not state.given_up:
            below = self._deciding_depths(state)
            if not below or any(depth.may_find for depth in below):
                self._release(state, state.opened)
                state.opened += 1
            elif any(depth.unfinished for depth in below):
                return
            else:
                state.given_up = True
                for depth in state.depths[state.opened :]:
                    self._skipped += depth.waiting
                    depth.waiting = []

    def _deciding_depths(self, state: _CellState) -> list[_DepthState]:
        if self._give_up_after is None or state.opened < self._give_up_after:
            return []
        return state.depths[state.opened - self._give_up_after : state.opened]

    def _release(self, state: _CellState, rank: int) -> None:
        """Readies the trials of an open depth that are certain to run, or gives up on the rest."""
        depth, held = state.depths[rank], []
        for trial in depth.waiting:
            if self._give_up_trials and trial.number > self._give_up_trials and not depth.may_find:
                held.append(trial)
                continue
            # A partial run has whole curves with fewer trials, unless depths wait on each other.
            turn = (trial.number, rank) if self._give_up_after is None else (rank, trial.number)
            heapq.heappush(self._ready, ((*turn, state.index), trial))
        if depth.unfinished == len(held):
            self._skipped += held
            held, depth.unfinished = [], 0
        depth.waiting = held


def _depth_state(cell: Cell, depth: int, rows: Mapping[TrialKey, TrialRow]) -> _DepthState:
    waiting, found = [], False
    for trial in trials_at(cell, depth):
        row = rows.get(trial.key)
        if row is None or not row.outcome.is_measured:
            waiting.append(trial)
        else:
            found |= row.outcome is Outcome.FOUND
    return _DepthState(waiting, len(waiting), found)

"""Measures a trial's coverage over time, from the inputs that it kept, once its clock has stopped.

docs/coverage-over-time.md gives the method.
"""

import math
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from gamefuzz.build.cache import BuildCache
from gamefuzz.config.experiment import Cell
from gamefuzz.engines import Search
from gamefuzz.engines.libfuzzer import LIBFUZZER
from gamefuzz.errors import MachineError
from gamefuzz.execution.batches import Replayer
from gamefuzz.execution.kept import KeptInput
from gamefuzz.execution.supervisor import FIRST_GAME, Job, supervise
from gamefuzz.model.goals import Goal
from gamefuzz.storage.rows import CoveragePoint
from gamefuzz.targets.linking import KINDS, Target, link
from gamefuzz.variants import PLAYERS

Binary = tuple[Path, str]
"""A path, and the SHA-256 of the file."""
Moment = tuple[float, int]
"""Seconds and execs on a trial's clock."""


@dataclass(frozen=True)
class Meter:
    """What it takes to turn a trial's kept inputs into its corpus and its curve."""

    common: Binary | None
    """The build on which every variant's moves are counted. None if only the corpus is wanted."""
    instrumented: Binary | None
    """For random play, the same variant with counters, which tells which of its games to keep."""
    counts_moves: bool
    """This is false where the framework's own library makes the moves, unseen by the runtime."""

    @property
    def binaries(self) -> tuple[Binary, ...]:
        return tuple(filter(None, (self.common, self.instrumented)))

    def relocated(self, paths: Mapping[str, Path]) -> "Meter":
        """Returns a copy with each binary at the path that is given for its hash."""
        common, instrumented = (
            it and (paths[it[1]], it[1]) for it in (self.common, self.instrumented)
        )
        return replace(self, common=common, instrumented=instrumented)

    def corpus(
        self, job: Job, kept: Sequence[KeptInput], end: Moment, cancelled: Callable[[], bool]
    ) -> tuple[KeptInput, ...] | None:
        """Returns the inputs worth keeping of one run of a job, which ended at `end`.

        None if cancelled.
        """
        corpus = [replace(it, seconds=min(it.seconds, end[0])) for it in kept]
        if self.instrumented and corpus:
            corpus = _kept_by_random_play(self.instrumented[0], job, corpus, end, cancelled)
        return None if cancelled() else tuple(corpus)

    def points(
        self, job: Job, corpus: Sequence[KeptInput], end: Moment, cancelled: Callable[[], bool]
    ) -> tuple[CoveragePoint, ...] | None:
        """Returns the curve of a trial that was observed until `end`. None if cancelled."""
        if not self.common:
            return ()
        replayer = Replayer(job, cancelled)
        inputs = [(it.data, it.moves if self.counts_moves else sys.maxsize) for it in corpus]
        gains = Counter(replayer.first_takers(self.common[0], replayer.scripts(inputs)).values())
        return None if cancelled() else tuple(_curve(corpus, gains, end))


def build_meter(
    cache: BuildCache, cell: Cell, goal: Goal, build: Callable[[Cell], Target]
) -> Meter:
    """Builds what measures a cell's coverage.

    `build` gives a cell's target, as its trials run it.
    """
    common = instrumented = None
    framework = cell.variant.framework
    if goal.coverage:
        program = KINDS[framework].edge_program(cache, cell.source)
        common = link(cache, f"{cell.game.name}'s edges", program, PLAYERS[framework], LIBFUZZER)
    if not cell.variant.is_instrumented:
        variant = cell.variant.instrumented()
        instrumented = build(replace(cell, variant=variant, engine=LIBFUZZER.name))
    return Meter(_binary(common), _binary(instrumented), not cell.variant.stock)


def _binary(target: Target | None) -> Binary | None:
    return (target.binary, target.sha256) if target else None


def _curve(
    corpus: Sequence[KeptInput], gains: Counter[int], end: Moment
) -> Iterator[CoveragePoint]:
    edges, last = 0, None
    for position, gain in sorted(gains.items()):
        edges += gain
        last = min(round(corpus[position].seconds, 6), end[0]), corpus[position].execs
        yield CoveragePoint(*last, edges)
    if last != end:
        yield CoveragePoint(*end, edges)


def _kept_by_random_play(
    binary: Path, job: Job, samples: Sequence[KeptInput], end: Moment, cancelled: Callable[[], bool]
) -> list[KeptInput]:
    """Plays the trial's games again with counters, and keeps those that any variant would keep.

    Without counters the trial has kept only samples, which give the numbers and times of its games.
    """
    # The game that the cap cut is not played.
    found = list(
        _play_again(binary, job, samples[0], max(end[1], samples[-1].execs + 1), cancelled)
    )
    execs, seconds = [it.execs for it in samples], [it.seconds for it in samples]
    if end[1] > execs[-1]:
        execs, seconds = [*execs, end[1]], [*seconds, end[0]]
    times = np.interp([it.execs for it in found], execs, seconds)
    return [replace(it, seconds=float(time)) for it, time in zip(found, times, strict=True)]


def _play_again(
    binary: Path, job: Job, start: KeptInput, until: int, cancelled: Callable[[], bool]
) -> Iterator[KeptInput]:
    """Plays the games from `start` until the exec `until`, past failures, and yields those kept."""
    offset = int.from_bytes(start.data[-8:], "little") - start.execs  # See seed_mutator.h.
    execs, failures = start.execs, frozenset[int]()
    limits = replace(
        job.limits, cap_seconds=None, hang_seconds=math.inf, move_seconds=job.limits.hang_seconds
    )
    while execs < until and not cancelled():
        games = {FIRST_GAME: str(offset + execs), "GAMEFUZZ_STOP_GAME": str(offset + until)}
        again = Job(
            *(binary, LIBFUZZER.name, Search(1), job.depth, limits, job.checks, failures),
            environment={**job.environment, **games},
            keeps_inputs=True,
        )
        seen = supervise(again, cancelled=cancelled)
        if not seen.record.execs and not cancelled():
            raise MachineError(f"cannot play a trial's games again: {seen.log[-1000:]}")
        yield from (replace(it, execs=execs + it.execs - 1) for it in seen.kept)
        execs += seen.record.execs
        failures |= {seen.record.signature}

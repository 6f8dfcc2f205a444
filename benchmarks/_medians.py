"""The median time to the bug in each cell of an experiment."""

from collections import defaultdict
from dataclasses import dataclass

from gamefuzz.analysis.survival import Bound, Sample, point_median
from gamefuzz.storage.journal import read_rows
from gamefuzz.storage.rows import Outcome, TrialRow
from gamefuzz.workflows.benchmark.summary import Summary


@dataclass(frozen=True)
class Median:
    seconds: float
    reached: bool
    """If not, `seconds` is a lower bound."""
    found: int
    trials: int

    def __str__(self) -> str:
        return f"{'' if self.reached else '≥ '}{self.seconds:.3g} s ({self.found}/{self.trials})"


def medians(summary: Summary) -> dict[tuple[str, int, str], Median]:
    """By game, depth and variant."""
    if summary.counts.failed:
        raise SystemExit(f"some trials failed: {summary.counts}")
    cells: dict[tuple[str, int, str], list[TrialRow]] = defaultdict(list)
    for row in read_rows(summary.folder).values():
        cells[row.game, row.depth, row.variant].append(row)
    return {cell: _median(rows) for cell, rows in cells.items()}


def _median(rows: list[TrialRow]) -> Median:
    found = [row.outcome is Outcome.FOUND for row in rows]
    median = point_median(Sample.of([row.seconds or 0.0 for row in rows], found))
    return Median(median.value, median.bound is Bound.EXACT, sum(found), len(rows))

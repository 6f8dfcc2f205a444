"""The median time to the bug in each cell of an experiment."""

from dataclasses import dataclass

from gamefuzz.analysis.cells import Cell, Metric, grid_of
from gamefuzz.analysis.survival import Bound, point_median
from gamefuzz.storage.reader import load_results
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
    grid = grid_of(load_results(summary.folder))
    if len(grid.manifest.config.engines) > 1:
        raise SystemExit("give a config with one engine")
    cells = grid.cells.items()
    return {(k.game, k.depth, k.series.label): _median(it) for k, it in cells if it.trials}


def _median(cell: Cell) -> Median:
    median = point_median(cell.samples[Metric.SECONDS])
    return Median(median.value, median.bound is Bound.EXACT, cell.finds, cell.trials)

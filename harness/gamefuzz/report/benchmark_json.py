"""Gives one run in the `customSmallerIsBetter` format of github-action-benchmark."""

import math
from collections.abc import Iterator, Mapping
from types import MappingProxyType

from gamefuzz.analysis.bugs import seen, seen_bugs
from gamefuzz.analysis.cells import Cell, CellKey, Grid
from gamefuzz.analysis.coverage import final_edges
from gamefuzz.analysis.history import sample_of
from gamefuzz.analysis.measures import Measure
from gamefuzz.analysis.survival import Bound, median, restricted_mean
from gamefuzz.report.changes import series_name
from gamefuzz.report.wording import number

_UNITS = {Measure.SECONDS: ("s", 1), Measure.EXECS: ("execs", 1), Measure.EXEC_TIME: ("us", 1e6)}

_Entry = dict[str, str | float]


def benchmark_entries(
    grid: Grid, earlier: Mapping[CellKey, Cell] = MappingProxyType({})
) -> list[_Entry]:
    """Lists each cell's entries. A value that is only a bound is left out, as not measured.

    A bug that only the cell's `earlier` trials saw is listed too, so that its loss shows as a rise.
    """
    entries: list[_Entry] = []
    for key, cell in grid.cells.items():
        name = f"{key.game} / {series_name(key.series)} / depth {key.depth}"
        entries += _estimates(name, cell, *_UNITS)
        if grid.manifest.config.records_bugs and cell.trials:
            for bug in sorted({*seen_bugs(cell), *seen_bugs(earlier.get(key, cell))}):
                entries += _estimates(
                    f"{name} / bug {bug}", seen(cell, bug), Measure.SECONDS, Measure.EXECS
                )
        entries += _coverage(name, cell)
    return entries


def _estimates(name: str, cell: Cell, *measures: Measure) -> Iterator[_Entry]:
    for measure in measures:
        if not (sample := sample_of(cell, measure)):
            continue
        # A median would vanish from the chart just when a cell stops finding its bug.
        timed = measure is Measure.SECONDS
        estimate = restricted_mean(sample, cell.cap) if timed else median(sample)
        if estimate.bound is not Bound.EXACT:
            continue
        unit, scale = _UNITS[measure]
        kind = f"mean restricted to {cell.cap:g} s" if timed else "median"
        entry: _Entry = {
            "name": f"{name} / {measure}",
            "unit": unit,
            "value": estimate.value * scale,
            "extra": f"{kind}; found in {cell.finds} of {cell.trials} trials",
        }
        if math.isfinite(estimate.high):
            entry["range"] = f"{number(estimate.low * scale)} to {number(estimate.high * scale)}"
        yield entry


def _coverage(name: str, cell: Cell) -> Iterator[_Entry]:
    """More edges are better, so the entry is their inverse: the cap over the mean edges."""
    if (edges := final_edges(cell)).any():
        mean = float(edges.mean())
        yield {
            "name": f"{name} / time per edge",
            "unit": "ms",
            "value": 1000 * cell.cap / mean,
            "extra": f"mean of {number(mean, whole=True)} edges within {cell.cap:g} s",
        }

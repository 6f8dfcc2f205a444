"""One run in the `customSmallerIsBetter` format of github-action-benchmark."""

import math

from gamefuzz.analysis.cells import Grid
from gamefuzz.analysis.history import sample_of
from gamefuzz.analysis.measures import Measure
from gamefuzz.analysis.survival import Bound, median, restricted_mean
from gamefuzz.report.changes import series_name
from gamefuzz.report.wording import number

_UNITS = {Measure.SECONDS: ("s", 1), Measure.EXECS: ("execs", 1), Measure.EXEC_TIME: ("us", 1e6)}


def benchmark_entries(grid: Grid) -> list[dict[str, str | float]]:
    """Up to three entries a cell. A value that is only a bound is left out, as not measured."""
    entries = []
    for key, cell in grid.cells.items():
        for measure, (unit, scale) in _UNITS.items():
            if not (sample := sample_of(cell, measure)):
                continue
            # A median would vanish from the chart just when a cell stops finding its bug.
            timed = measure is Measure.SECONDS
            estimate = restricted_mean(sample, grid.cap) if timed else median(sample)
            if estimate.bound is not Bound.EXACT:
                continue
            kind = f"mean restricted to {grid.cap:g} s" if timed else "median"
            entry: dict[str, str | float] = {
                "name": f"{key.game} / {series_name(key.series)} / depth {key.depth} / {measure}",
                "unit": unit,
                "value": estimate.value * scale,
                "extra": f"{kind}; found in {cell.finds} of {cell.trials} trials",
            }
            if math.isfinite(estimate.high):
                entry["range"] = (
                    f"{number(estimate.low * scale)} to {number(estimate.high * scale)}"
                )
            entries.append(entry)
    return entries

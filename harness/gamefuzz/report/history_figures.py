"""Draws one measure of one game from run to run, with its change points."""

from collections.abc import Sequence
from datetime import UTC

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from gamefuzz.analysis.cells import Series
from gamefuzz.analysis.history import Count, Run, counts, levels
from gamefuzz.analysis.measures import Measure
from gamefuzz.analysis.regression import Change
from gamefuzz.analysis.survival import Bound
from gamefuzz.report.changes import series_name
from gamefuzz.report.figures import (
    GREY,
    Picture,
    add_legend,
    new_figure,
    picture,
    shortened,
    use_log_scale,
)
from gamefuzz.report.styles import hollow_handle, series_styles, variants_of
from gamefuzz.report.wording import file_stem

_VIEWS: dict[Measure | Count, tuple[str, str, float]] = {
    Measure.SECONDS: ("time", "median seconds to the bug", 1),
    Measure.EXECS: ("execs", "median execs to the bug", 1),
    Measure.EXEC_TIME: ("exec-time", "median microseconds per exec", 1e6),
    Count.BUGS: ("bugs", "mean distinct bugs in a trial", 1),
    Count.EDGES: ("coverage", "mean edges at the end", 1),
}
MEASURES = tuple(_VIEWS)
_MOST_TICKS = 5
_MOST_MARKERS = 40


def _charts_of(change: Change) -> set[Measure | Count]:
    if change.scope.bug:
        return {Count.BUGS}
    if change.measure is Measure.FINDS:
        return {Measure.SECONDS, Count.BUGS}
    if change.measure is Measure.COVERAGE:
        return {Count.EDGES}
    return {Measure.SECONDS if change.measure.is_tally else change.measure}


def change_at(run: Run, game: str, series: Series, measure: Measure | Count) -> Change | None:
    """The change to mark on this line, a regression first. Tallies show as time."""
    own = [c for c in run.changes if c.scope.series == series and measure in _charts_of(c)]
    # A change of the whole series is put down to its games, if any of them shows it alone.
    placed = [change for change in own if change.scope.game]
    here = [change for change in placed or own if change.scope.game in (None, game)]
    return max(here, key=lambda change: change.is_regression, default=None)


def _label_runs(axes: Axes, runs: Sequence[Run]) -> None:
    starts = [run.grid.manifest.started.astimezone(UTC) for run in runs]
    ticks = list(range(len(runs) - 1, -1, -max(1, -(-len(runs) // _MOST_TICKS))))
    daily = len({starts[tick].date() for tick in ticks}) == len(ticks)
    labels = [starts[tick].strftime("%d %b\n%Y" if daily else "%d %b\n%H:%M") for tick in ticks]
    axes.set_xticks(ticks, labels)
    axes.set_xlim(-0.5, len(runs) - 0.5)


def _applies(runs: Sequence[Run], game: str, measure: Measure | Count) -> bool:
    """A game that is run for coverage, and has never shown a bug, has no time to one."""
    grids = [run.grid for run in runs if game in run.grid.games]
    if measure is Count.EDGES:
        return any(grid.manifest.config.coverage for grid in grids)
    cells = [cell for grid in grids for it in grid.games[game].values() for cell in it.values()]
    if measure is Count.BUGS:
        return any(cell.bugs for cell in cells)
    for_coverage = all(grid.manifest.config.coverage for grid in grids)
    return measure is Measure.EXEC_TIME or not for_coverage or any(cell.finds for cell in cells)


def history_figure(runs: Sequence[Run], game: str, measure: Measure | Count) -> Picture | None:
    """Draws a measure's history on a game, or returns None if no run measured it."""
    if not _applies(runs, game, measure):
        return None
    kind, quantity, scale = _VIEWS[measure]
    variants = {series: name for run in runs for series, name in variants_of(run.grid).items()}
    styles = series_styles(variants)
    figure, axes = new_figure()
    legend: list[tuple[Artist, str]] = []
    notes: dict[str, Artist] = {}
    x = np.arange(len(runs))
    for series in variants:
        if isinstance(measure, Count):
            line = counts(runs, game, series, measure)
        else:
            line = levels(runs, game, series, measure)
        y = np.array([level.value * scale for level in line])
        if not (y >= 0 if isinstance(measure, Count) else y > 0).any():
            continue
        capped = np.array([level.bound is not Bound.EXACT for level in line])
        style = styles[series]
        axes.plot(x, y, **style.line)
        marked = ~capped & ((x[::-1] % -(-len(runs) // _MOST_MARKERS)) == 0)
        style.mark(axes, x[marked], y[marked], hollow=False)
        style.mark(axes, x[capped], y[capped], hollow=True)
        legend.append((style.handle(), series_name(series)))
        if capped.any():
            notes["lower bound"] = hollow_handle()
        for index, run in enumerate(runs):
            if change := change_at(run, game, series, measure):
                worse = change.is_regression
                (notes["regression" if worse else "improvement"],) = axes.plot(
                    [index],
                    [y[index]],
                    "o" if worse else "s",
                    color="#B00020" if worse else "black",
                    markersize=8,
                    markerfacecolor="none",
                    markeredgewidth=1,
                    zorder=4,
                )
    if not legend:
        return None
    for index in (index for index, run in enumerate(runs) if run.differences):
        axes.axvline(index - 0.5, color=GREY, linewidth=0.7, linestyle=":")
        notes["new set-up"] = Line2D([], [], color=GREY, linewidth=0.7, linestyle=":")
    axes.set(title=shortened(game), ylabel=quantity)
    if isinstance(measure, Measure):
        use_log_scale(axes)
    _label_runs(axes, runs)
    add_legend(figure, [*legend, *((handle, name) for name, handle in notes.items())])
    return picture(figure, f"{file_stem(game)}-{kind}-history", f"{game}: {measure}, by run.")

"""Draws bugs and coverage over time, as means with bands."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from matplotlib.ticker import MaxNLocator, PercentFormatter

from gamefuzz.analysis.cells import Grid, Series
from gamefuzz.analysis.progress import Band, times_to
from gamefuzz.report.figures import (
    Picture,
    add_legend,
    figure_style,
    label_log_axis,
    new_figure,
    picture,
    shortened,
)
from gamefuzz.report.layout import marked_name
from gamefuzz.report.styles import Style, series_styles, variants_of

SHARE = "share of the best trial's edges"
_POINTS_BETWEEN_MARKERS = 24


@dataclass(frozen=True, eq=False)
class Progress:
    """All that one figure shows, in a form that is small enough to send to a process."""

    name: str
    title: str
    quantity: str
    caption: str
    cap: float
    lines: Sequence[tuple[str, Style, Band]]

    @classmethod
    def of(
        cls, grid: Grid, bands: Mapping[Series, Band], name: str, title: str, quantity: str
    ) -> Self:
        styles = series_styles(variants_of(grid))
        lines = [(marked_name(grid, it), styles[it], band) for it, band in bands.items()]
        return cls(name, title, quantity, f"{title}: {quantity}, over time.", grid.cap, lines)


def progress_figure(progress: Progress) -> Picture:
    times = times_to(progress.cap)
    with figure_style():
        figure, axes = new_figure()
        for position, (_, style, band) in enumerate(progress.lines):
            # Markers are staggered, or series with the same curve would hide each other.
            first = position * _POINTS_BETWEEN_MARKERS // len(progress.lines)
            every = (first, _POINTS_BETWEEN_MARKERS)
            axes.plot(times, band.mean, marker=style.marker, markevery=every, **style.line)
            axes.fill_between(times, band.low, band.high, color=style.colour, alpha=0.18, lw=0)
        axes.set(xscale="log", xlim=(times[0], times[-1]), xlabel="seconds")
        axes.set(title=shortened(progress.title), ylabel=progress.quantity)
        label_log_axis(axes.xaxis)
        if progress.quantity == SHARE:
            axes.yaxis.set_major_formatter(PercentFormatter(1))
        elif np.ptp(axes.get_ylim()) > 2:
            axes.yaxis.set_major_locator(MaxNLocator(6, integer=True))
        add_legend(figure, [(style.handle(), name) for name, style, _ in progress.lines])
        return picture(figure, progress.name, progress.caption)

"""Draws time and execs by bug depth, allowing for censoring, and the survival curves."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MaxNLocator, PercentFormatter

from gamefuzz.analysis.cells import CellKey, Metric, Series
from gamefuzz.analysis.study import Study
from gamefuzz.analysis.survival import Floats, Sample
from gamefuzz.report.figures import (
    COLUMN_WIDTH,
    LIMIT_LINE,
    Picture,
    add_legend,
    draw_all,
    figure_style,
    label_log_axis,
    new_panels,
    picture,
    shortened,
    use_log_scale,
)
from gamefuzz.report.layout import a_bug, first_bug
from gamefuzz.report.styles import Style, hollow_handle, series_styles, variants_of
from gamefuzz.report.wording import file_stem, number
from gamefuzz.storage.rows import Outcome

_SURVIVAL_PANELS = 3
_PANEL_HEIGHT = 1.15
_FLAT_SHARE = 0.1
"""A curve that stays below this share of a linear axis is hard to tell from zero."""
_HEADROOM = 1.25
_MEAN_VIEWS = ((Metric.SECONDS, False), (Metric.SECONDS, True), (Metric.EXECS, True))


@dataclass(frozen=True, eq=False)
class Curves:
    """All that one game's figures show, in a form that is small enough to send to a process."""

    game: str
    cap: float
    styles: Mapping[Series, Style]
    names: Mapping[Series, str]
    means: Mapping[Metric, pd.DataFrame]
    """A row for each point. `series` is a position in `names`."""
    times: Mapping[Series, Mapping[int, Sample]]
    has_depth: bool
    a_bug: str
    first_bug: str


@dataclass(frozen=True)
class GamePictures:
    means: list[Picture]
    """Empty if the game has no depth."""
    survival: list[Picture]
    """Empty if no trial was timed."""


def curves_of(study: Study) -> list[Curves]:
    """Collects the data of each game's figures."""
    grid = study.grid
    styles, names = series_styles(variants_of(grid)), {it: grid.name(it) for it in grid.series}
    return [
        Curves(
            game,
            grid.cap,
            styles,
            names,
            {metric: _mean_points(study, game, metric) for metric in Metric},
            grid.samples(game, Metric.SECONDS),
            grid.has_depth(game),
            a_bug(grid, game),
            first_bug(grid, game),
        )
        for game in grid.games
    ]


def _mean_points(study: Study, game: str, metric: Metric) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "series": position,
            "depth": depth,
            "mean": estimate.mean.value,
            "low": estimate.mean.low,
            "high": estimate.mean.high,
            "horizon": estimate.horizon,
            "capped": estimate.capped,
            "crashed": cell.outcomes[Outcome.OTHER_CRASH] > 0,
        }
        for position, series in enumerate(study.grid.series)
        for depth, cell in study.grid.games[game].get(series, {}).items()
        if (estimate := study.estimates[metric].get(CellKey(game, series, depth)))
    )


def _set_apart(points: pd.DataFrame) -> pd.DataFrame:
    """Gives each point an `x` near its depth, or series at the cap would hide each other."""
    depths = np.unique(points["depth"])
    room = min(np.diff(depths).min() / 2, np.ptp(depths) / 25) if len(depths) > 1 else 0.5
    count = points["series"].nunique()
    place = points["series"].rank(method="dense") - (count + 1) / 2
    return points.assign(x=points["depth"] + room * place / count)


def _zooms(points: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Yields the points of each further panel that a linear figure needs.

    While half of all the series lie flat near zero in a panel, the next shows those by themselves.
    """
    count = points["series"].nunique()
    while True:
        peaks = points.groupby("series")["mean"].transform("max")
        points = points[peaks < _FLAT_SHARE * peaks.max()]
        if 2 * points["series"].nunique() < count or not points["mean"].any():
            return
        yield points


def _draw_means(axes: Axes, points: pd.DataFrame, styles: Mapping[int, Style]) -> None:
    for index, style in styles.items():
        own = points[points["series"] == index]
        if own.empty:
            continue
        axes.plot(own["x"], own["mean"], **style.line)
        # A point without an interval pinches the band, which would otherwise break around it.
        x, low, high = own["x"], own["low"].fillna(own["mean"]), own["high"].fillna(own["mean"])
        if len(own) > 1:
            axes.fill_between(x, low, high, color=style.colour, alpha=0.18, linewidth=0)
        else:
            axes.vlines(x, low, high, color=style.colour, alpha=0.3, linewidth=4)
        for hollow, part in own.groupby("capped"):
            style.mark(axes, part["x"], part["mean"], hollow=bool(hollow))
    crashed = points[points["crashed"]]
    axes.plot(crashed["x"], crashed["mean"], "x", color="black", markersize=5, zorder=4)


def _label_depths(axes: Axes, depths: Floats) -> None:
    if len(depths) == 1:
        axes.set_xlim(depths[0] - 1, depths[0] + 1)
    if len(depths) <= 6 and np.all(np.diff(depths) > np.ptp(depths) / 20):
        axes.set_xticks(depths)
    else:
        axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 5, 10]))


def _caption(curves: Curves, metric: Metric, log: bool) -> str:
    what = "time" if metric is Metric.SECONDS else "execs"
    if log and metric is Metric.SECONDS:
        return f"{curves.game}: mean time to {curves.first_bug}, on a log scale."
    return f"{curves.game}: mean {what} to {curves.first_bug}."


def mean_figure(curves: Curves, metric: Metric, *, log: bool) -> Picture:
    game, cap, points, series = curves.game, curves.cap, curves.means[metric], list(curves.names)
    styles = {int(index): curves.styles[series[index]] for index in points["series"].unique()}
    points = _set_apart(points)
    zooms = [] if log else list(_zooms(points))
    height = 0.5 + _PANEL_HEIGHT * (1 + len(zooms)) if zooms else 2.2
    figure, panels = new_panels(1 + len(zooms), 1, COLUMN_WIDTH, height, sharex=True)
    axes = panels[0]
    _draw_means(axes, points, styles)
    for panel, quicker in zip(panels[1:], zooms, strict=True):
        _draw_means(panel, quicker, styles)
        top = _HEADROOM * quicker["mean"].max()
        panel.set(ylim=(-0.04 * top, top), ylabel=f"mean {metric}")
        panel.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        panel.yaxis.set_major_formatter(FuncFormatter(lambda value, _: number(value)))
        panel.set_title("the quicker variants, on a finer scale", y=1, fontsize=7)
    _label_depths(axes, np.unique(points["depth"]))
    legend: list[tuple[Artist, str]] = [
        (style.handle(), curves.names[series[index]]) for index, style in styles.items()
    ]
    if points["capped"].any():
        horizons = points.groupby("depth").agg({"horizon": "first", "capped": "any"})
        if metric is Metric.SECONDS:
            line = axes.axhline(cap, **LIMIT_LINE)
        else:
            limits = horizons["horizon"].where(horizons["capped"])
            (line,) = axes.plot(limits, marker="_", markersize=7, **LIMIT_LINE)
        limit = f"cap, {cap:g} s" if metric is Metric.SECONDS else "horizon"
        legend += [(hollow_handle(), "capped"), (line, limit)]
    if points["crashed"].any():
        legend.append((Line2D([], [], marker="x", color="black", linestyle=""), "other crash"))
    if log:
        use_log_scale(axes)
    else:
        axes.set_ylim(bottom=-0.02 * axes.get_ylim()[1])
    axes.set_title(shortened(game), y=1)
    axes.set_ylabel(f"mean {metric}" if zooms else f"mean {metric} to {curves.first_bug}")
    panels[-1].set_xlabel("bug depth")
    figure.align_ylabels()
    add_legend(figure, legend)
    kind = "execs" if metric is Metric.EXECS else "time-log" if log else "time"
    return picture(figure, f"{file_stem(game)}-{kind}", _caption(curves, metric, log))


def _draw_survival(axes: Axes, sample: Sample, style: Style, start: float) -> None:
    values, found = np.maximum(sample.values, start), 1 - sample.survival
    axes.step([start, *values], [0, *found], where="post", **style.line)
    style.mark(axes, values[~sample.found], found[~sample.found], hollow=True)
    if sample.found[-1]:
        style.mark(axes, values[-1:], found[-1:], hollow=False)


def survival_figure(curves: Curves) -> Picture:
    """Kaplan-Meier curves of time at the first, the middle and the last depth."""
    game, cap, samples, styles = curves.game, curves.cap, curves.times, curves.styles
    depths = sorted({depth for by_depth in samples.values() for depth in by_depth})
    shown = [
        depths[i] for i in np.unique(np.linspace(0, len(depths) - 1, _SURVIVAL_PANELS, dtype=int))
    ]
    drawn = [(d, s, by_depth[d]) for s, by_depth in samples.items() for d in shown if d in by_depth]
    start = min(sample.values[sample.values > 0].min(initial=cap) for *_, sample in drawn) / 2
    figure, panels = new_panels(len(shown), 1, COLUMN_WIDTH, 0.5 + len(shown), sharex=True)
    panels[-1].set(xscale="log", xlabel="seconds", xlim=(start, cap * 1.3))
    label_log_axis(panels[-1].xaxis)
    for depth, series, sample in drawn:
        _draw_survival(panels[shown.index(depth)], sample, styles[series], start)
    for depth, axes in zip(shown, panels, strict=True):
        axes.set(ylabel="found", ylim=(-0.07, 1.07), yticks=[0, 0.5, 1])
        title = f"{shortened(game, 30)}, depth {depth}" if curves.has_depth else shortened(game)
        axes.set_title(title, y=1)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    legend = [(styles[series].handle(), curves.names[series]) for series in samples]
    add_legend(figure, [*legend, (hollow_handle(), "censored")])
    caption = f"{game}: the chance of having found {curves.a_bug} by a given time."
    return picture(figure, f"{file_stem(game)}-survival", caption)


def _draw_game(curves: Curves) -> GamePictures:
    views = [(metric, log) for metric, log in _MEAN_VIEWS if not curves.means[metric].empty]
    with figure_style():
        means = [mean_figure(curves, metric, log=log) for metric, log in views if curves.has_depth]
        return GamePictures(means, [survival_figure(curves)] if curves.times else [])


def draw_games(study: Study) -> Iterator[GamePictures]:
    return draw_all(_draw_game, curves_of(study))

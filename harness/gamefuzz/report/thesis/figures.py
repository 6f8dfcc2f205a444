"""The thesis's six figures, redrawn from an experiment, and the table of how well they agree."""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from gamefuzz.analysis.cells import Grid, Metric
from gamefuzz.analysis.study import Study
from gamefuzz.analysis.thesis.agreement import (
    AGREEMENT_FACTOR,
    PlainMean,
    SharedPoint,
    plain_means,
    shared_points,
    uncapped_execs,
)
from gamefuzz.analysis.thesis.published import (
    THESIS_CAP_SECONDS,
    THESIS_GAMES,
    published_points,
    thesis_series,
)
from gamefuzz.execution.progress import counted
from gamefuzz.report.figures import (
    GREY,
    LIMIT_LINE,
    TEXT_WIDTH,
    Picture,
    add_legend,
    new_figure,
    new_panels,
    picture,
    use_log_scale,
)
from gamefuzz.report.page import Block, Folded, Section, Text
from gamefuzz.report.styles import hollow_handle, series_styles, variants_of
from gamefuzz.report.tables import Entry, Table
from gamefuzz.storage.rows import Outcome

Legend = dict[tuple[str, bool], Artist]
"""Each sample by its text and by whether it is a variant's, since a variant may have any name."""

_FAINT = 0.3
_MARGIN = 0.05
"""The share of an axis's range that the thesis's figures leave free at each end."""
_AXIS_TITLES = {Metric.SECONDS: "average fuzzing time (s)", Metric.EXECS: "average execs"}


def _draw(axes: Axes, grid: Grid, means: Sequence[PlainMean], game: str, metric: Metric) -> Legend:
    """Draws one of the thesis's figures, and returns the entries that its legend needs."""
    styles, published = series_styles(variants_of(grid)), published_points()
    published = published[(published["game"] == game) & (published["metric"] == metric)]
    means = [mean for mean in means if (mean.game, mean.metric) == (game, metric)]
    cap = min(grid.cap, THESIS_CAP_SECONDS)
    variants: Legend = {}
    marks: dict[str, Artist] = {"the thesis": Line2D([], [], color=GREY, alpha=_FAINT, marker=".")}
    for name in dict.fromkeys(mean.variant for mean in means):
        series = thesis_series(grid, name)
        style, theirs = styles[series], published[published["variant"] == name]
        axes.plot(
            theirs["depth"], theirs["value"], ".-", color=style.colour, alpha=_FAINT, zorder=1
        )
        depths, values, capped = np.array(
            [(mean.depth, mean.value, mean.capped) for mean in means if mean.variant == name]
        ).T
        axes.plot(depths, values, **style.line)
        for hollow in (False, True):
            style.mark(axes, depths[capped == hollow], values[capped == hollow], hollow=hollow)
        variants[grid.display_name(name), True] = style.handle()
        if capped.any():
            marks["some trial capped"] = hollow_handle()
        cells = grid.games[game][series].items()
        given_up = [d for d, cell in cells if cell.outcomes[Outcome.SKIPPED] and not cell.trials]
        if given_up and metric is Metric.SECONDS:
            axes.plot([depths[-1], given_up[-1]], [cap, cap], ":", color=style.colour)
            marks["given up, not run"] = Line2D([], [], color=GREY, linestyle=":")
    deepest = max(THESIS_GAMES[game].deepest, *(mean.depth for mean in means))
    axes.set_xlim(1 - _MARGIN * (deepest - 1), deepest + _MARGIN * (deepest - 1))
    if metric is Metric.EXECS:
        use_log_scale(axes)
    else:
        axes.set_ylim(-_MARGIN * THESIS_CAP_SECONDS, (1 + _MARGIN) * THESIS_CAP_SECONDS)
        if cap < THESIS_CAP_SECONDS:
            marks[f"our cap, {cap:g} s"] = axes.axhline(cap, **LIMIT_LINE)
    title = f"{THESIS_GAMES[game].figures[metric]}: {game}"
    axes.set(title=title, xlabel="bug depth", ylabel=_AXIS_TITLES[metric])
    return variants | {(text, False): mark for text, mark in marks.items()}


def thesis_figure(grid: Grid, means: Sequence[PlainMean], game: str, metric: Metric) -> Picture:
    figure, axes = new_figure(height=2.5)
    legend = _draw(axes, grid, means, game, metric)
    add_legend(figure, [(handle, label) for (label, _), handle in legend.items()])
    number = THESIS_GAMES[game].figures[metric]
    caption = f"The thesis's figure {number}, redrawn: {_AXIS_TITLES[metric]} on {game}."
    return picture(figure, f"thesis-{number.replace('.', '-')}", caption)


def _execs_overview(grid: Grid, means: Sequence[PlainMean], games: Sequence[str]) -> Picture:
    figure, panels = new_panels(1, len(games), TEXT_WIDTH, 2.3)
    legend: Legend = {}
    for game, axes in zip(games, panels, strict=True):
        legend |= _draw(axes, grid, means, game, Metric.EXECS)
    add_legend(figure, [(handle, label) for (label, _), handle in legend.items()])
    return picture(figure, "thesis-execs", "The figures of exec counts, side by side.")


def _yes_or_no(holds: bool) -> str:
    return "yes" if holds else "no"


def agreement_table(grid: Grid, points: Sequence[SharedPoint]) -> Table:
    columns = ["game", "variant", "depth", "metric", "finds", "trials", "ours", "thesis", "ratio"]
    columns += [f"within a factor of {AGREEMENT_FACTOR}", "capped in the thesis"]
    rows: list[list[Entry]] = []
    for point in points:
        ours = point.ours
        row: list[Entry] = [ours.game, grid.display_name(ours.variant), ours.depth]
        row += [ours.metric.value, ours.finds, ours.trials, ours.value, point.theirs, point.ratio]
        rows.append([*row, _yes_or_no(point.agrees), _yes_or_no(point.theirs_capped)])
    caption = "Our plain mean over the thesis's, for each point that both have."
    return Table("agreement", caption, columns, rows)


def share_table(points: Sequence[SharedPoint]) -> Table:
    uncapped = uncapped_execs(points)
    groups = {
        "execs, uncapped in the thesis": uncapped,
        "of those, found by all our trials": [it for it in uncapped if not it.ours.capped],
        "execs, all": [it for it in points if it.ours.metric is Metric.EXECS],
        "seconds, all": [it for it in points if it.ours.metric is Metric.SECONDS],
    }
    rows: list[list[Entry]] = []
    for name, group in groups.items():
        agreeing = sum(point.agrees for point in group)
        rows.append([name, len(group), agreeing, 100 * agreeing / len(group) if group else None])
    caption = (
        f"The shared points that are within a factor of {AGREEMENT_FACTOR} of the thesis's. Times, "
        "and exec counts that either cap cut short, also depend on the machine."
    )
    return Table("agreement-share", caption, ["points", "shared", "within", "share %"], rows)


def thesis_section(study: Study) -> Section | None:
    """Returns None if the experiment shares no game and variant with the thesis."""
    grid, means = study.grid, plain_means(study.grid)
    if not means:
        return None
    blocks: list[Block] = [
        Text(
            f"These trials, under the {grid.manifest.config.profile_text} profile, drawn as the "
            "thesis drew its own: plain means, in which a capped trial counts what it reached. Its "
            "points are faint. They were read off its figures, and are good to about 2 s and 10% "
            "of an exec count. The next section has the figures that allow for the cap."
        )
    ]
    if grid.cap < THESIS_CAP_SECONDS:
        note = (
            f"The cap here is {grid.cap:g} s and the thesis's was {THESIS_CAP_SECONDS:g} s, so a "
            "hollow point may lie far below its own."
        )
        blocks.append(Text(note))
    drawn = dict.fromkeys((mean.game, mean.metric) for mean in means)
    blocks += [thesis_figure(grid, means, game, metric) for game, metric in drawn]
    if points := shared_points(means):
        title = f"Agreement at {counted(len(points), 'shared point')}"
        blocks += [share_table(points), Folded(title, agreement_table(grid, points))]
    if games := [game for game, metric in drawn if metric is Metric.EXECS]:
        blocks.append(_execs_overview(grid, means, games))
    return Section("thesis", "The thesis's figures", blocks)

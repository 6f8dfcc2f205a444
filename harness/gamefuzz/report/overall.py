"""Shows the rankings across targets: as cards, as tables and as critical-difference diagrams."""

from collections.abc import Sequence

import pandas as pd

from gamefuzz.analysis.baseline import baseline_of, is_random_play
from gamefuzz.analysis.bugs import AT_ONCE_SECONDS
from gamefuzz.analysis.cells import Grid, Series
from gamefuzz.analysis.equilibrium import some_of
from gamefuzz.analysis.ranking import TIME_MARGIN, Ranking
from gamefuzz.analysis.study import Study
from gamefuzz.analysis.survival import RESOLUTION_SECONDS
from gamefuzz.execution.progress import counted
from gamefuzz.report.figures import (
    COLUMN_WIDTH,
    TEXT_WIDTH,
    Picture,
    distinctly_shortened,
    drawable,
    new_figure,
    picture,
)
from gamefuzz.report.layout import marked_name
from gamefuzz.report.page import Block, Card, Folded, Heading, Section, Text
from gamefuzz.report.styles import series_styles, variants_of
from gamefuzz.report.tables import Entry, Table
from gamefuzz.report.wording import listed, numbered, p_value

RANKING_COLUMNS = (
    "variant",
    "average rank",
    "targets won",
    "variants beaten",
    "against random play",
)
_ROW_HEIGHT = 0.15
_TIGHT_ROW_HEIGHT = 0.115
_SCALE_HEIGHT = 0.255
"""The inches from the axis up to the scale of the critical difference."""
_LONGEST_NAME = 28
_MOST_NARROW_SERIES = 16
"""With more series, or a longer name, a diagram takes both columns of a paper."""
_WITHOUT = "without the bugs found at once"


def _scope(ranking: Ranking) -> str:
    return f"{counted(len(ranking.series), 'variant')} on {counted(len(ranking.targets), 'target')}"


def _tests(ranking: Ranking) -> str:
    return f"Friedman {p_value(ranking.p)}, critical difference {ranking.critical_difference:.2f}"


def _against_random(grid: Grid, ranking: Ranking, series: Series) -> str | None:
    baseline = baseline_of(grid, series, ranking.series)
    if baseline is None:
        return "is random play" if is_random_play(grid, series) else None
    if ranking.beats(series, baseline):
        return "ahead"
    return "behind" if ranking.beats(baseline, series) else "not shown to differ"


def _verdict(grid: Grid, ranking: Ranking) -> tuple[str, list[str]]:
    """A series ranks first only if it is significantly ahead of every other one."""
    average, name = ranking.average, grid.name
    leader, *others = average
    unbeaten = [name(it) for it in others if not ranking.beats(leader, it)]
    level = [name(it) for it in average if average[it] == average[leader]]
    rank = f"average rank, {average[leader]:.2f}"
    if len(level) > 1:
        ground = f"{some_of(level)} share the best {rank}"
    else:
        doubt = f", but is not shown to beat {some_of(unbeaten)}" if unbeaten else ""
        ground = f"{name(leader)} has the best {rank}{doubt}"
    grounds = [f"{ground} ({_tests(ranking)})."]
    if rest := [f"{name(it)} {average[it]:.2f}" for it in others if average[it] > average[leader]]:
        grounds.append(f"Behind: {some_of(rest)}.")
    if baseline := baseline_of(grid, leader, ranking.series):
        ahead = [name(it) for it in average if _against_random(grid, ranking, it) == "ahead"]
        shown = (
            f"Shown to be ahead of it: {some_of(ahead)}" if ahead else "None is shown to beat it"
        )
        grounds.append(f"Random play, {name(baseline)}, has {average[baseline]:.2f}. {shown}.")
    elif is_random_play(grid, leader):
        grounds.append(f"{name(leader)} is random play.")
    return "No clear winner." if unbeaten else f"{name(leader)} ranks first.", grounds


def _without_easy(study: Study, ranking: Ranking) -> Ranking | None:
    return next((it for it in study.hard_bug_rankings if it.series == ranking.series), None)


def _cards(study: Study) -> list[Card]:
    grid, cards = study.grid, []
    for ranking in study.bug_rankings:
        cards.append(Card(f"By bugs, {_scope(ranking)}", *_verdict(grid, ranking)))
        hard = _without_easy(study, ranking)
        if hard and (hard.targets, hard.average) != (ranking.targets, ranking.average):
            cards.append(Card(f"By bugs, {_WITHOUT}, {_scope(hard)}", *_verdict(grid, hard)))
    for ranking in study.coverage_rankings:
        cards.append(Card(f"By coverage, {_scope(ranking)}", *_verdict(grid, ranking)))
    return cards


def diagram(grid: Grid, ranking: Ranking, name: str, title: str) -> Picture:
    """Draws Demšar's diagram, in which a bar joins the series that are not shown to differ."""
    # It takes a second to load, which a report without a ranking need not wait for.
    from scikit_posthocs import critical_difference_diagram

    order, styles = list(ranking.average), series_styles(variants_of(grid))
    ranks, difference = pd.Series(ranking.average.values()), ranking.critical_difference
    alike = [
        [float(not (ranking.beats(a, b) or ranking.beats(b, a))) for b in order] for a in order
    ]
    names = [drawable(marked_name(grid, series)) for series in order]
    is_wide = max(map(len, names)) > _LONGEST_NAME or len(order) > _MOST_NARROW_SERIES
    figure, axes = new_figure(width=TEXT_WIDTH if is_wide else COLUMN_WIDTH)
    names = distinctly_shortened(names, 2 * _LONGEST_NAME)
    right = max(len(order), ranks[0] + difference)
    margin = 0.04 * (right - 1)
    drawn = critical_difference_diagram(
        ranks,
        pd.DataFrame(alike),
        ax=axes,
        cd=difference,
        left_only=True,
        label_fmt_left="{label}",
        text_h_margin=ranks[0] - 1 + margin,
        color_palette={at: styles[series].colour for at, series in enumerate(order)},
        crossbar_props={"linewidth": 1.6, "marker": "s", "markersize": 2},
    )
    for label in drawn["labels"]:
        place = int(label.get_text())
        label.set(text=f"{names[place]}  {ranks[place]:.2f} ", color="black")
    # The library's scale of the critical difference would lie on the axis's numbers.
    row_height = _TIGHT_ROW_HEIGHT if is_wide else _ROW_HEIGHT
    scale = _SCALE_HEIGHT / row_height
    axes.texts[-1].set(text=f"CD {difference:.2f}", y=scale + 0.2, va="bottom")
    axes.lines[-1].set_ydata([scale, scale])
    bottom, top = axes.dataLim.y0 - 0.6, scale + 1.1
    axes.set(xlim=(1 - margin, right + margin), ylim=(bottom, top))
    axes.set_xticks(range(1, len(order) + 1, 1 + len(order) // 12))
    axes.spines["top"].set(visible=True, bounds=(1, len(order)))
    axes.grid(False)
    figure.set_figheight(0.3 + row_height * (top - bottom))
    figure.suptitle(f"Average rank {title}", x=0.01, ha="left", fontsize=8)
    return picture(figure, name, f"Average rank {title}: {_scope(ranking)}. {_tests(ranking)}.")


def ranking_table(grid: Grid, ranking: Ranking, name: str, title: str) -> Table:
    best = ranking.ranks == ranking.ranks.min(axis=1, keepdims=True)
    alone = dict(zip(ranking.series, best[best.sum(axis=1) == 1].sum(axis=0), strict=True))
    rows: list[list[Entry]] = [
        [
            grid.name(series),
            average,
            int(alone[series]),
            sum(ranking.beats(series, other) for other in ranking.series),
            _against_random(grid, ranking, series),
        ]
        for series, average in ranking.average.items()
    ]
    return Table(name, f"The ranking {title}: {_scope(ranking)}.", RANKING_COLUMNS, rows)


def _by_target(grid: Grid, ranking: Ranking, name: str, title: str) -> Folded:
    rows: list[list[Entry]] = [
        [target, *ranks]
        for target, ranks in zip(ranking.targets, ranking.ranks.tolist(), strict=True)
    ]
    columns = ["target", *map(grid.name, ranking.series)]
    table = Table(f"{name}-targets", f"Each target's ranks {title}.", columns, rows)
    return Folded(f"Each target's ranks {title}", table)


def _blocks(grid: Grid, views: Sequence[tuple[Ranking, str, str]]) -> list[Block]:
    """Shows rankings of the same series, each with the stem of its files and its title."""
    ranking = views[0][0]
    blocks: list[Block] = [diagram(grid, *view) for view in views]
    blocks += [ranking_table(grid, *view) for view in views]
    blocks += [_by_target(grid, *view) for view in views]
    if absent := [grid.name(it) for it in grid.series if it not in ranking.series]:
        blocks.append(
            Text(f"Not ranked here, for lack of results on these targets: {some_of(absent)}.")
        )
    if ranking.unfinished:
        text = f"Left out, since some variant has no result there: {some_of(ranking.unfinished)}."
        blocks.append(Text(text, warning=True))
    return blocks


def _bug_blocks(study: Study) -> list[Block]:
    easy = sum(bug.is_found_at_once for bug in study.ranked_bugs)
    blocks: list[Block] = []
    for position, ranking in enumerate(study.bug_rankings):
        views = [(ranking, numbered("ranking-bugs", position), "by bugs")]
        if hard := _without_easy(study, ranking):
            views.append((hard, numbered("ranking-hard-bugs", position), _WITHOUT))
        blocks += _blocks(study.grid, views)
    text = (
        f"Times within {RESOLUTION_SECONDS:g} s or {TIME_MARGIN:.0%} of each other are equal. A "
        "trial that timed out, crashed or was skipped comes after every find. A bug is found at "
        f"once if half of every variant's trials saw it within {AT_ONCE_SECONDS:g} s, which holds "
        f"for {easy:,} of {len(study.ranked_bugs):,}."
    )
    if easy and not study.hard_bug_rankings:
        text += " Without those, too few targets are left to rank."
    return [Heading("By the time to find bugs"), Text(text), *blocks] if blocks else []


def ranking_section(study: Study) -> Section | None:
    """Returns None if too few targets are shared by two series."""
    grid = study.grid
    blocks = _bug_blocks(study)
    if study.coverage_rankings:
        blocks.append(Heading("By the edges covered at the end"))
    for position, ranking in enumerate(study.coverage_rankings):
        blocks += _blocks(grid, [(ranking, numbered("ranking-coverage", position), "by coverage")])
    randoms = [grid.name(series) for series in grid.series if is_random_play(grid, series)]
    text = Text(
        "Each game is one target, on which the variants are ranked from 1, the best. Variants "
        "whose trials do not clearly differ there share a rank. In a diagram, a bar joins those "
        "that Friedman's and Nemenyi's tests do not tell apart at the 5% level: a gap must reach "
        "the critical difference (CD). "
        + (
            f"The baseline of random play is {listed(randoms)}."
            if randoms
            else "No random play ran; add rlc-random or os-random for a baseline."
        )
    )
    return (
        Section("ranking", "Overall ranking", [*_cards(study), text, *blocks]) if blocks else None
    )

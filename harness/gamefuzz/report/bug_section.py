"""Makes the section on distinct bugs: their number over time, and who found which and when."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from gamefuzz.analysis.baseline import baseline_of, is_random_play
from gamefuzz.analysis.bugs import AT_ONCE_SECONDS, Bug
from gamefuzz.analysis.cells import Cell, Grid, Metric, Series
from gamefuzz.analysis.effects import median_ratio
from gamefuzz.analysis.progress import bug_bands, times_to
from gamefuzz.analysis.study import Study
from gamefuzz.analysis.survival import (
    RESOLUTION_SECONDS,
    Bound,
    Estimate,
    Sample,
    median,
    point_restricted_mean,
    restricted_mean,
)
from gamefuzz.execution.progress import counted
from gamefuzz.model.goals import Until
from gamefuzz.report.figures import draw_all
from gamefuzz.report.layout import by_game, fit_depths, place_name
from gamefuzz.report.page import Block, Folded, Heading, Section, Text
from gamefuzz.report.progress_figures import Progress, progress_figure
from gamefuzz.report.tables import Entry, Table
from gamefuzz.report.wording import file_stem, numbered

_QUANTITY = "mean distinct bugs seen"


def _bug_name(grid: Grid, bug: Bug) -> str:
    place = place_name(grid, bug.game, bug.depth)
    return place if bug.name == bug.game else f"{place}: {bug.name}"


def _seconds(cell: Cell | None) -> Sample | None:
    return cell.samples.get(Metric.SECONDS) if cell else None


def _survival_time(cell: Cell | None) -> Estimate | None:
    """The restricted mean, which is a lower bound if the last trial ended without the event."""
    if cell is None or not (sample := _seconds(cell)):
        return None
    mean = point_restricted_mean(sample, cell.cap)
    return mean if sample.found[-1] else replace(mean, bound=Bound.AT_LEAST)


def _remark(grid: Grid, bug: Bug) -> str:
    if bug.is_found_at_once:
        return "at once"
    if bug.only_finder:
        return f"only {grid.name(bug.only_finder)}"
    if not any(cell.trials for cell in bug.seen.values()):
        return "not run"
    return "" if bug.finders else "by none"


def _survival_table(grid: Grid, bugs: Sequence[Bug]) -> Table:
    """Lays the bugs out as Magma does, with random play first and the hardest bug at the top."""
    order = sorted(grid.series, key=lambda series: not is_random_play(grid, series))
    reaching = {series for bug in bugs for series in bug.reached}
    columns = [(it, what) for it in order for what in ["reached"] * (it in reaching) + ["seen"]]

    def ease(bug: Bug) -> tuple[bool, float]:
        times = [it.value for cell in bug.seen.values() if (it := _survival_time(cell))]
        return bug.is_found_at_once, -sum(times) / max(1, len(times))

    rows: list[list[Entry]] = [
        [
            _bug_name(grid, bug),
            *(
                _survival_time((bug.seen if what == "seen" else bug.reached).get(series))
                for series, what in columns
            ),
            _remark(grid, bug),
        ]
        for bug in sorted(bugs, key=ease)
    ]
    titles = [f"{grid.name(series)} {what}" for series, what in columns]
    caption = (
        f"Each bug's mean survival time in seconds, restricted to the cap of {grid.cap:g} s, "
        "hardest first. ≥ marks a mean that some trial without the bug cut short. A bug is found "
        f"at once if half of every variant's trials saw it in {AT_ONCE_SECONDS:g} s."
    )
    if reaching:
        caption += " It is reached when its faulty code first runs, and seen when that shows."
    return Table("bugs", caption, ["bug", *titles, "found"], rows)


def _against_random(grid: Grid, bug: Bug, series: Series) -> Estimate | None:
    baseline = baseline_of(grid, series, bug.seen)
    ours, theirs = (_seconds(bug.seen[it]) if it else None for it in (series, baseline))
    if not ours or not theirs:
        return None
    pair = ours.at_least(RESOLUTION_SECONDS), theirs.at_least(RESOLUTION_SECONDS)
    return median_ratio([pair])[0]


def _detail_row(grid: Grid, bug: Bug, series: Series) -> list[Entry]:
    cell, reach = bug.seen[series], bug.reached.get(series)
    row: list[Entry] = [bug.game, bug.depth if grid.has_depth(bug.game) else None, bug.name]
    row += [grid.name(series), cell.trials]
    for each in (reach, cell):
        seconds, execs = (each.samples.get(metric) if each else None for metric in Metric)
        row.append(each.finds if each and each.trials else None)
        row += [median(seconds), restricted_mean(seconds, grid.cap)] if seconds else [None] * 2
        row.append(median(execs) if execs else None)
    return [*row, _against_random(grid, bug, series)]


def _detail_table(grid: Grid, bugs: Sequence[Bug]) -> Table:
    figures = ("in", "median seconds", "mean seconds", "median execs")
    columns = ["game", "depth", "bug", "variant", "trials"]
    columns += [f"{event} {figure}" for event in ("reached", "seen") for figure in figures]
    table = Table(
        "bug-times",
        "Kaplan-Meier medians and restricted means, with 95% intervals. The speed-up is random "
        "play's median time over the variant's, in which a find counts as at least "
        f"{RESOLUTION_SECONDS:g} s.",
        [*columns, "speed-up over random play"],
        [_detail_row(grid, bug, series) for bug in bugs for series in bug.seen],
    )
    return fit_depths(grid, table)


def _totals_table(grid: Grid, bugs: Sequence[Bug]) -> Table:
    alone = Counter(bug.only_finder for bug in bugs)
    rows: list[list[Entry]] = []
    for series in grid.series:
        tried = [bug for bug in bugs if series in bug.seen and bug.seen[series].attempts]
        found = [bug for bug in tried if series in bug.finders]
        always = sum(bug.seen[series].finds == bug.seen[series].attempts for bug in found)
        hard = sum(not bug.is_found_at_once for bug in found)
        rows.append([grid.name(series), len(tried), len(found), always, hard, alone[series]])
    columns = ["variant", "bugs tried", "seen", "seen in every trial", "seen, not at once"]
    return Table("bug-totals", "Distinct bugs, over all trials.", [*columns, "only by it"], rows)


def _unique_blocks(grid: Grid, bugs: Sequence[Bug]) -> list[Block]:
    rows: list[list[Entry]] = [
        [
            _bug_name(grid, bug),
            grid.name(finder),
            bug.seen[finder].finds,
            bug.seen[finder].trials,
            sum(cell.trials for series, cell in bug.seen.items() if series != finder),
        ]
        for bug in bugs
        if (finder := bug.only_finder)
    ]
    table = Table(
        "unique-bugs",
        "A bug that only one or two trials saw may be luck.",
        ["bug", "variant", "seen in", "trials", "others' trials"],
        rows,
    )
    return [Heading("Bugs that only one variant found"), table if rows else Text("There are none.")]


def _figures(study: Study) -> list[Block]:
    """Draws the sum over the targets of each ranking, and each game that has several bugs."""
    grid, times = study.grid, times_to(study.grid.cap)

    def progress(series: Sequence[Series], games: Sequence[str], name: str, title: str) -> Progress:
        places = [cells for (game, _), cells in grid.places.items() if game in games]
        return Progress.of(grid, bug_bands(series, places, times), name, title, _QUANTITY)

    sums = [
        progress(
            ranking.series,
            ranking.targets,
            numbered("bugs-over-time", position),
            f"Sum over {counted(len(ranking.targets), 'target')}",
        )
        for position, ranking in enumerate(study.bug_rankings)
    ]
    names = {game: {bug.name for bug in study.bugs if bug.game == game} for game in grid.games}
    games = [
        progress(grid.tried(game), [game], f"{file_stem(game)}-bugs", game)
        for game in grid.games
        if len(names[game]) > bool(sums)
    ]
    each = list(draw_all(progress_figure, [it for it in games if it.lines]))
    overall = [progress_figure(it) for it in sums if it.lines]
    return [*overall, *by_game(grid, "Bugs over time in each game that has several", each)]


def bug_section(study: Study) -> Section | None:
    """Returns None if the experiment does not tell bugs apart, or knows of none."""
    grid, bugs = study.grid, study.bugs
    if not bugs:
        return None
    text = (
        f"{sum(bool(bug.finders) for bug in bugs):,} of {counted(len(bugs), 'known bug')} found, "
        f"{sum(bug.is_found_at_once for bug in bugs):,} of them at once by every variant. A curve "
        "is the number that one trial on each target has seen, with a 95% bootstrap band."
    )
    blocks: list[Block] = [Text(text)]
    if grid.manifest.config.until is not Until.CAP and len(bugs) > len(
        {(bug.game, bug.depth) for bug in bugs}
    ):
        hidden = (
            "Each trial stopped at its first bug, which hides the others from it: they are "
            "censored there. Set `until: cap` to see them all."
        )
        blocks.append(Text(hidden, warning=True))
    blocks += [*_figures(study), _totals_table(grid, bugs)]
    blocks += [Heading("Survival times"), _survival_table(grid, bugs)]
    blocks.append(Folded("Every bug's medians and intervals", _detail_table(grid, bugs)))
    if len(grid.series) > 1:
        blocks += _unique_blocks(grid, bugs)
    return Section("bugs", "Bugs", blocks)

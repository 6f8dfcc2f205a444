"""Writes the history of many runs as one static page."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from gamefuzz.analysis import DEFAULT_THRESHOLD
from gamefuzz.analysis.cells import Grid, grid_of
from gamefuzz.analysis.history import Run, Unrecovered, history, unrecovered
from gamefuzz.analysis.measures import Measure, chosen_measures
from gamefuzz.analysis.regression import Change, check_threshold, compare_grids, share_trials
from gamefuzz.errors import InputError
from gamefuzz.execution.progress import counted
from gamefuzz.files import replace_file
from gamefuzz.report import DEFAULT_REPORTS
from gamefuzz.report.benchmark_json import benchmark_entries
from gamefuzz.report.changes import (
    cause_of,
    describe,
    distinct_changes,
    distinct_unrecovered,
    rule_text,
    scope_name,
    size_of,
)
from gamefuzz.report.commits import commit_text, range_text
from gamefuzz.report.figures import figure_style
from gamefuzz.report.history_figures import MEASURES, history_figure
from gamefuzz.report.layout import MOST_OPEN_GAMES
from gamefuzz.report.night_reports import report_address
from gamefuzz.report.page import (
    Block,
    Bullets,
    Card,
    Group,
    Page,
    Section,
    Text,
    check_folder,
    write_page,
)
from gamefuzz.report.provenance import moment
from gamefuzz.report.tables import Entry, Link, Table
from gamefuzz.storage.manifest import MANIFEST
from gamefuzz.storage.reader import load_results

DEFAULT_FOLDER = Path("report/dashboard")
BENCHMARK_JSON = "benchmark.json"

_Addresses = Mapping[Run, str | None]
"""Where each run's report is, if it has one."""


@dataclass(frozen=True)
class Dashboard:
    page: Path
    unrecovered: tuple[Unrecovered, ...]


def runs_in(folder: Path) -> list[Path]:
    """The results folders directly inside a folder."""
    return sorted(manifest.parent for manifest in folder.glob(f"*/{MANIFEST}"))


def _name(run: Run, reports: _Addresses) -> str:
    return Link(run.name, address) if (address := reports[run]) else run.name


def _commits(run: Run, change: Change) -> str:
    return range_text(run.before(change).grid.manifest, run.grid.manifest)


def _sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}{'' if text.endswith(('.', '?')) else '.'}"


def _card(run: Run, reports: _Addresses, standing: int | None = None) -> Card:
    """Sums up one run. `standing` counts the regressions that are not recovered, if known."""
    if any(change.is_regression for change in run.changes):
        statement = "Regression."
    elif standing:
        statement = f"{counted(standing, 'earlier regression')} not yet recovered."
    elif run.previous:
        statement = "No new regression." if standing is None else "No regression."
    else:
        statement = "Nothing to compare with."
    manifest = run.grid.manifest
    grounds = [f"Started {moment(manifest.started)}.", f"Commit: {commit_text(manifest)}."]
    if address := reports[run]:
        grounds.append(Link("Report of this run", address))
    warnings = [*manifest.warnings, *run.blind_spots]
    warnings += [f"since the run before, {each}" for each in run.differences]
    if unfinished := run.grid.unfinished:
        warnings.insert(0, f"failed or not run yet: {counted(unfinished, 'trial')}")
    return Card(run.name, statement, grounds, warnings=list(map(_sentence, warnings)))


def _latest(run: Run, reports: _Addresses, standing: int) -> Section:
    blocks: list[Block] = [_card(run, reports, standing)]
    if changes := distinct_changes(run.changes):
        blocks.append(Bullets([f"{describe(it)}; commits: {_commits(run, it)}" for it in changes]))
    return Section("latest", "Latest run", blocks)


def _unrecovered(standing: Sequence[Unrecovered], reports: _Addresses) -> Section:
    rows: list[list[Entry]] = [
        [
            _name(it.run, reports),
            _commits(it.run, it.change),
            scope_name(it.change.scope),
            cause_of(it.now),
            size_of(it.change),
            size_of(it.now),
        ]
        for it in standing
    ]
    caption = "Both sizes are against the trials from before the regression. Newest first."
    columns = ["since", "commits", "where", "what", "size then", "size now"]
    block = Table("unrecovered", caption, columns, rows) if rows else Text("There are none.")
    return Section("unrecovered", "Regressions not yet recovered", [block])


def _pinned(
    name: str, pinned: Grid, latest: Grid, threshold: float, measures: tuple[Measure, ...]
) -> Section:
    grounds = [
        f"Started {moment(pinned.manifest.started)}.",
        f"Commit: {commit_text(pinned.manifest)}.",
        f"Commits since: {range_text(pinned.manifest, latest.manifest)}.",
    ]
    blocks: list[Block] = [Card(name, "Nothing to compare with.", grounds)]
    if share_trials(pinned, latest):
        comparison = compare_grids(pinned, latest, threshold, measures)
        statement = f"{'Regression' if comparison.regressed else 'No regression'} since this run."
        warnings = list(map(_sentence, comparison.warnings))
        blocks = [Card(name, statement, grounds, warnings=warnings)]
        if changes := distinct_changes(comparison.changes):
            blocks.append(Bullets([describe(change) for change in changes]))
    return Section("baseline", "Against the pinned baseline", blocks)


def _charts(runs: Sequence[Run]) -> Section:
    text = Text(
        "Each point is a geometric mean of medians, over the depths that most runs measured. Lower "
        "is better. More execs mean a worse strategy; more time per exec means slower code or a "
        "slower machine."
    )
    blocks: list[Block] = [text]
    if not all(run.grid.is_depth_study for run in runs):
        blocks.append(Text("Distinct bugs and edges are means, and for those higher is better."))
    games = dict.fromkeys(game for run in reversed(runs) for game in run.grid.games)
    with figure_style():
        figures = {
            game: [it for measure in MEASURES if (it := history_figure(runs, game, measure))]
            for game in games
        }
    # Of many games, only the first few that the latest run changed are open.
    changed = [game for game in games if any(it.scope.game == game for it in runs[-1].changes)]
    shown = list(games) if len(games) <= MOST_OPEN_GAMES else changed[:MOST_OPEN_GAMES]
    blocks += [figure for game in shown for figure in figures[game]]
    if others := [figure for game in games if game not in shown for figure in figures[game]]:
        blocks.append(Group(f"The charts of {counted(len(games) - len(shown), 'game')}", others))
    return Section("history", "History", blocks)


def _change_points(runs: Sequence[Run], reports: _Addresses, size: str) -> Section:
    rule = f"significant after Holm's correction within its run and {size}"
    rows: list[list[Entry]] = [
        [
            _name(run, reports),
            scope_name(change.scope),
            cause_of(change),
            size_of(change),
            change.adjusted_p,
            _commits(run, change),
        ]
        for run in reversed(runs)
        for change in distinct_changes(run.changes)
    ]
    caption = f"Each change from the run before that is {rule}, newest first."
    columns = ["run", "where", "what", "size", "Holm p", "commits"]
    table = Table("change-points", caption, columns, rows)
    return Section("changes", "Change points", [table if rows else Text(f"No change is {rule}.")])


def _run_list(runs: Sequence[Run], reports: _Addresses) -> Section:
    cards = [_card(run, reports) for run in reversed(runs)]
    rows: list[list[Entry]] = [
        [
            _name(run, reports),
            moment(run.grid.manifest.started),
            commit_text(run.grid.manifest),
            run.grid.manifest.gamefuzz,
            sum(cell.trials for cell in run.grid.cells.values()),
            sum(cell.finds for cell in run.grid.cells.values()),
            run.grid.unfinished,
            len(card.warnings),
        ]
        for run, card in zip(reversed(runs), cards, strict=True)
    ]
    columns = ["run", "started", "commit", "gamefuzz", "trials", "finds", "unfinished", "warnings"]
    blocks: list[Block] = [Table("runs", "Newest first.", columns, rows)]
    if cards[1:]:
        blocks.append(Group("The earlier runs, with their warnings", cards[1:]))
    return Section("runs", "Runs", blocks)


def _named_folders(given: Iterable[Path]) -> dict[str, Path]:
    """Names each results folder by its last part, or by its path if two would be alike."""
    found = {
        path.resolve(): path
        for folder in given
        for path in ([] if (folder / MANIFEST).exists() else runs_in(folder)) or [folder]
    }
    if not found:
        raise InputError("a dashboard needs at least one results folder")
    distinct = len({path.name for path in found}) == len(found)
    return {real.name if distinct else str(path): path for real, path in found.items()}


def check_reports(reports: int) -> None:
    if reports < 0:
        raise InputError(f"--reports takes a number of runs, not {reports}")


def draw_dashboard(
    folders: Iterable[Path],
    out: Path,
    threshold: float,
    measures: tuple[Measure, ...],
    baseline: Path | None,
    reports: int,
) -> Dashboard:
    """Does the work of `write_dashboard`, with arguments that have been checked."""
    named = _named_folders(folders)
    grids = [(name, grid_of(load_results(path))) for name, path in named.items()]
    runs = history(grids, threshold, measures)
    latest, pinned = runs[-1], []
    if baseline is not None:
        grid = grid_of(load_results(baseline))
        pinned = [_pinned(baseline.resolve().name, grid, latest.grid, threshold, measures)]
    addresses = {
        run: report_address(run.name, named[run.name], out, may_draw=age < reports)
        for age, run in enumerate(reversed(runs))
    }
    standing = distinct_unrecovered(unrecovered(runs, threshold))
    sections = [
        _latest(latest, addresses, len(standing)),
        _unrecovered(standing, addresses),
        *pinned,
        _charts(runs),
        _change_points(runs, addresses, rule_text(threshold, measures)),
        _run_list(runs, addresses),
    ]
    first, last = (moment(run.grid.manifest.started) for run in (runs[0], latest))
    subtitle = f"{len(runs)} runs, from {first} to {last}." if runs[1:] else f"1 run, on {last}."
    page = write_page(Page("Fuzzing dashboard", subtitle, sections), out)
    earlier = {key: run.grid.cells[key] for key, run in latest.previous.items()}
    entries = json.dumps(benchmark_entries(latest.grid, earlier), indent=2, allow_nan=False)
    replace_file(out / BENCHMARK_JSON, f"{entries}\n".encode(), durable=False)
    return Dashboard(page, tuple(standing))


def write_dashboard(
    folders: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    out: str | os.PathLike[str] | None = None,
    *,
    threshold: float = DEFAULT_THRESHOLD,
    measures: str | Iterable[str] | None = None,
    baseline: str | os.PathLike[str] | None = None,
    reports: int = DEFAULT_REPORTS,
) -> Path:
    """Writes the page, and the latest run as benchmark.json. Returns the path of index.html.

    Each of `folders` is a results folder, or a folder of them. `out` defaults to report/dashboard.
    The latest run is also compared with the results in `baseline`. Of the newest `reports` runs,
    each that has no report in `out` yet is given one.
    """
    check_threshold(threshold)
    check_reports(reports)
    target = DEFAULT_FOLDER if out is None else Path(out)
    check_folder(target)
    given = [folders] if isinstance(folders, str | os.PathLike) else folders
    pinned = None if baseline is None else Path(baseline)
    chosen = chosen_measures(measures)
    return draw_dashboard(map(Path, given), target, threshold, chosen, pinned, reports).page

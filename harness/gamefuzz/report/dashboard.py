"""Writes the history of many runs as one static page."""

import json
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from gamefuzz.analysis import DEFAULT_THRESHOLD
from gamefuzz.analysis.cells import grid_of
from gamefuzz.analysis.history import Run, history
from gamefuzz.analysis.regression import check_threshold, share_trials
from gamefuzz.errors import InputError
from gamefuzz.execution.progress import counted
from gamefuzz.files import replace_file
from gamefuzz.report.benchmark_json import benchmark_entries
from gamefuzz.report.changes import cause_of, describe, distinct_changes, scope_name, size_of
from gamefuzz.report.figures import figure_style
from gamefuzz.report.history_figures import MEASURES, history_figure
from gamefuzz.report.layout import MOST_OPEN_GAMES
from gamefuzz.report.page import (
    Block,
    Bullets,
    Card,
    Folded,
    Group,
    Page,
    Section,
    Text,
    check_folder,
    write_page,
)
from gamefuzz.report.provenance import moment
from gamefuzz.report.tables import Entry, Table
from gamefuzz.report.wording import TIMES
from gamefuzz.storage.manifest import MANIFEST
from gamefuzz.storage.reader import load_results

DEFAULT_FOLDER = Path("report/dashboard")
BENCHMARK_JSON = "benchmark.json"


def runs_in(folder: Path) -> list[Path]:
    """The results folders directly inside a folder."""
    return sorted(manifest.parent for manifest in folder.glob(f"*/{MANIFEST}"))


def _latest(runs: Sequence[Run]) -> Section:
    *earlier, run = runs
    changes = distinct_changes(run.changes)
    if any(change.is_regression for change in changes):
        statement = "Regression."
    elif any(share_trials(before.grid, run.grid) for before in earlier):
        statement = "No regression."
    else:
        statement = "Nothing to compare with."
    blocks: list[Block] = [
        Card(run.name, statement, [f"Started {moment(run.grid.manifest.started)}."])
    ]
    if changes:
        blocks.append(Bullets([describe(change) for change in changes]))
    if unfinished := run.grid.unfinished:
        blocks.append(Text(f"Failed or not run yet: {counted(unfinished, 'trial')}.", warning=True))
    blocks += [Text(f"Since the run before, {each}.", warning=True) for each in run.differences]
    return Section("latest", "Latest run", blocks)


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


def _change_points(runs: Sequence[Run], threshold: float) -> Section:
    rule = f"significant after Holm's correction within its run and past {threshold:g}{TIMES}"
    rows: list[list[Entry]] = [
        [run.name, scope_name(change.scope), cause_of(change), size_of(change), change.adjusted_p]
        for run in reversed(runs)
        for change in distinct_changes(run.changes)
    ]
    caption = f"Each change from the run before that is {rule}, newest first."
    table = Table("change-points", caption, ["run", "where", "what", "size", "Holm p"], rows)
    return Section("changes", "Change points", [table if rows else Text(f"No change is {rule}.")])


def _run_list(runs: Sequence[Run]) -> Section:
    rows: list[list[Entry]] = [
        [
            run.name,
            moment(run.grid.manifest.started),
            run.grid.manifest.gamefuzz,
            sum(cell.trials for cell in run.grid.cells.values()),
            sum(cell.finds for cell in run.grid.cells.values()),
            run.grid.unfinished,
        ]
        for run in reversed(runs)
    ]
    columns = ["run", "started", "gamefuzz", "trials", "finds", "unfinished"]
    blocks: list[Block] = [Table("runs", "Newest first.", columns, rows)]
    remarks: list[list[Entry]] = [
        [run.name, remark]
        for run in reversed(runs)
        for remark in (*run.differences, *run.grid.manifest.warnings)
    ]
    if remarks:
        table = Table("remarks", "What may have moved the timings.", ["run", "remark"], remarks)
        blocks.append(Folded("Changes of set-up, and warnings", table))
    return Section("runs", "Runs", blocks)


def write_dashboard(
    folders: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    out: str | os.PathLike[str] | None = None,
    *,
    threshold: float = DEFAULT_THRESHOLD,
) -> Path:
    """Writes the page, and the latest run as benchmark.json. Returns the path of index.html.

    Each of `folders` is a results folder, or a folder of them. `out` defaults to report/dashboard.
    """
    check_threshold(threshold)
    target = DEFAULT_FOLDER if out is None else Path(out)
    check_folder(target)
    given = [Path(folders)] if isinstance(folders, str | os.PathLike) else list(map(Path, folders))
    found = {
        path.resolve(): path
        for folder in given
        for path in ([] if (folder / MANIFEST).exists() else runs_in(folder)) or [folder]
    }
    if not found:
        raise InputError("a dashboard needs at least one results folder")
    distinct = len({path.name for path in found}) == len(found)
    named = [
        (real.name if distinct else str(path), grid_of(load_results(path)))
        for real, path in found.items()
    ]
    runs = history(named, threshold)
    first, last = (moment(run.grid.manifest.started) for run in (runs[0], runs[-1]))
    sections = [_latest(runs), _charts(runs), _change_points(runs, threshold), _run_list(runs)]
    subtitle = f"{len(runs)} runs, from {first} to {last}." if runs[1:] else f"1 run, on {last}."
    page = write_page(Page("Fuzzing dashboard", subtitle, sections), target)
    entries = json.dumps(benchmark_entries(runs[-1].grid), indent=2, allow_nan=False)
    replace_file(target / BENCHMARK_JSON, f"{entries}\n".encode(), durable=False)
    return page

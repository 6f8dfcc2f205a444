"""Makes a dated run, compares it with the last or a pinned one, and updates the dashboard."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from gamefuzz.analysis import DEFAULT_THRESHOLD
from gamefuzz.analysis.cells import CellKey, Grid, Series, grid_of
from gamefuzz.analysis.history import Unrecovered
from gamefuzz.analysis.measures import chosen_measures
from gamefuzz.analysis.regression import Comparison, check_threshold, compare_grids, share_trials
from gamefuzz.config import load_experiment
from gamefuzz.config.experiment import Experiment
from gamefuzz.errors import ExitCode, InputError
from gamefuzz.model.brief import brief
from gamefuzz.report import DEFAULT_REPORTS
from gamefuzz.report.dashboard import DEFAULT_FOLDER, check_reports, draw_dashboard, runs_in
from gamefuzz.report.page import check_folder
from gamefuzz.storage.folder import unused_path
from gamefuzz.storage.manifest import MANIFEST, load_manifest
from gamefuzz.storage.reader import load_results
from gamefuzz.workflows.benchmark.run import run_experiment
from gamefuzz.workflows.benchmark.summary import Summary


@brief
@dataclass(frozen=True)
class Night:
    """The outcome of one nightly run."""

    summary: Summary
    baseline: Path | None
    """The run that it was compared with. None on the first night."""
    comparison: Comparison | None
    dashboard: Path
    unrecovered: tuple[Unrecovered, ...] = ()
    """The regressions, tonight's included, that the history has not recovered from."""

    @property
    def exit_code(self) -> ExitCode:
        """A failed run outranks a regression."""
        regressed = self.comparison is not None and self.comparison.regressed
        return max(self.summary.exit_code, ExitCode.FLAGGED if regressed else ExitCode.OK)


def choose_baseline(earlier: list[Path], latest: Grid) -> tuple[Path, Grid] | None:
    """Picks the last complete run that shares cells with `latest`, or else the last partial one.

    Comparing with an interrupted night would let a regression through in the cells that it lacks.
    """
    partial = None
    # Of two runs that started in one second, the later in the list is the later one.
    for folder in sorted(earlier, key=lambda f: load_manifest(f).started.timestamp())[::-1]:
        grid = grid_of(load_results(folder))
        if share_trials(grid, latest):
            if not grid.unfinished:
                return folder, grid
            partial = partial or (folder, grid)
    return partial


def _pinned_grid(folder: Path, experiment: Experiment) -> Grid:
    """Refuses, before any trial runs, a baseline that tonight's run could not be compared with."""
    grid = grid_of(load_results(folder))
    planned = (
        grid.cells.get(CellKey(cell.game.name, Series(cell.label, cell.engine), depth))
        for cell in experiment.cells()
        for depth in cell.depths
    )
    if not any(cell and cell.trials for cell in planned):
        raise InputError(
            f"the baseline {folder} has no finished trial of any game, variant, engine and depth "
            "of this config; give --baseline a run of the same config"
        )
    return grid


def run_nightly(
    config: Experiment | str | os.PathLike[str] | Mapping[str, Any] = "nightly",
    history: str | os.PathLike[str] | None = None,
    out: str | os.PathLike[str] | None = None,
    *,
    threshold: float = DEFAULT_THRESHOLD,
    builder: str | None = None,
    baseline: str | os.PathLike[str] | None = None,
    measures: str | Iterable[str] | None = None,
    jobs: int | None = None,
    reports: int = DEFAULT_REPORTS,
) -> Night:
    """Runs a config into a new folder of `history`, which defaults to results/NAME-history.

    The gate compares it with the results in `baseline`, or else with the last run. `out`,
    `measures` and `reports` are those of `write_dashboard`.
    """
    check_threshold(threshold)
    check_reports(reports)
    chosen = chosen_measures(measures)
    target = DEFAULT_FOLDER if out is None else Path(out)
    check_folder(target)
    experiment = config if isinstance(config, Experiment) else load_experiment(config)
    runs = Path("results", f"{experiment.name}-history") if history is None else Path(history)
    if (runs / MANIFEST).exists():
        raise InputError(f"{runs} is a results folder; give --history a folder to keep runs in")
    pinned = None if baseline is None else Path(baseline)
    rival = (pinned, _pinned_grid(pinned, experiment)) if pinned else None
    earlier = runs_in(runs)
    folder = unused_path(runs, f"{datetime.now(UTC):%Y-%m-%d-%H%M%S}")
    summary = run_experiment(experiment, folder, jobs=jobs, builder=builder)
    latest = grid_of(load_results(folder))
    rival = rival or choose_baseline(earlier, latest)
    dashboard = draw_dashboard([runs], target, threshold, chosen, pinned, reports)
    comparison = compare_grids(rival[1], latest, threshold, chosen) if rival else None
    return Night(summary, rival and rival[0], comparison, dashboard.page, dashboard.unrecovered)

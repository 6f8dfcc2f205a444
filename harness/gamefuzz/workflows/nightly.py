"""Makes a dated run, compares it with the run before it, and updates the dashboard."""

import os
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from gamefuzz.analysis import DEFAULT_THRESHOLD
from gamefuzz.analysis.cells import Grid, grid_of
from gamefuzz.analysis.regression import Comparison, check_threshold, compare_grids, share_trials
from gamefuzz.config import load_experiment
from gamefuzz.errors import ExitCode, InputError
from gamefuzz.report.dashboard import DEFAULT_FOLDER, runs_in, write_dashboard
from gamefuzz.report.page import check_folder
from gamefuzz.storage.folder import unused_path
from gamefuzz.storage.manifest import MANIFEST, load_manifest
from gamefuzz.storage.reader import load_results
from gamefuzz.workflows.benchmark.run import run_experiment
from gamefuzz.workflows.benchmark.summary import Summary


@dataclass(frozen=True)
class Night:
    summary: Summary
    baseline: Path | None
    """The run that it was compared with. None on the first night."""
    comparison: Comparison | None
    dashboard: Path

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
    for folder in sorted(earlier, key=lambda f: load_manifest(f).started.timestamp(), reverse=True):
        grid = grid_of(load_results(folder))
        if share_trials(grid, latest):
            if not grid.unfinished:
                return folder, grid
            partial = partial or (folder, grid)
    return partial


def run_nightly(
    config: str | os.PathLike[str] = "nightly",
    history: str | os.PathLike[str] | None = None,
    out: str | os.PathLike[str] | None = None,
    *,
    threshold: float = DEFAULT_THRESHOLD,
    builder: str | None = None,
) -> Night:
    """`history` holds one results folder a run, and defaults to results/NAME-history."""
    check_threshold(threshold)
    check_folder(DEFAULT_FOLDER if out is None else Path(out))
    experiment = load_experiment(config)
    runs = Path("results", f"{experiment.name}-history") if history is None else Path(history)
    if (runs / MANIFEST).exists():
        raise InputError(f"{runs} is a results folder; give --history a folder to keep runs in")
    earlier = runs_in(runs)
    folder = unused_path(runs, f"{datetime.now(UTC):%Y-%m-%d-%H%M%S}")
    summary = run_experiment(experiment, folder, builder=builder)
    latest = grid_of(load_results(folder))
    baseline = choose_baseline(earlier, latest)
    dashboard = write_dashboard(runs, out, threshold=threshold)
    if baseline is None:
        return Night(summary, None, None, dashboard)
    return Night(summary, baseline[0], compare_grids(baseline[1], latest, threshold), dashboard)

"""`gamefuzz nightly`."""

from pathlib import Path
from typing import Annotated

import typer

from gamefuzz.analysis import DEFAULT_THRESHOLD
from gamefuzz.cli import _gate as gate
from gamefuzz.cli._options import BuilderOption, JobsOption
from gamefuzz.report import DEFAULT_REPORTS


def command(
    config: Annotated[
        str, typer.Argument(metavar="[CONFIG]", help="A YAML file, or a shipped config's name.")
    ] = "nightly",
    history: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where runs are kept. [default: results/NAME-history]"),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The dashboard's folder. [default: report/dashboard]"),
    ] = None,
    threshold: gate.ThresholdOption = DEFAULT_THRESHOLD,
    measures: gate.MeasuresOption = None,
    baseline: gate.BaselineOption = None,
    reports: gate.ReportsOption = DEFAULT_REPORTS,
    jobs: JobsOption = None,
    builder: BuilderOption = None,
) -> None:
    """Make a dated run, compare it with the last or a baseline, and update the dashboard."""
    from gamefuzz.report.changes import unrecovered_text
    from gamefuzz.report.commits import commit_text
    from gamefuzz.storage.manifest import load_manifest
    from gamefuzz.workflows.nightly import run_nightly

    night = run_nightly(
        config,
        history,
        out,
        threshold=threshold,
        builder=builder,
        baseline=baseline,
        measures=measures,
        jobs=jobs,
        reports=reports,
    )
    print(f"{night.summary.counts}\nResults are in {night.summary.folder}")
    print(f"Commit: {commit_text(load_manifest(night.summary.folder))}\n")
    if night.comparison is None:
        print("There is no earlier run to compare with.")
    else:
        print(f"Compared with {night.baseline}:")
        gate.print_comparison(night.comparison)
    for each in night.unrecovered:
        print(f"Not yet recovered: {unrecovered_text(each)}")
    print(f"\nDashboard: {night.dashboard}")
    raise typer.Exit(night.exit_code)

"""`gamefuzz dashboard`."""

from pathlib import Path
from typing import Annotated

import typer

from gamefuzz.analysis import DEFAULT_THRESHOLD
from gamefuzz.cli import _gate as gate
from gamefuzz.report import DEFAULT_REPORTS


def command(
    folders: Annotated[
        list[Path], typer.Argument(metavar="DIR...", help="Results folders, or folders of them.")
    ],
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where to write the page. [default: report/dashboard]"),
    ] = None,
    threshold: gate.ThresholdOption = DEFAULT_THRESHOLD,
    measures: gate.MeasuresOption = None,
    baseline: gate.BaselineOption = None,
    reports: gate.ReportsOption = DEFAULT_REPORTS,
) -> None:
    """Write the history of many runs as a page, with its change points."""
    from gamefuzz.report.dashboard import write_dashboard

    page = write_dashboard(
        folders, out, threshold=threshold, measures=measures, baseline=baseline, reports=reports
    )
    print(f"Dashboard: {page}")

"""`gamefuzz nightly`."""

from pathlib import Path
from typing import Annotated

import typer

from gamefuzz.analysis import DEFAULT_THRESHOLD
from gamefuzz.cli._gate import ThresholdOption, print_comparison
from gamefuzz.cli._options import BuilderOption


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
    threshold: ThresholdOption = DEFAULT_THRESHOLD,
    builder: BuilderOption = None,
) -> None:
    """Make a dated run, compare it with the last, and update the dashboard."""
    from gamefuzz.workflows.nightly import run_nightly

    night = run_nightly(config, history, out, threshold=threshold, builder=builder)
    print(f"{night.summary.counts}\nResults are in {night.summary.folder}\n")
    if night.comparison is None:
        print("There is no earlier run to compare with.")
    else:
        print(f"Compared with {night.baseline}:")
        print_comparison(night.comparison)
    print(f"\nDashboard: {night.dashboard}")
    raise typer.Exit(night.exit_code)

"""`gamefuzz strategies`."""

from pathlib import Path
from typing import Annotated

import typer

from gamefuzz.cli._options import BuilderOption


def command(
    config: Annotated[
        str, typer.Argument(metavar="CONFIG", help="A YAML file, or a shipped config's name.")
    ],
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="The folder for the campaigns and their report. "
            "[default: results/NAME-strategies and report/NAME-strategies]",
        ),
    ] = None,
    jobs: Annotated[
        int | None,
        typer.Option(
            "--jobs", "-j", metavar="N", help="Campaigns at a time. [default: one a core]"
        ),
    ] = None,
    builder: BuilderOption = None,
    scheduler: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Run the campaigns on this Dask scheduler's workers."),
    ] = None,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Move the old results aside and start again.")
    ] = False,
) -> None:
    """Measure the taint-guided strategies' payoffs, and play their equilibria."""
    from gamefuzz.workflows.strategies.measure import measure_strategies

    report = measure_strategies(
        config, out, jobs=jobs, builder=builder, scheduler=scheduler, fresh=fresh
    )
    print(*report.headlines, f"Results are in {report.folder}", f"Report: {report.page}", sep="\n")

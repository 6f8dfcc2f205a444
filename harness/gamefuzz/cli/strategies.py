"""`gamefuzz strategies`."""

from pathlib import Path
from typing import Annotated

import typer

from gamefuzz.cli import _options as options


def command(
    config: options.ConfigArgument,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="The folder for the campaigns and their report. "
            "[default: results/NAME-strategies and report/NAME-strategies]",
        ),
    ] = None,
    jobs: options.JobsOption = None,
    builder: options.BuilderOption = None,
    scheduler: options.SchedulerOption = None,
    fresh: options.FreshOption = False,
) -> None:
    """Measure the taint-guided strategies' payoffs, and play their equilibria."""
    from gamefuzz.workflows.strategies.measure import measure_strategies

    report = measure_strategies(
        config, out, jobs=jobs, builder=builder, scheduler=scheduler, fresh=fresh
    )
    print(*report.headlines, f"Results are in {report.folder}", f"Report: {report.page}", sep="\n")

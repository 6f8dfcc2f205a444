"""`gamefuzz run`."""

from pathlib import Path
from typing import Annotated

import typer

from gamefuzz.cli import _options as options


def command(
    config: options.ConfigArgument,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The results folder. [default: results/NAME]"),
    ] = None,
    jobs: options.JobsOption = None,
    builder: options.BuilderOption = None,
    scheduler: options.SchedulerOption = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print the trial count and the worst-case duration.")
    ] = False,
    fresh: options.FreshOption = False,
) -> None:
    """Run an experiment, or resume it."""
    from gamefuzz.workflows.benchmark.run import plan_experiment, run_experiment

    if dry_run:
        print(plan_experiment(config, out, jobs=jobs, scheduler=scheduler, fresh=fresh))
        return
    summary = run_experiment(
        config, out, jobs=jobs, builder=builder, scheduler=scheduler, fresh=fresh
    )
    print(f"{summary.table}\n\n{summary.counts}\nResults are in {summary.folder}")
    raise typer.Exit(summary.exit_code)

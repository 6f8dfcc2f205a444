"""`gamefuzz run`."""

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
        typer.Option(metavar="DIR", help="The results folder. [default: results/NAME]"),
    ] = None,
    jobs: Annotated[
        int | None,
        typer.Option("--jobs", "-j", metavar="N", help="Trials at a time. [default: one a core]"),
    ] = None,
    builder: BuilderOption = None,
    scheduler: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Run the trials on this Dask scheduler's workers."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print the trial count and the worst-case duration.")
    ] = False,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Move the old results aside and start again.")
    ] = False,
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

"""`gamefuzz bugs`."""

from typing import Annotated

import typer

from gamefuzz.cli._options import BuilderOption, JobsOption
from gamefuzz.errors import ExitCode


def command(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[BUG]...", help="Shipped names or .yaml files. Default: all."),
    ] = None,
    check: Annotated[
        bool,
        typer.Option("--check", help="Play each bug's trace with its edits and without them."),
    ] = False,
    jobs: JobsOption = None,
    builder: BuilderOption = None,
) -> None:
    """List the real bugs of OpenSpiel's games, or check that they show.

    With --check, exits 1 unless every trace fails with its edits and passes without them.
    """
    from gamefuzz.workflows.real_bugs import bug_files, demonstrate, listing

    paths = bug_files(names or ())
    if not check:
        print(listing(paths))
        return
    missing = []
    for each in demonstrate(paths, jobs=jobs, builder=builder):
        print(each)
        missing += [] if each.is_shown else [each.bug.name]
    print(f"Shown: {len(paths) - len(missing)} of {len(paths)}.")
    if missing:
        print(f"Not shown: {', '.join(missing)}.")
        raise typer.Exit(ExitCode.FLAGGED)

"""Options that several commands share."""

from typing import Annotated

import typer

from gamefuzz.build.builders import BUILDER_VARIABLE, Builder

BuilderOption = Annotated[
    Builder | None,
    typer.Option(
        "--builder",
        case_sensitive=False,
        show_default=False,
        help="Where to compile: auto uses a container if Docker or Podman answers, else this "
        f"machine. [default: ${BUILDER_VARIABLE}, else auto]",
    ),
]
ConfigArgument = Annotated[
    str, typer.Argument(metavar="CONFIG", help="A YAML file, or a shipped config's name.")
]
JobsOption = Annotated[
    int | None,
    typer.Option("--jobs", "-j", metavar="N", help="Targets run at a time. [default: one a core]"),
]
SchedulerOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
]
FreshOption = Annotated[
    bool, typer.Option("--fresh", help="Move the old results aside and start again.")
]

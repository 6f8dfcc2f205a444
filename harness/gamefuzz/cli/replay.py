"""`gamefuzz replay`."""

from pathlib import Path
from typing import Annotated

import typer

from gamefuzz.cli._game import HangLimitOption, MemoryLimitOption
from gamefuzz.cli._options import BuilderOption


def command(
    finding: Annotated[
        Path,
        typer.Argument(metavar="FINDING", help="A .json file from `fuzz`, `run` or `strategies`."),
    ],
    hang_limit: HangLimitOption = None,
    memory_limit: MemoryLimitOption = None,
    builder: BuilderOption = None,
) -> None:
    """Play a finding's moves against the game's current source, or send a program its message.

    Exits 1 while the bug is there, 0 once it is fixed, and 2 if the moves are no longer legal.
    """
    from gamefuzz.workflows.fuzzing.commands import replay

    replayed = replay(finding, hang_limit=hang_limit, memory_limit=memory_limit, builder=builder)
    print(replayed)
    raise typer.Exit(replayed.exit_code)

"""The argument and the options of the commands that take one game."""

from pathlib import Path
from typing import Annotated

import typer

GameArgument = Annotated[
    str,
    typer.Argument(
        metavar="GAME",
        help="A shipped game's name, a .rl or .cc file, 'openspiel:NAME(params)' or bug:NAME.",
    ),
]
EntryOption = Annotated[
    str | None,
    typer.Option(
        "--entry",
        metavar="ACTION",
        help="The RuleBook action that starts the game: a name, or a call such as 'nim(14)'. "
        "[default: play, or the only one]",
    ),
]
IncludeOption = Annotated[
    list[Path] | None,
    typer.Option(
        "--include", "-I", metavar="DIR", help="A folder of RuleBook imports. May be repeated."
    ),
]
HangLimitOption = Annotated[
    str | None,
    typer.Option(
        metavar="DURATION",
        help="A move that takes longer is a hang. [default: 5s; on replay, the finding's]",
    ),
]
MemoryLimitOption = Annotated[
    str | None,
    typer.Option(
        metavar="SIZE",
        help="The most that one game may use. [default: 2GB; on replay, the finding's]",
    ),
]

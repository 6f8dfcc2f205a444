"""`gamefuzz explain`."""

from typing import Annotated

import typer

from gamefuzz.cli._game import EntryOption, GameArgument, IncludeOption
from gamefuzz.cli._options import BuilderOption


def command(
    game: GameArgument,
    variant: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Whose analysis to show. [default: that of `fuzz`]"),
    ] = None,
    driver: Annotated[
        bool, typer.Option("--driver", help="Print the generated RL source instead.")
    ] = False,
    entry: EntryOption = None,
    include: IncludeOption = None,
    builder: BuilderOption = None,
) -> None:
    """Show a RuleBook game's actions, their deduced bounds, and the terms left unanalysed."""
    from gamefuzz.workflows.fuzzing.commands import explain

    text = explain(
        game, variant=variant, driver=driver, entry=entry, include=include or (), builder=builder
    )
    print(text, end="")

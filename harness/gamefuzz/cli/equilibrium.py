"""`gamefuzz equilibrium`."""

from typing import Annotated

import typer


def command(
    source: Annotated[
        str,
        typer.Argument(
            metavar="TABLE.csv|DIR",
            help="A payoff table, a strategies folder or an experiment's results. becker-entropy, "
            "becker-power and becker-combined name Table I of Becker et al.",
        ),
    ],
    payoff: Annotated[
        str | None,
        typer.Option(
            metavar="entropy|power|combined", help="For a strategies folder. [default: combined]"
        ),
    ] = None,
    json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Solve the game of a fuzzer against Nature."""
    from gamefuzz.analysis.payoffs import solve_equilibrium
    from gamefuzz.report.equilibrium_text import as_json, as_text

    solution = solve_equilibrium(source, payoff=payoff)
    print(as_json(solution) if json else as_text(solution))

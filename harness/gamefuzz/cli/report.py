"""`gamefuzz report`."""

from pathlib import Path
from typing import Annotated

import typer

from gamefuzz.errors import InputError, quoted


def _names(pairs: list[str]) -> dict[str, str]:
    names: dict[str, str] = {}
    for pair in pairs:
        old, equals, new = pair.partition("=")
        if not equals:
            raise InputError(f"--rename takes OLD=NEW, such as rlc-full=Ours, not {quoted(pair)}")
        if names.setdefault(old, new) != new:
            raise InputError(f"{old} is renamed twice; keep one")
    return names


def command(
    results: Annotated[
        list[Path],
        typer.Argument(metavar="DIR...", help="A results folder, or several comparable ones."),
    ],
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where to write the report. [default: report/NAME]"),
    ] = None,
    variants: Annotated[
        list[str] | None,
        typer.Option(metavar="A,B", help="Show only these variants, in this order."),
    ] = None,
    rename: Annotated[
        list[str] | None,
        typer.Option(metavar="OLD=NEW", help="Show a variant under another name. May be repeated."),
    ] = None,
) -> None:
    """Write an experiment's figures, tables and index.html."""
    from gamefuzz.report.experiment import write_report

    chosen = ",".join(variants) if variants else None
    report = write_report(results, out, variants=chosen, rename=_names(rename or []))
    print(*report.headlines, f"Report: {report.page}", sep="\n\n")

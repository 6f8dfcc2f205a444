"""What the commands around the regression gate share."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from gamefuzz.analysis.regression import Comparison

ThresholdOption = Annotated[
    float,
    typer.Option(metavar="RATIO", help="How many times worse a change must be to be flagged."),
]
MeasuresOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME,...",
        help="Which of time, execs, exec-time, finds, crashes and coverage to gate on. Load "
        "cannot change execs. [default: all]",
    ),
]
BaselineOption = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="A results folder to compare the latest run with."),
]
ReportsOption = Annotated[
    int,
    typer.Option(metavar="N", help="Draw the missing reports of the newest N runs."),
]


def print_comparison(comparison: "Comparison") -> None:
    from gamefuzz.report.changes import comparison_text

    for warning in comparison.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    print(comparison_text(comparison))

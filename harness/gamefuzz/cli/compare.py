"""`gamefuzz compare`."""

from pathlib import Path
from typing import Annotated

import typer

from gamefuzz.analysis import DEFAULT_THRESHOLD
from gamefuzz.cli._gate import MeasuresOption, ThresholdOption, print_comparison
from gamefuzz.errors import ExitCode


def command(
    old: Annotated[Path, typer.Argument(metavar="OLD", help="The results to compare against.")],
    new: Annotated[Path, typer.Argument(metavar="NEW", help="The results to judge.")],
    threshold: ThresholdOption = DEFAULT_THRESHOLD,
    measures: MeasuresOption = None,
) -> None:
    """Compare two results folders, and exit with 1 on a regression."""
    from gamefuzz.analysis.regression import compare

    comparison = compare(old, new, threshold=threshold, measures=measures)
    print_comparison(comparison)
    if comparison.regressed:
        raise typer.Exit(ExitCode.FLAGGED)

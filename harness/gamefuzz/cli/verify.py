"""`gamefuzz verify`."""

from pathlib import Path
from typing import Annotated

import typer

from gamefuzz.cli._options import BuilderOption
from gamefuzz.errors import ExitCode


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A bundle.")],
    replay: Annotated[
        bool, typer.Option("--replay", help="Rebuild the targets and replay every finding.")
    ] = False,
    rerun: Annotated[
        int,
        typer.Option(
            min=0,
            metavar="N",
            show_default=False,
            help="Repeat N trials that found their bug, and compare exec counts.",
        ),
    ] = 0,
    builder: BuilderOption = None,
) -> None:
    """Check a bundle's sums, and optionally reproduce its results.

    --replay and --rerun compile and run the bundle's code with your rights: use them only on a
    bundle that you trust. Without them, nothing in the bundle is run.

    Exits with 1 on a mismatch, and with 2 for an archive that is damaged, unsafe, in a newer
    format, or over 2 GB when unpacked.
    """
    from gamefuzz.workflows.bundles.verify import verify_bundle

    verification = verify_bundle(file, replay=replay, rerun=rerun, builder=builder)
    print(verification)
    raise typer.Exit(ExitCode.OK if verification.ok else ExitCode.FLAGGED)

"""`gamefuzz bundle`."""

from pathlib import Path
from typing import Annotated

import typer


def command(
    results: Annotated[Path, typer.Argument(metavar="DIR", help="A results folder.")],
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="The archive to write: NAME.tar.gz or NAME.zip.")
    ],
) -> None:
    """Pack an experiment into one archive that others can check.

    It holds the config, games, drivers, results, findings and report, and gamefuzz itself.
    Prints the archive's SHA-256 and name.
    """
    from gamefuzz.workflows.bundles.create import write_bundle

    bundle = write_bundle(results, out)
    print(f"{bundle.sha256}  {bundle.path}")

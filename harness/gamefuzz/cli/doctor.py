"""`gamefuzz doctor`."""

import typer

from gamefuzz.cli._options import BuilderOption
from gamefuzz.errors import ExitCode


def command(builder: BuilderOption = None) -> None:
    """Show what is installed and what is missing.

    Exits 3 if no experiment could run.
    """
    from gamefuzz.workflows.diagnosis import Status, diagnose

    checks = diagnose(builder)
    for check in checks:
        print(f"{check.status:8} {check.subject:11} {check.detail}")
    if any(check.status is Status.MISSING for check in checks):
        raise typer.Exit(ExitCode.FAILED)

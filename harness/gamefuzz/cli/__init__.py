"""The command line. Each public module here is one command, in a function named `command`.

Command modules import the heavy libraries inside that function, so start-up stays quick.
"""

import importlib
import io
import pkgutil
import sys
import traceback
from importlib.metadata import version
from typing import TYPE_CHECKING, Annotated, NoReturn, TextIO

import typer

from gamefuzz.errors import ExitCode, GamefuzzError

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"gamefuzz {version('gamefuzz')}")
        raise typer.Exit


def _top_level(
    _: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    """Build fuzzers for games and measure which strategy finds bugs first."""


def application() -> typer.Typer:
    app = typer.Typer(
        callback=_top_level,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for module in pkgutil.iter_modules(__path__):
        if not module.name.startswith("_"):
            app.command(module.name)(importlib.import_module(f"{__name__}.{module.name}").command)
    return app


def _fail(message: str, code: ExitCode) -> NoReturn:
    print(f"gamefuzz: {message}", file=sys.stderr)
    sys.exit(code)


class _Output(io.FileIO):
    """Drops what nobody is left to read, so that `| head` changes no exit code."""

    def write(self, data: "ReadableBuffer") -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            return len(memoryview(data))


def _reopened(stream: TextIO, original: TextIO | None) -> TextIO:
    """The stream through `_Output`, unless it is closed or a caller has replaced it."""
    if original is None or stream is not original:
        return stream
    output = io.BufferedWriter(_Output(stream.fileno(), "w", closefd=False))
    # Some locales cannot print every name.
    return io.TextIOWrapper(output, stream.encoding, "backslashreplace", line_buffering=True)


def main() -> None:
    sys.stdout = _reopened(sys.stdout, sys.__stdout__)
    sys.stderr = _reopened(sys.stderr, sys.__stderr__)
    try:
        application()(prog_name="gamefuzz")
    except GamefuzzError as error:
        _fail(str(error), error.exit_code)
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        _fail(f"{where}{error.strerror or error}", ExitCode.FAILED)
    except KeyboardInterrupt:
        _fail("interrupted", ExitCode.INTERRUPTED)
    except Exception:
        # Python's own status for a traceback is 1, which scripts would read as a finding.
        traceback.print_exc()
        _fail("this is a bug in gamefuzz; please report it", ExitCode.FAILED)

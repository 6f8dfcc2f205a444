"""`gamefuzz fuzz`."""

from pathlib import Path
from typing import Annotated

import typer

from gamefuzz.cli._game import (
    EntryOption,
    GameArgument,
    HangLimitOption,
    IncludeOption,
    MemoryLimitOption,
)
from gamefuzz.cli._options import BuilderOption


def command(
    game: GameArgument,
    variant: Annotated[
        str | None,
        typer.Option(metavar="V", help="One from `gamefuzz list`. [default: the best that fits]"),
    ] = None,
    depth: Annotated[
        int, typer.Option(metavar="D", help="What the game's bug_depth() returns.")
    ] = 1,
    time: Annotated[str, typer.Option(metavar="DURATION", help="How long to fuzz.")] = "60s",
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Repeats a run. [default: a new one]")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="For findings and the corpus. [default: findings/NAME]"),
    ] = None,
    jobs: Annotated[int, typer.Option("--jobs", "-j", metavar="N", help="Fuzzers at a time.")] = 1,
    sanitizer: Annotated[
        str, typer.Option(metavar="none|address", help="address also finds memory errors.")
    ] = "none",
    entry: EntryOption = None,
    include: IncludeOption = None,
    keep_going: Annotated[
        bool, typer.Option("--keep-going", help="Look for more bugs after the first.")
    ] = False,
    checks: Annotated[
        list[str] | None,
        typer.Option(
            metavar="all|none|NAME,...", help="The checks to run while playing. [default: all]"
        ),
    ] = None,
    vary_parameters: Annotated[
        bool,
        typer.Option(
            "--vary-parameters", help="Also try small and boundary values of the game's parameters."
        ),
    ] = False,
    against: Annotated[
        str | None,
        typer.Option(metavar="OTHER", help="Play a second implementation in step, and compare."),
    ] = None,
    mapping: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="How the other game spells an RL game's moves."),
    ] = None,
    coverage: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the game's line coverage in LCOV format."),
    ] = None,
    json: Annotated[bool, typer.Option("--json", help="Print the outcome as JSON.")] = False,
    hang_limit: HangLimitOption = None,
    memory_limit: MemoryLimitOption = None,
    shrink_time: Annotated[
        str, typer.Option(metavar="DURATION", help="The most to spend shrinking one finding.")
    ] = "20s",
    builder: BuilderOption = None,
) -> None:
    """Look for bugs in one game, and print each as a short list of moves."""
    from gamefuzz.workflows.fuzzing.commands import fuzz
    from gamefuzz.workflows.fuzzing.json_outcome import as_json
    from gamefuzz.workflows.fuzzing.outcome import FuzzInterrupted

    try:
        result = fuzz(
            game,
            out,
            variant=variant,
            depth=depth,
            time=time,
            seed=seed,
            jobs=jobs,
            sanitizer=sanitizer,
            entry=entry,
            include=include or (),
            keep_going=keep_going,
            hang_limit=hang_limit,
            memory_limit=memory_limit,
            shrink_time=shrink_time,
            builder=builder,
            checks=",".join(checks or ["all"]),
            vary_parameters=vary_parameters,
            against=against,
            mapping=mapping,
            coverage=coverage,
        )
    except FuzzInterrupted as interrupt:
        print(as_json(interrupt.hunt, interrupted=True) if json else interrupt.hunt)
        raise
    print(as_json(result) if json else result)
    raise typer.Exit(result.exit_code)

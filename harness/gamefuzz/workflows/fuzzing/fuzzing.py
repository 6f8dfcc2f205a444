"""`gamefuzz fuzz` as a function."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from gamefuzz.build.builders import open_toolchain
from gamefuzz.build.cache import BuildCache
from gamefuzz.config.fields import MAX_DEPTH
from gamefuzz.config.names import find_sanitizer
from gamefuzz.execution.interrupts import deferred_interrupt, interruptible
from gamefuzz.execution.progress import duration_text, note
from gamefuzz.workflows.fuzzing.argument import resolve_game
from gamefuzz.workflows.fuzzing.folder import HuntFolder
from gamefuzz.workflows.fuzzing.options import (
    Options,
    chosen_limits,
    chosen_seed,
    chosen_variant,
    duration,
    integer,
)
from gamefuzz.workflows.fuzzing.outcome import Hunt, HuntInterrupted
from gamefuzz.workflows.fuzzing.quarry import Quarry
from gamefuzz.workflows.fuzzing.session import Session

_MOST_JOBS = 1024


def fuzz(
    game: str | Path,
    out: str | Path | None = None,
    *,
    variant: str | None = None,
    depth: int = 1,
    time: str | float = "60s",
    seed: int | None = None,
    jobs: int = 1,
    sanitizer: str = "none",
    entry: str | None = None,
    include: Iterable[str | Path] = (),
    keep_going: bool = False,
    hang_limit: str | float | None = None,
    memory_limit: str | int | None = None,
    shrink_time: str | float = "20s",
    builder: str | None = None,
) -> Hunt:
    """Hunts bugs in one game. Each finding is confirmed, shrunk and saved in `out`.

    Ctrl-C raises a KeyboardInterrupt whose `hunt` is the result so far.
    """
    named = resolve_game(game, entry=entry, include=include)
    finder, source = chosen_variant(named, variant)
    options = Options(
        variant=finder,
        seconds=duration("--time", time),
        seed=chosen_seed(seed),
        jobs=integer("--jobs", jobs, 1, _MOST_JOBS),
        limits=chosen_limits(hang_limit, memory_limit),
        shrink_seconds=duration("--shrink-time", shrink_time),
        keep_going=keep_going,
    )
    depth, checks = integer("--depth", depth, 1, MAX_DEPTH), find_sanitizer(sanitizer)
    with interruptible(), open_toolchain(builder) as toolchain:
        quarry = Quarry(BuildCache(toolchain), named.name, source, depth, checks)
        quarry.build(finder)
        folder = HuntFolder(Path("findings", named.name) if out is None else Path(out), finder)
        session = Session(quarry, options, folder)
        note(f"Fuzzing {named.name} under {finder.name} for {duration_text(options.seconds)}.")
        with suppress(KeyboardInterrupt):
            with deferred_interrupt() as interrupted:
                session.run(interrupted)
            return session.outcome()
        raise HuntInterrupted(session.outcome())

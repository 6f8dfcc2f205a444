"""`gamefuzz fuzz`, `replay` and `explain` as functions."""

import secrets
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from gamefuzz.build.builders import open_toolchain
from gamefuzz.build.cache import BuildCache
from gamefuzz.build.progress import ShownProgress
from gamefuzz.config.fields import MAX_DEPTH
from gamefuzz.config.names import find_sanitizer
from gamefuzz.config.values import parse_duration, parse_integer
from gamefuzz.engines import MAX_SEED
from gamefuzz.errors import InputError, MachineError
from gamefuzz.execution.interrupts import deferred_interrupt, interruptible
from gamefuzz.execution.progress import duration_text, note
from gamefuzz.model.findings import Finding
from gamefuzz.storage.findings import FindingsFolder, load_finding
from gamefuzz.storage.program_findings import is_program_finding
from gamefuzz.targets.linking import KINDS
from gamefuzz.workflows.fuzzing.against import resolve_pair
from gamefuzz.workflows.fuzzing.arguments import (
    chosen_checks,
    chosen_limits,
    chosen_variant,
    output_file,
    parsed,
    resolve_game,
)
from gamefuzz.workflows.fuzzing.collecting import Collector, Options
from gamefuzz.workflows.fuzzing.coverage import line_coverage
from gamefuzz.workflows.fuzzing.loop import FuzzLoop
from gamefuzz.workflows.fuzzing.outcome import FuzzInterrupted, FuzzResult, Replayed
from gamefuzz.workflows.fuzzing.player import GameUnderTest, Playout
from gamefuzz.workflows.fuzzing.program_replay import ReplayedMessage, replay_message
from gamefuzz.workflows.fuzzing.triage import Case, Unconfirmed, examine, with_lines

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
    checks: str | Iterable[str] = "all",
    vary_parameters: bool = False,
    against: str | Path | None = None,
    mapping: str | Path | None = None,
    coverage: str | Path | None = None,
) -> FuzzResult:
    """Looks for bugs in one game. Each finding is confirmed, shrunk and saved in `out`.

    Ctrl-C raises a KeyboardInterrupt whose `hunt` is the result so far.
    """
    name, finder, source, other = resolve_pair(game, against, mapping, variant, entry, include)
    if other and vary_parameters:
        raise InputError(
            "--vary-parameters would change only one of the two games; "
            "give both the same parameters, as in 'openspiel:go(board_size=5)'"
        )
    # A new seed each time lets a run that goes on from a corpus try something new.
    seed = secrets.randbelow(MAX_SEED) if seed is None else seed
    options = Options(
        variant=finder,
        vary_parameters=vary_parameters,
        seconds=parsed("--time", parse_duration, time),
        seed=parsed("--seed", parse_integer, seed, 0, 2**64 - 1),
        jobs=parsed("--jobs", parse_integer, jobs, 1, _MOST_JOBS),
        limits=chosen_limits(hang_limit, memory_limit),
        shrink_seconds=parsed("--shrink-time", parse_duration, shrink_time),
        keep_going=keep_going,
    )
    settings = {
        "depth": parsed("--depth", parse_integer, depth, 1, MAX_DEPTH),
        "sanitizer": find_sanitizer(sanitizer),
        "against": other,
    }
    kind = KINDS[source.framework]
    names = chosen_checks(kind, checks)
    lcov = None if coverage is None else output_file("--coverage", coverage)
    with interruptible(), open_toolchain(builder) as toolchain:
        builds = BuildCache(toolchain, progress=ShownProgress())
        if names is None:
            names = kind.offered_checks(builds, source)
        options = replace(options, variant=replace(finder, checks=names or frozenset()))
        tested = GameUnderTest.read(builds, name, source, checks=names, **settings)
        tested.build(options.variant)
        if lcov:  # If this cannot be built, that is better known now.
            line_coverage(
                builds, source, options.variant, (), options.limits, cancelled=lambda: True
            )
        path = Path("findings", name) if out is None else Path(out)
        found = Collector(tested, options, FindingsFolder(path, finder.name))
        note(f"Fuzzing {name} under {finder.name} for {duration_text(options.seconds)}.")
        with suppress(KeyboardInterrupt):
            with deferred_interrupt() as interrupted:
                try:
                    FuzzLoop(tested, found, interrupted).run()
                    found.shrink_warnings(interrupted)
                finally:
                    found.keep_inputs()
                if lcov:
                    found.measure_lines(lcov, interrupted)
            return found.result()
        raise FuzzInterrupted(found.result())


def replay(
    finding: str | Path,
    *,
    hang_limit: str | float | None = None,
    memory_limit: str | int | None = None,
    builder: str | None = None,
) -> Replayed | ReplayedMessage:
    """Builds the game from its current source, and plays a saved finding's moves.

    A program's finding has one message instead, which is sent to the program as it is now.
    """
    if is_program_finding(Path(finding)):
        return replay_message(Path(finding), hang_limit, memory_limit, builder)
    saved = load_finding(Path(finding))
    if saved.is_on_copy and saved.source.path:
        note(f"The game is not where it was, so this is the copy in {saved.source.path.parent}.")
    limits = chosen_limits(hang_limit, memory_limit, saved)
    with interruptible(), open_toolchain(builder) as toolchain:
        tested = GameUnderTest.read(
            BuildCache(toolchain, progress=ShownProgress()),
            saved.game,
            saved.source,
            depth=saved.depth,
            sanitizer=saved.sanitizer,
            checks=_checks_of(saved),
            against=saved.against,
        )
        player = tested.player(saved.kind, saved.differences)
        readable, problem = player.readable(saved.moves)
        playout = player.play(readable, limits)
        if playout.symptom and playout.whole:
            case = with_lines(Case(playout.moves, playout.symptom, player), limits)
            playout = replace(playout, symptom=examine(case, limits))
    if not (playout.whole or playout.symptom):
        raise MachineError(Unconfirmed.VANISHED.value)
    return _judged(saved, readable, problem, playout)


def _checks_of(saved: Finding) -> frozenset[str] | None:
    if saved.checks is None:
        return None
    # Playing on without a check would report its bug as fixed.
    if unknown := set(saved.checks) - {check.name for check in KINDS[saved.framework].checks}:
        names = ", ".join(sorted(unknown))
        raise InputError(f"the finding needs checks that this gamefuzz does not have: {names}")
    return frozenset(saved.checks)


def _judged(saved: Finding, readable: Sequence[str], problem: str | None, run: Playout) -> Replayed:
    if run.skipped:
        first = run.skipped[0]
        if saved.in_precondition and first == len(saved.moves) - 1:
            return Replayed(saved, run.moves[:first], run.symptom)
        cause = f"move {first + 1}, `{readable[first]}`, is refused"
        return Replayed(saved, run.moves[:first], illegal=cause)
    if run.symptom or len(run.moves) == len(saved.moves):
        return Replayed(saved, run.moves, run.symptom)
    if len(run.moves) < len(readable):
        problem = "the game is already over"
    return Replayed(saved, run.moves, illegal=f"at move {len(run.moves) + 1}, {problem}")


def explain(
    game: str | Path,
    *,
    variant: str | None = None,
    driver: bool = False,
    entry: str | None = None,
    include: Sequence[str | Path] = (),
    builder: str | None = None,
) -> str:
    """A RuleBook game's actions and bounds in words, or with `driver` the generated source."""
    chosen, source = chosen_variant(resolve_game(game, entry=entry, include=include), variant)
    with open_toolchain(builder) as toolchain:
        kind, builds = KINDS[source.framework], BuildCache(toolchain, progress=ShownProgress())
        if driver and variant is None:  # A named variant is shown as a benchmark builds it.
            chosen = replace(chosen, checks=kind.offered_checks(builds, source))
        return kind.explain(builds, source, chosen, driver)

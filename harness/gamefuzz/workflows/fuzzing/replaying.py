"""`gamefuzz replay` as a function: a finding's moves against the game as it is now."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from gamefuzz.build.builders import open_toolchain
from gamefuzz.build.cache import BuildCache
from gamefuzz.errors import ExitCode, MachineError
from gamefuzz.execution.interrupts import interruptible
from gamefuzz.execution.progress import note
from gamefuzz.model.findings import Finding
from gamefuzz.storage.findings import load_finding
from gamefuzz.workflows.fuzzing.options import DEFAULT_LIMITS, chosen_limits
from gamefuzz.workflows.fuzzing.player import MoveLimits, Playout
from gamefuzz.workflows.fuzzing.quarry import Quarry
from gamefuzz.workflows.fuzzing.symptom import Symptom, is_same_kind
from gamefuzz.workflows.fuzzing.triage import Doubt
from gamefuzz.workflows.fuzzing.wording import (
    KIND_NAMES,
    described,
    move_count,
    numbered,
    printable,
)


@dataclass(frozen=True)
class Replayed:
    finding: Finding
    moves: tuple[str, ...]
    """Those played, up to the first that is illegal."""
    symptom: Symptom | None = None
    illegal: str | None = None
    """Why the trace can no longer be played."""

    @property
    def exit_code(self) -> ExitCode:
        if self.illegal:
            return ExitCode.BAD_INPUT
        return ExitCode.FLAGGED if self.symptom else ExitCode.OK

    def __str__(self) -> str:
        return "\n".join([*numbered(self.moves), *self._conclusion()])

    def _conclusion(self) -> Iterator[str]:
        was = KIND_NAMES[self.finding.kind]
        if self.illegal:
            yield f"The trace is no longer legal: {printable(self.illegal)}."
            yield "That does not show whether the bug is gone; fuzz the game again."
        elif self.symptom is None:
            if len(self.moves) < len(self.finding.moves):
                yield "The last move, whose check used to fail, is now simply refused."
            yield f"Fixed: these moves no longer lead to {was}."
        else:
            yield from described(self.symptom)
            now = f"{KIND_NAMES[self.symptom.kind]} after {move_count(len(self.moves))}"
            if is_same_kind(self.symptom.kind, self.finding.kind):
                yield f"Reproduced: {now}."
            else:
                yield f"Still a bug, but another: {now}, where the finding has {was}."


def replay(
    finding: str | Path,
    *,
    hang_limit: str | float | None = None,
    memory_limit: str | int | None = None,
    builder: str | None = None,
) -> Replayed:
    """Builds the game from its current source, and plays a saved finding's moves."""
    saved = load_finding(Path(finding))
    if saved.is_on_copy and saved.source.path:
        note(f"The game is not where it was, so this is the copy in {saved.source.path.parent}.")
    as_found = MoveLimits(
        saved.hang_limit_seconds or DEFAULT_LIMITS.hang_seconds,
        saved.memory_limit_mb or DEFAULT_LIMITS.memory_mb,
    )
    limits = chosen_limits(hang_limit, memory_limit, as_found)
    with interruptible(), open_toolchain(builder) as toolchain:
        quarry = Quarry(
            BuildCache(toolchain), saved.game, saved.source, saved.depth, saved.sanitizer
        )
        player = quarry.player(saved.kind, saved.differences)
        readable, problem = player.readable(saved.moves)
        playout = player.play(readable, limits)
    if not (playout.whole or playout.symptom):
        raise MachineError(Doubt.VANISHED.value)
    return _judged(saved, readable, problem, playout)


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

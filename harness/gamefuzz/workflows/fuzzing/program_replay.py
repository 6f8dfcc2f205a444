"""`gamefuzz replay` for a program's finding."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from gamefuzz.build.builders import open_toolchain
from gamefuzz.build.cache import BuildCache
from gamefuzz.config.values import parse_duration, parse_megabytes
from gamefuzz.errors import ExitCode
from gamefuzz.execution.interrupts import interruptible
from gamefuzz.model.brief import brief
from gamefuzz.model.programs import ProgramFinding
from gamefuzz.model.tracing import Bug
from gamefuzz.storage.program_findings import load_program_finding
from gamefuzz.targets.programs.preparing import prepare
from gamefuzz.targets.programs.tracer import CallTracer
from gamefuzz.workflows.fuzzing.arguments import parsed
from gamefuzz.workflows.fuzzing.outcome import KIND_NAMES, numbered, printable

_MOST_LINES = 60
_MOST_OUTPUT_LINES = 10


@brief
@dataclass(frozen=True)
class ReplayedMessage:
    """Has the attributes of a game's replay, with the message's lines as its moves."""

    finding: ProgramFinding
    symptom: Bug | None
    output: str
    illegal: None = None
    """Any message can be sent."""

    @property
    def moves(self) -> tuple[str, ...]:
        """Each line, with a backslash escape for every byte that is not printable ASCII."""
        lines = self.finding.message.splitlines(keepends=True)
        return tuple(line.decode("latin-1").encode("unicode_escape").decode() for line in lines)

    @property
    def exit_code(self) -> ExitCode:
        return ExitCode.FLAGGED if self.symptom else ExitCode.OK

    def __str__(self) -> str:
        return "\n".join([*numbered(self.moves, _MOST_LINES), *self._conclusion()])

    def _conclusion(self) -> Iterator[str]:
        name, was = printable(self.finding.program.name), KIND_NAMES[self.finding.kind]
        if self.symptom is None:
            yield f"Fixed: this message no longer leads to {was} in {name}."
            return
        yield printable(self.symptom.message)
        if lines := self.output.strip().splitlines()[-_MOST_OUTPUT_LINES:]:
            yield "The program's last output:"
            yield from (f"    {printable(line.expandtabs())}".rstrip() for line in lines)
        if self.symptom.kind is self.finding.kind:
            yield f"Reproduced: {was} in {name}."
        else:
            now = KIND_NAMES[self.symptom.kind]
            yield f"Still a bug, but another: {now} in {name}, where the finding has {was}."


def replay_message(
    path: Path, hang_limit: str | float | None, memory_limit: str | int | None, builder: str | None
) -> ReplayedMessage:
    """Sends a finding's message to the program as it is installed now, with tracing off."""
    saved = load_program_finding(path)
    limits = saved.limits
    if hang_limit is not None:
        limits = replace(limits, hang_seconds=parsed("--hang-limit", parse_duration, hang_limit))
    if memory_limit is not None:
        limits = replace(limits, memory_mb=parsed("--memory-limit", parse_megabytes, memory_limit))
    with interruptible(), open_toolchain(builder) as toolchain:
        prepared = prepare(BuildCache(toolchain), saved.program)
        return ReplayedMessage(saved, *CallTracer(prepared, limits).replay(saved.message))

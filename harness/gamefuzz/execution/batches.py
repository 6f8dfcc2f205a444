"""Replays many inputs or scripts, in as few processes as their failures allow."""

import os
import re
import struct
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from gamefuzz.engines import Launch
from gamefuzz.errors import MachineError
from gamefuzz.execution.replay import ENDLESS_SECONDS
from gamefuzz.execution.supervisor import BINARY, RECORD, Job, prepared_folder, run_target
from gamefuzz.model.limits import Limits
from gamefuzz.runtime.record import Ending, target_environment
from gamefuzz.targets.edges import EDGES_VARIABLE

_GAMES_A_PROCESS = 256
_PLAYED = re.compile(rb"(?m)^\?(.*\n)(?!~|\+\n<)(\+?)")
"""A move that was not refused, and its verdict. One with none is the move that ended the target."""
_INPUTS = {"GAMEFUZZ_INPUT": "batch", "GAMEFUZZ_TRANSCRIPT": "output"}
_SCRIPTS = {"GAMEFUZZ_SCRIPT": "batch", "GAMEFUZZ_TRANSCRIPT": os.devnull, EDGES_VARIABLE: "output"}
_EDGE = struct.Struct("=2q")


@dataclass(frozen=True)
class Replayer:
    """Replays games at a trial's depth and within its limits, but with no check."""

    job: Job
    cancelled: Callable[[], bool]

    def scripts(self, inputs: Sequence[tuple[bytes, int]]) -> list[bytes]:
        """Returns the moves that the trial's binary plays from each input, up to a given number.

        The number is that of the trial, in which a check may have ended the game early.
        """
        scripts: list[bytes] = []
        games = [data for data, _ in inputs]
        for first, count, transcript in self._run(self.job.binary, _INPUTS, games):
            parts = re.split(rb"(?m)^=\n", transcript)[1:]
            parts += [b""] * (count - len(parts))  # A target that was killed has lost its last.
            for part, (_, most) in zip(parts, inputs[first : first + count], strict=False):
                moves = _PLAYED.findall(part)
                unjudged = [it for it in moves[most : most + 1] if not it[1]]
                scripts.append(b"".join(line for line, _ in moves[:most] + unjudged))
        return scripts

    def first_takers(self, binary: Path, scripts: Sequence[bytes]) -> dict[int, int]:
        """Maps each edge of this build that a script takes to the position of the first one."""
        takers: dict[int, int] = {}
        for first, _, edges in self._run(binary, _SCRIPTS, scripts):
            for edge, execs in _EDGE.iter_unpack(edges):
                takers.setdefault(edge, first + max(execs - 1, 0))  # Loading takes edges too.
        return takers

    def _run(
        self, binary: Path, variables: Mapping[str, str], games: Sequence[bytes]
    ) -> Iterator[tuple[int, int, bytes]]:
        """Yields for each process its first game's position, how many it began, and its output."""
        # Writing moves down makes a game slower, so only a move that does not end is a hang.
        trial = self.job.limits
        limits = Limits(ENDLESS_SECONDS, move_seconds=trial.hang_seconds, memory_mb=trial.memory_mb)
        environment = target_environment(RECORD, depth=self.job.depth, cap_seconds=ENDLESS_SECONDS)
        environment |= {**self.job.environment, **variables, "GAMEFUZZ_BATCH": "1"}
        first = 0
        while (batch := games[first : first + _GAMES_A_PROCESS]) and not self.cancelled():
            room = max(map(len, batch)) if variables is _INPUTS else 0
            with prepared_folder(binary, room) as folder:
                content = (struct.pack("=Q", len(game)) + game + b"\0" for game in batch)
                (folder / "batch").write_bytes(b"".join(content))
                with (folder / "output").open("w+b") as output:
                    launch = Launch((BINARY,), environment)
                    seen = run_target(folder, launch, limits, self.cancelled, is_replay=True)
                    written = output.read()
            if self.cancelled():
                return
            if not seen.record.execs or seen.record.ending is Ending.REFUSED:
                cause = seen.record.message or seen.log[-1000:]
                raise MachineError(f"cannot replay the kept inputs to measure coverage: {cause}")
            yield first, seen.record.execs, written
            first += seen.record.execs

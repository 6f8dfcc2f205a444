"""Plays one game on a target, from moves or from an input, and says what went wrong in it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from gamefuzz.errors import InputError
from gamefuzz.execution.process import read_vitals
from gamefuzz.execution.replay import Replay, play_moves, trace_input
from gamefuzz.model.findings import FindingKind
from gamefuzz.runtime.record import Ending, Record
from gamefuzz.targets.linking import Target
from gamefuzz.targets.program import Notation
from gamefuzz.targets.rulebook.notation import RuleBookNotation
from gamefuzz.workflows.fuzzing.places import Atlas, Place
from gamefuzz.workflows.fuzzing.stall import Stall
from gamefuzz.workflows.fuzzing.symptom import Symptom

_NO_TIME_LIMIT = 1e8
"""A game may be of any length. Only its single moves are timed."""


@dataclass(frozen=True)
class MoveLimits:
    hang_seconds: float
    memory_mb: int

    def broken(self, kind: FindingKind) -> str:
        if kind is FindingKind.HANG:
            return f"one move did not return within {self.hang_seconds:g} s"
        return f"one game used more than {self.memory_mb} MB"


@dataclass(frozen=True)
class Playout:
    moves: tuple[str, ...]
    """Those played, and last the one that was being checked when something went wrong."""
    skipped: tuple[int, ...]
    symptom: Symptom | None
    whole: bool
    """False if the target died without a word, and so without listing its moves."""


class Player:
    def __init__(self, target: Target, atlas: Atlas, depth: int, *, hunting: bool) -> None:
        self._target, self._atlas, self._depth, self._hunting = target, atlas, depth, hunting
        self._lines = _Lines(target.notation)
        self._to_text = cache(target.notation.to_text)

    def readable(self, moves: Sequence[str]) -> tuple[Sequence[str], str | None]:
        """The moves before the first that is none of this game's, and what is wrong with it."""
        for position, move in enumerate(moves):
            if "\n" in move or "\0" in move:
                return moves[:position], "the move is not one line of text"
            try:
                self._lines.to_line(move)
            except InputError as error:
                return moves[:position], str(error)
        return moves, None

    def play(
        self, moves: Sequence[str], limits: MoveLimits, give_up: Callable[[], bool] = lambda: False
    ) -> Playout:
        return self._run(play_moves, moves, _Watch(limits, give_up))

    def trace(self, data: bytes, limits: MoveLimits) -> Playout:
        return self._run(trace_input, data, _Watch(limits, lambda: False))

    def _run(
        self, run: Callable[..., Replay], game: Sequence[str] | bytes, watch: "_Watch"
    ) -> Playout:
        replay = run(
            self._target.binary,
            self._lines,
            game,
            depth=self._depth,
            time_limit=_NO_TIME_LIMIT,
            hunting=self._hunting,
            watch=watch,
        )
        if replay.record.ending is Ending.REFUSED:
            raise InputError(replay.record.message)
        moves = tuple(map(self._to_text, replay.moves))
        return Playout(moves, replay.skipped, self._symptom(replay, watch), replay.whole)

    def _symptom(self, replay: Replay, watch: "_Watch") -> Symptom | None:
        record, place = replay.record, None
        if record.ending in (Ending.NONE, Ending.CAP):
            if watch.broken is None or (record.ending is Ending.NONE and replay.whole):
                return None
            kind, message = watch.broken, watch.limits.broken(watch.broken)
        elif record.ending in (Ending.SIGNAL, Ending.SANITIZER):
            kind, message = _kind(record.ending), record.message
            if not isinstance(self._target.notation, RuleBookNotation):  # rlc keeps no lines.
                place = self._atlas.crash_site(self._target.binary, message)
        else:
            kind = _kind(record.ending)
            place, message = self._atlas.split(record.message)
        action = None if place and place.code else self._last_action(replay)
        return Symptom(kind, message.strip(), place, action, len(replay.moves) > record.moves)

    def _last_action(self, replay: Replay) -> Place | None:
        notation = self._target.notation
        if not (replay.moves and isinstance(notation, RuleBookNotation)):
            return None
        # A line starts with its statement's number, which tells statements of one name apart.
        location = notation.statements[int(replay.moves[-1].split()[0])].location
        return self._atlas.place(location.file, location.line)


def _kind(ending: Ending) -> FindingKind:
    return FindingKind.CRASH if ending is Ending.SIGNAL else FindingKind[ending.name]


class _Lines:
    """A notation that reads each distinct move once, and leaves the target's lines as they are."""

    def __init__(self, notation: Notation) -> None:
        self._to_line = cache(notation.to_line)

    def to_line(self, text: str) -> str:
        return self._to_line(text)

    def to_text(self, line: str) -> str:
        return line


class _Watch:
    def __init__(self, limits: MoveLimits, give_up: Callable[[], bool]) -> None:
        self.limits, self._give_up = limits, give_up
        self.broken: FindingKind | None = None
        self._stall = Stall()

    def __call__(self, record: Record) -> bool:
        if read_vitals(record.pid).peak_rss_kb > self.limits.memory_mb * 1024:
            self.broken = FindingKind.OUT_OF_MEMORY
        elif self._stall.seconds(record) > self.limits.hang_seconds:
            self.broken = FindingKind.HANG
        return self.broken is not None or self._give_up()

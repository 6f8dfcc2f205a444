"""Builds the targets of one game, plays single games on them, and says what went wrong."""

import re
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, cached_property

from gamefuzz.build.cache import BuildCache
from gamefuzz.engines.libfuzzer import LIBFUZZER
from gamefuzz.errors import InputError
from gamefuzz.execution.replay import Replay, play_moves, trace_input
from gamefuzz.execution.verdict import failure_of
from gamefuzz.model.findings import FindingKind
from gamefuzz.model.games import Game, Source
from gamefuzz.model.limits import Limits
from gamefuzz.model.profiles import Difference
from gamefuzz.model.sanitizers import Sanitizer
from gamefuzz.model.variants import Variant
from gamefuzz.runtime.record import Ending
from gamefuzz.targets.kind import Action
from gamefuzz.targets.linking import KINDS, Target, build_target, runtime_of
from gamefuzz.targets.program import Notation
from gamefuzz.workflows.fuzzing.places import Atlas, Place

RUNAWAYS = (FindingKind.HANG, FindingKind.OUT_OF_MEMORY)
"""A loop that never ends and keeps allocating may reach either limit first."""
_NUMBER = re.compile(r"0x[0-9a-f]+|-?\d[\d.e+-]*")


@dataclass(frozen=True)
class Symptom:
    """What went wrong in a game."""

    kind: FindingKind
    message: str
    place: Place | None = None
    """The line that failed, if that is known."""
    action: Place | None = None
    """The last move's action statement, when `place` is not a line of the game."""
    in_precondition: bool = False
    """Whether the last move was still being checked."""

    @property
    def location(self) -> Place | None:
        """The line for the game's author to look at."""
        return self.action or self.place

    @property
    def identity(self) -> tuple[object, ...]:
        """Equal for one bug, however it was reached. Without a line, the message stands in."""
        words = "" if self.place else _NUMBER.sub("", self.message.partition("\n")[0])
        return self.kind, self.place, self.action, words

    def is_like(self, kind: FindingKind) -> bool:
        return self.kind is kind or (self.kind in RUNAWAYS and kind in RUNAWAYS)


@dataclass(frozen=True)
class Playout:
    moves: tuple[str, ...]
    """Those played, and last the one that was being checked when something went wrong."""
    skipped: tuple[int, ...]
    symptom: Symptom | None
    whole: bool
    """False if the target died without a word, and so without listing its moves."""


class GameUnderTest:
    """One game with its settings. Each of its targets is built when it is first needed."""

    def __init__(
        self, builds: BuildCache, name: str, source: Source, depth: int, sanitizer: Sanitizer
    ) -> None:
        self.builds, self.name, self.source = builds, name, source
        self.depth, self.sanitizer = depth, sanitizer
        self.kind, self.source_map = KINDS[source.framework], Atlas(source)
        self.target = cache(self._build)

    @cached_property
    def actions(self) -> tuple[Action, ...]:
        return self.kind.actions(self.builds, self.source)

    def _build(self, variant: Variant) -> Target:
        game = Game.of(self.name, [self.source])
        return build_target(self.builds, game, variant, LIBFUZZER, self.sanitizer)

    def build(self, finder: Variant) -> None:
        """Builds the finder and the plain player side by side, so both are of the same source."""
        variants = (finder, self.kind.player(FindingKind.CRASH)[0])
        with ThreadPoolExecutor(len(variants), thread_name_prefix="build") as threads:
            try:
                for variant in variants:  # A head start. A failure comes up again in the target.
                    threads.submit(self.builds.make, runtime_of(variant))
                _ = self.actions  # Or each thread would analyse the game.
                list(threads.map(self.target, variants))
            except BaseException:
                threads.shutdown(wait=False, cancel_futures=True)
                self.builds.toolchain.close()
                raise

    def player(self, kind: FindingKind, differences: Collection[Difference] = ()) -> "Player":
        """A player with as little of our own code as can show this kind of finding.

        `differences` are the finder's. Actions that it left to the game are left to it again.
        """
        variant, hunting = self.kind.player(kind)
        unchecked = frozenset({Difference.UNCHECKED_ACTIONS}).intersection(differences)
        return Player(self, replace(variant, differences=unchecked), hunting=hunting)


class Player:
    """Plays single games on one target, from moves or from an input."""

    def __init__(self, game: GameUnderTest, variant: Variant, *, hunting: bool) -> None:
        self._game, self._binary = game, game.target(variant).binary
        self._notation = _CachedNotation(game.target(variant).notation)
        self._settings = {"depth": game.depth, "hunting": hunting}

    def readable(self, moves: Sequence[str]) -> tuple[Sequence[str], str | None]:
        """The moves before the first that is none of this game's, and what is wrong with it."""
        for position, move in enumerate(moves):
            if "\n" in move or "\0" in move:
                return moves[:position], "the move is not one line of text"
            try:
                self._notation.to_line(move)
            except InputError as error:
                return moves[:position], str(error)
        return moves, None

    def play(
        self, moves: Sequence[str], limits: Limits, give_up: Callable[[], bool] = lambda: False
    ) -> Playout:
        options = {"limits": limits, "cancelled": give_up, **self._settings}
        return self._playout(play_moves(self._binary, self._notation, moves, **options), limits)

    def trace(self, data: bytes, limits: Limits) -> Playout:
        replay = trace_input(self._binary, self._notation, data, limits=limits, **self._settings)
        return self._playout(replay, limits)

    def _playout(self, replay: Replay, limits: Limits) -> Playout:
        if replay.record.ending is Ending.REFUSED:
            raise InputError(replay.record.message)
        # With no ending, the game finished just as it was stopped, or left without a word.
        is_told = replay.record.ending or (replay.seen.intervention and not replay.whole)
        failure = failure_of(replay.seen, limits) if is_told else None
        symptom = self._symptom(replay, *failure) if failure else None
        return Playout(replay.moves, replay.skipped, symptom, replay.whole)

    def _symptom(self, replay: Replay, kind: FindingKind, message: str) -> Symptom:
        source_map, action = self._game.source_map, None
        if kind in (FindingKind.CRASH, FindingKind.SANITIZER):
            place = source_map.crash_site(self._binary, message)
        else:
            place, message = source_map.split(message)
        number = self._game.kind.action_number(replay.lines[-1]) if replay.lines else None
        if number is not None and not (place and place.code):
            statement = self._game.actions[number]
            action = source_map.place(statement.file, statement.line)
        in_precondition = len(replay.moves) > replay.record.moves
        return Symptom(kind, message.strip(), place, action, in_precondition)


class _CachedNotation:
    """Translates each distinct move once, since shrinking plays the same ones many times."""

    def __init__(self, notation: Notation) -> None:
        self._to_line, self._to_text = cache(notation.to_line), cache(notation.to_text)

    def to_line(self, text: str) -> str:
        return self._to_line(text)

    def to_text(self, line: str) -> str:
        return self._to_text(line)

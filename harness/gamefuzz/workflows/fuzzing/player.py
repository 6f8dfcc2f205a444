"""Builds the targets of one game, plays single games on them, and says what went wrong."""

from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from gamefuzz.build.cache import BuildCache
from gamefuzz.engines.libfuzzer import LIBFUZZER
from gamefuzz.errors import InputError
from gamefuzz.execution.replay import Replay, play_moves, trace_input
from gamefuzz.execution.verdict import failure_of
from gamefuzz.model.against import Against
from gamefuzz.model.findings import RUNAWAYS, FindingKind
from gamefuzz.model.games import Game, Source, source_settings
from gamefuzz.model.limits import Limits
from gamefuzz.model.profiles import Difference
from gamefuzz.model.sanitizers import Sanitizer
from gamefuzz.model.variants import Variant
from gamefuzz.runtime.record import Ending
from gamefuzz.targets.kind import Action, TargetKind
from gamefuzz.targets.linking import KINDS, Target, build_target, runtime_of
from gamefuzz.targets.places import Place, SourceMap
from gamefuzz.targets.program import Notation
from gamefuzz.targets.stacks import Frame, author_line, call_stack
from gamefuzz.workflows.fuzzing.symptoms import Symptom

_OUTPUT_CHARACTERS = 4000
_OVERFLOWING_CALLS = 100


@dataclass(frozen=True)
class Playout:
    moves: tuple[str, ...]
    """Those played, and last the one that was being checked when something went wrong."""
    skipped: tuple[int, ...]
    symptom: Symptom | None
    whole: bool
    """False if the target died without a word, and so without listing its moves."""
    state: str | None
    """The state after the moves, if it was asked for and they could all be made."""
    warnings: Mapping[str, int]
    """Each warning with the number of moves after which it first came."""


class RefusedError(InputError):
    """The game cannot be started as asked."""


def parameters_of(source: Source) -> str:
    """Returns the text of a source's parameters, such as `go(board_size=5)`, if it has any."""
    return source_settings(source).get("spec") or ""


@dataclass(frozen=True)
class GameUnderTest:
    """One game with its settings. Targets are built when first needed, and shared with copies."""

    builds: BuildCache
    name: str
    source: Source
    source_map: SourceMap
    actions: tuple[Action, ...]
    depth: int = 1
    sanitizer: Sanitizer = Sanitizer.NONE
    checks: frozenset[str] | None = None
    """Those that are on. None stands for the released ones, in targets without check code."""
    variation: Source | None = None
    """The same game with other parameters, which the source's targets play in its place."""
    against: Against | None = None
    """The implementation that every target plays in step."""
    other_map: SourceMap | None = None
    _targets: dict[tuple[Variant, Sanitizer], Target] = field(default_factory=dict)

    @classmethod
    def read(
        cls, builds: BuildCache, name: str, source: Source, **settings: Any
    ) -> "GameUnderTest":
        actions = KINDS[source.framework].actions(builds, source)
        if against := settings.get("against"):
            settings["other_map"] = SourceMap(against.source)
        return cls(builds, name, source, SourceMap(source), actions, **settings)

    @property
    def kind(self) -> TargetKind[Any]:
        return KINDS[self.source.framework]

    @property
    def settings(self) -> dict[str, Any]:
        """What a job or a replay is given to play this game."""
        names = self.kind.released_checks if self.checks is None else self.checks
        return {
            "depth": self.depth,
            "checks": self.kind.check_numbers(names),
            "environment": self.kind.environment(self.variation) if self.variation else {},
        }

    def target(self, variant: Variant) -> Target:
        if (key := (variant, self.sanitizer)) not in self._targets:
            game = Game.of(self.name, [self.source])
            self._targets[key] = build_target(
                self.builds, game, variant, LIBFUZZER, self.sanitizer, self.against
            )
        return self._targets[key]

    def build(self, finder: Variant) -> None:
        """Builds the finder and the plain player side by side, so both are of the same source."""
        variants = (finder, self._player_variant(FindingKind.CRASH))
        with ThreadPoolExecutor(len(variants), thread_name_prefix="build") as threads:
            try:
                for variant in variants:  # A head start. A failure comes up again in the target.
                    threads.submit(self.builds.make, runtime_of(variant))
                list(threads.map(self.target, variants))
            except BaseException:
                threads.shutdown(wait=False, cancel_futures=True)
                self.builds.toolchain.close()
                raise

    def player(self, kind: FindingKind, differences: Collection[Difference] = ()) -> "Player":
        """Returns a player with as little of our own code as can show this kind of finding.

        `differences` are the finder's. Actions that it left to the game are left to it again.
        """
        unchecked = frozenset({Difference.UNCHECKED_ACTIONS}).intersection(differences)
        variant, checks = replace(self._player_variant(kind), differences=unchecked), self.checks
        if checks is None and not self.kind.player(kind)[1]:
            checks = frozenset()
        elif checks and kind is not FindingKind.DEAD_END:
            checks -= self.kind.proofs
        return Player(replace(self, checks=checks), variant)

    def _player_variant(self, kind: FindingKind) -> Variant:
        # Only a driver with check code can show a state, so it has that even if no check is on.
        every = frozenset(check.name for check in self.kind.checks if self.checks is not None)
        return replace(self.kind.player(kind)[0], checks=every)


class Player:
    """Plays single games on one target, from moves or from an input."""

    def __init__(self, game: GameUnderTest, variant: Variant) -> None:
        self.game, self.variant = game, variant
        self._binary = game.target(variant).binary
        self._notation = _CachedNotation(game.target(variant).notation)

    def changed(self, **settings: Any) -> "Player":
        """Returns the same player of a game with these other settings."""
        return Player(replace(self.game, **settings), self.variant)

    def readable(self, moves: Sequence[str]) -> tuple[Sequence[str], str | None]:
        """Returns the moves before the first that this game cannot read, and the cause."""
        for position, move in enumerate(moves):
            if "\n" in move or "\0" in move:
                return moves[:position], "the move is not one line of text"
            try:
                self._notation.to_line(move)
            except InputError as error:
                return moves[:position], str(error)
        return moves, None

    def play(self, moves: Sequence[str], limits: Limits, **options: Any) -> Playout:
        """Plays the moves. The options are those of `play_moves`, such as `wants_state`."""
        return self._run(play_moves, moves, limits, options)

    def trace(self, data: bytes, limits: Limits) -> Playout:
        return self._run(trace_input, data, limits, {})

    def _run(
        self, run: Callable[..., Replay], game: object, limits: Limits, options: dict[str, Any]
    ) -> Playout:
        options = {"limits": limits, **self.game.settings, **options}
        replay = run(self._binary, self._notation, game, **options)
        if replay.record.ending is Ending.REFUSED:
            raise RefusedError(replay.record.message)
        # With no ending, the game finished just as it was stopped, or left without a word.
        is_told = replay.record.ending or (replay.seen.intervention and not replay.whole)
        failure = failure_of(replay.seen, limits) if is_told else None
        symptom = self._symptom(replay, *failure) if failure else None
        warnings = {warning.text: warning.moves for warning in replay.record.warnings}
        return Playout(
            replay.moves, replay.skipped, symptom, replay.whole, replay.record.state, warnings
        )

    def _symptom(self, replay: Replay, kind: FindingKind, message: str) -> Symptom:
        game, record = self.game, replay.record
        files = game.other_map if record.in_other and game.other_map else game.source_map
        stack = call_stack(self._binary, record.stack, files, game.builds.toolchain)
        # Where a runaway is stopped is a matter of chance.
        caller = None if kind in RUNAWAYS else _steady_line(stack, len(record.stack))
        if kind in (FindingKind.CRASH, FindingKind.SANITIZER):
            place = caller
        else:
            place, message = files.split(message)
        is_own = place and place.code
        # Two games may have parted in silence long before a move shows it.
        blames_move = not (is_own or caller or record.in_other or kind is FindingKind.DIVERGENCE)
        return Symptom(
            kind,
            message.strip(),
            place,
            caller=None if is_own else caller,
            action=self._last_action(replay) if blames_move else None,
            in_precondition=len(replay.moves) > record.moves,
            in_other=record.in_other,
            stack=stack,
            output=replay.seen.log[-_OUTPUT_CHARACTERS:],
        )

    def _last_action(self, replay: Replay) -> Place | None:
        number = self.game.kind.action_number(replay.lines[-1]) if replay.lines else None
        if number is None:
            return None
        action = self.game.actions[number]
        return self.game.source_map.place(action.file, action.line)


def _steady_line(stack: Sequence[Frame], calls: int) -> Place | None:
    """Returns the game's innermost line.

    A recursion overflows anywhere, so there it is the first call.
    """
    if calls < _OVERFLOWING_CALLS:
        return author_line(stack)
    outer = stack[len(stack) // 2 :]
    return author_line(sorted(outer, key=lambda frame: str(frame.place)))


class _CachedNotation:
    """Translates each distinct move once, since shrinking plays the same ones many times."""

    def __init__(self, notation: Notation) -> None:
        self._to_line, self._to_text = cache(notation.to_line), cache(notation.to_text)

    def to_line(self, text: str) -> str:
        return self._to_line(text)

    def to_text(self, line: str) -> str:
        return self._to_text(line)

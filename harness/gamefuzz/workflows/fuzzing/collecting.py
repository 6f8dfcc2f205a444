"""Collects what a fuzzing run finds, and saves each bug as soon as it has been shrunk."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from gamefuzz.execution.progress import note
from gamefuzz.files import writing_to
from gamefuzz.model.findings import Finding, FindingKind
from gamefuzz.model.games import Source
from gamefuzz.model.limits import Limits
from gamefuzz.model.variants import Variant
from gamefuzz.runtime.record import TargetWarning
from gamefuzz.storage.findings import FindingsFolder, add_input
from gamefuzz.targets.differential.linking import labels
from gamefuzz.targets.places import Place
from gamefuzz.workflows.fuzzing.coverage import LineCoverage, line_coverage
from gamefuzz.workflows.fuzzing.outcome import (
    KIND_NAMES,
    Bug,
    FuzzResult,
    GameWarning,
    headline,
    move_count,
)
from gamefuzz.workflows.fuzzing.player import GameUnderTest, parameters_of
from gamefuzz.workflows.fuzzing.symptoms import Symptom
from gamefuzz.workflows.fuzzing.triage import (
    Case,
    Unconfirmed,
    examine,
    minimise,
    moves_to_warning,
    time_is_up,
)
from gamefuzz.workflows.fuzzing.workers import Failure, Tally

_WARNING_SECONDS = 3.0
"""The most to spend on shrinking the moves of one warning."""


@dataclass(frozen=True)
class Options:
    variant: Variant
    seconds: float
    seed: int
    jobs: int
    limits: Limits
    shrink_seconds: float
    keep_going: bool
    vary_parameters: bool


class Collector:
    def __init__(self, game: GameUnderTest, options: Options, folder: FindingsFolder) -> None:
        self.options, self.folder, self._game = options, folder, game
        self.tally, self.seconds = Tally(), 0.0
        self.bugs: dict[tuple[object, ...], Bug] = {}
        self.unconfirmed: dict[tuple[object, ...], str] = {}
        self.variations: dict[Source, bool | None] = {}
        """Whether the game took each set of parameters. None until that has been tried."""
        static = game.kind.check_warnings(game.builds, game.source) if game.checks else ()
        self._warnings = {text: GameWarning(text) for text in static}
        self._lines: LineCoverage | None = None
        self._warned: dict[str, tuple[GameUnderTest, TargetWarning]] = {}

    def add_bug(self, case: Case, data: bytes, interrupted: Callable[[], bool]) -> None:
        """Shrinks and saves the case, unless it is a bug that has been found before."""
        options, identity, length = self.options, case.symptom.identity, len(case.moves)
        if identity in self.bugs:
            return
        note(f"Shrinking {KIND_NAMES[case.symptom.kind]} of {move_count(length)}.")
        case = minimise(case, options.limits, options.shrink_seconds, interrupted)
        symptom = examine(case, options.limits)
        finding = self._finding(case, symptom, data)
        try:
            self.bugs[identity] = Bug(self.folder.save(finding), finding, symptom, length)
        except OSError as error:
            self.bugs[identity] = Bug(self.folder.path, finding, symptom, length, error.strerror)

    def add_unconfirmed(self, game: GameUnderTest, failure: Failure, why: Unconfirmed) -> None:
        if (failure.kind, why) not in self.unconfirmed:
            path = self.folder.save_unconfirmed(failure.input)
            what = f"{KIND_NAMES[failure.kind]} ({headline(failure.kind, failure.message)})"
            where = f" in {parameters_of(game.variation)}" if game.variation else ""
            self.unconfirmed[failure.kind, why] = (
                f"Not a finding: the fuzzer met {what}{where}.\n"
                f"{why.value}\nThe input is in {path}."
            )

    def add_warnings(self, game: GameUnderTest, warnings: Iterable[TargetWarning]) -> None:
        """Keeps each warning with the shortest game that gave it."""
        for warning in warnings:
            _, earlier = self._warned.setdefault(warning.text, (game, warning))
            if warning.input is not None and (
                earlier.input is None or warning.moves < earlier.moves
            ):
                self._warned[warning.text] = game, warning

    def shrink_warnings(self, interrupted: Callable[[], bool]) -> None:
        options = self.options
        for text, (game, warning) in self._warned.items():
            give_up = time_is_up(min(options.shrink_seconds, _WARNING_SECONDS), interrupted)
            moves = moves_to_warning(game, options.variant, warning, options.limits, give_up)
            parameters = parameters_of(game.variation) if game.variation else None
            state = None
            if moves is not None:
                player = replace(game, checks=frozenset()).player(FindingKind.INVARIANT)
                state = player.play(moves, options.limits, wants_state=True).state
            self._warnings[text] = GameWarning(text, moves, parameters, state)

    def keep_inputs(self) -> None:
        """Makes the next run meet each bug again at once, unless it has been fixed."""
        for bug in self.bugs.values():
            with suppress(OSError):  # A full disk must not keep the findings from being shown.
                add_input(self.folder.corpus, bug.finding.input or b"")

    def measure_lines(self, lcov: Path, interrupted: Callable[[], bool]) -> None:
        """Plays the corpus of the game as given, and writes its coverage unless interrupted."""
        game, options = self._game, self.options
        # A check that fails would end the games before they reach their lines.
        checks = (game.checks or frozenset()) - {bug.symptom.check for bug in self.bugs.values()}
        lines = line_coverage(
            game.builds,
            game.source,
            options.variant,
            (file.read_bytes() for file in sorted(self.folder.corpus.iterdir()) if file.is_file()),
            options.limits,
            depth=game.depth,
            checks=game.kind.check_numbers(checks),
            cancelled=interrupted,
        )
        if not interrupted():
            self._lines = lines
            with writing_to(lcov):
                lcov.parent.mkdir(parents=True, exist_ok=True)
                lcov.write_text(lines.lcov(), encoding="utf-8", errors="surrogateescape")

    def result(self) -> FuzzResult:
        game, options = self._game, self.options
        names = [check.name for check in game.kind.checks]
        failed = {bug.symptom.check for bug in self.bugs.values()}
        ran = [it for n, it in enumerate(names) if n in self.tally.checks_run or it in failed]
        return FuzzResult(
            game=game.name,
            variant=options.variant.name,
            seed=options.seed,
            folder=self.folder.path,
            seconds=self.seconds,
            tally=self.tally,
            findings=tuple(self.bugs.values()),
            unconfirmed=tuple(self.unconfirmed.values()),
            unreached=self._unreached(),
            files=tuple(game.source_map.files),
            against=labels(game.source, game.against.source)[1] if game.against else None,
            lines=self._lines,
            checks_run=tuple(ran),
            checks_not_run=tuple(it for it in names if it in (game.checks or ()) and it not in ran),
            warnings=tuple(self._warnings.values()),
            variations={parameters_of(source): it for source, it in self.variations.items()}
            if options.vary_parameters
            else None,
        )

    def _finding(self, case: Case, symptom: Symptom, data: bytes) -> Finding:
        game, limits = case.player.game, self.options.limits
        return Finding(
            game=game.name,
            source=game.variation or game.source,
            variant=self.options.variant.name,
            depth=game.depth,
            kind=symptom.kind,
            moves=case.moves,
            input=data,
            sanitizer=game.sanitizer,
            message=f"{symptom.place}: {symptom.message}" if symptom.place else symptom.message,
            location=str(symptom.location) if symptom.location else None,
            in_precondition=symptom.in_precondition,
            hang_limit_seconds=limits.move_seconds,
            memory_limit_mb=limits.memory_mb,
            checks=None if self._game.checks is None else tuple(sorted(game.checks or ())),
            check=symptom.check,
            state=symptom.state,
            state_after=symptom.state_after,
            output=symptom.output,
            stack=tuple(map(str, symptom.stack)),
            against=game.against,
            in_other=symptom.in_other,
        )

    def _unreached(self) -> tuple[tuple[str, Place], ...] | None:
        actions = self._game.actions
        if self.options.variant.stock or not (actions and self.tally.replayed_corpus):
            return None
        # A subaction that is used twice has each of its statements twice.
        played = {actions[number] for number in self.tally.actions_played}
        return tuple(
            (action.name, self._game.source_map.place(action.file, action.line))
            for action in dict.fromkeys(actions)
            if action not in played
        )

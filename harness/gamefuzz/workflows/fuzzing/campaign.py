"""A fuzzing run from start to end: rounds of search, each followed by triage of its failures."""

import math
import random
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from gamefuzz.engines import MAX_SEED, Search
from gamefuzz.engines.libfuzzer import LIBFUZZER
from gamefuzz.execution.progress import note, progress_bar
from gamefuzz.execution.supervisor import Job
from gamefuzz.model.findings import Finding, FindingKind
from gamefuzz.model.limits import Limits
from gamefuzz.model.variants import Variant
from gamefuzz.storage.findings import FindingsFolder
from gamefuzz.workflows.fuzzing.outcome import KIND_NAMES, Bug, FuzzResult, headline, move_count
from gamefuzz.workflows.fuzzing.places import Place
from gamefuzz.workflows.fuzzing.player import GameUnderTest
from gamefuzz.workflows.fuzzing.search import Failure, Tally, search
from gamefuzz.workflows.fuzzing.triage import Case, Unconfirmed, confirm, minimise

_SHARING_SECONDS = 30.0
"""Workers read the corpus only when they start, so they are restarted to see each other's."""
_ENGINE_SETTINGS = {
    # The slow growth of inputs would keep the fuzzer from the end of a long game.
    "len_control": 0,
    # The game's own output would cost time, and push libFuzzer's figures out of the log.
    "close_fd_mask": 3,
}


@dataclass(frozen=True)
class Options:
    variant: Variant
    seconds: float
    seed: int
    jobs: int
    limits: Limits
    shrink_seconds: float
    keep_going: bool


class Campaign:
    def __init__(self, game: GameUnderTest, options: Options, folder: FindingsFolder) -> None:
        self._game, self._options, self._folder = game, options, folder
        self._target = game.target(options.variant)
        self._seeds = random.Random(options.seed)
        self._tally, self._seconds = Tally(), 0.0
        self._bugs: dict[tuple[object, ...], Bug] = {}
        self._unconfirmed: dict[tuple[FindingKind, Unconfirmed], str] = {}

    def run(self, interrupted: Callable[[], bool]) -> None:
        options = self._options
        try:
            while self._seconds < options.seconds and not interrupted():
                failures = self._round(interrupted)
                for failure in failures:
                    if options.keep_going or not self._bugs:
                        self._examine(failure, interrupted)
                # Every round starts with the empty input, so there is no way past that one.
                can_go_on = options.keep_going and all(failure.input for failure in failures)
                if (self._bugs or self._unconfirmed) and not can_go_on:
                    break
        finally:
            # So that the next run meets each bug again at once, unless it has been fixed.
            for bug in self._bugs.values():
                with suppress(OSError):  # A full disk must not keep the findings from being shown.
                    self._folder.add_input(bug.finding.input or b"")

    def result(self) -> FuzzResult:
        return FuzzResult(
            game=self._game.name,
            variant=self._options.variant.name,
            seed=self._options.seed,
            folder=self._folder.path,
            seconds=self._seconds,
            tally=self._tally,
            findings=tuple(self._bugs.values()),
            unconfirmed=tuple(self._unconfirmed.values()),
            unreached=self._unreached(),
            files=tuple(self._game.source_map.files),
        )

    def _round(self, interrupted: Callable[[], bool]) -> list[Failure]:
        options, began = self._options, time.monotonic()
        left = options.seconds - self._seconds
        length = min(left, max(_SHARING_SECONDS, self._seconds / 2)) if options.jobs > 1 else left
        jobs = [self._job() for _ in range(options.jobs)]
        total = math.ceil(options.seconds)
        with progress_bar("Seconds", total) as bar:

            def show(so_far: Tally) -> None:
                elapsed = int(self._seconds + time.monotonic() - began)
                bar.show(min(elapsed, total), str(self._tally + so_far))

            tally, failures = search(jobs, began + length, interrupted, show)
        self._tally += tally
        self._seconds += time.monotonic() - began
        return failures

    def _job(self) -> Job:
        seed = self._seeds.randint(1, MAX_SEED)
        settings = _ENGINE_SETTINGS | dict(self._options.variant.options.get("libfuzzer", {}))
        asked = Search(seed, settings, self._folder.corpus, verbose=True)
        limits = self._options.limits
        return Job(self._target.binary, LIBFUZZER.name, asked, self._game.depth, limits, True)

    def _examine(self, failure: Failure, interrupted: Callable[[], bool]) -> None:
        options = self._options
        began = time.monotonic()
        case = confirm(self._game, options.variant, failure, options.limits)
        # Counted, or meeting one bug over and over would stretch the run many times.
        self._seconds += time.monotonic() - began
        if isinstance(case, Unconfirmed):
            self._keep_unconfirmed(failure, case)
        elif case.symptom.identity not in self._bugs:
            found = len(case.moves)
            note(f"Shrinking {KIND_NAMES[case.symptom.kind]} of {move_count(found)}.")
            case = minimise(self._game, case, options.limits, options.shrink_seconds, interrupted)
            finding = self._finding(case, failure)
            try:
                bug = Bug(self._folder.save(finding), finding, case.symptom, found)
            except OSError as error:
                bug = Bug(self._folder.path, finding, case.symptom, found, error.strerror)
            self._bugs[case.symptom.identity] = bug
        self._folder.drop_input(failure.input)

    def _keep_unconfirmed(self, failure: Failure, why: Unconfirmed) -> None:
        what = headline(failure.kind, failure.message)
        if why is Unconfirmed.PASSING:
            cause = (
                "a busy machine" if failure.kind is FindingKind.HANG else "a leak over many games"
            )
            note(f"Restarting the fuzzer ({what}): {why.value}, so the cause may be {cause}.")
        elif (failure.kind, why) not in self._unconfirmed:
            path = self._folder.save_unconfirmed(failure.input)
            self._unconfirmed[failure.kind, why] = (
                f"Not a finding: the fuzzer met {KIND_NAMES[failure.kind]} ({what}).\n"
                f"{why.value}\nThe input is in {path}."
            )

    def _finding(self, case: Case, failure: Failure) -> Finding:
        game, symptom, limits = self._game, case.symptom, self._options.limits
        return Finding(
            game=game.name,
            source=game.source,
            variant=self._options.variant.name,
            depth=game.depth,
            kind=symptom.kind,
            moves=case.moves,
            input=failure.input,
            sanitizer=game.sanitizer,
            message=f"{symptom.place}: {symptom.message}" if symptom.place else symptom.message,
            location=str(symptom.location) if symptom.location else None,
            in_precondition=symptom.in_precondition,
            hang_limit_seconds=limits.move_seconds,
            memory_limit_mb=limits.memory_mb,
        )

    def _unreached(self) -> tuple[tuple[str, Place], ...] | None:
        actions = self._game.actions
        if self._options.variant.stock or not (actions and self._tally.replayed_corpus):
            return None
        # A subaction that is used twice has each of its statements twice.
        played = {actions[number] for number in self._tally.actions_played}
        return tuple(
            (action.name, self._game.source_map.place(action.file, action.line))
            for action in dict.fromkeys(actions)
            if action not in played
        )

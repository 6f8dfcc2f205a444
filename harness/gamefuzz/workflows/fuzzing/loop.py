"""A fuzzing run from start to end: rounds of search, each followed by triage of its failures."""

import math
import random
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from gamefuzz.engines import MAX_SEED, Search
from gamefuzz.engines.libfuzzer import LIBFUZZER
from gamefuzz.errors import BuildError
from gamefuzz.execution.interrupts import interruptible
from gamefuzz.execution.progress import note, progress_bar
from gamefuzz.execution.supervisor import Job
from gamefuzz.execution.watchdog import TICK_SECONDS
from gamefuzz.files import scratch_folder
from gamefuzz.model.findings import FindingKind
from gamefuzz.model.games import Source
from gamefuzz.model.sanitizers import Sanitizer
from gamefuzz.model.variants import Variant
from gamefuzz.storage.findings import add_input, drop_input
from gamefuzz.workflows.fuzzing.collecting import Collector
from gamefuzz.workflows.fuzzing.outcome import headline
from gamefuzz.workflows.fuzzing.player import GameUnderTest, RefusedError
from gamefuzz.workflows.fuzzing.symptoms import OBJECTIONS
from gamefuzz.workflows.fuzzing.triage import Unconfirmed, confirm, responsible_check
from gamefuzz.workflows.fuzzing.workers import Failure, Tally, run_workers

_SHARING_SECONDS = 30.0
"""Workers read the corpus only when they start, so they are restarted to see each other's."""
_VARIATION_SECONDS, _MOST_VARIED_SHARE = 0.25, 0.75
"""Variations get half the time, or up to this share if each needs that to get so long."""
_FAILING_CHECK_SHARE, _FAILING_CHECK_SECONDS = 0.1, 1.0
"""A check that has failed stays on, to fail in other ways, for the lesser of these."""
_SANITIZER_SECONDS = 5.0
"""The time for which AddressSanitizer is given the chance to explain a failure."""
_ENGINE_SETTINGS = {
    # The slow growth of inputs would keep the fuzzer from the end of a long game.
    "len_control": 0,
    # The game's own output would cost time, and push libFuzzer's figures out of the log.
    "close_fd_mask": 3,
}
_NO_COPIES = {"GAMEFUZZ_NO_COPIES": "1"}


def _inherit_corpus(corpus: Path, variant: Variant) -> None:
    """Starts an empty corpus from the one that the variant's forerunner has left beside it."""
    if variant.forerunner and not any(corpus.iterdir()):
        for file in filter(Path.is_file, corpus.with_name(variant.forerunner).glob("*")):
            add_input(corpus, file.read_bytes())


@dataclass
class _Subject:
    """The game with one set of parameters, and how its search gets past the bugs found so far."""

    game: GameUnderTest
    corpus: Path
    failing: dict[int, str] = field(default_factory=dict)
    """The checks that have failed and are still on, by the signatures of their failures."""
    is_spent: bool = False
    """Whether more search is pointless."""
    may_copy: bool = True
    """Whether a search of states may trust its copies of them."""

    def switch_off(self, checks: Collection[str]) -> None:
        if self.game.checks:
            self.game = replace(self.game, checks=self.game.checks.difference(checks))
        self.failing = {key: check for key, check in self.failing.items() if check not in checks}


class FuzzLoop:
    """Decides what is fuzzed next, and hands all that turns up to a `Collector`."""

    def __init__(
        self, game: GameUnderTest, found: Collector, interrupted: Callable[[], bool]
    ) -> None:
        self._options, self._found, self._interrupted = found.options, found, interrupted
        self._base = _Subject(game, found.folder.corpus)
        _inherit_corpus(found.folder.corpus, found.options.variant)
        self._seeds = random.Random(found.options.seed)
        self._known: dict[Sanitizer, dict[int, str | None]] = {each: {} for each in Sanitizer}
        """For each binary, the signatures that have been triaged, with the responsible check."""

    def run(self) -> None:
        options, game = self._options, self._base.game
        binary = game.target(options.variant).binary
        variations = game.kind.variations(binary, game.source) if options.vary_parameters else []
        self._found.variations = dict.fromkeys(variations)
        needed = min(len(variations) * _VARIATION_SECONDS, options.seconds * _MOST_VARIED_SHARE)
        for_variations = max(needed, options.seconds / 2) if variations else 0.0
        self._fuzz(self._base, options.seconds - for_variations)
        self._base.switch_off(self._base.failing.values())
        with scratch_folder() as scratch:
            subjects = [self._varied(it, scratch / str(n)) for n, it in enumerate(variations)]
            while (subjects := [it for it in subjects if not it.is_spent]) and self._goes_on():
                for position, subject in enumerate(subjects):
                    share = (options.seconds - self._found.seconds) / (len(subjects) - position)
                    self._try(subject, max(share, TICK_SECONDS))
        if variations:
            self._fuzz(self._base, options.seconds - self._found.seconds)

    def _varied(self, source: Source, corpus: Path) -> _Subject:
        corpus.mkdir()
        return _Subject(replace(self._base.game, variation=source), corpus)

    def _try(self, subject: _Subject, seconds: float) -> None:
        if self._goes_on() and (source := subject.game.variation):
            try:
                self._fuzz(subject, seconds)
                self._found.variations[source] = True
            except RefusedError:
                self._found.variations[source], subject.is_spent = False, True

    def _goes_on(self, until: float | None = None) -> bool:
        found, options = self._found, self._options
        is_wanted = options.keep_going or not (found.bugs or found.unconfirmed)
        return is_wanted and found.seconds < (until or options.seconds) and not self._interrupted()

    def _fuzz(self, subject: _Subject, seconds: float) -> None:
        """Searches and triages in turn, for so long."""
        found = self._found
        until = found.seconds + seconds
        while self._goes_on(until) and not subject.is_spent:
            length = until - found.seconds
            if subject.failing:
                length = min(length * _FAILING_CHECK_SHARE, _FAILING_CHECK_SECONDS)
            if self._options.jobs > 1:
                length = min(length, max(_SHARING_SECONDS, found.seconds / 2))
            failures = self._round(subject, length)
            if not failures:
                subject.switch_off(subject.failing.values())
            for failure in failures:
                if self._options.keep_going or not found.bugs:
                    self._triage(subject, failure)

    def _round(self, subject: _Subject, length: float) -> list[Failure]:
        found, began = self._found, time.monotonic()
        jobs = [self._job(subject) for _ in range(self._options.jobs)]
        total = math.ceil(self._options.seconds)
        with progress_bar("Seconds", total) as bar:

            def show(so_far: Tally) -> None:
                elapsed = int(found.seconds + time.monotonic() - began)
                bar.show(min(elapsed, total), str(found.tally + so_far))

            try:
                tally, failures, warnings = run_workers(
                    jobs, began + length, self._interrupted, show
                )
            finally:
                found.seconds += time.monotonic() - began
        found.tally += tally
        found.add_warnings(subject.game, warnings)
        return failures

    def _job(self, subject: _Subject) -> Job:
        options, game = self._options, subject.game
        settings = _ENGINE_SETTINGS | dict(options.variant.options.get("libfuzzer", {}))
        asked = Search(self._seeds.randint(1, MAX_SEED), settings, subject.corpus, verbose=True)
        known = [signature for signature, check in self._known[game.sanitizer].items() if not check]
        job = Job(
            game.target(options.variant).binary,
            LIBFUZZER.name,
            asked,
            limits=options.limits,
            known_failures=frozenset([*known, *subject.failing]) if options.keep_going else None,
            **game.settings,
        )
        return (
            job if subject.may_copy else replace(job, environment={**job.environment, **_NO_COPIES})
        )

    def _triage(self, subject: _Subject, failure: Failure) -> None:
        """Reports a failure if it is new, and sees to it that the next round gets past it."""
        options, found, game = self._options, self._found, subject.game
        known = self._known[game.sanitizer]
        earlier = known.get(failure.signature)
        if earlier and earlier in (game.checks or ()):  # It has failed with other parameters.
            self._get_past(subject, failure, earlier)
            return
        began = time.monotonic()
        case = confirm(game, options.variant, failure, options.limits)
        check = None
        if options.keep_going and not isinstance(case, Unconfirmed):
            check = responsible_check(case, options.limits)
        if isinstance(case, Unconfirmed) or case.symptom.identity in found.bugs:
            # Counted, or meeting one bug over and over would stretch the run many times.
            found.seconds += time.monotonic() - began
        if isinstance(case, Unconfirmed):
            self._follow_up(subject, failure, case)
        else:
            found.add_bug(case, failure.input, self._interrupted)
            self._get_past(subject, failure, check)
        if check:  # The check may have hidden another failure, which the input then meets again.
            add_input(subject.corpus, failure.input)
        else:
            drop_input(subject.corpus, failure.input)

    def _get_past(self, subject: _Subject, failure: Failure, check: str | None) -> None:
        if failure.signature:
            self._known[subject.game.sanitizer][failure.signature] = check
            subject.failing |= {failure.signature: check} if check else {}
        elif check:
            subject.switch_off([check])
        else:
            # Every round starts with the empty input. And other variations may do better.
            subject.is_spent = not failure.input or subject.game.variation is not None

    def _follow_up(self, subject: _Subject, failure: Failure, why: Unconfirmed) -> None:
        """Looks for the cause of a failure that its moves alone do not show."""
        what = headline(failure.kind, failure.message)
        if failure.on_copy and failure.kind is not FindingKind.OUT_OF_MEMORY:
            note(f"Going on without copies of states, since only a copy did this: {what}")
            subject.may_copy = False
            return
        if failure.after_survivals and why in (Unconfirmed.PASSING, Unconfirmed.UNREPEATABLE):
            return  # Abandoned games leak, and may leave anything half done.
        if why is Unconfirmed.PASSING:
            is_hang = failure.kind is FindingKind.HANG
            cause = "a busy machine" if is_hang else "a leak over many games"
            note(f"Restarting the fuzzer ({what}): {why.value}, so the cause may be {cause}.")
            return
        is_crash = why is not Unconfirmed.VANISHED and failure.kind not in OBJECTIONS
        if is_crash and subject.game.sanitizer is Sanitizer.NONE:
            note(f"Trying again under AddressSanitizer, since its moves do not repeat this: {what}")
            with suppress(BuildError):
                if self._is_memory_error(subject, failure):
                    return
        self._found.add_unconfirmed(subject.game, failure, why)
        self._get_past(subject, failure, None)

    def _is_memory_error(self, subject: _Subject, failure: Failure) -> bool:
        """Runs the input, and then the search, under AddressSanitizer, which stays on if it helps.

        The damage may have been done by an earlier game than the one that failed.
        """
        options, found = self._options, self._found
        checked = _Subject(replace(subject.game, sanitizer=Sanitizer.ADDRESS), subject.corpus)
        with interruptible():  # This may take minutes.
            checked.game.build(options.variant)
        suspect, until = failure, found.seconds + _SANITIZER_SECONDS
        while True:
            case = confirm(checked.game, options.variant, suspect, options.limits)
            if not isinstance(case, Unconfirmed):
                found.add_bug(case, suspect.input, self._interrupted)
                if suspect is failure or case.symptom.kind is FindingKind.SANITIZER:
                    subject.game, subject.failing = checked.game, {}
                    return True
                self._get_past(checked, suspect, None)
            elif suspect is not failure:
                return False
            if not (
                self._goes_on(until) and (later := self._round(checked, until - found.seconds))
            ):
                return False
            suspect = later[0]

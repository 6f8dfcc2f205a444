"""A hunt from start to end: rounds of search, each followed by a look at what it ran into."""

import math
import random
import time
from collections.abc import Callable
from contextlib import suppress

from gamefuzz.engines import MAX_SEED, Search
from gamefuzz.engines.libfuzzer import LIBFUZZER
from gamefuzz.execution.progress import note, progress_bar
from gamefuzz.execution.supervisor import Job
from gamefuzz.model.findings import Finding, FindingKind
from gamefuzz.targets.rulebook.notation import RuleBookNotation
from gamefuzz.workflows.fuzzing.folder import HuntFolder
from gamefuzz.workflows.fuzzing.options import Options
from gamefuzz.workflows.fuzzing.outcome import Catch, Hunt
from gamefuzz.workflows.fuzzing.places import Place
from gamefuzz.workflows.fuzzing.quarry import Quarry
from gamefuzz.workflows.fuzzing.search import Alarm, Tally, search, supervisor_limits
from gamefuzz.workflows.fuzzing.triage import Case, Doubt, confirm, minimise
from gamefuzz.workflows.fuzzing.wording import KIND_NAMES, headline, move_count

_SHARING_SECONDS = 30.0
"""Workers read the corpus only when they start, so they are restarted to see each other's."""
_ENGINE_SETTINGS = {
    # The slow growth of inputs would keep the fuzzer from the end of a long game.
    "len_control": 0,
    # The game's own output would cost time, and push libFuzzer's figures out of the log.
    "close_fd_mask": 3,
}


class Session:
    def __init__(self, quarry: Quarry, options: Options, folder: HuntFolder) -> None:
        self._quarry, self._options, self._folder = quarry, options, folder
        self._target = quarry.target(options.variant)
        self._seeds = random.Random(options.seed)
        self._tally, self._seconds = Tally(), 0.0
        self._catches: dict[tuple[object, ...], Catch] = {}
        self._unconfirmed: dict[tuple[FindingKind, Doubt], str] = {}

    def run(self, interrupted: Callable[[], bool]) -> None:
        options = self._options
        try:
            while self._seconds < options.seconds and not interrupted():
                alarms = self._round(interrupted)
                for alarm in alarms:
                    if options.keep_going or not self._catches:
                        self._examine(alarm, interrupted)
                # Every round starts with the empty input, so there is no way past that one.
                can_go_on = options.keep_going and all(alarm.input for alarm in alarms)
                if (self._catches or self._unconfirmed) and not can_go_on:
                    break
        finally:
            # So that the next run meets each bug again at once, unless it has been fixed.
            for catch in self._catches.values():
                with suppress(OSError):  # A full disk must not keep the findings from being shown.
                    self._folder.add_input(catch.finding.input or b"")

    def outcome(self) -> Hunt:
        return Hunt(
            game=self._quarry.name,
            variant=self._options.variant.name,
            seed=self._options.seed,
            folder=self._folder.path,
            seconds=self._seconds,
            tally=self._tally,
            findings=tuple(self._catches.values()),
            unconfirmed=tuple(self._unconfirmed.values()),
            unreached=self._unreached(),
            files=tuple(self._quarry.atlas.files),
        )

    def _round(self, interrupted: Callable[[], bool]) -> list[Alarm]:
        options, began = self._options, time.monotonic()
        left = options.seconds - self._seconds
        length = min(left, max(_SHARING_SECONDS, self._seconds / 2)) if options.jobs > 1 else left
        jobs = [self._job() for _ in range(options.jobs)]
        total = math.ceil(options.seconds)
        with progress_bar("Seconds", total) as bar:

            def show(so_far: Tally) -> None:
                elapsed = int(self._seconds + time.monotonic() - began)
                bar.show(min(elapsed, total), str(self._tally + so_far))

            tally, alarms = search(jobs, options.limits, began + length, interrupted, show)
        self._tally += tally
        self._seconds += time.monotonic() - began
        return alarms

    def _job(self) -> Job:
        seed = self._seeds.randint(1, MAX_SEED)
        settings = _ENGINE_SETTINGS | dict(self._options.variant.options.get("libfuzzer", {}))
        asked = Search(seed, settings, self._folder.corpus, verbose=True)
        limits = supervisor_limits(self._options.limits)
        return Job(self._target.binary, LIBFUZZER.name, asked, self._quarry.depth, limits, True)

    def _examine(self, alarm: Alarm, interrupted: Callable[[], bool]) -> None:
        options = self._options
        began = time.monotonic()
        case = confirm(self._quarry, options.variant, alarm, options.limits)
        # Counted, or meeting one bug over and over would stretch the run many times.
        self._seconds += time.monotonic() - began
        if isinstance(case, Doubt):
            self._doubt(alarm, case)
        elif case.symptom.identity not in self._catches:
            found = len(case.moves)
            note(f"Shrinking {KIND_NAMES[case.symptom.kind]} of {move_count(found)}.")
            case = minimise(self._quarry, case, options.limits, options.shrink_seconds, interrupted)
            finding = self._finding(case, alarm)
            try:
                catch = Catch(self._folder.save(finding), finding, case.symptom, found)
            except OSError as error:
                catch = Catch(self._folder.path, finding, case.symptom, found, error.strerror)
            self._catches[case.symptom.identity] = catch
        self._folder.drop_input(alarm.input)

    def _doubt(self, alarm: Alarm, doubt: Doubt) -> None:
        what = headline(alarm.kind, alarm.message)
        if doubt is Doubt.PASSING:
            cause = "a busy machine" if alarm.kind is FindingKind.HANG else "a leak over many games"
            note(f"Restarting the fuzzer ({what}): {doubt.value}, so the cause may be {cause}.")
        elif (alarm.kind, doubt) not in self._unconfirmed:
            path = self._folder.save_unconfirmed(alarm.input)
            self._unconfirmed[alarm.kind, doubt] = (
                f"Not a finding: the fuzzer met {KIND_NAMES[alarm.kind]} ({what}).\n"
                f"{doubt.value}\nThe input is in {path}."
            )

    def _finding(self, case: Case, alarm: Alarm) -> Finding:
        quarry, symptom, limits = self._quarry, case.symptom, self._options.limits
        return Finding(
            game=quarry.name,
            source=quarry.source,
            variant=self._options.variant.name,
            depth=quarry.depth,
            kind=symptom.kind,
            moves=case.moves,
            input=alarm.input,
            sanitizer=quarry.sanitizer,
            message=f"{symptom.place}: {symptom.message}" if symptom.place else symptom.message,
            location=str(symptom.location) if symptom.location else None,
            in_precondition=symptom.in_precondition,
            hang_limit_seconds=limits.hang_seconds,
            memory_limit_mb=limits.memory_mb,
        )

    def _unreached(self) -> tuple[tuple[str, Place], ...] | None:
        notation = self._target.notation
        is_counted = self._tally.replayed_corpus and not self._options.variant.stock
        if not (is_counted and isinstance(notation, RuleBookNotation)):
            return None
        # A subaction that is used twice has each of its statements twice.
        written = [(each.name, each.location) for each in notation.statements]
        played = {written[number] for number in self._tally.actions_played}
        return tuple(
            (name, self._quarry.atlas.place(location.file, location.line))
            for name, location in dict.fromkeys(written)
            if (name, location) not in played
        )

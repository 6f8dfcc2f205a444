"""Lists the real bugs, and shows that each one's trace fails with its edits and passes without."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from gamefuzz.build.builders import open_toolchain
from gamefuzz.build.cache import BuildCache
from gamefuzz.execution.cores import core_count
from gamefuzz.execution.interrupts import interruptible
from gamefuzz.execution.pool import check_jobs
from gamefuzz.model.against import Against
from gamefuzz.model.bugs import RealBug
from gamefuzz.model.findings import FindingKind
from gamefuzz.model.games import shipped_bugs
from gamefuzz.targets.openspiel.bugs import bug_source, find_bug, load_bug
from gamefuzz.workflows.fuzzing.arguments import chosen_limits
from gamefuzz.workflows.fuzzing.outcome import KIND_NAMES, move_count
from gamefuzz.workflows.fuzzing.player import GameUnderTest, Playout


@dataclass(frozen=True)
class Demonstration:
    """A bug's trace, played with its edits and without them."""

    bug: RealBug
    edited: Playout
    unedited: Playout

    @property
    def is_shown(self) -> bool:
        """The unedited game may refuse a move or end early, since a bug can allow too much."""
        fails = self.edited.symptom is not None and not self.edited.skipped
        return fails and self.unedited.whole and self.unedited.symptom is None

    def __str__(self) -> str:
        return "\n".join(
            [
                f"{self.bug.name}: {'shown' if self.is_shown else 'NOT SHOWN'}",
                f"  with the edits:  {_outcome(self.edited, self.bug)}",
                f"  without them:    {_outcome(self.unedited, self.bug)}",
            ]
        )


def _outcome(playout: Playout, bug: RealBug) -> str:
    played = move_count(len(playout.moves))
    if playout.skipped:
        first = playout.skipped[0]
        refusal = f"move {first + 1}, `{bug.trace[first]}`, is refused; "
    else:
        refusal = ""
    if symptom := playout.symptom:
        message = symptom.message.partition("\n")[0]
        return f"{refusal}{KIND_NAMES[symptom.kind]} after {played}: {message}"
    if not playout.whole:
        return "the game's process ended without a word"
    if len(playout.moves) + len(playout.skipped) < len(bug.trace):
        return f"{refusal}the game ends with no failure after {played}"
    return f"{refusal}no failure in {played}"


def bug_files(names: Iterable[str]) -> list[Path]:
    """The files of these shipped bugs or paths, or else of every shipped bug."""
    return list(dict.fromkeys(map(find_bug, names))) or list(shipped_bugs().values())


def listing(paths: Iterable[Path]) -> str:
    """Two lines for each bug: its name, game, oracle and upstream fix, and then the defect."""
    return "\n".join(
        f"{bug.name}: {bug.spec}; {_oracle(bug)}; fixed in {bug.commit[:8]}\n"
        f"  {' '.join(bug.defect.split())}"
        for bug in map(load_bug, paths)
    )


def _oracle(bug: RealBug) -> str:
    return "a rule bug" if bug.is_rule_bug else f"checks {', '.join(sorted(bug.checks))}"


def demonstrate(
    paths: Iterable[Path], *, jobs: int | None = None, builder: str | None = None
) -> Iterator[Demonstration]:
    """Plays each bug's trace, in order. Every file is read before anything is built."""
    check_jobs(jobs)
    bugs = {path: load_bug(path) for path in paths}
    with (
        interruptible(),
        ThreadPoolExecutor(jobs or core_count(), thread_name_prefix="bug") as threads,
        open_toolchain(builder) as toolchain,
    ):
        try:
            yield from threads.map(
                partial(_demonstrate, BuildCache(toolchain)), bugs.values(), bugs
            )
        finally:
            threads.shutdown(wait=False, cancel_futures=True)


def _demonstrate(builds: BuildCache, bug: RealBug, path: Path) -> Demonstration:
    source = bug_source(path)
    unedited = bug.unedited(source)
    against = Against(unedited) if bug.is_rule_bug else None
    games = (
        GameUnderTest.read(builds, bug.name, source, checks=bug.checks, against=against),
        GameUnderTest.read(builds, bug.spec, unedited, checks=bug.checks),
    )
    limits = chosen_limits(None, None)
    return Demonstration(
        bug, *(game.player(FindingKind.DEAD_END).play(bug.trace, limits) for game in games)
    )

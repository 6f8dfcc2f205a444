"""Rebuilds a bundle's targets, replays its findings and repeats its trials."""

import math
import random
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from gamefuzz import plugins
from gamefuzz.build.builders import open_toolchain
from gamefuzz.build.cache import BuildCache
from gamefuzz.config.experiment import Cell, Experiment
from gamefuzz.errors import InputError, MachineError
from gamefuzz.execution.replay import play_moves, trace_input
from gamefuzz.execution.verdict import failure_of
from gamefuzz.model.findings import FindingKind
from gamefuzz.model.goals import Bugs
from gamefuzz.model.limits import Limits
from gamefuzz.storage.findings import load_finding
from gamefuzz.storage.manifest import Manifest
from gamefuzz.storage.rows import Outcome, TrialRow
from gamefuzz.targets.linking import KINDS
from gamefuzz.workflows.benchmark.building import CellBuild, build_cells
from gamefuzz.workflows.benchmark.oracle import is_real_bug
from gamefuzz.workflows.benchmark.plan import CellKey, cell_key
from gamefuzz.workflows.benchmark.trial import run_trial
from gamefuzz.workflows.bundles.layout import inside
from gamefuzz.workflows.bundles.restore import restore_experiment

_SLOWER_MACHINE = 10
_SPARE_SECONDS = 10


@dataclass(frozen=True)
class Rebuilt:
    results: Path
    experiment: Experiment
    targets: Mapping[CellKey, tuple[Cell, CellBuild]]
    toolchain: Mapping[str, str]
    revised: Collection[CellKey] = ()


@contextmanager
def rebuild(
    results: Path, manifest: Manifest, rows: Sequence[TrialRow], builder: str | None
) -> Iterator[Rebuilt]:
    """Builds the targets behind these rows from the bundled sources.

    The toolchain stays open for the block, since naming a repeated trial's bugs may need its tools.
    """
    wanted = {row.key[:3] for row in rows}
    engines = tuple(sorted({row.engine for row in rows}))
    experiment = restore_experiment(manifest.config, results, engines)
    cells = [cell for cell in experiment.cells() if cell_key(cell) in wanted]
    if len(cells) != len(wanted):
        raise InputError("the bundle has rows of a target that its manifest does not describe")
    with open_toolchain(builder) as toolchain:
        built = build_cells(BuildCache(toolchain), cells, experiment)
        targets = {}
        for cell, target in zip(cells, built, strict=True):
            if not isinstance(target, CellBuild):
                raise target
            targets[cell_key(cell)] = cell, target
        yield Rebuilt(results, experiment, targets, toolchain.identity, revised_targets(manifest))


def can_replay(row: TrialRow, path: str) -> bool:
    """Tells whether a finding can be replayed. A lack of memory may have taken many inputs."""
    names = {bug.finding: bug.bug for bug in row.bugs} | {row.finding: row.reason}
    return names[path] != FindingKind.OUT_OF_MEMORY


def revised_targets(manifest: Manifest) -> set[CellKey]:
    """Returns the targets whose variant now turns the same input into other moves."""
    entries = manifest.config.variants
    known = plugins.variants().parts
    now = {
        label: known[entry.variant].revision
        for label, entry in entries.items()
        if entry.variant in known
    }
    return {it.key for it in manifest.targets if now.get(it.variant, it.revision) != it.revision}


def replay_mismatch(rebuilt: Rebuilt, row: TrialRow, path: str) -> str | None:
    """Says how a finding's input no longer plays its moves to its ending, or returns None.

    The input of a revised target means other moves today, so the recorded ones are played.
    """
    finding = load_finding(inside(rebuilt.results, path))
    if finding.input is None:
        return f"{path}: its input is missing"
    cell, build = rebuilt.targets[row.key[:3]]
    target, is_found = build.target, row.outcome is Outcome.FOUND
    is_planted = finding.kind is FindingKind.PLANTED_BUG
    any_may_count = cell.bug or rebuilt.experiment.goal.bugs is Bugs.ANY
    if finding.depth != row.depth or (is_planted != is_found and (is_planted or not any_may_count)):
        return f"{path}: it is not the finding that its row describes"
    limits = Limits(None, rebuilt.experiment.hang_limit_seconds)
    checks = KINDS[finding.framework].check_numbers(finding.checks or ())
    settings: dict[str, Any] = {"depth": finding.depth, "limits": limits, "checks": checks}
    if row.key[:3] in rebuilt.revised:
        replay = play_moves(target.binary, target.notation, finding.moves, **settings)
    else:
        replay = trace_input(target.binary, target.notation, finding.input, **settings)
    kind, _ = failure_of(replay.seen, limits) or (None, "")
    if kind is not finding.kind:
        now = f"it ends in {kind}" if kind else "nothing happens"
        return f"{path}: recorded as {finding.kind}, but on replay {now}"
    # A hang's moves were recorded for only a moment.
    if finding.kind is not FindingKind.HANG and replay.moves != finding.moves:
        return f"{path}: its input plays other moves than those recorded"
    if build.unedited and is_found:
        lines = [target.notation.to_line(move) for move in finding.moves]
        if not is_real_bug(target.binary, build.unedited.binary, lines, finding.kind, **settings):
            return f"{path}: its moves do not tell the edited game from the unedited one"
    return None


def choose_reruns(rows: Iterable[TrialRow], count: int) -> list[TrialRow]:
    """Trials with events to compare, from as many targets as possible, the same ones each time.

    The exec counts of an engine which steers by the clock cannot be compared.
    """
    engines = {name for name, engine in plugins.engines().parts.items() if engine.repeatable}
    found = [row for row in rows if row.engine in engines and _events(row)]
    found.sort(key=lambda row: row.key)
    random.Random(0).shuffle(found)
    by_target = defaultdict(list)
    for row in found:
        by_target[row.key[:3]].append(row)
    return [row for turn in zip_longest(*by_target.values()) for row in turn if row][:count]


class _Event(NamedTuple):
    execs: int
    what: str
    seconds: float


def _events(row: TrialRow) -> list[_Event]:
    """Lists what happened in a trial at exec counts that its seed fixes.

    The end of a timeout depends on the machine's speed, and so does when memory is seen to run out.
    """
    events = []
    for bug in row.sightings:
        if bug.execs is not None and (not bug.finding or can_replay(row, bug.finding)):
            what = f"{bug.bug} was found" if row.bugs else "was found"
            events.append(_Event(bug.execs, what, bug.seconds or 0))
        if bug.reached_execs is not None:
            what = f"{bug.bug} was reached"
            events.append(_Event(bug.reached_execs, what, bug.reached_seconds or 0))
    for point in row.coverage[:-1]:
        events.append(_Event(point.execs, f"{point.edges} edges were covered", point.seconds))
    last = math.inf if row.repeatable_execs is None else row.repeatable_execs
    return sorted(event for event in events if event.execs <= last)


def rerun_mismatch(rebuilt: Rebuilt, row: TrialRow) -> str | None:
    """Repeats a trial, and says which bug or edge came after other execs, or returns None."""
    cell, build = rebuilt.targets[row.key[:3]]
    events = _events(row)
    # The cap decides when a trial stops and not its course, so a slower machine can have longer.
    cap = _SLOWER_MACHINE * events[-1].seconds + _SPARE_SECONDS
    experiment, last = replace(rebuilt.experiment, cap_seconds=cap), events[-1].execs
    again = run_trial(build, cell, experiment, row.depth, row.trial, last)
    name = f"{row.game} under {row.variant} ({row.engine}), depth {row.depth}, trial {row.trial}"
    if again.outcome is Outcome.ERROR:
        raise MachineError(f"could not repeat {name}: {again.detail}")
    if again.seed != row.seed:
        return f"{name}: its seed is {row.seed}, but the config gives it {again.seed}"
    now = _events(again)
    for was, new in zip_longest(events, [it for it in now if it.execs <= last]):
        if was is None:
            return f"{name}: now also {new.what} after {new.execs} execs"
        if new is None or was[:2] != new[:2]:
            when = next(
                (f"after {it.execs}" for it in now if it.what == was.what), "later or never"
            )
            return f"{name}: {was.what} after {was.execs} execs, now {was.what.split()[-1]} {when}"
    return None

"""Rebuilds a bundle's targets, replays its findings and repeats its trials."""

import random
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path

from gamefuzz import plugins
from gamefuzz.build.builders import open_toolchain
from gamefuzz.build.cache import BuildCache
from gamefuzz.config.experiment import Cell, Experiment
from gamefuzz.errors import InputError, MachineError
from gamefuzz.execution.replay import play_moves, trace_input
from gamefuzz.execution.verdict import failure_of
from gamefuzz.model.findings import FindingKind
from gamefuzz.model.limits import Limits
from gamefuzz.storage.findings import load_finding
from gamefuzz.storage.manifest import Manifest
from gamefuzz.storage.rows import Outcome, TrialRow
from gamefuzz.targets.linking import KINDS, Target
from gamefuzz.workflows.benchmark.building import build_cells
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
    targets: Mapping[CellKey, tuple[Cell, Target]]
    toolchain: Mapping[str, str]
    revised: Collection[CellKey] = ()


def rebuild(
    results: Path, manifest: Manifest, rows: Sequence[TrialRow], builder: str | None
) -> Rebuilt:
    """The targets behind these rows, from the bundled sources."""
    wanted = {row.key[:3] for row in rows}
    engines = tuple(sorted({row.engine for row in rows}))
    experiment = restore_experiment(manifest.config, results, engines)
    cells = [cell for cell in experiment.cells() if cell_key(cell) in wanted]
    if len(cells) != len(wanted):
        raise InputError("the bundle has rows of a target that its manifest does not describe")
    with open_toolchain(builder) as toolchain:
        built = build_cells(BuildCache(toolchain), cells, experiment.sanitizer)
        identity = dict(toolchain.identity)
    targets = {}
    for cell, target in zip(cells, built, strict=True):
        if not isinstance(target, Target):
            raise target
        targets[cell_key(cell)] = cell, target
    return Rebuilt(results, experiment, targets, identity, revised_targets(manifest))


def can_replay(row: TrialRow) -> bool:
    """A replay has no memory limit, and memory may have grown over many inputs."""
    return row.finding is not None and row.reason != FindingKind.OUT_OF_MEMORY


def revised_targets(manifest: Manifest) -> set[CellKey]:
    """The targets whose variant now turns the same input into other moves."""
    entries = manifest.config.variants
    known = plugins.variants().parts
    now = {
        label: known[entry.variant].revision
        for label, entry in entries.items()
        if entry.variant in known
    }
    return {it.key for it in manifest.targets if now.get(it.variant, it.revision) != it.revision}


def replay_mismatch(rebuilt: Rebuilt, row: TrialRow) -> str | None:
    """None if the finding's input plays the recorded moves and ends the recorded way.

    The input of a revised target means other moves today, so the recorded ones are played.
    """
    finding = load_finding(inside(rebuilt.results, row.finding or ""))
    if finding.input is None:
        return f"{row.finding}: its input is missing"
    is_find = finding.kind is FindingKind.PLANTED_BUG
    if finding.depth != row.depth or is_find != (row.outcome is Outcome.FOUND):
        return f"{row.finding}: it is not the finding that its row describes"
    _, target = rebuilt.targets[row.key[:3]]
    limits = Limits(None, rebuilt.experiment.hang_limit_seconds)
    checks = KINDS[finding.framework].check_numbers(finding.checks or ())
    settings = {"depth": finding.depth, "limits": limits, "checks": checks}
    if row.key[:3] in rebuilt.revised:
        replay = play_moves(target.binary, target.notation, finding.moves, **settings)
    else:
        replay = trace_input(target.binary, target.notation, finding.input, **settings)
    kind, _ = failure_of(replay.seen, limits) or (None, "")
    if kind is not finding.kind:
        now = f"it ends in {kind}" if kind else "nothing happens"
        return f"{row.finding}: recorded as {finding.kind}, but on replay {now}"
    # A hang's moves were recorded for only a moment.
    if finding.kind is not FindingKind.HANG and replay.moves != finding.moves:
        return f"{row.finding}: its input plays other moves than those recorded"
    return None


def choose_reruns(rows: Iterable[TrialRow], count: int) -> list[TrialRow]:
    """Finds from as many targets as possible, and the same ones each time.

    A timeout's exec count depends on the machine's speed, so it cannot be compared. Nor can
    that of an engine which steers by the clock.
    """
    engines = {name for name, engine in plugins.engines().parts.items() if engine.repeatable}
    found = [row for row in rows if row.outcome is Outcome.FOUND and row.engine in engines]
    found.sort(key=lambda row: row.key)
    random.Random(0).shuffle(found)
    by_target = defaultdict(list)
    for row in found:
        by_target[row.key[:3]].append(row)
    return [row for turn in zip_longest(*by_target.values()) for row in turn if row][:count]


def rerun_mismatch(rebuilt: Rebuilt, row: TrialRow) -> str | None:
    """None if the trial finds its bug after as many execs as it did."""
    cell, target = rebuilt.targets[row.key[:3]]
    # The cap decides when a trial stops and not its course, so a slower machine can have longer.
    cap = _SLOWER_MACHINE * (row.seconds or 0) + _SPARE_SECONDS
    again = run_trial(
        target, cell, replace(rebuilt.experiment, cap_seconds=cap), row.depth, row.trial
    )
    name = f"{row.game} under {row.variant} ({row.engine}), depth {row.depth}, trial {row.trial}"
    if again.outcome is Outcome.ERROR:
        raise MachineError(f"could not repeat {name}: {again.detail}")
    if again.seed != row.seed:
        return f"{name}: its seed is {row.seed}, but the config gives it {again.seed}"
    if (again.outcome, again.execs) != (row.outcome, row.execs):
        return f"{name}: was found after {row.execs} execs, now {again.outcome} after {again.execs}"
    return None

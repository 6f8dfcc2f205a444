"""Chooses what a report shows: some variants of one or more runs, under names for display.

Runs are joined only if they were made under the same conditions. Each cell comes whole from one
run, so no trial counts twice and the trials of two runs are never pooled.
"""

import itertools
import os
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from gamefuzz.analysis.cells import Grid, Planned, grid_of
from gamefuzz.analysis.comparability import setup_of
from gamefuzz.config.names import MAX_NAME_LENGTH, look_up
from gamefuzz.errors import InputError, quoted
from gamefuzz.execution.progress import counted
from gamefuzz.model.brief import brief
from gamefuzz.storage.campaigns import holds_campaigns
from gamefuzz.storage.manifest import Manifest, StoredGame
from gamefuzz.storage.reader import Results, load_results
from gamefuzz.storage.rows import Outcome, TrialKey

Run = Results | str | os.PathLike[str]
"""Results, or the folder that holds them."""
Runs = Run | Iterable[Run]

_CELL = ["game", "variant", "engine", "depth"]
_SHOWN_DIFFERENCES = 10


@brief
@dataclass(frozen=True, eq=False, kw_only=True)
class Selection(Results):
    """Results to analyse. The tables keep the config's labels, and `folder` is the first run's."""

    planned: Planned = field(repr=False)
    runs: tuple[Manifest, ...]
    """The manifest of each run, without the variants that are left out."""
    names: Mapping[str, str] = field(default_factory=dict)
    """The display name of each label that has one."""
    notes: tuple[str, ...] = ()
    """What a reader must know about what is left out."""

    @staticmethod
    def of(results: Results) -> "Selection":
        if isinstance(results, Selection):
            return results
        planned = results.manifest.config.planned
        return Selection(**vars(results), planned=planned, runs=(results.manifest,))

    def grid(self) -> Grid:
        return grid_of(self, self.planned, self.names)


def _cells(table: pd.DataFrame) -> list[tuple[str, str, str, int]]:
    return list(table[_CELL].itertuples(index=False, name=None))


def _labels(run: Selection) -> list[str]:
    present = dict.fromkeys(label for _, label, _, _ in (*run.planned, *_cells(run.trials)))
    return list(
        dict.fromkeys([*(it for it in run.manifest.config.variants if it in present), *present])
    )


def _with_cells(run: Selection, cells: Iterable[tuple[str, str, str, int]]) -> Selection:
    kept = set(cells)
    trials, bugs, coverage = (
        table.iloc[[row for row, cell in enumerate(_cells(table)) if cell in kept]]
        for table in (run.trials, run.bugs, run.coverage)
    )
    planned = {cell: count for cell, count in run.planned.items() if cell in kept}
    return replace(run, trials=trials, bugs=bugs, coverage=coverage, planned=planned)


def _narrowed(manifest: Manifest, labels: Sequence[str]) -> Manifest:
    entries = manifest.config.variants
    variants = {label: entries[label] for label in labels if label in entries}
    targets = tuple(target for target in manifest.targets if target.variant in labels)
    config = manifest.config.model_copy(update={"variants": variants})
    return manifest.model_copy(update={"config": config, "targets": targets})


def _with_labels(run: Selection, labels: Sequence[str]) -> Selection:
    cells = (cell for cell in (*run.planned, *_cells(run.trials)) if cell[1] in labels)
    runs = tuple(_narrowed(manifest, labels) for manifest in run.runs)
    return replace(_with_cells(run, cells), manifest=_narrowed(run.manifest, labels), runs=runs)


def _conditions(run: Selection) -> dict[str, str]:
    """All that must be equal in two runs, wherever both have it."""
    grid, config = run.grid(), run.manifest.config
    conditions = setup_of(grid) | {
        "`coverage` key": str(config.coverage).lower(),
        "`keep_corpus` key": str(config.keep_corpus).lower(),
        "kind of experiment": "distinct bugs" if config.records_bugs else "one planted bug a game",
    }
    for key, cell in grid.cells.items():
        if source := cell.source:
            files = (f"{name} ({digest[:12]})" for name, digest in sorted(source.files.items()))
            words = filter(None, (source.spec, source.entry, source.bug, *files))
            conditions[f"{grid.framework(key.series)} source of {key.game}"] = " ".join(words)
    for target in run.manifest.targets:
        conditions[f"revision of {target.variant}"] = str(target.revision)
        conditions[f"binary of {target.variant} on {target.game} ({target.engine})"] = target.sha256
    return conditions


def _refuse_incomparable(runs: Sequence[Selection]) -> None:
    described = zip(runs, map(_conditions, runs), strict=True)
    for (one, first), (other, second) in itertools.combinations(described, 2):
        if one.trials.equals(other.trials) and len(one.trials):
            raise InputError(f"{one.folder} and {other.folder} hold the same trials; give one")
        differences = [
            f"\n  - the {name} is {value} in the first, and {second[name]} in the second"
            for name, value in first.items()
            if second.get(name, value) != value
        ]
        if differences:
            raise InputError(
                f"the trials of {one.folder} and {other.folder} cannot be compared:"
                f"{''.join(differences[:_SHOWN_DIFFERENCES])}\n"
                "Report them apart, or leave out a variant that differs with --variants."
            )


def _joined_manifest(manifests: Sequence[Manifest], labels: Sequence[str]) -> Manifest:
    configs = [manifest.config for manifest in manifests]
    games: dict[str, StoredGame] = {}
    for config in configs:
        used = {entry.framework for entry in config.variants.values()}
        for name, game in config.games.items():
            earlier = games[name].sources if name in games else {}
            own = {it: source for it, source in game.sources.items() if it in used}
            games[name] = game.model_copy(update={"sources": {**game.sources, **earlier, **own}})
    entries = {label: entry for config in configs for label, entry in config.variants.items()}
    config_changes = {
        "name": "-and-".join(dict.fromkeys(config.name for config in configs)),
        "engines": tuple(dict.fromkeys(engine for it in configs for engine in it.engines)),
        "games": games,
        "variants": {label: entries[label] for label in labels if label in entries},
    }
    changes = {
        "config": configs[0].model_copy(update=config_changes),
        "started": min(manifest.started for manifest in manifests),
        "warnings": tuple(dict.fromkeys(it for each in manifests for it in each.warnings)),
        "targets": tuple({it.key: it for each in manifests for it in each.targets}.values()),
    }
    return manifests[0].model_copy(update=changes)


def _measured(run: Selection) -> pd.DataFrame:
    return run.trials[run.trials["outcome"].isin([it.value for it in Outcome if it.is_measured])]


def _joined(runs: Sequence[Selection], labels: Sequence[str]) -> Selection:
    """A cell comes from the first run that has results for it, or else the first that plans it."""
    _refuse_incomparable(runs)
    owners: dict[tuple[str, str, str, int], Selection] = {}
    offers = [(run, _cells(_measured(run))) for run in runs]
    for run, cells in offers + [(run, [*_cells(run.trials), *run.planned]) for run in runs]:
        for cell in cells:
            owners.setdefault(cell, run)
    notes = [note for run in runs for note in run.notes]
    for position, (run, cells) in enumerate(offers, start=1):
        if spare := [label for cell in cells if owners[cell] is not run for label in cell[1:2]]:
            notes.append(
                f"Left out: {counted(len(spare), 'trial')} of {', '.join(dict.fromkeys(spare))} in "
                f"run {position} ({run.manifest.config.name}), since an earlier run has the same "
                "game, variant, engine and depth. The trials of two runs are never pooled."
            )
    parts = [_with_cells(run, (cell for cell in owners if owners[cell] is run)) for run in runs]

    def table(tables: Iterable[pd.DataFrame]) -> pd.DataFrame:
        return pd.concat(tables).sort_values(list(TrialKey._fields), ignore_index=True)

    return Selection(
        runs[0].folder,
        _joined_manifest([run.manifest for run in runs], labels),
        table(part.trials for part in parts),
        table(part.bugs for part in parts),
        table(part.coverage for part in parts),
        planned={cell: count for part in parts for cell, count in part.planned.items()},
        runs=tuple(manifest for run in runs for manifest in run.runs),
        names={label: name for run in runs for label, name in run.names.items()},
        notes=tuple(notes),
    )


def _label(text: str, labels: Sequence[str]) -> str:
    return text if text in labels else look_up("variant", text, {it: it for it in labels})


def _display_name(label: str, text: str, labels: Sequence[str]) -> str:
    name = " ".join(unicodedata.normalize("NFC", text).split())
    unprintable = any(unicodedata.category(it) in ("Cc", "Cs") for it in name)
    if not name or len(name) > MAX_NAME_LENGTH or unprintable:
        raise InputError(
            f"{label} cannot be shown as {quoted(text)}: a name has 1 to {MAX_NAME_LENGTH} "
            "printable characters"
        )
    if any(f",{other}=" in name.replace(" ", "") for other in labels):
        raise InputError(f"{quoted(text)} holds a second OLD=NEW; give --rename once for each")
    return name


def _names(
    earlier: Mapping[str, str],
    rename: Mapping[str, str],
    known: Sequence[str],
    shown: Sequence[str],
) -> dict[str, str]:
    given: dict[str, str] = {}
    for old, new in rename.items():
        if (label := _label(old, known)) in given:
            raise InputError(f"{label} is renamed twice; keep one")
        given[label] = _display_name(label, new, known)
    names = {label: name for label, name in {**earlier, **given}.items() if label in shown}
    taken: dict[str, str] = {}
    for label in shown:
        if (other := taken.setdefault(name := names.get(label, label), label)) != label:
            raise InputError(f"{other} and {label} would both be shown as {name}; rename one")
    return names


def _load(run: Run) -> Selection:
    if isinstance(run, Results):
        return Selection.of(run)
    if holds_campaigns(Path(run)):
        raise InputError(
            f"{run} holds the campaigns of `gamefuzz strategies`, and no trials of variants; "
            "it has only a report of its own"
        )
    return Selection.of(load_results(run))


def listed_runs(results: Runs) -> list[Run]:
    return [results] if isinstance(results, Results | str | os.PathLike) else list(results)


def select(
    results: Runs,
    *,
    variants: str | Iterable[str] | None = None,
    rename: Mapping[str, str] | None = None,
) -> Selection:
    """Joins comparable runs, keeps `variants` in the order given, and gives them display names.

    Raises InputError, with the cause, for runs whose trials cannot be compared.
    """
    if not (runs := list(map(_load, listed_runs(results)))):
        raise InputError("give at least one results folder")
    labels = known = list(dict.fromkeys(label for run in runs for label in _labels(run)))
    if variants is not None:
        texts = variants.split(",") if isinstance(variants, str) else variants
        labels = list(dict.fromkeys(_label(it, known) for it in texts if it.strip()))
        if not labels:
            raise InputError(f"no variant is chosen; choose from {', '.join(known)}")
        runs = [_with_labels(run, labels) for run in runs if set(_labels(run)) & set(labels)]
    chosen = runs[0] if len(runs) == 1 else _joined(runs, labels)
    notes = chosen.notes
    if left_out := [label for label in known if label not in labels]:
        notes += (
            f"Also run, and left out of every figure, test and ranking: {', '.join(left_out)}.",
        )
    return replace(chosen, names=_names(chosen.names, rename or {}, known, labels), notes=notes)

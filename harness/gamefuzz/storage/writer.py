"""Starts or resumes a results folder, and adds trials to it."""

import itertools
import shlex
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from gamefuzz.config.experiment import Cell, Experiment
from gamefuzz.errors import InputError, MachineError
from gamefuzz.files import DISK_FULL, replace_file
from gamefuzz.model.findings import Finding
from gamefuzz.storage import comparability, trial_files
from gamefuzz.storage.commits import current_commits
from gamefuzz.storage.folder import holds_results, lock_folder
from gamefuzz.storage.journal import Journal, read_rows, read_trials
from gamefuzz.storage.machine import describe_machine, machine_warnings
from gamefuzz.storage.manifest import (
    MANIFEST,
    Commit,
    Manifest,
    Resumption,
    StoredConfig,
    StoredTarget,
    load_manifest,
)
from gamefuzz.storage.rows import TrialKey, TrialRow
from gamefuzz.storage.snapshot import (
    as_hashed,
    driver_folder,
    hashes,
    keep_copies,
    keep_described,
    take_snapshot,
)
from gamefuzz.storage.table import Table, layouts
from gamefuzz.storage.versioned import encode_model
from gamefuzz.targets.linking import Target, source_files

_DETAIL_LIMIT = 1024


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        full = error.errno in DISK_FULL
        raise MachineError(
            f"could not write {error.filename or folder}: {error.strerror}. No stored trial is "
            f"lost; {'free some space' if full else 'fix that'} and run the same command again"
        ) from error


def _measured(rows: Mapping[TrialKey, TrialRow]) -> set[tuple[str, str, str]]:
    return {key[:3] for key, row in rows.items() if row.outcome.is_measured}


class ResultsWriter:
    """Adds to a results folder that `open_results` has locked. Threads may share it."""

    def __init__(
        self,
        folder: Path,
        journal: Journal[TrialRow],
        rows: dict[TrialKey, TrialRow],
        manifest: Manifest,
        moved_to: Path | None,
        commits: tuple[Commit, ...],
    ) -> None:
        self.folder, self.manifest, self._journal = folder, manifest, journal
        self.moved_to = moved_to
        """Where `fresh` put the old results."""
        self.rows = rows
        """The row that stands for each trial, those of earlier runs included."""
        self._tables = [Table(folder, rows, layout) for layout in layouts(manifest.config)]
        self._measured = _measured(rows)
        self._lock = threading.RLock()
        machine = describe_machine()
        self.warnings = machine_warnings(machine.cores)
        """What may disturb this run's timings."""
        self._resumption = None
        if self._measured:
            self._resumption = Resumption(
                started=_now(), gamefuzz=version("gamefuzz"), machine=machine, commits=commits
            )
            if machine.cpu != manifest.machine.cpu:
                self.warnings.append(
                    f"started on {manifest.machine.cpu} and resumed on {machine.cpu}, "
                    "so its times are not all comparable"
                )

    def _update(self, **changes: object) -> None:
        manifest = self.manifest.model_copy(update=changes)
        if manifest != self.manifest:
            replace_file(self.folder / MANIFEST, encode_model(manifest))
            self.manifest = manifest

    def warn(self, warning: str) -> None:
        """Notes something that readers of the results should know."""
        with self._lock, _writing(self.folder):
            if warning not in self.warnings:
                self.warnings.append(warning)
            self._update(warnings=tuple(dict.fromkeys((*self.manifest.warnings, warning))))

    def use_toolchain(self, identity: Mapping[str, str]) -> None:
        """Records the toolchain, or refuses one other than that of the stored trials."""
        with self._lock, _writing(self.folder):
            stored = self.manifest.toolchain
            if not (self._measured and stored):
                self._update(toolchain=dict(identity))
                return
            changes = comparability.toolchain_changes(stored, identity)
            comparability.refuse_changes(self.folder, changes)
            if identity.get("image") != stored.get("image"):
                self.warn(f"resumed with another image of the same tools: {identity.get('image')}")

    def add_target(self, cell: Cell, target: Target, engine_flags: Sequence[str]) -> None:
        """Records a cell's binary, or refuses one other than that of its stored trials."""
        new = StoredTarget(
            game=cell.game.name,
            variant=cell.label,
            engine=cell.engine,
            sha256=target.sha256,
            revision=cell.variant.revision,
            commands=tuple(shlex.join(command) for command in target.commands),
            engine_flags=tuple(engine_flags),
            driver=hashes(target.driver),
        )
        with self._lock, _writing(self.folder):
            self._check_unedited(cell)
            targets = {old.key: old for old in self.manifest.targets}
            if new.key in self._measured and new.key in targets:
                changes = comparability.target_changes(targets[new.key], new)
                comparability.refuse_changes(self.folder, changes)
            keep_copies(self.folder / driver_folder(new.game, new.variant), target.driver)
            targets[new.key] = new
            self._update(targets=tuple(targets[key] for key in sorted(targets)))

    def _check_unedited(self, cell: Cell) -> None:
        """Refuses a game that was edited between the copying of its sources and its build."""
        framework = cell.variant.framework
        copied = self.manifest.config.games[cell.game.name].sources[framework]
        source = cell.game.source(framework)
        if source and hashes(as_hashed(source_files(source), copied.files)) != copied.files:
            raise InputError(
                f"{cell.game.name} was edited while it was being built; run the same command again"
            )

    def append(
        self,
        row: TrialRow,
        finding: Finding | None = None,
        log: bytes | None = None,
        later_findings: Sequence[Finding] = (),
        corpus: Sequence[bytes] = (),
    ) -> TrialRow:
        """Stores a trial, and returns the row that now stands for it.

        `later_findings` are those of the bugs that it saw after the first. Files are saved first,
        so a row never points to a missing one. A trial that already has a measured row keeps it:
        running a trial twice does no harm.
        """
        if row.detail:
            row = replace(row, detail=row.detail[:_DETAIL_LIMIT].encode(errors="replace").decode())
        with self._lock, _writing(self.folder):
            earlier = self.rows.get(row.key)
            if earlier and (earlier.outcome.is_measured or earlier == row):
                return earlier
            if row.outcome.is_measured:
                self._note_this_run()
            trial_files.save_log(self.folder, row.key, log)
            if self.manifest.config.keep_corpus:
                trial_files.save_corpus(self.folder, row.key, corpus)
            findings = [finding, *later_findings] if finding else []
            files = trial_files.save_findings(self.folder, row.key, findings)
            bugs = zip(row.bugs, itertools.chain(files, itertools.repeat(None)), strict=False)
            row = replace(
                row,
                finding=next(iter(files), None),
                bugs=tuple(replace(bug, finding=file) for bug, file in bugs),
            )
            # The other rows cost nothing to produce again.
            self._journal.append(row, durable=row.outcome.is_measured)
            self.rows[row.key] = row
            if row.outcome.is_measured:
                self._measured.add(row.key[:3])
            for table in self._tables:
                table.add(row, supersedes=earlier is not None)
            return row

    def _note_this_run(self) -> None:
        """A run enters the manifest only once it measures something."""
        if self._resumption:
            self._update(resumptions=(*self.manifest.resumptions, self._resumption))
            self._resumption = None
        for warning in self.warnings:
            if warning not in self.manifest.warnings:
                self.warn(warning)

    def finish(self) -> None:
        with self._lock, _writing(self.folder):
            for table in self._tables:
                table.finish()


def _now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def _next_manifest(
    folder: Path,
    old: Manifest | None,
    config: StoredConfig,
    rows: Mapping[TrialKey, TrialRow],
    commits: tuple[Commit, ...] = (),
) -> Manifest:
    """Returns the manifest for a run of `config` on top of `rows`, or refuses to mix the two."""
    if old:
        measured = _measured(rows)
        changes = comparability.config_changes(old.config, config, measured)
        comparability.refuse_changes(folder, changes)
        config = keep_described(config, old.config, rows.keys())
        if measured:
            targets = tuple(target for target in old.targets if target.key in measured)
            changed = {"format": config.format, "config": config, "targets": targets}
            return old.model_copy(update=changed)
    return Manifest(
        format=config.format,
        gamefuzz=version("gamefuzz"),
        started=_now(),
        config=config,
        toolchain={},
        machine=describe_machine(),
        commits=commits,
    )


def stored_rows(folder: Path, experiment: Experiment) -> dict[TrialKey, TrialRow]:
    """Returns the rows that a run would start from, or refuses as it would. It writes nothing."""
    old = load_manifest(folder) if holds_results(folder) else None
    config = take_snapshot(experiment, old.config if old else None).config
    rows = read_rows(folder) if old else {}
    _next_manifest(folder, old, config, rows)
    return rows


@contextmanager
def open_results(
    folder: Path, experiment: Experiment, *, fresh: bool = False
) -> Iterator[ResultsWriter]:
    """Holds the folder for one run. A refusal leaves its results as they were.

    Call `use_toolchain` before anything is built.
    """
    snapshot = take_snapshot(experiment)  # Refuses a bad source before the folder is touched.
    commits = current_commits(experiment)  # The folder may be tracked, and this run changes it.
    if fresh:
        folder = folder.resolve()  # The working folder may be what is moved aside.
    with ExitStack() as held:
        with _writing(folder):
            moved_to = held.enter_context(lock_folder(folder, fresh=fresh))
            old = load_manifest(folder) if holds_results(folder) else None
            if old:
                snapshot = take_snapshot(experiment, old.config)
            journal, rows = read_trials(folder)
            manifest = _next_manifest(folder, old, snapshot.config, rows, commits)
            # The manifest comes first, because it is what marks the folder as ours.
            if manifest != old:
                replace_file(folder / MANIFEST, encode_model(manifest))
            held.enter_context(journal.appending())
            for relative, files in snapshot.sources.items():
                keep_copies(folder / relative, files)
            writer = ResultsWriter(folder, journal, rows, manifest, moved_to, commits)
        try:
            yield writer
        except BaseException:
            with suppress(MachineError):  # The first failure is the one to report.
                writer.finish()
            raise
        writer.finish()
